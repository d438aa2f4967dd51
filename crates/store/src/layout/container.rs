//! A header, a table of named sections, and the checksummed blocks of each.

use std::{
    marker::PhantomData,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use bytemuck::{Pod, Zeroable, pod_read_unaligned};
use rkyv::{Archive, api::low::LowValidator, bytecheck::CheckBytes, rancor::Failure};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Bytes, Error, Result};

const _: () = assert!(cfg!(target_endian = "little"), "tsugi's files are read in place as little-endian");

/// The version of the file format that this release reads and writes.
///
/// ```
/// let file = std::fs::read("tests/data/format-1.tsugi")?;
/// assert_eq!(file[8..12], tsugi_store::FORMAT_VERSION.to_le_bytes());
/// # Ok::<(), std::io::Error>(())
/// ```
pub const FORMAT_VERSION: u32 = 1;
pub const SECTION_VERSION: u32 = 1;
pub const MAGIC: [u8; 8] = *b"TSUGIKB\n";
pub const NAME_BYTES: usize = 60;

/// The start of a file. The rows of the sections follow it, and then one checksum of both.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub magic: [u8; 8],
    pub version: u32,
    pub sections: u32,
    pub length: u64,
    /// A hash of every block. It salts their checksums, so that a block of another file never passes.
    pub digest: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SectionRow {
    pub name: [u8; NAME_BYTES],
    pub version: u32,
    /// Where the directory of [`BlockRow`]s starts. The blocks follow it.
    pub start: u64,
    pub end: u64,
    pub blocks: u64,
    pub items: u64,
}

impl SectionRow {
    fn name(&self) -> &[u8] {
        self.name.split(|&byte| byte == 0).next().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct BlockRow {
    /// Counted from the start of the section's first block.
    pub end: u64,
    pub checksum: u64,
}

/// The stored checksum of a block with this hash, whose row is at this offset in the file.
pub fn salted(hash: u64, digest: u64, row_offset: u64) -> u64 {
    hash ^ digest.wrapping_add(row_offset)
}

/// Whether a file still is what was opened. `cp` writes over a mapped file in place, starting with the header, and
/// blocks that were checked before then must not be trusted after.
#[inline(always)]
fn has_digest(file: &[u8], digest: u64) -> bool {
    file.first_chunk::<{ size_of::<Header>() }>()
        .is_some_and(|header| pod_read_unaligned::<Header>(header).digest == digest)
}

pub struct Container {
    pub bytes: Bytes,
    pub digest: u64,
    rows: Vec<SectionRow>,
}

impl Container {
    pub fn new(bytes: Bytes) -> Result<Container> {
        if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            let reason = "not a knowledge base, or its start is damaged: `tsugi build` makes one";
            return Err(bytes.unsupported(reason));
        }
        let cut_short = || bytes.damaged("it is cut short");
        let header: Header = pod_read_unaligned(bytes.get(..size_of::<Header>()).ok_or_else(cut_short)?);
        if header.version > FORMAT_VERSION {
            return Err(bytes.unsupported(format!(
                "the file is of format {}, newer than the format {FORMAT_VERSION} that this release reads: upgrade \
                 tsugi (or the file is damaged)",
                header.version
            )));
        }
        if header.length != bytes.len() as u64 {
            return Err(bytes.damaged(format!("it has {} bytes and should have {}", bytes.len(), header.length)));
        }
        let rows = size_of::<SectionRow>().saturating_mul(header.sections as usize);
        let checked = bytes.split_at_checked(size_of::<Header>().saturating_add(rows));
        let (front, _) = checked
            .filter(|(front, rest)| rest.starts_with(&xxh3_64(front).to_le_bytes()))
            .ok_or_else(|| bytes.damaged("the header fails its check"))?;
        let rows = bytemuck::pod_collect_to_vec(&front[size_of::<Header>()..]);
        Ok(Container { bytes, digest: header.digest, rows })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().filter_map(|row| str::from_utf8(row.name()).ok())
    }

    /// A section. The writer leaves out empty ones, so one that is missing is empty.
    pub fn section(&self, name: &str) -> Result<Section> {
        let row = self.rows.iter().find(|row| row.name() == name.as_bytes());
        if let Some(row) = row
            && row.version != SECTION_VERSION
        {
            let reason = format!("its {name} section is of a newer format ({}): upgrade tsugi", row.version);
            return Err(self.bytes.unsupported(reason));
        }
        self.open(row.unwrap_or(&SectionRow::zeroed()))
    }

    fn open(&self, row: &SectionRow) -> Result<Section> {
        let locate = || {
            let directory = row.blocks.checked_mul(size_of::<BlockRow>() as u64)?;
            let middle = usize::try_from(row.start.checked_add(directory)?).ok()?;
            Some((self.bytes.slice(row.start as usize..middle)?, self.bytes.slice(middle..row.end as usize)?))
        };
        let (directory, blocks) = locate().ok_or_else(|| self.bytes.damaged("a section lies outside it"))?;
        let checked = (0..row.blocks.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        Ok(Section {
            file: self.bytes.clone(),
            directory,
            blocks,
            start: row.start,
            digest: self.digest,
            items: row.items,
            checked,
        })
    }

    /// The error for a block that could not be read.
    #[cold]
    pub fn damaged(&self) -> Error {
        if has_digest(&self.bytes, self.digest) {
            self.bytes.damaged("a block fails its check")
        } else {
            self.bytes.unsupported("it was overwritten while open: open it again, and replace such files with `mv`")
        }
    }

    /// Checks every block anew, those of sections that this release does not know included.
    pub fn verify(&self) -> Result<()> {
        for row in &self.rows {
            let section = self.open(row)?;
            if let Some(block) = (0..section.len()).find(|&block| section.block(block).is_none()) {
                let name = String::from_utf8_lossy(row.name());
                return Err(self.bytes.damaged(format!("block {block} of section {name} fails its check")));
            }
        }
        Ok(())
    }
}

/// A list of blocks, each checked on first use.
pub struct Section {
    file: Bytes,
    directory: Bytes,
    blocks: Bytes,
    start: u64,
    digest: u64,
    /// How many entries, words or keys the blocks hold.
    pub items: u64,
    checked: Box<[AtomicU64]>,
}

impl Section {
    /// The number of blocks.
    pub fn len(&self) -> usize {
        self.directory.len() / size_of::<BlockRow>()
    }

    #[inline]
    pub fn block(&self, index: usize) -> Option<&[u8]> {
        self.block_if(index, |_| true)
    }

    /// A damaged row needs no check of its own: it names bytes that its checksum does not match.
    #[inline(always)]
    fn block_if(&self, index: usize, is_valid: fn(&[u8]) -> bool) -> Option<&[u8]> {
        if !has_digest(&self.file, self.digest) {
            return None;
        }
        let (rows, _) = self.directory.as_chunks::<{ size_of::<BlockRow>() }>();
        let row: BlockRow = pod_read_unaligned(rows.get(index)?);
        let start = index.checked_sub(1).map_or(0, |before| pod_read_unaligned::<BlockRow>(&rows[before]).end);
        let block = self.blocks.get(usize::try_from(start).ok()?..usize::try_from(row.end).ok()?)?;
        let seen = self.checked[index / 64].load(Relaxed) >> (index % 64) & 1 == 1;
        (seen || self.check(index, block, row.checksum, is_valid)).then_some(block)
    }

    #[cold]
    fn check(&self, index: usize, block: &[u8], checksum: u64, is_valid: fn(&[u8]) -> bool) -> bool {
        let row_offset = self.start + (index * size_of::<BlockRow>()) as u64;
        let sound = salted(xxh3_64(block), self.digest, row_offset) == checksum && is_valid(block);
        if sound {
            self.checked[index / 64].fetch_or(1 << (index % 64), Relaxed);
        }
        sound
    }
}

/// A section whose blocks are each an rkyv archive of a `T`, validated on first use.
pub struct Archives<T> {
    section: Section,
    root: PhantomData<fn() -> T>,
}

impl<T: Archive> Archives<T>
where
    T::Archived: for<'a> CheckBytes<LowValidator<'a, Failure>>,
{
    pub fn open(container: &Container, name: &str) -> Result<Archives<T>> {
        Ok(Archives { section: container.section(name)?, root: PhantomData })
    }

    pub fn items(&self) -> u64 {
        self.section.items
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&T::Archived> {
        let is_valid = |block: &[u8]| rkyv::api::low::access::<T::Archived, Failure>(block).is_ok();
        let block = self.section.block_if(index, is_valid)?;
        // SAFETY: the section is private to this value, so its blocks are only ever marked as checked after they have
        // been validated as a `T`.
        Some(unsafe { rkyv::access_unchecked::<T::Archived>(block) })
    }
}
