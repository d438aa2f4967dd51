//! A damaged knowledge base fails `verify` and gives no wrong answer. Checksums stop nearly all damage at the door,
//! so the decoders behind them are also given damaged blocks whose checksums have been made right again.

#![no_main]

use std::sync::LazyLock;

use tsugi_store::{Bytes, Entries, JsonLine, KnowledgeBase, Result};
use xxhash_rust::xxh3::xxh3_64;

const FILE: &[u8] = include_bytes!("../../crates/store/tests/data/format-1.tsugi");
static RIGHT: LazyLock<Vec<String>> =
    LazyLock::new(|| answers(&open(FILE).unwrap()).into_iter().map(Result::unwrap).collect());

fn open(bytes: &[u8]) -> Result<KnowledgeBase> {
    KnowledgeBase::new(Bytes::copy_of("input", bytes))
}

fn answers(kb: &KnowledgeBase) -> Vec<Result<String>> {
    fn all<T: std::fmt::Debug>(items: impl Iterator<Item = Result<T>>) -> Result<String> {
        Ok(format!("{:?}", items.collect::<Result<Vec<_>>>()?))
    }
    let whole = |entries: Result<Entries>| all(entries?.map(|entry| entry?.to_entry(9)));
    let json = kb.entries().map(|entry| {
        let mut line = Vec::new();
        JsonLine::new(&mut line).stored(&entry?, 9)?.end();
        Ok(String::from_utf8(line).unwrap())
    });
    vec![
        all(json),
        whole(kb.after("切手を貼る")),
        whole(kb.before("飲む")),
        whole(kb.with_noun("酒")),
        all(kb.pair("茶を注ぐ", "飲む").transpose().into_iter().map(|entry| entry?.to_entry(0))),
        all(kb.complete("")),
        all(kb.all_frames().map(|word| kb.frames(&word?.0))),
        all(kb.table("readings").prefixed("")),
        kb.meta().map(|meta| format!("{meta:?}")),
    ]
}

/// Puts right the checksums of all blocks but the fsts, which their library does not validate. `docs/format.md`
/// gives the offsets.
fn reseal(file: &mut [u8]) {
    let number = |at: usize| u64::from_le_bytes(*FILE[at..].first_chunk().unwrap());
    for section in (32..).step_by(96).take(FILE[12].into()) {
        if FILE[section..section + 60].windows(6).any(|name| name == b"/keys\0") {
            continue;
        }
        let (rows, count) = (number(section + 64) as usize, number(section + 80) as usize);
        let (blocks, mut start) = (rows + 16 * count, 0);
        for row in (rows..blocks).step_by(16) {
            let end = number(row) as usize;
            let hash = xxh3_64(&file[blocks + start..blocks + end]);
            let checksum = hash ^ number(24).wrapping_add(row as u64);
            file[row + 8..row + 16].copy_from_slice(&checksum.to_le_bytes());
            start = end;
        }
    }
}

libfuzzer_sys::fuzz_target!(|edits: Vec<(u16, u8)>| {
    let mut file = FILE.to_vec();
    for (at, bits) in edits {
        file[usize::from(at) % FILE.len()] ^= bits;
    }
    let Ok(kb) = open(&file) else { return };
    assert_eq!(kb.verify().is_ok(), file == FILE);
    for (answer, right) in answers(&kb).iter().zip(&*RIGHT) {
        assert!(answer.as_ref().map_or(true, |answer| answer == right));
    }
    reseal(&mut file);
    answers(&open(&file).unwrap());
});
