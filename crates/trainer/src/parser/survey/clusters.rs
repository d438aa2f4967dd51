//! Classes of words that stand in like contexts: skip-gram vectors over dependencies, then k-means.

use std::cmp::Reverse;

use fearless_simd::{Level, dispatch};
use foldhash::HashMap;
use tsugi_analyze::analyzer::CLUSTERS;
use tsugi_core::lanes::add_scaled;

use super::{Triple, summed};
use crate::parser::descent::dot;
use crate::random::Random;

const WIDTH: usize = 48;
const MOST_WORDS: usize = 80_000;
const MOST_CONTEXTS: usize = 100_000;
const LEAST_COUNT: u32 = 5;

type Vector = [f32; WIDTH];

/// The cluster of each word that is common enough, from 1.
pub fn cluster(triples: &[(Triple, u32)]) -> HashMap<u32, u16> {
    let sides = || {
        triples.iter().flat_map(|&([a, link, b], count)| {
            [(a, (link, b, 0u8), count), (b, (link, a, 1), count), (a, (link, 0, 2), count)]
        })
    };
    let words = commonest(summed(sides().map(|(word, _, count)| (word, count))), MOST_WORDS);
    let contexts = commonest(summed(sides().map(|(_, context, count)| (context, count))), MOST_CONTEXTS);
    let pairs = summed(
        sides().filter_map(|(word, context, count)| Some(([*words.get(&word)?, *contexts.get(&context)?], count))),
    );
    // Damped counts keep the commonest pairs from taking all the time.
    let pairs = pairs.into_iter().flat_map(|(pair, count)| std::iter::repeat_n(pair, count.isqrt() as usize)).collect();
    let clusters = dispatch!(Level::new(), _ => k_means(&skip_gram(pairs, words.len(), contexts.len())));
    words.into_iter().map(|(key, number)| (key, clusters[number as usize] + 1)).collect()
}

/// Numbers the commonest keys.
fn commonest<K: Ord + Copy + std::hash::Hash>(mut counts: Vec<(K, u32)>, most: usize) -> HashMap<K, u32> {
    counts.retain(|&(_, count)| count >= LEAST_COUNT);
    counts.sort_unstable_by_key(|&(key, count)| (Reverse(count), key));
    counts.into_iter().take(most).map(|(key, _)| key).zip(0..).collect()
}

/// Unit vectors of the words, by negative sampling.
#[inline(always)]
fn skip_gram(mut pairs: Vec<[u32; 2]>, words: usize, contexts: usize) -> Vec<Vector> {
    const NEGATIVES: usize = 3;
    const EPOCHS: usize = 4;
    let mut random = Random::new(3);
    let mut words: Vec<Vector> = (0..words).map(|_| std::array::from_fn(|_| 0.05 * random.signed())).collect();
    let mut contexts = vec![[0.0; WIDTH]; contexts];
    let steps = EPOCHS * pairs.len();
    for epoch in 0..EPOCHS {
        random.shuffle(&mut pairs);
        for (at, &[word, context]) in pairs.iter().enumerate() {
            let rate = 0.1 * (1.0 - (epoch * pairs.len() + at) as f32 / steps as f32);
            let (vector, mut change) = (words[word as usize], [0.0; WIDTH]);
            // The pairs are shuffled, so the contexts of those just before are a fair sample, and in the cache.
            let others = pairs[at.saturating_sub(NEGATIVES)..at].iter().map(|other| (other[1], 0.0));
            for (context, target) in others.chain([(context, 1.0)]) {
                let context = &mut contexts[context as usize];
                let step = rate * (target - 1.0 / (1.0 + libm::expf(-dot(&vector, context))));
                add_scaled(&mut change, context, step);
                add_scaled(context, &vector, step);
            }
            add_scaled(&mut words[word as usize], &change, 1.0);
        }
    }
    words.iter().map(unit).collect()
}

fn unit(vector: &Vector) -> Vector {
    let length = dot(vector, vector).sqrt().max(f32::MIN_POSITIVE);
    vector.map(|value| value / length)
}

/// The nearest centre of each vector. The centres are fitted to the commoner words, whose vectors are surer.
#[inline(always)]
fn k_means(vectors: &[Vector]) -> Vec<u16> {
    const ROUNDS: usize = 10;
    let common = &vectors[..vectors.len().min(20_000)];
    let mut centres: Vec<Vector> =
        common.iter().step_by(common.len() / CLUSTERS + 1).take(CLUSTERS - 1).copied().collect();
    for _ in 0..ROUNDS {
        let mut sums = vec![[0.0; WIDTH]; centres.len()];
        for vector in common {
            add_scaled(&mut sums[nearest(&centres, vector)], vector, 1.0);
        }
        centres = sums.iter().map(unit).collect();
    }
    let mut clusters = Vec::new();
    for vector in vectors {
        clusters.push(nearest(&centres, vector) as u16);
    }
    clusters
}

#[inline(always)]
fn nearest(centres: &[Vector], vector: &Vector) -> usize {
    let mut best = (f32::MIN, 0);
    for (index, centre) in centres.iter().enumerate() {
        let cosine = dot(centre, vector);
        if cosine > best.0 {
            best = (cosine, index);
        }
    }
    best.1
}
