//! How often each predicate occurs, alone and with each argument.

use anyhow::Result;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use tsugi_core::hash;
use tsugi_flow::{Sides, Stage};

use super::tally::{self, Count};
use crate::plan::{Context, EVENTS};

/// The most counts that the side table holds.
const CAP: usize = 1_800_000;

/// The hash of a predicate, perhaps with a slot, and perhaps with what fills it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventKey(pub u64);

impl EventKey {
    pub fn new(predicate: &str) -> EventKey {
        EventKey(hash(predicate))
    }

    /// The key narrowed by a slot's number or a filler's hash.
    pub fn with(self, part: u64) -> EventKey {
        EventKey(hash([self.0.to_le_bytes(), part.to_le_bytes()].as_flattened()))
    }
}

/// The occurrences of an event.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventCount {
    /// All of them.
    pub all: u32,
    /// The clause pairs in which it comes first, and those in which it comes second.
    pub paired: [u32; 2],
}

impl Count for EventCount {
    fn merge(&mut self, other: EventCount) {
        self.all = self.all.saturating_add(other.all);
        self.paired = [0, 1].map(|side| self.paired[side].saturating_add(other.paired[side]));
    }

    fn rank(&self) -> Option<u64> {
        (self.all > 1).then_some(self.all.into())
    }
}

pub fn open(_context: &Context, _sides: &dyn Sides) -> Result<Box<dyn Stage>> {
    Ok(tally::sum::<EventCount>(EVENTS))
}

/// The commonest events of the corpus.
pub struct EventCounts {
    counts: HashMap<u64, EventCount>,
    /// No event that the table lacks occurs more often than this.
    pub floor: u32,
}

impl EventCounts {
    pub fn load(sides: &dyn Sides) -> Result<EventCounts> {
        let counts = tally::load(sides, EVENTS, CAP, |count: EventCount| count)?;
        let floor = counts.values().map(|count| count.all).min().filter(|_| counts.len() == CAP).unwrap_or(1);
        Ok(EventCounts { counts, floor })
    }

    pub fn get(&self, key: EventKey) -> EventCount {
        self.counts.get(&key.0).copied().unwrap_or_default()
    }
}
