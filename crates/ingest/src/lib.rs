//! A corpus to case frames and event pairs, in a workspace.

pub mod association;
mod counts;
mod frames;
pub mod kyoto;
pub mod nominal;
pub mod pairs;
pub mod plan;
mod record;
mod sentences;
pub mod workspace;

pub use counts::{Totals, Vocabulary};
pub use sentences::{Collector, Observation, PASSAGE_SENTENCES, Passage, Previous, spread};
