//! Bundling the examples that have the same predicate and closest argument: 荷物を積む, 経験を積む.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tsugi_core::{Case, Slot};
use tsugi_flow::{Sides, Stage};

use super::{bag::Bag, example::Couple};
use crate::{
    Vocabulary,
    plan::{BUNDLES, Context},
    record::{append, descending, stage},
};

/// The most nouns that a bundle lists for a slot.
const LISTED: usize = 200;

/// The examples of one couple. Its record starts with its count, so that the commonest is read first.
#[derive(Serialize, Deserialize)]
pub struct Bundle {
    pub kind: char,
    pub closest: Case,
    pub count: u64,
    pub slots: Vec<(Case, Slot)>,
}

pub fn open(context: &Context, sides: &dyn Sides) -> Result<Box<dyn Stage>> {
    let vocabulary = Vocabulary::load(context, sides)?;
    Ok(stage(move |key, examples, output| {
        let Couple { predicate, kind, closest } = postcard::from_bytes(key)?;
        if !vocabulary.may_store(predicate) {
            return Ok(());
        }
        let mut bags: BTreeMap<Case, Bag> = BTreeMap::new();
        let mut add = |(case, noun): (Case, &str), count| {
            let bag = bags.entry(case).or_default();
            bag.count += count;
            if noun.starts_with('〈') || !noun.is_empty() && vocabulary.may_store(noun) {
                bag.list(noun, count);
            }
        };
        let mut count = 0;
        while let Some(mut others) = examples.next()? {
            count += 1;
            while !others.is_empty() {
                let other;
                (other, others) = postcard::take_from_bytes(others)?;
                add(other, 1);
            }
        }
        add(closest, count);
        let slots = bags.into_iter().map(|(case, bag)| (case, bag.into_slot(case, LISTED))).collect();
        let mut value = descending(count).to_vec();
        append(&mut value, &Bundle { kind, closest: closest.0, count, slots });
        output.emit(BUNDLES, predicate.as_bytes(), &value)
    }))
}
