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

pub fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}
pub static KNOBS: std::sync::LazyLock<[f32; 12]> =
    std::sync::LazyLock::new(|| [knob("FD", 0.1), knob("ED", 0.2), knob("PD", 0.1), knob("WD", 0.3), knob("KANJI", 1.0), knob("HAB", 1.0), knob("VS", 80.0), knob("SCAN", 1.0), knob("GRID", 1.0), knob("VD", 0.0), knob("SL", 0.005), knob("K11", 1.0)]);
