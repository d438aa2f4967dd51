//! Word vectors, which carry what the tagged corpus teaches about one word over to words like it.

use anyhow::{Result, ensure};
use tsugi_core::hash;
use tsugi_store::model::{Model, ModelWriter, Section};
use tsugi_thesaurus::Vector;

use crate::Index;

/// How a word is used in raw text: for each of a few habits, such as having a の phrase, how often it shows it.
pub type Habits = [u8; 16];

/// The vectors and habits of a model's words. A word's row is its frequency rank.
#[derive(Clone)]
pub struct Vectors {
    index: Index,
    rows: Section<Vector>,
    habits: Section<Habits>,
}

impl Vectors {
    /// Reads the vectors of a resolver model in place.
    pub fn new(model: &Model) -> Result<Vectors> {
        let (rows, habits) = (model.section::<Vector>("vectors")?, model.section::<Habits>("vectors.habits")?);
        ensure!(rows.len() == habits.len(), "the resolver model is damaged: its words and vectors differ in number");
        Ok(Vectors { index: Index::new(model.section("vectors.index")?, rows.len())?, rows, habits })
    }

    /// Adds the vectors and habits of indexed words to a model.
    pub fn write(writer: &mut ModelWriter, index: &[[u32; 2]], rows: &[Vector], habits: &[Habits]) {
        writer.add("vectors", rows);
        writer.add("vectors.habits", habits);
        writer.add("vectors.index", index);
    }

    /// Adds these vectors to another model.
    pub fn copy_to(&self, writer: &mut ModelWriter) {
        Vectors::write(writer, self.index.slots(), &self.rows, &self.habits);
    }

    /// A word's frequency rank.
    pub fn rank(&self, word: &str) -> Option<usize> {
        self.index.get(hash(word))
    }

    /// The rank of a word, or else that of its longest known end, since a compound is a kind of its head.
    pub fn nearest(&self, word: &str) -> Option<usize> {
        let ends = word.char_indices().skip(1).take(8).map(|(start, _)| &word[start..]);
        // The last few kana of a word are no word of their own.
        let ends = ends.filter(|end| end.len() > 9 || end.starts_with(is_kanji));
        std::iter::once(word).chain(ends).find_map(|end| self.rank(end))
    }

    /// The vector of the word with this rank, or zeros.
    pub fn vector(&self, rank: Option<usize>) -> &Vector {
        rank.map_or(&Vector::ZERO, |rank| &self.rows[rank])
    }

    /// The habits of the word with this rank, or zeros.
    pub fn habits(&self, rank: Option<usize>) -> Habits {
        rank.map_or_default(|rank| self.habits[rank])
    }
}

pub(crate) fn is_kanji(character: char) -> bool {
    matches!(character, '一'..='\u{9fff}')
}
