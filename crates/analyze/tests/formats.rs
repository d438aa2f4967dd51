//! KNP and CoNLL-U as other tools write them, sound and damaged.

use tsugi_analyze::{
    Conjugation, Rel, RelTarget, Sentence, Voice,
    clause::inflect::Inflected,
    format::{SyntaxError, conllu, knp},
};
use tsugi_core::Category;

const TREEBANK: &str = r#"# S-ID:diary-1
* 1D
+ 1D
本 ほん 本 名詞 6 普通名詞 1 * 0 * 0 "代表表記:本/ほん カテゴリ:人工物-その他;抽象物"
が が が 助詞 9 格助詞 1 * 0 * 0 NIL
* 2P
+ 2P <rel type="ガ" target="著者"/><rel type="ヲ" mode="AND" target="本" sid="diary-1" id="0"/>
よめて よめて よめる 動詞 2 * 0 母音動詞 1 タ系連用テ形 14 "代表表記:読める/よめる 可能動詞:読む/よむ"
\␣ \␣ \␣ 特殊 1 空白 6 * 0 * 0 NIL
* -1D
+ -1D
幸せでした しあわせでした 幸せだ 形容詞 3 * 0 ナ形容詞 21 デス列タ形 35 NIL
EOS
"#;

fn written(sentence: &Sentence) -> String {
    let mut text = String::new();
    knp::write(sentence, &mut text);
    text
}

#[test]
fn knp_is_written_as_it_was_read() {
    let sentence = &knp::read("a.knp", TREEBANK).unwrap()[0];
    assert_eq!(sentence.text, "本がよめて 幸せでした");
    assert!(sentence.words[0].categories.contains(Category::Abstract));
    assert_eq!(sentence.words[2].potential_of, "読む");
    assert_eq!(written(sentence), TREEBANK);
}

#[test]
fn features_homographs_and_old_spaces_are_read() {
    let decorated = TREEBANK
        .replace("* 1D", "* 1D <文頭><係:ガ格>")
        .replace("0 NIL\n", "0 NIL <付属>\n@ が が が 助詞 9 接続助詞 3 * 0 * 0 NIL\n")
        .replace('\n', "\r\n");
    for space in [" ", "\\ "] {
        let read = knp::read("a.knp", &decorated.replace("\\␣", space)).unwrap();
        assert_eq!(read, knp::read("a.knp", TREEBANK).unwrap());
    }
}

#[test]
fn any_target_of_a_rel_tag_survives() {
    let mut sentence = knp::read("a.knp", TREEBANK).unwrap().remove(0);
    for target in ["\"", "<a>", "a;b\\", "\"/><rel ", "&quot;", "A&B", "\" sid=\""] {
        let phrase = Some(RelTarget { sentence: "diary-1".into(), index: 0 });
        sentence.phrases[2].rels = vec![Rel { kind: "ガ".into(), target: target.into(), phrase, ..Rel::default() }];
        assert_eq!(knp::read("a.knp", &written(&sentence)).unwrap()[0], sentence);
    }
}

#[test]
fn damaged_knp_is_refused_with_its_line() {
    for (from, to, line, cause) in [
        ("助詞 9", "助詞 x", 5, "expected KNP"),
        ("* 1D\n", "", 2, "before any bunsetsu"),
        ("id=\"0\"", "id=\"x\"", 7, "<rel>"),
        ("EOS\n", "", 12, "no EOS"),
        ("EOS\n", "# S-ID:diary-2\n", 13, "before the EOS"),
        ("+ -1D\n", "+ -1D\n+ -1D\n", 14, "no words"),
    ] {
        let error = knp::read("a.knp", &TREEBANK.replace(from, to)).unwrap_err();
        assert!(error.to_string().starts_with(&format!("a.knp:{line}: ")), "{error}");
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn reading_goes_on_after_a_bad_sentence() {
    let text = TREEBANK.replace("助詞 9", "助詞") + &TREEBANK.replace("diary-1", "diary-2");
    let mut reader = knp::Reader::new("a.knp");
    let read = (1..).zip(text.lines()).filter_map(|(number, line)| reader.push(number, line).transpose());
    let found: Vec<_> = read.map(|read| read.map(|sentence| sentence.id).map_err(|error| error.line)).collect();
    assert_eq!(found, [Err(5), Ok("diary-2".to_owned())]);
}

fn trees(text: &str) -> Result<Vec<conllu::Tree>, SyntaxError> {
    let mut reader = conllu::Reader::new("a.conllu");
    (1..).zip(text.lines().chain([""])).filter_map(|(number, line)| reader.push(number, line).transpose()).collect()
}

#[test]
fn conllu_gives_its_text_with_or_without_the_comment() {
    let words = "1-2\t雨が\t_\t_\t_\t_\t_\t_\t_\t_\n1\t雨\t雨\tNOUN\t_\t_\t3\tnsubj\t_\t_\n\
                 2\tが\tが\tADP\t_\t_\t1\tcase\t_\t_\n3\t降る\t降る\tVERB\t_\t_\t0\troot\t_\t_\n";
    let read = trees(&format!("# newdoc\n# sent_id = a 1\n# text = 雨が　降る\n{words}\n{words}")).unwrap();
    let found: Vec<_> = read.iter().map(|tree| (&*tree.id, &*tree.text, tree.starts_document)).collect();
    assert_eq!(found, [("a_1", "雨が　降る", true), ("", "雨が降る", false)]);
    assert_eq!(trees(&words.replace("2\tが", "4\tが")).unwrap_err().line, 3);
    assert_eq!(trees(&words.replace("\t3\t", "\t9\t")).unwrap_err().line, 5);
    assert_eq!(trees(&words.replace('\t', " ")).unwrap_err().line, 1);
}

#[test]
fn every_class_of_verb_conjugates() {
    use Conjugation::*;
    for (verb, conjugation, expected) in [
        ("買う", 子音動詞ワ行, "買わない 買える 買われる 買わせられる"),
        ("行く", 子音動詞カ行促音便形, "行かない 行ける 行かれる 行かせられる"),
        ("帰る", 子音動詞ラ行, "帰らない 帰れる 帰られる 帰らせられる"),
        ("変える", 母音動詞, "変えない 変えられる 変えられる 変えさせられる"),
        ("来る", カ変動詞来, "来ない 来られる 来られる 来させられる"),
        ("やってくる", カ変動詞, "やってこない やってこられる やってこられる やってこさせられる"),
        ("出荷する", サ変動詞, "出荷しない 出荷できる 出荷される 出荷させられる"),
        ("愛する", サ変動詞, "愛さない 愛せる 愛される 愛させられる"),
        ("信ずる", ザ変動詞, "信じない 信じられる 信じられる 信じさせられる"),
    ] {
        let changes: [fn(&mut Inflected); 4] = [
            Inflected::negate,
            Inflected::make_potential,
            |word| word.set_voice(Voice::Passive),
            |word| word.set_voice(Voice::CausativePassive),
        ];
        let forms = changes.map(|change| {
            let mut word = Inflected::new(verb, conjugation);
            change(&mut word);
            word.text
        });
        assert_eq!(forms.join(" "), expected);
    }
}

#[test]
fn a_byte_order_mark_is_dropped_before_a_sentence_and_kept_inside_one() {
    let file = "\u{feff}* -1D\n+ -1D\n\u{feff}雨 あめ 雨 名詞 6 普通名詞 1 * 0 * 0 NIL\nEOS\n";
    let sentences = knp::read("joined.knp", &file.repeat(2)).unwrap();
    assert_eq!(Vec::from_iter(sentences.iter().map(|sentence| &*sentence.text)), ["\u{feff}雨"; 2]);
}
