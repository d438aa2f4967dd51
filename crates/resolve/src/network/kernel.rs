//! The arithmetic of the network. Each sum runs in one order and nothing is fused, so every processor agrees.

use fearless_simd::{Level, dispatch, prelude::*};

use super::WIDTH;

/// The longest sum whose zeros are skipped.
const SPARSE_DEPTH: usize = u8::MAX as usize;

/// One row, scaled and added to a row of another matrix.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub to: u32,
    pub from: u32,
    pub weight: f32,
}

/// Runs a loop compiled for the widest vectors that the processor has.
#[inline(always)]
pub fn vectorized(work: impl FnOnce()) {
    dispatch!(Level::new(), _simd => work());
}

/// `out += left × right`, where `out` and `right` have `width` columns, a multiple of 16.
pub fn add_product(out: &mut [f32], left: &[f32], right: &[f32], width: usize) {
    dispatch!(Level::new(), simd => {
        let filled: u32 = left.iter().map(|&factor| u32::from(factor != 0.0)).sum();
        if width == WIDTH && right.len() <= SPARSE_DEPTH * WIDTH && 2 * (filled as usize) < left.len() {
            multiply_sparse(simd, out, left, right.as_chunks().0);
        } else {
            multiply::<_, false>(simd, out, left, right, width);
        }
    });
}

/// The same sums as [`multiply`] gives, without the terms that are zero. Most inputs and rectified units are.
#[inline(always)]
fn multiply_sparse<S: Simd>(simd: S, out: &mut [f32], left: &[f32], right: &[[f32; WIDTH]]) {
    let mut places = [0u8; SPARSE_DEPTH + 1];
    for (target, factors) in out.as_chunks_mut::<WIDTH>().0.iter_mut().zip(left.chunks_exact(right.len())) {
        let mut filled = 0u8;
        for (place, &factor) in factors.iter().enumerate() {
            places[usize::from(filled)] = place as u8;
            filled += u8::from(factor != 0.0);
        }
        let mut sums = Sums::new(simd, &[0.0; WIDTH]);
        for &place in &places[..filled.into()] {
            sums.add(&right[usize::from(place)], factors[usize::from(place)]);
        }
        sums.add(target, 1.0);
        sums.store(target);
    }
}

/// A row of [`WIDTH`] numbers in registers. Only the narrowest vectors need them all.
struct Sums<S: Simd>(S, [S::f32s; WIDTH / 4]);

impl<S: Simd> Sums<S> {
    const LANES: usize = S::f32s::LEN;

    #[inline(always)]
    fn new(simd: S, row: &[f32; WIDTH]) -> Sums<S> {
        let mut sums = [S::f32s::splat(simd, 0.0); WIDTH / 4];
        for vector in 0..WIDTH / Self::LANES {
            sums[vector] = S::f32s::from_slice(simd, &row[vector * Self::LANES..][..Self::LANES]);
        }
        Sums(simd, sums)
    }

    #[inline(always)]
    fn add(&mut self, row: &[f32; WIDTH], weight: f32) {
        for vector in 0..WIDTH / Self::LANES {
            self.1[vector] += S::f32s::from_slice(self.0, &row[vector * Self::LANES..][..Self::LANES]) * weight;
        }
    }

    #[inline(always)]
    fn store(&self, row: &mut [f32; WIDTH]) {
        for vector in 0..WIDTH / Self::LANES {
            self.1[vector].store_slice(&mut row[vector * Self::LANES..][..Self::LANES]);
        }
    }
}

/// `out += leftᵀ × right`, where `out` and `right` have `width` columns, a multiple of 16.
pub fn add_transposed_product(out: &mut [f32], left: &[f32], right: &[f32], width: usize) {
    dispatch!(Level::new(), simd => multiply::<_, true>(simd, out, left, right, width));
}

/// The factors of a product, with the height and width of the result and the length of each sum.
#[derive(Clone, Copy)]
struct Factors<'a> {
    left: &'a [f32],
    right: &'a [f32],
    height: usize,
    width: usize,
    depth: usize,
}

#[inline(always)]
fn multiply<S: Simd, const TRANSPOSED: bool>(simd: S, out: &mut [f32], left: &[f32], right: &[f32], width: usize) {
    let factors = Factors { left, right, height: out.len() / width, width, depth: right.len() / width };
    let mut row = 0;
    while row + 6 <= factors.height {
        add_rows::<S, TRANSPOSED, 6>(simd, out, factors, row);
        row += 6;
    }
    match factors.height - row {
        1 => add_rows::<S, TRANSPOSED, 1>(simd, out, factors, row),
        2 => add_rows::<S, TRANSPOSED, 2>(simd, out, factors, row),
        3 => add_rows::<S, TRANSPOSED, 3>(simd, out, factors, row),
        4 => add_rows::<S, TRANSPOSED, 4>(simd, out, factors, row),
        5 => add_rows::<S, TRANSPOSED, 5>(simd, out, factors, row),
        _ => {}
    }
}

#[inline(always)]
fn add_rows<S: Simd, const TRANSPOSED: bool, const ROWS: usize>(
    simd: S,
    out: &mut [f32],
    factors: Factors,
    row: usize,
) {
    let lanes = S::f32s::LEN;
    let mut column = 0;
    // Only processors with the widest vectors have the registers for this tile.
    while lanes == 16 && column + 3 * lanes <= factors.width {
        add_tile::<S, TRANSPOSED, ROWS, 3>(simd, out, factors, row, column);
        column += 3 * lanes;
    }
    while column + 2 * lanes <= factors.width {
        add_tile::<S, TRANSPOSED, ROWS, 2>(simd, out, factors, row, column);
        column += 2 * lanes;
    }
    if column < factors.width {
        add_tile::<S, TRANSPOSED, ROWS, 1>(simd, out, factors, row, column);
    }
}

/// Loops of constant length unroll into registers.
#[inline(always)]
fn add_tile<S: Simd, const TRANSPOSED: bool, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    out: &mut [f32],
    Factors { left, right, height, width, depth }: Factors,
    top: usize,
    column: usize,
) {
    let lanes = S::f32s::LEN;
    let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
    let mut lines = [left; ROWS];
    if !TRANSPOSED {
        for row in 0..ROWS {
            lines[row] = &left[(top + row) * depth..][..depth];
        }
    }
    for (inner, line) in (0..depth).zip(right.chunks_exact(width)) {
        let line = &line[column..column + VECTORS * lanes];
        let across = if TRANSPOSED { &left[inner * height + top..][..ROWS] } else { left };
        for row in 0..ROWS {
            let factor = if TRANSPOSED { across[row] } else { lines[row][inner] };
            for vector in 0..VECTORS {
                sums[row][vector] += S::f32s::from_slice(simd, &line[vector * lanes..][..lanes]) * factor;
            }
        }
    }
    for row in 0..ROWS {
        let line = &mut out[(top + row) * width + column..][..VECTORS * lanes];
        for vector in 0..VECTORS {
            let target = &mut line[vector * lanes..][..lanes];
            (S::f32s::from_slice(simd, target) + sums[row][vector]).store_slice(target);
        }
    }
}

/// Adds rows of `from` to rows of `out`. Both have `width` columns, a multiple of 16.
pub fn add_terms(out: &mut [f32], from: &[f32], terms: impl Iterator<Item = Term>, width: usize) {
    dispatch!(Level::new(), simd => match width {
        WIDTH => add_runs_of_terms(simd, out.as_chunks_mut().0, from.as_chunks().0, terms),
        _ => add_terms_with(simd, out, from, terms, width),
    });
}

/// Keeps a row in registers for as long as the terms go to it.
#[inline(always)]
fn add_runs_of_terms<S: Simd>(
    simd: S,
    out: &mut [[f32; WIDTH]],
    from: &[[f32; WIDTH]],
    terms: impl Iterator<Item = Term>,
) {
    let mut terms = terms.peekable();
    while let Some(&Term { to, .. }) = terms.peek() {
        let mut sums = Sums::new(simd, &out[to as usize]);
        while let Some(term) = terms.next_if(|term| term.to == to) {
            sums.add(&from[term.from as usize], term.weight);
        }
        sums.store(&mut out[to as usize]);
    }
}

#[inline(always)]
fn add_terms_with<S: Simd>(simd: S, out: &mut [f32], from: &[f32], terms: impl Iterator<Item = Term>, width: usize) {
    let lanes = S::f32s::LEN;
    for term in terms {
        let (target, source) =
            (&mut out[term.to as usize * width..][..width], &from[term.from as usize * width..][..width]);
        for vector in 0..width / lanes {
            let target = &mut target[vector * lanes..][..lanes];
            let scaled = S::f32s::from_slice(simd, &source[vector * lanes..][..lanes]) * term.weight;
            (S::f32s::from_slice(simd, target) + scaled).store_slice(target);
        }
    }
}

/// `out[to] += left[first] ∘ right[second]` for each `[to, first, second]`. All have [`WIDTH`] columns.
pub fn add_elementwise(out: &mut [f32], left: &[f32], right: &[f32], rows: impl Iterator<Item = [usize; 3]>) {
    dispatch!(Level::new(), simd => add_elementwise_with(simd, out, left, right, rows));
}

#[inline(always)]
fn add_elementwise_with<S: Simd>(
    simd: S,
    out: &mut [f32],
    left: &[f32],
    right: &[f32],
    rows: impl Iterator<Item = [usize; 3]>,
) {
    let lanes = S::f32s::LEN;
    for [to, first, second] in rows {
        let target = &mut out[to * WIDTH..][..WIDTH];
        let (first, second) = (&left[first * WIDTH..][..WIDTH], &right[second * WIDTH..][..WIDTH]);
        for vector in 0..WIDTH / lanes {
            let at = vector * lanes..(vector + 1) * lanes;
            let product =
                S::f32s::from_slice(simd, &first[at.clone()]) * S::f32s::from_slice(simd, &second[at.clone()]);
            (S::f32s::from_slice(simd, &target[at.clone()]) + product).store_slice(&mut target[at]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_is_the_plain_sum_however_sparse_it_is() {
        let (height, depth) = (11, 20);
        let right: Vec<_> = (0..depth * WIDTH).map(|n| (n % 13) as f32 / 7.0 - 0.9).collect();
        for every in [1, 3] {
            let left: Vec<_> = (0..height * depth).map(|n| if n % every == 0 { n as f32 / 9.0 } else { 0.0 }).collect();
            let mut out = vec![0.3; height * WIDTH];
            add_product(&mut out, &left, &right, WIDTH);
            for (at, found) in out.into_iter().enumerate() {
                let term = |inner: usize| left[at / WIDTH * depth + inner] * right[inner * WIDTH + at % WIDTH];
                assert_eq!(found, 0.3 + (0..depth).map(term).sum::<f32>());
            }
        }
    }
}
