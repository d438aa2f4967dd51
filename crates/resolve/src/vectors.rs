//! Word vectors, which carry what the tagged corpus teaches about one word over to words like it.

use anyhow::Result;
use tsugi_core::hash;
use tsugi_store::model::{Model, ModelWriter, Section};
use tsugi_thesaurus::Vector;

use crate::Index;

/// The vectors of a model, the commonest word first.
#[derive(Clone)]
pub struct Vectors {
    index: Index,
    rows: Section<Vector>,
}

impl Vectors {
    /// Reads the vectors of a resolver model in place.
    pub fn new(model: &Model) -> Result<Vectors> {
        let rows = model.section::<Vector>("vectors")?;
        Ok(Vectors { index: Index::new(model.section("vectors.index")?, rows.len())?, rows })
    }

    /// Adds the vectors of the words with these hashes to a model.
    pub fn write(writer: &mut ModelWriter, words: &[u64], rows: &[Vector]) {
        writer.add("vectors", rows);
        writer.add("vectors.index", Index::of(words).slots());
    }

    /// Adds these vectors to another model.
    pub fn copy_to(&self, writer: &mut ModelWriter) {
        writer.add("vectors", &self.rows);
        writer.add("vectors.index", self.index.slots());
    }

    /// A word's frequency rank, if it is known, and its vector. An unknown compound has that of its longest known end.
    pub fn get(&self, word: &str) -> (Option<usize>, Vector) {
        if let Some(row) = self.index.get(hash(word)) {
            return (Some(row), self.rows[row]);
        }
        let ends = word.char_indices().skip(1).take(8).map(|(start, _)| &word[start..]);
        // The last few kana of a word are no word of their own.
        let mut ends = ends.filter(|end| end.len() > 9 || end.starts_with(is_kanji));
        let row = ends.find_map(|end| self.index.get(hash(end)));
        (None, row.map_or(Vector::ZERO, |row| self.rows[row]))
    }
}

pub(crate) fn is_kanji(character: char) -> bool {
    matches!(character, '一'..='\u{9fff}')
}
