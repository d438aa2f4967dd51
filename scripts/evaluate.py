#!/usr/bin/env python3
"""Measure every accuracy figure of the docs, and print a Markdown table with the targets.

    scripts/evaluate.py DATA SCORERS [--only parser shared …] [--tsugi BINARY]

DATA is the folder that scripts/regenerate.sh takes, and SCORERS holds score_parse.py, score_pairs.py
and score_anaphora.py, which are not part of this repository; `tsugi eval` gives nearly the same figures.
Those that rest on a reader's judgement come from the labels in evaluation/,
and say how many of the labelled items the program still gives.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import evaluate_score

EVALUATION = Path(__file__).parent.parent / "evaluation"
# A name, the figure, and its target if it has one.
Row = tuple[str, float, float | None]


@dataclass
class Bench:
    data: Path
    scorers: Path
    program: str
    scratch: Path

    def run(self, command: list[str | Path], name: str) -> Path:
        """The file of a command's output."""
        path = self.scratch / name
        with path.open("wb") as file:
            subprocess.run(command, stdout=file, check=True)
        return path

    def tsugi(self, *arguments: str | Path, name: str = "predicted.knp") -> Path:
        return self.run([self.program, *arguments], name)

    def records(self, *arguments: str | Path) -> list[Any]:
        return [json.loads(line) for line in self.tsugi(*arguments).read_text(encoding="utf-8").splitlines()]

    def scorer(self, task: str, *arguments: str | Path, name: str) -> Path:
        return self.run([sys.executable, self.scorers / f"score_{task}.py", *arguments], name)

    def score(self, task: str, gold: Path, predicted: Path) -> Any:
        return json.loads(self.scorer(task, gold, predicted, name="score.json").read_text(encoding="utf-8"))

    def treebank(self, name: str) -> Path:
        return self.run(["zstd", "-dc", self.data / "annotated" / f"{name}-dev.knp.zst"], "gold.knp")


def table(name: str) -> list[dict[str, str]]:
    header, *rows = (line.split("\t") for line in (EVALUATION / name).read_text(encoding="utf-8").splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def parser(bench: Bench) -> Iterator[Row]:
    for corpus, words, dependencies in [("kwdlc", 96.8, 84.5), ("wac", 96.0, 90.0)]:
        gold = bench.treebank(corpus)
        text = bench.scorer("parse", "--text", gold, name="input.txt")
        scores = bench.score("parse", gold, bench.tsugi("parse", text, "--to", "knp"))
        yield f"words, {corpus}", scores["words"], words
        yield f"dependencies, {corpus}", scores["dependencies"], dependencies


def shared(bench: Bench) -> Iterator[Row]:
    lists = [("dev", bench.data / "pairs/dev.jsonl", 0.69, 0.35), ("blind", EVALUATION / "shared.jsonl", 0.75, 0.55)]
    for name, gold, target, other_target in lists:
        # With a method named, a pair of the starter is answered again, and the starter keeps no support.
        scores = bench.score("pairs", gold, bench.tsugi("extract", "--pairs", gold, "--method", "network"))
        yield f"shared arguments, {name}", scores["all"]["f1"], target
        yield f"links other than g-g, {name}", scores["other_than_g-g"]["f1"], other_target


def resolver(bench: Bench) -> Iterator[Row]:
    targets = {"case_analysis": 0.85, "zero": 0.55, "bridging": 0.58, "coreference": 0.68}
    for corpus in ["kwdlc", "wac"]:
        gold = bench.treebank(corpus)
        untagged = bench.scorer("anaphora", "--untagged", gold, name="input.knp")
        scores = bench.score("anaphora", gold, bench.tsugi("resolve", untagged, "--to", "knp"))
        yield from (
            (f"{task}, {corpus}", scores[task], targets[task] if corpus == "kwdlc" else None) for task in targets
        )


def score(bench: Bench) -> Iterator[Row]:
    contests = evaluate_score.copa_contests(bench.data / "tasks/copa-dev.jsonl")
    contests += evaluate_score.pair_contests(EVALUATION / "pairs.tsv")
    scores = evaluate_score.score(contests, [bench.program, "score", "--pairs", "-", "--from", "jsonl", "--explain"])
    won = evaluate_score.shares_won(contests, [scores[c.right].score - scores[c.wrong].score for c in contests])
    for task, target in [("copa", 0.64), ("swapped", 0.98), ("reversed", 0.9)]:
        yield f"score, {task}", won[task], target


def entries(bench: Bench) -> Iterator[Row]:
    starter = {(entry["first"], entry["second"]) for entry in bench.records("export", "--to", "jsonl")}
    yield "entries", len(starter), 15_000
    labelled = [row for row in table("entries.tsv") if (row["first"], row["second"]) in starter]
    for column, target in [("sensible", 0.85), ("links", 0.8)]:
        yield (
            f"{column}, of {len(labelled)} entries",
            sum(row[column] == "1" for row in labelled) / len(labelled),
            target,
        )


def lookups(bench: Bench) -> Iterator[Row]:
    """An answer that has no label counts as not sensible."""
    sensible = defaultdict(set)
    for row in table("answers.tsv"):
        if row["sensible"] == "1":
            sensible[row["query"]].add(row["answer"])
    kinds = [("events", "second", [], 80), ("problems", "first", ["--before", "--relation", "cause"], 35)]
    for name, side, options, target in kinds:
        queries = (EVALUATION / f"{name}.txt").read_text(encoding="utf-8")
        command = [bench.program, "lookup", "-", "--json", "--limit", "3", *options]
        printed = subprocess.run(command, input=queries, capture_output=True, encoding="utf-8", check=True).stdout
        answered = {
            hit["query"] for hit in map(json.loads, printed.splitlines()) if hit[side] in sensible[hit["query"]]
        }
        yield f"{name} with a sensible answer, of {len(queries.split())}", len(answered), target


def katakana(particle: str) -> str:
    return "".join(chr(ord(kana) + 0x60) for kana in particle)


def frames(bench: Bench) -> Iterator[Row]:
    """Given a predicate and its closest argument, how often its other argument beats a random one in the same case.

    The sentences are those of the KWDLC's training part, which no frame was mined from. A tie counts half.
    """
    treebank = bench.data / "annotated/kwdlc-train.knp.zst"
    events = [event for sentence in bench.records("parse", treebank, "--to", "json") for event in sentence["events"]]
    examples = []
    for event in events:
        arguments = [(katakana(a["case"]), a["noun"]) for a in event["arguments"] if a["case"] and a["noun"][0] != "〈"]
        examples += [(event["predicate"], arguments[-1], other) for other in arguments[:-1]]
    nouns = defaultdict(list)
    for _, _, (case, noun) in examples:
        nouns[case].append(noun)
    known: dict[str, list[dict[tuple[str, str], int]]] = {}
    won = {"the frames that hold its closest argument": 0.0, "one frame a predicate": 0.0}
    for number, (predicate, closest, (case, noun)) in enumerate(examples):
        if predicate not in known:
            command = [bench.program, "frames", predicate, "--json", "--limit", "0"]
            printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=False).stdout
            known[predicate] = [
                {(slot["case"], n["noun"]): n["count"] for slot in json.loads(line)["slots"] for n in slot["nouns"]}
                for line in printed.splitlines()
            ]
        rival = nouns[case][number * 7919 % len(nouns[case])]
        for name, weight in zip(won, [1.0, 0.0], strict=True):
            shares = [
                (weight * frame.get(closest, 0) / (1 + sum(frame.values())) + 1e-3, frame) for frame in known[predicate]
            ]
            right, wrong = (sum(share * frame.get((case, n), 0) for share, frame in shares) for n in (noun, rival))
            won[name] += (1 + (right > wrong) - (right < wrong)) / 2
    yield from ((f"held-out argument by {name}", count / len(examples), None) for name, count in won.items())


MEASURES: list[Callable[[Bench], Iterator[Row]]] = [parser, shared, resolver, score, entries, lookups, frames]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("data", type=Path)
    options.add_argument("scorers", type=Path)
    options.add_argument("--only", nargs="+", choices=[measure.__name__ for measure in MEASURES])
    options.add_argument("--tsugi", default=os.environ.get("TSUGI", "tsugi"), help="the program (default: $TSUGI)")
    args = options.parse_args()
    print("| Measure | Figure | Target | |\n|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.data, args.scorers, args.tsugi, Path(scratch))
        for measure in MEASURES:
            for name, figure, target in measure(bench) if not args.only or measure.__name__ in args.only else []:
                verdict = "short" if target and figure < target else ""
                print(f"| {name} | {round(figure, 3)} | {target or ''} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
