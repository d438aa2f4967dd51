//! Whether a candidate is worth keeping, and its score.

use std::io::Write;

use tsugi_analyze::PredicateKind;
use tsugi_core::{Case, Relation};

use super::{
    item::{Level, slot_key},
    mine::{Corpus, Group, Row},
    select::{Candidate, sources},
    transaction::Evidence,
};
use crate::counts::EventKey;

/// A small corpus is taken as part of one with this many clause pairs, in whose rest its events do not occur.
const BACKGROUND: f32 = 100_000.0;

pub struct Features(Vec<f32>);

impl Features {
    pub fn new(candidate: &Candidate, corpus: &Corpus, group: &Group) -> Features {
        let rows = candidate.rows(group);
        let count = candidate.holders.len() as f32;
        let share = |test: &dyn Fn(&Row) -> bool| rows.clone().filter(|row| test(row)).count() as f32 / count;
        let sources = sources(rows.clone()) as f32;
        let sides = candidate.sides();
        let occurrences = [0, 1].map(|position| {
            let side = sides[position];
            (corpus.occurrences(group.predicates[side], side, position, &candidate.items) * group.sampled).max(count)
        });
        let total = (corpus.totals.clause_pairs as f32 + BACKGROUND) * group.sampled;
        let expected = occurrences[0] * occurrences[1] / total;
        let ln = libm::logf;
        let support = count.min(2.0 * sources);
        let mut features = vec![
            ln(sources),
            ln(support / expected),
            ln(count / sources),
            (candidate.contrary as f32 + 0.2) / (count + candidate.contrary as f32 + 1.0),
            share(&|row| row.transaction.evidence == Evidence::Connective),
            share(&|row| row.transaction.evidence == Evidence::Listed),
            share(&|row| row.transaction.evidence == Evidence::Indirect),
            share(&|row| row.transaction.evidence == Evidence::Neighbouring),
            share(&|row| row.transaction.relation == Relation::Cause),
            share(&|row| row.transaction.relation == Relation::Condition),
            share(&|row| row.transaction.relation == Relation::Purpose),
            share(&|row| row.transaction.gap <= 3),
            rows.clone().map(|row| ln(4.0 + f32::from(row.transaction.gap))).sum::<f32>() / count,
            ln(count / group.rows.len() as f32),
        ];
        for (position, side) in sides.into_iter().enumerate() {
            let items = || candidate.items.iter().filter(|item| item.side == side);
            let has = |case| f32::from(items().any(|item| item.case == case));
            let predicate = EventKey::new(group.predicates[side]);
            let all = corpus.events.get(predicate).all as f32 + 1.0;
            let rate = |case| corpus.events.get(slot_key(predicate, Some(case))).all as f32 / all;
            let bare = f32::from(items().next().is_none());
            let omitted = |row: &Row, wanted: &dyn Fn(Case, &super::item::Filler) -> bool| {
                row.fillers[side].iter().any(|(case, filler)| has(*case) == 0.0 && wanted(*case, filler))
            };
            let generality = ln(all * 1e6 / (corpus.totals.clause_pairs as f32 + BACKGROUND));
            features.extend([
                ln(support / occurrences[position]),
                bare,
                f32::from(items().any(|item| item.level != Level::Noun)),
                f32::from(items().any(|item| item.level == Level::Class(0))),
                f32::from(items().count() > 1),
                has(Case::Ga),
                has(Case::Wo),
                has(Case::Ni),
                generality,
                bare * generality,
                rate(Case::Ga) * (1.0 - has(Case::Ga)),
                rate(Case::Wo) * (1.0 - has(Case::Wo)),
                rate(Case::Ni) * (1.0 - has(Case::Ni)),
                share(&|row| omitted(row, &|case, filler| case == Case::Ga && !filler.is_agent && filler.is_common())),
                share(&|row| omitted(row, &|case, _| case == Case::Wo)),
                share(&|row| omitted(row, &|case, _| case != Case::Ga && case != Case::Wo)),
                share(&|row| row.fillers[side].iter().any(|(case, filler)| has(*case) > 0.0 && filler.modified)),
                share(&|row| row.transaction.clauses[side].kind == PredicateKind::Adjective),
                share(&|row| row.transaction.clauses[side].kind == PredicateKind::VerbalNoun),
                share(&|row| row.transaction.clauses[side].negated),
                share(&|row| row.transaction.clauses[side].progressive),
                share(&|row| row.transaction.clauses[side].unreal),
            ]);
        }
        Features(features)
    }

    pub fn score(&self, candidate: &Candidate, group: &Group) -> Option<f32> {
        let (support, lift) = (self.0[0], self.0[1]);
        let score = lift - 2.0 / libm::expf(support / 2.0) + 0.5 * support;
        if lift < 2.0 {
            return None;
        }
        if let Some(path) = std::env::var_os("TSUGI_CANDIDATES") {
            let [first, second] = candidate.events(group);
            let line = format!("{first}\t{second}\t{}\t{:.3?}\n", candidate.holders.len(), self.0);
            std::fs::File::options().append(true).create(true).open(path).unwrap().write_all(line.as_bytes()).unwrap();
        }
        (score > 4.5).then_some(score)
    }
}
