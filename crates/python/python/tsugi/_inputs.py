"""Turns what callers have into what the readers of files take."""

import json
import math
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypedDict

StrPath: TypeAlias = str | os.PathLike[str]
Texts: TypeAlias = str | Iterable[str] | os.PathLike[str]
Pairs: TypeAlias = Iterable[Mapping[str, Any] | Sequence[Any]] | StrPath


class InputOptions(TypedDict, total=False):
    """How to read files, as on the command line. `format` is `--from`."""

    format: str
    encoding: str
    text_field: str
    id_field: str
    skip_bad: bool


@dataclass
class Inputs:
    """Files and folders, or else the contents of one file."""

    paths: list[StrPath] = field(default_factory=list)
    contents: bytes | None = None
    format: str | None = None
    encoding: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    skip_bad: bool = False


def files(paths: Iterable[StrPath], options: InputOptions) -> Inputs:
    return Inputs(list(paths), **options)


def texts(source: Texts, options: InputOptions) -> Inputs:
    if isinstance(source, os.PathLike):
        return files([source], options)
    if isinstance(source, str):
        return Inputs(contents=source.encode(), format=options.get("format", "text"))
    documents = _json_lines({"id": number, "text": text} for number, text in enumerate(source))
    return Inputs(contents=documents, format="jsonl", id_field="id", skip_bad=options.get("skip_bad", False))


def pairs(source: Pairs, options: InputOptions) -> Inputs:
    if isinstance(source, str | os.PathLike):
        return files([source], options)
    # A DataFrame by itself would give its column names.
    rows = source.to_dict("records") if hasattr(source, "to_dict") else source
    return Inputs(contents=_json_lines(map(_pair, rows)), format="jsonl", skip_bad=options.get("skip_bad", False))


def _pair(pair: Mapping[str, Any] | Sequence[Any]) -> dict[str, Any]:
    if isinstance(pair, Mapping):
        # pandas marks an empty cell with NaN.
        return {name: value for name, value in pair.items() if not (isinstance(value, float) and math.isnan(value))}
    if isinstance(pair, str) or len(pair) not in (2, 3):
        raise TypeError(f"a pair is (first, second), (first, second, support) or a mapping, not {pair!r}")
    return dict(zip(("first", "second", "support"), pair, strict=False))


def _json_lines(records: Iterable[Mapping[str, Any]]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode
    return "".join(f"{encode(record)}\n" for record in records).encode()


def _plain(value: Any) -> Any:
    """Parquet and pandas give NumPy arrays and numbers."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r} is not text, a number or a list")


def tell(notes: Iterable[str]) -> None:
    """Passes on what the command would print about skipped records and the like."""
    for note in notes:
        warnings.warn(note, stacklevel=3)
