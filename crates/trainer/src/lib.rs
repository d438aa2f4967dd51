//! Fits and evaluates every model.
pub mod parser;
pub mod resolver;
pub mod shared;
pub mod thesaurus;
