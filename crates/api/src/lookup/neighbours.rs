//! The events of the knowledge base that have the query's predicate, and how near each is to the query.

use std::sync::Arc;

use anyhow::Result;
use compact_str::{CompactString, ToCompactString};
use foldhash::{HashMap, HashSet};
use tsugi_core::Event;
use tsugi_store::KnowledgeBase;
use tsugi_thesaurus::{NounId, Thesaurus};

use super::{Match, options::Side, query::Query};

/// How many of a predicate's best entries are read.
const SCANNED: usize = 2000;
/// The most events that are remembered.
const REMEMBERED: usize = 100_000;
/// The least cosine at which one noun answers for another.
const SIMILAR: f32 = 0.55;

/// An event of the knowledge base.
pub struct Neighbour {
    pub event: Event,
    pub printed: CompactString,
    /// Its arguments in the thesaurus.
    nouns: Vec<Option<NounId>>,
}

impl Neighbour {
    /// How it can answer for a query, if it can, and how close it is from 0 to 1.
    pub fn nearness(&self, query: &Query, thesaurus: &Thesaurus) -> Option<(Match, f32)> {
        let arguments = || self.event.arguments.iter().zip(&self.nouns);
        let has_all = query
            .cores()
            .all(|core| arguments().any(|((case, noun), _)| core.cases.contains(case) && *noun == core.names[0].1));
        if has_all && self.event.arguments.len() > query.cores().count() {
            return Some((Match::MoreArguments, 1.0));
        }
        let similarity = self.similarity(query, thesaurus);
        (similarity >= SIMILAR).then_some((Match::SimilarNoun, similarity))
    }

    /// The cosine of its closest argument with the query's core argument in the same case.
    pub fn similarity(&self, query: &Query, thesaurus: &Thesaurus) -> f32 {
        let closest = self.event.arguments.last().zip(self.nouns.last());
        let cosine = closest.and_then(|((case, _), noun)| {
            let core = query.cores().find(|core| core.cases.contains(case))?;
            Some(thesaurus.similarity(core.noun?, (*noun)?))
        });
        cosine.unwrap_or(0.0)
    }
}

/// The events of the predicates that were asked about lately.
#[derive(Default)]
pub struct Neighbours {
    events: HashMap<(Side, CompactString), Arc<[Neighbour]>>,
    remembered: usize,
}

impl Neighbours {
    /// The events with a predicate, in the order of their best entries.
    pub fn of(
        &mut self,
        predicate: &str,
        side: Side,
        kb: &KnowledgeBase,
        thesaurus: &Thesaurus,
    ) -> Result<Arc<[Neighbour]>> {
        let key = (side, predicate.into());
        if let Some(events) = self.events.get(&key) {
            return Ok(events.clone());
        }
        let mut seen = HashSet::default();
        let mut events = Vec::new();
        for entry in side.entries_of_predicate(kb, predicate)?.take(SCANNED) {
            let event = side.event(&entry?)?;
            let printed = event.to_compact_string();
            if seen.insert(printed.clone()) {
                let nouns = event.arguments.iter().map(|(_, noun)| thesaurus.noun_or_head(noun)).collect();
                events.push(Neighbour { event, printed, nouns });
            }
        }
        if self.remembered > REMEMBERED {
            *self = Neighbours::default();
        }
        self.remembered += 1 + events.len();
        Ok(self.events.entry(key).or_insert(events.into()).clone())
    }
}
