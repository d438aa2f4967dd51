//! Cuts documents into parts that threads resolve apart. Where it cuts depends on the document alone.

use std::{iter, mem};

use anyhow::Result;
use tsugi_analyze::format::corpus::{self, Excerpt};
use tsugi_input::Source;

/// How many sentences before a cut are read again, so that antecedents are found across it.
pub const CONTEXT: usize = 6;
/// A part ends once it has this many bytes of text.
const PART: usize = 48 << 10;

/// A short document, or a stretch of a long one.
pub struct Part {
    /// The sentences before it in its document.
    pub context: Vec<Excerpt>,
    /// Its own sentences, of which there is at least one.
    pub excerpts: Vec<Excerpt>,
    /// Whether it starts a document other than the first.
    pub follows_document: bool,
}

impl Part {
    pub fn size(&self) -> usize {
        self.excerpts.iter().map(Excerpt::size).sum()
    }
}

/// The parts of some sources, in order. An error comes after the sentences before it.
pub fn cut(sources: &[Source]) -> impl Iterator<Item = Result<Part>> + Send {
    let mut all = corpus::excerpts(sources).peekable();
    let (mut context, mut is_first) = (Vec::new(), true);
    iter::from_fn(move || {
        Some(all.next()?.map(|first| {
            let follows_document = !mem::take(&mut is_first) && first.starts_document;
            let continues = |next: &Result<Excerpt>| next.as_ref().is_ok_and(|next| !next.starts_document);
            let (mut size, mut excerpts) = (first.size(), vec![first]);
            while size < PART
                && let Some(Ok(next)) = all.next_if(continues)
            {
                size += excerpts.push_mut(next).size();
            }
            let next_context = if all.peek().is_some_and(continues) { tail(&excerpts) } else { Vec::new() };
            Part { context: mem::replace(&mut context, next_context), excerpts, follows_document }
        }))
    })
}

/// The last [`CONTEXT`] sentences.
fn tail(excerpts: &[Excerpt]) -> Vec<Excerpt> {
    let mut wanted = CONTEXT;
    let mut tail = Vec::new();
    for excerpt in excerpts.iter().rev() {
        wanted -= tail.push_mut(excerpt.tail(wanted)).sentences();
        if wanted == 0 {
            break;
        }
    }
    tail.reverse();
    tail
}
