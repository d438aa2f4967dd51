//! The paper's training (section 3.4): the latent frames and gold configuration, then the weights, in turn.

use std::cell::RefCell;

use anyhow::Result;
use argmin::{
    core::{CostFunction, Executor, Gradient, State},
    solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS},
};
use rayon::prelude::*;
use strum::{EnumCount, VariantArray};
use tsugi_core::{Configuration, Link};
use tsugi_extract::{
    matching::{self, Distribution},
    models::paper::{Candidates, Feature, Table},
};

use super::{
    Idf,
    data::{Example, Labelled},
};

/// The weight of the L2 penalty in equation 5.
const ALPHA: f64 = 1.0;
const MOST_ROUNDS: usize = 15;
/// Later rounds start from the weights of the one before, and need few steps.
const STEPS: [u64; 2] = [60, 8];

/// One of the paper's maximum entropy models.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variant {
    Similarity,
    Joint,
    Combined,
}

impl Variant {
    pub fn features(self) -> Vec<Feature> {
        match self {
            Variant::Similarity => {
                vec![Feature::Configuration, Feature::Similarity, Feature::SupportSimilarity]
            }
            _ => Feature::VARIANTS.iter().copied().filter(|&feature| feature != Feature::SupportSimilarity).collect(),
        }
    }

    pub fn candidates(self, data: &Labelled, idf: &Idf) -> Vec<Candidates> {
        let candidates =
            |example: &Example| Candidates::new(&example.evidence, self == Variant::Combined, |word| idf.of(word));
        data.examples.par_iter().map(candidates).collect()
    }
}

/// Fits the weights of some features; the others stay zero.
pub(super) fn fit<'a>(
    examples: impl Iterator<Item = (&'a Example, &'a Candidates)>,
    features: Vec<Feature>,
) -> Result<Table> {
    let examples = examples.map(|(example, candidates)| {
        let gold = example.gold.iter().copied().filter(|&gold| candidates.allows(gold));
        (gold.collect::<Vec<_>>(), candidates)
    });
    let examples: Vec<_> = examples.filter(|(gold, _)| !gold.is_empty()).collect();
    // The paper starts at random. Zeros choose the most relevant frames, and give the same model every time.
    let mut weights = vec![0.0; Link::COUNT * features.len()];
    let mut chosen = Vec::new();
    for round in 0..MOST_ROUNDS {
        let table = to_table(&weights, &features);
        let latent: Vec<_> =
            examples.iter().map(|(gold, candidates)| most_probable(gold, candidates, &table)).collect();
        if latent == chosen {
            break;
        }
        chosen = latent;
        let objective = |weights: &[f64]| {
            let examples = examples.iter().map(|(_, candidates)| *candidates).zip(chosen.iter().copied());
            negative_objective(weights, &features, examples)
        };
        weights = minimize(objective, weights, STEPS[round.min(1)])?;
    }
    Ok(to_table(&weights, &features))
}

fn to_table(weights: &[f64], features: &[Feature]) -> Table {
    let mut table = [[0.0; Feature::COUNT]; Link::COUNT];
    for (row, weights) in table.iter_mut().zip(weights.chunks(features.len())) {
        features.iter().zip(weights).for_each(|(&feature, &weight)| row[feature as usize] = weight as f32);
    }
    table
}

/// Equation 4.
fn most_probable(gold: &[Configuration], candidates: &Candidates, weights: &Table) -> (Configuration, usize) {
    let mut best = (f32::NEG_INFINITY, gold[0], 0);
    for (frames, scores) in candidates.scores(weights).enumerate() {
        for &configuration in gold {
            let score = matching::score(&scores, configuration);
            if score > best.0 {
                best = (score, configuration, frames);
            }
        }
    }
    (best.1, best.2)
}

/// The value of a function at a point, and its gradient there.
type Slope = (f64, Vec<f64>);

/// Minus equation 5, and its gradient.
fn negative_objective<'a>(
    weights: &[f64],
    features: &[Feature],
    examples: impl Iterator<Item = (&'a Candidates, (Configuration, usize))>,
) -> Slope {
    let table = to_table(weights, features);
    let mut loss = ALPHA * weights.iter().map(|weight| weight * weight).sum::<f64>();
    let mut slopes = [[0.0; Feature::COUNT]; Link::COUNT];
    let mut distributions = Vec::new();
    for (candidates, (gold, chosen)) in examples {
        distributions.clear();
        distributions.extend(candidates.scores(&table).map(|scores| Distribution::new(&scores)));
        let partition: f64 = distributions.iter().map(Distribution::partition).sum();
        let of_frames = |distribution: &Distribution| distribution.partition() / partition;
        loss -= libm::log((distributions[chosen].probability(gold) * of_frames(&distributions[chosen])).max(1e-300));
        for (frames, (distribution, values)) in distributions.iter().zip(&candidates.tables).enumerate() {
            for (link, marginal) in Link::all().zip(distribution.marginals()) {
                let excess = marginal * of_frames(distribution) - f64::from(frames == chosen && gold.contains(link));
                let slopes = slopes[link.index()].iter_mut().zip(values[link.index()]);
                slopes.for_each(|(slope, value)| *slope += excess * f64::from(value));
            }
        }
    }
    let slopes = slopes.iter().flat_map(|row| features.iter().map(|&feature| row[feature as usize]));
    (loss, slopes.zip(weights).map(|(slope, weight)| slope + 2.0 * ALPHA * weight).collect())
}

/// A function that gives its value and gradient at once, while the solver asks for them one at a time.
struct Problem<F> {
    function: F,
    last: RefCell<(Vec<f64>, Slope)>,
}

impl<F: Fn(&[f64]) -> Slope> Problem<F> {
    fn at(&self, point: &Vec<f64>) -> Slope {
        let mut last = self.last.borrow_mut();
        if last.0 != *point {
            *last = (point.clone(), (self.function)(point));
        }
        last.1.clone()
    }
}

impl<F: Fn(&[f64]) -> Slope> CostFunction for Problem<F> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, point: &Vec<f64>) -> Result<f64> {
        Ok(self.at(point).0)
    }
}

impl<F: Fn(&[f64]) -> Slope> Gradient for Problem<F> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, point: &Vec<f64>) -> Result<Vec<f64>> {
        Ok(self.at(point).1)
    }
}

/// Minimises a function, which returns its value and its gradient, with L-BFGS.
pub(super) fn minimize(function: impl Fn(&[f64]) -> Slope, start: Vec<f64>, steps: u64) -> Result<Vec<f64>> {
    let solver = LBFGS::new(MoreThuenteLineSearch::new(), 10).with_tolerance_grad(1e-2)?.with_tolerance_cost(1e-3)?;
    let executor = Executor::new(Problem { function, last: RefCell::default() }, solver);
    let result = executor.configure(|state| state.param(start.clone()).max_iters(steps)).ctrlc(false).run()?;
    Ok(result.state().get_best_param().cloned().unwrap_or(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_bottom_of_a_bowl() {
        let bowl = |x: &[f64]| {
            ((x[0] - 3.0).powi(2) + 9.0 * (x[1] + 1.0).powi(2), vec![2.0 * (x[0] - 3.0), 18.0 * (x[1] + 1.0)])
        };
        let bottom = minimize(bowl, vec![0.0, 0.0], 50).unwrap();
        assert!((bottom[0] - 3.0).abs() < 0.05 && (bottom[1] + 1.0).abs() < 0.05, "{bottom:?}");
    }
}
