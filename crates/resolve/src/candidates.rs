//! Which phrases are considered as an anaphor's antecedent. Their number is bounded, so time is linear.

use crate::{FIRST, Passage, Role};

/// How many of the nearest earlier nouns are candidates.
const NEAREST: usize = 7;
/// How many before those are, if they stand out.
const FURTHER: usize = 10;
/// How many of the nearest later nouns in the sentence are.
const AFTER: usize = 5;
/// How many topics and subjects beyond the nearest nouns are.
const TOPICS: usize = 2;
/// How far back, in phrases, nouns and topics are looked for.
const REACH: usize = 80;

/// Lists "nothing", the exophors, and the phrases near the anaphor in the text or in its tree, with `others`.
pub fn candidates(passage: &Passage, anaphor: usize, others: impl Iterator<Item = usize>, list: &mut Vec<usize>) {
    let phrases = &passage.phrases;
    let own = &phrases[anaphor];
    let nominal = |phrase: &usize| phrases[*phrase].shape.nominal;
    // A noun that takes no arguments seldom looks far, except for its own name or a topic.
    let looks_far = own.takes(Role::Ga) || own.shape.pronoun;
    let stands_out = |&phrase: &usize| {
        let other = &phrases[phrase];
        let is_alike = other.characters & own.characters != 0 && other.text.chars().any(|c| own.text.contains(c));
        is_alike || if looks_far { !passage.is_inside_compound(phrase) } else { other.shape.ending.leads() }
    };
    list.clear();
    list.extend(0..FIRST);
    let mut earlier = (FIRST..anaphor).rev().take(REACH).filter(nominal);
    list.extend(earlier.by_ref().take(NEAREST));
    list.extend(earlier.by_ref().take(FURTHER).filter(stands_out));
    list.extend(earlier.filter(|&phrase| phrases[phrase].shape.ending.leads()).take(TOPICS));
    list.extend((anaphor + 1..passage.sentences[own.sentence].end).take(REACH).filter(nominal).take(if looks_far {
        AFTER
    } else {
        0
    }));
    list.extend(own.children.iter().rev().take(FURTHER));
    list.extend(std::iter::successors(own.parent, |&above| phrases[above].parent).take(AFTER).filter(nominal));
    list.extend(own.namesake);
    if own.shape.nominal && own.sentence > 0 {
        // それ and その結果 can take up a whole statement.
        list.extend(passage.sentences[own.sentence - 1].clone().next_back());
    }
    list.extend(others);
    if let Some(gender) = own.gender.filter(|_| own.shape.pronoun) {
        list.retain(|&candidate| phrases[candidate].gender.is_none_or(|other| other == gender));
    }
    list.sort_unstable();
    list.dedup();
}
