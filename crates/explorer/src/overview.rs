//! Ways into a knowledge base for somebody who does not know what it holds.

use std::{cmp::Reverse, collections::BTreeSet};

use anyhow::Result;
use tsugi_api::{core::Case, store::KnowledgeBase};

/// How many entries, evenly spread, the starting points are chosen from.
const SAMPLED: u64 = 5000;
const STARTING_POINTS: usize = 16;
/// How many events with a prefix are ranked, and how many of them are offered.
const RANKED: usize = 400;
const COMPLETIONS: usize = 10;
/// An event with more entries than this on one side is no better to start from.
const PLENTY: usize = 200;

fn entries(kb: &KnowledgeBase, event: &str) -> Result<[usize; 2]> {
    Ok([kb.before(event)?, kb.after(event)?].map(|entries| entries.numbers().take(PLENTY).count()))
}

fn best(
    events: impl IntoIterator<Item = String>,
    most: usize,
    worth: impl Fn(&str) -> Result<usize>,
) -> Result<Vec<String>> {
    let ranked = events.into_iter().map(|event| Ok((Reverse(worth(&event)?), event)));
    let ranked: BTreeSet<_> = ranked.collect::<Result<_>>()?;
    Ok(ranked.into_iter().take(most).map(|(_, event)| event).collect())
}

/// Events with much before them and after them, and preferably with an object.
pub fn starting_points(kb: &KnowledgeBase) -> Result<Vec<String>> {
    let (mut with_object, mut others) = (BTreeSet::new(), BTreeSet::new());
    for number in (0..kb.len()).step_by(kb.len().div_ceil(SAMPLED).max(1) as usize) {
        let Some(entry) = kb.entry(number)? else { continue };
        let event = entry.first()?;
        let has_object = event.argument(Case::Wo).is_some_and(|noun| !noun.starts_with('〈'));
        if has_object { &mut with_object } else { &mut others }.insert(event.to_string());
    }
    let events = if with_object.len() < STARTING_POINTS { &with_object | &others } else { with_object };
    best(events, STARTING_POINTS, |event| entries(kb, event).map(|[before, after]| (before + 1) * (after + 1)))
}

/// The events with a prefix that have the most entries.
pub fn completions(kb: &KnowledgeBase, prefix: &str) -> Result<Vec<String>> {
    let events = kb.complete(prefix.trim()).take(RANKED).collect::<Result<Vec<_>, _>>()?;
    best(events, COMPLETIONS, |event| Ok(entries(kb, event)?.iter().sum()))
}
