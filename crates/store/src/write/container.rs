//! Sections wait in files with no name, so that they can be written in any interleaving and a kill leaves nothing.

use std::{
    io::{self, BufReader, BufWriter, Read, Seek, Write},
    path::Path,
};

use bytemuck::{Zeroable, bytes_of, bytes_of_mut};
use rkyv::{api::high::HighSerializer, rancor, ser::allocator::ArenaHandle, util::AlignedVec};
use tempfile::{SpooledTempFile, spooled_tempfile_in};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::layout::container::{BlockRow, FORMAT_VERSION, Header, MAGIC, SECTION_VERSION, SectionRow, salted};

const SPOOL_BYTES: usize = 64 << 10;

pub struct SectionWriter {
    name: String,
    /// Rows whose checksums are not salted yet.
    directory: BufWriter<SpooledTempFile>,
    data: BufWriter<SpooledTempFile>,
    length: u64,
    digest: u64,
    pub blocks: u64,
    pub items: u64,
}

impl SectionWriter {
    pub fn new(folder: &Path, name: &str) -> SectionWriter {
        let spool = || BufWriter::new(spooled_tempfile_in(SPOOL_BYTES, folder));
        let digest = xxh3_64(name.as_bytes());
        SectionWriter {
            name: name.to_owned(),
            directory: spool(),
            data: spool(),
            length: 0,
            digest,
            blocks: 0,
            items: 0,
        }
    }

    pub fn push(&mut self, block: &[u8]) -> io::Result<()> {
        self.length += block.len() as u64;
        self.blocks += 1;
        let row = BlockRow { end: self.length, checksum: xxh3_64(block) };
        self.digest = xxh3_64_with_seed(bytes_of(&row), self.digest);
        self.directory.write_all(bytes_of(&row))?;
        self.data.write_all(block)
    }

    pub fn push_archive(
        &mut self,
        root: &impl for<'a> rkyv::Serialize<HighSerializer<AlignedVec, ArenaHandle<'a>, rancor::Error>>,
    ) -> io::Result<()> {
        self.push(&rkyv::to_bytes::<rancor::Error>(root).map_err(io::Error::other)?)
    }
}

/// Writes the file that holds these sections, in the order of their names.
pub fn assemble(mut sections: Vec<SectionWriter>, out: &mut impl Write) -> io::Result<()> {
    sections.retain(|section| section.blocks > 0);
    sections.sort_by(|a, b| a.name.cmp(&b.name));
    let mut length = (size_of::<Header>() + sections.len() * size_of::<SectionRow>() + size_of::<u64>()) as u64;
    let mut digest = 0;
    let mut rows = Vec::new();
    for section in &sections {
        let start = length;
        length += section.blocks * size_of::<BlockRow>() as u64 + section.length;
        digest = xxh3_64_with_seed(&section.digest.to_le_bytes(), digest);
        let (blocks, items) = (section.blocks, section.items);
        let mut row = SectionRow { version: SECTION_VERSION, start, end: length, blocks, items, ..Zeroable::zeroed() };
        row.name[..section.name.len()].copy_from_slice(section.name.as_bytes());
        rows.push(row);
    }
    let header = Header { magic: MAGIC, version: FORMAT_VERSION, sections: rows.len() as u32, length, digest };
    let front = [bytes_of(&header), bytemuck::cast_slice(&rows)].concat();
    out.write_all(&front)?;
    out.write_all(&xxh3_64(&front).to_le_bytes())?;

    for (section, SectionRow { start, .. }) in sections.into_iter().zip(rows) {
        let mut directory = read_back(section.directory)?;
        for row_offset in (start..).step_by(size_of::<BlockRow>()).take(section.blocks as usize) {
            let mut row = BlockRow::zeroed();
            directory.read_exact(bytes_of_mut(&mut row))?;
            row.checksum = salted(row.checksum, digest, row_offset);
            out.write_all(bytes_of(&row))?;
        }
        io::copy(&mut read_back(section.data)?, out)?;
    }
    Ok(())
}

fn read_back(spool: BufWriter<SpooledTempFile>) -> io::Result<impl Read> {
    let mut spool = spool.into_inner()?;
    spool.rewind()?;
    Ok(BufReader::with_capacity(SPOOL_BYTES, spool))
}
