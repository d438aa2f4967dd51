"""The installed `tsugi` package, beside the command."""

import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

import pandas
import pytest
import tsugi

ROOT = Path(__file__).parents[2]
FIXTURE = ROOT / "crates/store/tests/data/format-1.tsugi"
KB = tsugi.KnowledgeBase(FIXTURE)
STORY = "太郎はパンを買った。家で食べた。"


def command(*arguments: str | Path, stdin: str = "") -> list[dict[str, Any]]:
    """What the package's own command prints."""
    line = [sys.executable, "-m", "tsugi", *arguments]
    printed = subprocess.run(line, input=stdin, capture_output=True, encoding="utf-8", check=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


def test_entries_are_the_records_that_the_command_prints() -> None:
    records = command("export", "--kb", FIXTURE)
    assert list(KB.records()) == records and len(KB) == 4
    for entry, record in zip(KB, records, strict=True):
        assert list(entry) == list(record)
        assert {name: getattr(entry, name) for name in record} == dict(entry) == record


@pytest.mark.parametrize(
    ("query", "options", "flags"),
    [
        ("切手を貼る", {}, []),
        ("切手を貼りました", {"limit": 1}, ["--limit", "1"]),
        ("切手を貼る", {"sort": "count"}, ["--sort", "count"]),
        ("飲む", {"before": True}, ["--before"]),
        ("封筒", {"noun": True}, ["--noun"]),
        ("切手を貼る", {"then": "送る"}, ["--then", "送る"]),
    ],
)
def test_lookup(query: str, options: dict[str, Any], flags: list[str]) -> None:
    expected = command("lookup", query, "--kb", FIXTURE, "--json", "--examples", "1", *flags)
    assert KB.lookup(query, examples=1, **options) == expected
    assert KB.lookup_many([query, "空を飛ぶ"] * 100, examples=1, **options) == [expected, []] * 100


def test_the_starter_needs_no_file() -> None:
    assert tsugi.lookup("薬を飲む") and tsugi.KnowledgeBase().frames("飲んだ")[0]["id"].startswith("飲む:")
    pairs = [("雨が降る", "傘を差す"), ("雨が降る", "本を読む")]
    likely, unlikely = tsugi.score_many(pairs)
    assert likely == tsugi.score(*pairs[0]) > unlikely


def test_shared_arguments() -> None:
    support = ["本を買って読んだ。"]
    pairs: list[Any] = [("本を買う", "読む", support), {"id": "p", "first": "雨が降る", "second": "傘を差す"}]
    bought, rained = tsugi.shared_arguments(pairs)
    assert (bought.id, bought.shared, bought.examples, rained.id) == (1, "g-g w-w", support, "p")
    table: Any = pandas.DataFrame(pairs[1:])
    assert [entry.id for entry in tsugi.shared_arguments(table)] == ["p"]


def test_parse_and_resolve() -> None:
    def unnamed(sentences: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [{**sentence, "file": None} for sentence in sentences]

    for name, function in ("parse", tsugi.parse), ("resolve", tsugi.resolve):
        assert unnamed(function(STORY)) == unnamed(command(name, "-", "--to", "json", stdin=STORY))
    assert [sentence["record"] for sentence in tsugi.parse([STORY, "", "寝た。"])] == ["0", "0", "2"]
    assert tsugi.parse(STORY, to="knp").count("EOS\n") == 2
    assert tsugi.parse("") == tsugi.parse([]) == tsugi.shared_arguments([]) == []


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_build_gives_the_commands_file(tmp_path: Path) -> None:
    built = tsugi.build(ROOT / "kb/sample", tmp_path / "a.tsugi")
    command("build", ROOT / "kb/sample", "-o", tmp_path / "b.tsugi")
    assert (tmp_path / "a.tsugi").read_bytes() == (tmp_path / "b.tsugi").read_bytes()
    assert [built.stats()] == command("stats", tmp_path / "b.tsugi", "--json")


def test_export(tmp_path: Path) -> None:
    with pytest.warns(UserWarning, match="only one document"):
        assert KB.export(tmp_path / "a.parquet", min_count=12, examples=0) == 2
    assert list(pandas.read_parquet(tmp_path / "a.parquet")["count"]) == [12, 20]


def test_pandas() -> None:
    table = pandas.DataFrame(KB.records())
    assert list(table.columns[:3]) == ["first", "second", "shared"] and len(table) == 4
    assert list(pandas.DataFrame(KB.lookup("切手を貼る"))["score"]) == [9.25, 4.0]
    assert list(pandas.DataFrame(KB)["second"]) == list(table["second"])


def seconds(kb: tsugi.KnowledgeBase, query: str) -> list[tsugi.Entry]:
    return kb.lookup_many([query])[0]


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_multiprocessing(method: str) -> None:
    expected = seconds(KB, "切手を貼る")
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(seconds, (KB, "切手を貼る")).get(timeout=60) == expected
    assert pickle.loads(pickle.dumps(expected[0])).participants == [{"link": "n-w", "nouns": ["手紙", "封筒"]}]


def test_errors_are_ordinary_exceptions(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="missing"):
        tsugi.KnowledgeBase(tmp_path / "missing")
    with pytest.raises(FileNotFoundError, match="missing"):
        tsugi.parse(tmp_path / "missing")
    (tmp_path / "flipped").write_bytes(FIXTURE.read_bytes()[:-1] + b"!")
    with pytest.raises(tsugi.Error, match="damaged"):
        tsugi.KnowledgeBase(tmp_path / "flipped").verify()
    with pytest.raises(ValueError, match="relation cannot be"):
        KB.lookup("切手を貼る", relation="because")
    with pytest.raises(tsugi.Error, match="second"):
        tsugi.shared_arguments([{"first": "寝る"}])
    with pytest.raises(TypeError):
        tsugi.shared_arguments(("寝る", "起きる"))
    with pytest.raises(tsugi.Error, match="also an input"):
        KB.export(FIXTURE)


def test_other_threads_run_during_a_batch_and_ctrl_c_stops_it() -> None:
    """The thread can only send the signal if the batch, which would take many minutes, has released the lock."""
    pairs = [(STORY * 20, STORY * 20)] * 1_000_000

    def interrupt() -> None:
        time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=interrupt).start()
        tsugi.score_many(pairs)
    signal.signal(signal.SIGINT, previous)


def test_the_command_keeps_its_exit_status() -> None:
    line = [sys.executable, "-m", "tsugi", "lookup", "空を飛ぶ", "--kb", str(FIXTURE)]
    assert subprocess.run(line, capture_output=True, check=False).returncode == 1
