//! Fits the pair filter to graded candidates, by AdaGrad with dropout.

use std::{array, collections::BTreeMap, fmt};

use anyhow::{Result, ensure};
use foldhash::HashMap;
use tsugi_core::{hash, lanes::add_scaled, normalize};
use tsugi_ingest::pairs::{
    Features, Unfiltered,
    filter::{Filter, TYPICAL, Weights, typicality},
};
use tsugi_input::Source;
use tsugi_store::{Bytes, model::Model};

use crate::random::Random;

/// Graded pairs, and the features of those that a corpus has as candidates.
pub struct Graded {
    grades: HashMap<String, u8>,
    examples: Vec<Example>,
}

struct Example {
    features: Features,
    /// 2 if the second event typically follows the first, 1 if it plausibly does, and 0 for noise.
    grade: u8,
    is_held_out: bool,
}

impl Graded {
    /// Reads lines of two events and a grade, with tabs between them, under a header.
    pub fn read(sources: &[Source]) -> Result<Graded> {
        let mut grades = HashMap::default();
        for source in sources {
            for line in source.lines()? {
                let line = line?;
                let text = normalize(line.text.trim());
                match text.rsplit_once('\t').map(|(pair, grade)| (pair, grade.trim().parse())) {
                    Some((pair, Ok(grade @ 0..=2))) => drop(grades.insert(pair.to_owned(), grade)),
                    _ if text.is_empty() || line.number == 1 && text.ends_with("grade") => {}
                    _ => {
                        source.reject(line.number, "expected two events and a grade of 0, 1 or 2, with tabs between")?
                    }
                }
            }
        }
        Ok(Graded { grades, examples: Vec::new() })
    }

    /// Keeps a candidate if it has a grade.
    pub fn offer(&mut self, Unfiltered { pair, features }: Unfiltered) {
        if let Some(grade) = self.grades.remove(&pair) {
            self.examples.push(Example { features, grade, is_held_out: hash(pair).is_multiple_of(5) });
        }
    }

    /// The file of a filter that has learned from every pair.
    pub fn train(&self) -> Result<Vec<u8>> {
        ensure!(!self.examples.is_empty(), "the workspace's text gives none of the graded pairs");
        Ok(fit(&self.examples.iter().collect::<Vec<_>>()))
    }

    /// What a filter that has learned from four pairs in five does with the rest.
    pub fn measure(&self) -> Result<Report> {
        let (unseen, seen): (Vec<_>, Vec<_>) = self.examples.iter().partition(|example| example.is_held_out);
        let filter = Filter::new(&Model::new(Bytes::copy_of("the filter in training", &fit(&seen)))?)?;
        let mut report = Report::default();
        for example in unseen {
            let kept = filter.typicality(&example.features) >= TYPICAL;
            report.graded[usize::from(example.grade)] += 1;
            report.kept[usize::from(example.grade)] += usize::from(kept);
        }
        Ok(report)
    }
}

/// The held-out pairs of each grade, and how many of them the filter keeps.
#[derive(Default)]
pub struct Report {
    graded: [usize; 3],
    kept: [usize; 3],
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = ["noise", "plausible", "typical"].into_iter().zip(self.kept).zip(self.graded).rev();
        let kinds: Vec<_> = kinds.map(|((kind, kept), graded)| format!("{kept} of {graded} {kind}")).collect();
        write!(f, "of the held-out pairs it keeps {}", kinds.join(", "))
    }
}

/// How a feature enters the network in training: numbers are standardised, and words are left as they are.
#[derive(Clone, Copy, Default)]
struct Input {
    uses: usize,
    is_word: bool,
    mean: f32,
    deviation: f32,
}

fn inputs(examples: &[&Example]) -> (Vec<u32>, Vec<Input>) {
    /// A word needs this many graded pairs to have weights, so that the filter learns of words and not of pairs.
    const FEWEST: usize = 4;
    let mut inputs: BTreeMap<u32, Input> = BTreeMap::new();
    let share = 1.0 / examples.len() as f32;
    for Example { features, .. } in examples {
        for &(key, value) in &features.numbers {
            let input = inputs.entry(key).or_default();
            (input.mean, input.deviation) = (input.mean + share * value, input.deviation + share * value * value);
        }
        for &(key, _) in &features.words {
            inputs.entry(key).or_insert(Input { is_word: true, ..Input::default() }).uses += 1;
        }
    }
    inputs.retain(|_, input| !input.is_word || input.uses >= FEWEST);
    for input in inputs.values_mut() {
        let variance = (input.deviation - input.mean * input.mean).max(0.0);
        input.deviation = if input.is_word { 1.0 } else { variance.sqrt() + 0.05 };
    }
    inputs.into_iter().unzip()
}

fn fit(examples: &[&Example]) -> Vec<u8> {
    const EPOCHS: usize = 16;
    /// The learning rate and the weight decay: of numbers, and of words.
    const NUMBERS: (f32, f32) = (0.2, 0.001);
    const WORDS: (f32, f32) = (0.07, 0.01);
    const OUTPUT_RATE: f32 = 0.1;
    const WORD_DROPOUT: f32 = 0.4;
    const UNIT_DROPOUT: f32 = 0.25;
    /// What each sum of squared gradients starts from.
    const START: f32 = 2.0;
    let (keys, inputs) = inputs(examples);
    let mut random = Random::new(1);
    let mut rows: Vec<Weights> = inputs
        .iter()
        .map(|input| array::from_fn(|_| if input.is_word { 0.0 } else { 0.05 * random.signed() }))
        .collect();
    let mut outputs: Weights = array::from_fn(|unit| if unit % 2 == 0 { 0.3 } else { -0.3 });
    let (mut squares, mut output_square) = (vec![START; rows.len()], START);
    let standardised = |example: &&Example| {
        let known = example.features.numbers.iter().chain(&example.features.words).filter_map(|(key, value)| {
            let row = keys.binary_search(key).ok()?;
            let Input { mean, deviation, .. } = inputs[row];
            Some((row, if *key == Features::BIAS { 1.0 } else { (value - mean) / deviation }))
        });
        (known.collect::<Vec<_>>(), f32::from(example.grade) / 2.0)
    };
    let mut lessons: Vec<_> = examples.iter().map(standardised).collect();
    let (mut mean_rows, mut mean_outputs) = (vec![Weights::default(); rows.len()], Weights::default());
    let mut kept = Vec::new();
    for epoch in 0..EPOCHS {
        random.shuffle(&mut lessons);
        for (known, target) in &lessons {
            let mut survivor = |dropout: f32| f32::from(random.signed() > 2.0 * dropout - 1.0) / (1.0 - dropout);
            kept.clear();
            kept.extend(
                known
                    .iter()
                    .map(|&(row, value)| (row, value * if inputs[row].is_word { survivor(WORD_DROPOUT) } else { 1.0 })),
            );
            let mut sum = Weights::default();
            kept.iter().for_each(|&(row, value)| add_scaled(&mut sum, &rows[row], value));
            let mask: Weights =
                array::from_fn(
                    |unit| if unit == 0 { 1.0 } else { survivor(UNIT_DROPOUT) * f32::from(sum[unit] > 0.0) },
                );
            let hidden: Weights = array::from_fn(|unit| sum[unit] * mask[unit]);
            let error = typicality(&hidden, &outputs) - target;
            let slope: Weights =
                array::from_fn(|unit| error * if unit == 0 { 1.0 } else { mask[unit] * outputs[unit] });
            output_square += error * error * hidden.iter().map(|unit| unit * unit).sum::<f32>();
            add_scaled(&mut outputs, &hidden, -OUTPUT_RATE * error / output_square.sqrt());
            for &(row, value) in kept.iter().filter(|(_, value)| *value != 0.0) {
                squares[row] += error * error * value * value;
                let (rate, decay) = if inputs[row].is_word { WORDS } else { NUMBERS };
                let step = rate / squares[row].sqrt();
                let weights = rows[row].iter_mut().zip(&slope);
                weights.for_each(|(weight, slope)| *weight -= step * (value * slope + decay * *weight));
            }
        }
        // The model is the mean of the weights after each of the later epochs.
        let share = f32::from(epoch >= EPOCHS / 2) / (EPOCHS - EPOCHS / 2) as f32;
        mean_rows.iter_mut().zip(&rows).for_each(|(mean, row)| add_scaled(mean, row, share));
        add_scaled(&mut mean_outputs, &outputs, share);
    }
    Filter::write(&keys, &unstandardised(mean_rows, &keys, &inputs), &mean_outputs)
}

/// The weights for the features as they come.
fn unstandardised(mut rows: Vec<Weights>, keys: &[u32], inputs: &[Input]) -> Vec<Weights> {
    let Ok(bias) = keys.binary_search(&Features::BIAS) else { return rows };
    for (row, input) in inputs.iter().enumerate().filter(|&(row, _)| row != bias) {
        // Words' weights with few digits compress well, and answer the same.
        let stored = |weight: f32| {
            if input.is_word { libm::roundf(weight * 128.0) / 128.0 + 0.0 } else { weight / input.deviation }
        };
        let weights = rows[row].map(stored);
        add_scaled(&mut rows[bias], &weights, -input.mean);
        rows[row] = weights;
    }
    rows
}
