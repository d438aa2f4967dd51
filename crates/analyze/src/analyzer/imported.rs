//! Representative forms for words that another tool or a treebank has tagged.

use tsugi_core::normalize;

use super::{
    Analyzer,
    lexicon::{Headword, Lexicon, Origin},
    parser::Parser,
    senses,
    words::Reading,
};
use crate::{Pos, Sentence, SubPos, Word};

impl Analyzer {
    /// Fills in the representative forms and categories of words that a corpus has tagged, and changes nothing else.
    pub fn look_up(&self, sentence: &mut Sentence) {
        let (mut tokens, mut ambiguous) = (Vec::new(), Vec::new());
        let tagged = sentence.words.clone();
        for (at, word) in tagged.iter().enumerate() {
            let reading = self.reading_of(word, sentence.surface(word));
            sentence.words[at] = Word { bytes: word.bytes.clone(), ..reading.word };
            tokens.push(reading.token);
            if reading.homophones.compete() {
                ambiguous.push((at, reading.homophones));
            }
        }
        let mut parser = Parser::default();
        parser.read(&tokens, sentence);
        senses::decide(self, &ambiguous, &parser.units, sentence);
        for (word, tagged) in sentence.words.iter_mut().zip(tagged) {
            let Word { representative, representative_reading, potential_of, categories, .. } = std::mem::take(word);
            *word = Word { representative, representative_reading, potential_of, categories, ..tagged };
        }
    }

    fn reading_of(&self, word: &Word, surface: &str) -> Reading {
        let units = |text: &str| normalize(text).encode_utf16().collect::<Vec<_>>();
        let lexicons = || self.user.iter().chain([&self.lexicon]);
        let surface = units(surface);
        let by_surface = lexicons().find_map(|lexicon| self.find(lexicon, word, &surface));
        let found = by_surface.or_else(|| lexicons().find_map(|lexicon| self.find(lexicon, word, &units(&word.lemma))));
        found.unwrap_or_else(|| {
            let Word { pos, subpos, conjugation, .. } = *word;
            let tags = Headword { pos, subpos, conjugation, origin: Origin::Unknown, ..Headword::default() };
            Reading::of_unknown(tags, &word.lemma, word.form, &surface, self)
        })
    }

    /// The sense, among those of a spelling, that agrees best with a word.
    fn find(&self, lexicon: &Lexicon, word: &Word, spelling: &[u16]) -> Option<Reading> {
        let lemma = normalize(&word.lemma);
        let is_name = |subpos| matches!(subpos, SubPos::人名 | SubPos::地名 | SubPos::組織名 | SubPos::固有名詞);
        let entries = lexicon.entries_of(spelling).iter();
        let senses =
            entries.flat_map(|&entry| lexicon.senses(entry).map(move |index| (entry, lexicon.headword(index))));
        let (entry, headword) = senses
            .filter(|(_, sense)| sense.lemma == lemma && (sense.pos == word.pos || word.pos == Pos::未定義語))
            .filter(|(_, sense)| is_name(sense.subpos) == is_name(word.subpos))
            .min_by_key(|(entry, sense)| {
                let misread = sense.reading_in(word.form, lexicon.endings()) != word.reading;
                (sense.conjugation != word.conjugation, sense.subpos != word.subpos, misread, entry.form() != word.form)
            })?;
        Some(if headword.has_homophones() {
            Reading::of_entry(lexicon, entry, spelling, self)
        } else {
            Reading::of(&headword, entry.form(), spelling, self)
        })
    }
}
