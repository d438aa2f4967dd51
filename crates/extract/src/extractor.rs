//! From evidence to a finished entry.

use anyhow::Result;
use tsugi_analyze::analyzer::Analyzer;
use tsugi_core::{Configuration, Entry, Participant};
use tsugi_store::{KnowledgeBase, model::Model};
use tsugi_thesaurus::Thesaurus;

use crate::{
    Evidence, Gatherer, Method, Resources, is_private,
    models::{
        self, SAME_SUBJECT, Weights,
        features::Features,
        paper::{Candidates, Table},
    },
    participants::Naming,
};

/// The most support sentences that an entry keeps.
pub const MOST_EXAMPLES: usize = 5;

/// A longer sentence is no use as an example.
const LONGEST_EXAMPLE: usize = 1200;

/// How much less an answer is trusted for each predicate that no frame describes.
const UNKNOWN_PREDICATE: f64 = 0.75;

/// The shared arguments of a pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    /// The links.
    pub shared: Configuration,
    /// The probability that they are exactly right.
    pub probability: f32,
}

/// What an entry may keep of its support sentences.
#[derive(Clone, Copy)]
pub enum Disclosure<'a> {
    /// A few that hold no address or long number, and their nouns.
    Examples,
    /// No sentence, and only the nouns that this function allows.
    Nouns(&'a dyn Fn(&str) -> bool),
}

/// A shared-argument model with its resources. Threads share it, and each has its own [`Gatherer`].
pub struct Extractor {
    resources: Resources,
    pub(crate) weights: Weights,
    pub(crate) method: Method,
}

impl Extractor {
    /// Reads a `shared` model in place. Each knowledge base backs up the frames of the one before it.
    pub fn new(
        model: &Model,
        analyzer: Analyzer,
        thesaurus: Thesaurus,
        frames: Vec<KnowledgeBase>,
    ) -> Result<Extractor> {
        let weights = Weights::new(model)?;
        Ok(Extractor { resources: Resources::new(analyzer, thesaurus, frames), method: weights.method()?, weights })
    }

    /// Uses another method than the model's own.
    #[must_use]
    pub fn with_method(self, method: Method) -> Extractor {
        Extractor { method, ..self }
    }

    /// The method in use.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The buffers for one thread.
    pub fn gatherer(&self) -> Gatherer<'_> {
        self.resources.gatherer()
    }

    /// Finds the shared arguments of a pair.
    pub fn answer(&self, evidence: &Evidence) -> Answer {
        let parameters = self.weights.parameters();
        let (shared, probability) = if self.method == Method::Network {
            let (network, calibration) = self.weights.network(evidence.question());
            let (shared, probability) = network.predict(&Features::new(evidence, evidence.question()));
            (shared, models::calibrate(probability, calibration))
        } else if let Some((candidates, weights)) = self.candidates(evidence) {
            let (shared, _) = candidates.predict(weights);
            (shared, candidates.probability(weights, shared))
        } else {
            (SAME_SUBJECT, parameters.majority.into())
        };
        let unknown = evidence.events().iter().filter(|event| !event.has_frames());
        let probability = unknown.fold(probability, |probability, _| probability * UNKNOWN_PREDICATE);
        Answer { shared, probability: rounded(probability) }
    }

    /// The candidate frames and the weights, if the method is one of the paper's models.
    pub(crate) fn candidates(&self, evidence: &Evidence) -> Option<(Candidates, &Table)> {
        let parameters = self.weights.parameters();
        let weights = match self.method {
            Method::Majority | Method::Network => return None,
            Method::Similarity => &parameters.similarity,
            Method::Joint => &parameters.joint,
            Method::Combined => &parameters.combined,
        };
        Some((Candidates::new(evidence, self.method == Method::Combined, |word| self.weights.idf(word)), weights))
    }

    /// Gives an entry its shared arguments and participants, and thins out its examples, which `evidence` was
    /// gathered from.
    pub fn finish(&self, entry: &mut Entry, evidence: &Evidence, disclosure: Disclosure) {
        Answer { shared: entry.shared, probability: entry.probability } = self.answer(evidence);
        entry.examples.truncate(evidence.sentences);
        let private: Vec<_> = entry.examples.iter().map(|example| is_private(&example.text)).collect();
        let may_store = |index: usize, noun: &str| {
            private.get(index) == Some(&false)
                && match disclosure {
                    Disclosure::Examples => true,
                    Disclosure::Nouns(allows) => allows(noun),
                }
        };
        let naming = Naming { evidence, classes: &entry.classes, may_store: &may_store };
        entry.participants = entry.shared.links().map(|link| Participant { link, nouns: naming.nouns(link) }).collect();
        let mut examples: Vec<_> = std::mem::take(&mut entry.examples).into_iter().enumerate().collect();
        if let Disclosure::Examples = disclosure {
            examples.retain(|(index, example)| !private[*index] && example.text.len() <= LONGEST_EXAMPLE);
            // The best example is short, and has the two clauses next to each other.
            examples.sort_by_cached_key(|(index, example)| {
                let occurrence = evidence.occurrences.iter().find(|occurrence| occurrence.index == *index);
                (occurrence.is_none_or(|occurrence| occurrence.distance.abs() > 1), example.text.len() / 90)
            });
            entry.examples.extend(examples.into_iter().take(MOST_EXAMPLES).map(|(_, example)| example));
        }
    }
}

/// A number to three decimal places.
pub(crate) fn rounded(number: impl Into<f64>) -> f32 {
    (libm::round(number.into() * 1000.0) / 1000.0) as f32
}
