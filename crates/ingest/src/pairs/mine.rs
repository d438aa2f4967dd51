//! The step that turns the transactions of two predicates into event pairs.

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use tsugi_core::{Case, Entry};
use tsugi_flow::{Output, Sides, Stage, Values};

use super::{
    apriori::Item,
    features::{Association, Features},
    item::Filler,
    select::{Candidate, select},
    support::Support,
    transaction::Transaction,
};
use crate::{
    Totals, Vocabulary,
    association::LoadedWords,
    counts::{EventCounts, EventKey},
    plan::{Context, PAIRS},
    record::stage,
};

/// The most bytes of transactions that are mined at once. They come in the order of their hashes, so these are a
/// uniform sample; the rest are only counted toward the pairs that it gives.
const SAMPLE_BYTES: usize = 8 << 20;

/// The corpus-wide counts that a group is compared with.
pub struct Corpus {
    pub context: Context,
    pub vocabulary: Vocabulary,
    pub events: EventCounts,
    pub words: LoadedWords,
    pub totals: Totals,
}

/// A transaction with its hidden cases recovered.
pub struct Row<'a> {
    pub transaction: Transaction<'a>,
    /// Rows with the same source are not independent evidence.
    pub source: u64,
    /// Sorted and distinct.
    pub items: Vec<Item<'a>>,
    /// The arguments of each clause whose case is known.
    pub fillers: [Vec<(Case, Filler<'a>)>; 2],
}

/// The transactions of two predicates.
pub struct Group<'a> {
    pub predicates: [&'a str; 2],
    pub rows: Vec<Row<'a>>,
    /// The share of the group's transactions that `rows` holds.
    pub sampled: f32,
    reversed: usize,
}

impl Group<'_> {
    /// The number of rows in one order.
    pub fn along(&self, reversed: bool) -> usize {
        if reversed { self.reversed } else { self.rows.len() - self.reversed }
    }
}

/// A candidate before the filter, which is fitted to such.
#[derive(Serialize, Deserialize)]
pub struct Unfiltered {
    /// The two events, with a tab between them.
    pub pair: String,
    /// What the filter would see.
    pub features: Features,
}

pub fn open(context: &Context, sides: &dyn Sides) -> Result<Box<dyn Stage>> {
    let corpus = Corpus::load(context, sides)?;
    Ok(stage(move |key, values, output| {
        let predicates = postcard::from_bytes(key)?;
        let Some(filter) = &corpus.context.filter else { return corpus.list(predicates, values, output) };
        let judge = |group: &Group, candidate: &Candidate, association: &Association| {
            filter.score(&Features::new(candidate, association, &corpus, group), association, corpus.totals)
        };
        corpus.mine(predicates, values, judge, |entry| {
            let key = format!("{}\t{}", entry.first, entry.second);
            output.emit(PAIRS, key.as_bytes(), &postcard::to_stdvec(&entry)?)
        })
    }))
}

/// The records of a group, one for each sentence: that with the strongest evidence, which sorts first.
struct Records<'a> {
    values: &'a mut dyn Values,
    last_hash: Option<u64>,
}

impl Records<'_> {
    fn read(&mut self, record: &mut Vec<u8>) -> Result<bool> {
        while let Some(value) = self.values.next()? {
            let hash = Some(split(value)?.0);
            if hash != self.last_hash {
                self.last_hash = hash;
                record.extend(value);
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn split(record: &[u8]) -> Result<(u64, &[u8])> {
    let (hash, transaction) = record.split_first_chunk().context("a transaction is cut short")?;
    Ok((u64::from_be_bytes(*hash), transaction))
}

impl Corpus {
    fn load(context: &Context, sides: &dyn Sides) -> Result<Corpus> {
        Ok(Corpus {
            context: context.clone(),
            vocabulary: Vocabulary::load(context, sides)?,
            events: EventCounts::load(sides)?,
            words: LoadedWords::load(sides)?,
            totals: Totals::load(sides)?,
        })
    }

    /// Emits every candidate that a filter could see.
    fn list(&self, predicates: [&str; 2], values: &mut dyn Values, output: &mut dyn Output) -> Result<()> {
        let mut seen = Vec::new();
        let judge = |group: &Group, candidate: &Candidate, association: &Association| {
            let [first, second] = candidate.events(group);
            let features = Features::new(candidate, association, self, group);
            seen.push(Unfiltered { pair: format!("{first}\t{second}"), features });
            None
        };
        self.mine(predicates, values, judge, |_| Ok(()))?;
        seen.iter().try_for_each(|seen| output.emit(PAIRS, seen.pair.as_bytes(), &postcard::to_stdvec(seen)?))
    }

    fn mine(
        &self,
        predicates: [&str; 2],
        values: &mut dyn Values,
        mut judge: impl FnMut(&Group, &Candidate, &Association) -> Option<f32>,
        emit: impl FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        let mut records = Records { values, last_hash: None };
        let (mut sample, mut ends) = (Vec::new(), vec![0]);
        while sample.len() < SAMPLE_BYTES && records.read(&mut sample)? {
            ends.push(sample.len());
        }
        let is_frequent = ends.len() as u64 > self.context.settings.min_support;
        if !is_frequent || !predicates.iter().all(|predicate| self.vocabulary.may_store(predicate)) {
            return Ok(());
        }
        let rows = ends.array_windows().map(|&[start, end]| self.row(predicates, &sample[start..end]));
        let last_hash = records.last_hash.filter(|_| sample.len() >= SAMPLE_BYTES).unwrap_or(u64::MAX);
        let rows: Vec<_> = rows.collect::<Result<_>>()?;
        let reversed = rows.iter().filter(|row| row.transaction.reversed).count();
        let group = Group { predicates, rows, reversed, sampled: last_hash as f32 / u64::MAX as f32 };

        let selected = select(self, &group, |candidate, association| judge(&group, candidate, association));
        let mut supports: Vec<Support> = selected.into_iter().map(Support::new).collect();
        supports.iter_mut().for_each(|support| support.add_sample(&group.rows));
        let mut record = Vec::new();
        while !supports.is_empty() && records.read(&mut record)? {
            let row = self.row(predicates, &record)?;
            supports.iter_mut().for_each(|support| support.add_if_held(&row));
            record.clear();
        }
        supports.into_iter().map(|support| support.into_entry(self, &group)).try_for_each(emit)
    }

    fn row<'a>(&'a self, predicates: [&str; 2], record: &'a [u8]) -> Result<Row<'a>> {
        let (hash, transaction) = split(record)?;
        let transaction: Transaction = postcard::from_bytes(transaction)?;
        let thesaurus = &self.context.thesaurus;
        let fillers: [Vec<_>; 2] = [0, 1].map(|side| {
            let (predicate, all) = (EventKey::new(predicates[side]), &transaction.clauses[side].fillers);
            let case = |filler: &Filler<'a>| filler.recover_case(predicate, all, &self.events, thesaurus);
            all.iter().filter_map(|filler| Some((case(filler)?, *filler))).collect()
        });
        let mut items = Vec::new();
        for (side, fillers) in fillers.iter().enumerate() {
            for &(case, filler) in fillers {
                items.extend(filler.terms(thesaurus).map(|(term, level)| Item { side, case, level, term }));
            }
        }
        items.sort_unstable();
        items.dedup();
        Ok(Row { source: self.source(&transaction, hash), transaction, items, fillers })
    }

    /// A corpus of many documents needs an entry to be in several. One that comes as a few huge documents has lost its
    /// boundaries, so stretches of it stand in; and in a tiny one every sentence counts.
    fn source(&self, transaction: &Transaction, sentence: u64) -> u64 {
        match self.totals {
            Totals { documents: documents @ 20.., sentences, .. } if sentences / documents <= 5000 => transaction.work,
            Totals { sentences: 20_000.., .. } => transaction.stretch,
            _ => sentence,
        }
    }
}
