//! `tests/data/format-1.tsugi` is what the first release wrote. Every later one must read it.

use tsugi_store::{Example, JsonLine, NounClass, NounCount, Participant, Relations, Slot};

use super::*;

pub const FILE: &[u8] = include_bytes!("../data/format-1.tsugi");

pub fn content() -> Content {
    let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    let entry = |first, second, shared: &str, count, score| Entry {
        first,
        second,
        shared: shared.parse().unwrap(),
        probability: 0.75,
        relations: Relations([count - 1, 0, 1, 0]),
        count: Some(count),
        documents: Some(count + 1),
        score: Some(score),
        ..Entry::default()
    };
    let stamp = event(&[("切手", Case::Wo)], "貼る");
    let entries = vec![
        Entry {
            classes: vec![NounClass { class: "〈飲み物〉".into(), nouns: words(&["茶", "酒"]) }],
            ..entry(event(&[("〈飲み物〉", Case::Wo)], "注ぐ"), event(&[], "飲む"), "g-g w-w", 5, 6.5)
        },
        Entry {
            participants: vec![Participant { link: "n-w".parse().unwrap(), nouns: words(&["手紙", "封筒"]) }],
            examples: vec![
                Example { text: "封筒に切手を貼ってポストに入れた。".into(), record: None },
                Example {
                    text: "手紙に切手を貼り、角のポストに入れる。".into(), record: Some("r7".into())
                },
            ],
            ..entry(stamp.clone(), event(&[("ポスト", Case::Ni)], "入れる"), "g-g n-w", 12, 9.25)
        },
        entry(stamp, event(&[], "送る"), "g-g n-w", 20, 4.0),
        Entry {
            first: event(&[("雨", Case::Ga)], "降る"),
            second: event(&[("傘", Case::Wo)], "差す"),
            ..Entry::default()
        },
    ];
    let slot = |case: &str, nouns: &[(&str, u64)]| Slot {
        case: case.into(),
        count: nouns.iter().map(|(_, count)| count).sum(),
        nouns: nouns.iter().map(|&(noun, count)| NounCount { noun: noun.into(), count }).collect(),
    };
    let frame = |id: &str, slots: Vec<Slot>| Frame { id: id.into(), count: slots[0].count, slots };
    let frames = vec![
        ("コーチ".into(), vec![frame("コーチ:名1", vec![slot("所属", &[("チーム", 4)])])]),
        (
            "貼る".into(),
            vec![
                frame("貼る:動1", vec![slot("ヲ", &[("切手", 9), ("シール", 3)]), slot("ニ", &[("封筒", 5)])]),
                frame("貼る:動2", vec![slot("ヲ", &[("リンク", 3)])]),
            ],
        ),
    ];
    let readings = vec![("切手".into(), "きって".into()), ("封筒".into(), "ふうとう".into())];
    let options = [("min-support".into(), "3".into())].into();
    let meta = Meta { release: "0.1.0".into(), options, sentences: 100, documents: 40, ..Meta::default() };
    Content { entries, frames, readings, meta }
}

#[test]
fn the_format_is_unchanged() {
    assert!(**content().seal().bytes() == *FILE, "a change of layout needs a new format version");
}

#[test]
fn an_entry_prints_as_its_record() {
    let (kb, content) = (KnowledgeBase::open("tests/data/format-1.tsugi").unwrap(), content());
    let line = |number: usize| {
        let (mut stored, mut owned) = (Vec::new(), Vec::new());
        JsonLine::new(&mut stored).stored(&kb.entry(number as u64).unwrap().unwrap(), 5).unwrap().end();
        JsonLine::new(&mut owned).entry(&content.entries[number], 5).end();
        assert_eq!(stored, owned);
        serde_json::from_slice::<serde_json::Value>(&stored).unwrap()
    };
    assert_eq!(line(0)["classes"], serde_json::json!([{"class": "〈飲み物〉", "nouns": ["茶", "酒"]}]));
    let known = serde_json::json!({
        "first": "切手を貼る", "second": "ポストに入れる", "shared": "g-g n-w", "probability": 0.75,
        "participants": [{"link": "n-w", "nouns": ["手紙", "封筒"]}], "classes": [], "relation": "sequence",
        "relations": {"sequence": 11, "condition": 1}, "count": 12, "documents": 13, "score": 9.25,
        "examples": ["封筒に切手を貼ってポストに入れた。", "手紙に切手を貼り、角のポストに入れる。"],
        "example_records": [null, "r7"],
    });
    assert_eq!(line(1), known);
    let unknown = serde_json::json!({
        "first": "雨が降る", "second": "傘を差す", "shared": "", "probability": 0.0, "participants": [], "classes": [],
        "relation": null, "relations": null, "count": null, "documents": null, "score": null, "examples": [],
    });
    assert_eq!(line(3), unknown);
}
