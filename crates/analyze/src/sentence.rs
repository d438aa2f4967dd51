//! A sentence with its words, base phrases, bunsetsu and dependencies.

use std::ops::Range;

use compact_str::CompactString;
use tsugi_core::Categories;

use crate::{Conjugation, Form, Pos, SubPos};

/// A parsed sentence. Its words tile `text`, its base phrases tile the words, and its bunsetsu tile the base phrases.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// The id that a corpus gives it; empty for plain text.
    pub id: String,
    /// The input's own characters.
    pub text: String,
    /// The words, spaces included.
    pub words: Vec<Word>,
    /// The base phrases (基本句): one content word each, with its function words.
    pub phrases: Vec<BasePhrase>,
    /// The bunsetsu (文節).
    pub bunsetsu: Vec<Bunsetsu>,
}

impl Sentence {
    /// A word as the input spells it.
    pub fn surface(&self, word: &Word) -> &str {
        &self.text[word.bytes.clone()]
    }

    /// The words of a base phrase.
    pub fn words_of(&self, phrase: &BasePhrase) -> &[Word] {
        &self.words[phrase.words.clone()]
    }
}

/// A word (形態素).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    /// Where it stands in the sentence's text.
    pub bytes: Range<usize>,
    /// Its reading as inflected, in hiragana; the surface where that is unknown.
    pub reading: CompactString,
    /// Its dictionary form as spelled here: はる for はって.
    pub lemma: CompactString,
    /// The spelling of its representative form (代表表記), normalised: 貼る. The lemma where nothing decides it.
    pub representative: CompactString,
    /// The reading of its representative form: はる. Empty for a word that the lexicon lacks.
    pub representative_reading: CompactString,
    /// For a potential verb (書ける), the representative form of the verb that it comes from (書く).
    pub potential_of: CompactString,
    /// Its part of speech.
    pub pos: Pos,
    /// The subdivision of its part of speech.
    pub subpos: SubPos,
    /// Its conjugation type.
    pub conjugation: Conjugation,
    /// Its conjugated form.
    pub form: Form,
    /// Its noun categories.
    pub categories: Categories,
}

/// A base phrase.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BasePhrase {
    /// Its words.
    pub words: Range<usize>,
    /// The base phrase that it modifies; `None` for the root.
    pub head: Option<Attachment>,
    /// Its relevance tags, from a corpus or from anaphora resolution.
    pub rels: Vec<Rel>,
}

/// A bunsetsu.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bunsetsu {
    /// Its base phrases.
    pub phrases: Range<usize>,
    /// The bunsetsu that it modifies; `None` for the root.
    pub head: Option<Attachment>,
}

/// A dependency on another unit of the same kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// The unit that is modified.
    pub index: usize,
    /// The type of the dependency.
    pub dependency: Dependency,
    /// Whether it is sure enough to learn from. A corpus's own dependencies are.
    pub reliable: bool,
}

/// The type of a dependency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dependency {
    /// D: ordinary modification.
    #[default]
    Ordinary,
    /// P: coordination.
    Parallel,
    /// I: incomplete coordination.
    Incomplete,
    /// A: apposition.
    Apposition,
}

/// A relevance tag of the 2004 paper: an argument, a relation between nouns, or a coreference.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rel {
    /// The relation as the corpus names it: `ガ`, `ノ`, `=`, `=構≒`.
    pub kind: CompactString,
    /// How it joins an earlier tag of the same kind (`AND`, `OR`, `？`); otherwise empty.
    pub mode: CompactString,
    /// The words that it points to, or an exophor such as `著者`.
    pub target: CompactString,
    /// The base phrase that it points to; `None` for an exophor.
    pub phrase: Option<RelTarget>,
}

/// A base phrase in a document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RelTarget {
    /// The id of its sentence.
    pub sentence: String,
    /// Its index there.
    pub index: usize,
}
