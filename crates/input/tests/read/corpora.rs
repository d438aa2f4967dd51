//! Corpora of records.

use std::fs;

use super::*;

const FIRST: &str = "薬を飲んだ。\n眠くなった。";
const SECOND: &str = "雨が降った。";

fn fields(text: Option<&str>, id: &str) -> Options {
    Options { text_field: text.map(Into::into), id_field: Some(id.into()), ..Options::default() }
}

fn records(source: &Source) -> Vec<(String, String, u64)> {
    let pieces = pieces(source).unwrap().into_iter();
    pieces.map(|piece| (piece.record.unwrap(), piece.text, piece.line)).collect()
}

fn expected(ids: [&str; 2], lines: [u64; 2]) -> Vec<(String, String, u64)> {
    vec![(ids[0].into(), FIRST.into(), lines[0]), (ids[1].into(), SECOND.into(), lines[1])]
}

fn wet_record(kind: &str, uri: &str, body: &str) -> String {
    let length = body.len();
    format!("WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {uri}\r\nContent-Length: {length}\r\n\r\n{body}\r\n\r\n")
}

#[test]
fn each_record_is_a_document_with_its_id() {
    let jsonl = "{\"meta\":{\"n\":7},\"Body\":\"薬を飲んだ。\\r\\n眠くなった。\\n\"}\n\n\
        {\"body\":null,\"meta\":{\"n\":0}}\n{\"body\":[\"雨が降った。\"],\"meta.n\":\"p2\"}";
    let source = Source::from_bytes("a.jsonl", jsonl, &fields(Some("body"), "meta.n"));
    assert_eq!(records(&source), expected(["7", "p2"], [1, 4]));

    let csv = format!("日記\n ID ;Text\n7;\"{FIRST}\"\n;\np2; {SECOND};\n");
    for (name, text) in [("a.csv", csv.clone()), ("a.tsv", csv.replace(';', "\t"))] {
        assert_eq!(records(&Source::from_bytes(name, text, &fields(None, "id"))), expected(["7", "p2"], [3, 6]));
    }
    let workbook = Source::open("tests/data/list.xlsx", &fields(None, "id")).unwrap();
    assert_eq!(records(&workbook), expected(["7", "p2"], [4, 6]));
    let parquet = Source::open("tests/data/list.parquet", &fields(None, "meta.url")).unwrap();
    assert_eq!(records(&parquet), expected(["a", "b"], [1, 2]));
    assert_eq!(Some(parquet.consumed()), parquet.size());

    let wet = wet_record("warcinfo", "", "crawl")
        + &wet_record("conversion", "a", FIRST)
        + &wet_record("conversion", "b", SECOND);
    assert_eq!(records(&Source::from_bytes("a.warc.wet", wet, &fields(None, "url"))), expected(["a", "b"], [8, 16]));
}

#[test]
fn an_empty_line_does_not_end_a_record() {
    assert_eq!(texts(&file("a.jsonl", r#"{"text":"雨。\n\n雪。"}"#)), ["雨。\n\n雪。"]);
}

#[test]
fn a_missing_field_lists_those_found_even_when_bad_records_are_skipped() {
    for skip_bad in [false, true] {
        let options = Options { text_field: Some("body".into()), skip_bad, ..Options::default() };
        let sources = [
            Source::from_bytes("a.jsonl", r#"{"count":1,"text":"雨"}"#, &options),
            Source::from_bytes("a.csv", "count,text\n1,雨", &options),
            Source::open("tests/data/list.parquet", &options).unwrap(),
        ];
        for source in sources {
            assert_fails(pieces(&source), &[":1:", "\"body\"", "\"count\"", "\"text\"", "--text-field"]);
        }
    }
    assert_fails(pieces(&Source::from_bytes("a.csv", "text\n雨", &fields(None, "url"))), &["--id-field"]);
}

#[test]
fn bad_records_stop_the_reading_or_are_counted() {
    let jsonl = "{\"text\":\"雨\"}\n{\"text\":\n{\"text\":5}\n{}\n{\"text\":\"\\ud800\"}\n{\"text\":\"雪\"}";
    let csv = "text\n雨\n\"閉じない\n余分,な列\n雪";
    for (name, text, line, bad) in [("a.jsonl", jsonl, ":2:", 4), ("a.csv", csv, ":3:", 2)] {
        assert_fails(pieces(&file(name, text)), &[name, line]);
        let source = Source::from_bytes(name, text, &skipping());
        assert_eq!((texts(&source), source.skipped()), (vec!["雨".to_owned(), "雪".to_owned()], bad));
    }
    assert_fails(pieces(&file("a.json", "[{\"text\":\"雨\"}]")), &["JSON array", "jq"]);
}

#[test]
fn deep_nesting_costs_no_stack() {
    let deep = "[".repeat(1_000_000) + &"]".repeat(1_000_000);
    assert_eq!(texts(&file("a.jsonl", format!(r#"{{"other":{deep},"text":"雨"}}"#))), ["雨"]);
    assert_fails(pieces(&file("a.jsonl", format!(r#"{{"text":{deep}}}"#))), &["must be text"]);
}

#[test]
fn truncated_containers_are_errors() {
    let wet = wet_record("conversion", "a", FIRST);
    for length in 1..wet.len() - 4 {
        assert!(pieces(&Source::from_bytes("a.wet", &wet.as_bytes()[..length], &skipping())).is_err(), "{length}");
    }
    let folder = tempfile::tempdir().unwrap();
    for name in ["list.xlsx", "list.parquet"] {
        let bytes = fs::read(format!("tests/data/{name}")).unwrap();
        fs::write(folder.path().join(name), &bytes[..bytes.len() - 30]).unwrap();
        assert_fails(pieces(&Source::open(folder.path().join(name), &skipping()).unwrap()), &["cannot read", name]);
    }
}

#[test]
fn a_huge_id_is_a_bad_record() {
    let record = format!(r#"{{"text": "{}"}}"#, "雨".repeat(3000));
    let options = Options { id_field: Some("text".into()), ..Options::default() };
    assert_fails(pieces(&Source::from_bytes("a.jsonl", record, &options)), &["a.jsonl:1", "8192 bytes"]);
}
