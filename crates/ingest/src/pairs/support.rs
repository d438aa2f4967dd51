//! The support sentences of a selected pair: its counts, its examples and the members of its classes.

use std::cmp::Reverse;

use tsugi_core::{Case, Entry, Event, Example, NounClass, Relations};

use super::{
    apriori::Item,
    item::Level,
    mine::{Corpus, Group, Row},
    select::Candidate,
};
use crate::counts::Distinct;

/// The most support sentences that a pair takes to shared argument identification.
const EXAMPLES: usize = 30;
/// The most members that a class lists.
const MEMBERS: usize = 12;

pub struct Support<'a> {
    candidate: Candidate<'a>,
    relations: Relations,
    documents: Distinct,
}

impl<'a> Support<'a> {
    pub fn new(candidate: Candidate<'a>) -> Support<'a> {
        Support { candidate, relations: Relations::default(), documents: Distinct::default() }
    }

    pub fn add_sample(&mut self, rows: &[Row]) {
        for index in 0..self.candidate.holders.len() {
            self.add(&rows[self.candidate.holders[index]]);
        }
    }

    pub fn add_if_held(&mut self, row: &Row) {
        let holds = |item: &Item| row.items.iter().any(|held| held == item);
        if row.transaction.reversed == self.candidate.reversed && self.candidate.items.iter().all(holds) {
            self.add(row);
        }
    }

    fn add(&mut self, row: &Row) {
        self.relations[row.transaction.relation] += 1;
        let (documents, _) = row.transaction.documents.as_chunks();
        documents.iter().for_each(|&document| self.documents.extend(&[u64::from_le_bytes(document)]));
    }

    pub fn into_entry(mut self, corpus: &Corpus, group: &Group) -> Entry {
        let candidate = &self.candidate;
        let [first, second] = candidate.events(group);
        let classes = candidate.items.iter().filter(|item| item.level != Level::Noun).map(|item| {
            let members = members(item, candidate.rows(group), corpus);
            let nouns = members.iter().take(MEMBERS).map(|&(noun, _)| noun.to_owned()).collect();
            NounClass { class: item.term.to_owned(), nouns }
        });
        let mut shown: Vec<_> = candidate.rows(group).map(|row| &row.transaction).collect();
        shown.retain(|transaction| !transaction.text[1].is_empty());
        shown.sort_by_key(|transaction| transaction.evidence);
        let examples = shown.iter().take(EXAMPLES).map(|transaction| Example {
            text: transaction.text.concat(),
            record: transaction.record.map(str::to_owned),
        });
        Entry {
            first,
            second,
            classes: classes.collect(),
            relations: self.relations,
            count: Some(self.relations.0.iter().sum()),
            documents: Some(self.documents.count()),
            score: Some(candidate.score),
            examples: examples.collect(),
            ..Entry::default()
        }
    }
}

/// The nouns that stand for a class item in these rows, with their counts, commonest first.
pub fn members<'a>(item: &Item, rows: impl Iterator<Item = &'a Row<'a>>, corpus: &'a Corpus) -> Vec<(&'a str, usize)> {
    let fillers = rows.flat_map(|row| &row.fillers[item.side]);
    let fillers = fillers.filter(|(case, filler)| {
        *case == item.case && filler.terms(&corpus.context.thesaurus).any(|(term, _)| term == item.term)
    });
    let mut nouns: Vec<_> = fillers.map(|(_, filler)| filler.compound).collect();
    nouns.retain(|noun| corpus.vocabulary.may_store(noun));
    nouns.sort_unstable();
    let mut counted: Vec<_> = nouns.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect();
    counted.sort_by_key(|&(_, count)| Reverse(count));
    counted
}

impl Candidate<'_> {
    /// The two events, in the order in which they happen.
    pub fn events(&self, group: &Group) -> [Event; 2] {
        self.sides().map(|side| {
            let mut items: Vec<_> = self.items.iter().filter(|item| item.side == side).collect();
            // The argument that usually stands next to the predicate prints there: 目に涙を浮かべる, 手を顔に当てる.
            let adjacent = |case: Case| {
                let fillers = self.rows(group).flat_map(|row| &row.fillers[side]);
                fillers.filter(|(filled, filler)| *filled == case && filler.adjacent).count()
            };
            items.sort_by_cached_key(|item| adjacent(item.case));
            Event {
                arguments: items.iter().map(|item| (item.case, item.term.into())).collect(),
                predicate: group.predicates[side].into(),
            }
        })
    }
}
