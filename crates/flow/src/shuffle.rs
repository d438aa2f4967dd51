//! The two ends of a shuffle. Between them, blocks travel through files or through a cluster.

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Output, Reducer, Sorted, Stream, Values, block};

/// Smaller blocks compress badly, and lz4 sees no further back than the larger.
const BLOCK_SIZES: (usize, usize) = (2 << 10, 64 << 10);

/// Where a [`Shuffle`] puts its blocks. [`Sorter::push_block`](crate::Sorter::push_block) reads them.
pub trait Blocks {
    /// Takes a block of records that all belong to one partition of a stream.
    fn put(&mut self, stream: Stream, partition: usize, block: &[u8]) -> Result<()>;
}

/// An [`Output`] that divides records among partitions by the hash of their keys, and compresses them.
pub struct Shuffle<B> {
    blocks: B,
    partitions: usize,
    memory: usize,
    block_size: usize,
    streams: Vec<(Stream, Vec<Vec<u8>>)>,
    scratch: Vec<u8>,
}

impl<B: Blocks> Shuffle<B> {
    /// A shuffle that holds about `memory` bytes.
    pub fn new(blocks: B, partitions: usize, memory: usize) -> Shuffle<B> {
        Shuffle { blocks, partitions, memory, block_size: 0, streams: Vec::new(), scratch: Vec::new() }
    }

    /// Writes the records that are still held.
    pub fn finish(mut self) -> Result<B> {
        for (stream, buffers) in &self.streams {
            for (partition, records) in buffers.iter().enumerate().filter(|(_, r)| !r.is_empty()) {
                self.blocks.put(*stream, partition, block::pack(records, &mut self.scratch)?)?;
            }
        }
        Ok(self.blocks)
    }

    #[cold]
    fn add_stream(&mut self, stream: Stream) -> usize {
        self.streams.push((stream, vec![Vec::new(); self.partitions]));
        let share = self.memory / (self.streams.len() * self.partitions);
        self.block_size = share.clamp(BLOCK_SIZES.0, BLOCK_SIZES.1);
        self.streams.len() - 1
    }
}

impl<B: Blocks> Output for Shuffle<B> {
    fn emit(&mut self, stream: Stream, key: &[u8], value: &[u8]) -> Result<()> {
        let known = self.streams.iter().position(|(known, _)| *known == stream);
        let index = known.unwrap_or_else(|| self.add_stream(stream));
        let partition = (((xxh3_64(key) >> 32) * self.partitions as u64) >> 32) as usize;
        let records = &mut self.streams[index].1[partition];
        if records.len() + block::record_size(key, value) > self.block_size && !records.is_empty() {
            self.blocks.put(stream, partition, block::pack(records, &mut self.scratch)?)?;
            records.clear();
            records.shrink_to(self.block_size);
        }
        block::put_record(records, key, value);
        Ok(())
    }
}

/// Gives a reducer each key of `sorted`, with its values.
pub fn reduce(sorted: &mut Sorted, reducer: &mut dyn Reducer, output: &mut dyn Output) -> Result<()> {
    let mut key = Vec::new();
    sorted.next()?;
    while let Some((next, _)) = sorted.current() {
        next.clone_into(&mut key);
        let mut group = Group { sorted, key: &key, place: Place::Start };
        reducer.reduce(&key, &mut group, output)?;
        while group.next()?.is_some() {}
    }
    Ok(())
}

struct Group<'a> {
    sorted: &'a mut Sorted,
    key: &'a [u8],
    place: Place,
}

enum Place {
    Start,
    Inside,
    End,
}

impl Values for Group<'_> {
    fn next(&mut self) -> Result<Option<&[u8]>> {
        let record = match self.place {
            Place::Start => self.sorted.current(),
            Place::Inside => self.sorted.next()?.filter(|(key, _)| *key == self.key),
            Place::End => None,
        };
        self.place = if record.is_some() { Place::Inside } else { Place::End };
        Ok(record.map(|(_, value)| value))
    }
}
