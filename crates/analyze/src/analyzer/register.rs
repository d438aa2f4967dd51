//! Which kind of text a sentence is.
//!
//! Treebanks of different text follow different conventions: that of web pages cuts 2024年|5月|1日 into three
//! bunsetsu, and that of Wikipedia keeps one. The networks learn both, and are told which the sentence resembles.

use super::token::{TAGS, Token, WORDS};

/// The number of weights in a linear model of the register.
pub const ROWS: usize = 3 * WORDS + TAGS + 1;
/// The stored value of a weight of one nat.
pub const SCALE: f32 = 256.0;
/// The number of values of [`level`].
pub(super) const LEVELS: usize = 8;

/// The features of a sentence: its words, their tags, and how it ends.
pub fn rows(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let words = tokens.iter().flat_map(|token| [token.id.into(), 3 * WORDS + token.tag()]);
    let ending = tokens.iter().rev().zip([WORDS, 2 * WORDS]).map(|(token, first)| first + usize::from(token.id));
    words.chain(ending).chain([ROWS - 1])
}

/// How much more a sentence resembles the first treebank than the others.
pub fn level(weights: &[i16], tokens: &[Token]) -> usize {
    let score: i64 = rows(tokens).map(|row| weights.get(row).map_or(0, |&weight| i64::from(weight))).sum();
    [-5, -3, -1, 0, 1, 3, 5].iter().filter(|&&nats| score > nats * SCALE as i64).count()
}
