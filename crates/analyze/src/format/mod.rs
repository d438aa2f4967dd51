//! The formats that sentences come in: running text, KNP and CoNLL-U.

pub mod conllu;
pub mod corpus;
pub mod knp;
mod split;

use std::fmt;

pub use split::sentences;

/// The most words in a sentence of a corpus. It stops a file with no sentence ends from filling the memory.
const MOST_WORDS: usize = 200_000;

/// A line that its format does not allow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The name of the file.
    pub file: String,
    /// The number of the line, from 1.
    pub line: u64,
    /// What is wrong with it.
    pub cause: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.cause)
    }
}

impl std::error::Error for SyntaxError {}

fn push_number(out: &mut String, number: impl itoa::Integer) {
    out.push_str(itoa::Buffer::new().format(number));
}
