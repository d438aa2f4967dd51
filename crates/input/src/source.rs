use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fmt,
    fs::{self, File},
    io::{self, BufRead, Cursor, Read},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::{
    Documents, Format, Lines, Options, Pairs, decode,
    options::{self, Compression},
};

/// The files that paths name, in their order: a folder's files by name, and `-` as standard input.
pub fn sources(paths: &[PathBuf], options: &Options) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        if path == Path::new("-") || !path.is_dir() {
            sources.push(Source::open(path, options)?);
            continue;
        }
        let before = sources.len();
        let walk = WalkDir::new(path).follow_links(true).min_depth(1).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(|entry| !is_litter(entry.file_name())) {
            let entry = entry?;
            if entry.file_type().is_file() {
                sources.push(Source::open(entry.path(), options)?);
            }
        }
        ensure!(sources.len() > before, "{}: the folder holds no files to read", path.display());
    }
    Ok(sources)
}

/// Whether a file is of those that file managers, editors, archivers and earlier builds leave in a folder.
///
/// ```
/// assert!(tsugi_input::is_litter("notes.txt~".as_ref()));
/// ```
pub fn is_litter(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_ascii_lowercase();
    matches!(&*name, "thumbs.db" | "ehthumbs.db" | "desktop.ini" | "__macosx" | "@eadir" | "icon\r")
        || [".", "~$"].iter().any(|start| name.starts_with(start))
        || ["~", ":zone.identifier", ".tsugi"].iter().any(|end| name.ends_with(end))
}

/// What was skipped or reinterpreted while these sources were read: lines for a job's summary.
pub fn notes(sources: &[Source]) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(first) = sources.iter().find_map(|source| source.0.first_skipped.get()) {
        let skipped: u64 = sources.iter().map(Source::skipped).sum();
        let records = if skipped == 1 { "record" } else { "records" };
        lines.push(format!("skipped {skipped} bad {records}, the first at {first}"));
    }
    let mut noted = BTreeMap::<String, Vec<&str>>::new();
    for source in sources {
        for note in source.0.notes.lock().expect("no panic holds the lock").iter() {
            noted.entry(note.clone()).or_default().push(source.name());
        }
    }
    lines.extend(noted.iter().map(|(note, names)| match names.len() - 1 {
        0 => format!("{}: {note}", names[0]),
        more => format!("{} and {more} more: {note}", names[0]),
    }));
    lines
}

/// A record that cannot be read, in a file whose other records may be sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadRecord {
    /// The name of the source.
    pub file: String,
    /// The line, or in a workbook or Parquet file the row, from 1.
    pub line: u64,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for BadRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.cause)
    }
}

impl std::error::Error for BadRecord {}

/// One input. Clones share its counts, so one thread can show the progress of another.
#[derive(Clone, Debug)]
pub struct Source(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    name: String,
    origin: Origin,
    size: Option<u64>,
    options: Options,
    consumed: AtomicU64,
    skipped: AtomicU64,
    drained: AtomicBool,
    first_skipped: OnceLock<BadRecord>,
    notes: Mutex<Vec<String>>,
}

#[derive(Debug)]
enum Origin {
    File(PathBuf),
    Stdin,
    Memory(Arc<[u8]>),
}

impl Source {
    /// One file, or standard input for `-`. Nothing is held open until it is read.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Source> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Ok(Source::new("<stdin>".to_owned(), Origin::Stdin, None, options));
        }
        let name = path.display().to_string();
        let metadata = fs::metadata(path).with_context(|| format!("cannot read {name}"))?;
        ensure!(!metadata.is_dir(), "{name} is a folder, and a file is needed");
        let size = metadata.is_file().then_some(metadata.len());
        Ok(Source::new(name, Origin::File(path.to_owned()), size, options))
    }

    /// Bytes in memory, read as a file of this name would be.
    pub fn from_bytes(name: &str, bytes: impl AsRef<[u8]>, options: &Options) -> Source {
        let bytes = bytes.as_ref();
        Source::new(name.to_owned(), Origin::Memory(bytes.into()), Some(bytes.len() as u64), options)
    }

    fn new(name: String, origin: Origin, size: Option<u64>, options: &Options) -> Source {
        Source(Arc::new(Shared {
            name,
            origin,
            size,
            options: options.clone(),
            consumed: AtomicU64::new(0),
            skipped: AtomicU64::new(0),
            drained: AtomicBool::new(false),
            first_skipped: OnceLock::new(),
            notes: Mutex::default(),
        }))
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The file, unless this is standard input or memory.
    pub fn path(&self) -> Option<&Path> {
        match &self.0.origin {
            Origin::File(path) => Some(path),
            Origin::Stdin | Origin::Memory(_) => None,
        }
    }

    /// The options that it is read with.
    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// The format, from the options or else the extension.
    pub fn format(&self) -> Format {
        self.0.options.from.unwrap_or_else(|| Format::of(Path::new(self.name())))
    }

    /// The size in bytes as stored. A pipe has none, and can be read only once.
    pub fn size(&self) -> Option<u64> {
        self.0.size
    }

    /// How much of [`Source::size`] the latest reading has taken.
    pub fn consumed(&self) -> u64 {
        self.0.consumed.load(Relaxed)
    }

    /// How many bad records the latest reading has skipped.
    pub fn skipped(&self) -> u64 {
        self.0.skipped.load(Relaxed)
    }

    /// Whether the last line read was all that had arrived, so that asking for another may wait. A command that
    /// answers a person or another program line by line flushes its output then.
    pub fn is_drained(&self) -> bool {
        self.0.drained.load(Relaxed)
    }

    /// Reports a bad record: counted if the options skip those, and otherwise a [`BadRecord`] error.
    pub fn reject(&self, line: u64, cause: impl fmt::Display) -> Result<()> {
        let record = || BadRecord { file: self.name().to_owned(), line, cause: cause.to_string() };
        if !self.0.options.skip_bad {
            return Err(record().into());
        }
        self.0.skipped.fetch_add(1, Relaxed);
        self.0.first_skipped.get_or_init(record);
        Ok(())
    }

    /// The text as UTF-8, for a parser that does not go by lines. It must validate what it reads: whatever
    /// could not be decoded is still invalid.
    pub fn reader(&self) -> Result<Box<dyn BufRead + Send>> {
        decode::text(self.bytes()?, self.0.options.encoding).with_context(|| self.unreadable())
    }

    /// The lines, whatever the format.
    pub fn lines(&self) -> Result<Lines> {
        Ok(Lines::new(self.clone(), self.reader()?))
    }

    /// The documents of a corpus of raw text, in pieces.
    pub fn documents(&self) -> Result<Documents> {
        Documents::new(self)
    }

    /// The pairs of a pair list.
    pub fn pairs(&self) -> Result<Pairs> {
        Pairs::new(self)
    }

    /// Starts a reading, of the decompressed bytes.
    pub(crate) fn bytes(&self) -> Result<Box<dyn BufRead + Send>> {
        let stored: Box<dyn Read + Send> = match &self.0.origin {
            Origin::File(path) => Box::new(File::open(path).with_context(|| self.unreadable())?),
            Origin::Stdin => Box::new(io::stdin()),
            Origin::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        };
        self.restart();
        if self.0.options.from.is_none()
            && let Some(cause) = options::refusal(Path::new(self.name()))
        {
            self.reject(1, cause)?;
            return Ok(Box::new(io::empty()));
        }
        let named = Compression::strip(self.name()).1.filter(|_| self.0.options.from.is_none());
        decode::decompressed(Counted(stored, self.clone()), named).with_context(|| self.unreadable())
    }

    pub(crate) fn restart(&self) {
        self.set_consumed(0);
        self.0.skipped.store(0, Relaxed);
    }

    pub(crate) fn set_consumed(&self, bytes: u64) {
        self.0.consumed.store(bytes, Relaxed);
    }

    pub(crate) fn set_drained(&self, drained: bool) {
        self.0.drained.store(drained, Relaxed);
    }

    pub(crate) fn is_stdin(&self) -> bool {
        matches!(self.0.origin, Origin::Stdin)
    }

    pub(crate) fn unreadable(&self) -> String {
        format!("cannot read {}", self.name())
    }

    pub(crate) fn note(&self, note: &str) {
        let mut notes = self.0.notes.lock().expect("no panic holds the lock");
        if !notes.iter().any(|known| known == note) {
            notes.push(note.to_owned());
        }
    }
}

struct Counted(Box<dyn Read + Send>, Source);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.0.consumed.fetch_add(length as u64, Relaxed);
        Ok(length)
    }
}
