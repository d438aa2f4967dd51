#!/usr/bin/env python3
"""Time every command, the Python calls and the server beside a peer or a baseline, and print Markdown tables.

    scripts/benchmark.py TEXT_FOLDER [--tsugi BINARY] [--megabytes 4 40] [--only line text pairs python server store]

TEXT_FOLDER holds .txt.zst files. It needs mecab with mecab-jumandic-utf8, zstd, the sqlite3 shell and the tsugi
package. MeCab only splits the same text into words. A list has 2,500 pairs for each megabyte.
"""

import argparse
import http.client
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

SENTENCE = re.compile(r"[^。]+。*」?")
MECAB = ["mecab", "-b", "1000000"]
Command = list[str | Path]
LINE = "窓を開けたら、涼しい風が入ってきた。"
PARTS = ["line", "text", "pairs", "python", "server", "store"]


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
    """Writes the list, and beside it a .txt file of the same text for MeCab."""
    fields = ["first", "second", "support"] if support else ["first", "second"]
    with path.open("w") as listed, path.with_suffix(".txt").open("w") as text:
        for pair in pairs:
            print(json.dumps({field: pair[field] for field in fields}, ensure_ascii=False), file=listed)
            for value in (pair[field] for field in fields):
                print(*(value if isinstance(value, list) else [value]), sep="\n", file=text)
    return path


def row(name: str, cost: Cost, peer: str, its_cpu: float) -> None:
    print(
        f"| `{name}` | {cost.cpu:.2f} | {cost.wall:.2f} | {peer} | {its_cpu:.2f} | {cost.cpu / its_cpu:.2f} |",
        flush=True,
    )


def text_jobs(tsugi: str, text: Path) -> None:
    kb, work, other = (text.with_suffix(suffix) for suffix in (".tsugi", ".work", ".other"))
    mecab = run([*MECAB, text]).cpu
    jobs: dict[str, Command] = {
        "parse --to knp": ["parse", text, "--to", "knp"],
        "parse --to conllu": ["parse", text, "--to", "conllu"],
        "parse --to json": ["parse", text, "--to", "json"],
        "resolve --to knp": ["resolve", text, "--to", "knp"],
        "build --threads 1": ["build", text, "-o", kb, "--threads", "1"],
        "build --threads 2": ["build", text, "-o", kb, "--threads", "2"],
        "ingest": ["ingest", text, "--work", work],
        "merge": ["merge", work, "--work", other],
        "extract --work": ["extract", "--work", work],
        "seal": ["seal", "--work", work, "-o", kb],
    }
    for name, arguments in jobs.items():
        row(name, run([tsugi, *arguments]), "MeCab", mecab)
    packing = run(["zstd", "-c", kb]).cpu
    for name in ["export --to jsonl", "export --to csv", "stats", "verify"]:
        row(name, run([tsugi, *name.split(), "--kb", kb]), "zstd, of the file", packing)


def pair_jobs(tsugi: str, supported: Path, bare: Path) -> None:
    jobs: list[tuple[str, Command, Path]] = [
        ("extract --pairs, with support", ["extract", "--pairs", supported], supported),
        ("extract --pairs, without", ["extract", "--pairs", bare], bare),
        ("score --pairs", ["score", "--pairs", bare], bare),
    ]
    for name, arguments, listed in jobs:
        row(name, run([tsugi, *arguments]), "MeCab", run([*MECAB, listed.with_suffix(".txt")]).cpu)


def timed(call: Callable[[], object]) -> Cost:
    cpu, wall = time.process_time(), time.perf_counter()
    call()
    return Cost(time.process_time() - cpu, time.perf_counter() - wall)


def python_calls(bare: Path) -> None:
    """Their results are Python objects in memory, so the text is that of the list's events."""
    import tsugi

    text = bare.with_suffix(".txt")
    events = text.read_text(encoding="utf-8").splitlines()
    kb, pairs, mecab = tsugi.KnowledgeBase(), list(zip(events[::2], events[1::2], strict=True)), run([*MECAB, text]).cpu
    calls: dict[str, Callable[[], object]] = {
        "kb.lookup_many": lambda: kb.lookup_many(events),
        "kb.score_many": lambda: kb.score_many(pairs),
        "kb.shared_arguments": lambda: kb.shared_arguments(pairs),
        "kb.parse, to knp": lambda: kb.parse(events, to="knp"),
        "kb.resolve, to knp": lambda: kb.resolve(events, to="knp"),
    }
    for name, call in calls.items():
        row(name, timed(call), "MeCab", mecab)


def server(tsugi: str) -> None:
    with subprocess.Popen(
        [tsugi, "serve", "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        assert process.stdout
        connection = http.client.HTTPConnection(urlsplit(process.stdout.readline().decode().strip()).netloc)

        def request(path: str, body: str | None = None) -> None:
            connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            assert response.read() and response.status == 200, path

        def milliseconds(path: str, body: str | None = None) -> float:
            return 1000 * sorted(timed(lambda: request(path, body)).wall for _ in range(101))[50]

        try:
            baseline = milliseconds("/")
            print(f"\n| Request | ms | Ratio to the page's {baseline:.2f} ms |\n|---|--:|--:|")
            queries = {"complete": {"q": "窓"}, "lookup": {"q": "窓を開けました"}, "frames": {"q": "開ける"}}
            queries["score"] = {"first": "窓を開ける", "second": "風が入る"}
            times = {name: milliseconds(f"/api/{name}?{urlencode(query)}") for name, query in queries.items()}
            times["analyze"] = milliseconds("/api/analyze", json.dumps({"text": LINE}))
            for name, taken in times.items():
                print(f"| `{name}` | {taken:.2f} | {taken / baseline:.1f} |")
        finally:
            process.terminate()


def one_line(tsugi: str, work: Path) -> None:
    line, pair = work / "line.txt", work / "pair.tsv"
    line.write_text(LINE + "\n")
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
    print(f"\n| One line | ms | Ratio to MeCab's {peer * 1000:.1f} ms |\n|---|--:|--:|")
    for command in commands:
        wall = median_wall([tsugi, *command])
        print(f"| `{command[0]}` | {wall * 1000:.1f} | {wall / peer:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tsugi", default=os.environ.get("TSUGI", "tsugi"))
    parser.add_argument("--megabytes", type=float, nargs="+", default=[4, 40])
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    tsugi, only = options.tsugi, set(options.only)
    with tempfile.TemporaryDirectory() as folder:
        if "line" in only:
            one_line(tsugi, Path(folder))
        for megabytes in options.megabytes if only & {"text", "pairs", "python"} else []:
            work = Path(tempfile.mkdtemp(dir=folder))
            text, count = work / "mixed.txt", int(2500 * megabytes)
            text.write_text("".join(line + "\n" for line in mixed_text(options.folder, megabytes)), encoding="utf-8")
            print(f"\n| {megabytes:g} MB, or {count:,} pairs | CPU s | Wall s | Peer | Its CPU s | Ratio |")
            print("|---|--:|--:|---|--:|--:|")
            if "text" in only:
                text_jobs(tsugi, text)
            if only & {"pairs", "python"}:
                pairs = listed_pairs(tsugi, text, count)
                bare = write_pairs(pairs, work / "bare.jsonl", False)
                if "pairs" in only:
                    pair_jobs(tsugi, write_pairs(pairs, work / "supported.jsonl", True), bare)
                if "python" in only:
                    python_calls(bare)
    if "server" in only:
        server(tsugi)
    if "store" in only:
        print(flush=True)
        store = Path(__file__).with_name("benchmark_store.py")
        subprocess.run([sys.executable, store], env={**os.environ, "TSUGI": tsugi}, check=False)


if __name__ == "__main__":
    main()
