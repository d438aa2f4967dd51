//! The parts of a score, and their weights.

use serde::Serialize;

/// What speaks for one event following another. Each part is 0 where nothing is known.
///
/// ```
/// # let toolkit = tsugi_api::Toolkit::default();
/// # let mut scorer = tsugi_api::score::Scorer::new(&toolkit)?;
/// let evidence = scorer.evidence("雨が降る", "傘を差す")?;
/// assert!(evidence.relatedness > 0.0 && evidence.score() > 0.0);
/// # Ok::<(), anyhow::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Evidence {
    /// The nearest entry of the two events: about 1 for their own, and less for one of classes or bare predicates.
    pub entry: f32,
    /// The same for the other order.
    pub contrary_entry: f32,
    /// How much their words belong to the same scenes.
    pub relatedness: f32,
    /// How much more often than chance their words stand in joined clauses.
    pub attraction: f32,
    /// How much of their words they have in common.
    pub overlap: f32,
    /// How much more often the first's words come before the second's than after them.
    pub order: f32,
    /// How much more the first's predicate tends to come early, whatever it is joined to, than the second's.
    pub earliness: f32,
    /// Whether both are welcome or both unwelcome, from -1 to 1.
    pub agreement: f32,
    /// What the prior model expects, which has learned from pair lists and knows no corpus.
    pub prior: f32,
}

impl Evidence {
    /// The weighted sum, to four decimals. [`Evidence`] has an example.
    pub fn score(&self) -> f32 {
        // `scripts/evaluate_score.py --fit` prints these weights.
        let sum = 2.6 * self.entry - 5.0 * self.contrary_entry
            + 5.8 * self.relatedness
            + 0.16 * self.attraction
            + 0.3 * self.overlap
            + 1.6 * self.order
            + 0.13 * self.earliness
            + 0.39 * self.agreement
            + 0.62 * self.prior;
        libm::roundf(sum * 1e4) / 1e4 + 0.0
    }
}
