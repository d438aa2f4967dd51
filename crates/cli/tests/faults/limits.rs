//! Input with no end is refused as soon as it passes a limit, under caps on memory and CPU time.

use std::{io::Write, process::Stdio};

use super::limited;

/// Gives a command `start` and then `rest` again and again, until it stops reading. Returns its message.
fn refusal(line: &str, start: &str, rest: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut command = limited("ulimit -d 2000000; ulimit -t 60", &line.split(' ').collect::<Vec<_>>());
    command.env("RAYON_NUM_THREADS", "2").current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, rest) = (child.stdin.take().unwrap(), rest.repeat(1 << 12));
    let mut written = input.write_all(start.as_bytes());
    while written.is_ok() {
        written = input.write_all(rest.as_bytes());
    }
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{line}: {output:?}");
    assert_eq!(folder.path().read_dir().unwrap().count(), usize::from(line.contains("--work")), "{line}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_line_with_no_end() {
    for line in ["build - -o a.tsugi", "parse -", "resolve -", "lookup -", "extract --pairs -", "score --pairs -"] {
        let message = refusal(line, "", "雨が降って");
        assert!(message.contains("<stdin>:1: the line is longer than the limit"), "{line}: {message}");
    }
}

#[test]
fn a_record_with_no_end() {
    for (line, start, rest) in [
        ("build - --from csv -o a.tsugi", "text\n\"", "雨が降って傘を差した。\n"),
        ("build - --from wet -o a.tsugi", "WARC/1.0\r\n", "WARC-Type: conversion\r\n"),
        ("parse - --from knp", "# S-ID:1\n* -1D\n+ -1D\n", "雨 あめ 雨 名詞 6 普通名詞 1 * 0 * 0 NIL\n"),
        ("ingest --frames - --work work", "<caseframedata><entry headword=\"", "雨"),
        ("ingest --frames - --work work", "<caseframedata>", "<a>"),
    ] {
        let message = refusal(line, start, rest);
        assert!(message.contains("<stdin>:"), "{line}: {message}");
    }
}
