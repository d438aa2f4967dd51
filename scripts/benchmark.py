#!/usr/bin/env python3
"""Time tsugi's commands beside MeCab, which only splits the same text into words, and print a Markdown table.

usage: benchmark.py TEXT_FOLDER [--tsugi BINARY] [--megabytes 40] [--pairs 100000] [--only NAME...]

TEXT_FOLDER holds .txt.zst files. Needs mecab with mecab-jumandic-utf8, and zstd.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SENTENCE = re.compile(r"[^。]+。*」?")
MECAB = ["mecab", "-b", "1000000"]
Command = list[str | Path]


@dataclass
class Cost:
    cpu: float
    wall: float


def run(command: Command) -> Cost:
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            raise SystemExit(f"{command} failed: {errors.read().decode()}")
    return Cost(usage.ru_utime + usage.ru_stime, wall)


def median_wall(command: Command, runs: int = 41) -> float:
    return sorted(run(command).wall for _ in range(runs))[runs // 2]


def mixed_text(folder: Path, megabytes: float) -> Iterator[str]:
    """About as much of each kind of text, one sentence a line. Files that differ only by a number are one kind."""
    kinds = {re.sub(r"-\d+", "", path.name): path for path in sorted(folder.glob("*.txt.zst"))}
    left = megabytes * 1e6
    for done, path in enumerate(sorted(kinds.values(), key=lambda path: path.stat().st_size)):
        share, size = left / (len(kinds) - done), 0
        for line in subprocess.run(["zstd", "-dc", path], capture_output=True, check=True).stdout.decode().split("\n"):
            if size >= share:
                break
            yield from SENTENCE.findall(line) or [""]
            size += len(line.encode()) + 1
        yield ""
        left -= size


def listed_pairs(tsugi: str, text: Path, count: int) -> list[dict[str, object]]:
    """Distinct pairs of the text's events that do not belong together, each with a sentence that holds both."""
    parsed = subprocess.run([tsugi, "parse", text, "--to", "json"], capture_output=True, check=True).stdout
    clauses = [
        (sentence["events"][-1]["event"], sentence["text"])
        for sentence in map(json.loads, parsed.splitlines())
        if sentence["events"] and len(sentence["text"]) < 60
    ]
    pairs: dict[tuple[str, str], str] = {}
    choose = random.Random(1).choice
    while len(pairs) < count:
        (first, before), (second, after) = choose(clauses), choose(clauses)
        pairs[first, second] = before.rstrip("。") + "ので、" + after
    return [{"first": first, "second": second, "support": [text]} for (first, second), text in pairs.items()]


def write_pairs(pairs: list[dict[str, object]], path: Path, support: bool) -> Path:
    """Writes the list, and returns the file of the same text for MeCab."""
    fields = ["first", "second", "support"] if support else ["first", "second"]
    with path.open("w") as listed, path.with_suffix(".txt").open("w") as text:
        for pair in pairs:
            print(json.dumps({field: pair[field] for field in fields}, ensure_ascii=False), file=listed)
            for value in (pair[field] for field in fields):
                print(*(value if isinstance(value, list) else [value]), sep="\n", file=text)
    return path.with_suffix(".txt")


def long_jobs(tsugi: str, text: Path, work: Path, pairs: int, only: list[str]) -> None:
    jobs: list[tuple[str, Command, Path]] = [
        ("parse --to knp", ["parse", text, "--to", "knp"], text),
        ("build", ["build", text, "-o", work / "two.tsugi", "--threads", "2"], text),
        ("build, one thread", ["build", text, "-o", work / "one.tsugi", "--threads", "1"], text),
        ("resolve --to knp", ["resolve", text, "--to", "knp"], text),
    ]
    if not only or {"extract", "score"} & set(only):
        listed = listed_pairs(tsugi, text, pairs)
        supported, bare = work / "supported.jsonl", work / "bare.jsonl"
        supported_text, bare_text = write_pairs(listed, supported, True), write_pairs(listed, bare, False)
        jobs += [
            (f"extract --pairs, {pairs:,} with support", ["extract", "--pairs", supported], supported_text),
            (f"extract --pairs, {pairs:,} without", ["extract", "--pairs", bare], bare_text),
            (f"score --pairs, {pairs:,}", ["score", "--pairs", bare], bare_text),
        ]
        del listed
    print("| Command | CPU s | MeCab's CPU s | Ratio | Wall s |\n|---|---|---|---|---|")
    mecab: dict[Path, float] = {}
    for name, arguments, same_text in jobs:
        if not only or arguments[0] in only:
            if same_text not in mecab:
                mecab[same_text] = run([*MECAB, same_text]).cpu
            cost, peer = run([tsugi, *arguments]), mecab[same_text]
            print(f"| `{name}` | {cost.cpu:.1f} | {peer:.1f} | {cost.cpu / peer:.2f} | {cost.wall:.1f} |", flush=True)


def one_line(tsugi: str, work: Path) -> None:
    line, pair = work / "line.txt", work / "pair.tsv"
    line.write_text("窓を開けたら、涼しい風が入ってきた。\n")
    pair.write_text("窓を開ける\t風が入る\n")
    commands: list[Command] = [
        ["parse", line],
        ["resolve", line],
        ["extract", "--pairs", pair],
        ["score", "--pairs", pair],
        ["frames", "開ける"],
        ["lookup", "窓を開けました"],
    ]
    peer = median_wall([*MECAB, line])
    print(f"\n| One line | ms | Ratio to MeCab's {peer * 1000:.1f} ms |\n|---|---|---|")
    for command in commands:
        wall = median_wall([tsugi, *command])
        print(f"| `{command[0]}` | {wall * 1000:.1f} | {wall / peer:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tsugi", default="tsugi")
    parser.add_argument("--megabytes", type=float, default=40)
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--only", nargs="+", default=[], help="parse, build, resolve, extract, score or line")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        if not options.only or "line" in options.only:
            one_line(options.tsugi, work)
            print()
        text = work / "mixed.txt"
        with text.open("w") as file:
            file.writelines(line + "\n" for line in mixed_text(options.folder, options.megabytes))
        long_jobs(options.tsugi, text, work, options.pairs, options.only)


if __name__ == "__main__":
    main()
