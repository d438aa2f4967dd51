//! An event or a few sentences, as `score` reads them.

use compact_str::CompactString;
use tsugi_analyze::{Predicate, clause::EventReader, format::sentences};

use super::Terms;

/// The most words that are taken of a text.
const WORDS: usize = 64;

/// The words and the main clause of a text.
#[derive(Default)]
pub struct Text {
    /// Its distinct words.
    pub words: Vec<CompactString>,
    /// Its last main clause, and which of the words is that clause's predicate.
    pub main: Option<(Predicate, CompactString)>,
}

impl Text {
    /// Analyses a text.
    pub fn read(text: &str, reader: &mut EventReader) -> Text {
        let mut read = Text::default();
        for range in sentences(text) {
            let sentence = &text[range];
            // The tagger has learned from sentences, which end in a full stop.
            let stop = if sentence.ends_with(char::is_alphanumeric) { "。" } else { "" };
            let structure = reader.sentence(&[sentence, stop].concat());
            for word in Terms(structure).all() {
                if read.words.len() < WORDS && !read.words.iter().any(|known| known == word) {
                    read.words.push(word.into());
                }
            }
            let main = structure.main.map(|main| &structure.predicates[main]);
            let word = main.and_then(|main| Terms(structure).clause(main).next());
            read.main = main.cloned().zip(word.map(CompactString::from)).or(read.main);
        }
        read
    }
}
