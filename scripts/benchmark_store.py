#!/usr/bin/env python3
"""Measures a sealed file beside SQLite holding the same entries and frames.

    scripts/benchmark_store.py                  # the starter
    scripts/benchmark_store.py --kb all.tsugi
    cargo run --release -p tsugi-store --example synthetic 10000000 large.tsugi
    scripts/benchmark_store.py --kb large.tsugi --only process

It needs `tsugi` (or the TSUGI variable), the `sqlite3` shell and, for `python`, the tsugi package.
The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import random
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

TSUGI = os.environ.get("TSUGI", "tsugi")
COLUMNS = "first, second, shared, probability, participants, classes, relation, relations, count, documents, score"
LISTS = ("participants", "classes", "relations")
RECORD = ", ".join(
    f"'{name}', " + (f"json(e.{name})" if name in LISTS else f"e.{name}") for name in COLUMNS.split(", ")
)
TOP_TEN = "FROM entries e WHERE first = {} ORDER BY score DESC LIMIT 10"
# Two ways to write the batch. The faster one counts.
BATCHES = (
    (
        f"SELECT json_object({RECORD}) FROM queries q CROSS JOIN entries e"
        " ON e.rowid IN (SELECT rowid FROM entries WHERE first = q.event ORDER BY score DESC LIMIT 10)"
    ),
    (
        f"SELECT (SELECT group_concat(line, char(10)) FROM (SELECT json_object({RECORD}) AS line"
        f" {TOP_TEN.format('q.event')})) FROM queries q"
    ),
)


@dataclass
class Setting:
    kb: Path
    database: Path
    queries: list[str]
    runs: int


def compact_slots(slots: str) -> str:
    """The shortest JSON for a frame, so that SQLite is not charged for field names."""
    short = [[s["case"], s["count"], {n["noun"]: n["count"] for n in s["nouns"]}] for s in json.loads(slots)]
    return json.dumps(short, ensure_ascii=False, separators=(",", ":"))


def make_database(kb: Path, path: Path) -> None:
    """One table of entries with one index, and one of frames: less than the sealed file offers."""
    subprocess.run([TSUGI, "export", "--kb", kb, "--to", "sqlite", "-o", path], check=True, stderr=subprocess.DEVNULL)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.create_function("compact", 1, compact_slots)
        database.executescript("DROP INDEX entries_before; UPDATE frames SET slots = compact(slots); VACUUM")


def cpu_seconds(command: list[str | Path], stdin: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with stdin.open("rb") as lines:
        subprocess.run(command, stdin=lines, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def lookup(setting: Setting, query: str) -> list[str | Path]:
    return [TSUGI, "lookup", query, "--kb", setting.kb, "--json", "--limit", "10", "--examples", "0"]


def size(setting: Setting) -> tuple[float, float]:
    return setting.kb.stat().st_size / 1e6, setting.database.stat().st_size / 1e6


def batch(setting: Setting) -> tuple[float, float]:
    queries = setting.database.with_name("queries.txt")
    queries.write_text("".join(f"{query}\n" for query in setting.queries), encoding="utf-8")
    setup = ["PRAGMA mmap_size = 4000000000", "PRAGMA temp_store = memory", "CREATE TEMP TABLE queries (event TEXT)"]
    shell: list[str | Path] = ["sqlite3", setting.database, *setup, ".mode tabs", f".import '{queries}' queries"]
    ours = min(cpu_seconds(lookup(setting, "-"), queries) for _ in range(setting.runs))
    return ours, min(cpu_seconds([*shell, sql], queries) for sql in BATCHES for _ in range(setting.runs))


def process(setting: Setting) -> tuple[float, float]:
    def milliseconds(command: list[str | Path]) -> float:
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return (time.perf_counter() - start) * 1000

    ours, theirs = [], []
    for query in setting.queries[:200]:
        sql = f"SELECT json_object({RECORD}) " + TOP_TEN.format("'" + query.replace("'", "''") + "'")
        ours.append(milliseconds(lookup(setting, query)))
        theirs.append(milliseconds(["sqlite3", setting.database, sql]))
    return statistics.median(ours), statistics.median(theirs)


def python(setting: Setting) -> tuple[float, float]:
    """Each side finds the top ten and reads the second event, links and score of each."""
    import tsugi

    def seconds(find: Callable[[str], object]) -> float:
        start = time.process_time()
        for query in setting.queries:
            find(query)
        return time.process_time() - start

    kb = tsugi.KnowledgeBase(setting.kb)
    sql = "SELECT second, shared, score " + TOP_TEN.format("?")
    with closing(sqlite3.connect(setting.database)) as database:
        database.execute("PRAGMA mmap_size = 4000000000")
        cursor, runs = database.cursor(), range(setting.runs)
        ours = min(seconds(lambda q: [(e.second, e.shared, e.score) for e in kb.lookup(q, limit=10)]) for _ in runs)
        return ours, min(seconds(lambda q: cursor.execute(sql, (q,)).fetchall()) for _ in runs)


# Each with its unit and the largest ratio that meets its target.
MEASURES = {size: ("MB", 0.5), batch: ("CPU s", 0.5), process: ("ms", 2.0), python: ("CPU s", 0.5)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kb", type=Path, help="the knowledge base (default: the starter)")
    parser.add_argument("--only", nargs="+", choices=[measure.__name__ for measure in MEASURES])
    parser.add_argument("--queries", type=int, default=200_000, help="how many first events to draw, uniformly")
    parser.add_argument("--runs", type=int, default=3, help="the best of this many counts")
    args = parser.parse_args()

    missed = False
    with tempfile.TemporaryDirectory() as folder:
        kb, path = args.kb or Path(folder, "starter.tsugi"), Path(folder, "same.sqlite")
        if not args.kb:
            subprocess.run([TSUGI, "export", "-o", kb], check=True, stderr=subprocess.DEVNULL)
        make_database(kb, path)
        with closing(sqlite3.connect(path)) as database:
            events = [first for (first,) in database.execute("SELECT DISTINCT first FROM entries ORDER BY first")]
        setting = Setting(kb, path, random.Random(1).choices(events, k=args.queries), args.runs)
        print("| Measure | tsugi | SQLite | Ratio | Target |\n|---|--:|--:|--:|--:|")
        for measure, (unit, target) in MEASURES.items():
            if not args.only or measure.__name__ in args.only:
                ours, theirs = measure(setting)
                missed |= ours / theirs > target
                print(f"| `{measure.__name__}`, {unit} | {ours:.3g} | {theirs:.3g} | {ours / theirs:.2f} | {target} |")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
