//! The vocabulary of event knowledge: cases, events, links, entries and case frames.

mod case;
mod category;
mod entry;
mod event;
mod frame;
pub mod lanes;
mod link;
mod relation;
mod text;

pub use case::Case;
pub use category::{Categories, Category};
pub use entry::{Entry, Example, NounClass, Participant};
pub use event::Event;
pub use frame::{Frame, NounCount, Slot};
pub use link::{Configuration, Link, ParseLinkError};
pub use relation::{Relation, Relations};
pub use text::{hash, normalize};
