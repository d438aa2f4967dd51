//! What to look for, and which entries to keep.

use serde::Deserialize;
use strum::EnumString;
use tsugi_core::{Event, Relation};
use tsugi_store::{Entries, EntryRef, KnowledgeBase, Result};

use super::Hit;

/// What the query stands for.
///
/// ```
/// use tsugi_api::lookup::{Options, Role};
/// let one_pair = Options { role: Role::Then("寝る".into()), ..Options::default() };
/// assert_ne!(one_pair.role, Role::After);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// An event, to find what comes after it.
    #[default]
    After,
    /// An event, to find what comes before it.
    Before,
    /// A noun, to find the entries that it takes part in.
    Noun,
    /// The first event of a pair, whose second is this.
    #[serde(skip)]
    Then(String),
}

/// What entries are ranked by.
///
/// ```
/// assert_eq!("count".parse(), Ok(tsugi_api::lookup::Sort::Count));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Sort {
    /// How strongly the second event follows the first.
    #[default]
    Score,
    /// The number of support sentences.
    Count,
}

/// The settings of a look-up. The default finds the ten strongest entries after an event.
///
/// ```
/// use tsugi_api::{core::Relation, lookup::{Options, Role}};
/// let causes = Options { role: Role::Before, relation: Some(Relation::Cause), ..Options::default() };
/// assert_eq!(causes.limit, 10);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// What the query stands for.
    pub role: Role,
    /// Keeps only entries with support of this relation.
    pub relation: Option<Relation>,
    /// Keeps only entries whose events share an argument.
    pub shared_only: bool,
    /// Takes the query as it is written: no analysis, and no answer from a near event.
    pub exact: bool,
    /// What entries are ranked by.
    pub sort: Sort,
    /// The most entries; 0 for all.
    pub limit: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options { role: Role::After, relation: None, shared_only: false, exact: false, sort: Sort::Score, limit: 10 }
    }
}

impl Options {
    pub(super) fn most(&self) -> usize {
        if self.limit == 0 { usize::MAX } else { self.limit }
    }

    pub(super) fn keeps(&self, entry: &EntryRef) -> bool {
        self.relation.is_none_or(|relation| entry.relations[relation] > 0)
            && !(self.shared_only && entry.shared.is_empty())
    }

    pub(super) fn rank(&self, hits: &mut Vec<Hit>) {
        let score = |hit: &Hit| hit.entry.score.unwrap_or(f32::NEG_INFINITY);
        hits.sort_by(|a, b| match self.sort {
            Sort::Score => score(b).total_cmp(&score(a)),
            Sort::Count => b.entry.count.cmp(&a.entry.count),
        });
        hits.truncate(self.most());
    }
}

/// The place of the query's event in an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    First,
    Second,
}

impl Side {
    pub fn other(self) -> Side {
        if self == Side::First { Side::Second } else { Side::First }
    }

    pub fn entries<'t>(self, kb: &'t KnowledgeBase, event: &str) -> Result<Entries<'t>> {
        match self {
            Side::First => kb.after(event),
            Side::Second => kb.before(event),
        }
    }

    pub fn entries_of_predicate<'t>(self, kb: &'t KnowledgeBase, predicate: &str) -> Result<Entries<'t>> {
        match self {
            Side::First => kb.after_predicate(predicate),
            Side::Second => kb.before_predicate(predicate),
        }
    }

    pub fn event(self, entry: &EntryRef) -> Result<Event> {
        match self {
            Side::First => entry.first(),
            Side::Second => entry.second(),
        }
    }
}
