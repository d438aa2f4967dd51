//! Shared arguments: which slots of two successive events hold the same entity.

mod label;
pub mod matching;

pub use label::{Label, SharedArgument};
