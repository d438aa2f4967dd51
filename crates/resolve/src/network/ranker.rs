//! Ranks the candidates of a passage's anaphors, one sentence after another.

use std::ops::Range;

use super::{KNOBS, Matrix, Network, SCORES, Tape, WIDTH};
use crate::{
    Belief, Beliefs, NOTHING, Passage, Phrase, ROLES, Role, candidates,
    features::{Context, describe_pair, path},
};

/// A candidate is ranked again if it has this probability in some role.
const SHORTLISTED: f32 = 0.005;
/// The mentions of this many salient entities are candidates, however far back they are.
const SALIENT: usize = 4;
/// This many anaphors of a sentence are ranked at once, which bounds memory.
const BATCH: usize = 64;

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

/// The buffers of one thread, which hold the result of a run.
#[derive(Default)]
pub struct Run {
    /// Every value that was computed.
    pub tape: Tape,
    /// The result.
    pub beliefs: Beliefs,
    /// A row for each pair of the batch that is being ranked.
    pairs: Vec<Belief>,
    /// The anaphors of the batch, with their pairs.
    anaphors: Vec<(usize, Range<usize>)>,
    inputs: Vec<f32>,
}

/// What each phrase brings to a pair.
struct Projections {
    anaphor: Matrix,
    candidate: Matrix,
    anaphor_gate: Matrix,
    candidate_gate: Matrix,
    top: Matrix,
}

impl Network<'_> {
    /// Resolves a passage into `run.beliefs`, and shows each ranking to `observe`. A seed turns dropout on.
    pub fn run(self, passage: &Passage, run: &mut Run, seed: Option<u32>, mut observe: impl FnMut(Ranking)) {
        run.tape.reset(seed);
        run.beliefs.reset(passage);
        let states = self.encode(passage, &mut run.tape);
        let mut project = |factor| run.tape.product(self.weights, states, factor);
        let projections = Projections {
            anaphor: project(self.layout.anaphor),
            candidate: project(self.layout.candidate),
            anaphor_gate: project(self.layout.anaphor_gate),
            candidate_gate: project(self.layout.candidate_gate),
            top: project(self.layout.top),
        };
        let encoded = run.tape.values().len();
        for sentence in &passage.sentences {
            for start in sentence.clone().step_by(BATCH) {
                let batch = start..sentence.end.min(start + BATCH);
                let (hidden, scores) = self.rank(passage, batch, &projections, run);
                run.weigh(passage, scores, &mut observe);
                let kept = run.shortlist();
                run.believe();
                let scores = self.review(passage, hidden, scores, &kept, run);
                run.weigh(passage, scores, &mut observe);
                run.believe();
                run.tape.release(encoded);
            }
            run.beliefs.remember(sentence.clone());
        }
    }

    /// The hidden layer and the scores of every pair.
    fn rank(
        self,
        passage: &Passage,
        batch: Range<usize>,
        projections: &Projections,
        run: &mut Run,
    ) -> (Matrix, Matrix) {
        let Run { tape, beliefs, pairs, anaphors, inputs } = run;
        let (weights, layout) = (self.weights, self.layout);
        pairs.clear();
        anaphors.clear();
        inputs.clear();
        let (mut list, mut tops) = (Vec::new(), Vec::new());
        let is_anaphor = |phrase: &Phrase| phrase.shape.predicate || phrase.shape.nominal;
        for anaphor in batch.filter(|&phrase| is_anaphor(&passage.phrases[phrase])) {
            candidates(passage, anaphor, beliefs.salient_mentions().take(SALIENT), &mut list);
            anaphors.push((anaphor, pairs.len()..pairs.len() + list.len()));
            for &candidate in &list {
                let path = path(passage, anaphor, candidate);
                let visit = |row| tape.term(pairs.len(), row, 1.0);
                inputs.extend(describe_pair(passage, anaphor, candidate, &path, visit));
                tops.push(path.top);
                pairs.push(Belief { candidate, probabilities: [0.0; ROLES] });
            }
        }
        let of_anaphor = || anaphors.iter().flat_map(|(anaphor, rows)| rows.clone().map(|_| *anaphor));
        let of_candidate = || pairs.iter().map(|pair| pair.candidate);
        let [hidden, left, right] = [(); 3].map(|()| tape.zeros(pairs.len(), WIDTH));
        tape.add_terms(weights, hidden, layout.tables[0]);
        tape.add_inputs(weights, hidden, inputs, layout.pair_inputs);
        tape.add_rows(weights, hidden, projections.anaphor, of_anaphor());
        tape.add_rows(weights, hidden, projections.candidate, of_candidate());
        tape.add_rows(weights, hidden, projections.top, tops.into_iter());
        tape.add_rows(weights, left, projections.anaphor_gate, of_anaphor());
        tape.add_rows(weights, right, projections.candidate_gate, of_candidate());
        tape.add_elementwise(hidden, left, right);
        tape.rectify(hidden, KNOBS[2]);
        (hidden, tape.product(weights, hidden, layout.first_scores))
    }

    /// The second scores of the pairs that were kept.
    fn review(self, passage: &Passage, hidden: Matrix, scores: Matrix, kept: &[usize], run: &mut Run) -> Matrix {
        let Run { tape, beliefs, pairs, anaphors, inputs } = run;
        let (weights, layout) = (self.weights, self.layout);
        inputs.clear();
        for (anaphor, rows) in anaphors {
            let context = Context::new(passage, beliefs, *anaphor);
            pairs[rows.clone()].iter().for_each(|pair| inputs.extend(context.describe(pair)));
        }
        let first = tape.zeros(kept.len(), WIDTH);
        tape.add_rows(weights, first, hidden, kept.iter().copied());
        let second = tape.product(weights, first, layout.review);
        tape.add_rows(weights, second, layout.review_bias, std::iter::repeat(0));
        tape.add_inputs(weights, second, inputs, layout.review_inputs);
        tape.rectify(second, KNOBS[2]);
        let out = tape.product(weights, second, layout.second_scores);
        tape.add_rows(weights, out, scores, kept.iter().copied());
        out
    }
}

impl Run {
    /// Turns scores into probabilities, for each anaphor and role.
    fn weigh(&mut self, passage: &Passage, scores: Matrix, observe: &mut impl FnMut(Ranking)) {
        let (all, _) = self.tape.values()[scores.range()].as_chunks::<SCORES>();
        for &(anaphor, ref rows) in &self.anaphors {
            let (pairs, own) = (&mut self.pairs[rows.clone()], &all[rows.clone()]);
            softmax(own, pairs);
            for &role in Role::ALL.iter().filter(|&&role| !passage.phrases[anaphor].takes(role)) {
                for pair in pairs.iter_mut() {
                    pair.probabilities[role as usize] = f32::from(pair.candidate == NOTHING);
                }
            }
            observe(Ranking { anaphor, beliefs: pairs, scores: scores.row(rows.start).start, values: own });
        }
    }

    /// Drops the unlikely pairs, and returns the rows of the others.
    fn shortlist(&mut self) -> Vec<usize> {
        let mut kept = Vec::new();
        for (_, rows) in &mut self.anaphors {
            let start = kept.len();
            kept.extend(rows.clone().filter(|&row| {
                let pair = &self.pairs[row];
                pair.candidate == NOTHING || pair.probabilities.iter().any(|&likely| likely >= SHORTLISTED)
            }));
            *rows = start..kept.len();
        }
        kept.iter().enumerate().for_each(|(to, &from)| self.pairs[to] = self.pairs[from]);
        self.pairs.truncate(kept.len());
        kept
    }

    fn believe(&mut self) {
        for (anaphor, rows) in &self.anaphors {
            self.beliefs.set(*anaphor, self.pairs[rows.clone()].iter().copied());
        }
    }
}

fn softmax(scores: &[[f32; SCORES]], pairs: &mut [Belief]) {
    let mut best = [f32::MIN; ROLES];
    for row in scores {
        best = std::array::from_fn(|role| if row[role] > best[role] { row[role] } else { best[role] });
    }
    let mut sums = [0.0; ROLES];
    for (pair, row) in pairs.iter_mut().zip(scores) {
        pair.probabilities = std::array::from_fn(|role| decay(best[role] - row[role]));
        sums = std::array::from_fn(|role| sums[role] + pair.probabilities[role]);
    }
    for pair in pairs {
        pair.probabilities = std::array::from_fn(|role| pair.probabilities[role] / sums[role]);
    }
}

/// `exp(-x)` for `x ≥ 0`, by repeated squaring: it vectorises, and is the same on every machine.
fn decay(x: f32) -> f32 {
    let small = (if x < 32.0 { x } else { 32.0 }) / 64.0;
    let root = 1.0 - small * (1.0 - small * (0.5 - small / 6.0));
    (0..6).fold(root, |power, _| power * power)
}
