//! What the network sees: of a phrase, of an anaphor with a candidate, and of the decisions around them.

mod context;
mod fit;
mod pair;
mod phrase;

pub(crate) use context::{CONTEXT_INPUTS, Context, expected};
pub(crate) use fit::{Fit, PAIR_INPUTS};
pub(crate) use pair::{PAIR_ROWS, describe_pair, path};
pub(crate) use phrase::{PHRASE_INPUTS, Transition, describe_phrase, describe_word, measure_phrase};

/// 0, 1, 2, 3–4, 5–8 and so on, as 0 to `most`.
fn bucket(value: usize, most: usize) -> usize {
    (if value == 0 { 0 } else { 1 + value.next_power_of_two().ilog2() as usize }).min(most)
}

/// A count on a scale of 0 to 1 that is close to logarithmic, and bounded so that a far larger corpus still fits.
fn saturate(count: f32, half: f32) -> f32 {
    let root = count.sqrt();
    root / (root + half.sqrt())
}
