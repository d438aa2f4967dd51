//! The algorithm of Kawahara, Sasano and Kurohashi (2004), section 4, which `eval` measures as the baseline.
//!
//! Each predicate and noun is taken from left to right. For each of its frames, the phrases joined to it are matched
//! with slots, and each vacant slot takes the first candidate, in the learned order of location classes, that the
//! classifier accepts and that is similar to the slot's examples. The frame with the highest total similarity is kept.

use anyhow::{Result, ensure};
use strum::EnumCount;
use tsugi_store::model::{Model, ModelWriter};

use crate::{
    Answer, Ending, FIRST, Filler, Location, NOTHING, Passage, ROLES, Role, Usage, candidates,
    features::{Fit, PAIR_INPUTS, PAIR_ROWS, describe_pair, path},
};

/// How many weights the classifier has for each role.
pub const FEATURES: usize = PAIR_ROWS + PAIR_INPUTS + 2 * Ending::COUNT + 32 + 1;
/// A slot that fewer of its frame's examples fill is optional, and so no anaphor.
const OBLIGATORY: f32 = 0.15;
/// An antecedent must be this similar to the examples of its slot.
const SIMILAR: f32 = 0.05;
/// The classifier accepts a score above this: a probability of about 0.3.
const ACCEPTED: f32 = -0.85;

/// What the algorithm learns from a tagged corpus.
pub struct Baseline {
    /// For each role, the share of each location class's candidates that are antecedents.
    pub preference: [[f32; Location::ALL.len()]; ROLES],
    /// For each role, the [`FEATURES`] weights of a logistic classifier.
    pub weights: Vec<f32>,
}

/// Visits the classifier's features of a pair, each with its value.
pub fn features(passage: &Passage, anaphor: usize, candidate: usize, mut visit: impl FnMut(usize, f32)) {
    let path = path(passage, anaphor, candidate);
    describe_pair(passage, anaphor, candidate, &path, |row| visit(row, 1.0));
    let mut inputs = Vec::with_capacity(PAIR_INPUTS);
    Fit::new(passage, anaphor).measure(&[candidate], &mut inputs);
    (PAIR_ROWS..).zip(inputs).for_each(|(feature, value)| visit(feature, value));
    let endings = PAIR_ROWS + PAIR_INPUTS;
    let ending = passage.phrases[anaphor].shape.ending as usize;
    visit(endings + usize::from(candidate < FIRST) * Ending::COUNT + ending, 1.0);
    let categories = passage.phrases[candidate].shape.categories.iter();
    categories.for_each(|category| visit(endings + 2 * Ending::COUNT + category as usize, 1.0));
    visit(FEATURES - 1, 1.0);
}

/// The slots of one frame that were filled, and the sum of their similarities.
#[derive(Default)]
struct Matching {
    filled: Vec<(Role, usize)>,
    score: f32,
}

impl Matching {
    fn is_vacant(&self, role: Role) -> bool {
        self.filled.iter().all(|&(taken, _)| taken != role)
    }

    fn fill(&mut self, role: Role, phrase: usize, similarity: f32) {
        self.filled.push((role, phrase));
        self.score += similarity;
    }
}

impl Baseline {
    /// Reads the baseline that a resolver model carries.
    pub fn new(model: &Model) -> Result<Baseline> {
        let weights = model.section::<f32>("paper.weights")?.to_vec();
        let preference = (*model.section("paper.preference")?).try_into()?;
        ensure!(weights.len() == ROLES * FEATURES, "the resolver model is damaged: its baseline has too few weights");
        Ok(Baseline { preference, weights })
    }

    /// Adds the baseline to a model.
    pub fn write(&self, writer: &mut ModelWriter) {
        writer.add("paper.weights", &self.weights);
        writer.add("paper.preference", &self.preference);
    }

    /// The location classes in the order in which they are searched for a role.
    pub fn order(&self, role: Role) -> Vec<Location> {
        let mut order = Location::ALL.to_vec();
        order.sort_by(|&a, &b| self.prefers(role, b).total_cmp(&self.prefers(role, a)));
        order
    }

    fn prefers(&self, role: Role, location: Location) -> f32 {
        self.preference[role as usize][location as usize]
    }

    /// The classifier's score of a pair.
    pub fn score(&self, passage: &Passage, anaphor: usize, role: Role, candidate: usize) -> f32 {
        let (weights, mut score) = (&self.weights[role as usize * FEATURES..], 0.0);
        features(passage, anaphor, candidate, |feature, value| score += weights[feature] * value);
        score
    }

    /// The candidates in the order of the search. One that an earlier answer made an argument also sits there.
    pub fn search(&self, passage: &Passage, anaphor: usize, role: Role, earlier: &[Answer]) -> Vec<usize> {
        let mut list = Vec::new();
        candidates(passage, anaphor, std::iter::empty(), &mut list);
        let text = list.into_iter().rev().filter(|&candidate| candidate != NOTHING);
        let mut ranked: Vec<_> = text
            .map(|candidate| {
                let omitted = earlier.iter().rev().take(32).filter(|answer| answer.antecedent == candidate);
                let locations =
                    omitted.map(|answer| Location::under(passage, anaphor, Some(answer.anaphor), answer.anaphor));
                let own = self.prefers(role, Location::of(passage, anaphor, candidate));
                (locations.map(|location| self.prefers(role, location)).fold(own, f32::max), candidate)
            })
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// The answers for a passage, in the order of their anaphors.
    pub fn resolve(&self, passage: &Passage) -> Vec<Answer> {
        let mut answers = Vec::new();
        for (anaphor, phrase) in passage.phrases.iter().enumerate().skip(FIRST) {
            let accepted = |role: Role| -> Vec<usize> {
                let found = if phrase.takes(role) { self.search(passage, anaphor, role, &answers) } else { Vec::new() };
                found
                    .into_iter()
                    .filter(|&candidate| self.score(passage, anaphor, role, candidate) > ACCEPTED)
                    .collect()
            };
            let accepted: Vec<_> = Role::ALL.iter().map(|&role| accepted(role)).collect();
            let best = |matchings: Vec<Matching>| matchings.into_iter().min_by(|a, b| b.score.total_cmp(&a.score));
            let mut filled = Vec::new();
            if phrase.takes(Role::Ga) {
                // A predicate with no frames still has a subject.
                let bare = [Usage { count: 0.0, slots: Vec::new() }];
                let usages = phrase.verbal.as_ref().map_or(&bare[..], |valence| &valence.usages);
                let matchings = usages.iter().map(|usage| match_verbal(passage, anaphor, usage, &accepted));
                filled.extend(best(matchings.collect()).unwrap_or_default().filled);
            }
            if let Some(valence) = &phrase.nominal {
                let candidates = &accepted[Role::Bridging as usize];
                let matchings = valence.usages.iter().map(|usage| match_nominal(passage, usage, candidates));
                filled.extend(best(matchings.collect()).unwrap_or_default().filled);
            }
            let same = accepted[Role::Coreference as usize].iter().find(|&&candidate| candidate < anaphor);
            filled.extend(same.map(|&candidate| (Role::Coreference, candidate)));
            answers.extend(filled.into_iter().map(|(role, other)| Answer::new(passage, anaphor, role, other, 1.0)));
        }
        answers
    }
}

fn match_verbal(passage: &Passage, anaphor: usize, usage: &Usage, accepted: &[Vec<usize>]) -> Matching {
    let phrases = &passage.phrases;
    let similarity = |role, phrase: usize| match usage.slot(role) {
        Some(slot) => slot.similarity(&phrases[phrase].named),
        None if role == Role::Ga => 2.0 * SIMILAR,
        None => 0.0,
    };
    let obligatory = |role: &Role| *role == Role::Ga || usage.slot(*role).is_some_and(|slot| slot.share >= OBLIGATORY);
    let cases = || [Role::Ga, Role::Wo, Role::Ni].into_iter().filter(obligatory);
    let children = || phrases[anaphor].children.iter().rev().copied().filter(|&child| phrases[child].shape.nominal);
    let mut matching = Matching::default();
    for child in children() {
        if let Some(role) = phrases[child].shape.ending.role().filter(|&role| matching.is_vacant(role)) {
            matching.fill(role, child, similarity(role, child));
        }
    }
    let topics =
        children().filter(|&child| matches!(phrases[child].shape.ending, Ending::Wa | Ending::Mo | Ending::Towa));
    let relative = phrases[anaphor]
        .parent
        .filter(|&head| phrases[head].shape.nominal && phrases[anaphor].shape.ending == Ending::Plain);
    for hidden in topics.chain(relative) {
        let possible = cases().filter(|&role| matching.is_vacant(role) && accepted[role as usize].contains(&hidden));
        if let Some(role) = possible.min_by(|&a, &b| similarity(b, hidden).total_cmp(&similarity(a, hidden))) {
            matching.fill(role, hidden, similarity(role, hidden));
        }
    }
    for role in cases() {
        let unused = |candidate: usize| matching.filled.iter().all(|&(_, used)| used != candidate);
        let fits =
            |&&candidate: &&usize| unused(candidate) && (candidate < FIRST || similarity(role, candidate) >= SIMILAR);
        if let Some(&antecedent) = accepted[role as usize].iter().find(fits).filter(|_| matching.is_vacant(role)) {
            matching.fill(role, antecedent, similarity(role, antecedent));
        }
    }
    matching
}

/// A noun's tag names one antecedent, so the first that fits any slot is taken. Its modifiers come first in the order.
fn match_nominal(passage: &Passage, usage: &Usage, accepted: &[usize]) -> Matching {
    let similarity = |candidate: usize| {
        let of_slot = |slot: &Filler| slot.similarity(&passage.phrases[candidate].named);
        usage.slots.iter().map(of_slot).fold(0.0, f32::max)
    };
    let mut matching = Matching::default();
    if let Some(&antecedent) = accepted.iter().find(|&&candidate| similarity(candidate) >= SIMILAR) {
        matching.fill(Role::Bridging, antecedent, similarity(antecedent));
    }
    matching
}
