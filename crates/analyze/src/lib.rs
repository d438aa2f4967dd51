//! Japanese text to words, phrases, dependencies and predicate-argument structures.

pub mod analyzer;
pub mod clause;
pub mod format;
mod sentence;
mod structure;
mod tags;

pub use sentence::{Attachment, BasePhrase, Bunsetsu, Dependency, Rel, RelTarget, Sentence, Word};
pub use structure::*;
pub use tags::{Conjugation, Form, Pos, SubPos};
