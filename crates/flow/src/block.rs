//! Records in a buffer, and that buffer as a compressed block with a checksum.

use std::{fmt, ops::Range};

use anyhow::{Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

/// The checksum, then the length of the records.
const HEADER: usize = 12;

/// Derived data that is not as it was written, as after a power cut. Deriving it again mends it.
#[derive(Debug)]
pub struct Damaged;

impl fmt::Display for Damaged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("intermediate data is damaged")
    }
}

impl std::error::Error for Damaged {}

/// Where a record's key and value lie in its buffer. The next record starts where the value ends.
#[derive(Clone, Default)]
pub struct Span {
    pub key: Range<usize>,
    pub value: Range<usize>,
}

impl Span {
    #[inline]
    pub fn at(records: &[u8], mut at: usize) -> Span {
        let key = take_length(records, &mut at);
        let value = take_length(records, &mut at);
        Span { key: at..at + key, value: at + key..at + key + value }
    }

    #[inline]
    pub fn of<'a>(&self, records: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        (&records[self.key.clone()], &records[self.value.clone()])
    }
}

#[inline]
pub fn put_record(records: &mut Vec<u8>, key: &[u8], value: &[u8]) {
    put_length(records, key.len());
    put_length(records, value.len());
    records.extend_from_slice(key);
    records.extend_from_slice(value);
}

/// No less than what [`put_record`] adds.
#[inline]
pub fn record_size(key: &[u8], value: &[u8]) -> usize {
    key.len() + value.len() + 10
}

#[inline]
fn put_length(records: &mut Vec<u8>, mut length: usize) {
    while length >= 0x80 {
        records.push(length as u8 | 0x80);
        length >>= 7;
    }
    records.push(length as u8);
}

#[inline]
fn take_length(records: &[u8], at: &mut usize) -> usize {
    let (mut length, mut shift) = (0, 0);
    loop {
        let byte = records[*at];
        *at += 1;
        length |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return length;
        }
        shift += 7;
    }
}

/// Compresses records, and returns the block, which lies in `scratch`.
pub fn pack<'a>(records: &[u8], scratch: &'a mut Vec<u8>) -> Result<&'a [u8]> {
    let bound = HEADER + lz4_flex::block::get_maximum_output_size(records.len());
    if scratch.len() < bound {
        scratch.resize(bound, 0);
    }
    let end = HEADER + lz4_flex::block::compress_into(records, &mut scratch[HEADER..])?;
    scratch[8..HEADER].copy_from_slice(&u32::try_from(records.len())?.to_le_bytes());
    let checksum = xxh3_64(&scratch[8..end]);
    scratch[..8].copy_from_slice(&checksum.to_le_bytes());
    Ok(&scratch[..end])
}

/// The length of a block's records, once its checksum is found right.
pub fn checked_length(block: &[u8]) -> Result<usize> {
    let (checksum, rest) = block.split_first_chunk().ok_or(Damaged)?;
    ensure!(xxh3_64(rest) == u64::from_le_bytes(*checksum), Damaged);
    Ok(u32::from_le_bytes(*rest.first_chunk().ok_or(Damaged)?) as usize)
}

/// Appends the records of a block whose [`checked_length`] is known.
pub fn unpack(block: &[u8], length: usize, records: &mut Vec<u8>) -> Result<()> {
    let start = records.len();
    records.resize(start + length, 0);
    lz4_flex::block::decompress_into(&block[HEADER..], &mut records[start..])?;
    Ok(())
}
