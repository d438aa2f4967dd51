//! The words that the analyser knows, and every surface that they take.

mod endings;
mod headword;
mod trie;

use std::{ops::Range, sync::Arc};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use compact_str::CompactString;
use tsugi_store::model::{Model, ModelWriter, Section};

pub(super) use self::trie::Walk;
pub use self::{
    endings::{Ending, Endings},
    headword::{Headword, Origin},
};
use self::{
    headword::Row,
    trie::{MOST_ENTRIES, Trie},
};
use crate::Form;

/// One way to tag a surface.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    /// Its class towards the word before it.
    pub left: u16,
    /// Its class towards the word after it.
    pub right: u16,
    /// How unlikely it is.
    pub cost: i16,
    form: u16,
    headword: u32,
}

impl Entry {
    /// An entry of no class and cost for the homographs that start at `headword`.
    pub fn new(headword: usize, form: Form) -> Entry {
        Entry { headword: headword as u32, form: form as u16, ..Entry::default() }
    }

    /// Its first and commonest sense.
    pub fn headword(self) -> usize {
        self.headword as usize
    }

    /// Its conjugated form.
    pub fn form(self) -> Form {
        Form::from_repr(self.form as u8).unwrap_or_default()
    }
}

/// A lexicon, read in place.
#[derive(Clone)]
pub struct Lexicon {
    pub(super) trie: Trie,
    pub(super) entries: Section<Entry>,
    rows: Section<Row>,
    texts: Section<u8>,
    endings: Arc<Endings>,
}

impl Lexicon {
    /// Reads the lexicon of a model.
    pub fn new(model: &Model) -> Result<Lexicon> {
        Ok(Lexicon {
            trie: Trie::new(model)?,
            entries: model.section("entries")?,
            rows: model.section("headwords")?,
            texts: model.section("headword texts")?,
            endings: Arc::new(Endings::from_text(str::from_utf8(&model.bytes("endings")?)?)?),
        })
    }

    /// Writes headwords, of which homographs are neighbours, and their entries by surface, the commonest first.
    /// An entry with an empty surface is found by its position alone.
    pub fn write(
        headwords: &[Headword],
        entries: &[(CompactString, Entry)],
        endings: &Endings,
        writer: &mut ModelWriter,
    ) -> Result<()> {
        ensure!(entries.len() < 1 << 24, "a lexicon holds at most 16 million word forms");
        let (mut rows, mut texts) = (Vec::new(), String::new());
        for senses in headwords.chunk_by(Headword::is_homograph_of) {
            for (index, headword) in senses.iter().enumerate() {
                let row = headword.store(&mut texts);
                let mut row = row.with_context(|| format!("{} is too long for a word", headword.lemma))?;
                row.further_senses = (senses.len() - index - 1).try_into().unwrap_or(u8::MAX);
                rows.push(row);
            }
        }
        let (mut surfaces, mut start) = (Vec::new(), 0);
        for same in entries.chunk_by(|a, b| a.0 == b.0) {
            if !same[0].0.is_empty() {
                surfaces
                    .push((same[0].0.encode_utf16().collect::<Vec<_>>(), start..start + same.len().min(MOST_ENTRIES)));
            }
            start += same.len();
        }
        surfaces.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Trie::write(&surfaces, writer);
        writer.add("entries", &entries.iter().map(|&(_, entry)| entry).collect::<Vec<_>>());
        writer.add("headwords", &rows);
        writer.add("headword texts", texts.as_bytes());
        writer.add("endings", endings.to_text().as_bytes());
        Ok(())
    }

    /// Whether a headword is short enough to be written.
    pub fn can_hold(headword: &Headword) -> bool {
        headword.store(&mut String::new()).is_some()
    }

    /// The conjugation table.
    pub fn endings(&self) -> &Endings {
        &self.endings
    }

    /// Every headword.
    pub fn headwords(&self) -> impl Iterator<Item = Headword> {
        self.rows.iter().map(|row| row.load(&self.texts))
    }

    pub(super) fn headword(&self, index: usize) -> Headword {
        self.rows.get(index).map(|row| row.load(&self.texts)).unwrap_or_default()
    }

    /// The headwords of an entry.
    pub(super) fn senses(&self, entry: Entry) -> Range<usize> {
        let first = entry.headword();
        first..first + 1 + self.rows.get(first).map_or(0, |row| row.further_senses.into())
    }

    /// The entries of a normalised surface.
    pub(super) fn entries_of(&self, surface: &[u16]) -> &[Entry] {
        let mut whole = 0..0;
        self.trie.prefixes(surface, |length, entries| {
            if length == surface.len() {
                whole = entries;
            }
        });
        self.entries.get(whole).unwrap_or_default()
    }
}
