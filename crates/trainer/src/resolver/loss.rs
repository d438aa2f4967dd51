//! The loss of a ranking, as slopes of its scores.

use tsugi_resolve::{
    ROLES, Role,
    network::{Ranking, SCORES, decay},
};

use super::{example::Example, gold::Aside};

/// What the tags that the resolver never writes count for, beside its answers.
const ASIDE_WEIGHT: f32 = 0.5;
/// The log odds against such a tag, before anything is learned.
const ASIDE_BIAS: f32 = 4.0;
/// Slopes below this are dropped, since they would become denormal numbers, which are slow.
const NEGLIGIBLE: f32 = 1e-6;

/// The slopes of one row of scores, and its position on the tape.
pub type Slopes = (usize, [f32; SCORES]);

/// Adds a row of slopes for each candidate. Returns the loss: for each role, the negative log of the probability that
/// all right answers have together.
pub fn judge(example: &Example, ranking: &Ranking, weight: f32, slopes: &mut Vec<Slopes>) -> f32 {
    let start = slopes.len();
    slopes.extend((0..ranking.beliefs.len()).map(|row| (ranking.scores + row * SCORES, [0.0; SCORES])));
    let rows = &mut slopes[start..];
    let mut loss = 0.0;
    for &role in Role::ALL.iter().filter(|&&role| example.passage.phrases[ranking.anaphor].takes(role)) {
        let taught = &example.truths[ranking.anaphor][role as usize].taught;
        let places = || taught.iter().filter_map(|candidate| place(ranking, *candidate));
        let likely = |row: usize| ranking.beliefs[row].probabilities[role as usize];
        let right: f32 = places().map(likely).sum();
        if right > 0.0 {
            loss -= libm::logf(right);
            rows.iter_mut().enumerate().for_each(|(row, (_, slopes))| slopes[role as usize] = likely(row));
            places().for_each(|row| rows[row].1[role as usize] -= likely(row) / right);
        }
    }
    if let Some(asides) = &example.asides {
        judge_asides(asides, ranking, rows);
    }
    for slope in rows.iter_mut().flat_map(|(_, slopes)| slopes) {
        *slope = if slope.abs() > NEGLIGIBLE { weight * *slope } else { 0.0 };
    }
    loss
}

/// The scores after the roles' are logistic: a pair has each of these tags or not.
fn judge_asides(asides: &[Aside], ranking: &Ranking, rows: &mut [Slopes]) {
    for ((_, slopes), scores) in rows.iter_mut().zip(ranking.values) {
        for kind in ROLES..SCORES {
            let odds = scores[kind] - ASIDE_BIAS;
            let small = decay(odds.abs());
            slopes[kind] = ASIDE_WEIGHT * (if odds > 0.0 { 1.0 } else { small }) / (1.0 + small);
        }
    }
    let own = &asides[asides.partition_point(|aside| aside.anaphor < ranking.anaphor)..];
    for aside in own.iter().take_while(|aside| aside.anaphor == ranking.anaphor) {
        place(ranking, aside.antecedent).inspect(|&row| rows[row].1[ROLES + aside.kind] -= ASIDE_WEIGHT);
    }
}

fn place(ranking: &Ranking, candidate: usize) -> Option<usize> {
    ranking.beliefs.binary_search_by_key(&candidate, |belief| belief.candidate).ok()
}
