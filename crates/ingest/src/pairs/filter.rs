//! Whether a candidate is worth keeping, and its score.

use super::features::{Association, Features};
use crate::Totals;

pub struct Filter;

impl Filter {
    pub fn new(_totals: Totals) -> Filter {
        Filter
    }

    pub fn score(&self, features: &Features, association: &Association) -> Option<f32> {
        let _ = features.values();
        (association.sources >= 3.0 && association.lift > 5.0).then_some(association.lift)
    }
}
