"""Each export, read back by a real client."""

import csv
import gzip
import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from typing import Any

import networkx
import pandas
import pyarrow.parquet
import pytest

FIXTURE = Path(__file__).parents[2] / "crates/store/tests/data/format-1.tsugi"
RELATIONS = ("sequence", "cause", "condition", "purpose")
FORMULAS = [
    "=1+1と書いて送った。",
    "+81と書いて送った。",
    "-1と書いて送った。",
    "＝Ａ１と書いて送った。",
]
MARKUP = "\"a\",\t<b> & 'c'; \\ \x01と書いて送った。"
Record = dict[str, Any]


def tsugi(*arguments: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([os.environ["TSUGI"], *arguments], capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, done.stderr
    return done


def records(kb: Path, *options: str) -> list[Record]:
    return [json.loads(line) for line in tsugi("export", "--kb", kb, *options).stdout.split("\n")[:-1]]


def export(kb: Path, path: Path, *options: str) -> Path:
    tsugi("export", "--kb", kb, "-o", path, *options)
    return path


@pytest.fixture(scope="module")
def awkward(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("awkward")
    pairs = [{"first": "=SUM(A1)を書く", "second": "送る", "support": [sentence]} for sentence in [*FORMULAS, MARKUP]]
    for n, pair in enumerate(pairs):
        pair["second"] = f"@{'甲乙丙丁戊己'[n]}に送る"
    (folder / "pairs.jsonl").write_text("".join(json.dumps(pair) + "\n" for pair in pairs))
    tsugi("extract", "--pairs", folder / "pairs.jsonl", "-o", folder / "awkward.tsugi")
    return folder / "awkward.tsugi"


@pytest.fixture(scope="module", params=["fixture", "awkward", "starter", "empty"])
def kb(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    if request.param == "fixture":
        return FIXTURE
    if request.param == "awkward":
        return Path(request.getfixturevalue("awkward"))
    path = tmp_path_factory.mktemp("starter") / "part.tsugi"
    tsugi("export", "--no-frames", "--min-count", "20" if request.param == "starter" else "9999999999", "-o", path)
    return path


def test_parquet(kb: Path, tmp_path: Path) -> None:
    expected = records(kb)
    for record in expected:
        record.setdefault("example_records", [None] * len(record["examples"]))
        record["relations"] = record["relations"] and dict.fromkeys(RELATIONS, 0) | record["relations"]
    assert pyarrow.parquet.read_table(export(kb, tmp_path / "a.parquet")).to_pylist() == expected


def test_sqlite(kb: Path, tmp_path: Path) -> None:
    lists = ("participants", "classes", "relations", "examples", "example_records")
    with closing(sqlite3.connect(export(kb, tmp_path / "a.sqlite"))) as database:
        database.row_factory = sqlite3.Row
        rows = [dict(row) for row in database.execute("SELECT * FROM entries ORDER BY rowid")]
        assert database.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
    rows = [row | {name: row[name] and json.loads(row[name]) for name in lists} for row in rows]
    assert rows == [{"example_records": None} | record for record in records(kb)]


def test_sqlite_has_the_frames_and_their_origin(tmp_path: Path) -> None:
    with closing(sqlite3.connect(export(FIXTURE, tmp_path / "a.db"))) as database:
        rows = database.execute("SELECT id, count, slots FROM frames WHERE word = '貼る'").fetchall()
        assert dict(database.execute("SELECT * FROM meta"))["sentences"] == 100
    printed = [json.loads(line) for line in tsugi("frames", "貼る", "--kb", FIXTURE, "--json").stdout.splitlines()]
    assert [{"id": name, "count": count, "slots": json.loads(slots)} for name, count, slots in rows] == printed


def test_graphml(kb: Path, tmp_path: Path) -> None:
    graph, expected = networkx.read_graphml(export(kb, tmp_path / "a.graphml")), records(kb)
    assert graph.is_directed() and graph.number_of_edges() == len(expected)
    assert dict(graph.nodes(data="label")) == {r[side]: r[side] for r in expected for side in ("first", "second")}
    for record in expected:
        edge = graph.edges[record["first"], record["second"]]
        assert [edge.get(name) for name in ("score", "count")] == [record["score"], record["count"]]
        assert edge.get("shared", "") == record["shared"]
        assert edge.get("examples", "") == "\n".join(record["examples"]).replace("\x01", "\ufffd")


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.tsv.gz", "\t")])
def test_spreadsheets(kb: Path, tmp_path: Path, name: str, separator: str) -> None:
    table = pandas.read_csv(export(kb, tmp_path / name), sep=separator)
    expected = records(kb)
    assert len(table) == len(expected)
    for row, record in zip(table.astype(object).where(table.notna(), None).to_dict("records"), expected, strict=True):
        for field in ("first", "second"):
            assert row[field].removeprefix("'") == record[field]
        for field in ("probability", "relation", "count", "documents", "score"):
            assert row[field] == record[field]
        assert {relation: row[relation] for relation in RELATIONS if row[relation]} == (record["relations"] or {})
        supports = [row[column] for column in table.columns if column.startswith("support_") and row[column]]
        assert [support.removeprefix("'") for support in supports] == record["examples"]


@pytest.mark.parametrize(("name", "dialect"), [("a.csv", "excel"), ("a.tsv", "excel-tab")])
def test_formulas_stay_text(awkward: Path, tmp_path: Path, name: str, dialect: str) -> None:
    with export(awkward, tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
        cells = {cell for row in csv.reader(file, dialect) for cell in row}
    assert {"'" + formula for formula in [*FORMULAS, "@甲に送る"]} | {MARKUP} <= cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+@＝"))]


def test_csv_is_marked_for_excel(tmp_path: Path) -> None:
    contents = export(FIXTURE, tmp_path / "a.csv").read_bytes()
    assert contents.startswith(b"\xef\xbb\xbffirst,second,") and contents.count(b"\r\n") == 5


def test_compressed_json_lines(tmp_path: Path) -> None:
    with gzip.open(export(FIXTURE, tmp_path / "a.jsonl.gz")) as lines:
        assert [json.loads(line) for line in lines] == records(FIXTURE)


@pytest.mark.parametrize(
    ("options", "seconds"),
    [
        (["--min-count", "12"], ["ポストに入れる", "送る"]),
        (["--min-score", "6.5"], ["飲む", "ポストに入れる"]),
        (["--min-score", "-1", "--relation", "cause,condition"], ["飲む", "ポストに入れる", "送る"]),
        (["--relation", "cause"], []),
        (["--shared-only"], ["飲む", "ポストに入れる", "送る"]),
    ],
)
def test_filters_make_a_smaller_sealed_file(tmp_path: Path, options: list[str], seconds: list[str]) -> None:
    small = export(FIXTURE, tmp_path / "small.tsugi", *options)
    tsugi("verify", small)
    assert records(small) == records(FIXTURE, *options)
    assert [record["second"] for record in records(small)] == seconds
    stats = json.loads(tsugi("stats", small, "--json").stdout)
    assert (stats["entries"], stats["frames"]) == (len(seconds), 3)
    assert options[0] in stats["options"]["export"]


def test_an_export_without_examples_says_what_it_cannot_promise(tmp_path: Path) -> None:
    done = tsugi("export", "--kb", FIXTURE, "--examples", "0", "-o", tmp_path / "bare.tsugi")
    assert "build --no-examples" in done.stderr
    stats = json.loads(tsugi("stats", tmp_path / "bare.tsugi", "--json").stdout)
    assert not stats["holds_sentences"] and not stats["private"]
    assert [len(record["examples"]) for record in records(FIXTURE, "--examples", "1")] == [0, 1, 0, 0]


@pytest.mark.parametrize("kind", ["jsonl", "csv", "parquet", "sqlite", "graphml", "tsugi"])
def test_no_export_replaces_its_source_or_survives_damage(tmp_path: Path, kind: str) -> None:
    source, earlier = Path(shutil.copy(FIXTURE, tmp_path)), tmp_path / "earlier"
    assert "also an input" in tsugi("export", "--kb", source, "--to", kind, "-o", source, status=2).stderr
    source.write_bytes(source.read_bytes().replace("手紙".encode(), "手帳".encode(), 1))
    earlier.write_text("kept")
    assert "damaged" in tsugi("export", "--kb", source, "--to", kind, "-o", earlier, status=2).stderr
    assert "damaged" in tsugi("verify", "--kb", source, status=2).stderr
    assert earlier.read_text() == "kept" and set(tmp_path.iterdir()) == {source, earlier}
