//! Long documents, wrapping and Aozora Bunko's markup.

use tsugi_input::notes;

use super::*;

const PROSE: &str = "\
\u{3000}朝から雨が降っていたので、傘を差して駅まで歩いた。電車に乗って会社へ行き、資料を作ってから10時の会議に出た。昼は弁当を買って公園で食べようとしたが、ベンチが濡れていたので席に戻った。
　夕方には雨が上がり、同僚が「少し歩いて帰ろう」と言うので、川沿いの道を二駅ぶん歩いた。途中の店でCDを一枚買い、家に着いてから風呂を沸かして、音楽を聴きながらゆっくり温まった。

　翌朝は早く目が覚めたので、洗濯をしてベランダに干し、パンを焼いて食べた。天気予報を見ると午後から風が強くなるらしく、出かける前に洗濯物を部屋の中へ取り込んでおいた。
";

fn wrapped(text: &str, width: usize, size: impl Fn(char) -> usize) -> String {
    let (mut wrapped, mut used) = (String::new(), 0);
    for c in text.chars() {
        if c != '\n' && used + size(c) > width {
            wrapped.push('\n');
            used = 0;
        }
        used = if c == '\n' { 0 } else { used + size(c) };
        wrapped.push(c);
    }
    wrapped
}

fn read_as(format: &str, text: &str) -> Source {
    Source::from_bytes("a", text, &Options { from: format.parse().ok(), ..Options::default() })
}

#[test]
fn a_long_document_comes_in_pieces_that_depend_on_it_alone() {
    let long: String = (0..40_000).map(|n| format!("{n}番を呼んだ。\n")).collect();
    let alone = pieces(&file("a", &long)).unwrap();
    assert!(alone.len() > 10 && alone.iter().all(|piece| piece.text.len() < 66_000));
    assert_eq!(alone.iter().filter(|piece| piece.starts_document).count(), 1);
    assert_eq!(texts(&file("a", &long)).join("\n"), long.trim_end());
    assert_eq!(texts(&file("a", format!("前置き。\n\n{long}")))[1..], texts(&file("a", &long)));
}

#[test]
fn wrapped_prose_reads_as_it_did_before() {
    let expected = texts(&file("a", PROSE));
    for width in 10..=40 {
        let by_columns = wrapped(PROSE, 2 * width, |c| if c.is_ascii() { 1 } else { 2 });
        for text in [wrapped(PROSE, width, |_| 1), by_columns, wrapped(PROSE, 3 * width, char::len_utf8)] {
            let source = file("a", &text);
            assert_eq!(texts(&source), expected, "{text}");
            assert!(notes(&[source])[0].contains("--from lines"));
            assert_eq!(texts(&read_as("lines", &text)).join("\n\n"), text.trim_end());
        }
    }
}

#[test]
fn wrapping_is_undone_in_long_files_in_records_and_among_other_documents() {
    let text = wrapped(PROSE, 24, |_| 1);
    assert_eq!(texts(&file("a", text.repeat(300))), texts(&file("a", PROSE.repeat(300))));
    assert_eq!(texts(&file("a", format!("{PROSE}\n{text}")))[2], texts(&file("a", PROSE))[0]);
    let record = serde_json::json!({ "text": text }).to_string();
    assert_eq!(texts(&file("a.jsonl", record)), [PROSE.trim_end()]);
}

#[test]
fn any_wrapping_can_be_named() {
    let source = read_as("wrapped", "雨が\n降ったので Visual\nStudio を\n開いた。\n　晴れ\nた。\n");
    assert_eq!(texts(&source), ["雨が降ったので Visual Studio を開いた。\n　晴れた。"]);
}

#[test]
fn chat_recipes_and_verse_are_not_taken_for_wrapped_prose() {
    let chat = "今日は何してたの\n買い物に行ってた\nいいね。何買った\n靴を一足だけ。安かったから\nどこの店\n駅前にできたところ";
    let recipe =
        "玉ねぎを薄く切ります\n鍋に油を入れて熱する\n豚肉を入れて炒めます\n水を加えて十分煮ます\n器に盛って完成です。";
    let sentences = "薬を飲んで早く寝た。\n傘を差して駅へ出た。\n本を借りて家で読む。\n".repeat(20);
    for text in [chat, recipe, &format!("{recipe}\n").repeat(30), &sentences] {
        let source = file("a", text);
        assert_eq!(texts(&source), [text.trim_end()]);
        assert_eq!(notes(&[source]), [""; 0]);
    }
}

#[test]
fn aozora_markup_is_removed() {
    let work = "雨の日\n作者\n\n--------------------\n【テキスト中に現れる記号について】\n\n《》：ルビ\n--------------------\n\n\
        \u{3000}古い｜番傘《ばんがさ》を差した［＃「差した」に傍点］。\n［＃ここから２字下げ］\n\
        ※［＃「口＋七」、U+20B9F、12-3］られて※［＃「目＋匡」、第3水準1-88-81］［＃「※［＃「目＋匡」］」は太字］を［伏せた］。\n\n\n\
        底本：「雨」\n入力：某\n青空文庫作成ファイル：\nこのファイルは、インターネットの図書館で作られました。\n";
    let body = "　古い番傘を差した。\n𠮟られて〓を［伏せた］。";
    assert_eq!(texts(&file("a.txt", work)), [body]);
    assert_eq!(texts(&file("a.txt", work.repeat(2))), [body, "雨の日\n作者", body]);
    assert_eq!(texts(&file("a.txt", "絵画《ひまわり》を見た。")), ["絵画《ひまわり》を見た。"]);
    assert_eq!(texts(&read_as("aozora", "傘《かさ》と《閉じない")), ["傘と《閉じない"]);
}

#[test]
fn ruby_is_removed_where_the_legend_is_missing() {
    let other = "\n絵画《モナリザ》を見た。";
    assert_eq!(texts(&file("a.txt", "傘《かさ》を差した。".repeat(5) + other)), ["傘を差した。".repeat(5) + other]);
}
