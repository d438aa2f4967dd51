//! Sorted runs in one file, and their merge.

use std::{
    cmp::Ordering,
    collections::{BinaryHeap, binary_heap::PeekMut},
    fs::File,
    io::{Read, Seek, SeekFrom, Write},
    ops::Range,
    path::Path,
};

use anyhow::Result;

use crate::block::{self, Span};

const BLOCK: usize = 64 << 10;

/// Runs that are being written. Each is a series of blocks, with a length before each.
pub struct Runs {
    file: File,
    ended: Vec<Range<u64>>,
    written: u64,
    records: Vec<u8>,
    scratch: Vec<u8>,
    largest_block: usize,
}

impl Runs {
    pub fn new(folder: &Path) -> Result<Runs> {
        let file = tempfile::tempfile_in(folder)?;
        let (ended, records, scratch) = Default::default();
        Ok(Runs { file, ended, written: 0, records, scratch, largest_block: BLOCK })
    }

    pub fn push(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        block::put_record(&mut self.records, key, value);
        if self.records.len() >= BLOCK { self.write_block() } else { Ok(()) }
    }

    pub fn end_run(&mut self) -> Result<()> {
        if !self.records.is_empty() {
            self.write_block()?;
        }
        self.ended.push(self.ended.last().map_or(0, |run| run.end)..self.written);
        Ok(())
    }

    fn write_block(&mut self) -> Result<()> {
        let packed = block::pack(&self.records, &mut self.scratch)?;
        self.file.write_all(&u32::try_from(packed.len())?.to_le_bytes())?;
        self.file.write_all(packed)?;
        self.written += 4 + packed.len() as u64;
        self.largest_block = self.largest_block.max(self.records.len());
        self.records.clear();
        Ok(())
    }

    /// Merges the runs, in several passes if `memory` does not hold a block of each.
    pub fn merge(mut self, folder: &Path, memory: usize) -> Result<Merge> {
        let width = (memory / (2 * self.largest_block)).max(4);
        while self.ended.len() > width {
            let mut longer = Runs::new(folder)?;
            for runs in self.ended.chunks(width) {
                let mut merge = Merge::new(self.file.try_clone()?, runs)?;
                while let Some((key, value)) = merge.current() {
                    longer.push(key, value)?;
                    merge.advance()?;
                }
                longer.end_run()?;
            }
            self = longer;
        }
        Merge::new(self.file, &self.ended)
    }
}

pub struct Merge {
    file: File,
    scratch: Vec<u8>,
    cursors: BinaryHeap<Box<Cursor>>,
}

impl Merge {
    fn new(file: File, runs: &[Range<u64>]) -> Result<Merge> {
        let mut merge = Merge { file, scratch: Vec::new(), cursors: BinaryHeap::new() };
        for run in runs {
            let mut cursor = Box::new(Cursor { unread: run.clone(), ..Cursor::default() });
            if cursor.advance(&mut merge.file, &mut merge.scratch)? {
                merge.cursors.push(cursor);
            }
        }
        Ok(merge)
    }

    pub fn current(&self) -> Option<(&[u8], &[u8])> {
        self.cursors.peek().map(|cursor| cursor.record())
    }

    pub fn advance(&mut self) -> Result<()> {
        if let Some(mut least) = self.cursors.peek_mut()
            && !least.advance(&mut self.file, &mut self.scratch)?
        {
            PeekMut::pop(least);
        }
        Ok(())
    }
}

/// A place in a run. The one at the least record is the greatest, to be on top of the heap.
#[derive(Default)]
struct Cursor {
    unread: Range<u64>,
    records: Vec<u8>,
    span: Span,
}

impl Cursor {
    fn record(&self) -> (&[u8], &[u8]) {
        self.span.of(&self.records)
    }

    /// Moves to the next record, if there is one.
    fn advance(&mut self, file: &mut File, packed: &mut Vec<u8>) -> Result<bool> {
        if self.span.value.end < self.records.len() {
            self.span = Span::at(&self.records, self.span.value.end);
            return Ok(true);
        }
        if self.unread.is_empty() {
            return Ok(false);
        }
        let mut length = [0; 4];
        file.seek(SeekFrom::Start(self.unread.start))?;
        file.read_exact(&mut length)?;
        packed.resize(u32::from_le_bytes(length) as usize, 0);
        file.read_exact(packed)?;
        self.unread.start += 4 + packed.len() as u64;
        self.records.clear();
        block::unpack(packed, block::checked_length(packed)?, &mut self.records)?;
        self.span = Span::at(&self.records, 0);
        Ok(true)
    }
}

impl Ord for Cursor {
    fn cmp(&self, other: &Cursor) -> Ordering {
        other.record().cmp(&self.record())
    }
}

impl PartialOrd for Cursor {
    fn partial_cmp(&self, other: &Cursor) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cursor {
    fn eq(&self, other: &Cursor) -> bool {
        self.record() == other.record()
    }
}

impl Eq for Cursor {}
