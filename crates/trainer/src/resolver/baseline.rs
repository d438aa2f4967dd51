//! Learns what the 2004 algorithm needs: the order of location classes, and its classifier.

use tsugi_resolve::{
    FIRST, Location, NOTHING, Passage, ROLES, Role, candidates,
    paper::{Baseline, FEATURES, features},
};

use super::{example::Example, gold::Truth};

/// Fits the baseline in two passes.
pub fn fit(examples: &[Example]) -> Baseline {
    let mut counts = [[[0u64; 2]; Location::ALL.len()]; ROLES];
    let mut list = Vec::new();
    for (passage, anaphor, role, truth) in slots(examples).filter(|(.., truth)| truth.taught != [NOTHING]) {
        candidates(passage, anaphor, std::iter::empty(), &mut list);
        for candidate in list.iter().filter(|&&candidate| candidate != NOTHING) {
            let [right, all] = &mut counts[role as usize][Location::of(passage, anaphor, *candidate) as usize];
            *right += u64::from(truth.taught.contains(candidate));
            *all += 1;
        }
    }
    let preference = counts.map(|classes| classes.map(|[right, all]| right as f32 / (all + 10) as f32));
    let mut baseline = Baseline { preference, weights: vec![0.0; ROLES * FEATURES] };

    // AdaGrad, on the candidates that the search would meet up to the first right one.
    let mut squares = vec![1.0f32; ROLES * FEATURES];
    let mut active = Vec::new();
    let mut shuffled: Vec<_> = slots(examples).enumerate().collect();
    shuffled.sort_by_cached_key(|(number, _)| tsugi_core::hash((*number as u64 / 64).to_le_bytes()));
    for (_, (passage, anaphor, role, truth)) in shuffled {
        for candidate in baseline.search(passage, anaphor, role, &[]) {
            active.clear();
            features(passage, anaphor, candidate, |feature, value| {
                active.push((role as usize * FEATURES + feature, value))
            });
            let score: f32 = active.iter().map(|&(feature, value)| baseline.weights[feature] * value).sum();
            let right = truth.taught.contains(&candidate);
            let error = 1.0 / (1.0 + libm::expf(-score)) - f32::from(right);
            for &(feature, value) in &active {
                squares[feature] += (error * value) * (error * value);
                baseline.weights[feature] -= 0.3 * error * value / squares[feature].sqrt();
            }
            if right {
                break;
            }
        }
    }
    baseline
}

/// Every slot that the algorithm fills and that the corpus has an answer for.
fn slots(examples: &[Example]) -> impl Iterator<Item = (&Passage, usize, Role, &Truth)> {
    examples.iter().flat_map(|Example { passage, truths, .. }| {
        (FIRST..passage.phrases.len()).flat_map(move |anaphor| {
            let roles = super::SEARCHED.into_iter().filter(move |&role| passage.phrases[anaphor].takes(role));
            let slots = roles.map(move |role| (passage, anaphor, role, &truths[anaphor][role as usize]));
            slots.filter(|(.., truth)| !truth.taught.is_empty())
        })
    })
}
