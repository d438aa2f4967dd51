//! What becomes an entry, and what a file gives away.

use anyhow::Result;
use tsugi_api::{
    Toolkit,
    build::{Job, Settings},
    core::{Entry, Relation},
    lookup::{Match, Options, Searcher},
    score::Scorer,
};
use tsugi_input::Source;
use tsugi_store::{Bytes, KnowledgeBase};

const PEOPLE: [&str; 6] = ["学生", "先生", "店員", "友達", "母", "弟"];

/// Builds these documents, among thirty that are about other things.
fn build(documents: impl IntoIterator<Item = String>, settings: Settings) -> Result<KnowledgeBase> {
    let others = (1..=30).map(|day| format!("{day}日は駅まで歩いて、電車に乗った。"));
    let text = documents.into_iter().chain(others).collect::<Vec<_>>().join("\n\n");
    let folder = tempfile::tempdir()?;
    let (output, toolkit) = (folder.path().join("out.tsugi"), &Toolkit::default());
    let corpus = [Source::from_bytes("corpus.txt", text, &Default::default())];
    Job { toolkit, memory: 64 << 20, progress: &() }.build(&corpus, &output, None, settings)?;
    Ok(KnowledgeBase::new(Bytes::copy_of("a build", &std::fs::read(output)?))?)
}

/// One document for each person.
fn told(story: &str) -> impl Iterator<Item = String> {
    PEOPLE.into_iter().map(move |who| format!("{who}は{story}"))
}

fn entry(kb: &KnowledgeBase, first: &str, second: &str) -> Result<Option<Entry>> {
    Ok(kb.pair(first, second)?.map(|entry| entry.to_entry(5)).transpose()?)
}

#[test]
fn the_papers_example_is_mined_with_its_shared_arguments() -> Result<()> {
    let stories = [
        "手紙に切手を貼ってポストに入れた。",
        "封筒に切手を貼り、ポストに入れます。",
        "切手を貼ってから、葉書をポストに入れた。",
    ];
    let kb = build(stories.into_iter().flat_map(told), Settings::default())?;
    let stamp = entry(&kb, "切手を貼る", "ポストに入れる")?.expect("the pair is frequent");
    assert_eq!((stamp.shared.to_string(), stamp.count, stamp.documents), ("g-g n-w".into(), Some(18), Some(18)));
    assert!(stamp.participants[1].nouns.contains(&"手紙".to_owned()));
    assert!(entry(&kb, "貼る", "入れる")?.is_none() && entry(&kb, "ポストに入れる", "切手を貼る")?.is_none());
    Ok(())
}

#[test]
fn relations_are_counted_purposes_are_reversed_and_concessions_are_dropped() -> Result<()> {
    let stories = [
        "薬を飲んだので、寝た。",
        "薬を飲んでから寝た。",
        "寝る前に薬を飲んだ。",
        "家を買うために金を借りた。",
        "傘を持ったが、濡れた。",
    ];
    let kb = build(stories.into_iter().flat_map(told), Settings::default())?;
    let relations = entry(&kb, "薬を飲む", "寝る")?.expect("the pair is frequent").relations;
    assert_eq!((relations[Relation::Cause], relations[Relation::Sequence]), (6, 12));
    assert_eq!(entry(&kb, "金を借りる", "家を買う")?.expect("the pair is frequent").relations[Relation::Purpose], 6);
    assert!(kb.after("傘を持つ")?.is_empty());
    Ok(())
}

#[test]
fn a_repeated_sentence_counts_once_and_one_document_carries_no_entry() -> Result<()> {
    let repeated = (0..9).map(|page| format!("第{page}話です。ﾊﾟﾝを焼いて売った。パンを焼いて売った。"));
    let one_work = told("魚を釣って逃がした。").collect::<String>();
    let kb = build(repeated.chain([one_work]), Settings::default())?;
    assert!(kb.after_predicate("焼く")?.is_empty() && kb.after_predicate("釣る")?.is_empty());
    Ok(())
}

#[test]
fn width_and_unicode_form_change_no_entry() -> Result<()> {
    let buses = ["バス", "ﾊﾞｽ", "ハ\u{3099}ス"].into_iter().zip(PEOPLE);
    let kb = build(buses.map(|(bus, who)| format!("{who}は{bus}を降りて走った。")), Settings::default())?;
    for query in ["バスを降りる", "ﾊﾞｽを降りる"] {
        assert_eq!(entry(&kb, query, "走る")?.and_then(|entry| entry.count), Some(3));
    }
    let rains = ["雨が降ったので", "雨か\u{3099}降ったのて\u{3099}"].into_iter().zip(PEOPLE);
    let kb = build(rains.map(|(rain, who)| format!("{rain}、{who}は傘を差した。")), Settings::default())?;
    assert_eq!(entry(&kb, "雨が降る", "傘を差す")?.map(|entry| entry.relations[Relation::Cause]), Some(2));
    Ok(())
}

#[test]
fn varied_nouns_become_a_class_that_any_member_finds() -> Result<()> {
    let drinks = ["茶", "ビール", "コーヒー", "ジュース", "紅茶", "ワイン"].into_iter().zip(PEOPLE);
    let poured = drinks.map(|(drink, who)| format!("{who}は{drink}を注いで飲んだ。"));
    let others = (0..20).map(|year| format!("{year}年は力を注いで働いた。"));
    let toolkit = Toolkit::default().with_knowledge_base(build(poured.chain(others), Settings::default())?);
    let mut searcher = Searcher::new(&toolkit)?;
    let hit = &searcher.lookup("ウイスキーを注ぎました", &Options::default())?[0];
    assert_eq!((hit.how, &*hit.matched), (Match::Class, "〈飲み物〉を注ぐ"));
    assert!(hit.entry.to_entry(0)?.classes[0].nouns.contains(&"ビール".to_owned()));
    Ok(())
}

#[test]
fn addresses_and_numbers_are_never_examples() -> Result<()> {
    let secrets = ["taro@example.com", "090-1234-5678", "４１１１１１１１１１１１１１１１", "窓口"];
    let kb = build(secrets.map(|secret| format!("{secret}宛てですが、書類を作って提出した。")), Settings::default())?;
    let entry = entry(&kb, "書類を作る", "提出する")?.expect("the pair is frequent");
    let examples: Vec<_> = entry.examples.iter().map(|example| &example.text).collect();
    assert_eq!((entry.count, &examples[..]), (Some(4), &[&"窓口宛てですが、書類を作って提出した。".to_owned()][..]));
    Ok(())
}

#[test]
fn without_examples_no_word_of_one_document_is_stored() -> Result<()> {
    const NAME: &str = "ゾルバキス";
    let secret = (1..9).map(|n| format!("{n}時に{NAME}が書類を作って提出した。{n}回も{NAME}の机で{NAME}を磨いた。"));
    let corpus: Vec<_> = told("書類を作って提出した。").chain([secret.collect()]).collect();
    let mentions = |examples| -> Result<bool> {
        let kb = build(corpus.clone(), Settings { examples, ..Settings::default() })?;
        assert_eq!(entry(&kb, "書類を作る", "提出する")?.expect("the pair is frequent").examples.is_empty(), !examples);
        let is_keyed = !kb.frames(NAME)?.is_empty() || kb.table("words-1").get(NAME)?.is_some();
        Ok(is_keyed || kb.bytes().windows(NAME.len()).any(|bytes| bytes == NAME.as_bytes()))
    };
    assert!(mentions(true)? && !mentions(false)?);
    Ok(())
}

#[test]
fn the_starter_keeps_senses_apart() -> Result<()> {
    let frames = Toolkit::default().knowledge_base()?.frames("積む")?;
    let frame_of = |noun: &str| {
        let mut objects = frames.iter().map(|frame| frame.slots.iter().find(|slot| slot.case == "ヲ"));
        objects.position(|slot| slot.is_some_and(|slot| slot.nouns.iter().take(3).any(|listed| listed.noun == noun)))
    };
    assert!(frame_of("荷物").zip(frame_of("経験")).is_some_and(|(cargo, experience)| cargo != experience));
    Ok(())
}

#[test]
fn an_unseen_event_is_answered_by_one_like_it_and_not_by_any_of_its_predicate() -> Result<()> {
    let toolkit = Toolkit::default();
    let mut searcher = Searcher::new(&toolkit)?;
    let hits = searcher.lookup("店長に叱られた", &Options::default())?;
    assert!(!hits.is_empty() && hits.iter().all(|hit| hit.matched.ends_with("叱られる")));
    assert!(searcher.lookup("朝食を抜く", &Options::default())?.iter().all(|hit| !hit.matched.contains('刀')));
    Ok(())
}

#[test]
fn scores_know_order_and_relatedness() -> Result<()> {
    let toolkit = Toolkit::default();
    let mut scorer = Scorer::new(&toolkit)?;
    assert!(scorer.score("買う", "食べる")? > scorer.score("食べる", "買う")?);
    let caught = "彼は昨日ひどい風邪を引きました。";
    assert!(scorer.score(caught, "高い熱が出た。")? > scorer.score(caught, "切手を集めた。")?);
    Ok(())
}

#[test]
fn a_set_phrase_and_its_pieces_make_one_entry() -> Result<()> {
    let stories = ["他に仕方がないので諦めた。", "どうにも仕方がないので諦めた。", "仕方が全くないので諦めた。"];
    let kb = build(stories.into_iter().flat_map(told), Settings::default())?;
    let counts = kb.after("仕方がない")?.map(|entry| Ok(entry?.count)).collect::<Result<Vec<_>>>()?;
    assert_eq!(counts, [Some(18)]);
    Ok(())
}
