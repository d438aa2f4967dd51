//! The tsugi library: jobs, scores and free-text queries.

mod parts;

pub use parts::{Part, Parts};
pub mod build;
pub mod export;
pub mod lookup;
pub mod pairs;
pub mod parse;
pub mod resolve;
pub mod score;
