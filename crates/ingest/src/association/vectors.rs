//! Word vectors by subspace iteration: a window is the direction of its words, and a word that of its windows.
//!
//! No pairs of words are counted, so a round costs two vector sums for each word of the sample.

use std::array;

use fearless_simd::{Level, dispatch};
use prefetch_index::prefetch_index;
use rayon::prelude::*;
use tsugi_core::{
    hash,
    lanes::{add_scaled, dot},
};

use super::corpus::Lists;

pub const DIMENSIONS: usize = 128;

/// A unit vector times [`SCALE`].
pub type Vector = [i8; DIMENSIONS];
pub const SCALE: f32 = 254.0;

type Floats = [f32; DIMENSIONS];

const ROUNDS: usize = 5;
/// A word in this many windows counts half in them.
const HALF_TRUSTED: f32 = 10.0;
/// How many of the commonest words the axes are taken from.
const AXIS_WORDS: usize = 12_000;
/// What is added to each axis's variance, as a share of their mean, so that axes of noise are not blown up.
const RIDGE: f32 = 0.05;

pub fn learn(windows: &Lists, words: usize) -> Vec<Vector> {
    let mut counts = vec![0.0; words];
    windows.iter().flatten().for_each(|&word| counts[usize::from(word)] += 1.0);
    let trust = |word: usize| counts[word] / (counts[word] + HALF_TRUSTED);
    let random =
        |word: usize| array::from_fn(|axis| f32::from(hash(((word * DIMENSIONS + axis) as u64).to_le_bytes()) as i8));
    let mut vectors: Vec<Vector> = (0..words).map(|word| quantised(&random(word), trust(word))).collect();
    let mut sums = vec![[0.0; DIMENSIONS]; words];
    // Nothing is fused or reordered, so every level of vector instructions gives the same sums.
    let level = Level::new();
    for round in 1..=ROUNDS {
        dispatch!(level, _ => sum_windows(windows, &vectors, &mut sums));
        centre(&mut sums, &counts);
        let axes = dispatch!(level, _ => Axes::new(&sums, &counts));
        vectors.par_iter_mut().enumerate().with_min_len(256).for_each(|(word, vector)| {
            let length = if round < ROUNDS { trust(word) } else { 1.0 };
            *vector = dispatch!(level, _ => quantised(&axes.whiten(sums[word]), length));
        });
    }
    vectors
}

/// Sums the unit vectors of each word's windows, less the word's own part in them.
#[inline(always)]
fn sum_windows(windows: &Lists, vectors: &[Vector], sums: &mut [Floats]) {
    sums.fill([0.0; DIMENSIONS]);
    let mut own = vec![0.0; vectors.len()];
    for window in windows.iter() {
        let mut total = [0i16; DIMENSIONS];
        for &word in window {
            let vector = &vectors[usize::from(word)];
            for axis in 0..DIMENSIONS {
                total[axis] = total[axis].wrapping_add(vector[axis].into());
            }
            (0..DIMENSIONS).step_by(16).for_each(|axis| prefetch_index(sums[usize::from(word)].as_slice(), axis));
        }
        let mut direction = [0.0; DIMENSIONS];
        for axis in 0..DIMENSIONS {
            direction[axis] = total[axis].into();
        }
        let scale = inverse_length(&direction);
        for &word in window {
            own[usize::from(word)] += scale;
            add_scaled(&mut sums[usize::from(word)], &direction, scale);
        }
    }
    for ((sum, vector), own) in sums.iter_mut().zip(vectors).zip(own) {
        add_scaled(sum, &vector.map(f32::from), -own);
    }
}

/// Takes away what every window has, and makes each sum a unit vector.
fn centre(sums: &mut [Floats], counts: &[f32]) {
    let (mut mean, total) = ([0.0; DIMENSIONS], counts.iter().sum::<f32>().max(1.0));
    sums.iter().for_each(|sum| add_scaled(&mut mean, sum, 1.0 / total));
    for (sum, count) in sums.iter_mut().zip(counts) {
        add_scaled(sum, &mean, -count);
        let scale = inverse_length(sum);
        *sum = sum.map(|x| x * scale);
    }
}

/// The Cholesky factor of the vectors' covariance, a column in each array.
struct Axes(Vec<Floats>);

impl Axes {
    #[inline(always)]
    fn new(vectors: &[Floats], counts: &[f32]) -> Axes {
        let mut matrix = vec![[0.0; DIMENSIONS]; DIMENSIONS];
        for (vector, count) in vectors.iter().zip(counts).take(AXIS_WORDS) {
            for (row, x) in matrix.iter_mut().zip(vector) {
                add_scaled(row, vector, x * count.sqrt());
            }
        }
        let variance = (0..DIMENSIONS).map(|axis| matrix[axis][axis]).sum::<f32>() / DIMENSIONS as f32;
        for axis in 0..DIMENSIONS {
            matrix[axis][axis] += RIDGE * variance + f32::EPSILON;
            let scale = 1.0 / matrix[axis][axis].sqrt();
            let column = array::from_fn(|row| if row < axis { 0.0 } else { matrix[axis][row] * scale });
            matrix[axis] = column;
            (axis + 1..DIMENSIONS).for_each(|later| add_scaled(&mut matrix[later], &column, -column[later]));
        }
        Axes(matrix)
    }

    /// The vector in coordinates that vary alike, which keeps the strongest axes from swallowing the rest.
    #[inline(always)]
    fn whiten(&self, mut rest: Floats) -> Floats {
        let mut coordinates = [0.0; DIMENSIONS];
        for (axis, column) in self.0.iter().enumerate() {
            coordinates[axis] = rest[axis] / column[axis];
            add_scaled(&mut rest, column, -coordinates[axis]);
        }
        coordinates
    }
}

/// The cosine of two vectors of full length.
pub fn cosine(a: &Vector, b: &Vector) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>() as f32 / (SCALE * SCALE)
}

/// One over the length, or zero.
#[inline(always)]
fn inverse_length(vector: &Floats) -> f32 {
    let squared = dot(vector, vector);
    if squared > 1e-6 { 1.0 / squared.sqrt() } else { 0.0 }
}

#[inline(always)]
fn quantised(direction: &Floats, length: f32) -> Vector {
    let scale = SCALE * length * inverse_length(direction);
    direction.map(|x| (x * scale + 0.5f32.copysign(x)) as i8)
}
