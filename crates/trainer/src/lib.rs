//! Fits and evaluates every model.

pub mod filter;
mod knp;
pub mod parser;
pub mod prior;
mod random;
pub mod resolver;
pub mod shared;
pub mod thesaurus;
