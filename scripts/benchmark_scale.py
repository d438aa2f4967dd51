#!/usr/bin/env python3
"""Measures how `tsugi build` and `tsugi extract --pairs` grow with their input.

The input is generated: distinct sentences, whose vocabulary never stops growing and whose commonest predicate is する.

    scripts/benchmark_scale.py --text 50M 500M 5G --pairs 2M 20M --memory 128M
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

SYLLABLES = "アカサタナハマラキシチニミリクスツヌフムルケセテネメレコソトノホモロガザダバパギジビピグズブプゴドボポ"
VERBS = [
    ("買う", "買って", "買った"),
    ("作る", "作って", "作った"),
    ("洗う", "洗って", "洗った"),
    ("運ぶ", "運んで", "運んだ"),
    ("探す", "探して", "探した"),
    ("磨く", "磨いて", "磨いた"),
    ("包む", "包んで", "包んだ"),
    ("借りる", "借りて", "借りた"),
    ("返す", "返して", "返した"),
    ("並べる", "並べて", "並べた"),
    ("調べる", "調べて", "調べた"),
    ("捨てる", "捨てて", "捨てた"),
    ("届ける", "届けて", "届けた"),
    ("直す", "直して", "直した"),
    ("集める", "集めて", "集めた"),
    ("選ぶ", "選んで", "選んだ"),
] + [("する", "して", "した")] * 6
PEOPLE = ["学生", "先生", "店員", "友達", "医者", "客", "母", "弟", "隣人", "職人"]
PLACES = ["店", "駅", "学校", "台所", "工場", "庭", "会社", "市場", "倉庫", "広場"]
UNITS = {"K": 10**3, "M": 10**6, "G": 10**9}


def amount(text: str) -> int:
    """Reads a number such as 500M."""
    return int(float(text[:-1]) * UNITS[text[-1]]) if text[-1] in UNITS else int(text)


def noun(number: int) -> str:
    """A made-up word that no other number has."""
    word = ""
    while number:
        number, digit = divmod(number, len(SYLLABLES))
        word += SYLLABLES[digit]
    return word + "ロン"


def stories() -> Iterator[tuple[str, str, str]]:
    """Two events and a sentence that holds them, without end. The number in each makes it distinct."""
    rng = random.Random(1)
    serial = 0
    while True:
        serial += 1
        # A power law with no last word: the vocabulary grows as the 0.77th power of the text.
        rank = int(300 * rng.paretovariate(0.3)) - 299
        thing = noun(rank)
        # Half of the sentences follow their noun's habit, and the rest are noise for the miner to reject.
        habit = rank * 2654435761 >> 8 if rng.random() < 0.5 else rng.getrandbits(30)
        first, second = VERBS[habit % len(VERBS)], VERBS[habit // len(VERBS) % len(VERBS)]
        who, where = rng.choice(PEOPLE), rng.choice(PLACES)
        sentence = f"{serial}番目の{who}が{thing}を{first[1]}、近くの{where}で{second[2]}。"
        yield f"{thing}を{first[0]}", f"{where}で{second[0]}", sentence


def write_text(path: Path, size: int) -> None:
    with path.open("wb") as file:
        for number, (_, _, sentence) in enumerate(stories(), 1):
            size -= file.write((sentence + ("\n" if number % 20 else "\n\n")).encode())
            if size <= 0:
                return


def write_pairs(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines("\t".join(story) + "\n" for story in islice(stories(), count))


def folder_size(folder: Path) -> int:
    """The bytes of the files in a folder, which may come and go meanwhile."""
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += os.stat(os.path.join(parent, name)).st_size
    return total


def unnamed_size(pid: int) -> int:
    """The bytes of the files that a process holds open with no name, as the external sort does. Linux only."""
    total = 0
    with suppress(FileNotFoundError, PermissionError, ProcessLookupError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                status = descriptor.stat()
                total += status.st_size if status.st_nlink == 0 else 0
    return total


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_memory: int
    peak_disk: int


def measure(command: list[str], folder: Path) -> Cost:
    """Runs a command that writes only in `folder`."""
    start, peak_disk = time.monotonic(), 0
    process = subprocess.Popen(command)
    while True:
        pid, status, usage = os.wait4(process.pid, os.WNOHANG)
        if pid:
            break
        peak_disk = max(peak_disk, folder_size(folder) + unnamed_size(process.pid))
        time.sleep(0.1 + (time.monotonic() - start) / 500)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} ended with status {process.returncode}")
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, peak_disk)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--text", nargs="+", default=[], metavar="BYTES", help="sizes of corpus, such as 500M")
    parser.add_argument("--pairs", nargs="+", default=[], metavar="COUNT", help="lengths of pair list, such as 20M")
    parser.add_argument("--corpus", nargs="+", default=[], metavar="INPUT", help="real corpora, each built alone")
    parser.add_argument("--memory", help="the budget to give tsugi")
    parser.add_argument("--tsugi", default=os.environ.get("TSUGI", "tsugi"), help="the program")
    parser.add_argument("--scratch", help="the folder for inputs and outputs")
    args = parser.parse_args()
    jobs = [(kind, size) for kind in ("text", "pairs", "corpus") for size in getattr(args, kind)]
    if not jobs:
        parser.error("give --text, --pairs or --corpus")

    print("| Input | Seconds | CPU seconds | Peak memory, MB | Peak disk, MB | Workspace, MB | File, MB |")
    print("|---|--:|--:|--:|--:|--:|--:|", flush=True)
    for kind, size in jobs:
        with tempfile.TemporaryDirectory(dir=args.scratch) as scratch:
            out = Path(scratch, "out")
            out.mkdir()
            work, sealed = out / "work", out / "sealed.tsugi"
            if kind == "pairs":
                write_pairs(source := Path(scratch, "pairs.tsv"), amount(size))
                job = ["extract", "--pairs", str(source)]
            else:
                source = Path(size)
                if kind == "text":
                    write_text(source := Path(scratch, "text.txt"), amount(size))
                job = ["build", str(source), "--work", str(work)]
            budget = ["--memory", args.memory] if args.memory else []
            cost = measure([args.tsugi, *job, "-o", str(sealed), *budget], out)
            sizes = (cost.peak_memory, cost.peak_disk, folder_size(work), sealed.stat().st_size)
            megabytes = " | ".join(f"{size / 1e6:.0f}" for size in sizes)
            print(f"| {kind} {size} | {cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {megabytes} |", flush=True)


if __name__ == "__main__":
    main()
