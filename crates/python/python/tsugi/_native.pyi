from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Self, TypedDict, Unpack, final, type_check_only

from tsugi._inputs import Inputs, StrPath
from tsugi._knowledge_base import LookupOptions

__all__ = ["VERSION", "Entry", "Error", "Reader", "run"]

VERSION: str

@type_check_only
class Participant(TypedDict):
    link: str
    nouns: list[str]

class Error(ValueError):
    """Bad input, a bad option or a damaged file."""

@final
class Entry(Mapping[str, Any]):
    """Two successive events and who takes part in both."""

    def __new__(cls, record: dict[str, Any]) -> Self: ...
    @property
    def first(self) -> str: ...
    @property
    def second(self) -> str: ...
    @property
    def shared(self) -> str: ...
    @property
    def probability(self) -> float: ...
    @property
    def participants(self) -> list[Participant]: ...
    @property
    def classes(self) -> list[dict[str, Any]]: ...
    @property
    def relation(self) -> str | None: ...
    @property
    def relations(self) -> dict[str, int] | None: ...
    @property
    def count(self) -> int | None: ...
    @property
    def documents(self) -> int | None: ...
    @property
    def score(self) -> float | None: ...
    @property
    def examples(self) -> list[str]: ...
    @property
    def example_records(self) -> list[str | None] | None:
        """The id of each example's record, where the corpus had ids."""

    @property
    def id(self) -> str | int | None:
        """The id of a listed pair."""

    @property
    def match(self) -> str | None:
        """How `matched` relates to the query, unless the query itself has the entry."""

    @property
    def matched(self) -> str | None:
        """The near event that answered the query."""

    def to_dict(self) -> dict[str, Any]: ...
    def __getitem__(self, key: str, /) -> Any: ...
    def __iter__(self) -> Iterator[str]: ...
    def __len__(self) -> int: ...

class Reader:
    def __new__(
        cls,
        path: StrPath | None = None,
        *,
        models: Sequence[StrPath] = ...,
        dictionary: StrPath | None = None,
        backoff: bool = True,
    ) -> Self: ...
    def lookup(
        self,
        query: str,
        *,
        before: bool = False,
        then: str | None = None,
        noun: bool = False,
        relation: str | None = None,
        shared_only: bool = False,
        exact: bool = False,
        sort: Literal["score", "count"] = "score",
        limit: int = 10,
        examples: int | None = None,
    ) -> list[Entry]:
        """The entries that follow an event, best first. The query is whatever a person types."""

    def suggest(self, query: str, *, before: bool = False) -> list[str]:
        """Events of the knowledge base that are near a query."""

    def score(self, first: str, second: str) -> float:
        """How strongly `second` follows `first`, for events or whole sentences, seen or not."""

    def verify(self) -> None:
        """Checks every byte of the file, and raises `Error` if it is damaged."""

    def __len__(self) -> int: ...
    def _lookup_many(
        self, queries: list[str], threads: int | None, **options: Unpack[LookupOptions]
    ) -> list[list[Entry]]: ...
    def _score_many(self, pairs: list[Sequence[str]], threads: int | None) -> list[float]: ...
    def _entry(self, number: int, examples: int | None) -> Entry: ...
    def _stats(self) -> str: ...
    def _frames(self, word: str) -> str: ...
    def _shared_arguments(self, inputs: Inputs, explain: bool, threads: int | None) -> tuple[bytes, list[str]]: ...
    def _parse(self, inputs: Inputs, to: str, threads: int | None) -> tuple[bytes, list[str]]: ...
    def _resolve(self, inputs: Inputs, to: str, threads: int | None) -> tuple[bytes, list[str]]: ...
    def _build(
        self,
        inputs: Inputs,
        output: StrPath,
        work: StrPath | None,
        min_support: int | None,
        examples: bool,
        memory: int | None,
        threads: int | None,
    ) -> list[str]: ...
    def _export(
        self,
        path: StrPath,
        to: str | None,
        min_count: int | None,
        min_score: float | None,
        relations: list[str],
        shared_only: bool,
        examples: int | None,
        no_frames: bool,
    ) -> tuple[int, str | None]: ...

def run(arguments: Sequence[str]) -> int: ...
