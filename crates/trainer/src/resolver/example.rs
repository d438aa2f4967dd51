//! What the resolver learns from, and is measured on.

use tsugi_analyze::Sentence;
use tsugi_resolve::{Passage, ROLES};

use super::gold::{self, Aside, Truth};

/// A passage with its right answers.
pub struct Example {
    pub passage: Passage,
    pub truths: Vec<[Truth; ROLES]>,
    /// The other tags of a fully tagged passage. A pronoun problem has `None`.
    pub asides: Option<Vec<Aside>>,
}

impl Example {
    /// A passage with the answers that the tags of its sentences give.
    pub fn tagged(sentences: &[Sentence], passage: Passage) -> Example {
        Example { truths: gold::truths(sentences, &passage), asides: Some(gold::asides(sentences, &passage)), passage }
    }
}
