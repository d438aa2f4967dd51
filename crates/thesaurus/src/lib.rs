//! What is known of each noun: its classes, a vector of the slots that it fills, and its dictionary definitions.
//!
//! This stands in for the thesaurus and the dictionary of the 2004 paper.

mod layout;
mod vector;

use anyhow::{Context, Result};
use tsugi_core::Categories;
use tsugi_store::model::{Model, Section};

use crate::layout::{ClassRow, KIND, NO_CLASS, NounRow, SENSE_END, VERSION};
pub use crate::{
    layout::{ClassSource, NounSource, write},
    vector::{Centroid, DIMENSIONS, Vector},
};

/// A noun that the thesaurus knows. The commonest nouns have the lowest numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NounId(u32);

impl NounId {
    /// Its number, which holds within one thesaurus only.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A class of nouns, such as 〈飲み物〉.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class(u16);

impl Class {
    /// Its number, which follows the order of the class table.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A thesaurus, read in place from a model file.
#[derive(Clone)]
pub struct Thesaurus {
    fingerprint: u64,
    /// An open-addressing table from a noun's hash to its number plus one.
    slots: Section<u32>,
    nouns: Section<NounRow>,
    classes: Section<ClassRow>,
    vectors: Section<Vector>,
    definitions: Section<u32>,
    names: Section<u8>,
}

impl Thesaurus {
    /// Opens a `thesaurus` model.
    pub fn new(model: &Model) -> Result<Thesaurus> {
        model.require(KIND, VERSION)?;
        let open = || -> tsugi_store::Result<Thesaurus> {
            Ok(Thesaurus {
                fingerprint: model.fingerprint(),
                slots: model.section("slots")?,
                nouns: model.section("nouns")?,
                classes: model.section("classes")?,
                vectors: model.section("vectors")?,
                definitions: model.section("definitions")?,
                names: model.section("names")?,
            })
        };
        open().context("cannot read the thesaurus")
    }

    /// A number that differs whenever the contents do.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Finds a noun by its representative form. A class, such as `〈飲み物〉`, is found as a noun of its own class.
    pub fn noun(&self, word: &str) -> Option<NounId> {
        layout::probe(word, self.slots.len())
            .map_while(|slot| self.slots[slot].checked_sub(1))
            .map(NounId)
            .find(|&noun| self.bytes(self.row(noun).name) == word.as_bytes())
    }

    /// Finds a noun or else its longest known ending, since a compound is a kind of its head.
    pub fn noun_or_head(&self, compound: &str) -> Option<NounId> {
        let is_kana = |c| matches!(c, 'ぁ'..='ー');
        let starts = compound.char_indices().map(|(start, _)| start);
        // The end of a short run of kana is seldom a word of its own: パン in ジャパン.
        let cuts_kana = |start: usize| {
            let (before, after) = compound.split_at(start);
            before.ends_with(is_kana) && after.starts_with(is_kana) && after.chars().count() < 3
        };
        starts.filter(|&start| !cuts_kana(start)).find_map(|start| self.noun(&compound[start..]))
    }

    /// A noun's representative form.
    pub fn name(&self, noun: NounId) -> &str {
        str::from_utf8(self.bytes(self.row(noun).name)).unwrap_or_default()
    }

    /// A noun's JUMAN categories.
    pub fn categories(&self, noun: NounId) -> Categories {
        Categories(self.row(noun).categories)
    }

    /// The classes of a noun's usual sense, from the narrowest to the widest. Many nouns have none.
    pub fn classes(&self, noun: NounId) -> impl Iterator<Item = Class> {
        let class = |number| (number != NO_CLASS).then_some(Class(number));
        std::iter::successors(class(self.row(noun).class as u16), move |narrow| {
            class(self.classes[narrow.index()].parent as u16)
        })
    }

    /// A class as an event prints it: `〈飲み物〉`.
    pub fn class_name(&self, class: Class) -> &str {
        self.name(NounId(self.classes[class.index()].noun))
    }

    /// A unit vector that is close for nouns that fill the same slots. A rare noun has that of its class, or zeros.
    pub fn vector(&self, noun: NounId) -> &Vector {
        &self.vectors[self.row(noun).vector as usize]
    }

    /// The cosine of two nouns' vectors: about 0.1 for unrelated nouns, and over 0.5 for close ones.
    pub fn similarity(&self, a: NounId, b: NounId) -> f32 {
        self.vector(a).cosine(self.vector(b))
    }

    /// For each sense of a noun, the nouns of its definition in order.
    pub fn definition_words(&self, noun: NounId) -> impl Iterator<Item = impl Iterator<Item = NounId>> {
        let [start, end] = self.row(noun).definitions;
        let senses = self.definitions[start as usize..end as usize].split(|&word| word == SENSE_END);
        senses.filter(|words| !words.is_empty()).map(|words| words.iter().map(|&word| NounId(word)))
    }

    fn row(&self, noun: NounId) -> &NounRow {
        &self.nouns[noun.index()]
    }

    fn bytes(&self, [start, end]: [u32; 2]) -> &[u8] {
        &self.names[start as usize..end as usize]
    }
}
