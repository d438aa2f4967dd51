//! Stages over sorted records, and the external sort that feeds them in bounded memory.
//!
//! A [`Stage`] is a function over the groups of a [`Stream`]. [`Disk`] runs stages on all cores of one machine,
//! [`Memory`] runs them in tests, and [`Shuffle`] with [`reduce`] is what a cluster's executors run.

mod block;
mod disk;
mod memory;
mod ordered;
mod shuffle;
mod sort;
mod stage;
mod wire;

pub use block::Damaged;
pub use disk::{Disk, Producer, Report};
pub use memory::Memory;
pub use ordered::{batches, ordered};
pub use shuffle::{Blocks, Shuffle, reduce};
pub use sort::{Sorted, Sorter};
pub use stage::{Output, Reducer, Sides, Stage, Stream, Values, Visit};
pub use wire::{Delivery, Wire};
