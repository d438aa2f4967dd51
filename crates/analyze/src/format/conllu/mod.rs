//! CoNLL-U, the format of Universal Dependencies.
//!
//! Japanese corpora in it cut and tag words in several ways, so only their text and dependencies are read.

mod reader;
mod tree;
mod writer;

pub use reader::Reader;
pub use tree::Tree;
pub use writer::write;
