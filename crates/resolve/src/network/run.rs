//! One run of the network over a passage: its two passes, and the buffers that they share.

use std::ops::Range;

use super::{Matrix, Network, SCORES, Tape, WIDTH, ranker::SHORTLIST, vectorized};
use crate::{Belief, Beliefs, NOTHING, Passage, ROLES, Role};

/// This many anaphors of a sentence are ranked at once, which bounds memory.
const BATCH: usize = 64;

/// What makes a run one of training.
#[derive(Clone, Copy)]
pub struct Noise {
    /// The seed of dropout.
    pub seed: u32,
    /// The share of phrases whose content words are hidden, which leaves their grammar to be learned from.
    pub hidden_words: f32,
}

/// The candidates of one anaphor with their probabilities, and where their scores lie on the tape.
pub struct Ranking<'a> {
    /// The anaphor.
    pub anaphor: usize,
    /// Its candidates.
    pub beliefs: &'a [Belief],
    /// The position of the first candidate's row of [`SCORES`] scores.
    pub scores: usize,
    /// Those rows.
    pub values: &'a [[f32; SCORES]],
}

/// Anaphors with candidates, a row for each pair.
#[derive(Default)]
pub(super) struct Pairs {
    /// The candidates of one anaphor after another, each time in the order of the passage.
    pub beliefs: Vec<Belief>,
    /// The rows of each phrase. One that is no anaphor has none.
    pub rows: Vec<Range<usize>>,
}

/// The buffers of one thread, which hold the result of a run.
#[derive(Default)]
pub struct Run {
    /// Every value that was computed.
    pub tape: Tape,
    /// The result.
    pub beliefs: Beliefs,
    /// The pairs of the batch that is being ranked.
    pub(super) batch: Pairs,
    /// The pairs of the whole passage that the first pass found likely.
    pub(super) shortlist: Pairs,
    pub(super) inputs: Vec<f32>,
}

/// The hidden layer and the scores of some pairs.
#[derive(Clone, Copy)]
pub(super) struct Layers {
    pub hidden: Matrix,
    pub scores: Matrix,
}

impl Network<'_> {
    /// Resolves a passage into `run.beliefs`, and shows each ranking of both passes to `observe`.
    pub fn run(self, passage: &Passage, run: &mut Run, noise: Option<Noise>, observe: &mut dyn FnMut(Ranking)) {
        run.tape.reset(noise.map(|noise| noise.seed));
        run.beliefs.reset(passage);
        run.shortlist.beliefs.clear();
        run.shortlist.rows.clear();
        run.shortlist.rows.resize(crate::FIRST, 0..0);
        let most = passage.phrases.len() * SHORTLIST;
        let kept = Layers { hidden: run.tape.zeros(most, WIDTH), scores: run.tape.zeros(most, SCORES) };
        let lasting = run.tape.values().len();
        let states = self.encode(passage, &mut run.tape, noise.map_or(0.0, |noise| noise.hidden_words));
        let projections = self.project(states, &mut run.tape);
        run.sweep(passage, |run, batch| {
            let layers = self.rank(passage, batch.clone(), &projections, run);
            run.weigh(passage, batch.clone(), layers.scores, observe);
            self.shortlist(layers, kept, run);
            for anaphor in batch {
                let likely = &run.shortlist.beliefs[run.shortlist.rows[anaphor].clone()];
                run.beliefs.set(anaphor, likely);
            }
        });

        run.tape.release(lasting);
        let hidden = kept.hidden.slice(0..run.shortlist.beliefs.len());
        let messages = run.tape.product(self.weights, hidden, self.layout.review_neighbours);
        run.sweep(passage, |run, batch| {
            let scores = self.review(passage, batch.clone(), kept, messages, run);
            run.weigh(passage, batch.clone(), scores, observe);
            for (anaphor, rows) in batch.zip(&run.batch.rows) {
                run.beliefs.set(anaphor, &run.batch.beliefs[rows.clone()]);
            }
        });
    }
}

impl Run {
    /// Goes through the passage a batch of phrases at a time, and tracks salience on the way.
    fn sweep(&mut self, passage: &Passage, mut visit: impl FnMut(&mut Run, Range<usize>)) {
        let lasting = self.tape.values().len();
        self.beliefs.salient.clear();
        for sentence in &passage.sentences {
            for start in sentence.clone().step_by(BATCH) {
                self.batch.beliefs.clear();
                self.batch.rows.clear();
                self.inputs.clear();
                visit(self, start..sentence.end.min(start + BATCH));
                self.tape.release(lasting);
            }
            self.beliefs.remember(sentence.clone());
        }
    }

    /// Turns the scores of a batch into probabilities, for each anaphor and role.
    fn weigh(&mut self, passage: &Passage, batch: Range<usize>, scores: Matrix, observe: &mut dyn FnMut(Ranking)) {
        let (all, _) = self.tape.values()[scores.range()].as_chunks::<SCORES>();
        for (anaphor, rows) in batch.zip(&self.batch.rows).filter(|(_, rows)| !rows.is_empty()) {
            let (beliefs, values) = (&mut self.batch.beliefs[rows.clone()], &all[rows.clone()]);
            let open = std::array::from_fn(|role| f32::from(passage.phrases[anaphor].takes(Role::ALL[role])));
            vectorized(
                #[inline(always)]
                || softmax(values, open, beliefs),
            );
            observe(Ranking { anaphor, beliefs, scores: scores.row(rows.start).start, values });
        }
    }
}

/// Gives each role's probabilities. Where `open` is 0 and not 1, the anaphor has no such role.
/// Each loop over the roles becomes one vector operation.
#[inline(always)]
fn softmax(scores: &[[f32; SCORES]], open: [f32; ROLES], beliefs: &mut [Belief]) {
    let mut best = [f32::MIN; ROLES];
    for row in scores {
        for role in 0..ROLES {
            best[role] = if row[role] > best[role] { row[role] } else { best[role] };
        }
    }
    let mut sums = [0.0; ROLES];
    for (belief, row) in beliefs.iter_mut().zip(scores) {
        let mut powers = [0.0; ROLES];
        for role in 0..ROLES {
            powers[role] = decay(best[role] - row[role]);
            sums[role] += powers[role];
        }
        belief.probabilities = powers;
    }
    for belief in beliefs {
        let nothing = f32::from(belief.candidate == NOTHING);
        for role in 0..ROLES {
            belief.probabilities[role] =
                belief.probabilities[role] * (open[role] / sums[role]) + nothing * (1.0 - open[role]);
        }
    }
}

/// `exp(-x)` for `x ≥ 0`, by repeated squaring: it vectorises, and is the same on every machine.
#[inline(always)]
pub fn decay(x: f32) -> f32 {
    let small = (if x < 32.0 { x } else { 32.0 }) / 64.0;
    let root = 1.0 - small * (1.0 - small * (0.5 - small * (1.0 / 6.0)));
    (0..6).fold(root, |power, _| power * power)
}
