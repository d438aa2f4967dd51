//! Related event pairs (2017, section 3.1): clause pairs, association rule mining, and support sentences.

mod apriori;
mod features;
mod filter;
mod item;
mod mine;
mod select;
mod support;
mod transaction;

pub(crate) use mine::open;
pub use mine::open_candidates;
pub(crate) use transaction::{TransactionCollector, across_sentences};
