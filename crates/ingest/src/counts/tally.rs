//! Counting by hash: partial counts in each worker, their sums, and the table of the largest.

use std::ops::ControlFlow;

use anyhow::Result;
use foldhash::HashMap;
use serde::{Serialize, de::DeserializeOwned};
use tsugi_flow::{Output, Sides, Stage, Stream};

use crate::record::{append, descending, stage};

/// The most partial counts that a worker holds before it emits them.
const PARTIAL_COUNTS: usize = 200_000;

/// What is counted under one hash. Merging is commutative and associative.
pub trait Count: Copy + Serialize + DeserializeOwned + 'static {
    fn merge(&mut self, other: Self);

    /// What the side table is capped by, or `None` to leave the count out of it.
    fn rank(&self) -> Option<u64>;
}

/// One worker's partial counts.
pub struct Tally<C> {
    stream: Stream,
    counts: HashMap<u64, C>,
}

impl<C: Count> Tally<C> {
    pub fn new(stream: Stream) -> Tally<C> {
        Tally { stream, counts: HashMap::default() }
    }

    pub fn add(&mut self, key: u64, count: C) {
        self.counts.entry(key).and_modify(|sum| sum.merge(count)).or_insert(count);
    }

    pub fn flush_if_full(&mut self, output: &mut dyn Output) -> Result<()> {
        if self.counts.len() < PARTIAL_COUNTS { Ok(()) } else { self.flush(output) }
    }

    pub fn flush(&mut self, output: &mut dyn Output) -> Result<()> {
        let mut value = Vec::new();
        self.counts.drain().try_for_each(|(key, count)| {
            value.clear();
            append(&mut value, &count);
            output.emit(self.stream, &key.to_be_bytes(), &value)
        })
    }
}

/// The stage that sums partial counts into a stream that sorts the largest first.
pub fn sum<C: Count>(ranked: Stream) -> Box<dyn Stage> {
    stage(move |key, values, output| {
        let mut sum: Option<C> = None;
        while let Some(value) = values.next()? {
            let count = postcard::from_bytes(value)?;
            match &mut sum {
                Some(sum) => sum.merge(count),
                None => sum = Some(count),
            }
        }
        let Some(rank) = sum.and_then(|sum| sum.rank()) else { return Ok(()) };
        let mut value = [0; 64];
        output.emit(ranked, &[&descending(rank), key].concat(), postcard::to_slice(&sum, &mut value)?)
    })
}

/// The `cap` largest counts of a ranked stream, each reduced by `keep`.
pub fn load<C: Count, V>(
    sides: &dyn Sides,
    ranked: Stream,
    cap: usize,
    keep: impl Fn(C) -> V,
) -> Result<HashMap<u64, V>> {
    let mut table = HashMap::default();
    let mut whole = true;
    sides.scan(ranked, &mut |key, value| {
        match (key.last_chunk(), postcard::from_bytes(value)) {
            (Some(&hash), Ok(Some(count))) => drop(table.insert(u64::from_be_bytes(hash), keep(count))),
            _ => whole = false,
        }
        if whole && table.len() < cap { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    anyhow::ensure!(whole, "the {} table is damaged", ranked.0);
    Ok(table)
}
