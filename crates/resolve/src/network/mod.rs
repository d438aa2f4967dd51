//! The network that ranks every candidate of every anaphor, for all roles at once.
//!
//! Phrases are encoded in their context. A first pass ranks all candidates, and a second ranks the likely ones again in
//! the light of what is believed about the anaphors around them.

mod encoder;
mod kernel;
mod layout;
mod ranker;
mod reviewer;
mod run;
mod scan;
mod tape;

pub use kernel::{add_product, add_transposed_product, vectorized};
pub use layout::{Layout, SCORES, WIDTH};
pub use run::{Noise, Ranking, Run, decay};
pub use tape::{Matrix, Tape};

use crate::Index;

/// Weights, with what gives them meaning.
#[derive(Clone, Copy)]
pub struct Network<'a> {
    /// Where each matrix lies.
    pub layout: &'a Layout,
    /// The weights.
    pub weights: &'a [f32],
    /// The row of each phrase feature.
    pub features: Index<&'a [[u32; 2]]>,
}
