//! Updates the weights: hidden layers by orthogonalised momentum (Muon), and the rest by Adam, both with weight decay.

use std::{mem, ops::Range};

use tsugi_resolve::{
    mix,
    network::{Layout, Matrix, Tape, WIDTH, add_product, add_transposed_product, vectorized},
};

/// The highest rate of learning.
const RATE: f32 = 0.005;
/// The rate rises over this many steps, and falls to zero by the end.
const WARM_UP: f32 = 50.0;
const MOMENTUM: f32 = 0.9;
const DECAY: f32 = 0.2;
/// The root mean square of an orthogonalised step, at a rate of 1.
const MUON_STEP: f32 = 0.4;
/// The rows of the tables are many and each is seldom read, so they learn more slowly and decay faster.
const TABLE_RATE: f32 = 0.6;
const TABLE_DECAY: f32 = 0.8;

/// The weights, and what is remembered of their gradients.
pub struct Optimizer<'a> {
    layout: &'a Layout,
    weights: Vec<f32>,
    transposed: Vec<f32>,
    gradient: Vec<f32>,
    mean: Vec<f32>,
    square: Vec<f32>,
    /// For each row of the tables, whether it was read since the last step. Only those rows are updated.
    touched: Vec<bool>,
    steps: f32,
}

impl<'a> Optimizer<'a> {
    /// Starts from small random factors and empty tables.
    pub fn new(layout: &'a Layout) -> Optimizer<'a> {
        let zeros = vec![0.0; layout.size()];
        let mut weights = zeros.clone();
        for factor in layout.factors.iter().filter(|factor| factor.rows > 1) {
            let limit = (1.0 / factor.rows as f32).sqrt();
            factor.range().for_each(|at| weights[at] = limit * f32::from(mix(1, at as u64) as i16) / 32768.0);
        }
        let transposed = vec![0.0; layout.tables[0].start];
        let touched = vec![false; layout.tables.iter().map(|table| table.rows).sum()];
        let (gradient, mean, square) = (zeros.clone(), zeros.clone(), zeros);
        let mut optimizer = Optimizer { layout, weights, transposed, gradient, mean, square, touched, steps: 0.0 };
        optimizer.transpose();
        optimizer
    }

    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// Adds the gradient of one run, from the slopes of its scores.
    pub fn gather(&mut self, tape: &Tape, slopes: &mut [f32]) {
        tape.backward(slopes, &self.transposed, &mut self.gradient);
        let [first, second] = self.layout.tables;
        tape.rows_read(first).for_each(|row| self.touched[row] = true);
        tape.rows_read(second).for_each(|row| self.touched[first.rows + row] = true);
    }

    /// One update, when this share of the training is done.
    pub fn step(&mut self, progress: f32) {
        self.steps += 1.0;
        let rate = RATE * (self.steps / WARM_UP).min(1.0) * (1.0 - progress);
        for &factor in &self.layout.factors {
            if factor.rows >= WIDTH / 2 && factor.columns == WIDTH {
                self.muon(factor, rate);
            } else {
                self.adam(factor.range(), rate, DECAY);
            }
        }
        for row in 0..self.touched.len() {
            if mem::take(&mut self.touched[row]) {
                self.adam(self.layout.tables[0].row(row), rate * TABLE_RATE, TABLE_DECAY);
            }
        }
        self.transpose();
    }

    fn muon(&mut self, factor: Matrix, rate: f32) {
        let moments = self.mean[factor.range()].iter_mut().zip(&mut self.gradient[factor.range()]);
        let direction = moments.map(|(mean, gradient)| {
            *mean = MOMENTUM * *mean + *gradient + 1e-15;
            MOMENTUM * *mean + mem::take(gradient)
        });
        let changes = orthogonalize(direction.collect());
        let scale = MUON_STEP * (WIDTH as f32).sqrt();
        for (weight, change) in self.weights[factor.range()].iter_mut().zip(changes) {
            *weight -= rate * (scale * change + DECAY * *weight);
        }
    }

    fn adam(&mut self, range: Range<usize>, rate: f32, decay: f32) {
        let moments = self.mean[range.clone()].iter_mut().zip(&mut self.square[range.clone()]);
        let all = self.weights[range.clone()].iter_mut().zip(&mut self.gradient[range]).zip(moments);
        vectorized(
            #[inline(always)]
            || {
                for ((weight, gradient), (mean, square)) in all {
                    // The tiny constants keep the moments of an unused weight from becoming denormal.
                    *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * *gradient + 1e-20;
                    *square = 0.99 * *square + 0.01 * *gradient * *gradient + 1e-20;
                    *weight -= rate * (*mean / (square.sqrt() + 0.01) + decay * *weight);
                    *gradient = 0.0;
                }
            },
        );
    }

    fn transpose(&mut self) {
        for factor in &self.layout.factors {
            let (from, to) = (&self.weights[factor.range()], &mut self.transposed[factor.range()]);
            for (column, line) in to.chunks_exact_mut(factor.rows).enumerate() {
                line.iter_mut().enumerate().for_each(|(row, value)| *value = from[row * factor.columns + column]);
            }
        }
    }
}

/// Brings the singular values of a matrix of [`WIDTH`] columns near 1, by the iteration `X ← X (a + bG + cG²)`, where
/// `G = XᵀX`.
fn orthogonalize(mut matrix: Vec<f32>) -> Vec<f32> {
    const COEFFICIENTS: [f32; 3] = [3.4445, -4.775, 2.0315];
    let [a, b, c] = COEFFICIENTS;
    let norm = matrix.iter().map(|value| value * value).sum::<f32>().sqrt() + 1e-6;
    matrix.iter_mut().for_each(|value| *value = if value.abs() > 1e-7 * norm { *value / norm } else { 0.0 });
    for _ in 0..4 {
        let mut gram = vec![0.0; WIDTH * WIDTH];
        add_transposed_product(&mut gram, &matrix, &matrix, WIDTH);
        let mut factor: Vec<f32> = gram.iter().map(|value| value * (b / c)).collect();
        add_product(&mut factor, &gram, &gram, WIDTH);
        factor.iter_mut().for_each(|value| *value *= c);
        let mut next: Vec<f32> = matrix.iter().map(|value| value * a).collect();
        add_product(&mut next, &matrix, &factor, WIDTH);
        matrix = next;
    }
    matrix
}
