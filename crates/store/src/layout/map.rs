//! Sorted keys with values: many small fsts under a list of their first keys.

use fst::{IntoStreamer, Streamer, raw::Fst};

use super::{
    container::{Archives, Container, Section},
    cursor::Cursor,
    name,
};
use crate::Result;

pub const HEADS_PER_BLOCK: usize = 256;
/// A value starts within this many bytes of the start of its block, and may run past them.
pub const VALUE_BLOCK: u64 = 4096;

pub struct Map {
    /// The first key of each fst.
    heads: Archives<Vec<Vec<u8>>>,
    /// Fsts from key to address: the number of a block of `values` times [`VALUE_BLOCK`], plus an offset in it.
    keys: Section,
    values: Section,
}

impl Map {
    pub fn open(container: &Container, map: &str) -> Result<Map> {
        Ok(Map {
            heads: Archives::open(container, &[map, name::HEADS].concat())?,
            keys: container.section(&[map, name::KEYS].concat())?,
            values: container.section(&[map, name::VALUES].concat())?,
        })
    }

    pub fn len(&self) -> u64 {
        self.keys.items
    }

    fn head(&self, fst: usize) -> Option<&[u8]> {
        Some(self.heads.get(fst / HEADS_PER_BLOCK)?.get(fst % HEADS_PER_BLOCK)?)
    }

    fn fst(&self, fst: usize) -> Option<Fst<&[u8]>> {
        Fst::new(self.keys.block(fst)?).ok()
    }

    /// The only fst that can hold a key.
    fn fst_for(&self, key: &[u8]) -> Option<usize> {
        let (mut low, mut high) = (0, self.keys.len());
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.head(middle)? <= key { low = middle } else { high = middle }
        }
        Some(low)
    }

    /// The address of a key's value. The outer `None` is damage, and the inner one a key that is not there.
    pub fn address(&self, key: &[u8]) -> Option<Option<u64>> {
        if self.keys.len() == 0 {
            return Some(None);
        }
        Some(self.fst(self.fst_for(key)?)?.get(key).map(|output| output.value()))
    }

    /// The bytes from an address to the end of its block.
    #[inline]
    pub fn at(&self, address: u64) -> Option<Cursor<'_>> {
        let block = self.values.block(usize::try_from(address / VALUE_BLOCK).ok()?)?;
        block.get((address % VALUE_BLOCK) as usize..).map(Cursor)
    }

    /// The value at an address, in a map whose values start with their length.
    pub fn value(&self, address: u64) -> Option<&[u8]> {
        Some(self.at(address)?.part()?.0)
    }

    /// The keys that start with a prefix, in order, with their addresses.
    pub fn prefixed(&self, prefix: &[u8]) -> Prefixed<'_> {
        Prefixed { map: self, prefix: prefix.to_vec(), next_fst: self.fst_for(prefix), ready: Vec::new().into_iter() }
    }
}

/// Decodes an fst at a time, since a stream cannot be kept beside the fst that it borrows.
pub struct Prefixed<'a> {
    map: &'a Map,
    prefix: Vec<u8>,
    next_fst: Option<usize>,
    ready: std::vec::IntoIter<(Vec<u8>, u64)>,
}

impl Prefixed<'_> {
    fn refill(&mut self) -> Option<()> {
        let number = self.next_fst?;
        let fst = self.map.fst(number)?;
        let mut stream = fst.range().ge(&self.prefix).into_stream();
        let mut ready = Vec::new();
        self.next_fst = Some(number + 1);
        while let Some((key, address)) = stream.next() {
            if !key.starts_with(&self.prefix) {
                self.next_fst = Some(self.map.keys.len());
                break;
            }
            ready.push((key.to_vec(), address.value()));
        }
        self.ready = ready.into_iter();
        Some(())
    }
}

impl Iterator for Prefixed<'_> {
    type Item = Option<(Vec<u8>, u64)>;

    fn next(&mut self) -> Option<Self::Item> {
        let end = Some(self.map.keys.len());
        while self.ready.as_slice().is_empty() && self.next_fst != end {
            if self.refill().is_none() {
                self.next_fst = end;
                return Some(None);
            }
        }
        self.ready.next().map(Some)
    }
}
