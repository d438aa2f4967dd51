//! Reads tsugi's knowledge bases: which events follow which, who takes part in both, and the case frames of words.
//!
//! A [`KnowledgeBase`] opens in constant time whatever its size, and any number of threads and processes can share
//! one file. Each block is checked when it is first read, so a damaged file gives an [`Error`] and never a wrong
//! answer. Queries are events in dictionary form; the `tsugi-api` crate takes free text.
//!
//! ```
//! let kb = tsugi_store::KnowledgeBase::open("tests/data/format-1.tsugi")?;
//! for entry in kb.after("切手を貼る")?.take(10) {
//!     let entry = entry?;
//!     println!("{} ({})", entry.second()?, entry.shared);
//! }
//! # Ok::<(), tsugi_store::Error>(())
//! ```
//!
//! The `write` feature adds the `Writer`. The files of trained models are in [`model`].

mod bytes;
mod entry;
mod error;
mod frames;
mod json;
mod knowledge_base;
mod layout;
mod meta;
pub mod model;
mod table;
#[cfg(feature = "write")]
mod write;

pub use bytes::Bytes;
pub use entry::{Entries, EntryRef};
pub use error::{Error, Result};
pub use frames::{FrameRef, SlotRef};
pub use json::JsonLine;
pub use knowledge_base::KnowledgeBase;
pub use layout::container::FORMAT_VERSION;
pub use meta::{Contents, Meta};
pub use table::Table;
pub use tsugi_core::{
    Case, Configuration, Entry, Event, Example, Frame, Link, NounClass, NounCount, Participant, Relation, Relations,
    Slot,
};
#[cfg(feature = "write")]
pub use write::{Writer, entry_key, replace_file};
