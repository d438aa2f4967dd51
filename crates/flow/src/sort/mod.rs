//! The external sort.

mod buffer;
mod runs;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::{
    buffer::Buffer,
    runs::{Merge, Runs},
};
use crate::{Visit, block};

/// More would make the sort no faster.
const MAX_MEMORY: usize = 512 << 20;

/// Sorts any number of records by key, then value, in bounded memory.
///
/// What does not fit goes to a file with no name, so that even a kill leaves nothing behind.
///
/// ```
/// let mut sorter = tsugi_flow::Sorter::new(&std::env::temp_dir(), 1 << 20);
/// sorter.push(b"b", b"1")?;
/// sorter.push(b"a", b"2")?;
/// let mut sorted = sorter.finish()?;
/// assert_eq!(sorted.next()?, Some((&b"a"[..], &b"2"[..])));
/// # anyhow::Ok(())
/// ```
pub struct Sorter {
    folder: PathBuf,
    memory: usize,
    buffer: Buffer,
    runs: Option<Runs>,
}

impl Sorter {
    /// A sorter that holds at most `memory` bytes, and spills into `folder`.
    pub fn new(folder: &Path, memory: usize) -> Sorter {
        let memory = memory.min(MAX_MEMORY);
        Sorter { folder: folder.to_owned(), memory, buffer: Buffer::new(memory), runs: None }
    }

    /// Adds a record.
    pub fn push(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        self.make_room(block::record_size(key, value))?;
        self.buffer.push(key, value);
        Ok(())
    }

    /// Adds the records of a block that a [`Shuffle`](crate::Shuffle) made.
    pub fn push_block(&mut self, packed: &[u8]) -> Result<()> {
        let length = block::checked_length(packed)?;
        self.make_room(length)?;
        self.buffer.push_block(packed, length)
    }

    /// Ends the input.
    pub fn finish(mut self) -> Result<Sorted> {
        if self.runs.is_none() {
            self.buffer.sort();
            return Ok(Sorted { sorter: self, merge: None, read: 0 });
        }
        self.spill()?;
        // The merge takes the buffer's share of memory.
        self.buffer = Buffer::new(self.memory);
        let merge = self.runs.take().map(|runs| runs.merge(&self.folder, self.memory));
        Ok(Sorted { merge: merge.transpose().with_context(|| self.failure())?, sorter: self, read: 0 })
    }

    fn make_room(&mut self, bytes: usize) -> Result<()> {
        if self.buffer.has_room(bytes) { Ok(()) } else { self.spill() }
    }

    fn spill(&mut self) -> Result<()> {
        self.buffer.sort();
        self.write_run().with_context(|| self.failure())?;
        self.buffer.clear();
        Ok(())
    }

    fn write_run(&mut self) -> Result<()> {
        let runs = match &mut self.runs {
            Some(runs) => runs,
            none => none.insert(Runs::new(&self.folder)?),
        };
        for (key, value) in (0..).map_while(|index| self.buffer.get(index)) {
            runs.push(key, value)?;
        }
        runs.end_run()
    }

    fn failure(&self) -> String {
        format!("cannot sort in {}", self.folder.display())
    }
}

/// The records of a [`Sorter`], in order. It has an example.
pub struct Sorted {
    sorter: Sorter,
    merge: Option<Merge>,
    read: usize,
}

impl Sorted {
    /// The next key and value.
    #[expect(clippy::should_implement_trait, reason = "an iterator cannot lend its buffer")]
    #[inline]
    pub fn next(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        if let Some(merge) = self.merge.as_mut().filter(|_| self.read > 0) {
            merge.advance()?;
        }
        self.read += 1;
        Ok(self.current())
    }

    /// The record that [`Sorted::next`] last gave.
    #[inline]
    pub(crate) fn current(&self) -> Option<(&[u8], &[u8])> {
        match &self.merge {
            Some(merge) => merge.current(),
            None => self.sorter.buffer.get(self.read.checked_sub(1)?),
        }
    }

    pub(crate) fn scan(mut self, visit: &mut Visit) -> Result<()> {
        while self.next()?.is_some_and(|(key, value)| visit(key, value).is_continue()) {}
        Ok(())
    }

    /// An empty sorter that keeps this one's memory.
    pub fn reuse(mut self) -> Sorter {
        self.sorter.buffer.clear();
        self.sorter
    }
}
