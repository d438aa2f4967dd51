//! The network's weights, as matrices in one array.

use super::Matrix;
use crate::{
    continuity::SITUATIONS,
    features::{CONTEXT_INPUTS, PAIR_INPUTS, PAIR_ROWS, PHRASE_INPUTS},
};

/// The width of every hidden layer.
pub const WIDTH: usize = 96;
/// The width of a row of scores: the roles, padded for the kernels.
pub const SCORES: usize = 16;

/// One round in which each phrase hears from those around it.
pub(super) struct Exchange {
    pub bias: Matrix,
    pub own: Matrix,
    pub parent: Matrix,
    pub children: Matrix,
    pub previous: Matrix,
    pub next: Matrix,
    pub main: Matrix,
    pub surroundings: Matrix,
    pub scan_gates: Matrix,
    pub scanned: Matrix,
}

/// Where each matrix of weights lies.
pub struct Layout {
    pub(super) phrase_inputs: Matrix,
    pub(super) exchanges: [Exchange; 2],
    pub(super) anaphor: Matrix,
    pub(super) candidate: Matrix,
    pub(super) anaphor_gate: Matrix,
    pub(super) candidate_gate: Matrix,
    pub(super) top: Matrix,
    pub(super) pair_inputs: Matrix,
    pub(super) first_scores: Matrix,
    pub(super) review_bias: Matrix,
    pub(super) review: Matrix,
    pub(super) review_inputs: Matrix,
    pub(super) review_neighbours: Matrix,
    pub(super) review_rivals: Matrix,
    pub(super) second_scores: Matrix,
    /// For each situation of a pronoun, what a topic gains and another noun loses. It is counted, and has no gradient.
    pub continuity: Matrix,
    /// The matrices that are factors of products, and their biases. They come first.
    pub factors: Vec<Matrix>,
    /// The tables from which rows are summed: that of pair features, and that of hashed phrase features.
    pub tables: [Matrix; 2],
}

impl Layout {
    /// The layout of a network that knows this many phrase features.
    pub fn new(features: usize) -> Layout {
        let mut all: Vec<Matrix> = Vec::new();
        let mut next = |rows, columns| {
            let start = all.last().map_or(0, |last| last.range().end);
            *all.push_mut(Matrix { start, rows, columns, learned: true })
        };
        let mut layout = Layout {
            phrase_inputs: next(PHRASE_INPUTS, WIDTH),
            exchanges: [(); 2].map(|()| Exchange {
                bias: next(1, WIDTH),
                own: next(WIDTH, WIDTH),
                parent: next(WIDTH, WIDTH),
                children: next(WIDTH, WIDTH),
                previous: next(WIDTH, WIDTH),
                next: next(WIDTH, WIDTH),
                main: next(WIDTH, WIDTH),
                surroundings: next(WIDTH, WIDTH),
                scan_gates: next(WIDTH, WIDTH),
                scanned: next(WIDTH, WIDTH),
            }),
            anaphor: next(WIDTH, WIDTH),
            candidate: next(WIDTH, WIDTH),
            anaphor_gate: next(WIDTH, WIDTH),
            candidate_gate: next(WIDTH, WIDTH),
            top: next(WIDTH, WIDTH),
            pair_inputs: next(PAIR_INPUTS, WIDTH),
            first_scores: next(WIDTH, SCORES),
            review_bias: next(1, WIDTH),
            review: next(WIDTH, WIDTH),
            review_inputs: next(CONTEXT_INPUTS, WIDTH),
            review_neighbours: next(WIDTH, WIDTH),
            review_rivals: next(WIDTH, WIDTH),
            second_scores: next(WIDTH, SCORES),
            continuity: next(1, SITUATIONS),
            tables: [next(PAIR_ROWS, WIDTH), next(features, WIDTH)],
            factors: Vec::new(),
        };
        all.truncate(all.len() - layout.tables.len());
        layout.factors = all;
        layout
    }

    /// How many weights there are.
    pub fn size(&self) -> usize {
        self.tables[1].range().end
    }
}
