//! The first pass, which scores every candidate of each anaphor and keeps the likely ones.

use std::ops::Range;

use super::{Matrix, Network, Run, Tape, WIDTH, run::Layers};
use crate::{
    Belief, NOTHING, Passage, ROLES, candidates,
    features::{Fit, describe_pair, path},
};

/// The most candidates of an anaphor that are ranked again.
pub const SHORTLIST: usize = 9;
/// A candidate needs this probability in some role to be among them.
const LIKELY: f32 = 0.025;
/// Training keeps less likely ones too, so that the second pass learns from more mistakes.
const LIKELY_IN_TRAINING: f32 = 0.005;
/// How often training leaves out a hidden unit of a pair.
pub const DROPOUT: f32 = 0.12;
/// The mentions of this many salient entities are candidates, however far back they are.
const SALIENT: usize = 4;

/// What each phrase brings to a pair.
pub struct Projections {
    anaphor: Matrix,
    candidate: Matrix,
    /// For the phrase where the paths up from the two meet.
    top: Matrix,
    /// The anaphor's and the candidate's factors of a product.
    gates: [Matrix; 2],
}

impl Network<'_> {
    pub(super) fn project(self, states: Matrix, tape: &mut Tape) -> Projections {
        let mut project = |factor| tape.product(self.weights, states, factor);
        Projections {
            anaphor: project(self.layout.anaphor),
            candidate: project(self.layout.candidate),
            top: project(self.layout.top),
            gates: [self.layout.anaphor_gate, self.layout.candidate_gate].map(project),
        }
    }

    /// Lists the pairs of some phrases in `run.batch`, and scores them.
    pub(super) fn rank(
        self,
        passage: &Passage,
        phrases: Range<usize>,
        projections: &Projections,
        run: &mut Run,
    ) -> Layers {
        let Run { tape, beliefs, batch, inputs, .. } = run;
        let (weights, layout) = (self.weights, self.layout);
        let (mut list, mut pairs) = (Vec::new(), Vec::with_capacity(32 * phrases.len()));
        for anaphor in phrases {
            let (start, shape) = (pairs.len(), &passage.phrases[anaphor].shape);
            if shape.predicate || shape.nominal {
                candidates(passage, anaphor, beliefs.salient_mentions().take(SALIENT), &mut list);
                Fit::new(passage, anaphor).measure(&list, inputs);
                for &candidate in &list {
                    let path = path(passage, anaphor, candidate);
                    describe_pair(passage, anaphor, candidate, &path, |row| tape.term(pairs.len(), row, 1.0));
                    pairs.push((anaphor, candidate, path.top));
                    batch.beliefs.push(Belief { candidate, probabilities: [0.0; ROLES] });
                }
            }
            batch.rows.push(start..pairs.len());
        }
        let hidden = tape.zeros(pairs.len(), WIDTH);
        tape.add_terms(weights, hidden, layout.tables[0]);
        tape.add_inputs(weights, hidden, inputs, layout.pair_inputs);
        tape.add_rows(weights, hidden, projections.anaphor, pairs.iter().map(|&(anaphor, ..)| anaphor));
        tape.add_rows(weights, hidden, projections.candidate, pairs.iter().map(|&(_, candidate, _)| candidate));
        tape.add_rows(weights, hidden, projections.top, pairs.iter().map(|&(.., top)| top));
        tape.add_elementwise(
            hidden,
            projections.gates,
            pairs.iter().map(|&(anaphor, candidate, _)| (anaphor, candidate)),
        );
        tape.rectify(hidden, DROPOUT);
        Layers { hidden, scores: tape.product(weights, hidden, layout.first_scores) }
    }

    /// Adds the likely pairs of the batch to the shortlist, and their rows of `layers` to `kept`.
    pub(super) fn shortlist(self, layers: Layers, kept: Layers, run: &mut Run) {
        let Run { tape, batch, shortlist, .. } = run;
        let (first, mut chosen, mut likely) = (shortlist.beliefs.len(), Vec::new(), Vec::new());
        let needed = if tape.is_training() { LIKELY_IN_TRAINING } else { LIKELY };
        for rows in &batch.rows {
            let worth = |belief: &Belief| if belief.candidate == NOTHING { f32::MAX } else { belief.highest() };
            likely.extend(rows.clone().map(|row| (row, worth(&batch.beliefs[row]))).filter(|pair| pair.1 >= needed));
            if likely.len() > SHORTLIST {
                likely.sort_by(|a, b| b.1.total_cmp(&a.1));
                likely.truncate(SHORTLIST);
                likely.sort_by_key(|&(row, _)| row);
            }
            let start = first + chosen.len();
            chosen.extend(likely.drain(..).map(|(row, _)| row));
            shortlist.rows.push(start..first + chosen.len());
        }
        shortlist.beliefs.extend(chosen.iter().map(|&row| batch.beliefs[row]));
        for (to, from) in [(kept.hidden, layers.hidden), (kept.scores, layers.scores)] {
            tape.add_rows(self.weights, to.slice(first..first + chosen.len()), from, chosen.iter().copied());
        }
    }
}
