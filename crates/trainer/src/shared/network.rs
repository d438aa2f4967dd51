//! Fits the network by AdaGrad with dropout, to the total probability of each standard configuration set.

use anyhow::Result;
use foldhash::HashMap;
use tsugi_core::{Configuration, Link, hash};
use tsugi_extract::{
    Evidence,
    matching::{Distribution, PerLink},
    models::{
        self,
        features::{Features, Scope},
        network::{HIDDEN, Index, Network, Row, add_scaled, dot},
    },
};

use super::{data::Example, maxent::minimize};

use super::trial::{knob, is_off};
use fearless_simd::{Level, dispatch};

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
        Network { rows: &self.rows, biases: &self.biases, outputs: &self.outputs }
    }

    /// The answer for a pair, and its probability before calibration.
    pub fn predict(&self, evidence: &Evidence) -> (Configuration, f64) {
        self.network().predict(&Features::new(evidence, evidence.is_occurrence()), Index(&self.index))
    }

    #[allow(dead_code)] // TEMP
    pub fn distribution(&self, evidence: &Evidence) -> Distribution {
        let features = Features::new(evidence, evidence.is_occurrence());
self.network().distribution(&features, Index(&self.index))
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
    taught: Option<PerLink<f64>>,
    weight: f32,
}

/// Numbers that look random and are the same on every run (SplitMix64).
pub(super) struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A number from 0 to 1.
    fn unit(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }
}

/// The keys of the features that enough pairs have, and the instances.
fn instances(examples: &[&Example], taught: &[(Features, PerLink<f64>)]) -> (Vec<u32>, Vec<Instance>) {
    let mut counts = HashMap::<u32, (usize, usize)>::default();
    let mut off = [None::<bool>; 256];
    let mut views = Vec::new();
    for (number, example) in examples.iter().enumerate() {
        let weights = if example.is_occurrence {
            [knob("WO", 1.0), knob("WOB", 0.4)]
        } else if example.unsupported.is_some() {
            [knob("WTS", 1.0), knob("WTB", 1.0)]
        } else {
            [knob("WTB", 1.0); 2]
        };
        for (evidence, weight) in [&example.evidence].into_iter().chain(&example.unsupported).zip(weights).filter(|w| w.1 > 0.0) {
            let features = Features::new(evidence, example.is_occurrence);
            for input in features.inputs.iter().filter(|i| !off[i.name as usize].get_or_insert_with(|| is_off(i.name.into())).clone()) {
                let (count, last) = counts.entry(input.key).or_insert((1, number));
                *count += usize::from(std::mem::replace(last, number) != number);
            }
            views.push((example, features, weight));
        }
    }
    for (features, _) in taught {
        for input in features.inputs.iter().filter(|i| off[i.name as usize] == Some(false)) {
            counts.entry(input.key).or_insert((0, 0)).0 += 1;
        }
    }
    let fewest = knob("MIN", 2.0) as usize;
    let mut keys: Vec<_> = counts.into_iter().filter(|(_, (count, _))| *count >= fewest).map(|(key, _)| key).collect();
    keys.sort_unstable();
    let index = Index::table(&keys);
    let instances = views.into_iter().filter_map(|(example, features, weight)| {
        let is_possible = |gold: &Configuration| gold.links().all(|link| features.possible[link.index()]);
        let gold: Vec<_> = example.gold.iter().copied().filter(is_possible).collect();
        let mut inputs: Vec<_> = features.in_rows(Index(&index)).collect();
        inputs.sort_by_key(|&(scope, row, _)| (row, scope.index()));
        let merged = inputs.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let inputs = merged.map(|same| (same[0].0, same[0].1, same.iter().map(|input| input.2).sum())).collect();
        (!gold.is_empty()).then_some(Instance { taught: None, inputs, possible: features.possible, gold, weight })
    });
    let instances = instances
        .chain(taught.iter().map(|(f, m)| Instance {
            inputs: f.in_rows(Index(&index)).collect(),
            possible: f.possible,
            gold: vec![],
            taught: Some(*m),
            weight: knob("WF", 0.3),
        }))
        .collect();
    (keys, instances)
}

struct Trainer {
    weights: Fitted,
    /// The sums of squared gradients: for each row, for each bias, and for the outputs.
    squares: Vec<f32>,
    bias_squares: PerLink<f32>,
    output_squares: PerLink<f32>,
    random: Random,
    kept: Vec<(Scope, usize, f32)>,
    k: [f32; 8],
}

impl Trainer {
    fn new(keys: &[u32], instances: &[Instance]) -> Trainer {
        let (mut weights, mut random) = (Fitted::zeros(keys), Random(knob("SEED", 1.0) as u64));
        let k = [
            knob("RATE", 0.15),
            knob("DROP", 0.25),
            knob("HDROP", 0.25),
            knob("DECAY", 0.002),
            knob("ORATE", 0.05),
            knob("SHARE", 0.5),
            knob("QUASI", 1.0),
            0.0,
        ];
        let outputs = std::array::from_fn(|unit| if unit % 2 == 0 { 1.0 } else { -1.0 } * knob("OUT", 0.3));
        weights.outputs = [outputs; _];
        let init = knob("INIT", 0.05);
        let common = knob("COMMON", 0.0) as usize;
        let mut uses = vec![0; keys.len()];
        instances.iter().flat_map(|instance| &instance.inputs).for_each(|input| uses[input.1] += 1);
        for row in weights.rows.iter_mut().zip(uses).filter(|r| r.1 >= common).map(|r| r.0).chain(&mut weights.biases) {
            row[..HIDDEN].fill_with(|| init * (2.0 * random.unit() - 1.0));
        }
        weights.biases.iter_mut().enumerate().skip(1).for_each(|(link, bias)| bias[HIDDEN + link] = -3.0);
        let start = knob("START", 2.0);
        Trainer {
            weights,
            squares: vec![start; keys.len()],
            bias_squares: [start; _],
            output_squares: [start; _],
            random,
            kept: Vec::new(),
            k,
        }
    }

    #[inline(always)]
    fn step(&mut self, instance: &Instance) {
        let [rate, drop, hdrop, decay, orate, share, quasi, _] = self.k;
        self.kept.clear();
        let kept = instance.inputs.iter().filter(|_| self.random.unit() >= drop);
        self.kept.extend(kept.map(|&(scope, row, value)| (scope, row, value / (1.0 - drop))));
        let mask: Row = std::array::from_fn(|unit| match unit {
            HIDDEN.. => 1.0,
            _ if self.random.unit() < hdrop => 0.0,
            _ => 1.0 / (1.0 - hdrop),
        });
        let masked = |row: &mut Row| row.iter_mut().zip(mask).for_each(|(unit, mask)| *unit *= mask);
        let network = self.weights.network();
        let mut activations = network.activations(self.kept.iter().copied());
        activations.iter_mut().for_each(masked);
        let distribution = Distribution::new(&network.scores(&activations, &instance.possible));
        let mut errors = distribution.marginals();
        let chance = |gold: Configuration| {
            (distribution.probability(gold) + 1e-300) * (1.0 + f64::from(quasi)).powi(gold.0.count_ones() as i32)
        };
        let total: f64 = instance.gold.iter().map(|&gold| chance(gold)).sum();
        for &gold in &instance.gold {
            gold.links().for_each(|link| errors[link.index()] -= chance(gold) / total);
        }
        if let Some(t) = instance.taught {
            (0..16).for_each(|l| errors[l] -= t[l]);
        }
        let errors = errors.map(|error| error as f32 * instance.weight);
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
            let step = -orate * errors[link] / self.output_squares[link].sqrt();
            add_scaled(&mut self.weights.outputs[link], hidden, step);
            add_scaled(&mut common, hidden, step * share);
        }
        self.weights.outputs.iter_mut().for_each(|output| add_scaled(output, &common, 1.0));
        for &(scope, row, value) in self.kept.iter().filter(|input| norms[input.0.index()] > 0.0) {
            self.squares[row] += value * value * norms[scope.index()];
            let step = rate / self.squares[row].sqrt();
            let (keep, step) = (1.0 - step * decay * value.abs(), step * value);
            let weights = self.weights.rows[row].iter_mut().zip(&gradients[scope.index()]);
            weights.for_each(|(weight, slope)| *weight = keep * *weight - step * slope);
        }
    }
}

/// Fits a network: the mean of the weights after each of the later epochs.
pub(super) fn fit(examples: &[&Example], free: &[[Evidence; 2]]) -> Fitted {
    let taught: Vec<_> = if free.is_empty() {
        vec![]
    } else {
        let teacher = fit(examples, &[]);
        free.iter().map(|[with, bare]| (Features::new(bare, false), teacher.distribution(with).marginals())).collect()
    };
    let (keys, mut instances) = instances(examples, &taught);
    let (mut trainer, mut mean) = (Trainer::new(&keys, &instances), Fitted::zeros(&keys));
    let epochs = knob("EPOCHS", 10.0) as usize;
    for epoch in 0..epochs {
        instances.sort_by_cached_key(|_| trainer.random.next());
        dispatch!(Level::new(), _simd => for instance in &instances { trainer.step(instance) });
        if epoch >= epochs / 2 {
            mean.add_scaled(&trainer.weights, 1.0 / (epochs - epochs / 2) as f32);
        }
    }
    mean
}

/// Fits a network, and calibrates it on the answers of a second one for a quarter of the pairs that it has not seen.
pub(super) fn fit_calibrated(examples: &[&Example]) -> Result<(Fitted, [[f32; 2]; 2])> {
    let (unseen, seen): (Vec<&Example>, Vec<_>) =
        examples.iter().partition(|example| hash(example.group.to_le_bytes()).is_multiple_of(4));
    let (whole, partial) = rayon::join(|| fit(examples, &[]), || fit(&seen, &[]));
    let mut outcomes = [Vec::new(), Vec::new()];
    for example in unseen {
        let views =
            [&example.evidence].into_iter().chain(example.unsupported.iter().filter(|_| !example.is_occurrence));
        for evidence in views.filter(|evidence| evidence.events().iter().all(|event| event.has_frames())) {
            let (answer, probability) = partial.predict(evidence);
            outcomes[usize::from(evidence.is_occurrence())]
                .push((models::log_odds(probability), example.gold.contains(&answer)));
        }
    }
    Ok((whole, [platt(&outcomes[0])?, platt(&outcomes[1])?]))
}

/// The slope and intercept that best turn log odds into outcomes, drawn towards leaving them alone.
fn platt(outcomes: &[(f64, bool)]) -> Result<[f32; 2]> {
    let loss = |line: &[f64]| {
        let (mut loss, mut gradient) =
            ((line[0] - 1.0).powi(2) + line[1].powi(2), vec![2.0 * (line[0] - 1.0), 2.0 * line[1]]);
        for &(odds, right) in outcomes {
            let odds_of_outcome = (line[0] * odds + line[1]) * if right { 1.0 } else { -1.0 };
            let surprise = libm::exp(-odds_of_outcome.abs());
            loss += libm::log1p(surprise) + (-odds_of_outcome).max(0.0);
            let missed = if odds_of_outcome > 0.0 { surprise } else { 1.0 } / (1.0 + surprise);
            let error = if right { -missed } else { missed };
            gradient[0] += error * odds;
            gradient[1] += error;
        }
        (loss, gradient)
    };
    let line = minimize(loss, vec![1.0, 0.0], 50)?;
    Ok([line[0] as f32, line[1] as f32])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calibration_tempers_overconfidence() {
        let outcomes = (0..2000).map(|n| if n % 2 == 0 { (4.0, n % 10 != 0) } else { (-4.0, n % 10 == 1) });
        let line = platt(&outcomes.collect::<Vec<_>>()).unwrap();
        assert!((models::calibrate(0.982, line) - 0.8).abs() < 0.01, "{line:?}");
    }
}
