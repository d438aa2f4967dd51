//! The workspace: a folder that keeps analysed documents, from which everything else is derived.
//!
//! ```text
//! tsugi-workspace   the format's version, the number of the catalogue's last change, and the lock
//! catalogue/        sled: the list of segments, imported frames, and options
//! segments/         text with its analysis, in files that never change
//! derived-…/        streams and side tables, which can be deleted at any time between jobs
//! ```
//!
//! A segment is synced, renamed, and only then listed, so a kill or a power cut leaves a sound workspace.

mod codec;
mod imported;
mod index;
mod passage;
mod segment;

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io::{self, Read, Seek, Write},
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
/// The catalogue's key for the number of its changes. sled drops what follows a damaged record without a word, so the
/// marker has a copy of the number to check it by.
const CHANGES: &str = "changes";
const SEGMENTS: &str = "segments";
const DERIVED: &str = "derived-";

/// An open workspace. No other process can open it meanwhile.
pub struct Workspace {
    folder: PathBuf,
    catalogue: sled::Db,
    labels: sled::Tree,
    frames: sled::Tree,
    marker: File,
}

impl Workspace {
    /// Opens a workspace, or makes one in a folder that is missing or empty.
    pub fn create(folder: &Path, memory: usize) -> Result<Workspace> {
        let failure = || format!("cannot make the workspace {}", folder.display());
        fs::create_dir_all(folder).with_context(failure)?;
        let mut names = fs::read_dir(folder).with_context(failure)?;
        // A disk's root, or a folder that a file manager has shown, is as good as empty.
        let is_litter = |name: std::ffi::OsString| ["lost+found", ".DS_Store", ".gitkeep"].iter().any(|l| name == *l);
        if names.all(|entry| entry.is_ok_and(|entry| is_litter(entry.file_name()))) {
            File::options().append(true).create(true).open(folder.join(MARKER)).with_context(failure)?;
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
        let mut marker = File::options().read(true).write(true).open(folder.join(MARKER)).with_context(failure)?;
        match marker.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!("the workspace {name} is in use by another job: wait for it to end, or use another folder")
            }
            other => other.with_context(failure)?,
        }
        let mut text = String::new();
        marker.read_to_string(&mut text).with_context(failure)?;
        let changes = match text.strip_prefix(FORMAT) {
            Some(changes) => changes.parse().unwrap_or(0u64),
            None if text.is_empty() => 0,
            None => bail!("the workspace {name} is of a format that this release cannot read"),
        };
        let catalogue = open_catalogue(&folder.join("catalogue"), memory).with_context(failure)?;
        let (labels, frames) = (catalogue.open_tree("segments")?, catalogue.open_tree("frames")?);
        let workspace = Workspace { folder: folder.to_owned(), catalogue, labels, frames, marker };
        ensure!(
            workspace.option(CHANGES)?.unwrap_or(0) >= changes,
            "the catalogue of {name} is damaged: restore it, or ingest the corpus into a new workspace"
        );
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
            fs::rename(path.with_extension("part"), &path)?;
            if cfg!(unix) { File::open(self.folder.join(SEGMENTS))?.sync_all() } else { Ok(()) }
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
        if self.catalogue.get(name)?.as_deref() == Some(&value) {
            return Ok(());
        }
        self.catalogue.insert(name, value)?;
        self.flush()
    }

    /// Makes the catalogue's changes last.
    pub fn flush(&self) -> Result<()> {
        let changes = self.option(CHANGES)?.unwrap_or(0u64) + 1;
        let flushed = self.catalogue.insert(CHANGES, &*changes.to_string()).and_then(|_| self.catalogue.flush());
        (flushed.map_err(io::Error::from).and_then(|_| self.mark(changes)))
            .with_context(|| format!("cannot write in {}", self.folder.display()))
    }

    fn mark(&self, changes: u64) -> io::Result<()> {
        (&self.marker).rewind()?;
        (&self.marker).write_all(format!("{FORMAT}{changes:020}").as_bytes())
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
                if entry.file_name().to_string_lossy().starts_with(DERIVED) && unwanted(&entry.path()) {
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
        self.mark(0)?;
        let Workspace { folder, catalogue, labels, frames, marker: _lock } = self;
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
            if !listed.contains(&path) && path.is_file() {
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
