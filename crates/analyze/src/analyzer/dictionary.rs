//! User dictionaries: the terms of a domain, as CSV.

use anyhow::{Context, Result, bail, ensure};
use compact_str::CompactString;
use csv::{ReaderBuilder, StringRecord, Trim};
use tsugi_core::{Category, normalize};
use tsugi_store::{
    Bytes,
    model::{Model, ModelWriter},
};

use super::{
    Script,
    lexicon::{Entry, Headword, Lexicon, Origin},
};
use crate::{Conjugation, Pos, SubPos};

/// The kinds of word that a dictionary may name, each with a common word whose behaviour they take on.
const KINDS: [(&str, &str, Pos, SubPos); 10] = [
    ("普通名詞", "机", Pos::名詞, SubPos::普通名詞),
    ("サ変名詞", "洗濯", Pos::名詞, SubPos::サ変名詞),
    ("固有名詞", "明治", Pos::名詞, SubPos::固有名詞),
    ("人名", "鈴木", Pos::名詞, SubPos::人名),
    ("地名", "仙台", Pos::名詞, SubPos::地名),
    ("組織名", "日銀", Pos::名詞, SubPos::組織名),
    ("副詞", "ゆっくり", Pos::副詞, SubPos::None),
    ("感動詞", "おはよう", Pos::感動詞, SubPos::None),
    ("動詞", "", Pos::動詞, SubPos::None),
    ("形容詞", "", Pos::形容詞, SubPos::None),
];

/// The same for each conjugation type. The first whose ending fits is a word's type, unless its kind names one.
const CONJUGATIONS: [(&str, &str, Pos, Conjugation); 14] = [
    ("する", "接する", Pos::動詞, Conjugation::サ変動詞),
    ("る", "握る", Pos::動詞, Conjugation::子音動詞ラ行),
    ("る", "食べる", Pos::動詞, Conjugation::母音動詞),
    ("く", "磨く", Pos::動詞, Conjugation::子音動詞カ行),
    ("ぐ", "泳ぐ", Pos::動詞, Conjugation::子音動詞ガ行),
    ("す", "渡す", Pos::動詞, Conjugation::子音動詞サ行),
    ("つ", "勝つ", Pos::動詞, Conjugation::子音動詞タ行),
    ("ぬ", "死ぬ", Pos::動詞, Conjugation::子音動詞ナ行),
    ("ぶ", "遊ぶ", Pos::動詞, Conjugation::子音動詞バ行),
    ("む", "飲む", Pos::動詞, Conjugation::子音動詞マ行),
    ("う", "洗う", Pos::動詞, Conjugation::子音動詞ワ行),
    ("しい", "悲しい", Pos::形容詞, Conjugation::イ形容詞イ段),
    ("い", "寒い", Pos::形容詞, Conjugation::イ形容詞アウオ段),
    ("だ", "静かだ", Pos::形容詞, Conjugation::ナ形容詞),
];

/// Compiles rows of `word,kind,reading,representative,category`, of which only the first column is required.
pub(super) fn compile(csv: &str, lexicon: &Lexicon) -> Result<Lexicon> {
    let mut reader = ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(Trim::All);
    let mut words = Vec::new();
    for (line, text) in (1..).zip(csv.trim_start_matches('\u{feff}').lines()) {
        let Some(record) = reader.from_reader(text.as_bytes()).into_records().next().transpose()? else {
            continue;
        };
        let is_header = words.is_empty() && record[0].eq_ignore_ascii_case("word");
        if !(is_header || text.starts_with('#') || record.iter().all(str::is_empty)) {
            words.push(read_word(&record).with_context(|| format!("line {line}"))?);
        }
    }
    words.sort_by(|a, b| a.0.spelling_key().cmp(&b.0.spelling_key()));
    words.dedup_by(|a, b| a.0.is_homograph_of(&b.0));
    let mut entries = Vec::new();
    for (index, (headword, example)) in words.iter_mut().enumerate() {
        let example = Headword { lemma: (*example).into(), ..headword.clone() };
        for (form, surface) in headword.surfaces(lexicon.endings()) {
            let spelled =
                lexicon.endings().respell(&example.lemma, example.conjugation, example.dictionary_form(), form);
            let like = lexicon.entries_of(&spelled.unwrap_or_default().encode_utf16().collect::<Vec<_>>());
            let mut like = like.iter().map(|entry| (entry, lexicon.headword(entry.headword())));
            if let Some((like, _)) = like.find(|(entry, word)| entry.form() == form && word.is_homograph_of(&example)) {
                let mut entry = Entry::new(index, form);
                (entry.left, entry.right) = (like.left, like.right);
                entry.cost = like.cost.saturating_sub(favour(&headword.lemma));
                entries.push((surface, entry));
            }
        }
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    let headwords: Vec<Headword> = words.into_iter().map(|(headword, _)| headword).collect();
    let mut writer = ModelWriter::new("dictionary", 1);
    Lexicon::write(&headwords, &entries, lexicon.endings(), &mut writer)?;
    Lexicon::new(&Model::new(Bytes::copy_of("the user dictionary", &writer.finish()))?)
}

/// How much cheaper than a common word a user's word is. A long one is hardly ever there by chance, while a short
/// one in hiragana often is.
fn favour(lemma: &str) -> i16 {
    let each = |character| if Script::of(character) == Script::Hiragana { 250 } else { 500 };
    (lemma.chars().map(each).sum::<i32>() - 400).clamp(0, 20_000) as i16
}

fn read_word(record: &StringRecord) -> Result<(Headword, &'static str)> {
    ensure!(
        record.iter().skip(5).all(str::is_empty),
        "too many columns: they are word,kind,reading,representative,category"
    );
    let field =
        |index| record.get(index).filter(|field| !field.is_empty()).map(|field| CompactString::from(normalize(field)));
    let lemma = field(0).context("the word is missing")?;
    let kind = field(1).filter(|kind| kind != "名詞").unwrap_or(KINDS[0].0.into());
    let (pos, subpos, conjugation, example) = tags(&lemma, &kind)?;
    let reading = field(2).map(|reading| reading.chars().map(to_hiragana).collect());
    let representative = field(3).unwrap_or_else(|| lemma.clone());
    let category =
        field(4).map(|name| name.parse::<Category>().ok().with_context(|| format!("{name} is no JUMAN category")));
    let headword = Headword {
        reading: reading.clone().unwrap_or_else(|| lemma.clone()),
        standard: representative.clone(),
        representative_reading: reading.unwrap_or_else(|| representative.clone()),
        representative,
        lemma,
        pos,
        subpos,
        conjugation,
        origin: Origin::User,
        categories: category.transpose()?.into_iter().collect(),
        ..Headword::default()
    };
    ensure!(Lexicon::can_hold(&headword), "the word, reading and representative are over 255 bytes together");
    Ok((headword, example))
}

fn tags(lemma: &str, kind: &str) -> Result<(Pos, SubPos, Conjugation, &'static str)> {
    let named = KINDS.iter().find(|(name, ..)| *name == kind);
    if let Some(&(_, example, pos, subpos)) = named.filter(|(_, example, ..)| !example.is_empty()) {
        return Ok((pos, subpos, Conjugation::None, example));
    }
    let conjugation = kind.parse::<Conjugation>().ok();
    if named.is_none() && conjugation.is_none() {
        bail!("{kind} is no kind of word: use one of {}, or a conjugation type", KINDS.map(|kind| kind.0).join(", "));
    }
    let after_i_or_e =
        lemma.chars().nth_back(1).is_some_and(|vowel| "いきぎしじちにひびみりえけげせぜてでねへべめれ".contains(vowel));
    let fits = |&&(ending, _, pos, its): &&(&str, &str, Pos, Conjugation)| {
        let guessed = named.is_some_and(|kind| kind.2 == pos) && !(its == Conjugation::子音動詞ラ行 && after_i_or_e);
        lemma.len() > ending.len() && lemma.ends_with(ending) && (guessed || conjugation == Some(its))
    };
    let found = CONJUGATIONS.iter().find(fits);
    let &(_, example, pos, conjugation) =
        found.with_context(|| format!("{lemma} is not the dictionary form of a {kind}"))?;
    Ok((pos, SubPos::None, conjugation, example))
}

fn to_hiragana(character: char) -> char {
    match character {
        'ァ'..='ヶ' => char::from_u32(character as u32 - 0x60).unwrap_or(character),
        _ => character,
    }
}
