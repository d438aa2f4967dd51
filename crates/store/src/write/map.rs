use std::{io, path::Path};

use fst::raw::Builder;

use super::{container::SectionWriter, refusal};
use crate::layout::{
    cursor::put_part,
    map::{HEADS_PER_BLOCK, VALUE_BLOCK},
    name,
};

/// An fst ends once its keys have this many bytes: small enough to check at once, large enough to share prefixes.
const KEY_BYTES_PER_FST: usize = 64 << 10;

pub struct MapWriter {
    heads: SectionWriter,
    keys: SectionWriter,
    values: SectionWriter,
    head_block: Vec<Vec<u8>>,
    fst: Option<Builder<Vec<u8>>>,
    key_bytes: usize,
    value_block: Vec<u8>,
    last_key: Vec<u8>,
}

impl MapWriter {
    pub fn new(folder: &Path, map: &str) -> MapWriter {
        let [heads, keys, values] =
            [name::HEADS, name::KEYS, name::VALUES].map(|part| SectionWriter::new(folder, &[map, part].concat()));
        let (head_block, value_block, last_key) = Default::default();
        MapWriter { heads, keys, values, head_block, fst: None, key_bytes: 0, value_block, last_key }
    }

    /// Adds a key whose value starts with its length.
    pub fn insert(&mut self, key: &[u8], fill: impl FnOnce(&mut Vec<u8>)) -> io::Result<()> {
        self.start(key)?;
        put_part(self.room()?, fill);
        Ok(())
    }

    /// Adds a key, whose value is what is written to [`MapWriter::room`] from now on.
    pub fn start(&mut self, key: &[u8]) -> io::Result<()> {
        if self.keys.items > 0 && *key <= *self.last_key {
            let [key, last] = [key, &self.last_key].map(String::from_utf8_lossy);
            return Err(refusal(format!("keys must ascend in byte order, but {key:?} follows {last:?}")));
        }
        key.clone_into(&mut self.last_key);
        if self.key_bytes >= KEY_BYTES_PER_FST {
            self.end_fst()?;
        }
        if self.fst.is_none() {
            if self.head_block.len() == HEADS_PER_BLOCK {
                self.heads.push_archive(&std::mem::take(&mut self.head_block))?;
            }
            self.head_block.push(key.to_vec());
            self.heads.items += 1;
        }
        let offset = self.room()?.len() as u64;
        let address = self.values.blocks * VALUE_BLOCK + offset;
        self.fst.get_or_insert_with(Builder::memory).insert(key, address).map_err(io::Error::other)?;
        self.key_bytes += key.len();
        self.keys.items += 1;
        self.values.items += 1;
        Ok(())
    }

    /// The open block of values, which is a new one if the last was full.
    pub fn room(&mut self) -> io::Result<&mut Vec<u8>> {
        if self.value_block.len() as u64 >= VALUE_BLOCK {
            self.values.push(&self.value_block)?;
            self.value_block.clear();
        }
        Ok(&mut self.value_block)
    }

    fn end_fst(&mut self) -> io::Result<()> {
        self.key_bytes = 0;
        match self.fst.take() {
            Some(fst) => self.keys.push(&fst.into_inner().map_err(io::Error::other)?),
            None => Ok(()),
        }
    }

    pub fn finish(mut self) -> io::Result<[SectionWriter; 3]> {
        if self.keys.items > 0 {
            self.end_fst()?;
            self.heads.push_archive(&self.head_block)?;
            self.values.push(&self.value_block)?;
        }
        Ok([self.heads, self.keys, self.values])
    }
}
