//! Folders, compression, encodings and line ends.

use std::{fs, io::Write};

use tsugi_input::{BadRecord, Format, MAX_RECORD, notes, sources};

use super::*;

const TEXT: &str = "雨が降った。\n傘を差した。\n\n晴れた。\n";

fn packed(extension: &str, text: &str) -> Vec<u8> {
    match extension {
        "gz" => {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            encoder.write_all(text.as_bytes()).unwrap();
            encoder.finish().unwrap()
        }
        "zst" => zstd::encode_all(text.as_bytes(), 1).unwrap(),
        _ => liblzma::encode_all(text.as_bytes(), 0).unwrap(),
    }
}

fn encoded(name: &str) -> Options {
    Options { encoding: Some(name.parse().unwrap()), ..Options::default() }
}

#[test]
fn folders_are_sorted_and_their_litter_is_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let litter = [".DS_Store", "._a.txt", "Thumbs.db", "~$b.xlsx", "a.txt~", ".git/HEAD", "__MACOSX/a", "old.tsugi"];
    for name in ["b.TXT", "a/part-0", "a.JSONL.GZ"].iter().chain(&litter) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    let found = sources(&[folder.path().into()], &Options::default()).unwrap();
    let found = found.iter().map(|source| (source.path().unwrap().to_owned(), source.format()));
    let expected = [("a/part-0", Format::Text), ("a.JSONL.GZ", Format::Jsonl), ("b.TXT", Format::Text)];
    assert!(found.eq(expected.map(|(name, format)| (folder.path().join(name), format))));

    fs::create_dir(folder.path().join("empty")).unwrap();
    assert_fails(sources(&[folder.path().join("empty")], &skipping()), &["empty", "no files"]);
    assert_fails(sources(&[folder.path().join("absent")], &skipping()), &["cannot read", "absent"]);
}

#[test]
fn every_member_of_an_archive_is_read_whatever_its_name() {
    for extension in ["gz", "zst", "xz"] {
        let (start, end) = TEXT.split_at(9);
        let bytes = [packed(extension, start), packed(extension, ""), packed(extension, end)].concat();
        for name in [format!("A.TXT.{}", extension.to_uppercase()), "pipe".to_owned()] {
            let source = file(&name, &bytes);
            assert_eq!(pieces(&source).unwrap(), pieces(&file("a", TEXT)).unwrap());
            assert_eq!(Some(source.consumed()), source.size());
        }
    }
}

#[test]
fn a_truncated_archive_is_an_error_even_when_bad_records_are_skipped() {
    for extension in ["gz", "zst", "xz"] {
        let member = packed(extension, TEXT);
        let bytes = member.repeat(2);
        for length in (0..bytes.len()).filter(|&length| length != member.len()) {
            let source = Source::from_bytes(&format!("a.{extension}"), &bytes[..length], &skipping());
            assert_fails(pieces(&source), &[source.name(), "truncated"]);
        }
    }
}

#[test]
fn other_kinds_of_file_say_what_to_do() {
    assert_fails(pieces(&file("a.TAR.gz", packed("gz", TEXT))), &["a.TAR.gz", "unpack"]);
    assert_fails(listed(&file("a.xls", [0xd0, 0xcf])), &["a.xls", ".xlsx"]);
    let source = Source::from_bytes("a.pdf", "%PDF", &skipping());
    assert_eq!((texts(&source).len(), source.skipped()), (0, 1));
}

#[test]
fn legacy_encodings_need_their_name() {
    for (name, encoding) in [("cp932", encoding_rs::SHIFT_JIS), ("euc_jp", encoding_rs::EUC_JP)] {
        let text = format!("title\n{TEXT}");
        let bytes = encoding.encode(&text).0;
        assert_eq!(texts(&Source::from_bytes("a", &bytes, &encoded(name))), texts(&file("a", &text)));
        assert_fails(pieces(&file("a.txt", &bytes)), &["a.txt:2:", "--encoding"]);
    }
}

#[test]
fn undecodable_bytes_are_never_replaced() {
    let source = Source::from_bytes("a", b"a\nb\n\x82", &encoded("sjis"));
    let error = pieces(&source).unwrap_err().downcast::<BadRecord>().unwrap();
    assert_eq!((error.line, &*error.cause), (3, "the text is not valid Shift_JIS; check --encoding"));
    assert_fails(pieces(&file("a", b"\xff\xfea\0\n\0\x00\xd8b\0")), &["a:2:"]);

    let source = Source::from_bytes("a", b"a\n\xff\nb\xef\xbf\xbd\n", &skipping());
    assert_eq!((texts(&source), source.skipped()), (vec!["a\nb\u{fffd}".to_owned()], 1));
    assert!(notes(&[source])[0].starts_with("skipped 1 bad record, the first at a:2: "));
}

#[test]
fn a_line_past_the_limit_is_refused_before_its_end() {
    let bytes = format!("雨\n{}\r\n雪", "a".repeat(MAX_RECORD + (1 << 20)));
    let source = file("a", &bytes);
    assert_fails(pieces(&source), &["a:2:", "32 MiB"]);
    assert!(source.consumed() < bytes.len() as u64);
    let lines = Source::from_bytes("a", &bytes, &skipping()).lines().unwrap().map(Result::unwrap);
    assert!(lines.map(|line| (line.number, line.text)).eq([(1, "雨".into()), (3, "雪".into())]));
}

#[test]
fn line_ends_and_characters_may_straddle_buffers() {
    for padding in 0..5 {
        let text = "a".repeat(padding) + &"雨\r\n".repeat(40_000);
        for source in
            [file("a", &text), Source::from_bytes("a", encoding_rs::EUC_JP.encode(&text).0, &encoded("euc-jp"))]
        {
            assert!(source.lines().unwrap().map(|line| line.unwrap().text).eq(text.lines()));
        }
    }
}

#[test]
fn a_source_is_drained_by_the_last_line_that_has_arrived() {
    let source = file("a", "薬を飲む\r\n雨が降る\r\n");
    assert!(source.lines().unwrap().map(|_| source.is_drained()).eq([false, true]));
}

#[test]
fn empty_files_hold_nothing() {
    for name in ["a.txt", "a.jsonl", "a.csv", "a.tsv"] {
        for bytes in ["", "\u{feff}", "\r\n \r\n"] {
            assert_eq!(pieces(&file(name, bytes)).unwrap(), []);
            assert_eq!(listed(&file(name, bytes)).unwrap(), []);
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn marks_line_ends_and_utf_16_change_nothing(
        lines in prop::collection::vec(("[雨がｶﾞ𠮷 \t#a。]{0,6}", any::<bool>()), 1..12),
        end in "\n|\r\n|\r",
        final_end: bool,
    ) {
        let clean: String = lines.iter().map(|(line, _)| format!("{line}\n")).collect();
        let marked = lines.iter().map(|(line, marked)| format!("{}{line}", if *marked { "\u{feff}" } else { "" }));
        let saved = marked.collect::<Vec<_>>().join(&end) + if final_end { &end } else { "" };
        let units = || [0xfeff].into_iter().chain(saved.encode_utf16());
        let expected = pieces(&file("a", &clean)).unwrap();
        for bytes in [saved.clone().into_bytes(), units().flat_map(u16::to_le_bytes).collect(), units().flat_map(u16::to_be_bytes).collect()] {
            prop_assert_eq!(&pieces(&file("a", bytes)).unwrap(), &expected);
        }
        for piece in expected {
            prop_assert!(clean.chars().skip(piece.offset as usize).collect::<String>().starts_with(&piece.text));
            prop_assert_eq!(clean.lines().nth(piece.line as usize - 1), piece.text.lines().next());
        }
    }
}
