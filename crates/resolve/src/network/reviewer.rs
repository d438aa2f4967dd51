//! The second pass, in which one answer informs another: it scores each shortlisted pair again, beside its rivals and
//! beside what its candidate is to the predicates around.

use std::{iter, ops::Range};

use super::{
    Matrix, Network, Run, Tape, WIDTH,
    ranker::DROPOUT,
    run::{Layers, Pairs},
};
use crate::{
    FIRST, NOTHING, Passage, Role,
    continuity::{keeps_topic, situation},
    features::{CONTEXT_INPUTS, Context, expected},
};

/// A third of the hidden layer hears from the clause above, a third from earlier predicates and a third from later ones.
const DIRECTIONS: usize = 3;
/// How many predicates are heard on each side.
const HEARD: usize = 3;
/// How many phrases away they may be.
const REACH: usize = 24;
/// What a sure link of event knowledge adds to a score. A tagged corpus meets too few entries to learn this from
/// nothing, so training only corrects it.
const TRUST: f32 = 3.0;

impl Network<'_> {
    /// Lists the shortlisted pairs of some phrases in `run.batch`, and returns their new scores.
    ///
    /// `kept` and `messages` have a row for each pair of the shortlist.
    pub(super) fn review(
        self,
        passage: &Passage,
        phrases: Range<usize>,
        kept: Layers,
        messages: Matrix,
        run: &mut Run,
    ) -> Matrix {
        let Run { tape, beliefs, batch, shortlist, inputs } = run;
        let (weights, layout) = (self.weights, self.layout);
        let all = shortlist.rows[phrases.start].start..shortlist.rows[phrases.end - 1].end;
        batch.beliefs.extend(&shortlist.beliefs[all.clone()]);
        batch
            .rows
            .extend(shortlist.rows[phrases.clone()].iter().map(|rows| rows.start - all.start..rows.end - all.start));
        let ahead = beliefs.tally(phrases.start..passage.phrases.len().min(phrases.end + REACH));
        for (anaphor, rows) in phrases.clone().zip(&batch.rows).filter(|(_, rows)| !rows.is_empty()) {
            Context::new(passage, beliefs, &ahead, anaphor).describe(&batch.beliefs[rows.clone()], inputs);
        }
        let first = kept.hidden.slice(all.clone());
        let second = tape.product(weights, first, layout.review);
        tape.add_inputs(weights, second, inputs, layout.review_inputs);

        for (anaphor, rows) in phrases.clone().zip(&batch.rows).filter(|(_, rows)| !rows.is_empty()) {
            hear_neighbours(passage, anaphor, shortlist, rows.start, tape);
        }
        tape.add_terms(weights, second.cut(DIRECTIONS), messages.cut(DIRECTIONS));

        let rivals = tape.zeros(batch.rows.len(), WIDTH);
        let owners = || batch.rows.iter().enumerate().flat_map(|(owner, rows)| iter::repeat_n(owner, rows.len()));
        for ((row, belief), owner) in batch.beliefs.iter().enumerate().zip(owners()) {
            if belief.candidate != NOTHING {
                tape.term(owner, row, belief.highest());
            }
        }
        tape.add_terms(weights, rivals, first);
        let heard = tape.product(weights, rivals, layout.review_rivals);
        tape.add_rows(weights, heard, layout.review_bias, iter::repeat(0));
        tape.add_rows(weights, second, heard, owners());

        tape.rectify(second, DROPOUT);
        let scores = tape.product(weights, second, layout.second_scores);
        tape.add_rows(weights, scores, kept.scores, all);
        for (row, (inputs, owner)) in inputs.as_chunks::<CONTEXT_INPUTS>().0.iter().zip(owners()).enumerate() {
            let (anaphor, mut priors) = (phrases.start + owner, expected(inputs).map(|support| TRUST * support));
            if let Some(keeps) = keeps_topic(passage, anaphor, batch.beliefs[row].candidate) {
                let odds = weights[layout.continuity.range()][situation(&passage.phrases[anaphor])];
                priors[Role::Coreference as usize] += if keeps { odds } else { -odds };
            }
            tape.add_constants(scores, row, &priors);
        }
        scores
    }
}

/// Queues for each of an anaphor's pairs, which start at `first_row`, the messages of its candidate's pairs nearby.
fn hear_neighbours(passage: &Passage, anaphor: usize, shortlist: &Pairs, first_row: usize, tape: &mut Tape) {
    let own = &shortlist.beliefs[shortlist.rows[anaphor].clone()];
    let mut hear = |direction: usize, neighbour: usize, weight: f32| {
        for from in shortlist.rows[neighbour].clone() {
            if let Some(row) = own.iter().position(|belief| belief.candidate == shortlist.beliefs[from].candidate) {
                tape.term((first_row + row) * DIRECTIONS + direction, from * DIRECTIONS + direction, weight);
            }
        }
    };
    let has_subject = |phrase: &usize| passage.phrases[*phrase].takes(Role::Ga);
    let weights = || (1..=HEARD).map(|nearness| 1.0 / nearness as f32);
    passage.phrases[anaphor].clause.inspect(|&clause| hear(0, clause, 1.0));
    let earlier = (FIRST..anaphor).rev().take(REACH).filter(has_subject);
    weights().zip(earlier).for_each(|(weight, neighbour)| hear(1, neighbour, weight));
    let later = (anaphor + 1..passage.phrases.len()).take(REACH).filter(has_subject);
    weights().zip(later).for_each(|(weight, neighbour)| hear(2, neighbour, weight));
}
