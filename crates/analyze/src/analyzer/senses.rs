//! Which of its homophones a word in kana is.

use tsugi_core::Categories;

use super::{
    Analyzer, Unit,
    lexicon::{Entry, Headword, Lexicon},
    words::Reading,
};
use crate::{Pos, Sentence, SubPos};

/// A sense with this share of a spelling, out of 255, is taken unless the context speaks for another.
const USUAL_SHARE: u8 = 215;
const MOST: usize = 6;

impl Headword {
    /// Whether it is a content word in kana, whose sense its spelling does not give.
    pub fn has_homophones(&self) -> bool {
        let is_common_noun = matches!(self.subpos, SubPos::普通名詞 | SubPos::サ変名詞 | SubPos::時相名詞);
        (is_common_noun || matches!(self.pos, Pos::動詞 | Pos::形容詞)) && self.is_kana()
    }

    /// Whether it is what its kana nearly always means.
    pub fn is_usual_sense(&self) -> bool {
        self.share >= USUAL_SHARE
    }
}

/// The likeliest senses of a surface, the likeliest first.
#[derive(Clone, Copy, Default)]
pub(super) struct Homophones {
    count: u8,
    has_usual: bool,
    headwords: [u32; MOST],
    keys: [u32; MOST],
}

impl Homophones {
    /// The senses of all the entries of a surface that could stand where `entry` does: はって is 貼る, 張る or 這う.
    /// Also gives the senses of `entry` itself.
    pub fn of(lexicon: &Lexicon, entry: Entry, surface: &[u16]) -> (Homophones, Vec<Headword>) {
        let own: Vec<Headword> = lexicon.senses(entry).map(|index| lexicon.headword(index)).collect();
        let alike = lexicon.entries_of(surface).iter().filter(|other| other.form() == entry.form());
        let mut senses: Vec<(usize, Headword)> = alike
            .flat_map(|&other| lexicon.senses(other))
            .map(|index| (index, lexicon.headword(index)))
            .filter(|(_, sense)| sense.pos == own[0].pos && sense.has_homophones())
            .collect();
        let is_own = |index: &usize| lexicon.senses(entry).contains(index);
        senses.sort_by_key(|(index, sense)| (!is_own(index), u8::MAX - sense.share));
        // The inflection may rule out senses that the lemma has elsewhere: かえます is not 帰る.
        let same_lemma = senses.iter().filter(|(_, sense)| sense.lemma == own[0].lemma);
        let likeliest = same_lemma.min_by_key(|(_, sense)| u8::MAX - sense.share).map(|(index, _)| *index);
        senses.sort_by_key(|(index, _)| Some(*index) != likeliest);
        // The tagger cannot tell a rare lemma from its rivals: はって is not 這う for being tagged はう.
        let is_rival = |sense: &Headword| sense.lemma != own[0].lemma && sense.frequency + 2 >= own[0].frequency;
        let is_sure = own[0].id != 0 || !senses.iter().any(|(_, sense)| is_rival(sense));
        let has_usual = is_sure && senses.first().is_some_and(|(_, sense)| sense.is_usual_sense());
        let mut homophones = Homophones { has_usual, ..Homophones::default() };
        for (index, sense) in &senses {
            let (at, key) = (usize::from(homophones.count), sense.key());
            if at < MOST && !homophones.keys[..at].contains(&key) {
                (homophones.headwords[at], homophones.keys[at]) = (*index as u32, key);
                homophones.count += 1;
            }
        }
        (homophones, own)
    }

    /// The headword that the surface nearly always is.
    pub fn usual(&self) -> Option<usize> {
        self.has_usual.then_some(self.headwords[0] as usize)
    }

    /// Whether the context has anything to decide.
    #[inline]
    pub fn compete(&self) -> bool {
        self.count > u8::from(self.has_usual)
    }
}

/// A headword that keeps its kana, and only what holds for all its senses.
pub(super) fn undecided(headword: Headword, senses: &[Headword]) -> Headword {
    let categories = senses.iter().fold(headword.categories.0, |bits, sense| bits & sense.categories.0);
    let is_potential = senses.iter().all(|sense| sense.potential_of == headword.potential_of);
    Headword {
        standard: headword.lemma.clone(),
        representative: headword.lemma.clone(),
        potential_of: if is_potential { headword.potential_of.clone() } else { Default::default() },
        categories: Categories(categories),
        ..headword
    }
}

/// Gives ambiguous words the sense that raw text spells out beside the same neighbour, where one is well ahead.
pub(super) fn decide(analyzer: &Analyzer, ambiguous: &[(usize, Homophones)], units: &[Unit], sentence: &mut Sentence) {
    for &(at, homophones) in ambiguous {
        let number = units.partition_point(|unit| unit.words.end <= at);
        let Some(unit) = units.get(number).filter(|unit| unit.content_at == at) else { continue };
        let head_of = |number: usize| sentence.bunsetsu[number].head.map(|head| head.index);
        // A predicate is told by its closest argument, and a noun by what it modifies.
        let (other, link) = if sentence.words[at].pos == Pos::名詞 {
            (head_of(number).and_then(|head| units.get(head)), Some(unit))
        } else {
            let nearby = (number.saturating_sub(3)..number).rev();
            let mut arguments = nearby.filter(|&other| head_of(other) == Some(number)).map(|other| &units[other]);
            let closest = arguments.find(|argument| argument.has_particle());
            (closest, closest)
        };
        let (Some(other), Some(link)) = (other, link.filter(|unit| unit.has_particle())) else {
            continue;
        };
        let magnitude = |key: u32| {
            let (modifier, head) =
                if other.words.start > at { (key, other.content.key) } else { (other.content.key, key) };
            analyzer.preferences.get([modifier, link.link(), head]).magnitude
        };
        let mut magnitudes = [0; MOST];
        for (slot, &key) in magnitudes.iter_mut().zip(&homophones.keys[..homophones.count.into()]) {
            *slot = magnitude(key);
        }
        let best = (0..MOST).rev().max_by_key(|&sense| magnitudes[sense]).unwrap_or(0);
        let lead = std::mem::take(&mut magnitudes[best]).saturating_sub(magnitudes.into_iter().max().unwrap_or(0));
        if lead < 2 || (homophones.has_usual && best == 0) {
            continue;
        }
        let word = &mut sentence.words[at];
        let headword = analyzer.lexicon.headword(homophones.headwords[best] as usize);
        let sense = Reading::of(&headword, word.form, &[], analyzer).word;
        *word = crate::Word { bytes: word.bytes.clone(), reading: std::mem::take(&mut word.reading), ..sense };
    }
}
