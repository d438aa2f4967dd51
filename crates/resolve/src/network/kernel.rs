//! The arithmetic of the network. Each sum runs in one order and nothing is fused, so every processor agrees.

use fearless_simd::{Level, dispatch, prelude::*};

use super::WIDTH;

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
    dispatch!(Level::new(), simd => multiply::<_, false>(simd, out, left, right, width));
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
    while row + 4 <= factors.height {
        add_rows::<S, TRANSPOSED, 4>(simd, out, factors, row);
        row += 4;
    }
    match factors.height - row {
        1 => add_rows::<S, TRANSPOSED, 1>(simd, out, factors, row),
        2 => add_rows::<S, TRANSPOSED, 2>(simd, out, factors, row),
        3 => add_rows::<S, TRANSPOSED, 3>(simd, out, factors, row),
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
    for inner in 0..depth {
        let line = &right[inner * width + column..][..VECTORS * lanes];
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
        // The usual width is worth unrolling.
        WIDTH => add_terms_with(simd, out, from, terms, WIDTH),
        _ => add_terms_with(simd, out, from, terms, width),
    });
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
