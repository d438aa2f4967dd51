//! A small network that scores links from sparse features, inside the same matching model as the paper's.
//!
//! Each feature has a row of weights. A link sums the rows of the features that bear on it; the first part of that
//! sum is a hidden layer, and the rest holds a direct weight for each link.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch};
use tsugi_core::{
    Configuration, Link,
    lanes::{add_scaled, dot},
};

use super::{
    SAME_SUBJECT,
    features::{Features, Question, Scope},
};
use crate::matching::{self, Distribution, IMPOSSIBLE, PerLink};

/// The size of the hidden layer.
pub const HIDDEN: usize = 48;

/// The weights of a feature: one for each hidden unit, then one for each link.
pub type Row = [f32; HIDDEN + Link::COUNT];

/// A row as a model file holds it: whole numbers of a step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PackedRow {
    step: f32,
    weights: [i8; HIDDEN + Link::COUNT],
}

impl PackedRow {
    /// A finer step would change hardly any answer, and compress worse.
    const FINEST: f32 = 1.0 / 128.0;

    /// Rounds a row.
    pub fn new(row: &Row) -> PackedRow {
        let step = row.iter().map(|weight| weight.abs() / 127.0).fold(PackedRow::FINEST, f32::max);
        PackedRow { step, weights: row.map(|weight| libm::roundf(weight / step) as i8) }
    }
}

/// A row in training or in a file.
pub trait Addend {
    /// Adds a multiple of it to a sum.
    fn add_to(&self, sum: &mut Row, scale: f32);
}

impl Addend for Row {
    #[inline(always)]
    fn add_to(&self, sum: &mut Row, scale: f32) {
        add_scaled(sum, self, scale);
    }
}

impl Addend for PackedRow {
    #[inline(always)]
    fn add_to(&self, sum: &mut Row, scale: f32) {
        let scale = scale * self.step;
        sum.iter_mut().zip(&self.weights).for_each(|(sum, &weight)| *sum += scale * f32::from(weight));
    }
}

/// Finds the row of a feature's key in an open-addressing table of keys and rows, whose size is a power of two.
#[derive(Clone, Copy)]
pub struct Index<'a>(pub &'a [[u32; 2]]);

impl Index<'_> {
    /// The table that gives each of these distinct keys its position.
    pub fn table(keys: &[u32]) -> Vec<[u32; 2]> {
        let mut table = vec![[0; 2]; (2 * keys.len() + 1).next_power_of_two()];
        for (&key, row) in keys.iter().zip(0..) {
            if let Some(slot) = Index(&table).slot(key) {
                table[slot] = [key, row];
            }
        }
        table
    }

    #[inline]
    fn slot(self, key: u32) -> Option<usize> {
        let mask = self.0.len().wrapping_sub(1);
        let mut slots = (0..self.0.len()).map(|step| ((key >> 8) as usize + step) & mask);
        slots.find(|&slot| self.0[slot][0] == key || self.0[slot][0] == 0)
    }

    /// The row of a key.
    #[inline]
    pub fn row(self, key: u32) -> Option<usize> {
        let [found, row] = self.0[self.slot(key)?];
        (found == key).then_some(row as usize)
    }
}

/// The weights of a network.
pub struct Network<'a, R> {
    /// Where the row of a key is.
    pub index: Index<'a>,
    /// The row of each feature.
    pub rows: &'a [R],
    /// Each link's own row, which is its bias.
    pub biases: &'a PerLink<Row>,
    /// Each link's weights for the hidden units.
    pub outputs: &'a PerLink<[f32; HIDDEN]>,
}

impl<R: Addend> Network<'_, R> {
    /// Each link's sum of rows, with its hidden units rectified. An input is a scope, a row and a value.
    #[inline(always)]
    pub fn activations(&self, inputs: impl Iterator<Item = (Scope, usize, f32)>) -> PerLink<Row> {
        let mut sums = [[0.0; _]; Scope::COUNT];
        for (scope, row, value) in inputs {
            if let Some(row) = self.rows.get(row) {
                row.add_to(&mut sums[scope.index()], value);
            }
        }
        let mut activations = *self.biases;
        for (link, activation) in Link::all().zip(&mut activations) {
            Scope::of(link).iter().for_each(|scope| add_scaled(activation, &sums[scope.index()], 1.0));
            activation[..HIDDEN].iter_mut().for_each(|unit| *unit = if *unit > 0.0 { *unit } else { 0.0 });
        }
        activations
    }

    /// The score of each link.
    #[inline(always)]
    pub fn scores(&self, activations: &PerLink<Row>, possible: &PerLink<bool>) -> PerLink<f32> {
        std::array::from_fn(|link| {
            let (hidden, direct) = activations[link].split_at(HIDDEN);
            if possible[link] { direct[link] + dot(hidden, &self.outputs[link]) } else { IMPOSSIBLE }
        })
    }

    /// The distribution over a pair's configurations.
    fn distribution(&self, features: &Features) -> Distribution {
        // Finding all rows first lets the processor fetch several at once.
        let mut inputs = Vec::with_capacity(features.inputs.len());
        inputs.extend(features.in_rows(self.index));
        // Nothing is fused or reordered, so every processor gets the same sums.
        let activations = dispatch!(Level::new(), _simd => self.activations(inputs.into_iter()));
        let scores = self.scores(&activations, &features.possible);
        Distribution::new(&scores)
    }

    /// The best answer for a pair, and its probability before calibration.
    pub fn predict(&self, features: &Features) -> (Configuration, f64) {
        let distribution = self.distribution(features);
        let answer = decode(&distribution.marginals(), features.question);
        (answer, distribution.probability(answer))
    }

    /// How a link's score changes with each weight of a row that bears on it.
    #[inline(always)]
    pub fn slope(&self, activations: &PerLink<Row>, link: usize) -> Row {
        let mut slope = [0.0; _];
        for ((slope, &unit), &output) in slope.iter_mut().zip(&activations[link]).zip(&self.outputs[link]) {
            *slope = if unit > 0.0 { output } else { 0.0 };
        }
        slope[HIDDEN + link] = 1.0;
        slope
    }
}

impl Features {
    /// The inputs that have a row.
    pub fn in_rows(&self, index: Index) -> impl Iterator<Item = (Scope, usize, f32)> {
        self.inputs.iter().filter_map(move |input| Some((input.scope, index.row(input.key)?, input.value)))
    }
}

/// The matching of the links whose probability is high enough.
///
/// A link raises the expected F1 if its probability is over about half of that F1, which is low for the rare links of
/// single occurrences. An entry about what is typical should be right as a whole, which asks for more.
fn decode(marginals: &PerLink<f64>, question: Question) -> Configuration {
    let (subjects, others) = if question == Question::Typical { (0.46, 0.33) } else { (0.38, 0.24) };
    let mut gains = [0.0; Link::COUNT];
    for link in Link::all() {
        let threshold = if SAME_SUBJECT.contains(link) { subjects } else { others };
        gains[link.index()] = (marginals[link.index()] - threshold) as f32;
    }
    matching::best(&gains)
}
