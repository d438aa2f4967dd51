//! Answers for an event that no entry is about, from entries about events like it.
//!
//! The predicate alone would mislead: what follows 刀を抜く does not follow 朝食を抜く. So an entry has to suit the
//! query's noun too, by the company that the words keep in the corpus.

use anyhow::Result;
use compact_str::{CompactString, ToCompactString};
use tsugi_core::Event;
use tsugi_ingest::association::Word;

use super::{
    Backoff, Hit, Match, Options,
    options::Side,
    query::{Filler, Query},
};

/// How many of the best entries of a predicate, and of a noun, are read.
const SCANNED: usize = 400;
/// The most entries that are taken. They are shown by their own scores, so more would bury the fittest.
const TAKEN: usize = 3;
/// A predicate in this share of all sentences has too many senses to answer for any noun.
const COMMON: f32 = 0.001;
/// The least fitness of an answer. It and its weights were chosen by reading the answers to `evaluation/tuning-*`.
const FITTING: f32 = 0.55;

impl<'t> Backoff<'t> {
    /// The entries that suit a query best, among those with its predicate or its noun.
    pub(super) fn analogies(&self, query: &Query, side: Side, options: &Options) -> Result<Vec<Hit<'t>>> {
        let core = query.cores().next();
        let noun = match core {
            Some(core) => self.first_word(core.nouns())?,
            None => None,
        };
        let predicate = self.first_word(spellings(&query.predicate))?;
        let narrowness = predicate.as_ref().map_or(1.0, |word| COMMON / (COMMON + word.share));
        let with_noun = core.map(|core| self.kb.with_noun(&core.names[0].1)).transpose()?;
        let entries = side.entries_of_predicate(self.kb, &query.predicate)?.take(SCANNED);
        let mut found: Vec<(f32, Hit)> = Vec::new();
        for entry in entries.chain(with_noun.into_iter().flatten().take(SCANNED)) {
            let entry = entry?;
            if !options.keeps(&entry) || found.iter().any(|(_, hit)| hit.entry.number == entry.number) {
                continue;
            }
            let event = side.event(&entry)?;
            let (how, likeness) = if event.predicate != query.predicate {
                if !core.is_some_and(|core| says_the_same(&event, core, &query.predicate)) {
                    continue;
                }
                (Match::Paraphrase, 0.8)
            } else if let (Some((case, theirs)), Some(core)) = (event.arguments.last(), core) {
                if !core.cases.contains(case) {
                    continue;
                }
                let pair = core.noun.zip(self.thesaurus.noun_or_head(theirs));
                let similarity = pair.map_or(0.0, |(own, theirs)| self.thesaurus.similarity(own, theirs));
                let related = self.relatedness(noun.as_ref(), [theirs.as_str()])?;
                (Match::SimilarNoun, 0.5 * similarity + 0.7 * related + 0.3 * narrowness - 0.25)
            } else {
                (Match::Predicate, 0.15 + 0.55 * narrowness)
            };
            let answer = side.other().event(&entry)?;
            let words = answer.arguments.iter().map(|(_, noun)| noun.as_str()).chain(spellings(&answer.predicate));
            let fitness =
                likeness + self.relatedness(noun.as_ref(), words)? + 0.04 * (entry.score.unwrap_or(8.0) - 8.0);
            if fitness >= FITTING && answer.to_compact_string() != query.printed {
                found.push((fitness, Hit { entry, how, matched: event.to_compact_string() }));
            }
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(found.into_iter().take(TAKEN).map(|(_, hit)| hit).collect())
    }

    /// The first of some words that a corpus knows.
    fn first_word<'w>(&self, words: impl IntoIterator<Item = &'w str>) -> Result<Option<Word<'_>>> {
        let known = words.into_iter().find_map(|word| self.words.get(word).transpose());
        known.transpose()
    }

    /// How close the closest of some words is to a noun.
    fn relatedness<'w>(&self, noun: Option<&Word>, words: impl IntoIterator<Item = &'w str>) -> Result<f32> {
        let Some(noun) = noun else { return Ok(0.0) };
        let mut words = words.into_iter().filter_map(|word| self.words.get(word).transpose());
        words.try_fold(0.0, |most: f32, word| Ok(most.max(noun.relatedness(&word?))))
    }
}

/// A predicate, and its verbal noun.
fn spellings(predicate: &str) -> impl Iterator<Item = &str> {
    [predicate].into_iter().chain(predicate.strip_suffix("する"))
}

/// Whether an event has the query's noun in its case, and another form of its predicate: 膝が痛い for 膝が痛む.
fn says_the_same(event: &Event, core: &Filler, predicate: &str) -> bool {
    let stem = |predicate: &str| -> CompactString { predicate.chars().take_while(|&c| c >= '一').collect() };
    let has_noun = event.arguments.iter().any(|(case, noun)| core.cases.contains(case) && *noun == core.names[0].1);
    has_noun
        && !stem(predicate).is_empty()
        && stem(predicate) == stem(&event.predicate)
        && predicate.ends_with("ない") == event.predicate.ends_with("ない")
}
