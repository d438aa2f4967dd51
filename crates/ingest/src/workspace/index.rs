//! Which excerpts a workspace already holds, so that no text is analysed twice.

use std::{
    fs::File,
    io::{BufWriter, Read, Seek, SeekFrom, Write},
};

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use tsugi_flow::{Sorter, ordered};

use super::{Excerpt, Label, Workspace};

/// Rows are read this many at a time. Only the first key of each page stays in memory.
const PAGE: usize = 256;
/// The size of the table that catches repeats within one job. One that it misses is analysed, and counts once.
const RECENT: usize = 1 << 19;

/// A segment, and which of its excerpts a knowledge base is derived from.
#[derive(Clone)]
pub struct Choice {
    /// The segment.
    pub label: Label,
    /// A bit for each excerpt that is left out.
    omitted: Vec<u8>,
}

impl Choice {
    /// All of a segment.
    pub fn whole(label: Label) -> Choice {
        Choice { label, omitted: Vec::new() }
    }

    /// Whether an excerpt is chosen.
    pub fn has(&self, excerpt: usize) -> bool {
        self.omitted.get(excerpt / 8).is_none_or(|bits| bits >> (excerpt % 8) & 1 == 0)
    }

    /// What tells this choice from any other.
    pub fn stamp(&self) -> (u128, &[u8]) {
        let whole = (0..self.label.excerpts).all(|excerpt| self.has(excerpt));
        (self.label.id, if whole { &[] } else { &self.omitted })
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    key: u64,
    segment: u32,
    excerpt: u32,
}

/// The keys of the excerpts that a workspace held when a job began, sorted in a file with no name.
pub struct Index {
    file: File,
    rows: usize,
    first_keys: Vec<u64>,
    recent: Vec<u64>,
    seen: Vec<Choice>,
}

impl Index {
    /// Reads the text of every segment.
    pub fn new(workspace: &Workspace, memory: usize) -> Result<Index> {
        let labels = workspace.labels()?;
        let mut sorter = Sorter::new(workspace.folder(), memory);
        let keys = |(): &mut (), (segment, label): (u32, &Label)| {
            let excerpts = workspace.segment(label)?.excerpts()?;
            let rows =
                excerpts.iter().zip(0..).map(|(e, excerpt)| Row { key: e.key(), segment, excerpt });
            Ok(rows.collect::<Vec<_>>())
        };
        ordered(
            (0..).zip(&labels).map(Ok),
            || (),
            keys,
            |rows| {
                rows.iter().try_for_each(|row| {
                    sorter.push(&row.key.to_be_bytes(), bytemuck::bytes_of(row))
                })
            },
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
        let unseen =
            |label: Label| Choice { omitted: vec![0xff; label.excerpts.div_ceil(8)], label };
        let (file, seen) = (file.into_inner()?, labels.into_iter().map(unseen).collect());
        Ok(Index { file, rows, first_keys, recent: vec![0; RECENT], seen })
    }

    /// Whether an excerpt is still to be analysed. The caller will add it if so.
    pub fn is_new(&mut self, excerpt: &Excerpt) -> Result<bool> {
        let key = excerpt.key();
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
                self.seen[row.segment as usize].omitted[row.excerpt as usize / 8] &=
                    !(1 << (row.excerpt % 8));
                new = false;
            }
        }
        Ok(new)
    }

    /// The old excerpts that [`Index::is_new`] was asked about.
    pub fn seen(self) -> impl Iterator<Item = Choice> {
        self.seen.into_iter().filter(|choice| (0..choice.label.excerpts).any(|e| choice.has(e)))
    }
}
