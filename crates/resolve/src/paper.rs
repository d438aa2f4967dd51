//! The algorithm of Kawahara, Sasano and Kurohashi (2004), section 4, which `eval` measures as the baseline.
//!
//! Each predicate and noun is taken from left to right. For each of its frames, the phrases joined to it are matched
//! with slots, and each vacant slot takes the first candidate, in the learned order of location classes, that the
//! classifier accepts and that is similar to the slot's examples. The frame with the highest total similarity is kept.

use std::ops::Range;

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
/// For an argument, about 0.15 is enough, since its frame already says that there is one.
const ACCEPTED_ARGUMENT: f32 = -1.7;
/// How many of the latest answers can give a candidate a second location.
const RECENT: usize = 32;

/// What the algorithm learns from a tagged corpus.
pub struct Baseline {
    /// For each role, the share of each location class's candidates that are antecedents.
    pub preference: [[f32; Location::ALL.len()]; ROLES],
    /// For each role, the [`FEATURES`] weights of a logistic classifier.
    pub weights: Vec<f32>,
}

/// The candidates of one anaphor, the nearest first, as the classifier sees them.
pub struct Options {
    anaphor: usize,
    /// Each candidate, with its features.
    candidates: Vec<(usize, Range<usize>)>,
    /// The number and value of each feature.
    features: Vec<(usize, f32)>,
}

impl Options {
    /// Describes the candidates of a phrase.
    pub fn new(passage: &Passage, anaphor: usize) -> Options {
        let (mut list, mut inputs) = (Vec::new(), Vec::new());
        candidates(passage, anaphor, std::iter::empty(), &mut list);
        Fit::new(passage, anaphor).measure(&list, &mut inputs);
        let mut options = Options { anaphor, candidates: Vec::new(), features: Vec::new() };
        let (endings, ending) = (PAIR_ROWS + PAIR_INPUTS, passage.phrases[anaphor].shape.ending as usize);
        let all = list.into_iter().zip(inputs.as_chunks::<PAIR_INPUTS>().0).rev();
        for (candidate, inputs) in all.filter(|&(candidate, _)| candidate != NOTHING) {
            let (start, features) = (options.features.len(), &mut options.features);
            let path = path(passage, anaphor, candidate);
            describe_pair(passage, anaphor, candidate, &path, |row| features.push((row, 1.0)));
            features.extend((PAIR_ROWS..).zip(*inputs).filter(|&(_, value)| value != 0.0));
            features.push((endings + usize::from(candidate < FIRST) * Ending::COUNT + ending, 1.0));
            let categories = passage.phrases[candidate].shape.categories.iter();
            features.extend(categories.map(|category| (endings + 2 * Ending::COUNT + category as usize, 1.0)));
            features.push((FEATURES - 1, 1.0));
            options.candidates.push((candidate, start..features.len()));
        }
        options
    }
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

    /// The classifier's score of a candidate with these features.
    pub fn score(&self, role: Role, features: &[(usize, f32)]) -> f32 {
        features.iter().map(|&(feature, value)| self.weights[role as usize * FEATURES + feature] * value).sum()
    }

    /// The candidates with their features, in the order of the search.
    ///
    /// One that an `earlier` answer made an argument also sits where that argument would.
    pub fn search<'a>(
        &self,
        passage: &Passage,
        options: &'a Options,
        role: Role,
        earlier: &[Answer],
    ) -> impl Iterator<Item = (usize, &'a [(usize, f32)])> + use<'a> {
        let preference = |candidate: usize| {
            let omitted = earlier.iter().rev().take(RECENT).filter(|answer| answer.antecedent == candidate);
            let locations =
                omitted.map(|answer| Location::under(passage, options.anaphor, Some(answer.anaphor), answer.anaphor));
            let own = self.prefers(role, Location::of(passage, options.anaphor, candidate));
            locations.map(|location| self.prefers(role, location)).fold(own, f32::max)
        };
        let mut ranked: Vec<_> = options.candidates.iter().map(|option| (preference(option.0), option)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, (candidate, features))| (*candidate, &options.features[features.clone()]))
    }

    /// The answers for a passage, in the order of their anaphors.
    pub fn resolve(&self, passage: &Passage) -> Vec<Answer> {
        let mut answers = Vec::new();
        for (anaphor, phrase) in passage.phrases.iter().enumerate().skip(FIRST) {
            let options = Options::new(passage, anaphor);
            let accepted = |role: Role| -> Vec<usize> {
                let needed = if role.case().is_some() { ACCEPTED_ARGUMENT } else { ACCEPTED };
                let found = self.search(passage, &options, role, &answers).filter(|_| phrase.takes(role));
                found
                    .filter(|(_, features)| self.score(role, features) > needed)
                    .map(|(candidate, _)| candidate)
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
