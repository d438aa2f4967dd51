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
    ffi::{OsStr, OsString},
    fs::{self, File, TryLockError},
    io::{self, Read, Seek, Write},
    path::{self, Path, PathBuf},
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
const CATALOGUE: &str = "catalogue";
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
        let is_litter = |name: OsString| ["lost+found", ".DS_Store", ".gitkeep"].iter().any(|l| name == *l);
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
            Some(changes) => changes.parse::<u64>().ok(),
            None if text.is_empty() => None,
            None => bail!("the workspace {name} is of a format that this release cannot read"),
        };
        // With no number to go by, a catalogue must at least have been written to, if there are segments.
        let has_segments = || fs::read_dir(folder.join(SEGMENTS)).is_ok_and(|mut names| names.next().is_some());
        let least_changes = changes.unwrap_or_else(|| has_segments().into());
        let catalogue = open_catalogue(&folder.join(CATALOGUE), memory).with_context(failure)?;
        let (labels, frames) = (catalogue.open_tree("segments")?, catalogue.open_tree("frames")?);
        let workspace = Workspace { folder: folder.to_owned(), catalogue, labels, frames, marker };
        ensure!(
            workspace.option(CHANGES)?.unwrap_or(0) >= least_changes,
            "the catalogue of {name} is damaged: restore it, or ingest the corpus into a new workspace"
        );
        if changes.is_none() {
            workspace.flush()?;
            workspace.marker.sync_all().with_context(failure)?;
        }
        workspace.remove_unlisted().with_context(failure)?;
        Ok(workspace)
    }

    /// Whether a path is among the files that a workspace in `folder` keeps for itself.
    pub fn owns(folder: &Path, path: &Path) -> bool {
        let is_own = |name: &str| [MARKER, CATALOGUE, SEGMENTS].contains(&name) || name.starts_with(DERIVED);
        let (Ok(folder), Ok(path)) = (folder.canonicalize(), path::absolute(path)) else { return false };
        path.ancestors().any(|inside| {
            inside.file_name().and_then(OsStr::to_str).is_some_and(is_own)
                && inside.parent().is_some_and(|parent| parent.canonicalize().is_ok_and(|parent| parent == folder))
        })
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
        let advice = "ingest the corpus again with --skip-bad, which drops and replaces it";
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}: {advice}", path.display()))?;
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
            sync(&self.folder.join(SEGMENTS))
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

    /// Forgets a segment, and removes its file.
    pub fn discard(&self, label: &Label) -> Result<()> {
        self.labels.remove(label.id.to_be_bytes())?;
        self.flush()?;
        self.remove_unlisted()
    }

    /// Whether a segment's file is gone or is not as it was written.
    pub fn has_lost(&self, label: &Label) -> bool {
        fs::read(self.path(label))
            .map_or_else(|error| error.kind() == io::ErrorKind::NotFound, |bytes| hash128(&bytes) != label.id)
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
        (flushed
            .map_err(io::Error::from)
            .and_then(|_| sync_tree(&self.folder.join(CATALOGUE)))
            .and_then(|()| self.mark(changes)))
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
        fs::rename(folder.join(CATALOGUE), folder.join(format!("{DERIVED}old")))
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

/// Windows syncs neither a folder, nor a file that is open for reading.
fn sync(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

/// sled's own flush starts the writing of its log, but waits neither for the drive nor for its other files.
fn sync_tree(path: &Path) -> io::Result<()> {
    let synced = || {
        if path.is_dir() {
            fs::read_dir(path)?.try_for_each(|entry| sync_tree(&entry?.path()))?;
        }
        sync(path)
    };
    // sled removes files that it no longer needs at any time.
    synced().or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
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
