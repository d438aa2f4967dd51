//! Which passages a workspace already holds, so that no text is analysed twice.

use std::{
    fs::File,
    io::{BufWriter, Read, Seek, SeekFrom, Write},
};

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use tsugi_flow::{Report, Sorter, ordered};

use super::{Label, RawPassage, Workspace};

/// Rows are read this many at a time. Only the first key of each page stays in memory.
const PAGE: usize = 256;
/// The size of the table that catches repeats within one job. One that it misses is analysed, and counts once.
const RECENT: usize = 1 << 19;

/// A segment, and which of its passages a knowledge base is derived from.
#[derive(Clone)]
pub struct Choice {
    /// The segment.
    pub label: Label,
    /// A bit for each passage that is left out.
    omitted: Vec<u8>,
}

impl Choice {
    /// All of a segment.
    pub fn whole(label: Label) -> Choice {
        Choice { label, omitted: Vec::new() }
    }

    /// Whether a passage is chosen.
    pub fn has(&self, passage: usize) -> bool {
        self.omitted.get(passage / 8).is_none_or(|bits| bits >> (passage % 8) & 1 == 0)
    }

    /// What tells this choice from any other.
    pub fn stamp(&self) -> (u128, &[u8]) {
        let whole = (0..self.label.passages).all(|passage| self.has(passage));
        (self.label.id, if whole { &[] } else { &self.omitted })
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    key: u64,
    segment: u32,
    passage: u32,
}

/// The keys of the passages that a workspace held when a job began, sorted in a file with no name.
pub struct Index {
    file: File,
    rows: usize,
    first_keys: Vec<u64>,
    recent: Vec<u64>,
    seen: Vec<Choice>,
}

impl Index {
    /// Reads the text of every segment.
    pub fn new(workspace: &Workspace, memory: usize, progress: Report) -> Result<Index> {
        let labels = workspace.labels()?;
        let mut sorter = Sorter::new(workspace.folder(), memory);
        let keys = |(): &mut (), (segment, label): (u32, &Label)| {
            progress(0)?;
            let passages = workspace.segment(label)?.passages()?;
            let rows = passages.iter().zip(0..).map(|(e, passage)| Row { key: e.key(), segment, passage });
            Ok(rows.collect::<Vec<_>>())
        };
        ordered(
            (0..).zip(&labels).map(Ok),
            || (),
            keys,
            |rows| rows.iter().try_for_each(|row| sorter.push(&row.key.to_be_bytes(), bytemuck::bytes_of(row))),
        )?;
        let mut sorted = sorter.finish()?;
        let mut file = BufWriter::new(tempfile::tempfile_in(workspace.folder())?);
        let (mut rows, mut first_keys) = (0, Vec::new());
        while let Some((_, row)) = sorted.next()? {
            if rows % PAGE == 0 {
                first_keys.push(bytemuck::pod_read_unaligned::<Row>(row).key);
            }
            file.write_all(row)?;
            rows += 1;
        }
        let unseen = |label: Label| Choice { omitted: vec![0xff; label.passages.div_ceil(8)], label };
        let (file, seen) = (file.into_inner()?, labels.into_iter().map(unseen).collect());
        Ok(Index { file, rows, first_keys, recent: vec![0; RECENT], seen })
    }

    /// Whether a passage is still to be analysed. The caller will add it if so.
    pub fn is_new(&mut self, passage: &RawPassage) -> Result<bool> {
        let key = passage.key();
        if std::mem::replace(&mut self.recent[key as usize % RECENT], key) == key {
            return Ok(false);
        }
        let start = self.first_keys.partition_point(|&first| first < key).saturating_sub(1);
        let end = self.first_keys.partition_point(|&first| first <= key);
        let mut new = true;
        for page in start..end {
            let rows = &mut [Row::zeroed(); PAGE][..PAGE.min(self.rows - page * PAGE)];
            self.file.seek(SeekFrom::Start((page * PAGE * size_of::<Row>()) as u64))?;
            self.file.read_exact(bytemuck::cast_slice_mut(rows))?;
            // Every copy is marked, so that a job that goes on chooses what it chose before it stopped.
            for row in rows.iter().filter(|row| row.key == key) {
                self.seen[row.segment as usize].omitted[row.passage as usize / 8] &= !(1 << (row.passage % 8));
                new = false;
            }
        }
        Ok(new)
    }

    /// The old passages that [`Index::is_new`] was asked about.
    pub fn seen(self) -> impl Iterator<Item = Choice> {
        self.seen.into_iter().filter(|choice| (0..choice.label.passages).any(|e| choice.has(e)))
    }
}
