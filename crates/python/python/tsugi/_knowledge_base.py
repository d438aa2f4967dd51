"""The public form of the native reader."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, TypedDict, Unpack, overload

from tsugi import _inputs
from tsugi._inputs import InputOptions, Inputs, Pairs, StrPath, Texts, tell
from tsugi._native import Entry, Reader

Record = dict[str, Any]
# Below this many bytes, starting more threads takes longer than the work.
_SMALL = 4096


class LookupOptions(TypedDict, total=False):
    """The keyword arguments of `KnowledgeBase.lookup`."""

    before: bool
    then: str | None
    noun: bool
    relation: str | None
    shared_only: bool
    exact: bool
    sort: Literal["score", "count"]
    limit: int
    examples: int | None


class KnowledgeBase(Reader):
    """A sealed file, or with no path the built-in starter. It opens at once, and threads can share it.

    `models`, `dictionary` and `backoff` are `--model`, `--dictionary` and the opposite of `--no-backoff`.
    Pickling passes the paths, so another process opens the same files and shares their memory.
    """

    def __init__(
        self,
        path: StrPath | None = None,
        *,
        models: Sequence[StrPath] = (),
        dictionary: StrPath | None = None,
        backoff: bool = True,
    ) -> None:
        self.path = None if path is None else os.path.abspath(path)
        self._reopen = partial(
            type(self),
            self.path,
            models=[os.path.abspath(model) for model in models],
            dictionary=None if dictionary is None else os.path.abspath(dictionary),
            backoff=backoff,
        )

    def __reduce__(self) -> tuple[Callable[[], "KnowledgeBase"], tuple[()]]:
        return self._reopen, ()

    def __repr__(self) -> str:
        return f"KnowledgeBase({self.path!r})" if self.path else "KnowledgeBase()"

    def __iter__(self) -> Iterator[Entry]:
        return self.entries()

    def entries(self, *, examples: int | None = None) -> Iterator[Entry]:
        """Every entry, by first event and then by descending score, with up to `examples` sentences each."""
        return (self._entry(number, examples) for number in range(len(self)))

    def records(self, *, examples: int | None = None) -> Iterator[Record]:
        """Every entry as a dict, ready for `pandas.DataFrame`."""
        return map(Entry.to_dict, self.entries(examples=examples))

    def lookup_many(
        self, queries: Iterable[str], *, threads: int | None = None, **options: Unpack[LookupOptions]
    ) -> list[list[Entry]]:
        """`lookup` for each query, on all cores."""
        if isinstance(queries, str):
            raise TypeError("lookup_many takes a list of queries, and lookup takes one")
        return self._lookup_many(list(queries), threads, **options)

    def score_many(self, pairs: Iterable[Sequence[str]], *, threads: int | None = None) -> list[float]:
        """`score` for each (first, second), on all cores."""
        return self._score_many(list(pairs), threads)

    def frames(self, word: str) -> list[Record]:
        """The case frames of a predicate in any form, or of a noun."""
        frames: list[Record] = json.loads(self._frames(word))
        return frames

    def stats(self) -> Record:
        """How much the file holds, and how it was made."""
        stats: Record = json.loads(self._stats())
        return stats

    def shared_arguments(
        self, pairs: Pairs, *, explain: bool = False, threads: int | None = None, **options: Unpack[InputOptions]
    ) -> list[Entry]:
        """An entry for each pair, in order, as from `tsugi extract --pairs`.

        A pair is (first, second), (first, second, support sentences) or a mapping with the fields of a pair list.
        A path names a pair list.
        """
        inputs = _inputs.pairs(pairs, options)
        lines, notes = self._shared_arguments(inputs, explain, _threads(inputs, threads))
        tell(notes)
        return [Entry(json.loads(line)) for line in lines.splitlines()]

    @overload
    def parse(
        self, text: Texts, *, to: Literal["json"] = ..., threads: int | None = ..., **options: Unpack[InputOptions]
    ) -> list[Record]: ...

    @overload
    def parse(
        self, text: Texts, *, to: Literal["knp", "conllu"], threads: int | None = ..., **options: Unpack[InputOptions]
    ) -> str: ...

    def parse(
        self, text: Texts, *, to: str = "json", threads: int | None = None, **options: Unpack[InputOptions]
    ) -> list[Record] | str:
        """Words, phrases, dependencies and events: a dict for each sentence, or KNP or CoNLL-U text.

        `text` is a string, strings that are a document each, or the `Path` of a file or folder.
        """
        inputs = _inputs.texts(text, options)
        lines, notes = self._parse(inputs, to, _threads(inputs, threads))
        tell(notes)
        return _decode(lines, to)

    @overload
    def resolve(
        self, text: Texts, *, to: Literal["json"] = ..., threads: int | None = ..., **options: Unpack[InputOptions]
    ) -> list[Record]: ...

    @overload
    def resolve(
        self, text: Texts, *, to: Literal["knp", "text"], threads: int | None = ..., **options: Unpack[InputOptions]
    ) -> str: ...

    def resolve(
        self, text: Texts, *, to: str = "json", threads: int | None = None, **options: Unpack[InputOptions]
    ) -> list[Record] | str:
        """Arguments, omitted ones included, bridging and coreference. `text` is as for `parse`."""
        inputs = _inputs.texts(text, options)
        lines, notes = self._resolve(inputs, to, _threads(inputs, threads))
        tell(notes)
        return _decode(lines, to)

    def export(
        self,
        path: StrPath,
        *,
        to: str | None = None,
        min_count: int | None = None,
        min_score: float | None = None,
        relation: str | Iterable[str] = (),
        shared_only: bool = False,
        examples: int | None = None,
        frames: bool = True,
    ) -> int:
        """Writes a file as `tsugi export` does, and returns the number of its entries."""
        relations = [relation] if isinstance(relation, str) else list(relation)
        entries, caveat = self._export(path, to, min_count, min_score, relations, shared_only, examples, not frames)
        tell([caveat] if caveat else [])
        return entries


def _threads(inputs: Inputs, threads: int | None) -> int | None:
    return 1 if inputs.contents is not None and len(inputs.contents) < _SMALL else threads


def _decode(lines: bytes, to: str) -> list[Record] | str:
    return [json.loads(line) for line in lines.splitlines()] if to.lower() == "json" else lines.decode()
