//! Word vectors by subspace iteration: a window is the direction of its words, and a word that of its windows.
//!
//! No pairs of words are counted, so a round costs two vector sums for each word of the sample.

use std::array;

use tsugi_core::hash;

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
    for round in 1..=ROUNDS {
        sum_windows(windows, &vectors, &mut sums);
        centre(&mut sums, &counts);
        let axes = Axes::new(&sums, &counts);
        for (word, vector) in vectors.iter_mut().enumerate() {
            *vector = quantised(&axes.whiten(sums[word]), if round < ROUNDS { trust(word) } else { 1.0 });
        }
    }
    vectors
}

/// Sums the unit vectors of each word's windows, less the word's own part in them.
fn sum_windows(windows: &Lists, vectors: &[Vector], sums: &mut [Floats]) {
    sums.fill([0.0; DIMENSIONS]);
    let mut own = vec![0.0; vectors.len()];
    for window in windows.iter() {
        let mut total = [0i16; DIMENSIONS];
        for &word in window {
            total.iter_mut().zip(&vectors[usize::from(word)]).for_each(|(sum, &x)| *sum = sum.wrapping_add(x.into()));
        }
        let total = total.map(f32::from);
        let scale = inverse_length(&total);
        let direction = total.map(|x| x * scale);
        for &word in window {
            own[usize::from(word)] += scale;
            sums[usize::from(word)].iter_mut().zip(&direction).for_each(|(sum, x)| *sum += x);
        }
    }
    for ((sum, vector), own) in sums.iter_mut().zip(vectors).zip(own) {
        add(sum, &vector.map(f32::from), -own);
    }
}

/// Takes away what every window has, and makes each sum a unit vector.
fn centre(sums: &mut [Floats], counts: &[f32]) {
    let (mut mean, total) = ([0.0; DIMENSIONS], counts.iter().sum::<f32>().max(1.0));
    sums.iter().for_each(|sum| add(&mut mean, sum, 1.0 / total));
    for (sum, count) in sums.iter_mut().zip(counts) {
        add(sum, &mean, -count);
        let scale = inverse_length(sum);
        *sum = sum.map(|x| x * scale);
    }
}

/// The Cholesky factor of the vectors' covariance, a column in each array.
struct Axes(Vec<Floats>);

impl Axes {
    fn new(vectors: &[Floats], counts: &[f32]) -> Axes {
        let mut matrix = vec![[0.0; DIMENSIONS]; DIMENSIONS];
        for (vector, count) in vectors.iter().zip(counts).take(AXIS_WORDS) {
            matrix.iter_mut().zip(vector).for_each(|(row, x)| add(row, vector, x * count.sqrt()));
        }
        let variance = (0..DIMENSIONS).map(|axis| matrix[axis][axis]).sum::<f32>() / DIMENSIONS as f32;
        for axis in 0..DIMENSIONS {
            matrix[axis][axis] += RIDGE * variance + f32::EPSILON;
            let scale = 1.0 / matrix[axis][axis].sqrt();
            let column = array::from_fn(|row| if row < axis { 0.0 } else { matrix[axis][row] * scale });
            matrix[axis] = column;
            (axis + 1..DIMENSIONS).for_each(|later| add(&mut matrix[later], &column, -column[later]));
        }
        Axes(matrix)
    }

    /// The vector in coordinates that vary alike, which keeps the strongest axes from swallowing the rest.
    fn whiten(&self, mut rest: Floats) -> Floats {
        array::from_fn(|axis| {
            let coordinate = rest[axis] / self.0[axis][axis];
            add(&mut rest, &self.0[axis], -coordinate);
            coordinate
        })
    }
}

/// The cosine of two vectors of full length.
pub fn cosine(a: &Vector, b: &Vector) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>() as f32 / (SCALE * SCALE)
}

#[inline]
fn add(sum: &mut Floats, vector: &Floats, weight: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, x)| *sum += x * weight);
}

pub fn dot(a: &Floats, b: &Floats) -> f32 {
    // Eight running sums fix the order of the additions and still vectorise.
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum()
}

/// One over the length, or zero.
fn inverse_length(vector: &Floats) -> f32 {
    let squared = dot(vector, vector);
    if squared > 1e-6 { 1.0 / squared.sqrt() } else { 0.0 }
}

fn quantised(direction: &Floats, length: f32) -> Vector {
    let scale = SCALE * length * inverse_length(direction);
    direction.map(|x| (x * scale + 0.5f32.copysign(x)) as i8)
}
