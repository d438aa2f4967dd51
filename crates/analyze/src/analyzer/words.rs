//! Entries of the lexicon to words and tokens.

use compact_str::CompactString;
use tsugi_core::normalize;

use super::{
    Analyzer, Chars, Token,
    lattice::Step,
    lexicon::{Entry, Headword, Lexicon, Origin},
    senses::{Homophones, undecided},
};
use crate::{Form, Pos, Sentence, Word};

/// A word apart from its place in a sentence.
#[derive(Clone, Default)]
pub(super) struct Reading {
    pub word: Word,
    pub token: Token,
    pub homophones: Homophones,
}

impl Reading {
    /// A word in one sense.
    pub fn of(headword: &Headword, form: Form, surface: &[u16], analyzer: &Analyzer) -> Reading {
        let word = Word {
            bytes: 0..0,
            reading: headword.reading_in(form, analyzer.lexicon.endings()),
            lemma: headword.lemma.clone(),
            representative: headword.representative.clone(),
            representative_reading: headword.representative_reading.clone(),
            potential_of: headword.potential_of.clone(),
            pos: headword.pos,
            subpos: headword.subpos,
            conjugation: headword.conjugation,
            form,
            categories: headword.categories,
        };
        let known = !matches!(headword.origin, Origin::Treebank | Origin::Unknown) || headword.id != 0;
        let token = Token::new(headword, form, surface, known, &analyzer.lexicon);
        Reading { word, token, homophones: Homophones::default() }
    }

    /// A word that the lexicon lacks, with the tags of `headword`.
    pub fn of_unknown(headword: Headword, lemma: &str, form: Form, surface: &[u16], analyzer: &Analyzer) -> Reading {
        let lemma = CompactString::from(normalize(lemma));
        let (reading, standard, representative) = (lemma.clone(), lemma.clone(), lemma.clone());
        Reading::of(&Headword { lemma, reading, standard, representative, ..headword }, form, surface, analyzer)
    }

    /// A word in the sense that its spelling alone decides, if any.
    pub fn of_entry(lexicon: &Lexicon, entry: Entry, surface: &[u16], analyzer: &Analyzer) -> Reading {
        let headword = lexicon.headword(entry.headword());
        if headword.origin == Origin::User || !headword.has_homophones() {
            return Reading::of(&headword, entry.form(), surface, analyzer);
        }
        let (homophones, senses) = Homophones::of(lexicon, entry, surface);
        let usual = homophones.usual().map(|index| lexicon.headword(index));
        let headword = usual.unwrap_or_else(|| undecided(headword, &senses));
        Reading { homophones, ..Reading::of(&headword, entry.form(), surface, analyzer) }
    }
}

/// Makes words, and remembers those of recent entries: a few thousand cover nearly all of a text.
#[derive(Default)]
pub struct Words {
    /// For each hash of an entry's number, that number and its place in `recent`.
    slots: Vec<(u32, u32)>,
    recent: Vec<Reading>,
    /// The tokens of the last sentence.
    pub tokens: Vec<Token>,
    /// Its words in kana that have several senses.
    pub(super) ambiguous: Vec<(usize, Homophones)>,
}

impl Words {
    /// Replaces the words of a sentence by those of a path through its characters.
    pub fn fill(&mut self, analyzer: &Analyzer, chars: &Chars, path: &[Step], sentence: &mut Sentence) {
        const SLOTS: usize = 1 << 15;
        const EMPTY: u32 = u32::MAX;
        self.slots.resize(SLOTS, (EMPTY, EMPTY));
        self.tokens.clear();
        self.ambiguous.clear();
        sentence.words.clear();
        for Step { entry: number, units } in path {
            let bytes = chars.offset(units.start)..chars.offset(units.end);
            let (slot, unknown) = (&mut self.slots[number % SLOTS], *number < super::Shape::ENTRIES);
            let fresh;
            let reading = if slot.0 == *number as u32 {
                &self.recent[slot.1 as usize]
            } else {
                let (lexicon, entry) = analyzer.entry(*number);
                let surface = &chars.units[units.clone()];
                if unknown {
                    let (headword, text) = (lexicon.headword(entry.headword()), &sentence.text[bytes.clone()]);
                    fresh = Reading::of_unknown(headword, text, Form::None, surface, analyzer);
                    &fresh
                } else {
                    if slot.1 == EMPTY {
                        slot.1 = self.recent.len() as u32;
                        self.recent.push(Reading::default());
                    }
                    slot.0 = *number as u32;
                    self.recent[slot.1 as usize] = Reading::of_entry(lexicon, entry, surface, analyzer);
                    &self.recent[slot.1 as usize]
                }
            };
            if reading.homophones.compete() {
                self.ambiguous.push((self.tokens.len(), reading.homophones));
            }
            self.tokens.push(reading.token);
            let word = sentence.words.push_mut(Word { bytes, ..reading.word.clone() });
            let surface = &sentence.text[word.bytes.clone()];
            if word.pos == Pos::特殊 && word.lemma != surface {
                (word.lemma, word.reading) = (surface.into(), surface.into());
            }
        }
    }
}
