//! What one worker wrote between two checkpoints: a folder with a file for each stream, and a manifest.
//!
//! A stream's file holds the blocks of all partitions as they came. After each block stands a link to the one before
//! it in its partition, and the file ends with a link to the last of each. So no index grows with the data.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

use super::PARTITIONS;
use crate::{Blocks, Damaged, Stream, block};

/// How the name of a folder starts until its task is finished.
pub const UNFINISHED: &str = "unfinished-";
const MANIFEST: &str = "task.manifest";

/// The start and length of a block, and a check that tells a link from a hole of zeros.
#[derive(Clone, Copy, Default)]
struct Link {
    start: u64,
    length: u32,
}

impl Link {
    const SIZE: usize = 16;

    fn to_bytes(self) -> [u8; Link::SIZE] {
        let place = u128::from(self.start) | u128::from(self.length) << 64;
        (place | u128::from(xxh3_64(&place.to_le_bytes())) << 96).to_le_bytes()
    }

    fn from_bytes(bytes: [u8; Link::SIZE]) -> Result<Link> {
        let place = u128::from_le_bytes(bytes);
        let link = Link { start: place as u64, length: (place >> 64) as u32 };
        ensure!(link.to_bytes() == bytes, Damaged);
        Ok(link)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub step: String,
    /// The units of the step's input that the task covers.
    pub units: Vec<usize>,
    /// The bytes of blocks in each stream's file.
    pub streams: BTreeMap<String, u64>,
}

/// A finished task.
pub struct Task {
    folder: PathBuf,
    pub manifest: Manifest,
}

impl Task {
    pub fn open(folder: PathBuf) -> Result<Task> {
        let packed = fs::read(folder.join(MANIFEST)).map_err(damage_if_missing)?;
        let mut manifest = Vec::new();
        block::unpack(&packed, block::checked_length(&packed)?, &mut manifest)?;
        Ok(Task { folder, manifest: postcard::from_bytes(&manifest).map_err(|_| Damaged)? })
    }

    pub fn path(&self, stream: Stream) -> PathBuf {
        self.folder.join(stream.0)
    }

    /// Visits the blocks of some partitions of a stream.
    pub fn read(
        &self,
        stream: Stream,
        partitions: impl IntoIterator<Item = usize>,
        mut visit: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let Some(&table) = self.manifest.streams.get(stream.0) else { return Ok(()) };
        let mut file = File::open(self.path(stream)).map_err(damage_if_missing)?;
        let mut bytes = Vec::new();
        for partition in partitions {
            let mut link = Link { start: table + (partition * Link::SIZE) as u64, length: 0 };
            loop {
                bytes.resize(link.length as usize + Link::SIZE, 0);
                file.seek(SeekFrom::Start(link.start))?;
                file.read_exact(&mut bytes).map_err(damage_if_missing)?;
                let (block, earlier) = bytes.split_last_chunk().ok_or(Damaged)?;
                if !block.is_empty() {
                    visit(block)?;
                }
                link = Link::from_bytes(*earlier)?;
                if link.length == 0 {
                    break;
                }
            }
        }
        Ok(())
    }
}

fn damage_if_missing(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::UnexpectedEof => Damaged.into(),
        _ => error.into(),
    }
}

struct StreamFile {
    file: BufWriter<File>,
    written: u64,
    last: [Link; PARTITIONS],
}

/// A task that is being written. Dropping it removes its files.
pub struct TaskWriter {
    folder: TempDir,
    files: BTreeMap<Stream, StreamFile>,
}

impl TaskWriter {
    pub fn new(parent: &Path) -> Result<TaskWriter> {
        Ok(TaskWriter { folder: TempDir::with_prefix_in(UNFINISHED, parent)?, files: BTreeMap::new() })
    }

    /// Makes the task count, at once. Nothing is synced: what a power cut spoils is found and derived again.
    pub fn commit(mut self, step: &str, units: Vec<usize>) -> Result<Task> {
        let folder = self.folder.path().with_file_name(format!("{step}-{}", units[0]));
        let streams = self.files.iter().map(|(stream, file)| (stream.0.to_owned(), file.written));
        let manifest = Manifest { step: step.to_owned(), units, streams: streams.collect() };
        for StreamFile { file, last, .. } in self.files.values_mut() {
            let table = last.map(Link::to_bytes);
            let written = file.write_all(table.as_flattened()).and_then(|()| file.flush());
            written.with_context(|| cannot_write(&self.folder))?;
        }
        self.files.clear();
        let mut scratch = Vec::new();
        let packed = block::pack(&postcard::to_stdvec(&manifest)?, &mut scratch)?;
        fs::write(self.folder.path().join(MANIFEST), packed)
            .and_then(|()| fs::rename(self.folder.path(), &folder))
            .with_context(|| cannot_write(&self.folder))?;
        self.folder.disable_cleanup(true);
        Ok(Task { folder, manifest })
    }

    fn append(&mut self, stream: Stream, partition: usize, block: &[u8]) -> io::Result<()> {
        let StreamFile { file, written, last } = match self.files.get_mut(&stream) {
            Some(file) => file,
            None => {
                let file = BufWriter::with_capacity(128 << 10, File::create(self.folder.path().join(stream.0))?);
                let last = [Link::default(); PARTITIONS];
                self.files.entry(stream).or_insert(StreamFile { file, written: 0, last })
            }
        };
        file.write_all(block)?;
        file.write_all(&last[partition].to_bytes())?;
        last[partition] = Link { start: *written, length: block.len() as u32 };
        *written += (block.len() + Link::SIZE) as u64;
        Ok(())
    }
}

impl Blocks for TaskWriter {
    fn put(&mut self, stream: Stream, partition: usize, block: &[u8]) -> Result<()> {
        self.append(stream, partition, block).with_context(|| cannot_write(&self.folder))
    }
}

fn cannot_write(folder: &TempDir) -> String {
    format!("cannot write in {}", folder.path().parent().unwrap_or(folder.path()).display())
}
