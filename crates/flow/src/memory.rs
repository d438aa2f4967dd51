//! The simplest runner, for tests of stages.

use std::{collections::BTreeMap, slice};

use anyhow::Result;

use crate::{Output, Sides, Stage, Stream, Values, Visit};

type Record = (Vec<u8>, Vec<u8>);

/// Streams that are held whole in memory.
///
/// ```
/// use tsugi_flow::{Memory, Output, Stream};
/// let mut streams = Memory::default();
/// streams.emit(Stream("words"), b"b", b"")?;
/// streams.emit(Stream("words"), b"a", b"")?;
/// assert_eq!(streams.records(Stream("words"))[0].0, b"a");
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<Stream, Vec<Record>>);

impl Memory {
    /// Runs a stage over a stream, and keeps what it emits.
    pub fn run(&mut self, input: Stream, stage: &dyn Stage) -> Result<()> {
        let mut reducer = stage.reducer();
        for group in self.records(input).chunk_by(|a, b| a.0 == b.0) {
            reducer.reduce(&group[0].0, &mut Group(group.iter()), self)?;
        }
        reducer.flush(self)
    }

    /// The keys and values of a stream, in order.
    pub fn records(&self, stream: Stream) -> Vec<Record> {
        let mut records = self.0.get(&stream).cloned().unwrap_or_default();
        records.sort_unstable();
        records
    }
}

impl Output for Memory {
    fn emit(&mut self, stream: Stream, key: &[u8], value: &[u8]) -> Result<()> {
        self.0.entry(stream).or_default().push((key.to_vec(), value.to_vec()));
        Ok(())
    }
}

impl Sides for Memory {
    fn scan(&self, stream: Stream, visit: &mut Visit) -> Result<()> {
        let _ = self.records(stream).iter().try_for_each(|(key, value)| visit(key, value));
        Ok(())
    }
}

struct Group<'a>(slice::Iter<'a, Record>);

impl Values for Group<'_> {
    fn next(&mut self) -> Result<Option<&[u8]>> {
        Ok(self.0.next().map(|(_, value)| value.as_slice()))
    }
}
