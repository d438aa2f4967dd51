//! Writes a sealed file.

mod container;
mod entries;
mod file;
mod indexes;
mod map;
mod words;

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use tsugi_core::{Entry, Frame, normalize};

use self::{
    container::{SectionWriter, assemble},
    entries::EntriesWriter,
    map::MapWriter,
    words::WordsWriter,
};
pub use self::{entries::entry_key, file::replace_file};
use crate::{
    Contents, Error, KnowledgeBase, Meta, Result,
    layout::{
        container::NAME_BYTES,
        cursor::{put_number, put_part},
        name,
    },
};

const MAX_TABLE_NAME: usize = NAME_BYTES - name::TABLE.len() - name::VALUES.len();

/// Streams entries, frames and tables into a sealed file. Each of these comes in its own key order, and calls for them
/// may be mixed freely: the same content gives the same bytes.
///
/// The file appears, whole, only in [`finish`](Self::finish). Until then any earlier file of that name is untouched.
///
/// ```
/// use tsugi_store::{Entry, Event, KnowledgeBase, Meta, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("small.tsugi");
/// let event = |predicate: &str| Event { arguments: vec![], predicate: predicate.into() };
/// let mut writer = Writer::create(&path, 64 << 20)?;
/// writer.add_entry(&Entry { first: event("買う"), second: event("食べる"), ..Entry::default() })?;
/// writer.finish(Meta::default())?;
/// assert_eq!(KnowledgeBase::open(&path)?.after("買う")?.count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer {
    path: PathBuf,
    folder: PathBuf,
    entries: EntriesWriter,
    frames: MapWriter,
    frame_words: WordsWriter,
    tables: BTreeMap<String, MapWriter>,
    copied: Vec<SectionWriter>,
    contents: Contents,
}

impl Writer {
    /// Starts a file. Sorting the indexes takes up to `memory` bytes, and all else about 25 MB at most. What does not
    /// fit waits in the file's folder.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// assert!(tsugi_store::Writer::create("no such folder/a.tsugi", 64 << 20).is_err());
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn create(path: impl AsRef<Path>, memory: usize) -> Result<Writer> {
        let path = path.as_ref();
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let start = || {
            if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
                return Err(refusal("it exists and is not an ordinary file"));
            }
            // Better to fail now than after the work.
            tempfile::tempfile_in(folder).map_err(|error| io::Error::from(error.kind()))?;
            EntriesWriter::new(folder, memory)
        };
        Ok(Writer {
            entries: start().map_err(|cause| failure(path, cause))?,
            path: path.to_owned(),
            folder: folder.to_owned(),
            frames: MapWriter::new(folder, name::FRAMES),
            frame_words: WordsWriter::default(),
            tables: BTreeMap::new(),
            copied: Vec::new(),
            contents: Contents::default(),
        })
    }

    /// Adds an entry. Entries come in the order of [`entry_key`].
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// # let folder = tempfile::tempdir().unwrap();
    /// let mut writer = tsugi_store::Writer::create(folder.path().join("copy.tsugi"), 64 << 20)?;
    /// for entry in kb.entries() {
    ///     writer.add_entry(&entry?.to_entry(0)?)?;
    /// }
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn add_entry(&mut self, entry: &Entry) -> Result<()> {
        self.entries.add(entry).map_err(|cause| failure(&self.path, cause))?;
        self.contents.entries += 1;
        self.contents.unshared_entries += u64::from(entry.shared.is_empty());
        self.contents.examples += entry.examples.len() as u64;
        Ok(())
    }

    /// Adds all frames of a word, verbal and nominal. Words come in the byte order of their NFKC forms.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// # let folder = tempfile::tempdir().unwrap();
    /// let mut writer = tsugi_store::Writer::create(folder.path().join("copy.tsugi"), 64 << 20)?;
    /// writer.add_frames("貼る", &kb.frames("貼る")?)?;
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn add_frames(&mut self, word: &str, frames: &[Frame]) -> Result<()> {
        self.refuse_after_copy()?;
        if frames.is_empty() {
            return Ok(());
        }
        let fill = |out: &mut Vec<u8>| frames.iter().for_each(|frame| put_frame(out, frame, &mut self.frame_words));
        self.frames.insert(normalize(word).as_bytes(), fill).map_err(|cause| failure(&self.path, cause))?;
        let nominal = frames.iter().filter(|frame| frame.is_nominal()).count();
        self.contents.frames += frames.len() as u64;
        self.contents.nominal_frames += nominal as u64;
        self.contents.nouns += u64::from(nominal > 0);
        self.contents.predicates += u64::from(nominal < frames.len());
        Ok(())
    }

    /// Adds a key and its value to a named table. The keys of each table come in byte order.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// # let folder = tempfile::tempdir().unwrap();
    /// let mut writer = tsugi_store::Writer::create(folder.path().join("tables.tsugi"), 64 << 20)?;
    /// writer.add_row("readings", "切手", "きって")?;
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn add_row(&mut self, table: &str, key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> Result<()> {
        self.refuse_after_copy()?;
        let map = match self.tables.get_mut(table) {
            Some(map) => map,
            None if table.len() > MAX_TABLE_NAME || table.contains('\0') => {
                let reason = format!("a table's name is at most {MAX_TABLE_NAME} bytes of text, unlike {table:?}");
                return Err(failure(&self.path, refusal(reason)));
            }
            None => {
                let map = MapWriter::new(&self.folder, &[name::TABLE, table].concat());
                self.tables.entry(table.to_owned()).or_insert(map)
            }
        };
        let added = map.insert(key.as_ref(), |out| out.extend_from_slice(value.as_ref()));
        added.map_err(|cause| failure(&self.path, cause))
    }

    /// Takes all frames and tables from another file without decoding them, in place of adding any.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// # let folder = tempfile::tempdir().unwrap();
    /// let mut writer = tsugi_store::Writer::create(folder.path().join("frames.tsugi"), 64 << 20)?;
    /// writer.copy_frames_and_tables(&kb)?;
    /// assert_eq!(writer.finish(kb.meta()?.clone())?.contents.frames, 3);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn copy_frames_and_tables(&mut self, kb: &KnowledgeBase) -> Result<()> {
        if self.contents.frames > 0 || !self.tables.is_empty() || !self.copied.is_empty() {
            return Err(failure(&self.path, refusal("it already has frames or tables")));
        }
        let wanted = |section: &&str| section.starts_with(name::FRAMES) || section.starts_with(name::TABLE);
        for name in kb.container().names().filter(wanted) {
            let section = kb.container().section(name)?;
            let mut copy = SectionWriter::new(&self.folder, name);
            copy.items = section.items;
            for block in 0..section.len() {
                copy.push(kb.checked(section.block(block))?).map_err(|cause| failure(&self.path, cause))?;
            }
            self.copied.push(copy);
        }
        let Contents { predicates, nouns, frames, nominal_frames, .. } = kb.meta()?.contents;
        self.contents = Contents { predicates, nouns, frames, nominal_frames, ..self.contents };
        Ok(())
    }

    /// Writes the file under a temporary name, syncs it and renames it. Returns `meta` with its contents counted.
    ///
    /// ```
    /// # let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
    /// # let folder = tempfile::tempdir().unwrap();
    /// let writer = tsugi_store::Writer::create(folder.path().join("empty.tsugi"), 64 << 20)?;
    /// assert_eq!(writer.finish(tsugi_store::Meta::default())?.contents.entries, 0);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn finish(self, mut meta: Meta) -> Result<Meta> {
        meta.contents = self.contents;
        if meta.release.is_empty() {
            meta.release = env!("CARGO_PKG_VERSION").to_owned();
        }
        let path = self.path.clone();
        self.seal(&meta).map_err(|cause| failure(&path, cause))?;
        Ok(meta)
    }

    fn seal(self, meta: &Meta) -> io::Result<()> {
        let mut sections = self.copied;
        sections.push_mut(SectionWriter::new(&self.folder, name::META)).push(&serde_json::to_vec(meta)?)?;
        sections.push(self.frame_words.finish(&self.folder, name::FRAME_WORDS)?);
        for map in self.tables.into_values().chain([self.frames]) {
            sections.extend(map.finish()?);
        }
        sections.extend(self.entries.finish(&self.folder)?);

        replace_file(&self.path, |out| assemble(sections, out))?
    }

    fn refuse_after_copy(&self) -> Result<()> {
        if self.copied.is_empty() {
            Ok(())
        } else {
            Err(failure(&self.path, refusal("its frames and tables are copied")))
        }
    }
}

fn put_frame(out: &mut Vec<u8>, frame: &Frame, words: &mut WordsWriter) {
    // Both halves of an id recur: the word in its other frames, and `:動1` in those of other words.
    let (word, number) = frame.id.split_at(frame.id.rfind(':').unwrap_or(0));
    words.put(out, word);
    words.put(out, number);
    out.push(frame.is_nominal().into());
    put_number(out, frame.count);
    put_part(out, |out| {
        for slot in &frame.slots {
            words.put(out, &slot.case);
            put_number(out, slot.count);
            put_part(out, |out| {
                for noun in &slot.nouns {
                    words.put(out, &noun.noun);
                    put_number(out, noun.count);
                }
            });
        }
    });
}

/// What the caller did wrong, as opposed to the disk.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Refusal(String);

fn refusal(reason: impl Into<String>) -> io::Error {
    io::Error::other(Refusal(reason.into()))
}

fn failure(path: &Path, cause: io::Error) -> Error {
    match cause.downcast() {
        Ok(Refusal(reason)) => Error::Refused { path: path.to_owned(), reason },
        Err(cause) => Error::Io { path: path.to_owned(), cause },
    }
}
