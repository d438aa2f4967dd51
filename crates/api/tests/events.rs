//! What counts as an event, how it prints, and which events follow which.

use tsugi_analyze::{Connective, Modality, Structure, clause::EventReader};
use tsugi_api::Toolkit;
use tsugi_core::Relation;

fn reader() -> EventReader {
    EventReader::new(Toolkit::default().analyzer().unwrap().worker())
}

/// Checks a table with a text and its expected result on each line, and reports every line that differs.
fn check(table: &str, mut read: impl FnMut(&str) -> String) {
    let rows = table.lines().map(|row| row.split_once('|').unwrap());
    let results = rows.map(|(text, expected)| (text.trim(), expected.trim(), read(text.trim())));
    let wrong: Vec<_> = results.filter(|(_, expected, found)| expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn event(structure: &Structure, index: usize) -> String {
    structure.predicates[index].event().to_string()
}

#[test]
fn events_print_in_dictionary_form_and_read_back_as_themselves() {
    let table = "薬を飲みました | 薬を飲む
        〈飲み物〉を注いだ | 〈飲み物〉を注ぐ
        出荷されています | 出荷される
        雨が降りませんでした | 雨が降らない
        ﾛｸﾞｲﾝすることができません | ログインできない
        書けなかった | 書けない
        泳ぐことができた | 泳げる
        軽くなってきた | 軽くなる
        好きになりました | 好きになる
        若返らせてくれる | 若返らせる
        食べさせられた | 食べさせられる
        教えていただきました | 教えてもらう
        お待ちしております | 待つ
        お読みになりました | 読む
        ご利用いただけます | 利用できる
        雨が降り出した | 雨が降り出す
        飲みすぎてしまった | 飲み過ぎる
        箱に閉じ込められた | 箱に閉じ込められる
        傘を持っていった | 傘を持っていく
        間違いに気がついた | 間違いに気が付く
        本を手に入れた | 本を手に入れる
        仕方がなかった | 仕方がない
        学校へ行かなければならない | 学校に行く
        雪が降るかもしれません | 雪が降る
        話せるようになった | 話せる
        動かなくなった | 動かない
        静かではありません | 静かでない
        勉強をした | 勉強する
        イライラしています | イライラする
        箱の中に入れた | 箱に入れる
        春が来た | 春が来る
        破綻 | 破綻する
        会社が倒産 | 会社が倒産する
        雨が降ると思います | 雨が降る
        薬 を　飲む | 薬を飲む";
    let mut reader = reader();
    let mut read = |text: &str| reader.event(text).map(|predicate| predicate.event().to_string()).unwrap_or_default();
    check(table, &mut read);
    check(table, |text| {
        let printed = read(text);
        read(&printed)
    });
}

#[test]
fn particles_and_adverbials_are_no_events() {
    let mut reader = reader();
    check(
        "法律によって制度が変わった。 | 制度が変わる
        歴史について学ぶ。 | 学ぶ
        医者として働く。 | 働く
        客に対して説明する。 | 説明する
        本日をもって営業を終了します。 | 営業を終了する
        もしかすると雨が降る。 | 雨が降る
        そういえば財布を落とした。 | 財布を落とす
        どうして泣いているの？ | 泣く
        何といっても景色が美しい。 | 景色が美しい
        極めて早く走る。 | 走る
        静かに本を読む。 | 本を読む
        実際に一人で作った。 | 作る
        天才と呼ばれた。 | 呼ばれる",
        |text| {
            let structure = reader.sentence(text);
            (0..structure.predicates.len()).map(|index| event(structure, index)).collect::<Vec<_>>().join(" ")
        },
    );
}

#[test]
fn clauses_are_paired_in_the_order_in_which_they_happen() {
    let mut reader = reader();
    check(
        "切手を貼ってポストに入れた。 | 切手を貼る sequence ポストに入れる
        手を洗ってから料理を作る。 | 手を洗う sequence 料理を作る
        走った後で水を飲んだ。 | 走る sequence 水を飲む
        寝る前に歯を磨く。 | 歯を磨く sequence 寝る
        大学を卒業後、銀行に就職した。 | 大学を卒業する sequence 銀行に就職する
        試験に受かるために勉強した。 | 勉強する purpose 試験に受かる
        忘れないようにメモする。 | メモする purpose 忘れない
        雪が降ったため、電車が遅れた。 | 雪が降る cause 電車が遅れる
        熱があるから学校を休む。 | 熱がある cause 学校を休む
        寝坊したせいで遅刻した。 | 寝坊する cause 遅刻する
        暑くて眠れない。 | 暑い cause 眠れない
        地震の発生で電車が止まった。 | 発生する cause 電車が止まる
        ボタンを押すと電源が入る。 | ボタンを押す condition 電源が入る
        春になれば花が咲く。 | 春になる condition 花が咲く
        雨が降ったが走った。 |
        雨が降っても走る。 |
        雨が降ったのに走った。 |
        雨が降ると彼は言った。 |
        音楽を聴きながら走る。 |",
        |text| {
            let structure = reader.sentence(text);
            let pairs = structure.pairs.iter().map(|pair| {
                format!("{} {} {}", event(structure, pair.first), pair.relation, event(structure, pair.second))
            });
            pairs.collect::<Vec<_>>().join(", ")
        },
    );
}

#[test]
fn a_chain_pairs_every_clause_and_keeps_the_topic_at_its_own() {
    let mut reader = reader();
    let structure = reader.sentence("弟は起きて、顔を洗って、学校へ行った。");
    let mut pairs: Vec<_> = structure.pairs.iter().map(|pair| (pair.first, pair.second)).collect();
    pairs.sort_unstable();
    assert_eq!(pairs, [(0, 1), (0, 2), (1, 2)]);
    assert_eq!(structure.pairs.iter().filter(|pair| pair.chained).count(), 1);
    let arguments = structure.predicates.iter().flat_map(|predicate| &predicate.arguments);
    assert_eq!(arguments.filter(|argument| argument.noun.compound == "弟").count(), 1);
}

#[test]
fn modality_and_connectives_are_told() {
    let mut reader = reader();
    for (text, modality) in [
        ("食べた", Modality::Statement),
        ("食べたい", Modality::Wish),
        ("食べてください", Modality::Request),
        ("食べなければならない", Modality::Request),
        ("食べますか？", Modality::Question),
    ] {
        let predicate = reader.event(text).unwrap();
        assert_eq!((&*predicate.printed, predicate.modality), ("食べる", modality), "{text}");
    }
    for (text, connective) in [
        ("すると、ドアが開いた。", Some(Connective::Follows(Relation::Condition, 0))),
        ("だから遅刻した。", Some(Connective::Follows(Relation::Cause, 0))),
        ("寝坊したからだ。", Some(Connective::Explains)),
        ("しかし遅刻した。", Some(Connective::Turns)),
        ("遅刻した。", None),
    ] {
        assert_eq!(reader.sentence(text).connective, connective, "{text}");
    }
}
