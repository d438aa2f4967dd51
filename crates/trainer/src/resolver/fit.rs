//! Fits the network, in passes over shuffled examples. One thread does it, so the result is always the same.

use std::{collections::BTreeMap, iter};

use tsugi_resolve::{
    Index, mix,
    network::{Layout, Network, Noise, Run, SCORES},
};

use super::{example::Example, loss, optimizer::Optimizer};

/// A phrase feature needs this many occurrences to have weights.
const FEWEST: usize = 5;
/// The weights are updated after this many phrases.
const BATCH: usize = 800;

/// How an example is taught.
struct Lesson {
    /// How often each pass has it.
    repeats: usize,
    /// What its answers count for.
    weight: f32,
    /// The share of its content words that are hidden, so that it is not learned by heart.
    hidden_words: f32,
}

impl Lesson {
    fn of(example: &Example) -> Lesson {
        match example.asides {
            Some(_) => Lesson { repeats: 1, weight: 1.0, hidden_words: 0.06 },
            // A pronoun problem has one answer, which the hundred of a tagged passage would drown.
            None => Lesson { repeats: 2, weight: 8.0, hidden_words: 0.3 },
        }
    }
}

/// The features that have weights, and the weights.
pub struct Fitted {
    pub features: Index<Vec<[u32; 2]>>,
    pub layout: Layout,
    pub weights: Vec<f32>,
}

/// Trains for `epochs` passes. `report` is told the number and the mean loss of each.
pub fn fit(examples: &[Example], epochs: usize, mut report: impl FnMut(usize, f32)) -> Fitted {
    let keys = common_features(examples);
    let (features, layout) = (Index::of(&keys), Layout::new(keys.len()));
    let mut optimizer = Optimizer::new(&layout);
    let mut run = Run::default();
    let (mut slopes, mut seeds) = (Vec::new(), Vec::new());
    let lessons = examples.iter().flat_map(|example| iter::repeat_n(example, Lesson::of(example).repeats));
    let lessons: Vec<&Example> = lessons.collect();
    let phrases: usize = lessons.iter().map(|example| example.passage.phrases.len()).sum();
    // A small corpus still gets some updates in each pass.
    let batch = BATCH.min(phrases / 20);
    let (mut done, mut updated) = (0, 0);
    for epoch in 1..=epochs {
        let mut order: Vec<usize> = (0..lessons.len()).collect();
        order.sort_by_cached_key(|&index| mix(epoch as u64, index as u64));
        let mut loss = 0.0f64;
        for example in order.into_iter().map(|index| lessons[index]) {
            let Lesson { weight, hidden_words, .. } = Lesson::of(example);
            let noise = Noise { seed: mix(epoch as u64, done as u64) as u32, hidden_words };
            let network = Network { layout: &layout, weights: optimizer.weights(), features: features.view() };
            network.run(&example.passage, &mut run, Some(noise), &mut |ranking| {
                loss += f64::from(loss::judge(example, &ranking, weight, &mut seeds));
            });
            slopes.clear();
            slopes.resize(run.tape.values().len(), 0.0);
            seeds.drain(..).for_each(|(place, row)| slopes[place..][..SCORES].copy_from_slice(&row));
            optimizer.gather(&run.tape, &mut slopes);
            done += example.passage.phrases.len();
            if done - updated >= batch || done == epochs * phrases {
                optimizer.step(updated as f32 / (epochs * phrases) as f32);
                updated = done;
            }
        }
        report(epoch, (loss / phrases as f64) as f32);
    }
    // Weights with few digits compress well, and answer the same.
    let weights = optimizer.weights().iter().map(|weight| libm::roundf(weight * 128.0) / 128.0 + 0.0).collect();
    Fitted { features, layout, weights }
}

fn common_features(examples: &[Example]) -> Vec<u64> {
    let mut counts: BTreeMap<u64, usize> = BTreeMap::new();
    examples.iter().flat_map(|example| &example.passage.keys).for_each(|&key| *counts.entry(key).or_default() += 1);
    let mut common: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= FEWEST.min(examples.len())).collect();
    common.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    common.into_iter().map(|(key, _)| key).collect()
}
