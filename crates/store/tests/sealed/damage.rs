use std::fs;

use tsugi_store::{Bytes, Entries, Error, Result};

use super::{fixture::FILE, *};

fn open(bytes: &[u8]) -> Result<KnowledgeBase> {
    KnowledgeBase::new(Bytes::copy_of("a test", bytes))
}

/// The answer to each kind of question.
fn answers(kb: &KnowledgeBase) -> Vec<Result<String>> {
    fn all<T: std::fmt::Debug>(items: impl Iterator<Item = Result<T>>) -> Result<String> {
        Ok(format!("{:?}", items.collect::<Result<Vec<_>>>()?))
    }
    let whole = |entries: Result<Entries>| all(entries?.map(|entry| entry?.to_entry(9)));
    vec![
        whole(kb.after("切手を貼る")),
        whole(kb.before("飲む")),
        whole(kb.after_predicate("降る")),
        whole(kb.before_predicate("送る")),
        whole(kb.with_noun("酒")),
        kb.pair("茶を注ぐ", "飲む").map(|entry| format!("{:?}", entry.map(|entry| entry.number))),
        all(kb.entries().map(|entry| entry?.to_entry(9))),
        all(kb.complete("")),
        all(kb.all_frames().map(|word| kb.frames(&word?.0))),
        all(kb.table("readings").prefixed("")),
        kb.table("readings").get("封筒").map(|value| format!("{value:?}")),
        kb.meta().map(|meta| format!("{meta:?}")),
    ]
}

#[test]
fn every_flipped_bit_is_caught_and_none_changes_an_answer() {
    let right: Vec<String> = answers(&open(FILE).unwrap()).into_iter().map(Result::unwrap).collect();
    let mut bytes = FILE.to_vec();
    for bit in 0..bytes.len() * 8 {
        bytes[bit / 8] ^= 1 << (bit % 8);
        if let Ok(kb) = open(&bytes) {
            for (answer, right) in answers(&kb).iter().zip(&right) {
                assert!(answer.as_ref().map_or(true, |answer| answer == right), "bit {bit} gave {answer:?}");
            }
            assert!(matches!(kb.verify(), Err(Error::Damaged { .. })), "bit {bit}");
        }
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn every_truncation_and_any_addition_is_caught_on_opening() {
    for length in 0..FILE.len() {
        assert!(matches!(open(&FILE[..length]), Err(Error::Damaged { .. })), "length {length}");
    }
    assert!(matches!(open(&[FILE, &[0]].concat()), Err(Error::Damaged { .. })));
}

#[test]
fn a_file_half_overwritten_by_another_is_caught() {
    let mut other = fixture::content();
    other.readings[0].1 = "きっぷ".into();
    let other = other.seal();
    let spliced = [&FILE[..FILE.len() - 400], &other.bytes()[FILE.len() - 400..]].concat();
    assert!(open(&spliced).unwrap().table("readings").get("切手").is_err());
}

#[test]
fn a_newer_format_says_so() {
    let mut bytes = FILE.to_vec();
    bytes[8] += 1;
    assert!(open(&bytes).unwrap_err().to_string().contains("format 2, newer than the format 1"));
}

#[test]
fn an_unfinished_or_refused_write_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut content = fixture::content();
    let path = content.write(folder.path(), 1 << 20);
    let mut writer = Writer::create(&path, 1 << 20).unwrap();
    let refused = |result| matches!(result, Err(Error::Refused { .. }));
    writer.add_entry(&content.entries[2]).unwrap();
    assert!(refused(writer.add_entry(&content.entries[1])));
    assert!(refused(writer.add_entry(&Entry { score: Some(f32::NAN), ..content.entries[3].clone() })));
    writer.add_row("t", "a", "").unwrap();
    assert!(refused(writer.add_row("t", "a", "")));
    assert!(refused(writer.add_row(&"t".repeat(100), "a", "")));
    drop(writer);
    assert!(refused(Writer::create(folder.path(), 1 << 20).map(drop)));
    assert_eq!(fs::read(&path).unwrap(), FILE);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_reader_keeps_its_file_when_that_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let old = KnowledgeBase::open(fixture::content().write(folder.path(), 1 << 20)).unwrap();
    let new = KnowledgeBase::open(Content::default().write(folder.path(), 1 << 20)).unwrap();
    old.verify().unwrap();
    assert_eq!((old.after("切手を貼る").unwrap().count(), new.after("切手を貼る").unwrap().count()), (2, 0));
    assert!(answers(&new).iter().all(Result::is_ok));
}

#[test]
fn a_file_overwritten_in_place_gives_errors() {
    let folder = tempfile::tempdir().unwrap();
    let path = fixture::content().write(folder.path(), 1 << 20);
    let kb = KnowledgeBase::open(&path).unwrap();
    assert!(answers(&kb).iter().all(Result::is_ok));
    fs::write(&path, Content::default().seal().bytes()).unwrap();
    let error = kb.after("切手を貼る").err().unwrap();
    assert!(error.to_string().contains("overwritten while open"), "{error}");
    assert!(kb.entry(0).is_err() && kb.frames("貼る").is_err() && kb.table("readings").get("切手").is_err());
}

#[test]
fn what_a_killed_writer_left_is_removed_and_a_living_writers_file_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let [killed, living] = [".tsugi-aaaaaa.unsealed", ".tsugi-bbbbbb.unsealed"].map(|name| folder.path().join(name));
    fs::write(&killed, "TSUGI").and(fs::write(&living, "TSUGI")).unwrap();
    let writer = fs::File::open(&living).unwrap();
    writer.lock().unwrap();
    Content::default().write(folder.path(), 1 << 20);
    assert!(!killed.exists() && living.exists());
}
