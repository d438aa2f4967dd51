//! Fits the network: Adam on the log of the probability that all right answers have together.

use std::collections::BTreeMap;

use tsugi_analyze::Sentence;
use tsugi_core::hash;
use tsugi_resolve::{
    Index, Passage, ROLES, Role,
    network::{Layout, Network, Run, SCORES, knob, vectorized},
};

use super::gold::{self, Truth};

/// A phrase feature needs this many occurrences to have weights.
const FEWEST: usize = 5;
/// The weights are updated after this many phrases.
const BATCH: usize = 300;

/// A passage with its right answers.
pub struct Example {
    pub passage: Passage,
    pub truths: Vec<[Truth; ROLES]>,
    /// Its other tags, if it has all of them.
    pub asides: Option<Vec<[usize; 3]>>,
}

impl Example {
    /// A passage with the answers that the tags of its sentences give.
    pub fn tagged(sentences: &[Sentence], passage: Passage) -> Example {
        Example { truths: gold::truths(sentences, &passage), asides: Some(gold::asides(sentences, &passage)), passage }
    }
}

/// The features that have weights, and the weights.
pub struct Fitted {
    pub features: Index<Vec<[u32; 2]>>,
    pub weights: Vec<f32>,
}

fn random(parts: [usize; 2]) -> u64 {
    hash(parts.map(|part| (part as u64).to_le_bytes()).as_flattened())
}

/// Trains for `epochs` passes. `report` is told the number and the mean loss of each.
pub fn fit(examples: &[Example], epochs: usize, mut report: impl FnMut(usize, f32)) -> Fitted {
    let keys = common_features(examples);
    let (features, layout) = (Index::of(&keys), Layout::new(keys.len()));
    let mut optimizer = Optimizer::new(&layout);
    let mut run = Run::default();
    let (mut slopes, mut seeds) = (Vec::new(), Vec::new());
    let total: usize = epochs * examples.iter().map(|example| example.passage.phrases.len()).sum::<usize>();
    let aux = knob("AUX", 0.5);
    let (mut done, mut updated) = (0, 0);
    for epoch in 0..epochs {
        let mut order: Vec<usize> = (0..examples.len()).collect();
        order.sort_by_cached_key(|&index| random([epoch + knob("SEED", 0.0) as usize, index]));
        let mut loss = 0.0f64;
        for index in order {
            let Example { passage, truths, asides } = &examples[index];
            let network = Network { layout: &layout, weights: &optimizer.weights, features: features.view() };
            network.run(passage, &mut run, Some(random([index, done]) as u32), |ranking| {
                if let Some(asides) = asides.as_ref().filter(|_| aux > 0.0) {
                    let own = &asides[asides.partition_point(|aside| aside[0] < ranking.anaphor)..];
                    let own = || own.iter().take_while(|aside| aside[0] == ranking.anaphor);
                    for (number, (belief, scores)) in ranking.beliefs.iter().zip(ranking.values).enumerate() {
                        let mut slope: [f32; SCORES - ROLES] = std::array::from_fn(|kind| {
                            // A cheap logistic function, biased toward no.
                            let x = ((scores[ROLES + kind] - 4.0) / 16.0).clamp(-0.9, 0.9);
                            let odds = (0..4).fold(1.0 + x * (1.0 + 0.5 * x), |power: f32, _| power * power);
                            odds / (1.0 + odds)
                        });
                        own().filter(|aside| aside[1] == belief.candidate).for_each(|aside| slope[aside[2]] -= 1.0);
                        let places = ranking.scores + number * SCORES + ROLES..;
                        seeds.extend(places.zip(slope).filter(|(_, slope)| slope.abs() > 1e-3).map(|(place, slope)| (place, aux * slope)));
                    }
                }
                for &role in Role::ALL.iter().filter(|&&role| passage.phrases[ranking.anaphor].takes(role)) {
                    let taught = &truths[ranking.anaphor][role as usize].taught;
                    let beliefs = ranking.beliefs.iter();
                    let pairs =
                        beliefs.map(|belief| (belief.probabilities[role as usize], taught.contains(&belief.candidate)));
                    let right: f32 = pairs.clone().filter(|&(_, right)| right).map(|(likely, _)| likely).sum();
                    if right > 0.0 {
                        loss -= f64::from(libm::logf(right));
                        let places = (ranking.scores + role as usize..).step_by(SCORES);
                        let slope = |(likely, taught): (f32, bool)| {
                            if taught { likely - likely / right } else { likely }
                        };
                        // Slopes too small to matter would become denormal numbers, which are slow.
                        seeds.extend(places.zip(pairs.map(slope)).filter(|(_, slope)| slope.abs() > 1e-6));
                    }
                }
            });
            slopes.clear();
            slopes.resize(run.tape.values().len(), 0.0);
            seeds.drain(..).for_each(|(place, slope)| slopes[place] = slope);
            run.tape.backward(&mut slopes, &optimizer.transposed, &mut optimizer.gradient);
            for table in layout.tables {
                optimizer.touched.extend(run.tape.rows_read(table).map(|row| table.row(row).start));
            }
            done += passage.phrases.len();
            if done - updated >= BATCH || done == total {
                optimizer.step(&layout, updated as f32 / total as f32);
                updated = done;
            }
        }
        report(epoch + 1, (loss * epochs as f64 / total as f64) as f32);
    }
    // Weights with few digits compress well, and answer the same.
    let weights = optimizer.weights.iter().map(|weight| libm::roundf(weight * 128.0) / 128.0 + 0.0).collect();
    Fitted { features, weights }
}

fn common_features(examples: &[Example]) -> Vec<u64> {
    let mut counts: BTreeMap<u64, usize> = BTreeMap::new();
    examples.iter().flat_map(|example| &example.passage.keys).for_each(|&key| *counts.entry(key).or_default() += 1);
    let mut common: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= FEWEST.min(examples.len())).collect();
    common.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    common.into_iter().map(|(key, _)| key).collect()
}

/// Adam with decoupled weight decay. A table's row is updated only in the steps that read it.
struct Optimizer {
    weights: Vec<f32>,
    transposed: Vec<f32>,
    gradient: Vec<f32>,
    mean: Vec<f32>,
    square: Vec<f32>,
    /// Where the rows that were read since the last step start.
    touched: Vec<usize>,
    steps: f32,
}

impl Optimizer {
    fn new(layout: &Layout) -> Optimizer {
        let zeros = vec![0.0; layout.size()];
        let mut weights = zeros.clone();
        for factor in layout.factors.iter().filter(|factor| factor.rows > 1) {
            let limit = (knob("INIT", 1.0) / factor.rows as f32).sqrt();
            factor
                .range()
                .for_each(|at| weights[at] = limit * f32::from(random([usize::MAX >> 40, at]) as i16) / 32768.0);
        }
        let transposed = vec![0.0; layout.tables[0].start];
        let (gradient, mean, square) = (zeros.clone(), zeros.clone(), zeros);
        let mut optimizer = Optimizer { weights, transposed, gradient, mean, square, touched: Vec::new(), steps: 0.0 };
        optimizer.transpose(layout);
        optimizer
    }

    /// One update, when this share of the training is done.
    fn step(&mut self, layout: &Layout, progress: f32) {
        self.steps += 1.0;
        let rate = knob("LR", 0.003) * (self.steps / 50.0).min(1.0) * (1.0 - progress);
        self.update(0..layout.tables[0].start, rate, knob("DECAY", 0.05));
        self.touched.sort_unstable();
        self.touched.dedup();
        let (table_rate, table_decay) = (knob("TLR", 1.0), knob("TDECAY", 0.05));
        for start in std::mem::take(&mut self.touched) {
            self.update(start..start + layout.tables[0].columns, rate * table_rate, table_decay);
        }
        self.transpose(layout);
    }

    fn update(&mut self, range: std::ops::Range<usize>, rate: f32, decay: f32) {
        let moments = self.mean[range.clone()].iter_mut().zip(&mut self.square[range.clone()]);
        let all = self.weights[range.clone()].iter_mut().zip(&mut self.gradient[range]).zip(moments);
        vectorized(
            #[inline(always)]
            || {
                for ((weight, gradient), (mean, square)) in all {
                    // The tiny constants keep the moments of an unused weight from becoming denormal.
                    *mean = 0.9 * *mean + 0.1 * *gradient + 1e-20;
                    *square = 0.99 * *square + 0.01 * *gradient * *gradient + 1e-20;
                    *weight -= rate * (*mean / (square.sqrt() + 0.01) + decay * *weight);
                    *gradient = 0.0;
                }
            },
        );
    }

    fn transpose(&mut self, layout: &Layout) {
        for factor in &layout.factors {
            let out = self.transposed[factor.range()].chunks_exact_mut(factor.rows);
            for (column, line) in out.enumerate() {
                let rows = self.weights[factor.range()].chunks_exact(factor.columns);
                line.iter_mut().zip(rows).for_each(|(value, row)| *value = row[column]);
            }
        }
    }
}
