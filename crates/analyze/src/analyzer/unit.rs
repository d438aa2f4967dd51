//! What the parser sees of a bunsetsu or base phrase.

use std::ops::Range;

use super::token::{COMMON, FORMS, TAGS, Token};
use crate::{Form, Pos, SubPos};

/// The number of values of [`Unit::marker`].
pub(super) const MARKERS: usize = 2 * (COMMON + FORMS + TAGS);

/// A run of words with one head. The default stands for what lies outside the sentence.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    /// Its words.
    pub words: Range<usize>,
    /// The word that carries its meaning: the last content word, or the noun of 勉強する.
    pub content_at: usize,
    /// That word.
    pub content: Token,
    /// The last word that is no particle or symbol.
    pub(super) body: Token,
    /// The last word that is no symbol.
    pub(super) ending: Token,
    pub(super) before_ending: Token,
    pub(super) first: Token,
    /// The symbol at its end.
    pub(super) symbol: Token,
    /// How it joins its head, in one number: its particle, else its form, else its tag; and whether a comma follows.
    pub(super) marker: u16,
    pub(super) has_comma: bool,
    pub(super) is_predicate: bool,
    pub(super) opened: u8,
    pub(super) closed: u8,
}

impl Unit {
    #[inline]
    pub(super) fn new(tokens: &[Token], words: Range<usize>) -> Unit {
        let [mut content, mut body, mut ending, mut before_ending, mut symbol] = [usize::MAX; 5];
        let (mut opened, mut closed, mut has_comma, mut is_predicate) = (0u8, 0u8, false, false);
        for (at, token) in words.clone().zip(&tokens[words.clone()]) {
            if token.pos == Pos::特殊 {
                opened = opened.saturating_add((token.subpos == SubPos::括弧始).into());
                closed = closed.saturating_add((token.subpos == SubPos::括弧終).into());
                has_comma |= token.subpos == SubPos::読点;
                if token.subpos != SubPos::空白 || symbol == usize::MAX {
                    symbol = at;
                }
                continue;
            }
            let is_light = token.pos == Pos::動詞
                && at > words.start
                && tokens[at - 1].subpos == SubPos::サ変名詞
                && token.starts_in_hiragana();
            if token.is_content() && !is_light {
                content = at;
            }
            if token.pos != Pos::助詞 {
                body = at;
            }
            is_predicate |= token.is_predicate();
            (before_ending, ending, symbol, has_comma) = (ending, at, usize::MAX, false);
        }
        let content_at = if content == usize::MAX { words.start } else { content };
        let token = |at: usize| tokens.get(at).copied().unwrap_or_default();
        let ending = token(ending);
        let marker = match ending {
            Token { pos: Pos::助詞, id, .. } if usize::from(id) < COMMON => id.into(),
            Token { form: Form::None, .. } => COMMON + FORMS + ending.tag(),
            Token { form, .. } => COMMON + form as usize,
        };
        Unit {
            content_at,
            content: token(content_at),
            body: token(body),
            ending,
            before_ending: token(before_ending),
            first: token(words.start),
            symbol: token(symbol),
            marker: (marker * 2 + usize::from(has_comma)) as u16,
            has_comma,
            is_predicate,
            opened,
            closed,
            words,
        }
    }

    /// How it joins its head, as a key in the counts from raw text: its particle, or else its form.
    #[inline]
    pub fn link(&self) -> u32 {
        if self.ending.pos == Pos::助詞 { self.ending.key } else { self.ending.form as u32 }
    }

    /// Whether it ends in a particle.
    pub fn has_particle(&self) -> bool {
        self.ending.pos == Pos::助詞
    }
}
