//! Learns what the 2004 algorithm needs: the order of location classes, and its classifier.

use tsugi_resolve::{
    FIRST, Location, NOTHING, ROLES, Role, candidates, mix,
    paper::{Baseline, FEATURES, Options},
};

use super::{SEARCHED, example::Example};

/// The rate of AdaGrad.
const RATE: f32 = 0.3;

/// Fits the baseline to tagged passages.
pub fn fit(examples: &[Example]) -> Baseline {
    let mut tagged: Vec<_> = (0..).zip(examples).collect();
    tagged.sort_by_key(|&(number, _)| mix(1, number));
    let anaphors = || {
        tagged
            .iter()
            .flat_map(|&(_, example)| (FIRST..example.passage.phrases.len()).map(move |anaphor| (example, anaphor)))
    };
    let mut baseline = Baseline { preference: preference(anaphors()), weights: vec![0.0; ROLES * FEATURES] };

    // The classifier learns from the candidates that the search meets, up to the first right one.
    let mut squares = vec![1.0f32; ROLES * FEATURES];
    for (example, anaphor) in anaphors() {
        let options = Options::new(&example.passage, anaphor);
        for (role, taught) in slots(example, anaphor) {
            for (candidate, features) in baseline.search(&example.passage, &options, role, &[]) {
                let right = taught.contains(&candidate);
                let error = 1.0 / (1.0 + libm::expf(-baseline.score(role, features))) - f32::from(right);
                for &(feature, value) in features {
                    let at = role as usize * FEATURES + feature;
                    squares[at] += (error * value) * (error * value);
                    baseline.weights[at] -= RATE * error * value / squares[at].sqrt();
                }
                if right {
                    break;
                }
            }
        }
    }
    baseline
}

/// For each role and location class, the smoothed share of its candidates that are antecedents.
fn preference<'a>(anaphors: impl Iterator<Item = (&'a Example, usize)>) -> [[f32; Location::ALL.len()]; ROLES] {
    let mut counts = [[[0u64; 2]; Location::ALL.len()]; ROLES];
    let mut list = Vec::new();
    for (example, anaphor) in anaphors {
        for (role, taught) in slots(example, anaphor).filter(|(_, taught)| *taught != [NOTHING]) {
            candidates(&example.passage, anaphor, std::iter::empty(), &mut list);
            for candidate in list.iter().filter(|&&candidate| candidate != NOTHING) {
                let location = Location::of(&example.passage, anaphor, *candidate);
                let [right, all] = &mut counts[role as usize][location as usize];
                *right += u64::from(taught.contains(candidate));
                *all += 1;
            }
        }
    }
    counts.map(|classes| classes.map(|[right, all]| right as f32 / (all + 10) as f32))
}

/// The roles of a phrase that the algorithm fills, each with its right answers.
fn slots(example: &Example, anaphor: usize) -> impl Iterator<Item = (Role, &[usize])> {
    let roles = SEARCHED.into_iter().filter(move |&role| example.passage.phrases[anaphor].takes(role));
    roles.map(move |role| (role, &example.truths[anaphor][role as usize].taught[..]))
}
