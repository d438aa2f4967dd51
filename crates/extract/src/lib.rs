//! Shared arguments: which slots of two successive events hold the same entity.
//!
//! A [`Gatherer`] analyses two events and their support sentences into [`Evidence`]. An [`Extractor`] scores the
//! sixteen links by one of its [`models`], picks a [`matching`] of the cases, and names the participants.

mod evidence;
mod explain;
mod extractor;
mod label;
pub mod matching;
pub mod models;
mod participants;
mod privacy;
mod stage;

pub use evidence::{Evidence, Gatherer, MOST_SUPPORT, Reading, Resources};
pub use explain::{Effect, ExplainedLink, Explanation, WeightedFrame};
pub use extractor::{Answer, Disclosure, Extractor, MOST_EXAMPLES};
pub use label::{Label, SharedArgument};
pub use models::Method;
pub use privacy::is_private;
pub use stage::Finish;
