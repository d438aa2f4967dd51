//! Noun vectors: the leading singular vectors of the nouns' positive pointwise mutual information with their contexts.

use rayon::prelude::*;
use tsugi_core::hash;
use tsugi_thesaurus::{DIMENSIONS, Vector};

/// Rounds of subspace iteration.
const ROUNDS: usize = 6;
/// Raising the contexts' counts to this power keeps rare contexts from looking informative.
const SMOOTHING: f32 = 0.75;

type Dense = Vec<[f32; DIMENSIONS]>;
/// Each row lists its columns with their values.
pub type Sparse = Vec<Vec<(usize, f32)>>;

/// A vector for each row of counts.
pub fn factorize(counts: &Sparse) -> Vec<Vector> {
    let rows = mutual_information(counts);
    let mut columns: Sparse = vec![Vec::new(); width(&rows)];
    for (row, cells) in rows.iter().enumerate() {
        cells.iter().for_each(|&(column, value)| columns[column].push((row, value)));
    }
    let random = |row: usize, dimension: usize| hash(((row * DIMENSIONS + dimension) as u64).to_le_bytes()) as i8;
    let mut basis: Dense = (0..rows.len()).map(|row| std::array::from_fn(|d| random(row, d).into())).collect();
    let mut lengths = [1.0; DIMENSIONS];
    for _ in 0..ROUNDS {
        basis = multiply(&rows, &multiply(&columns, &basis));
        lengths = orthonormalize(&mut basis);
    }
    // The lengths approach the squared singular values. The first direction is what all nouns have in common.
    let mut weights = lengths.map(|length| length.sqrt().sqrt());
    weights[0] = 0.0;
    basis.iter().map(|row| Vector::unit(&std::array::from_fn(|d| row[d] * weights[d]))).collect()
}

fn width(rows: &Sparse) -> usize {
    rows.iter().flatten().map(|&(column, _)| column + 1).max().unwrap_or(0)
}

/// Rows are scaled toward unit length, so that common nouns do not take all the dimensions.
fn mutual_information(counts: &Sparse) -> Sparse {
    let mut contexts = vec![0.0f32; width(counts)];
    counts.iter().flatten().for_each(|&(column, count)| contexts[column] += count);
    contexts.iter_mut().for_each(|count| *count = libm::powf(*count, SMOOTHING));
    let total: f32 = contexts.iter().sum();
    let weigh = |cells: &Vec<(usize, f32)>| {
        let sum: f32 = cells.iter().map(|&(_, count)| count).sum();
        let information = |column: usize, count: f32| libm::logf(count * total / (sum * contexts[column]));
        let mut cells: Vec<_> =
            cells.iter().map(|&(column, count)| (column, information(column, count) * count / (count + 1.0))).collect();
        cells.retain(|&(_, value)| value > 0.0);
        let length = libm::powf(cells.iter().map(|(_, value)| value * value).sum(), 0.35);
        cells.iter_mut().for_each(|(_, value)| *value /= length);
        cells
    };
    counts.par_iter().map(weigh).collect()
}

fn multiply(sparse: &Sparse, dense: &Dense) -> Dense {
    let row = |cells: &Vec<(usize, f32)>| {
        cells.iter().fold([0.0; DIMENSIONS], |sum, &(at, value)| std::array::from_fn(|d| sum[d] + value * dense[at][d]))
    };
    sparse.par_iter().map(row).collect()
}

/// Gram-Schmidt on the columns. Returns their lengths before they are scaled to one.
fn orthonormalize(matrix: &mut Dense) -> [f32; DIMENSIONS] {
    std::array::from_fn(|column| {
        let mut dots = [0.0f32; DIMENSIONS];
        matrix.iter().for_each(|row| dots.iter_mut().zip(row).for_each(|(dot, x)| *dot += x * row[column]));
        let length = dots[column].sqrt().max(f32::MIN_POSITIVE);
        for row in matrix.iter_mut() {
            row[column] /= length;
            (column + 1..DIMENSIONS).for_each(|later| row[later] -= row[column] * dots[later] / length);
        }
        length
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nouns_with_the_same_contexts_are_close() {
        let cell = |row: usize, n: usize| (row % 100 * 20 + (row / 100 * 3 + n) % 20, 5.0);
        let counts: Sparse = (0..500).map(|row| (0..14).map(|n| cell(row, n)).collect()).collect();
        let vectors = factorize(&counts);
        assert!(vectors[7].cosine(&vectors[107]) > 0.9);
        assert!(vectors[7].cosine(&vectors[8]) < 0.6);
    }
}
