//! Fits the prior of `score`, by AdaGrad: a listed pair should beat its reverse, and each event beside a random other.

use anyhow::{Result, ensure};
use tsugi_analyze::{analyzer::Analyzer, clause::EventReader};
use tsugi_ingest::association::{Cues, Prior, Text};
use tsugi_input::Source;

use crate::random::Random;

const EPOCHS: usize = 6;
const RATE: f32 = 0.15;
/// What each sum of squared gradients starts from.
const START: f32 = 0.5;

/// The model file for some pair lists.
pub fn train(lists: &[Source], analyzer: &Analyzer) -> Result<Vec<u8>> {
    let (mut reader, mut pairs) = (EventReader::new(analyzer.worker()), Vec::new());
    for list in lists {
        for pair in list.pairs()? {
            let pair = pair?;
            pairs.push([&pair.first, &pair.second].map(|text| Cues::new(&Text::read(text, &mut reader))));
        }
    }
    ensure!(!pairs.is_empty(), "the lists hold no pairs");
    let (mut weights, mut squares) = (vec![0.0f32; Prior::WEIGHTS], vec![START; Prior::WEIGHTS]);
    let (mut random, mut difference) = (Random::new(1), Vec::new());
    for _ in 0..EPOCHS {
        random.shuffle(&mut pairs);
        for [first, second] in &pairs {
            let [other_first, other_second] = &pairs[random.bits() as usize % pairs.len()];
            for (wrong_first, wrong_second) in [(second, first), (first, other_second), (other_first, second)] {
                difference.clear();
                Prior::features(first, second, |weight, value| difference.push((weight, value)));
                Prior::features(wrong_first, wrong_second, |weight, value| difference.push((weight, -value)));
                // What both pairs have cancels, and must not slow its weight's learning.
                difference.sort_by_key(|&(weight, _)| weight);
                let margin: f32 = difference.iter().map(|&(weight, value)| weights[weight] * value).sum();
                let error = 1.0 / (1.0 + libm::expf(margin));
                for same in difference.chunk_by(|a, b| a.0 == b.0) {
                    let (weight, gradient) = (same[0].0, error * same.iter().map(|(_, value)| value).sum::<f32>());
                    squares[weight] += gradient * gradient;
                    weights[weight] += RATE * gradient / squares[weight].sqrt();
                }
            }
        }
    }
    Ok(Prior::write(&weights))
}
