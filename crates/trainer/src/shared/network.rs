//! Fits the network by AdaGrad with dropout, to the total probability of each standard configuration set.

use fearless_simd::{Level, dispatch};
use foldhash::HashMap;
use tsugi_core::lanes::{add_scaled, dot};
use tsugi_core::{Configuration, Link};
use tsugi_extract::{
    Evidence,
    matching::{Distribution, PerLink},
    models::{
        features::{Features, Question, Scope},
        network::{HIDDEN, Index, Network, Row},
    },
};

use super::data::Example;
use crate::random::Random;

const EPOCHS: usize = 10;
/// The learning rate of the output weights.
const OUTPUT_RATE: f32 = 0.05;
/// The share of a step in one link's output weights that all links take.
const COMMON_STEP: f32 = 0.5;
/// The share of the hidden units that a step leaves out.
const HIDDEN_DROPOUT: f32 = 0.35;
/// What the sums of squared gradients start from.
const FIRST_SQUARES: f32 = 2.0;
/// The votes that a feature needs to get a row.
const FEWEST_VOTES: usize = 12;

/// How the network for one question is fitted. Each learns from the labels of the other too.
#[derive(Clone, Copy)]
struct Recipe {
    /// The learning rate of the rows.
    rate: f32,
    /// The share of the inputs that a step leaves out.
    dropout: f32,
    /// How much more a configuration of a label weighs for each quasi link that it holds. Such a link counts if found.
    quasi: f64,
    /// By [`Question`], the chance that an epoch learns from a pair as it is given, and without its support.
    chances: [[f32; 2]; 3],
}

const TYPICAL: Recipe =
    Recipe { rate: 0.13, dropout: 0.22, quasi: 2.0, chances: [[1.0, 1.0], [0.2, 0.05], [0.0, 0.0]] };
const OCCURRENCE: Recipe =
    Recipe { rate: 0.11, dropout: 0.28, quasi: 5.0, chances: [[1.0, 1.0], [1.0, 0.15], [0.5, 0.0]] };

/// The votes of a pair for its features, by [`Question`]. The label of one sentence says less of its words.
const VOTES: [usize; 3] = [6, 2, 1];

/// A fitted network.
pub(super) struct Fitted {
    pub keys: Vec<u32>,
    index: Vec<[u32; 2]>,
    pub rows: Vec<Row>,
    pub biases: PerLink<Row>,
    pub outputs: PerLink<[f32; HIDDEN]>,
}

impl Fitted {
    fn network(&self) -> Network<'_, Row> {
        Network { index: Index(&self.index), rows: &self.rows, biases: &self.biases, outputs: &self.outputs }
    }

    /// The answer for a pair, and its probability before calibration.
    pub fn predict(&self, evidence: &Evidence) -> (Configuration, f64) {
        self.network().predict(&Features::new(evidence, evidence.question()))
    }

    fn add_scaled(&mut self, other: &Fitted, scale: f32) {
        let rows = self.rows.iter_mut().chain(&mut self.biases).zip(other.rows.iter().chain(&other.biases));
        rows.for_each(|(sum, row)| add_scaled(sum, row, scale));
        self.outputs.iter_mut().zip(&other.outputs).for_each(|(sum, row)| add_scaled(sum, row, scale));
    }

    fn zeros(keys: &[u32]) -> Fitted {
        Fitted {
            keys: keys.to_vec(),
            index: Index::table(keys),
            rows: vec![[0.0; _]; keys.len()],
            biases: [[0.0; _]; _],
            outputs: [[0.0; _]; _],
        }
    }
}

/// A pair with or without its support.
struct Instance {
    inputs: Vec<(Scope, usize, f32)>,
    possible: PerLink<bool>,
    gold: Vec<Configuration>,
    /// The chance that an epoch learns from it.
    chance: f32,
}

/// The keys of the features that enough pairs have, and the instances.
fn instances(examples: &[&Example], recipe: Recipe) -> (Vec<u32>, Vec<Instance>) {
    let mut counts = HashMap::<u32, (usize, usize)>::default();
    let mut views = Vec::new();
    for (number, example) in examples.iter().enumerate() {
        let (votes, chances) = (VOTES[example.question as usize], recipe.chances[example.question as usize]);
        let given = [&example.evidence].into_iter().chain(&example.unsupported);
        for (evidence, chance) in given.zip(chances).filter(|&(_, chance)| chance > 0.0) {
            let features = Features::new(evidence, example.question);
            for input in &features.inputs {
                let (count, last) = counts.entry(input.key).or_insert((0, usize::MAX));
                *count += votes * usize::from(std::mem::replace(last, number) != number);
            }
            views.push((example, features, chance));
        }
    }
    let mut keys: Vec<_> =
        counts.into_iter().filter(|(_, (count, _))| *count >= FEWEST_VOTES).map(|(key, _)| key).collect();
    keys.sort_unstable();
    let index = Index::table(&keys);
    let instances = views.into_iter().filter_map(|(example, features, chance)| {
        let is_possible = |gold: &Configuration| gold.links().all(|link| features.possible[link.index()]);
        let gold: Vec<_> = example.gold.iter().copied().filter(is_possible).collect();
        let mut inputs: Vec<_> = features.in_rows(Index(&index)).collect();
        inputs.sort_by_key(|&(scope, row, _)| (row, scope.index()));
        let merged = inputs.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let inputs = merged.map(|same| (same[0].0, same[0].1, same.iter().map(|input| input.2).sum())).collect();
        (!gold.is_empty()).then_some(Instance { inputs, possible: features.possible, gold, chance })
    });
    let instances = instances.collect();
    (keys, instances)
}

struct Trainer {
    recipe: Recipe,
    weights: Fitted,
    /// The sums of squared gradients: for each row, for each bias, and for the outputs.
    squares: Vec<f32>,
    bias_squares: PerLink<f32>,
    output_squares: PerLink<f32>,
    random: Random,
    kept: Vec<(Scope, usize, f32)>,
}

impl Trainer {
    fn new(keys: &[u32], recipe: Recipe) -> Trainer {
        let (mut weights, mut random) = (Fitted::zeros(keys), Random::new(1));
        weights.outputs = [std::array::from_fn(|unit| if unit % 2 == 0 { 0.6 } else { -0.6 }); _];
        for row in weights.rows.iter_mut().chain(&mut weights.biases) {
            row[..HIDDEN].fill_with(|| 0.05 * (2.0 * random.unit() - 1.0));
        }
        // Every link but g-g starts out unlikely.
        weights.biases.iter_mut().enumerate().skip(1).for_each(|(link, bias)| bias[HIDDEN + link] = -3.0);
        Trainer {
            recipe,
            weights,
            squares: vec![FIRST_SQUARES; keys.len()],
            bias_squares: [FIRST_SQUARES; _],
            output_squares: [FIRST_SQUARES; _],
            random,
            kept: Vec::new(),
        }
    }

    #[inline(always)]
    fn step(&mut self, instance: &Instance) {
        let Recipe { rate, dropout, quasi, .. } = self.recipe;
        self.kept.clear();
        let kept = instance.inputs.iter().filter(|_| self.random.unit() >= dropout);
        self.kept.extend(kept.map(|&(scope, row, value)| (scope, row, value / (1.0 - dropout))));
        let mask: Row = std::array::from_fn(|unit| match unit {
            HIDDEN.. => 1.0,
            _ if self.random.unit() < HIDDEN_DROPOUT => 0.0,
            _ => 1.0 / (1.0 - HIDDEN_DROPOUT),
        });
        let masked = |row: &mut Row| row.iter_mut().zip(mask).for_each(|(unit, mask)| *unit *= mask);
        let network = self.weights.network();
        let mut activations = network.activations(self.kept.iter().copied());
        activations.iter_mut().for_each(masked);
        let distribution = Distribution::new(&network.scores(&activations, &instance.possible));
        let mut errors = distribution.marginals();
        let chance = |gold: Configuration| {
            (distribution.probability(gold) + 1e-300) * gold.links().map(|_| quasi).product::<f64>()
        };
        let total: f64 = instance.gold.iter().map(|&gold| chance(gold)).sum();
        for &gold in &instance.gold {
            gold.links().for_each(|link| errors[link.index()] -= chance(gold) / total);
        }
        let errors = errors.map(|error| error as f32);
        let wrong = || Link::all().filter(|link| errors[link.index()].abs() > 2e-3);
        let mut gradients: [Row; Scope::COUNT] = [[0.0; _]; _];
        for link in wrong() {
            let mut slope = network.slope(&activations, link.index());
            masked(&mut slope);
            Scope::of(link)
                .iter()
                .for_each(|scope| add_scaled(&mut gradients[scope.index()], &slope, errors[link.index()]));
        }
        let norms = gradients.each_ref().map(|gradient| dot(gradient, gradient));
        let mut common = [0.0; HIDDEN];
        for link in wrong() {
            let (own, link) = (Scope::of(link)[3].index(), link.index());
            self.bias_squares[link] += norms[own];
            add_scaled(&mut self.weights.biases[link], &gradients[own], -rate / self.bias_squares[link].sqrt());
            let hidden = activations[link].first_chunk().expect("a row starts with the hidden units");
            self.output_squares[link] += errors[link] * errors[link] * dot(hidden, hidden);
            let step = -OUTPUT_RATE * errors[link] / self.output_squares[link].sqrt();
            add_scaled(&mut self.weights.outputs[link], hidden, step);
            add_scaled(&mut common, hidden, step * COMMON_STEP);
        }
        self.weights.outputs.iter_mut().for_each(|output| add_scaled(output, &common, 1.0));
        for &(scope, row, value) in self.kept.iter().filter(|input| norms[input.0.index()] > 0.0) {
            self.squares[row] += value * value * norms[scope.index()];
            let step = -rate * value / self.squares[row].sqrt();
            add_scaled(&mut self.weights.rows[row], &gradients[scope.index()], step);
        }
    }
}

/// Fits the network for a question: the mean of the weights after each of the later epochs.
pub(super) fn fit(examples: &[&Example], question: Question) -> Fitted {
    let is_typical = question == Question::Typical && examples.iter().any(|example| example.question == question);
    let recipe = if is_typical { TYPICAL } else { OCCURRENCE };
    let (keys, mut instances) = instances(examples, recipe);
    let (mut trainer, mut mean) = (Trainer::new(&keys, recipe), Fitted::zeros(&keys));
    for epoch in 0..EPOCHS {
        instances.sort_by_cached_key(|_| trainer.random.bits());
        let drawn: Vec<_> = instances.iter().filter(|instance| trainer.random.unit() < instance.chance).collect();
        dispatch!(Level::new(), _simd => for instance in drawn { trainer.step(instance) });
        if epoch >= EPOCHS / 2 {
            mean.add_scaled(&trainer.weights, 1.0 / (EPOCHS - EPOCHS / 2) as f32);
        }
    }
    mean
}
