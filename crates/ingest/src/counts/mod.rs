//! Counts over the whole corpus, which later steps load as side tables of fixed size.

mod distinct;
mod events;
mod tally;
mod totals;
mod vocabulary;

pub(crate) use distinct::Distinct;
pub(crate) use events::{EventCount, EventCounts, EventKey, open as open_events};
pub(crate) use tally::Tally;
pub use totals::Totals;
pub use vocabulary::Vocabulary;
pub(crate) use vocabulary::{WordCollector, open as open_words};
