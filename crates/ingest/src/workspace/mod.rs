//! The workspace: a folder that keeps analysed documents, from which everything else is derived.
//!
//! ```text
//! tsugi-workspace   the format's version, and the lock
//! catalogue/        sled: the list of segments, imported frames, and options
//! segments/         text with its analysis, in files that never change
//! derived-…/        streams and side tables, which can be deleted at any time between jobs
//! ```
//!
//! A segment is synced, renamed, and only then listed, so a kill at any moment leaves a sound workspace.

mod codec;
mod imported;
mod index;
mod passage;
mod segment;

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_128 as hash128;

pub use self::{
    index::{Choice, Index},
    passage::{RawPassage, passages},
    segment::{Label, SEGMENT_TEXT, Segment},
};

const MARKER: &str = "tsugi-workspace";
const FORMAT: &str = "tsugi workspace, format 1\n";
const SEGMENTS: &str = "segments";
const DERIVED: &str = "derived-";

/// An open workspace. No other process can open it meanwhile.
pub struct Workspace {
    folder: PathBuf,
    catalogue: sled::Db,
    labels: sled::Tree,
    frames: sled::Tree,
    _lock: File,
}

impl Workspace {
    /// Opens a workspace, or makes one in a folder that is missing or empty.
    pub fn create(folder: &Path, memory: usize) -> Result<Workspace> {
        let failure = || format!("cannot make the workspace {}", folder.display());
        fs::create_dir_all(folder).with_context(failure)?;
        let mut names = fs::read_dir(folder).with_context(failure)?;
        // The root of a disk that is kept for the workspace is as good as empty.
        if names.all(|entry| entry.is_ok_and(|entry| entry.file_name() == "lost+found")) {
            File::options()
                .append(true)
                .create(true)
                .open(folder.join(MARKER))
                .with_context(failure)?;
        }
        Workspace::open(folder, memory)
    }

    /// Opens a workspace that exists. Its catalogue keeps to a small part of `memory`.
    pub fn open(folder: &Path, memory: usize) -> Result<Workspace> {
        let name = folder.display();
        ensure!(folder.exists(), "there is no workspace {name}: `tsugi ingest` makes one");
        ensure!(
            folder.join(MARKER).is_file(),
            "{name} is not a workspace: `tsugi ingest` makes one in a new or empty folder"
        );
        let failure = || format!("cannot open the workspace {name}");
        let mut lock = File::options()
            .read(true)
            .write(true)
            .open(folder.join(MARKER))
            .with_context(failure)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!(
                    "the workspace {name} is in use by another job: wait for it to end, or use another folder"
                )
            }
            other => other.with_context(failure)?,
        }
        let mut format = String::new();
        lock.read_to_string(&mut format).with_context(failure)?;
        let Some(unwritten) = FORMAT.strip_prefix(&format) else {
            bail!("the workspace {name} is of a format that this release cannot read")
        };
        lock.write_all(unwritten.as_bytes()).with_context(failure)?;
        let catalogue = open_catalogue(&folder.join("catalogue"), memory).with_context(failure)?;
        let (labels, frames) = (catalogue.open_tree("segments")?, catalogue.open_tree("frames")?);
        let workspace =
            Workspace { folder: folder.to_owned(), catalogue, labels, frames, _lock: lock };
        workspace.remove_unlisted().with_context(failure)?;
        Ok(workspace)
    }

    /// Its folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The labels of all segments, by id.
    pub fn labels(&self) -> Result<Vec<Label>> {
        self.labels.iter().values().map(|label| Ok(postcard::from_bytes(&label?)?)).collect()
    }

    /// Whether it holds this segment.
    pub fn holds(&self, label: &Label) -> Result<bool> {
        Ok(self.labels.contains_key(label.id.to_be_bytes())?)
    }

    /// Reads and checks a segment.
    pub fn segment(&self, label: &Label) -> Result<Segment> {
        let path = self.path(label);
        let advice = "ingest the corpus into a new workspace";
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(hash128(&bytes) == label.id, "{} is damaged: {advice}", path.display());
        Ok(Segment { label: label.clone(), bytes })
    }

    /// Keeps a segment, in place of an older analysis of its text if there is one.
    pub fn add(&self, segment: &Segment, older: Option<&Label>) -> Result<()> {
        let path = self.path(&segment.label);
        let write = || {
            let mut file = File::create(path.with_extension("part"))?;
            file.write_all(&segment.bytes)?;
            file.sync_data()?;
            fs::rename(path.with_extension("part"), &path)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        let older = older.filter(|older| older.id != segment.label.id);
        let mut change = sled::Batch::default();
        older.inspect(|older| change.remove(&older.id.to_be_bytes()));
        change.insert(&segment.label.id.to_be_bytes(), postcard::to_stdvec(&segment.label)?);
        self.labels.apply_batch(change)?;
        self.flush()?;
        Ok(older.map_or(Ok(()), |older| fs::remove_file(self.path(older)))?)
    }

    /// An option that an earlier job left for later ones.
    pub fn option<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        Ok(self.catalogue.get(name)?.map(|value| serde_json::from_slice(&value)).transpose()?)
    }

    /// Leaves an option for later jobs.
    pub fn set_option(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let value = serde_json::to_vec(value)?;
        if self.catalogue.get(name)?.as_deref() != Some(&value) {
            self.catalogue.insert(name, value)?;
        }
        self.flush()
    }

    /// Makes the catalogue's changes last.
    pub fn flush(&self) -> Result<()> {
        let flushed = self.catalogue.flush().map_err(io::Error::from);
        flushed.map(drop).with_context(|| format!("cannot write in {}", self.folder.display()))
    }

    /// The folder for what is derived under a stamp. What was derived under any other is removed.
    pub fn derived(&self, stamp: u64) -> Result<PathBuf> {
        let folder = self.folder.join(format!("{DERIVED}{stamp:016x}"));
        self.remove_derived(|other| other != folder)?;
        Ok(folder)
    }

    /// Removes the folders of derived data that are `unwanted`.
    pub fn remove_derived(&self, unwanted: impl Fn(&Path) -> bool) -> Result<()> {
        // A folder loses its stamp first, lest a kill leave half of it to be trusted.
        let doomed = self.folder.join(format!("{DERIVED}old"));
        let remove = || {
            if doomed.exists() {
                fs::remove_dir_all(&doomed)?;
            }
            for entry in fs::read_dir(&self.folder)?.collect::<io::Result<Vec<_>>>()? {
                if entry.file_name().to_string_lossy().starts_with(DERIVED)
                    && unwanted(&entry.path())
                {
                    fs::rename(entry.path(), &doomed)?;
                    fs::remove_dir_all(&doomed)?;
                }
            }
            io::Result::Ok(())
        };
        remove().with_context(|| format!("cannot clean {}", self.folder.display()))
    }

    /// Removes the workspace with its folder. A kill meanwhile leaves a sound workspace, or an empty folder.
    pub fn remove(self) -> Result<()> {
        self.remove_derived(|_| true)?;
        self.labels.clear()?;
        self.flush()?;
        let Workspace { folder, catalogue, labels, frames, _lock } = self;
        drop((catalogue, labels, frames));
        fs::rename(folder.join("catalogue"), folder.join(format!("{DERIVED}old")))
            .and_then(|()| fs::remove_dir_all(folder.join(format!("{DERIVED}old"))))
            .and_then(|()| fs::remove_dir_all(folder.join(SEGMENTS)))
            .and_then(|()| fs::remove_dir_all(&folder))
            .with_context(|| format!("cannot remove {}", folder.display()))
    }

    fn path(&self, label: &Label) -> PathBuf {
        self.folder.join(SEGMENTS).join(format!("{:032x}", label.id))
    }

    /// Removes the files of segments that a kill kept out of the catalogue.
    fn remove_unlisted(&self) -> Result<()> {
        let folder = self.folder.join(SEGMENTS);
        fs::create_dir_all(&folder)?;
        let listed: BTreeSet<_> = self.labels()?.iter().map(|label| self.path(label)).collect();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if !listed.contains(&path) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

fn open_catalogue(folder: &Path, memory: usize) -> sled::Result<sled::Db> {
    let cache = (memory / 32).min(64 << 20) as u64;
    let config = sled::Config::new().path(folder).cache_capacity(cache).flush_every_ms(None);
    // sled's threads keep its own lock for a moment after this process has closed it.
    for _ in 0..200 {
        match config.open() {
            Err(sled::Error::Io(error)) if error.kind() == io::ErrorKind::Other => {
                thread::sleep(Duration::from_millis(10));
            }
            result => return result,
        }
    }
    config.open()
}
