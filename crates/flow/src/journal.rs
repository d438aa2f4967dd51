//! An [`ordered`] map that goes on where it stopped.

use std::{
    fs::{self, File, TryLockError},
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use crate::{block, ordered};

/// An item's key, then the length of its result.
const HEADER: usize = 16;

/// A file that holds the results of a job so far, each under the key of its item.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let mut journal = tsugi_flow::Journal::open(&folder.path().join("journal"))?;
/// let mut run = |last| {
///     let map = |(): &mut (), n: u8| Ok(vec![n]);
///     journal.run((1..=last).map(Ok), |&n| n.into(), || (), map, |_| Ok(()))
/// };
/// assert_eq!((run(3)?, run(5)?), (0, 3));
/// # anyhow::Ok(())
/// ```
pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens or makes the file, and keeps other processes from it.
    pub fn open(path: &Path) -> Result<Journal> {
        let failure = || format!("cannot write {}", path.display());
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.with_context(failure)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another job is writing {}", path.display()),
            other => other.with_context(failure)?,
        }
        Ok(Journal { path: path.to_owned(), file })
    }

    /// As [`ordered`], but the first items take their results from the journal for as long as their keys agree with
    /// it. Returns how many did. A key must cover all that the result depends on.
    pub fn run<T: Send, S>(
        &mut self,
        items: impl Iterator<Item = Result<T>> + Send,
        key: impl Fn(&T) -> u64 + Sync,
        state: impl Fn() -> S + Sync,
        map: impl Fn(&mut S, T) -> Result<Vec<u8>> + Sync,
        mut sink: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<usize> {
        let mut items = items.peekable();
        let (mut replayed, mut end) = (0, self.file.seek(SeekFrom::Start(0))?);
        while let Some(Ok(item)) = items.peek()
            && let Some(result) = self.read(key(item))
        {
            sink(&result)?;
            items.next();
            (replayed, end) = (replayed + 1, self.file.stream_position()?);
        }
        self.file.set_len(end)?;
        self.file.seek(SeekFrom::Start(end))?;
        let keep = |(buffers, scratch): &mut (S, Vec<u8>), item| {
            let key = key(&item);
            let result = map(buffers, item)?;
            let packed = block::pack(&result, scratch)?;
            Ok((
                [&key.to_le_bytes(), &(packed.len() as u64).to_le_bytes(), packed].concat(),
                result,
            ))
        };
        ordered(
            items,
            || (state(), Vec::new()),
            keep,
            |(record, result)| {
                self.file
                    .write_all(&record)
                    .with_context(|| format!("cannot write {}", self.path.display()))?;
                sink(&result)
            },
        )?;
        Ok(replayed)
    }

    /// The bytes that it holds.
    pub fn size(&self) -> Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    /// Removes the file, once the job's output is safe.
    pub fn remove(self) -> Result<()> {
        fs::remove_file(&self.path)
            .with_context(|| format!("cannot remove {}", self.path.display()))
    }

    /// The next result, if it is whole and has this key.
    fn read(&mut self, key: u64) -> Option<Vec<u8>> {
        let mut header = [0; HEADER];
        self.file.read_exact(&mut header).ok()?;
        let header = u128::from_le_bytes(header);
        let (mut packed, mut result) = (Vec::new(), Vec::new());
        let length = (header as u64 == key).then_some((header >> 64) as u64)?;
        (&self.file).take(length).read_to_end(&mut packed).ok()?;
        block::unpack(&packed, block::checked_length(&packed).ok()?, &mut result).ok()?;
        Some(result)
    }
}
