//! A knowledge base, or a part of it, in the formats that other tools read.

mod graphml;
mod parquet;
mod spreadsheet;
mod sqlite;

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use strum::{Display, EnumString, VariantNames};
use tsugi_core::{Entry, Relation};
use tsugi_store::{EntryRef, JsonLine, KnowledgeBase, Meta, Writer};

use crate::{Progress, Unit, check_output, replace_file};

const SORT_MEMORY: usize = 128 << 20;
/// How many entries are read between reports of progress.
const STEP: u64 = 256;

/// What an export is written as.
///
/// ```
/// use tsugi_api::export::Format;
/// assert_eq!("parquet".parse(), Ok(Format::Parquet));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    /// JSON Lines: one entry record a line.
    #[strum(to_string = "jsonl", serialize = "ndjson", serialize = "json")]
    Jsonl,
    /// Tab-separated values with a header.
    Tsv,
    /// Comma-separated values as Excel reads them.
    Csv,
    /// Parquet, with nested columns.
    Parquet,
    /// An SQLite database of entries and frames.
    #[strum(to_string = "sqlite", serialize = "sqlite3", serialize = "db")]
    Sqlite,
    /// A directed graph of events.
    Graphml,
    /// Another sealed file.
    Tsugi,
}

impl Format {
    /// The format that a file's extension names, before any `.gz` or `.zst`.
    ///
    /// ```
    /// use tsugi_api::export::Format;
    /// assert_eq!(Format::of("entries.TSV.gz".as_ref()), Some(Format::Tsv));
    /// ```
    pub fn of(path: &Path) -> Option<Format> {
        let path = if compression(path).is_some() { Path::new(path.file_stem()?) } else { path };
        path.extension()?.to_str()?.parse().ok()
    }
}

enum Compression {
    Gzip,
    Zstd,
}

fn compression(path: &Path) -> Option<Compression> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "gz" => Some(Compression::Gzip),
        "zst" => Some(Compression::Zstd),
        _ => None,
    }
}

/// What to export. The default is everything. [`to_file`] has an example.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Keeps entries with at least this many support sentences.
    pub min_count: Option<u64>,
    /// Keeps entries with at least this score.
    pub min_score: Option<f32>,
    /// Keeps entries with support of any of these relations, if there are some.
    pub relations: Vec<Relation>,
    /// Keeps entries whose events share an argument.
    pub shared_only: bool,
    /// The most support sentences of an entry, where not all are wanted.
    pub examples: Option<usize>,
    /// Leaves out the case frames, and the tables that `score` backs off to.
    pub no_frames: bool,
}

impl Options {
    /// An entry whose count or score is unknown does not reach any minimum.
    fn keeps(&self, entry: &EntryRef) -> bool {
        entry.count >= self.min_count
            && entry.score >= self.min_score
            && (self.relations.is_empty() || self.relations.iter().any(|&relation| entry.relations[relation] > 0))
            && !(self.shared_only && entry.shared.is_empty())
    }

    /// The source's metadata, with these options added to those of earlier exports.
    fn applied_to(&self, mut meta: Meta) -> Meta {
        let valued = [
            self.min_count.map(|count| format!("--min-count {count}")),
            self.min_score.map(|score| format!("--min-score {score}")),
            self.examples.map(|examples| format!("--examples {examples}")),
            self.shared_only.then(|| "--shared-only".to_owned()),
            self.no_frames.then(|| "--no-frames".to_owned()),
        ];
        let relations = Relation::ALL.into_iter().filter(|relation| self.relations.contains(relation));
        let words: Vec<_> =
            valued.into_iter().flatten().chain(relations.map(|relation| format!("--relation {relation}"))).collect();
        if !words.is_empty() {
            let exports: Vec<_> = meta.options.remove("export").into_iter().chain([words.join(" ")]).collect();
            meta.options.insert("export".to_owned(), exports.join("; "));
        }
        meta
    }
}

/// What was exported. [`to_file`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The number of entries written.
    pub entries: u64,
    /// Whether they may have support sentences.
    pub holds_sentences: bool,
    /// What to tell someone who left out the sentences, where that is not enough to make the export private.
    pub caveat: Option<&'static str>,
}

/// Exports to a file, which is compressed if its name ends in `.gz` or `.zst`. A failure leaves an earlier file as it was.
///
/// ```
/// use tsugi_api::export::{Format, Options, to_file};
/// let (toolkit, folder) = (tsugi_api::Toolkit::default(), tempfile::tempdir()?);
/// let options = Options { min_count: Some(50), no_frames: true, ..Options::default() };
/// let path = folder.path().join("common.tsugi");
/// let summary = to_file(toolkit.knowledge_base()?, Format::Tsugi, &options, &path, &())?;
/// assert_eq!(tsugi_api::store::KnowledgeBase::open(path)?.len(), summary.entries);
/// # anyhow::Ok(())
/// ```
pub fn to_file(
    kb: &KnowledgeBase,
    format: Format,
    options: &Options,
    path: &Path,
    progress: &dyn Progress,
) -> Result<Summary> {
    let real_path = check_output(path, [kb.bytes().name()])?;
    let selection = Selection::new(kb, options, progress)?;
    let entries = if format == Format::Tsugi {
        ensure!(
            compression(path).is_none(),
            "{}: a sealed file is read in place, so it cannot be compressed",
            path.display()
        );
        selection.seal(&real_path)?
    } else {
        let scratch = real_path.parent().context("the output has no folder")?;
        replace_file(path, |file| {
            let write = |out: &mut (dyn Write + Send)| selection.write(format, scratch, out);
            match compression(path) {
                None => write(file),
                Some(Compression::Gzip) => {
                    let mut out = flate2::write::GzEncoder::new(file, Default::default());
                    write(&mut out).and_then(|entries| Ok(out.finish().map(|_| entries)?))
                }
                Some(Compression::Zstd) => {
                    let mut out = zstd::Encoder::new(file, 0)?;
                    out.include_checksum(true)?;
                    write(&mut out).and_then(|entries| Ok(out.finish().map(|_| entries)?))
                }
            }
        })?
    };
    selection.summary(entries)
}

/// Exports to a stream, in any format but the sealed file.
///
/// ```
/// use tsugi_api::export::{Format, Options, to_stream};
/// let (toolkit, mut out) = (tsugi_api::Toolkit::default(), Vec::new());
/// let options = Options { min_count: Some(50), ..Options::default() };
/// to_stream(toolkit.knowledge_base()?, Format::Tsv, &options, &mut out, &())?;
/// assert!(out.starts_with(b"first\tsecond\t"));
/// # anyhow::Ok(())
/// ```
pub fn to_stream(
    kb: &KnowledgeBase,
    format: Format,
    options: &Options,
    out: impl Write + Send,
    progress: &dyn Progress,
) -> Result<Summary> {
    let selection = Selection::new(kb, options, progress)?;
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    let entries = selection.write(format, &std::env::temp_dir(), &mut out)?;
    out.flush()?;
    selection.summary(entries)
}

/// The double that has the digits with which a score prints, so that every format gives the same number.
///
/// ```
/// assert_eq!(tsugi_api::export::as_printed(9.3), 9.3);
/// ```
pub fn as_printed(number: f32) -> f64 {
    let mut digits = [0; 32];
    let mut rest = &mut digits[..];
    let printed = serde_json::to_writer(&mut rest, &number).map(|()| rest.len());
    let parsed = printed.ok().and_then(|unused| str::from_utf8(&digits[..digits.len() - unused]).ok()?.parse().ok());
    parsed.unwrap_or(number.into())
}

/// The entries that the options keep.
struct Selection<'a> {
    kb: &'a KnowledgeBase,
    options: &'a Options,
    examples: usize,
    progress: &'a dyn Progress,
}

impl<'a> Selection<'a> {
    fn new(kb: &'a KnowledgeBase, options: &'a Options, progress: &'a dyn Progress) -> Result<Selection<'a>> {
        ensure!(!options.min_score.is_some_and(f32::is_nan), "the least score must be a number");
        progress.stage("Exporting", Some(kb.len()), Unit::Items);
        Ok(Selection { kb, options, examples: options.examples.unwrap_or(usize::MAX), progress })
    }

    /// A pass that prepares for writing.
    fn prepare(&self, visit: impl FnMut(EntryRef<'a>) -> Result<()>) -> Result<()> {
        self.pass(0, visit).map(drop)
    }

    /// The pass that writes. Returns the number of entries.
    fn for_each(&self, visit: impl FnMut(EntryRef<'a>) -> Result<()>) -> Result<u64> {
        self.pass(STEP, visit)
    }

    fn pass(&self, step: u64, mut visit: impl FnMut(EntryRef<'a>) -> Result<()>) -> Result<u64> {
        let mut kept = 0;
        for entry in self.kb.entries() {
            let entry = entry?;
            if entry.number.is_multiple_of(STEP) {
                self.progress.advance(step)?;
            }
            if self.options.keeps(&entry) {
                visit(entry)?;
                kept += 1;
            }
        }
        Ok(kept)
    }

    fn write(&self, format: Format, scratch: &Path, out: &mut (dyn Write + Send)) -> Result<u64> {
        match format {
            Format::Jsonl => {
                let mut line = Vec::new();
                self.for_each(|entry| {
                    line.clear();
                    JsonLine::new(&mut line).stored(&entry, self.examples)?.end();
                    Ok(out.write_all(&line)?)
                })
            }
            Format::Tsv => spreadsheet::write_tsv(self, out),
            Format::Csv => spreadsheet::write_csv(self, out),
            Format::Parquet => parquet::write(self, out),
            Format::Graphml => graphml::write(self, scratch, out),
            Format::Sqlite => {
                let database = tempfile::Builder::new().prefix(".tsugi-").suffix(".unsealed").tempfile_in(scratch)?;
                // So named, it is removed after a kill. On Windows the lock would keep SQLite out, and is not needed.
                if cfg!(unix) {
                    let _ = database.as_file().lock();
                }
                let meta = self.options.applied_to(self.kb.meta()?.clone());
                let entries = sqlite::write(self, &meta, database.path())?;
                io::copy(&mut File::open(&database)?, out)?;
                Ok(entries)
            }
            Format::Tsugi => bail!("a sealed file cannot be streamed: name a file to write, as in -o small.tsugi"),
        }
    }

    fn seal(&self, path: &Path) -> Result<u64> {
        let mut writer = Writer::create(path, SORT_MEMORY)?;
        let entries = self.for_each(|entry| Ok(writer.add_entry(&entry.to_entry(self.examples)?)?))?;
        if !self.options.no_frames {
            writer.copy_frames_and_tables(self.kb)?;
        }
        writer.finish(self.options.applied_to(self.kb.meta()?.clone()))?;
        Ok(entries)
    }

    fn summary(&self, entries: u64) -> Result<Summary> {
        let meta = self.kb.meta()?;
        let holds_sentences = meta.contents.holds_sentences() && self.examples > 0 && entries > 0;
        let caveat = (self.examples == 0 && !meta.private).then_some(
            "the export holds no sentences, but it may hold words that only one document has, such as names; only \
             `tsugi build --no-examples` can leave those out",
        );
        Ok(Summary { entries, holds_sentences, caveat })
    }
}

/// The participants in one cell: `g-g: 私; n-w: 手紙, 封筒`.
fn participants_text(entry: &Entry) -> String {
    lists_text(entry.participants.iter().map(|participant| (participant.link, &participant.nouns)))
}

fn classes_text(entry: &Entry) -> String {
    lists_text(entry.classes.iter().map(|class| (&class.class, &class.nouns)))
}

fn lists_text<'a>(lists: impl Iterator<Item = (impl std::fmt::Display, &'a Vec<String>)>) -> String {
    let lists = lists.filter(|(_, nouns)| !nouns.is_empty());
    lists.map(|(name, nouns)| format!("{name}: {}", nouns.join(", "))).collect::<Vec<_>>().join("; ")
}
