//! How typical a candidate is, by a small network over its features, and whether that makes it an entry.

use anyhow::{Result, ensure};
use tsugi_core::lanes::add_scaled;
use tsugi_store::model::{Model, ModelWriter, Section};

use super::features::{Association, Features};
use crate::Totals;

const KIND: &str = "filter";
/// It changes whenever the features do.
const VERSION: u32 = 1;

/// The weights of one feature: its direct part in the log odds, then its part in each hidden unit.
pub type Weights = [f32; 32];

/// The least typicality of an entry, in a corpus of [`LARGE`] clause pairs or more.
pub const TYPICAL: f32 = 0.66;
/// The network has learned from a large corpus. In a smaller one its features say less, so less is asked of it, and
/// below [`SMALL`] clause pairs nothing.
const LARGE: f32 = 150_000.0;
const SMALL: f32 = 3_000.0;

/// The pair filter, read in place from a model file.
#[derive(Clone)]
pub struct Filter {
    /// Sorted.
    keys: Section<u32>,
    rows: Section<Weights>,
    outputs: Section<Weights>,
}

impl Filter {
    /// Opens a `filter` model.
    pub fn new(model: &Model) -> Result<Filter> {
        model.require(KIND, VERSION)?;
        let (keys, rows, outputs) = (model.section("keys")?, model.section("rows")?, model.section("outputs")?);
        ensure!(keys.len() == rows.len() && outputs.len() == 1, "the filter model is damaged");
        Ok(Filter { keys, rows, outputs })
    }

    /// The model file of sorted feature keys, their weights, and the weights of the hidden units.
    pub fn write(keys: &[u32], rows: &[Weights], outputs: &Weights) -> Vec<u8> {
        let mut writer = ModelWriter::new(KIND, VERSION);
        writer.add("keys", keys);
        writer.add("rows", rows);
        writer.add("outputs", outputs);
        writer.finish()
    }

    /// The grade that a reader would give: 1 if the second event typically follows the first, and 0 for noise.
    pub fn typicality(&self, features: &Features) -> f32 {
        let mut sum = Weights::default();
        for (key, value) in features.numbers.iter().chain(&features.words) {
            if let Ok(row) = self.keys.binary_search(key) {
                add_scaled(&mut sum, &self.rows[row], *value);
            }
        }
        typicality(&sum, &self.outputs[0])
    }

    /// The score of a candidate that is worth keeping.
    pub(super) fn score(&self, features: &Features, association: &Association, totals: Totals) -> Option<f32> {
        let size = libm::logf((totals.clause_pairs as f32).clamp(SMALL, LARGE) / SMALL) / libm::logf(LARGE / SMALL);
        let typicality = self.typicality(features);
        let score = 10.0 * size * typicality + (1.0 - size) * association.lift + libm::logf(association.sources) / 2.0;
        let least = if association.is_joined { size * TYPICAL } else { TYPICAL };
        (typicality >= least || association.is_overwhelming()).then(|| libm::roundf(score * 100.0) / 100.0)
    }
}

/// The network's answer, given the sum of the features' weights.
pub fn typicality(sum: &Weights, outputs: &Weights) -> f32 {
    let hidden = sum.iter().zip(outputs).skip(1).map(|(unit, output)| unit.max(0.0) * output);
    1.0 / (1.0 + libm::expf(-sum[0] - hidden.sum::<f32>()))
}
