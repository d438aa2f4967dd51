//! Anaphora resolution: hidden cases, zero anaphora, bridging and coreference.
//!
//! Parsed sentences become a [`Passage`], with what the knowledge bases know of each phrase. The [`network`] ranks
//! each anaphor's candidates, and its [`Beliefs`] are turned into [`Answer`]s. [`paper`] is the algorithm of Kawahara,
//! Sasano and Kurohashi (2004) over the same passage.

mod answer;
mod beliefs;
mod candidates;
pub mod continuity;
mod features;
mod gender;
mod index;
mod knowledge;
mod location;
pub mod network;
pub mod paper;
mod passage;
mod resolver;
mod role;
mod shape;
mod valence;
mod vectors;

pub use answer::{Answer, Kind, decide, noun_for, tag};
pub use beliefs::{Belief, Beliefs};
pub use candidates::candidates;
pub use index::{Index, mix};
pub use knowledge::Knowledge;
pub use location::Location;
pub use passage::{FIRST, NOTHING, Passage, Phrase};
pub use resolver::{KIND, Resolver, VERSION, Worker};
pub use role::{Exophor, ROLES, Role};
pub use shape::{Ending, Shape, spelling};
pub use valence::{Filler, Named, Usage, Valence};
pub use vectors::{Habits, Vectors};
