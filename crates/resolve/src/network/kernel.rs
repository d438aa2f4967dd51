//! The arithmetic of the network. Each sum runs in one order and nothing is fused, so every processor agrees.

use fearless_simd::{Level, dispatch, prelude::*};

/// A matrix that may be read transposed.
#[derive(Clone, Copy)]
pub struct Strided<'a> {
    pub values: &'a [f32],
    pub row_step: usize,
    pub column_step: usize,
}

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
pub fn add_product(out: &mut [f32], left: Strided, right: &[f32], width: usize) {
    if right.is_empty() {
        return;
    }
    dispatch!(Level::new(), simd => {
        let mut blocks = out.chunks_exact_mut(4 * width);
        let mut row = 0;
        for block in &mut blocks {
            add_rows::<_, 4>(simd, block, left, row, right, width);
            row += 4;
        }
        for single in blocks.into_remainder().chunks_exact_mut(width) {
            add_rows::<_, 1>(simd, single, left, row, right, width);
            row += 1;
        }
    });
}

#[inline(always)]
fn add_rows<S: Simd, const ROWS: usize>(
    simd: S,
    out: &mut [f32],
    left: Strided,
    row: usize,
    right: &[f32],
    width: usize,
) {
    let lanes = S::f32s::LEN;
    let left = Strided { values: &left.values[row * left.row_step..], ..left };
    let mut column = 0;
    while column + 2 * lanes <= width {
        add_tile::<S, ROWS, 2>(simd, out, left, right, column, width);
        column += 2 * lanes;
    }
    if column < width {
        add_tile::<S, ROWS, 1>(simd, out, left, right, column, width);
    }
}

#[inline(always)]
fn add_tile<S: Simd, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    out: &mut [f32],
    left: Strided,
    right: &[f32],
    column: usize,
    width: usize,
) {
    let lanes = S::f32s::LEN;
    let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
    for (inner, line) in right.chunks_exact(width).enumerate() {
        let line = &line[column..][..VECTORS * lanes];
        for row in 0..ROWS {
            let factor = left.values[row * left.row_step + inner * left.column_step];
            for vector in 0..VECTORS {
                let values = S::f32s::from_slice(simd, &line[vector * lanes..][..lanes]);
                sums[row][vector] += values * factor;
            }
        }
    }
    for row in 0..ROWS {
        for vector in 0..VECTORS {
            let target = &mut out[row * width + column + vector * lanes..][..lanes];
            (S::f32s::from_slice(simd, target) + sums[row][vector]).store_slice(target);
        }
    }
}

/// Adds rows of `from` to rows of `out`. Both have `width` columns, a multiple of 16.
pub fn add_terms(out: &mut [f32], from: &[f32], terms: impl Iterator<Item = Term>, width: usize) {
    dispatch!(Level::new(), simd => add_terms_with(simd, out, from, terms, width));
}

#[inline(always)]
fn add_terms_with<S: Simd>(simd: S, out: &mut [f32], from: &[f32], terms: impl Iterator<Item = Term>, width: usize) {
    let lanes = S::f32s::LEN;
    for term in terms {
        let target = out[term.to as usize * width..][..width].chunks_exact_mut(lanes);
        let source = from[term.from as usize * width..][..width].chunks_exact(lanes);
        for (target, source) in target.zip(source) {
            let scaled = S::f32s::from_slice(simd, source) * term.weight;
            (S::f32s::from_slice(simd, target) + scaled).store_slice(target);
        }
    }
}

/// `out += left ∘ right`, element by element.
pub fn add_elementwise(out: &mut [f32], left: &[f32], right: &[f32]) {
    vectorized(
        #[inline(always)]
        || {
            for ((out, left), right) in out.iter_mut().zip(left).zip(right) {
                *out += left * right;
            }
        },
    );
}
