//! The finished batches of a job, kept beside its output so that a run after a kill need not answer them again.
//!
//! A record is a hash of what went into a batch, the length and hash of what came out, and those bytes. Reading
//! stops at the first record that is torn or was made from other input, so nothing needs to be synced.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use tsugi_core::hash;

pub(super) struct Spool {
    path: PathBuf,
    file: File,
    /// Where the records that have been read or written end.
    end: u64,
}

impl Spool {
    /// Opens or makes the spool of an output file, for this process alone.
    pub fn open(output: &Path) -> Result<Spool> {
        let name = output.file_name().unwrap_or_default();
        let path = output.with_file_name(format!(".tsugi.{:016x}.resume", hash(name.as_encoded_bytes())));
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.with_context(|| format!("cannot write beside {}", output.display()))?;
        file.try_lock().with_context(|| format!("another job is writing {}", output.display()))?;
        Ok(Spool { path, file, end: 0 })
    }

    /// Whether it holds more answers than a second or two would give again.
    pub fn is_worth_keeping(&self) -> bool {
        self.end >= 4 << 20
    }

    /// The next record, if it is whole and its key is `wanted`.
    pub fn next(&mut self, wanted: impl Fn(u64) -> bool) -> Result<Option<Vec<u8>>> {
        self.file.seek(SeekFrom::Start(self.end))?;
        let mut header = Vec::new();
        (&self.file).take(24).read_to_end(&mut header)?;
        let &[key, length, checksum] = header.as_chunks().0 else { return Ok(None) };
        let [key, length, checksum] = [key, length, checksum].map(u64::from_le_bytes);
        if !wanted(key) || length > self.file.metadata()?.len() {
            return Ok(None);
        }
        let mut record = Vec::with_capacity(length as usize);
        (&self.file).take(length).read_to_end(&mut record)?;
        let is_whole = hash(&record) == checksum;
        self.end += if is_whole { 24 + length } else { 0 };
        Ok(is_whole.then_some(record))
    }

    /// Drops the records that have not been read.
    pub fn truncate(&mut self) -> Result<()> {
        self.file.set_len(self.end)?;
        self.file.seek(SeekFrom::Start(self.end))?;
        Ok(())
    }

    pub fn append(&mut self, key: u64, record: &[u8]) -> Result<()> {
        let header = [key, record.len() as u64, hash(record)].map(u64::to_le_bytes);
        let written = self.file.write_all(header.as_flattened()).and_then(|()| self.file.write_all(record));
        self.end += 24 + record.len() as u64;
        written.with_context(|| self.path.display().to_string())
    }

    /// Visits every record that has been read or written.
    pub fn replay(&mut self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let end = std::mem::take(&mut self.end);
        while self.end < end {
            let record = self.next(|_| true)?;
            visit(&record.with_context(|| format!("{} changed during the job", self.path.display()))?)?;
        }
        Ok(())
    }

    pub fn remove(self) -> Result<()> {
        Ok(fs::remove_file(&self.path)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spool_cut_anywhere_gives_only_whole_records() {
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().join("out.jsonl");
        for length in 0..=54 {
            let mut spool = Spool::open(&output).unwrap();
            spool.truncate().unwrap();
            [1, 2].into_iter().for_each(|key| spool.append(key, b"abc").unwrap());
            spool.file.set_len(length).unwrap();
            drop(spool);
            let mut spool = Spool::open(&output).unwrap();
            let whole = (1..).map_while(|wanted| spool.next(|key| key == wanted).unwrap()).count();
            assert_eq!(whole as u64, length / 27);
        }
    }
}
