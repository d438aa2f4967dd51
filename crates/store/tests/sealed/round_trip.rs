use std::{collections::BTreeMap, fs};

use proptest::{collection::vec, option, prelude::*, test_runner::RngSeed};
use tsugi_core::normalize;
use tsugi_store::{Configuration, Entries, Example, JsonLine, NounClass, NounCount, Participant, Relations, Slot};

use super::*;

/// Few enough to collide, and with what JSON must escape.
const WORD: &str = "[あ茶ｱ\"\\\\\n,]{0,2}|長{30}";

fn any_event() -> impl Strategy<Value = Event> {
    let argument = (prop::sample::select(Case::ALL), WORD.prop_map(Into::into));
    (vec(argument, 0..3), WORD).prop_map(|(arguments, predicate)| Event { arguments, predicate: predicate.into() })
}

prop_compose! {
    fn any_entry()(
        (first, second) in (any_event(), any_event()),
        (shared, probability) in (any::<u16>(), 0f32..1.0),
        nouns in vec(vec(WORD, 0..3), 0..3),
        relations in prop::array::uniform4(prop_oneof![Just(0), any::<u64>()]),
        (count, documents) in (option::of(0u64..3), option::of(any::<u64>())),
        score in option::of((-4i8..4).prop_map(|score| f32::from(score) / 3.0)),
        examples in vec((".{0,9}", option::of(WORD)), 0..3),
    ) -> Entry {
        let shared = Configuration(shared);
        Entry {
            participants: shared.links().zip(nouns).map(|(link, nouns)| Participant { link, nouns }).collect(),
            classes: Vec::new(),
            examples: examples.into_iter().map(|(text, record)| Example { text, record }).collect(),
            relations: Relations(relations),
            first, second, shared, probability, count, documents, score,
        }
    }
}

fn any_frame() -> impl Strategy<Value = Frame> {
    let noun = (WORD, any::<u64>()).prop_map(|(noun, count)| NounCount { noun: noun.into(), count });
    let slot =
        (WORD, 0u64..300, vec(noun, 0..4)).prop_map(|(case, count, nouns)| Slot { case: case.into(), count, nouns });
    ("[積:名1]{0,5}", any::<u64>(), vec(slot, 0..3)).prop_map(|(id, count, slots)| Frame { id, count, slots })
}

fn numbers(entries: tsugi_store::Result<Entries>) -> Vec<usize> {
    entries.unwrap().map(|entry| entry.unwrap().number as usize).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 40, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_is_read(
        entries in vec(any_entry(), 0..150),
        frames in prop::collection::btree_map("[あい積]{0,3}", vec(any_frame(), 1..3), 0..9),
        readings in prop::collection::btree_map(vec(any::<u8>(), 0..3), vec(any::<u8>(), 0..3000), 0..9),
    ) {
        let (frames, readings) = (frames.into_iter().collect(), readings.into_iter().collect());
        let mut content = Content { entries, frames, readings, meta: Meta::default() };
        let kb = content.seal();
        kb.verify()?;
        prop_assert_eq!(kb.len() as usize, content.entries.len());
        let matching = |test: &dyn Fn(&Entry) -> bool| {
            let mut found: Vec<usize> = (0..content.entries.len()).filter(|&n| test(&content.entries[n])).collect();
            let rank = |n: usize| (content.entries[n].score, content.entries[n].count.unwrap_or(0));
            found.sort_by(|&a, &b| rank(b).partial_cmp(&rank(a)).unwrap());
            found
        };
        let key = |event: &Event| normalize(&event.to_string()).into_owned();
        for (stored, entry) in kb.entries().zip(&content.entries) {
            let stored = stored?;
            prop_assert_eq!(&stored.to_entry(usize::MAX)?, entry);
            let (first, second) = (entry.first.to_string(), entry.second.to_string());
            let (first_key, second_key) = (key(&entry.first), key(&entry.second));
            prop_assert_eq!(numbers(kb.after(&first)), matching(&|other| key(&other.first) == first_key));
            prop_assert_eq!(numbers(kb.before(&second)), matching(&|other| key(&other.second) == second_key));
            prop_assert!(numbers(kb.after_predicate(&entry.first.predicate)).contains(&(stored.number as usize)));
            prop_assert_eq!(key(&kb.pair(&first, &second)?.unwrap().second()?), second_key);
            let mut line = Vec::new();
            JsonLine::new(&mut line).stored(&stored, 9)?.end();
            let json: serde_json::Value = serde_json::from_slice(&line)?;
            prop_assert_eq!(&json["first"], &first);
            prop_assert_eq!(&json["shared"], &entry.shared.to_string());
            prop_assert_eq!(&json["participants"], &serde_json::to_value(&entry.participants)?);
        }
        prop_assert_eq!(kb.all_frames().count(), content.frames.len());
        for (word, frames) in &content.frames {
            prop_assert_eq!(&kb.frames(word)?, frames);
        }
        let table = kb.table("readings");
        let rows: Vec<_> = table.prefixed("").map(|row| row.map(|(key, value)| (key, value.to_vec())).unwrap()).collect();
        prop_assert_eq!(rows, content.readings);
    }
}

/// Enough for lists that span blocks, many fsts, and more words than get a number.
fn large() -> Content {
    let entry = |n: u32| Entry {
        first: event(&[(&format!("名詞{}", n / 2), Case::Wo)], "使う"),
        second: event(&[], &format!("述語{}", n % 1000)),
        participants: vec![Participant {
            link: "g-g".parse().unwrap(),
            nouns: (0..8).map(|k| format!("{n}人{k}")).collect(),
        }],
        score: Some((n.wrapping_mul(2_654_435_761) >> 12) as f32),
        examples: vec![Example { text: format!("これは{n}番目の文だ。"), record: None }],
        ..Entry::default()
    };
    Content { entries: (0..30_000).map(entry).collect(), ..Content::default() }
}

#[test]
fn a_large_file_is_whole_and_the_same_in_any_memory() {
    let (folder, mut content) = (tempfile::tempdir().unwrap(), large());
    let kb = content.seal();
    assert!(fs::read(content.write(folder.path(), 1 << 28)).unwrap() == **kb.bytes());
    for (stored, entry) in kb.entries().map(Result::unwrap).zip(&content.entries) {
        assert_eq!(&stored.to_entry(1).unwrap(), entry);
        assert_eq!(numbers(kb.with_noun(&entry.participants[0].nouns[7])), [stored.number as usize]);
    }
    let scores: Vec<_> = kb.after_predicate("使う").unwrap().map(|entry| entry.unwrap().score).collect();
    assert!(scores.len() == 30_000 && scores.is_sorted_by(|a, b| a >= b));
    assert_eq!(kb.complete("名詞1").count(), 6111);
    assert_eq!(kb.complete("").count(), 16_000);
}

#[test]
fn a_table_of_many_fsts_finds_every_key_and_no_other() {
    let key = |n: u32| [&n.to_be_bytes()[..], &[b'x'; 2000]].concat();
    let readings: BTreeMap<_, _> = (0..9000).map(|n| (key(2 * n + 1), n.to_le_bytes().to_vec())).collect();
    let table =
        Content { readings: readings.clone().into_iter().collect(), ..Content::default() }.seal().table("readings");
    for key in (0..=18_000).step_by(7).map(key) {
        assert_eq!(table.get(&key).unwrap(), readings.get(&key).map(Vec::as_slice));
    }
}

#[test]
fn members_find_their_class_and_an_exact_pair_wins() {
    let class = |class: &str, nouns: [&str; 2]| NounClass { class: class.into(), nouns: nouns.map(Into::into).into() };
    let pour = |drink, vessel, score| Entry {
        first: event(&[(drink, Case::Wo), (vessel, Case::Ni)], "注ぐ"),
        second: event(&[], "飲む"),
        classes: vec![class("〈飲み物〉", ["茶", "酒"]), class("〈器〉", ["杯", "椀"])],
        score: Some(score),
        ..Entry::default()
    };
    let entries = vec![pour("〈飲み物〉", "〈器〉", 2.0), pour("茶", "椀", 1.0)];
    let kb = Content { entries, ..Content::default() }.seal();
    assert_eq!(numbers(kb.after("茶を椀に注ぐ")), [0, 1]);
    assert_eq!(numbers(kb.after("酒を〈器〉に注ぐ")), [0]);
    assert_eq!(numbers(kb.with_noun("茶")), [0, 1]);
    assert_eq!(kb.pair("茶を椀に注ぐ", "飲む").unwrap().unwrap().number, 1);
    assert_eq!(kb.pair("酒を杯に注ぐ", "飲む").unwrap().unwrap().number, 0);
}

#[test]
fn copying_frames_and_tables_gives_the_same_bytes_as_adding_them() {
    let (folder, mut content) = (tempfile::tempdir().unwrap(), fixture::content());
    let kb = content.seal();
    let path = folder.path().join("copy.tsugi");
    let mut writer = Writer::create(&path, 1 << 20).unwrap();
    writer.copy_frames_and_tables(&kb).unwrap();
    content.entries.iter().for_each(|entry| writer.add_entry(entry).unwrap());
    writer.finish(content.meta).unwrap();
    assert!(fs::read(path).unwrap() == **kb.bytes());
}
