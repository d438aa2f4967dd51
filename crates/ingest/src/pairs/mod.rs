//! Related event pairs (2017, section 3.1): clause pairs, association rule mining, and support sentences.

mod apriori;
mod features;
pub mod filter;
mod item;
mod mine;
mod select;
mod support;
mod transaction;

pub use features::Features;
pub use mine::Unfiltered;
pub(crate) use mine::open;
pub(crate) use transaction::{TransactionCollector, across_sentences};
