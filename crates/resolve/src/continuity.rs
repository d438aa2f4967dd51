//! Whether a third-person pronoun keeps the topic: 彼は tends to, and 彼が in an explanation turns to the other party.
//!
//! The tagged corpora have few such pronouns, and a network that is taught a thousand more learns their words by heart.
//! So the odds are counted apart, and added to its scores.

use crate::{Ending, FIRST, Passage, Phrase};

/// How many situations of a pronoun are told apart.
pub const SITUATIONS: usize = 16;

/// How a pronoun is marked and how its sentence follows on, as a number below [`SITUATIONS`].
pub fn situation(pronoun: &Phrase) -> usize {
    let marking = match pronoun.shape.ending {
        Ending::Wa => 0,
        Ending::Ga => 1,
        Ending::No => 2,
        _ => 3,
    };
    marking * 4 + pronoun.transition as usize
}

/// For a third-person pronoun and a noun shortly before it, whether the noun is a topic or a subject.
pub fn keeps_topic(passage: &Passage, anaphor: usize, candidate: usize) -> Option<bool> {
    let (own, other) = (&passage.phrases[anaphor], &passage.phrases[candidate]);
    let third_person = own.shape.pronoun && (own.text.starts_with('彼') || own.text.starts_with("それ"));
    let near = (FIRST..anaphor).contains(&candidate) && own.sentence <= other.sentence + 1;
    (third_person && near).then(|| other.shape.ending.leads())
}
