//! A passage as windows: a few sentences' words, and which of their clauses follows which.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tsugi_analyze::{Connective, Predicate, Structure};
use tsugi_core::hash;
use tsugi_flow::Output;

use super::{Terms, WINDOWS};
use crate::{PASSAGE_SENTENCES, Passage, record::append};

/// A window ends with the sentence that brings it to this many words.
const WORDS: usize = 22;
/// The most words that are taken of one sentence.
const SENTENCE_WORDS: usize = 60;
/// Windows this many sentences into a document are as likely to be sampled as its first. Later ones are less so, lest a
/// few long works decide what words mean.
const OPENING: f64 = 200.0;

/// The bytes before a window in its record.
pub const PRIORITY: usize = size_of::<u32>();

#[derive(Default, Serialize, Deserialize)]
pub struct Window<'a> {
    #[serde(borrow)]
    pub words: Vec<&'a str>,
    /// Clauses, an earlier then a later: the places in `words` of a clause's terms, and then [`Window::END`].
    pub clauses: Vec<u8>,
}

impl<'a> Window<'a> {
    pub const END: u8 = u8::MAX;

    fn add(&mut self, structure: &'a Structure, before: Option<&'a Structure>) {
        self.words.extend(Terms(structure).all().take(SENTENCE_WORDS));
        let clause = |structure: &'a Structure, index: usize| (Terms(structure), &structure.predicates[index]);
        for pair in &structure.pairs {
            self.add_pair([clause(structure, pair.first), clause(structure, pair.second)]);
        }
        let Some(earlier) = before.and_then(|before| Some(clause(before, before.main?))) else {
            return;
        };
        match (structure.connective, structure.main) {
            (Some(Connective::Follows(_, later)), _) => self.add_pair([earlier, clause(structure, later)]),
            (Some(Connective::Explains), Some(cause)) => self.add_pair([clause(structure, cause), earlier]),
            _ => {}
        }
    }

    fn add_pair(&mut self, pair: [(Terms<'a>, &'a Predicate); 2]) {
        for (terms, predicate) in pair {
            for term in terms.clause(predicate) {
                let place = self.words.iter().rposition(|word| *word == term).unwrap_or(self.words.len());
                if place < Window::END.into() {
                    self.words.extend((place == self.words.len()).then_some(term));
                    self.clauses.push(place as u8);
                }
            }
            self.clauses.push(Window::END);
        }
    }
}

pub fn spread(passage: &Passage, output: &mut dyn Output) -> Result<()> {
    let (mut window, mut value, mut before) = (Window::default(), Vec::new(), None);
    for (position, (_, structure)) in passage.sentences.iter().enumerate() {
        window.add(structure, before.replace(structure));
        if window.words.len() < WORDS && position + 1 < passage.sentences.len() {
            continue;
        }
        value.clear();
        value.extend([0; PRIORITY]);
        append(&mut value, &window);
        let digest = hash(&value);
        // Past a novel's length a document is a collection, whose parts are no less varied than its start.
        let depth = (passage.index.min(10) * PASSAGE_SENTENCES as u64 + position as u64) as f64;
        let priority = (digest >> 40) as f64 * (depth / OPENING).max(1.0).sqrt();
        value[..PRIORITY].copy_from_slice(&(priority as u32).to_be_bytes());
        output.emit(WINDOWS, &[digest as u8], &value)?;
        window.words.clear();
        window.clauses.clear();
    }
    Ok(())
}
