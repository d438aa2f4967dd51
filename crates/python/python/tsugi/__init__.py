"""What follows what in Japanese, and who takes part in both.

>>> import tsugi
>>> for entry in tsugi.KnowledgeBase().lookup("薬を飲む", limit=3):
...     print(entry.second, entry.shared)  # doctest: +SKIP
"""

import os
from collections.abc import Iterable, Mapping
from typing import Unpack

from tsugi._inputs import InputOptions, StrPath, files, tell
from tsugi._knowledge_base import KnowledgeBase
from tsugi._native import VERSION, Entry, Error

__version__ = VERSION
__all__ = [
    "Entry",
    "Error",
    "KnowledgeBase",
    "build",
    "lookup",
    "parse",
    "resolve",
    "score",
    "score_many",
    "shared_arguments",
]

Mapping.register(Entry)

# Nothing is read until it is first needed.
_starter = KnowledgeBase()
lookup = _starter.lookup
score = _starter.score
score_many = _starter.score_many
shared_arguments = _starter.shared_arguments
parse = _starter.parse
resolve = _starter.resolve


def build(
    inputs: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    work: StrPath | None = None,
    min_support: int | None = None,
    examples: bool = True,
    models: Iterable[StrPath] = (),
    dictionary: StrPath | None = None,
    backoff: bool = True,
    memory: int | None = None,
    threads: int | None = None,
    **options: Unpack[InputOptions],
) -> KnowledgeBase:
    """Builds a knowledge base from files and folders, as `tsugi build` does, and opens it. `memory` is in bytes."""
    paths, models = [inputs] if isinstance(inputs, str | os.PathLike) else inputs, list(models)
    builder = KnowledgeBase(models=models, dictionary=dictionary, backoff=backoff)
    tell(builder._build(files(paths, options), output, work, min_support, examples, memory, threads))
    return KnowledgeBase(output, models=models, backoff=backoff)
