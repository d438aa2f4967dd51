//! Matrix operations that are recorded as they run, so that training can run them backwards.

use std::ops::Range;

use super::{
    kernel::{self, Term, vectorized},
    scan,
};

/// Where a matrix lies, in the weights or among a tape's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matrix {
    /// The position of its first number.
    pub start: usize,
    /// Its height.
    pub rows: usize,
    /// Its width.
    pub columns: usize,
    /// Whether it lies in the weights.
    pub learned: bool,
}

impl Matrix {
    /// The positions of its numbers, row by row.
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.rows * self.columns
    }

    /// The positions of one row.
    pub fn row(self, row: usize) -> Range<usize> {
        self.start + row * self.columns..self.start + (row + 1) * self.columns
    }

    /// Some of its rows.
    pub(crate) fn slice(self, rows: Range<usize>) -> Matrix {
        Matrix { start: self.row(rows.start).start, rows: rows.len(), ..self }
    }

    /// The same numbers, with each row cut into this many.
    pub(crate) fn cut(self, pieces: usize) -> Matrix {
        Matrix { rows: self.rows * pieces, columns: self.columns / pieces, ..self }
    }
}

enum Step {
    Terms { out: Matrix, from: Matrix, terms: Range<usize> },
    Product { out: Matrix, left: Matrix, right: Matrix, constant: bool },
    Elementwise { out: Matrix, left: Matrix, right: Matrix, terms: Range<usize> },
    Scan { out: Matrix, inputs: Matrix, gates: Matrix },
    Rectify { out: Matrix, scale: f32 },
}

/// The values of one run of the network. Every operation adds to a matrix that nothing has read yet.
#[derive(Default)]
pub struct Tape {
    values: Vec<f32>,
    terms: Vec<Term>,
    /// The terms of the next [`Tape::add_terms`] start here.
    pending: usize,
    steps: Vec<Step>,
    /// The state of dropout, which is on only in training. Only then are steps recorded.
    noise: Option<u32>,
}

fn scramble(value: u32) -> u32 {
    let value = value.wrapping_mul(0x9e37_79b1);
    (value ^ value >> 15).wrapping_mul(0x85eb_ca6b)
}

fn disjoint<const N: usize>(values: &mut [f32], matrices: [Matrix; N]) -> [&mut [f32]; N] {
    values.get_disjoint_mut(matrices.map(Matrix::range)).expect("an operation's matrices differ")
}

/// The rows of the result and of the two factors of an elementwise product.
fn triples(terms: &[Term]) -> impl Iterator<Item = [usize; 3]> {
    terms.iter().enumerate().map(|(row, term)| [row, term.to as usize, term.from as usize])
}

impl Tape {
    /// Empties the tape. With a seed, the next run is one of training.
    pub fn reset(&mut self, seed: Option<u32>) {
        self.values.clear();
        self.terms.clear();
        self.steps.clear();
        self.pending = 0;
        self.noise = seed;
    }

    /// Every value so far.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Whether this run is one of training.
    pub(crate) fn is_training(&self) -> bool {
        self.noise.is_some()
    }

    /// Frees the values from `length` on, unless training needs them.
    pub(crate) fn release(&mut self, length: usize) {
        if self.noise.is_none() {
            self.values.truncate(length);
        }
    }

    /// Whether training leaves something out this time, which it does at this rate.
    pub(crate) fn drops(&mut self, rate: f32) -> bool {
        self.noise.as_mut().is_some_and(|state| {
            *state = state.wrapping_add(1);
            scramble(*state) < (rate * u32::MAX as f32) as u32
        })
    }

    pub(crate) fn zeros(&mut self, rows: usize, columns: usize) -> Matrix {
        let matrix = Matrix { start: self.values.len(), rows, columns, learned: false };
        self.values.resize(matrix.range().end, 0.0);
        matrix
    }

    /// Queues a row for the next [`Tape::add_terms`].
    pub(crate) fn term(&mut self, to: usize, from: usize, weight: f32) {
        self.terms.push(Term { to: to as u32, from: from as u32, weight });
    }

    /// Adds the queued rows of `from` to `out`.
    pub(crate) fn add_terms(&mut self, weights: &[f32], out: Matrix, from: Matrix) {
        let terms = self.pending..self.terms.len();
        let queued = self.terms[terms.clone()].iter().copied();
        if from.learned {
            let target = &mut self.values[out.range()];
            kernel::add_terms(target, &weights[from.range()], queued, out.columns);
        } else {
            let [target, source] = disjoint(&mut self.values, [out, from]);
            kernel::add_terms(target, source, queued, out.columns);
        }
        self.settle_terms();
        self.record(Step::Terms { out, from, terms });
    }

    fn settle_terms(&mut self) {
        if self.noise.is_none() {
            self.terms.clear();
        }
        self.pending = self.terms.len();
    }

    /// Adds to each row of `out` the row of `from` that `rows` names.
    pub(crate) fn add_rows(&mut self, weights: &[f32], out: Matrix, from: Matrix, rows: impl Iterator<Item = usize>) {
        rows.take(out.rows).enumerate().for_each(|(to, from)| self.term(to, from, 1.0));
        self.add_terms(weights, out, from);
    }

    /// Adds numbers that no weight has a part in to the start of a row.
    pub(crate) fn add_constants(&mut self, out: Matrix, row: usize, constants: &[f32]) {
        self.values[out.row(row)].iter_mut().zip(constants).for_each(|(value, constant)| *value += constant);
    }

    /// `out += left × right`, for learned `right`.
    pub(crate) fn add_product(&mut self, weights: &[f32], out: Matrix, left: Matrix, right: Matrix) {
        self.multiply(weights, out, left, right, false);
    }

    /// `out += inputs × right`, for inputs that no weight has a part in.
    pub(crate) fn add_inputs(&mut self, weights: &[f32], out: Matrix, inputs: &[f32], right: Matrix) {
        let start = self.values.len();
        self.values.extend_from_slice(inputs);
        let left = Matrix { start, rows: out.rows, columns: right.rows, learned: false };
        self.multiply(weights, out, left, right, true);
    }

    /// `left × right`, for learned `right`.
    pub(crate) fn product(&mut self, weights: &[f32], left: Matrix, right: Matrix) -> Matrix {
        let out = self.zeros(left.rows, right.columns);
        self.add_product(weights, out, left, right);
        out
    }

    fn multiply(&mut self, weights: &[f32], out: Matrix, left: Matrix, right: Matrix, constant: bool) {
        let [target, values] = disjoint(&mut self.values, [out, left]);
        kernel::add_product(target, values, &weights[right.range()], out.columns);
        self.record(Step::Product { out, left, right, constant });
    }

    /// Adds to each row of `out` the elementwise product of the rows of `left` and `right` that `rows` names.
    pub(crate) fn add_elementwise(
        &mut self,
        out: Matrix,
        [left, right]: [Matrix; 2],
        rows: impl Iterator<Item = (usize, usize)>,
    ) {
        rows.for_each(|(first, second)| self.term(first, second, 1.0));
        let terms = self.pending..self.terms.len();
        let [target, first, second] = disjoint(&mut self.values, [out, left, right]);
        kernel::add_elementwise(target, first, second, triples(&self.terms[terms.clone()]));
        self.settle_terms();
        self.record(Step::Elementwise { out, left, right, terms });
    }

    /// The running averages of `inputs` that `gates` steer.
    pub(crate) fn scan(&mut self, inputs: Matrix, gates: Matrix) -> Matrix {
        let out = self.zeros(inputs.rows, inputs.columns);
        let [target, first, second] = disjoint(&mut self.values, [out, inputs, gates]);
        scan::forward(target, first, second);
        self.record(Step::Scan { out, inputs, gates });
        out
    }

    /// Sets negative values to zero and, in training, a share of the others too.
    pub(crate) fn rectify(&mut self, out: Matrix, dropout: f32) {
        let values = &mut self.values[out.range()];
        let Some(state) = &mut self.noise else {
            return vectorized(
                #[inline(always)]
                || values.iter_mut().for_each(|value| *value = if *value > 0.0 { *value } else { 0.0 }),
            );
        };
        let (seed, scale) = (*state, 1.0 / (1.0 - dropout));
        let limit = (dropout * u32::MAX as f32) as u32;
        *state = seed.wrapping_add(values.len() as u32);
        vectorized(
            #[inline(always)]
            || {
                for (index, value) in values.iter_mut().enumerate() {
                    let kept = (*value > 0.0) & (scramble(seed.wrapping_add(index as u32)) >= limit);
                    *value = if kept { *value * scale } else { 0.0 };
                }
            },
        );
        self.record(Step::Rectify { out, scale });
    }

    fn record(&mut self, step: Step) {
        if self.noise.is_some() {
            self.steps.push(step);
        }
    }

    /// The rows of a learned table that the run read, with repeats.
    pub fn rows_read(&self, table: Matrix) -> impl Iterator<Item = usize> {
        let ranges = self.steps.iter().filter_map(move |step| match step {
            Step::Terms { from, terms, .. } if *from == table => Some(terms.clone()),
            _ => None,
        });
        ranges.flat_map(|terms| &self.terms[terms]).map(|term| term.from as usize)
    }

    /// Carries the gradient of the values back, and adds the weights' share to `gradient`.
    ///
    /// `transposed` is laid out as the weights are, with each factor of a product transposed.
    pub fn backward(&self, slopes: &mut [f32], transposed: &[f32], gradient: &mut [f32]) {
        for step in self.steps.iter().rev() {
            match *step {
                Step::Terms { out, from, ref terms } => {
                    let terms = self.terms[terms.clone()].iter();
                    let back = terms.map(|&term| Term { to: term.from, from: term.to, ..term });
                    if from.learned {
                        let target = &mut gradient[from.range()];
                        kernel::add_terms(target, &slopes[out.range()], back, out.columns);
                    } else {
                        let [target, source] = disjoint(slopes, [from, out]);
                        kernel::add_terms(target, source, back, out.columns);
                    }
                }
                Step::Product { out, left, right, constant } => {
                    let [before, after] = disjoint(slopes, [left, out]);
                    let values = &self.values[left.range()];
                    kernel::add_transposed_product(&mut gradient[right.range()], values, after, out.columns);
                    if !constant {
                        kernel::add_product(before, after, &transposed[right.range()], left.columns);
                    }
                }
                Step::Elementwise { out, left, right, ref terms } => {
                    let [after, first, second] = disjoint(slopes, [out, left, right]);
                    let rows = || triples(&self.terms[terms.clone()]);
                    kernel::add_elementwise(
                        first,
                        after,
                        &self.values[right.range()],
                        rows().map(|[o, l, r]| [l, o, r]),
                    );
                    kernel::add_elementwise(
                        second,
                        after,
                        &self.values[left.range()],
                        rows().map(|[o, l, r]| [r, o, l]),
                    );
                }
                Step::Scan { out, inputs, gates } => {
                    let matrices = [out, inputs, gates];
                    scan::backward(disjoint(slopes, matrices), matrices.map(|matrix| &self.values[matrix.range()]));
                }
                Step::Rectify { out, scale } => vectorized(
                    #[inline(always)]
                    || {
                        let values = &self.values[out.range()];
                        for (slope, value) in slopes[out.range()].iter_mut().zip(values) {
                            *slope = if *value > 0.0 { *slope * scale } else { 0.0 };
                        }
                    },
                ),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::WIDTH, *};

    const TABLE: Matrix = Matrix { start: 0, rows: 3, columns: WIDTH, learned: true };
    const FACTOR: Matrix = Matrix { start: 3 * WIDTH, rows: WIDTH, columns: WIDTH, learned: true };

    /// Uses every operation, and returns the matrix whose sum is the loss.
    fn run(tape: &mut Tape, weights: &[f32]) -> Matrix {
        tape.reset(Some(7));
        let first = tape.zeros(7, WIDTH);
        tape.add_rows(weights, first, TABLE, [0, 2, 1, 2, 0, 1, 1].into_iter());
        tape.rectify(first, 0.2);
        let second = tape.product(weights, first, FACTOR);
        let third = tape.scan(first, second);
        let out = tape.zeros(5, WIDTH);
        tape.add_elementwise(out, [third, second], [(0, 1), (6, 6), (3, 1), (2, 5), (0, 4)].into_iter());
        tape.add_rows(weights, out.cut(2), third.slice(1..4).cut(2), [5, 4, 0, 1, 2].into_iter());
        tape.add_inputs(weights, out, &[0.25; 5 * WIDTH], FACTOR);
        out
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let size = FACTOR.range().end;
        let mut weights: Vec<f32> = (0..size).map(|n| (n * 37 % 23) as f32 / 46.0 - 0.225).collect();
        let mut transposed = weights.clone();
        for n in 0..WIDTH * WIDTH {
            transposed[FACTOR.start + n % WIDTH * WIDTH + n / WIDTH] = weights[FACTOR.start + n];
        }
        let mut tape = Tape::default();
        let out = run(&mut tape, &weights);
        let (mut slopes, mut gradient) = (vec![0.0; tape.values().len()], vec![0.0; size]);
        slopes[out.range()].fill(1.0);
        tape.backward(&mut slopes, &transposed, &mut gradient);
        for index in (0..size).step_by(11) {
            let mut loss = |change: f32| {
                weights[index] += change;
                let out = run(&mut tape, &weights);
                weights[index] -= change;
                tape.values()[out.range()].iter().map(|&value| f64::from(value)).sum::<f64>()
            };
            let slope = (loss(0.004) - loss(-0.004)) / 0.008;
            assert!((slope - f64::from(gradient[index])).abs() < 0.01, "weight {index}");
        }
    }
}
