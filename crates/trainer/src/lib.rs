//! Fits and evaluates every model.

pub mod filter;
mod knp;
pub mod parser;
mod random;
pub mod resolver;
pub mod shared;
pub mod thesaurus;
