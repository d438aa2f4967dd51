//! Helpers for writing stages and their records.

use anyhow::Result;
use serde::Serialize;
use tsugi_flow::{Output, Reducer, Stage, Values};

/// Appends a value to a record in postcard, which takes any of our types.
pub fn append(record: &mut Vec<u8>, value: &impl Serialize) {
    postcard::to_io(value, record).expect("postcard writes plain data to memory");
}

/// A count in bytes that sort the largest first.
pub fn descending(count: u64) -> [u8; 8] {
    (!count).to_be_bytes()
}

/// The stage that calls a function for each group, and keeps nothing between groups.
pub fn stage<F>(reduce: F) -> Box<dyn Stage>
where
    F: Fn(&[u8], &mut dyn Values, &mut dyn Output) -> Result<()> + Sync + 'static,
{
    Box::new(Stateless(reduce))
}

struct Stateless<F>(F);

impl<F: Fn(&[u8], &mut dyn Values, &mut dyn Output) -> Result<()> + Sync> Stage for Stateless<F> {
    fn reducer(&self) -> Box<dyn Reducer + '_> {
        Box::new(self)
    }
}

impl<F: Fn(&[u8], &mut dyn Values, &mut dyn Output) -> Result<()>> Reducer for &Stateless<F> {
    fn reduce(&mut self, key: &[u8], values: &mut dyn Values, output: &mut dyn Output) -> Result<()> {
        (self.0)(key, values, output)
    }
}
