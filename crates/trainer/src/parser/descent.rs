//! Fits a network by stochastic gradient descent with dropout.
//!
//! Every sum has a fixed order and no operation is fused, so the result is the same on every machine.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use tsugi_analyze::analyzer::network::{Network, OUTPUTS};
use tsugi_core::lanes::add_scaled;
use tsugi_store::model::ModelWriter;

use super::oracle::{Examples, Question};
use crate::random::Random;

/// How a network is fitted.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub epochs: usize,
    pub rate: f32,
    /// How many features, and how many hidden units, in 256 are left out of each step.
    pub dropout: [u8; 2],
}

/// A network in floating point.
pub struct Fitted<const H: usize> {
    rows: Vec<[f32; H]>,
    outputs: [[f32; H]; OUTPUTS],
}

impl<const H: usize> Default for Fitted<H> {
    fn default() -> Self {
        Fitted { rows: Vec::new(), outputs: [[0.0; H]; OUTPUTS] }
    }
}

/// The buffers of one step.
struct Pass<const H: usize> {
    random: Random,
    /// The rows that dropout left: those of the question, then those of each offer.
    kept: Vec<u32>,
    offers: Vec<(Range<usize>, [f32; H])>,
    scores: Vec<f32>,
}

impl<const H: usize> Fitted<H> {
    pub fn new(examples: &Examples, schedule: Schedule) -> Fitted<H> {
        let mut random = Random::new(2);
        let mut counts = vec![0; examples.rows.iter().max().map_or(0, |&last| last as usize + 1)];
        for &row in &examples.rows {
            counts[row as usize] += 1;
        }
        // Rare rows start at zero, so that they add no noise.
        let spread = |count: usize| {
            if count * 100 > examples.questions.len() { 0.08 } else { 0.0 }
        };
        let rows =
            counts.into_iter().map(spread).map(|spread| std::array::from_fn(|_| spread * random.signed())).collect();
        let outputs = std::array::from_fn(|_| std::array::from_fn(|_| 0.2 * random.signed()));
        let mut network = Fitted { rows, outputs };
        let mut pass = Pass { random, kept: Vec::new(), offers: Vec::new(), scores: Vec::new() };
        dispatch!(Level::new(), _ => network.descend(examples, schedule, &mut pass));
        network
    }

    pub fn write(&self, name: &str, writer: &mut ModelWriter) {
        Network::write(name, &self.rows, &self.outputs, writer);
    }

    #[inline(always)]
    fn descend(&mut self, examples: &Examples, schedule: Schedule, pass: &mut Pass<H>) {
        let mut order: Vec<&Question> = examples.questions.iter().collect();
        let steps = schedule.epochs * order.len();
        let mut left = steps;
        for _ in 0..schedule.epochs {
            pass.random.shuffle(&mut order);
            for question in &order {
                let rate = schedule.rate * left as f32 / steps as f32;
                let (shared, mask) = self.forward(examples, question, schedule.dropout, pass);
                self.backward(question, shared, &mask, rate, pass);
                left -= 1;
            }
        }
    }

    /// Fills in the hidden layer of each offer. Gives the number of the question's own rows, and the dropout mask.
    #[inline(always)]
    fn forward(
        &self,
        examples: &Examples,
        question: &Question,
        dropout: [u8; 2],
        pass: &mut Pass<H>,
    ) -> (usize, [f32; H]) {
        let [row_scale, unit_scale] = dropout.map(|dropped| 256.0 / (256.0 - f32::from(dropped)));
        let mut mask = [0.0; H];
        for units in mask.as_chunks_mut::<8>().0 {
            *units = pass
                .random
                .bits()
                .to_le_bytes()
                .map(|byte| f32::from(u8::from(byte >= dropout[1])) * unit_scale * row_scale);
        }
        pass.kept.clear();
        pass.offers.clear();
        let shared = self.add([0.0; H], examples, &question.rows, dropout[0], pass);
        let shared_rows = pass.kept.len();
        for [head, pair] in &examples.offers[question.offers.start as usize..question.offers.end as usize] {
            let start = pass.kept.len();
            let sum = self.add(shared, examples, head, dropout[0], pass);
            let mut hidden = self.add(sum, examples, pair, dropout[0], pass);
            for unit in 0..H {
                hidden[unit] = if hidden[unit] > 0.0 { hidden[unit] * mask[unit] } else { 0.0 };
            }
            pass.offers.push((start..pass.kept.len(), hidden));
        }
        (shared_rows, mask)
    }

    #[inline(always)]
    fn add(
        &self,
        mut sum: [f32; H],
        examples: &Examples,
        rows: &Range<u32>,
        dropout: u8,
        pass: &mut Pass<H>,
    ) -> [f32; H] {
        let start = pass.kept.len();
        let rows = &examples.rows[rows.start as usize..rows.end as usize];
        pass.kept.resize(start + rows.len(), 0);
        let mut end = start;
        for &row in rows {
            pass.kept[end] = row;
            end += usize::from(pass.random.bits() as u8 >= dropout);
        }
        pass.kept.truncate(end);
        for &row in &pass.kept[start..] {
            add_scaled(&mut sum, &self.rows[row as usize], 1.0);
        }
        sum
    }

    /// One step down the cross-entropy of the choice of offer, and of the right offer's label.
    #[inline(always)]
    fn backward(&mut self, question: &Question, shared_rows: usize, mask: &[f32; H], rate: f32, pass: &mut Pass<H>) {
        /// Smaller errors are not worth the time.
        const NEGLIGIBLE: f32 = 0.003;
        let answer = usize::from(question.answer);
        pass.scores.clear();
        for (_, hidden) in &pass.offers {
            pass.scores.push(dot(hidden, &self.outputs[0]));
        }
        to_errors(&mut pass.scores, answer);
        let mut labels = [0.0; OUTPUTS - 1];
        for (score, weights) in labels.iter_mut().zip(&self.outputs[1..]) {
            *score = dot(&pass.offers[answer].1, weights);
        }
        to_errors(&mut labels, question.label.into());
        if pass.scores[answer].min(labels[usize::from(question.label)]) > -NEGLIGIBLE {
            return;
        }
        let mut shared = [0.0; H];
        let output_rate = rate * 0.25;
        for (offer, ((rows, hidden), &error)) in pass.offers.iter().zip(&pass.scores).enumerate() {
            if offer != answer && error < NEGLIGIBLE {
                continue;
            }
            let mut gradient = [0.0; H];
            let errors = [error].into_iter().chain(labels).take(if offer == answer { OUTPUTS } else { 1 });
            for (weights, error) in self.outputs.iter_mut().zip(errors) {
                add_scaled(&mut gradient, weights, error);
                add_scaled(weights, hidden, -output_rate * error);
            }
            for unit in 0..H {
                gradient[unit] = if hidden[unit] > 0.0 { gradient[unit] * mask[unit] } else { 0.0 };
            }
            add_scaled(&mut shared, &gradient, 1.0);
            for &row in &pass.kept[rows.clone()] {
                add_scaled(&mut self.rows[row as usize], &gradient, -rate);
            }
        }
        for &row in &pass.kept[..shared_rows] {
            add_scaled(&mut self.rows[row as usize], &shared, -rate);
        }
    }
}

#[inline(always)]
pub fn dot<const H: usize>(a: &[f32; H], b: &[f32; H]) -> f32 {
    let mut lanes = [0.0f32; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for lane in 0..16 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}

/// Turns scores into their softmax less 1 at the answer.
#[inline(always)]
fn to_errors(scores: &mut [f32], answer: usize) {
    let most = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = libm::expf(*score - most));
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    scores[answer] -= 1.0;
}
