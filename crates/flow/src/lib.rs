//! Stages over sorted records, and the external sort that feeds them in bounded memory.

mod stage;

pub use stage::{Output, Reducer, Sides, Stage, Stream, Values};
