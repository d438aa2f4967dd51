#!/usr/bin/env python3
"""Measure `tsugi score` on COPA, and on ordered pairs against swapped and reversed ones.

    scripts/evaluate_score.py --copa copa-dev.jsonl --pairs tests/data/everyday-pairs.tsv [--fit] [-- --kb FILE]

With --fit it also fits the weights of the evidence, and measures them by ten-fold cross-validation. That needs numpy.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

Pair = tuple[str, str]

SWAPS = 10
FOLDS = 10
RIDGE = 0.003


@dataclass(frozen=True)
class Contest:
    """The right pair should outscore the wrong one. Contests of one question share a fold."""

    task: str
    question: int
    right: Pair
    wrong: Pair


@dataclass(frozen=True)
class Scored:
    score: float
    evidence: dict[str, float]


def copa_contests(path: Path) -> list[Contest]:
    contests = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
        question = json.loads(line)
        # [彼女の](女性の) gives a pronoun and the noun for it. People write the pronoun.
        premise, *answers = (
            re.sub(r"\[(.*?)\]\(.*?\)", r"\1", question[field]) for field in ("premise", "answer1", "answer2")
        )
        pairs = [(answer, premise) if question["asks_for"] == "原因" else (premise, answer) for answer in answers]
        right = question["correct_answer"] - 1
        contests.append(Contest("copa", number, pairs[right], pairs[1 - right]))
    return contests


def pair_contests(path: Path) -> list[Contest]:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    pairs = [(row[0], row[1]) for row in rows if row[0] != "first"]
    contests = []
    for number, (first, second) in enumerate(pairs):
        contests.append(Contest("reversed", number, (first, second), (second, first)))
        for swap in range(1, SWAPS + 1):
            other = pairs[(number + swap * len(pairs) // (SWAPS + 1)) % len(pairs)][1]
            if other != second:
                contests.append(Contest("swapped", number, (first, second), (first, other)))
    return contests


def score(contests: list[Contest], command: list[str]) -> dict[Pair, Scored]:
    pairs = list(dict.fromkeys(pair for contest in contests for pair in (contest.right, contest.wrong)))
    lines = "".join(json.dumps({"first": first, "second": second}) + "\n" for first, second in pairs)
    printed = subprocess.run(command, input=lines, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    records = map(json.loads, printed.splitlines())
    return {pair: Scored(record["score"], record["evidence"]) for pair, record in zip(pairs, records, strict=True)}


def shares_won(contests: list[Contest], margins: list[float]) -> dict[str, float]:
    """The share of each task's contests that are won. A tie counts half."""
    points: dict[str, list[float]] = {}
    for contest, margin in zip(contests, margins, strict=True):
        points.setdefault(contest.task, []).append((1 + (margin > 0) - (margin < 0)) / 2)
    return {task: sum(own) / len(own) for task, own in points.items()}


def report(title: str, contests: list[Contest], margins: list[float]) -> None:
    print(title)
    for task, share in sorted(shares_won(contests, margins).items()):
        print(f"  {task:9} {share:.3f}")


def fit(contests: list[Contest], scores: dict[Pair, Scored]) -> None:
    """Logistic regression on the differences in evidence, in which each task counts alike."""
    import numpy as np

    names = list(scores[contests[0].right].evidence)
    x = np.array(
        [[scores[c.right].evidence[name] - scores[c.wrong].evidence[name] for name in names] for c in contests]
    )
    scale = np.sqrt((x**2).mean(axis=0)) + 1e-9
    x /= scale
    tasks = [contest.task for contest in contests]
    sizes = {task: tasks.count(task) for task in set(tasks)}
    importance = np.array([1 / sizes[task] for task in tasks])
    folds = np.array([contest.question % FOLDS for contest in contests])
    margins = np.zeros(len(contests))
    weights = np.zeros(len(names))
    # The last round holds nothing out.
    for fold in range(FOLDS + 1):
        seen = importance * (folds != fold)
        weights = np.zeros(len(names))
        for _ in range(20):
            lost = 1 / (1 + np.exp(x @ weights))
            hessian = (x.T * (seen * lost * (1 - lost))) @ x + RIDGE * np.eye(len(names))
            weights += np.linalg.solve(hessian, x.T @ (seen * lost) - RIDGE * weights)
        margins[folds == fold] = x[folds == fold] @ weights
    report("cross-validated", contests, [float(margin) for margin in margins])
    print("weights")
    for name, weight in zip(names, weights / scale, strict=True):
        print(f"  {name:15} {weight:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--copa", type=Path, help="COPA questions in Japanese, as JSON Lines")
    parser.add_argument("--pairs", type=Path, help="everyday pairs in the right order, as TSV")
    parser.add_argument("--fit", action="store_true", help="fit and cross-validate the weights")
    parser.add_argument("--tsugi", default=os.environ.get("TSUGI", "tsugi"), help="the program (default: $TSUGI)")
    parser.add_argument("options", nargs="*", help="further options for `tsugi score`, after --")
    args = parser.parse_args()
    contests = (copa_contests(args.copa) if args.copa else []) + (pair_contests(args.pairs) if args.pairs else [])
    if not contests:
        sys.exit("give --copa, --pairs or both")
    scores = score(contests, [args.tsugi, "score", "--pairs", "-", "--from", "jsonl", "--explain", *args.options])
    report("as built", contests, [scores[c.right].score - scores[c.wrong].score for c in contests])
    if args.fit:
        fit(contests, scores)


if __name__ == "__main__":
    main()
