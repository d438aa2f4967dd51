//! What the networks see of a word.

use super::{
    Script,
    lexicon::{Headword, Lexicon},
};
use crate::{Form, Pos, SubPos};

/// The number of word ids.
pub const WORDS: usize = 6000;
/// The number of word clusters, with 0 for none.
pub const CLUSTERS: usize = 512;
/// The commonest words, which hold the function words.
pub(super) const COMMON: usize = 600;
pub(super) const TAGS: usize = 56;
pub(super) const FORMS: usize = 96;
pub(super) const CATEGORIES: usize = 24;
pub(super) const SHAPES: usize = 8 * 6 * 2;
pub(super) const CHARACTERS: usize = 1500;

/// A word as numbers. The default stands for what lies outside the sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Token {
    /// Its key in the counts from raw text.
    pub key: u32,
    pub(super) id: u16,
    pub(super) cluster: u16,
    pub(super) first_character: u16,
    pub(super) last_character: u16,
    pub(super) pos: Pos,
    pub(super) subpos: SubPos,
    pub(super) form: Form,
    pub(super) category: u8,
    pub(super) shape: u8,
}

impl Token {
    pub(super) fn new(headword: &Headword, form: Form, surface: &[u16], known: bool, lexicon: &Lexicon) -> Token {
        let code = |unit: Option<&u16>| unit.map_or(0, |&unit| lexicon.trie.code(unit));
        let script = headword.lemma.chars().next().map_or(Script::Symbol, Script::of);
        Token {
            key: headword.key(),
            id: headword.id,
            cluster: headword.cluster,
            first_character: code(surface.first()),
            last_character: code(surface.last()),
            pos: headword.pos,
            subpos: headword.subpos,
            form,
            category: headword.categories.iter().next().map_or(0, |category| category as u8 + 1),
            shape: (script as u8 * 6 + surface.len().clamp(1, 6) as u8 - 1) * 2 + u8::from(known),
        }
    }

    /// The part of speech at its finest.
    #[inline]
    pub(super) fn tag(&self) -> usize {
        if self.subpos == SubPos::None { TAGS - 1 - self.pos as usize } else { self.subpos as usize }
    }

    /// Whether it could stand alone with a meaning of its own.
    #[inline]
    pub(super) fn is_content(&self) -> bool {
        !matches!(self.pos, Pos::特殊 | Pos::助詞 | Pos::助動詞 | Pos::判定詞 | Pos::接頭辞 | Pos::接尾辞)
    }

    #[inline]
    pub(super) fn starts_in_hiragana(&self) -> bool {
        self.shape / 12 == Script::Hiragana as u8
    }

    #[inline]
    pub(super) fn is_predicate(&self) -> bool {
        matches!(self.pos, Pos::動詞 | Pos::形容詞 | Pos::判定詞) && self.form != Form::語幹
    }
}
