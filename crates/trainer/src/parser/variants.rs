//! Words that follow from JUMAN's own but that it does not list, and spellings that it had better not.

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};
use tsugi_analyze::{
    Conjugation, Form, Pos, SubPos,
    analyzer::{
        Script,
        lexicon::{Endings, Headword, Origin},
    },
};
use tsugi_core::Category;

/// Adds the derived words, and drops the harmful ones.
pub fn revise(headwords: &mut Vec<Headword>, endings: &Endings) {
    let edited = || headwords.iter().filter(|word| word.origin == Origin::Juman);
    let surfaces: HashSet<CompactString> =
        edited().flat_map(|word| word.surfaces(endings)).map(|(_, surface)| surface).collect();
    let verbs: HashSet<&str> = edited().filter(|word| word.pos == Pos::動詞).map(|word| &*word.lemma).collect();
    let found = edited().flat_map(|word| {
        let potential = potential(word, endings).filter(|verb| !verbs.contains(&*verb.lemma));
        [noun(word, endings), potential, in_katakana(word).filter(|word| !surfaces.contains(&word.lemma))]
    });
    let found: Vec<Headword> = found.flatten().chain(edited().filter_map(clipped)).collect();
    headwords.retain(|word| match word.origin {
        // Gathered adjectives are mostly names that happened to stand before な.
        Origin::Gathered => word.pos != Pos::形容詞 && !surfaces.contains(&word.lemma),
        _ => true,
    });
    headwords.extend(found);
    restore_okurigana(headwords);
    headwords.retain(|word| !swallows_a_particle(word));
}

/// Gathered verbs include older, shorter spellings of JUMAN's own, and those are the same word: 向う is 向かう.
fn restore_okurigana(headwords: &mut [Headword]) {
    let skeleton = |word: &Headword| {
        let kanji: String = word.lemma.matches(|character| Script::of(character) == Script::Kanji).collect();
        (kanji, word.conjugation)
    };
    let mut edited: HashMap<_, Vec<Headword>> = HashMap::default();
    for verb in headwords.iter().filter(|word| word.origin == Origin::Juman && is_plain_verb(word)) {
        edited.entry(skeleton(verb)).or_default().push(verb.clone());
    }
    for verb in headwords.iter_mut().filter(|word| word.origin == Origin::Gathered && is_plain_verb(word)) {
        let spells_out = |full: &&Headword| {
            let mut rest = full.lemma.chars();
            full.lemma.chars().next() == verb.lemma.chars().next()
                && verb.lemma.chars().all(|character| rest.any(|own| own == character))
        };
        let fuller = edited.get(&skeleton(verb)).into_iter().flatten().filter(spells_out);
        if let Some(full) = fuller.min_by_key(|full| full.prior) {
            *verb = Headword { lemma: verb.lemma.clone(), prior: verb.prior, origin: verb.origin, ..full.clone() };
        }
    }
}

/// で来る for 出来る would take the particle of 車で来る.
fn swallows_a_particle(word: &Headword) -> bool {
    let is_kanji =
        |text: &str, at| text.chars().nth(at).is_some_and(|character| Script::of(character) == Script::Kanji);
    word.pos != Pos::接尾辞
        && word
            .lemma
            .starts_with(['が', 'の', 'に', 'へ', 'と', 'で', 'は', 'も', 'か', 'や', 'て', 'た', 'し', 'な', 'い'])
        && is_kanji(&word.lemma, 1)
        && is_kanji(&word.standard, 0)
}

fn is_plain_verb(word: &Headword) -> bool {
    word.pos == Pos::動詞
        && word.irregular.is_empty()
        && word.potential_of.is_empty()
        && !matches!(word.conjugation, Conjugation::サ変動詞 | Conjugation::ザ変動詞)
        && !word.is_kana()
}

/// JUMAN leaves a verb's 連用形 to stand for its noun, and the treebanks tag that as a noun: 動き.
fn noun(verb: &Headword, endings: &Endings) -> Option<Headword> {
    let spelled = |word: &str| endings.respell(word, verb.conjugation, Form::基本形, Form::基本連用形);
    let lemma = spelled(&verb.lemma).filter(|lemma| is_plain_verb(verb) && lemma.chars().count() > 1)?;
    let noun = derived(lemma, spelled(&verb.standard)?, verb.reading_in(Form::基本連用形, endings), verb.prior);
    Some(Headword { pos: Pos::名詞, subpos: SubPos::普通名詞, ..noun })
}

/// 暴ける for 暴く.
fn potential(verb: &Headword, endings: &Endings) -> Option<Headword> {
    let is_consonant =
        <&str>::from(verb.conjugation).starts_with("子音") && verb.conjugation != Conjugation::子音動詞ラ行イ形;
    let spelled = |word: &str| Some(endings.respell(word, verb.conjugation, Form::基本形, Form::命令形)? + "る");
    let lemma = spelled(&verb.lemma).filter(|_| is_plain_verb(verb) && is_consonant)?;
    let potential = derived(lemma, spelled(&verb.standard)?, spelled(&verb.reading)?, verb.prior.saturating_add(1500));
    Some(Headword {
        pos: Pos::動詞,
        conjugation: Conjugation::母音動詞,
        potential_of: verb.standard.clone(),
        ..potential
    })
}

/// わかん of わかんない.
fn clipped(verb: &Headword) -> Option<Headword> {
    let stem = verb
        .lemma
        .strip_suffix('る')
        .filter(|_| ["分かる", "変わる", "堪る", "入る"].contains(&&*verb.standard) && verb.irregular.is_empty())?;
    let reading = CompactString::from(verb.reading.strip_suffix('る')?) + "ん";
    Some(Headword { irregular: CompactString::from(stem) + "ん", reading, form: Form::未然形, ..verb.clone() })
}

/// Living things, food and mimetic words are often written in katakana: カブトムシ, ボサボサ.
fn in_katakana(word: &Headword) -> Option<Headword> {
    let kinds = [Category::Animal, Category::Plant, Category::Food, Category::BodyPart];
    let suits = word.pos == Pos::副詞 || kinds.into_iter().any(|kind| word.categories.contains(kind));
    let is_hiragana = word.lemma.chars().all(|character| Script::of(character) == Script::Hiragana);
    if !suits
        || !is_hiragana
        || word.lemma.chars().count() < 3
        || (word.pos == Pos::副詞 && word.lemma != word.standard)
    {
        return None;
    }
    let lemma = word.lemma.chars().filter_map(|character| char::from_u32(character as u32 + 0x60)).collect();
    Some(Headword { lemma, origin: Origin::Derived, prior: 7500, ..word.clone() })
}

/// A headword without tags.
pub fn derived(lemma: CompactString, standard: CompactString, reading: CompactString, prior: i16) -> Headword {
    let (representative, representative_reading) = (standard.clone(), reading.clone());
    let origin = Origin::Derived;
    Headword { lemma, reading, standard, representative, representative_reading, origin, prior, ..Headword::default() }
}
