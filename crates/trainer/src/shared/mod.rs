//! Fits the shared-argument models to labelled pairs, and measures them.

mod calibration;
mod data;
mod evaluate;
mod maxent;
mod network;
mod tally;
mod treebank;

use anyhow::{Result, ensure};
use foldhash::HashMap;
use tsugi_extract::{
    Method,
    models::{self, NetworkParameters, Parameters, SAME_SUBJECT, features::Question},
};

use self::{calibration::fit_calibrated, maxent::Variant};
pub use self::{
    data::{Coverage, Labelled, LabelledPair},
    evaluate::{Evaluation, LinkScore, Row, cross_validate, held_out},
    tally::Score,
};

/// The file of a model that holds every method, and uses `method` unless another is asked for.
pub fn train(data: &Labelled, method: Method) -> Result<Vec<u8>> {
    let examples: Vec<_> = data.examples.iter().collect();
    ensure!(!examples.is_empty(), "there are no labelled pairs to train on");
    let idf = Idf::new(data);
    let fit = |variant: Variant| {
        let candidates = variant.candidates(data, &idf);
        maxent::fit(examples.iter().copied().zip(&candidates), variant.features())
    };
    let (fitted, (joint, (similarity, combined))) = rayon::join(
        || rayon::join(|| fit_calibrated(data, Question::Typical), || fit_calibrated(data, Question::Occurrence)),
        || (fit(Variant::Joint), (fit(Variant::Similarity), fit(Variant::Combined))),
    );
    let networks = [fitted.0?, fitted.1?];
    let plain = examples.iter().filter(|example| example.gold.contains(&SAME_SUBJECT)).count();
    let parameters = Parameters {
        method: method as u32,
        majority: plain as f32 / examples.len() as f32,
        similarity: similarity?,
        joint: joint?,
        combined: combined?,
        rare_idf: idf.rare,
        networks: networks.each_ref().map(|&(ref network, calibration)| NetworkParameters {
            biases: network.biases,
            outputs: network.outputs,
            calibration,
        }),
    };
    let rows = networks.map(|(network, _)| network.keys.into_iter().zip(network.rows).collect());
    let mut words: Vec<_> = idf.words.into_iter().collect();
    words.sort_by_key(|&(key, _)| key);
    Ok(models::write(&parameters, &rows, &words))
}

/// The inverse document frequencies of context words, where a pair's support is one document. It reads no label.
struct Idf {
    words: HashMap<u32, f32>,
    rare: f32,
}

impl Idf {
    fn new(data: &Labelled) -> Idf {
        let mut counts = HashMap::<u32, u32>::default();
        for example in &data.examples {
            let mut words: Vec<_> = example.evidence.context().to_vec();
            words.sort_unstable();
            words.dedup();
            words.into_iter().for_each(|word| *counts.entry(word).or_default() += 1);
        }
        let idf = |count: u32| libm::logf((data.examples.len() + 1) as f32 / count as f32);
        let common = counts.into_iter().filter(|&(_, count)| count > 2);
        Idf { words: common.map(|(word, count)| (word, idf(count))).collect(), rare: idf(1) }
    }

    fn of(&self, word: u32) -> f32 {
        self.words.get(&word).copied().unwrap_or(self.rare)
    }
}
