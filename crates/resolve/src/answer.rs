//! From probabilities to answers, and from answers to relevance tags.

use strum::IntoStaticStr;
use tsugi_analyze::{Rel, RelTarget, Sentence};

use crate::{Beliefs, Ending, Exophor, FIRST, NOTHING, Passage, Role, Shape};

/// What had to be found out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// Nothing: the argument modifies its predicate, and its particle shows its case.
    Overt,
    /// The case of an argument that modifies its predicate, or that its predicate modifies.
    Hidden,
    /// An omitted argument.
    Zero,
    /// What a noun belongs to or is about.
    Bridging,
    /// Another mention of the same entity.
    Coreference,
}

impl Kind {
    /// The kind of an answer.
    pub fn of(passage: &Passage, anaphor: usize, role: Role, antecedent: usize) -> Kind {
        let other = &passage.phrases[antecedent];
        match role {
            Role::Bridging => Kind::Bridging,
            Role::Coreference => Kind::Coreference,
            _ if other.parent == Some(anaphor) && other.shape.ending.role() == Some(role) => Kind::Overt,
            _ if passage.adjoin(anaphor, antecedent) => Kind::Hidden,
            _ => Kind::Zero,
        }
    }

    /// The probability from which an answer raises F1, which is about half of that F1.
    fn threshold(self, anaphor: &Shape) -> f32 {
        match self {
            Kind::Overt | Kind::Hidden => 0.45,
            Kind::Zero => 0.26,
            Kind::Bridging => 0.3,
            Kind::Coreference if anaphor.pronoun => 0.3,
            // A wrong link also spoils the chains that it joins.
            Kind::Coreference => 0.5,
        }
    }
}

/// An anaphor with its antecedent. Both are positions in a [`Passage`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    /// The predicate or noun.
    pub anaphor: usize,
    /// The `type` of its relevance tag: a case, `ガ２`, `ノ` or `=`.
    pub relation: &'static str,
    /// What had to be found out.
    pub kind: Kind,
    /// A phrase or an exophor.
    pub antecedent: usize,
    /// The probability of the antecedent's entity.
    pub probability: f32,
}

impl Answer {
    pub(crate) fn new(passage: &Passage, anaphor: usize, role: Role, antecedent: usize, probability: f32) -> Answer {
        let kind = Kind::of(passage, anaphor, role, antecedent);
        Answer { anaphor, relation: role.name(), kind, antecedent, probability }
    }
}

/// The answers that are likely enough, in the order of their anaphors.
pub fn decide(passage: &Passage, beliefs: &Beliefs) -> Vec<Answer> {
    let mut answers = Vec::new();
    let mut options: Vec<(Role, Answer)> = Vec::new();
    let mut chosen: Vec<(Role, Answer)> = Vec::new();
    for anaphor in FIRST..passage.phrases.len() {
        let candidates = || beliefs.of(anaphor).iter().filter(|belief| belief.candidate != NOTHING);
        for belief in candidates() {
            let entity = beliefs.entity(belief.candidate);
            let sums = beliefs.in_entity(anaphor, entity);
            for &role in Role::ALL.iter().filter(|&&role| sums[role as usize] > 0.1) {
                let own = belief.probabilities[role as usize];
                let mut mentions = candidates().filter(|other| beliefs.entity(other.candidate) == entity);
                let answer = Answer::new(passage, anaphor, role, belief.candidate, sums[role as usize].min(1.0));
                let backwards = role != Role::Coreference || belief.candidate < anaphor;
                let likely = answer.probability >= answer.kind.threshold(&passage.phrases[anaphor].shape);
                if backwards && likely && mentions.all(|other| other.probabilities[role as usize] <= own) {
                    options.push((role, answer));
                }
            }
        }
        // A role has one antecedent, and an entity fills one case of a predicate.
        options.sort_by(|a, b| b.1.probability.total_cmp(&a.1.probability));
        for (role, answer) in options.drain(..) {
            let clashes = |(taken, earlier): &(Role, Answer)| {
                let same = beliefs.entity(earlier.antecedent) == beliefs.entity(answer.antecedent);
                let unsaid = answer.kind == Kind::Zero && answer.antecedent != Exophor::Person.phrase();
                *taken == role || same && unsaid && taken.case().is_some()
            };
            if !chosen.iter().any(clashes) {
                chosen.push((role, answer));
            }
        }
        chosen.sort_by_key(|&(role, _)| role);
        for (role, mut answer) in chosen.drain(..) {
            if role == Role::Coreference {
                answer.antecedent = noun_for(passage, &answers, answer.antecedent);
            }
            answers.push(answer);
        }
        answers.extend(oblique_arguments(passage, anaphor));
    }
    answers
}

/// The phrase of the text that a pronoun stands for by these answers, or else the phrase itself.
pub fn noun_for(passage: &Passage, answers: &[Answer], phrase: usize) -> usize {
    let own = answers[answers.partition_point(|answer| answer.anaphor < phrase)..].iter();
    let same = own.take_while(|answer| answer.anaphor == phrase).find(|answer| answer.kind == Kind::Coreference);
    let noun =
        same.map(|answer| answer.antecedent).filter(|&noun| noun >= FIRST && passage.phrases[phrase].shape.pronoun);
    noun.unwrap_or(phrase)
}

/// The arguments in から, へ, より and まで, which are not omitted or hidden often enough to be resolved.
fn oblique_arguments(passage: &Passage, anaphor: usize) -> impl Iterator<Item = Answer> {
    let phrase = &passage.phrases[anaphor];
    phrase.children.iter().filter(|_| phrase.shape.predicate).filter_map(move |&antecedent| {
        let shape = &passage.phrases[antecedent].shape;
        let marked = shape.nominal && matches!(shape.ending, Ending::OtherCase | Ending::Wa | Ending::Mo);
        let relation = shape.case.filter(|&case| marked && Role::of_case(case).is_none())?.name();
        Some(Answer { anaphor, relation, kind: Kind::Overt, antecedent, probability: 1.0 })
    })
}

/// Replaces the relevance tags of a passage's sentences with these answers.
pub fn tag(sentences: &mut [Sentence], passage: &Passage, answers: &[Answer]) {
    sentences.iter_mut().flat_map(|sentence| &mut sentence.phrases).for_each(|phrase| phrase.rels.clear());
    for answer in answers {
        let mut rel = Rel { kind: answer.relation.into(), ..Rel::default() };
        if let Some(exophor) = Exophor::at(answer.antecedent) {
            rel.target = exophor.name().into();
        } else {
            let (number, index) = passage.place(answer.antecedent);
            let sentence = &sentences[number];
            rel.target = sentence.text[passage.compound_bytes(answer.antecedent, sentence)].into();
            rel.phrase = Some(RelTarget { sentence: sentence.id.clone(), index });
        }
        let (number, index) = passage.place(answer.anaphor);
        sentences[number].phrases[index].rels.push(rel);
    }
}
