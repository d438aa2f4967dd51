//! Configurations are partial one-to-one matchings of four cases with four, and score the sum of their links.
//!
//! So the best one, the partition function and the marginals all come from a dynamic program that takes the cases
//! of the first event in turn, and remembers which cases of the second are used.

use std::sync::LazyLock;

use tsugi_core::{Configuration, Link};

/// A number for each link, by [`Link::index`].
pub type PerLink<T> = [T; Link::COUNT];

/// The score of a link that cannot hold.
pub const IMPOSSIBLE: f32 = f32::NEG_INFINITY;

/// A number for each set of cases of the second event.
type PerSet = [f64; 16];

/// Whether no slot is in two links.
pub fn is_one_to_one(configuration: Configuration) -> bool {
    let once = |slot: u16| (configuration.0 & slot).count_ones() <= 1;
    (0..4).all(|case| once(0xf << (4 * case)) && once(0x1111 << case))
}

/// All 209 configurations.
pub fn configurations() -> &'static [Configuration] {
    static ALL: LazyLock<Vec<Configuration>> = LazyLock::new(|| {
        (0..4).fold(vec![Configuration::default()], |partial, first| {
            let choices = [0, 1, 2, 4, 8].map(|second: u16| second << (4 * first));
            let extended = partial.iter().flat_map(|so_far| choices.map(|link| Configuration(so_far.0 | link)));
            extended.filter(|&extended| is_one_to_one(extended)).collect()
        })
    });
    &ALL
}

/// The sum of a configuration's link scores.
pub fn score(scores: &PerLink<f32>, configuration: Configuration) -> f32 {
    configuration.links().map(|link| scores[link.index()]).sum()
}

/// The configuration with the highest score.
pub fn best(scores: &PerLink<f32>) -> Configuration {
    let mut best = [(IMPOSSIBLE, 0); 16];
    best[0].0 = 0.0;
    for link in (0..Link::COUNT).step_by(4) {
        let before = best;
        for second in (0..4).filter(|second| scores[link + second] > 0.0) {
            for used in without(second) {
                let score = before[used].0 + scores[link + second];
                if score > best[used | 1 << second].0 {
                    best[used | 1 << second] = (score, before[used].1 | 1 << (link + second));
                }
            }
        }
    }
    Configuration(best.into_iter().fold(best[0], |a, b| if b.0 > a.0 { b } else { a }).1)
}

/// The sets that lack a case.
fn without(case: usize) -> [usize; 8] {
    let below = (1 << case) - 1;
    std::array::from_fn(|n| n & below | (n & !below) << 1)
}

/// The maximum entropy distribution over configurations.
///
/// ```
/// let even = tsugi_extract::matching::Distribution::new(&[0.0; 16]);
/// assert_eq!(even.partition(), 209.0);
/// ```
#[derive(Clone, Debug)]
pub struct Distribution {
    weights: PerLink<f64>,
    /// The weight of the matchings of the first so many cases, by the cases that they use.
    forward: [PerSet; 5],
    partition: f64,
}

impl Distribution {
    /// The distribution in which a configuration weighs the exponential of its score.
    pub fn new(scores: &PerLink<f32>) -> Distribution {
        // Four of the largest weights must still multiply to a finite number.
        let weights = scores.map(|score| f64::from(libm::expf(score.min(80.0))));
        let mut forward = [[0.0; 16]; 5];
        forward[0][0] = 1.0;
        for first in 0..4 {
            forward[first + 1] = forward[first];
            for second in 0..4 {
                for used in without(second) {
                    forward[first + 1][used | 1 << second] += forward[first][used] * weights[4 * first + second];
                }
            }
        }
        Distribution { weights, forward, partition: forward[4].iter().sum() }
    }

    /// The total weight of all configurations: Z in equations 2 and 9.
    pub fn partition(&self) -> f64 {
        self.partition
    }

    /// The probability of one configuration.
    pub fn probability(&self, configuration: Configuration) -> f64 {
        configuration.links().map(|link| self.weights[link.index()]).product::<f64>() / self.partition
    }

    /// The probability of each link.
    pub fn marginals(&self) -> PerLink<f64> {
        let mut marginals = [0.0; Link::COUNT];
        let mut backward: PerSet = [1.0; 16];
        for first in (0..4).rev() {
            let after = backward;
            for second in 0..4 {
                let link = 4 * first + second;
                for used in without(second) {
                    let rest = self.weights[link] * after[used | 1 << second];
                    backward[used] += rest;
                    marginals[link] += self.forward[first][used] * rest;
                }
            }
        }
        marginals.map(|weight| weight / self.partition)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn there_are_209_configurations() {
        let mut listed = configurations().to_vec();
        listed.sort();
        let all: Vec<_> = (0..=u16::MAX).map(Configuration).filter(|&set| is_one_to_one(set)).collect();
        assert_eq!((listed.len(), listed), (209, all));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_dynamic_program_agrees_with_enumeration(
            scores in prop::array::uniform16(prop_oneof![5 => -6.0f32..6.0, 1 => Just(IMPOSSIBLE)]),
        ) {
            let all = configurations().iter().copied();
            let weight = |configuration| f64::from(score(&scores, configuration)).exp();
            let partition: f64 = all.clone().map(weight).sum();
            let distribution = Distribution::new(&scores);
            prop_assert!((distribution.partition() / partition - 1.0).abs() < 1e-4);
            for (link, marginal) in Link::all().zip(distribution.marginals()) {
                let holding: f64 = all.clone().filter(|set| set.contains(link)).map(weight).sum();
                prop_assert!((marginal - holding / partition).abs() < 1e-4);
            }
            let found = best(&scores);
            let highest = all.map(|set| score(&scores, set)).fold(IMPOSSIBLE, f32::max);
            prop_assert!(is_one_to_one(found) && score(&scores, found) > highest - 1e-4);
            prop_assert!((distribution.probability(found) - weight(found) / partition).abs() < 1e-4);
        }
    }
}
