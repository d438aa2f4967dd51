//! From a query that has no entries to the nearest events that have some.

use anyhow::Result;
use compact_str::{CompactString, format_compact};
use tsugi_analyze::clause::EventReader;
use tsugi_ingest::association::Words;
use tsugi_store::KnowledgeBase;
use tsugi_thesaurus::Thesaurus;

use super::{
    Hit, Match,
    neighbours::Neighbours,
    options::Side,
    query::{Query, names},
};
use crate::Toolkit;

/// The most events that stand in for one query.
const STAND_INS: usize = 8;

/// Events with how each relates to a query, the nearest first.
type StandIns = Vec<(Match, CompactString)>;

pub struct Backoff<'t> {
    pub reader: EventReader,
    pub(super) kb: &'t KnowledgeBase,
    pub(super) thesaurus: &'t Thesaurus,
    pub(super) neighbours: Neighbours,
    /// The words of the starter if it backs up the knowledge base, since it knows more of them, or else its own.
    pub(super) words: Words,
}

impl<'t> Backoff<'t> {
    pub fn new(toolkit: &'t Toolkit) -> Result<Backoff<'t>> {
        Ok(Backoff {
            reader: EventReader::new(toolkit.analyzer()?.worker()),
            kb: toolkit.knowledge_base()?,
            thesaurus: toolkit.thesaurus()?,
            neighbours: Neighbours::default(),
            words: Words::new(toolkit.backoff()?.map_or_else(|| toolkit.knowledge_base(), Ok)?),
        })
    }

    /// The event that a text is taken for.
    pub(super) fn query(&mut self, text: &str) -> Option<Query> {
        self.reader.event(text).map(|predicate| Query::new(&predicate, self.thesaurus))
    }

    /// The entry of the nearest pair of events.
    pub fn pair(&mut self, first: &str, second: &str) -> Result<Option<Hit<'t>>> {
        let mut with_own = |text: &str, side| -> Result<StandIns> {
            let near = self.query(text).map(|query| self.stand_ins(&query, side, Match::SimilarNoun)).transpose()?;
            Ok([(Match::Exact, text.into())].into_iter().chain(near.into_iter().flatten()).collect())
        };
        let (firsts, seconds) = (with_own(first, Side::First)?, with_own(second, Side::Second)?);
        self.nearest_pair(&firsts, &seconds)
    }

    fn nearest_pair(&self, firsts: &StandIns, seconds: &StandIns) -> Result<Option<Hit<'t>>> {
        let mut pairs: Vec<_> = firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))).collect();
        pairs.sort_by_key(|(a, b)| (a.0.max(b.0), a.0.min(b.0)));
        for ((one, first), (other, second)) in pairs {
            if let Some(entry) = self.kb.pair(first, second)? {
                return Ok(Some(Hit { entry, how: *one.max(other), matched: format_compact!("{first} → {second}") }));
            }
        }
        Ok(None)
    }

    /// The names of a noun, from its dictionary form to its widest class.
    pub(super) fn nouns(&mut self, text: &str) -> StandIns {
        let words = &self.reader.sentence(text).content;
        words.last().map_or_else(Vec::new, |head| names(&words.concat(), head, self.thesaurus).0)
    }

    /// The events that have entries and may answer for a query, none farther from it than `farthest`.
    pub(super) fn stand_ins(&mut self, query: &Query, side: Side, farthest: Match) -> Result<StandIns> {
        let mut events = Vec::new();
        let whole = (Match::Form, query.printed.clone());
        for (how, event) in [whole].into_iter().chain(query.generalisations()) {
            if !side.entries(self.kb, &event)?.is_empty() {
                events.push((how, 1.0, event));
            }
        }
        for neighbour in &*self.neighbours.of(&query.predicate, side, self.kb, self.thesaurus)? {
            let nearness = neighbour.nearness(query, self.thesaurus);
            events.extend(nearness.map(|(how, closeness)| (how, closeness, neighbour.printed.clone())));
        }
        events.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        let mut nearest = StandIns::new();
        for (how, _, event) in events {
            if how <= farthest && nearest.len() < STAND_INS && nearest.iter().all(|(_, known)| *known != event) {
                nearest.push((how, event));
            }
        }
        Ok(nearest)
    }
}
