//! Blocks as a cluster carries them: the lengths of a name and a block and a partition, as three little-endian
//! 32-bit numbers, then the stream's name, then the block.

use std::{
    fs::File,
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::{Blocks, Sides, Sorted, Sorter, Stream, Visit};

/// Writes blocks for a cluster to carry.
pub struct Wire<W>(pub W);

impl<W: Write> Blocks for Wire<W> {
    fn put(&mut self, stream: Stream, partition: usize, block: &[u8]) -> Result<()> {
        for number in [stream.0.len(), block.len(), partition] {
            self.0.write_all(&u32::try_from(number)?.to_le_bytes())?;
        }
        self.0.write_all(stream.0.as_bytes())?;
        Ok(self.0.write_all(block)?)
    }
}

/// A file of the blocks that a cluster has delivered, in any order.
pub struct Delivery {
    path: PathBuf,
    scratch: PathBuf,
    memory: usize,
}

impl Delivery {
    /// Its streams will be sorted in `memory` bytes and the folder `scratch`.
    pub fn new(path: &Path, scratch: &Path, memory: usize) -> Delivery {
        Delivery { path: path.to_owned(), scratch: scratch.to_owned(), memory }
    }

    /// The records of one of its streams, in order.
    pub fn sorted(&self, stream: Stream) -> Result<Sorted> {
        let mut sorter = Sorter::new(&self.scratch, self.memory);
        let file = File::open(&self.path).map_err(anyhow::Error::from);
        file.and_then(|file| read(BufReader::new(file), stream, &mut sorter))
            .with_context(|| format!("cannot read {}", self.path.display()))?;
        sorter.finish()
    }
}

fn read(mut wire: impl BufRead, stream: Stream, sorter: &mut Sorter) -> Result<()> {
    let (mut header, mut bytes) = ([[0; 4]; 3], Vec::new());
    while !wire.fill_buf()?.is_empty() {
        wire.read_exact(header.as_flattened_mut())?;
        let [name, block, _partition] = header.map(|number| u32::from_le_bytes(number) as usize);
        bytes.resize(name + block, 0);
        wire.read_exact(&mut bytes)?;
        if bytes[..name] == *stream.0.as_bytes() {
            sorter.push_block(&bytes[name..])?;
        }
    }
    Ok(())
}

impl Sides for Delivery {
    fn scan(&self, stream: Stream, visit: &mut Visit) -> Result<()> {
        self.sorted(stream)?.scan(visit)
    }
}
