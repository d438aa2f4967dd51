"""The Spark job writes what one machine does, also when a task fails once."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pyspark

TSUGI = os.path.abspath(os.environ["TSUGI"])
JOB = Path(__file__).parents[2] / "scripts" / "spark_job.py"
STORIES = [
    ("切手を貼る", "ポストに入れる", "切手を貼ってポストに入れた。"),
    ("魚を釣る", "焼く", "魚を釣って焼いた。"),
    ("本を借りる", "読む", "本を借りて読んだ。"),
    ("服を洗う", "干す", "服を洗ってから干した。"),
    ("財布を拾う", "警察に届ける", "財布を拾ったので警察に届けた。"),
    ("湯を沸かす", "茶を入れる", "湯を沸かして茶を入れた。"),
]


def spark(folder: Path, failing: str, *arguments: str | Path) -> None:
    """Runs the job with a binary whose first `failing` task writes all its output and then fails."""
    flaky, failed = folder / "flaky", folder / "failed"
    flaky.write_text(
        f'#!/bin/sh\n"{TSUGI}" "$@" || exit\n'
        f'case "$*" in *" {failing} "*) if mkdir "{failed}" 2>/dev/null; then exit 9; fi;; esac\n'
    )
    flaky.chmod(0o755)
    home = Path(pyspark.__file__).parent
    environment = {
        **os.environ,
        "PYTHONHASHSEED": "0",
        "SPARK_HOME": str(home),
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
    }
    submit = [home / "bin" / "spark-submit", "--master", "local-cluster[2,1,1024]", "--conf", "spark.ui.enabled=false"]
    job = [JOB, *arguments, "--tsugi", flaky, "--partitions", "2"]
    subprocess.run([*submit, *job], env=environment, cwd=folder, check=True)
    assert failed.exists()
    assert not list(folder.glob(".tsugi*"))


def test_a_corpus(tmp_path: Path) -> None:
    documents = [f"{n}人目の客が{STORIES[n % 6][2]}{n}日目に{STORIES[n // 6 % 6][2]}" for n in range(300)]
    corpus = tmp_path / "corpus"
    (corpus / "more").mkdir(parents=True)
    (corpus / "a.txt").write_text("\n\n".join(documents[:200]), encoding="utf-8")
    records = "".join(json.dumps({"body": text}) + "\n" for text in documents[150:])
    (corpus / "more" / "b.jsonl.gz").write_bytes(gzip.compress(records.encode()))
    options = ["build", str(corpus), "--text-field", "body", "--min-support", "4"]

    subprocess.run([TSUGI, *options, "-o", tmp_path / "local.tsugi"], check=True)
    spark(tmp_path, "reduce sentences", *options, "-o", "spark.tsugi")
    assert (tmp_path / "spark.tsugi").read_bytes() == (tmp_path / "local.tsugi").read_bytes()
    assert json.loads(subprocess.check_output([TSUGI, "stats", "--json", "--kb", tmp_path / "spark.tsugi"]))["entries"]


def test_a_pair_list(tmp_path: Path) -> None:
    pairs = tmp_path / "pairs.tsv"
    rows = [f"{first}\t{second}\t{n}日目に{text}\n" for n in range(400) for first, second, text in STORIES]
    pairs.write_text("".join(rows), encoding="utf-8")

    subprocess.run([TSUGI, "extract", "--pairs", pairs, "-o", tmp_path / "local.jsonl"], check=True)
    spark(tmp_path, "answer-pairs", "extract", "--pairs", pairs, "-o", "spark.jsonl")
    assert (tmp_path / "spark.jsonl").read_bytes() == (tmp_path / "local.jsonl").read_bytes()
    assert (tmp_path / "spark.jsonl").read_bytes().count(b"\n") == len(rows)
