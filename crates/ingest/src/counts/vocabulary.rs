//! How often each word occurs, and whether more than one document has it.

use anyhow::Result;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use tsugi_core::hash;
use tsugi_flow::{Output, Sides, Stage};

use super::tally::{self, Count, Tally};
use crate::{
    Collector, Observation,
    plan::{Context, VOCABULARY, WORD_COUNTS},
};

/// The most words that the side table holds.
const CAP: usize = 900_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct WordCount {
    count: u64,
    /// The lowest and highest of the documents that have the word, which differ if there are two.
    documents: [u32; 2],
}

impl WordCount {
    fn is_shared(&self) -> bool {
        self.documents[0] != self.documents[1]
    }
}

impl Count for WordCount {
    fn merge(&mut self, other: WordCount) {
        self.count += other.count;
        self.documents = [self.documents[0].min(other.documents[0]), self.documents[1].max(other.documents[1])];
    }

    fn rank(&self) -> Option<u64> {
        (self.count > 1 || self.is_shared()).then_some(self.count)
    }
}

pub struct WordCollector(Tally<WordCount>);

impl Default for WordCollector {
    fn default() -> WordCollector {
        WordCollector(Tally::new(WORD_COUNTS))
    }
}

impl Collector for WordCollector {
    fn collect(&mut self, sentence: &Observation, output: &mut dyn Output) -> Result<()> {
        let documents = [sentence.documents.first(), sentence.documents.last()];
        let documents = documents.map(|document| document.map_or(0, |hash| (hash >> 32) as u32));
        let structure = sentence.structure;
        let predicates = structure.predicates.iter();
        let arguments = predicates.clone().flat_map(|predicate| &predicate.arguments).map(|argument| &argument.noun);
        let genitives = structure.genitives.iter().flat_map(|phrase| [&phrase.modifier, &phrase.head]);
        let mut words: Vec<u64> = (structure.content.iter())
            .chain(predicates.flat_map(|predicate| [&predicate.printed, &predicate.frame_word]))
            .chain(arguments.chain(genitives).flat_map(|noun| [&noun.compound, &noun.head]))
            .map(hash)
            .collect();
        words.sort_unstable();
        words.dedup();
        words.into_iter().for_each(|word| self.0.add(word, WordCount { count: 1, documents }));
        self.0.flush_if_full(output)
    }

    fn flush(&mut self, output: &mut dyn Output) -> Result<()> {
        self.0.flush(output)
    }
}

pub fn open(_context: &Context, _sides: &dyn Sides) -> Result<Box<dyn Stage>> {
    Ok(tally::sum::<WordCount>(VOCABULARY))
}

/// The commonest words of the corpus: content words, compound nouns and printed predicates.
pub struct Vocabulary {
    /// The number of sentences, and whether they are in more than one document.
    words: HashMap<u64, (u32, bool)>,
    private: bool,
}

impl Vocabulary {
    /// Loads the [`VOCABULARY`] side table.
    pub fn load(context: &Context, sides: &dyn Sides) -> Result<Vocabulary> {
        let keep = |word: WordCount| (word.count.try_into().unwrap_or(u32::MAX), word.is_shared());
        Ok(Vocabulary { words: tally::load(sides, VOCABULARY, CAP, keep)?, private: !context.settings.examples })
    }

    /// The number of distinct sentences that have a word; 0 for one too rare to be listed.
    pub fn count(&self, word: &str) -> u64 {
        self.words.get(&hash(word)).map_or(0, |&(count, _)| count.into())
    }

    /// Whether a word may be written to the file. Without examples, no word that only one document has may be.
    pub fn may_store(&self, word: &str) -> bool {
        !self.private || self.words.get(&hash(word)).is_some_and(|&(_, shared)| shared)
    }
}
