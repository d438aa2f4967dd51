//! Labelled pairs with their evidence.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use serde::Serialize;
use tsugi_analyze::{analyzer::Analyzer, format::knp::document_id};
use tsugi_core::{Configuration, Entry, Relations, hash};
use tsugi_extract::{Evidence, Gatherer, Label, Resources, models::features::Question};
use tsugi_input::{Format, ListedPair, Source};

use super::treebank;

/// A pair of a list, with its label.
pub struct LabelledPair {
    /// The pair.
    pub pair: ListedPair,
    label: Label,
    /// Whether it comes from a treebank, and not from a list.
    is_derived: bool,
    /// The pair as it was mined, whose examples stand in for support that the list does not give.
    pub mined: Option<Entry>,
}

impl LabelledPair {
    /// The pairs of some lists, each of which must have a label, and those that the tags of KNP files give.
    pub fn read(sources: &[Source], analyzer: &Analyzer) -> Result<Vec<LabelledPair>> {
        let mut pairs = Vec::new();
        for source in sources {
            if source.format() == Format::Knp {
                let derived = |(pair, label)| LabelledPair { pair, label, is_derived: true, mined: None };
                pairs.extend(treebank::pairs(source, analyzer)?.into_iter().map(derived));
                continue;
            }
            for pair in source.pairs()? {
                let pair = pair?;
                let missing = || Err(anyhow!("the pair has no `shared` label; write φ where nothing is shared"));
                match pair.shared.as_deref().map_or_else(missing, str::parse) {
                    Ok(label) => pairs.push(LabelledPair { pair, label, is_derived: false, mined: None }),
                    Err(error) => source.reject(pair.line, error)?,
                }
            }
        }
        Ok(pairs)
    }

    /// What keeps pairs in one fold: the document, for an id like `SENTENCE:PHRASE:PHRASE`, and otherwise the events.
    fn group(&self) -> u64 {
        match self.pair.id.to_string().split(':').collect::<Vec<_>>()[..] {
            [sentence, _, _] => hash(document_id(sentence)),
            _ => hash([&*self.pair.first, &self.pair.second].join("\t")),
        }
    }

    fn example(&self, gatherer: &mut Gatherer) -> Result<Example> {
        let pair = &self.pair;
        let events = [gatherer.read(&pair.first)?, gatherer.read(&pair.second)?];
        let mut relations = Relations::default();
        pair.relation.into_iter().for_each(|relation| relations[relation] = 1);
        let evidence = match &self.mined {
            Some(entry) if pair.support.is_empty() => gatherer.gather_entry(entry)?,
            _ => gatherer.gather(events.clone(), pair.support.iter().map(String::as_str), relations),
        };
        let is_supported = !pair.support.is_empty() && !self.is_derived || self.mined.is_some();
        Ok(Example {
            group: self.group(),
            label: self.label.clone(),
            gold: self.label.standard_configurations(),
            question: match pair.support.len() {
                _ if self.is_derived => Question::Neighbours,
                1 => Question::Occurrence,
                _ => Question::Typical,
            },
            evidence,
            unsupported: is_supported.then(|| gatherer.gather(events, [], Relations::default())),
        })
    }
}

pub(super) struct Example {
    pub group: u64,
    pub label: Label,
    /// The standard configuration set.
    pub gold: Vec<Configuration>,
    /// What the label answers.
    pub question: Question,
    pub evidence: Evidence,
    /// The same pair without its support, if it has any.
    pub unsupported: Option<Evidence>,
}

/// Labelled pairs that have been analysed.
pub struct Labelled {
    pub(super) examples: Vec<Example>,
    /// Those of treebanks, which the network learns from and nothing is scored on.
    pub(super) derived: Vec<Example>,
}

/// How much of some labelled pairs the frames and the support cover.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Coverage {
    /// The pairs.
    pub pairs: usize,
    /// Those that have support sentences.
    pub supported: usize,
    /// The distinct predicates.
    pub predicates: usize,
    /// Those that have no frame in the first knowledge base.
    pub without_own_frames: usize,
    /// Those that have none in any.
    pub without_frames: usize,
}

impl Labelled {
    /// Analyses the pairs and their support.
    pub fn new(pairs: &[LabelledPair], resources: &Resources) -> Result<Labelled> {
        let examples = pairs.par_iter().map_init(|| resources.gatherer(), |gatherer, pair| pair.example(gatherer));
        let examples = examples.collect::<Result<Vec<_>>>()?.into_iter();
        let (derived, examples) = examples.partition(|example| example.question == Question::Neighbours);
        Ok(Labelled { examples, derived })
    }

    /// What the frames and the support cover.
    pub fn coverage(&self) -> Coverage {
        let events = self.examples.iter().flat_map(|example| example.evidence.events());
        let events: BTreeMap<_, _> = events.map(|event| (&event.predicate().frame_word, event)).collect();
        Coverage {
            pairs: self.examples.len(),
            supported: self.examples.iter().filter(|example| example.unsupported.is_some()).count(),
            predicates: events.len(),
            without_own_frames: events.values().filter(|event| !event.has_own_frames()).count(),
            without_frames: events.values().filter(|event| !event.has_frames()).count(),
        }
    }
}
