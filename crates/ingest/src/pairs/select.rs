//! Choosing among the frequent item sets of two predicates, so that each thing is said once.
//!
//! 切手を貼る → ポストに入れる wins over 貼る → 入れる, whose support it explains, and over its longer variants, whose
//! further arguments do not strengthen the association.

use std::{cmp::Reverse, collections::BTreeMap};

use tsugi_core::Case;

use super::{
    apriori::{Item, frequent_sets, without},
    features::Association,
    item::{Level, joint_key, term_key},
    mine::{Corpus, Group, Row},
    support::members,
};
use crate::counts::EventKey;

/// However high `--min-support` is, this many independent sources are enough.
const SOURCES: usize = 3;
/// The share of a pair's support that narrower pairs must leave unexplained.
const UNEXPLAINED: f32 = 0.4;
/// How many times stronger an argument that is not needed must make the association.
const STRENGTHENING: f32 = 2.0;
/// The fewest different nouns that make a class.
const CLASS_MEMBERS: usize = 3;

/// A frequent item set in one order of the two predicates.
pub struct Candidate<'a> {
    pub items: Vec<Item<'a>>,
    /// Whether the key's second predicate happens first.
    pub reversed: bool,
    /// The positions of the rows that support it.
    pub holders: Vec<usize>,
    /// The number of rows that have its events in the other order.
    pub contrary: usize,
    pub score: f32,
}

impl Candidate<'_> {
    /// The sides of the key that happen first and second.
    pub fn sides(&self) -> [usize; 2] {
        if self.reversed { [1, 0] } else { [0, 1] }
    }

    pub fn rows<'a>(&self, group: &'a Group) -> impl Iterator<Item = &'a Row<'a>> + Clone {
        self.holders.iter().map(|&holder| &group.rows[holder])
    }
}

/// The number of independent sources among rows.
pub fn sources<'a>(rows: impl Iterator<Item = &'a Row<'a>>) -> usize {
    let mut sources: Vec<_> = rows.map(|row| row.source).collect();
    sources.sort_unstable();
    sources.dedup();
    sources.len()
}

/// The pairs that a group gives. `judge` scores a candidate, or turns it down.
pub fn select<'a>(
    corpus: &'a Corpus,
    group: &'a Group,
    mut judge: impl FnMut(&Candidate, &Association) -> Option<f32>,
) -> Vec<Candidate<'a>> {
    let min_support = corpus.context.settings.min_support.max(1) as usize;
    let min_sources = min_support.min(SOURCES);
    let transactions: Vec<_> = group.rows.iter().map(|row| &row.items[..]).collect();
    let sets = frequent_sets(&transactions, min_support);
    let mut candidates = Vec::new();
    for (items, holders) in &sets {
        for reversed in [false, true] {
            let along = holders.iter().filter(|&&holder| group.rows[holder].transaction.reversed == reversed);
            let along: Vec<usize> = along.copied().collect();
            if along.len() >= min_support {
                let contrary = holders.len() - along.len();
                candidates.push(Candidate { items: items.clone(), reversed, holders: along, contrary, score: 0.0 });
            }
        }
    }
    candidates.sort_by_cached_key(|candidate| {
        let mut levels: Vec<_> = candidate.items.iter().map(|item| item.level).collect();
        levels.sort_unstable();
        let length: usize = candidate.items.iter().map(|item| item.term.len()).sum();
        (Reverse(levels.len()), levels, Reverse(candidate.holders.len()), Reverse(length))
    });

    let mut explained = vec![false; group.rows.len()];
    candidates.retain_mut(|candidate| {
        let unexplained = candidate.holders.iter().filter(|&&holder| !explained[holder]);
        let unexplained = unexplained.map(|&holder| &group.rows[holder]);
        let is_new = unexplained.clone().count() as f32 >= UNEXPLAINED * candidate.holders.len() as f32;
        let keep = is_new
            && says_something(candidate, group)
            && sources(unexplained) >= min_sources
            && (0..candidate.items.len()).all(|index| earns_its_place(index, candidate, &sets, corpus, group));
        let association = keep.then(|| Association::new(candidate, corpus, group)).filter(Association::beats_chance);
        let Some(score) = association.and_then(|association| judge(candidate, &association)) else { return false };
        candidate.score = score;
        candidate.holders.iter().for_each(|&holder| explained[holder] = true);
        true
    });
    candidates
}

/// A light verb needs an argument to be an event.
fn says_something(candidate: &Candidate, group: &Group) -> bool {
    let clauses = &group.rows[candidate.holders[0]].transaction.clauses;
    let completes = |item: &Item| matches!(item.case, Case::Ga | Case::Wo | Case::Ni) && item.level == Level::Noun;
    (0..2).all(|side| !clauses[side].light || candidate.items.iter().any(|item| item.side == side && completes(item)))
}

/// Whether an argument belongs in the pair: the event is seldom without it, or it strengthens the association.
fn earns_its_place(
    index: usize,
    candidate: &Candidate,
    sets: &BTreeMap<Vec<Item>, Vec<usize>>,
    corpus: &Corpus,
    group: &Group,
) -> bool {
    let (item, rest) = (&candidate.items[index], without(&candidate.items, index));
    let along = sets[&rest].iter().filter(|&&holder| group.rows[holder].transaction.reversed == candidate.reversed);
    let share = candidate.holders.len() as f32 / along.count() as f32;
    let position = usize::from((item.side == 1) != candidate.reversed);
    let occurrences = |items| corpus.occurrences(group.predicates[item.side], item.side, position, items);
    let strengthening = share * occurrences(&rest) / occurrences(&candidate.items);
    if item.level != Level::Noun {
        let members = members(item, candidate.rows(group), corpus);
        let is_varied = members.len() >= CLASS_MEMBERS && members[0].1 * 5 <= candidate.holders.len() * 3;
        return is_varied && share >= 0.15 && strengthening >= STRENGTHENING;
    }
    // 家が for 〈人〉が would be one subject among many, but 雨が is what 降る means.
    let is_optional = rest.iter().any(|other| other.side == item.side)
        || matches!(item.case, Case::De | Case::To)
        || item.case == Case::Ga && candidate.rows(group).any(|row| is_agent(row, item));
    let needed = if is_optional { share >= 0.5 } else { strengthening >= 1.0 && share >= 0.02 || share >= 0.3 };
    corpus.vocabulary.may_store(item.term) && needed
}

fn is_agent(row: &Row, item: &Item) -> bool {
    row.fillers[item.side].iter().any(|(case, filler)| *case == item.case && filler.is_agent)
}

impl Corpus {
    /// The number of clause pairs in which one side's event comes first (position 0) or second (1).
    pub fn occurrences(&self, predicate: &str, side: usize, position: usize, items: &[Item]) -> f32 {
        let predicate = EventKey::new(predicate);
        let paired = |key| self.events.get(key).paired[position] as f32;
        let mut own = items.iter().filter(|item| item.side == side);
        let count = match (own.next(), own.next()) {
            (None, _) => paired(predicate),
            (Some(a), Some(b)) => paired(joint_key(predicate, a.term, b.term)),
            (Some(only), None) => {
                let key = |case| term_key(predicate, case, only.term);
                let overt = |case| self.events.get(key(Some(case))).all as f32;
                let recovered = match only.case {
                    Case::Ga | Case::Wo => (overt(only.case) + 0.5) / (overt(Case::Ga) + overt(Case::Wo) + 0.5),
                    _ => 0.0,
                };
                paired(key(Some(only.case))) + recovered * paired(key(None))
            }
        };
        count.max(self.events.floor as f32)
    }
}
