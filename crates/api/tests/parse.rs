//! Any text is parsed with its characters and offsets intact, and reads back from each format.

use std::sync::LazyLock;

use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::Value;
use tsugi_api::{
    Toolkit,
    parse::{self, Format},
};
use tsugi_input::{Options, Source};
use unicode_normalization::UnicodeNormalization;

static TOOLKIT: LazyLock<Toolkit> = LazyLock::new(Toolkit::default);

fn parsed(name: &str, text: &str, format: Format) -> String {
    // Without this, random lines could pass for wrapped prose or for ruby.
    let from = (name == "a.txt").then_some(tsugi_input::Format::Lines);
    let source = Source::from_bytes(name, text, &Options { from, ..Options::default() });
    let mut out = Vec::new();
    parse::write(&TOOLKIT, &[source], format, &mut out, &()).unwrap();
    String::from_utf8(out).unwrap()
}

fn sentences(name: &str, text: &str) -> Vec<Value> {
    parsed(name, text, Format::Json).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// One field of each item of a list, in every sentence.
fn column(sentences: &[Value], list: &str, field: &str) -> Vec<String> {
    let items = sentences.iter().flat_map(|sentence| sentence[list].as_array().unwrap());
    items.map(|item| item[field].as_str().map_or_else(|| item[field].to_string(), str::to_owned)).collect()
}

fn texts(sentences: &[Value]) -> Vec<&str> {
    sentences.iter().map(|sentence| sentence["text"].as_str().unwrap()).collect()
}

fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "#|# S-ID:1|*|* 1D|+|@|EOS|NIL|_|=| |  |\t|　|\"|'|<|>|;|\\|\\t|\\␣|ﾊﾞｽ|か\u{3099}|゛|…|👨‍👩‍👧|𠮷|\u{2028}|\u{1}|3.14|。|．|！|？|「|」|（|）|、|\n|\n\n|\
        薬を|飲んで|寝た|こと|が|の|に|と|で|ない|する|なる|ため|よって|気|お|高く|ので|後";
    prop::collection::vec(select(pieces.split('|').collect::<Vec<_>>()), 0..25).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn offsets_point_at_the_input(text in awkward_text()) {
        let characters: Vec<char> = text.chars().collect();
        let cut = |item: &Value| -> String {
            let [start, end] = ["start", "end"].map(|field| item[field].as_u64().unwrap() as usize);
            characters[start..end].iter().collect()
        };
        let sentences = sentences("a.txt", &text);
        for sentence in &sentences {
            prop_assert_eq!(&cut(sentence), &sentence["text"]);
            for word in sentence["words"].as_array().unwrap() {
                prop_assert_eq!(&cut(word), &word["surface"]);
            }
        }
        let visible = |text: &str| text.replace(char::is_whitespace, "");
        prop_assert_eq!(visible(&column(&sentences, "words", "surface").concat()), visible(&text));
    }

    #[test]
    fn knp_and_conllu_read_back(text in awkward_text()) {
        let direct = sentences("a.txt", &text);
        for (name, format) in [("a.knp", Format::Knp), ("a.conllu", Format::Conllu)] {
            let read = sentences(name, &parsed("a.txt", &text, format));
            prop_assert_eq!(texts(&read), texts(&direct), "{}", name);
            prop_assert_eq!(column(&read, "bunsetsu", "text"), column(&direct, "bunsetsu", "text"), "{}", name);
        }
    }
}

const DIARY: &str = "封筒に切手を貼ってポストに入れた。雨が降り出したので、駅まで走らなければならなかった。\n\n法律の改正によって、店は酒を売ることができなくなった。";

#[test]
fn text_knp_conllu_and_spaced_text_give_the_same_events() {
    let direct = sentences("a.txt", DIARY);
    assert_eq!(column(&direct, "pairs", "second")[0], "ポストに入れる");
    let spaced = DIARY.replace('を', " を  ").replace("切手", "切\t手").replace("降り", "降り　");
    for (name, text) in [
        ("a.knp", parsed("a.txt", DIARY, Format::Knp)),
        ("a.conllu", parsed("a.txt", DIARY, Format::Conllu)),
        ("a.txt", spaced),
    ] {
        let read = sentences(name, &text);
        for (list, field) in [("events", "event"), ("pairs", "events"), ("pairs", "relation")] {
            assert_eq!(column(&read, list, field), column(&direct, list, field), "{name}");
        }
        assert_eq!(read.iter().map(|sentence| &sentence["id"]).collect::<Vec<_>>(), ["1-1", "1-2", "2-1"]);
    }
}

#[test]
fn the_dependencies_of_another_tag_set_are_kept() {
    for (head, events) in [(3, ["公園で拾う", "栗を焼く"]), (7, ["拾う", "公園で栗を焼く"])] {
        let words = [("公園", head), ("で", 1), ("拾っ", 5), ("た", 3), ("栗", 7), ("を", 5), ("焼く", 0)];
        let rows = (1..).zip(words).map(|(id, (form, head))| format!("{id}\t{form}\t_\tX\t_\t_\t{head}\tdep\t_\t_\n"));
        let found = column(&sentences("a.conllu", &rows.collect::<String>()), "events", "event");
        assert!(found[0].ends_with(events[0]) && found[0].contains("公園") == (head == 3), "{found:?}");
        assert_eq!(found[1], events[1]);
    }
}

#[test]
fn a_hidden_case_is_recovered() {
    assert_eq!(
        column(&sentences("a.txt", "酒は飲まない。雨も降った。"), "events", "event"),
        ["酒を飲まない", "雨が降る"]
    );
}

#[test]
fn a_long_paragraph_with_no_full_stop_loses_nothing() {
    let text = "雨が降って".repeat(40_000);
    let read = tsugi_analyze::format::knp::read("a.knp", &parsed("a.txt", &text, Format::Knp)).unwrap();
    assert_eq!(read.iter().map(|sentence| &*sentence.text).collect::<String>(), text);
}

#[test]
fn threads_do_not_change_the_output() {
    let text = format!("{DIARY}\n").repeat(400);
    let with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| parsed("a.txt", &text, Format::Knp))
    };
    assert_eq!(with(1), with(3));
}

#[test]
fn decomposed_and_full_width_text_has_the_same_events() {
    let text = ["health", "kitchen", "letters"]
        .map(|name| std::fs::read_to_string(format!("../../kb/sample/{name}.txt")).unwrap())
        .concat()
        + "PCが3回も止まったので、OSを入れ直すべく店に行った。\n";
    let wide = |c| if matches!(c, '!'..='~') { char::from_u32(c as u32 + 0xfee0).unwrap() } else { c };
    let read = |text: &str| {
        let sentences = sentences("a.txt", text);
        [("events", "event"), ("pairs", "first"), ("pairs", "second"), ("pairs", "relation")]
            .map(|(list, field)| column(&sentences, list, field))
    };
    assert_eq!(read(&text.nfd().map(wide).collect::<String>()), read(&text));
}
