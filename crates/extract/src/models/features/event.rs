//! Features of the two events, and of each of their slots.

use tsugi_analyze::{Marker, PredicateKind};
use tsugi_core::hash;

use super::{Features, Name, Scope, bits, saturate};
use crate::evidence::{Evidence, noun::Filler, side::Side};

impl Features {
    pub(super) fn of_pair(&mut self, evidence: &Evidence) {
        let [first, second] = evidence.sides();
        let total: f32 = evidence.relations.0.iter().map(|&count| count as f32).sum();
        for (relation, count) in evidence.relations.iter() {
            self.add(Scope::PAIR, Name::Relation, relation as u64, count as f32 / total);
        }
        self.add(Scope::PAIR, Name::Valencies, detail!(valency(first), valency(second)), 1.0);
        if let [Some(a), Some(b)] = [first.class, second.class] {
            self.add(
                Scope::PAIR,
                Name::PredicateClasses,
                detail!(a.number, b.number, first.predicate.voice, second.predicate.voice),
                1.0,
            );
        }
        let [a, b] = [first, second].map(|side| &side.predicate.lemma);
        // 開く and 開ける, or 沸かす and 沸く.
        if a == b || a.chars().next().is_some_and(|kanji| kanji >= '一' && b.starts_with(kanji)) {
            let same_form = first.predicate.frame_word == second.predicate.frame_word;
            self.add(Scope::PAIR, Name::RelatedPredicates, same_form.into(), 1.0);
        }
    }

    pub(super) fn of_event(&mut self, index: usize, side: &Side) {
        let (predicate, whole) = (&side.predicate, &side.profile().whole);
        let mut add = |name, detail: u64, value| self.add(Scope::PAIR, name, detail!(detail, index), value);
        let word = hash(&predicate.frame_word);
        add(Name::Predicate, word, 1.0);
        let ending = predicate.lemma.char_indices().rev().take(2).filter(|&(_, c)| c < '一').last();
        add(Name::PredicateEnding, hash(&predicate.lemma[ending.map_or(0, |(start, _)| start)..]), 1.0);
        for kanji in predicate.lemma.chars().filter(|&c| c >= '一').take(3) {
            add(Name::PredicateKanji, detail!(kanji, predicate.voice), 0.7);
        }
        if let Some(class) = side.class {
            add(Name::PredicateClass, detail!(class.number, predicate.voice), 1.0);
        }
        for argument in &predicate.arguments {
            if let Marker::Case(case) = argument.marker
                && case.main_index().is_none()
            {
                add(Name::OtherOvert, case as u64, 1.0);
            }
        }
        if let Some(closest) = predicate.arguments.last() {
            add(Name::Expression, word ^ hash(&closest.noun.head).rotate_left(1), 1.0);
        }
        add(Name::Form, detail!(0, predicate.kind, predicate.voice, predicate.benefactive), 1.0);
        add(Name::Form, detail!(1, predicate.negated, predicate.potential, 0), 1.0);
        add(Name::FrameExamples, 0, 1.0 - saturate(whole.count, 10.0));
        add(Name::FrameExamples, 1, saturate(whole.count, 3000.0));
        add(Name::OvertCases, bits(side.overt.each_ref().map(Option::is_some)), 1.0);
        add(Name::OtherCases, 0, (side.profile().other_cases / (whole.count + 1.0)).min(1.0));
        add(Name::Valency, valency(side), 1.0);
        for case in 0..3 {
            let is_overt = side.overt[case].is_some();
            let fill = if is_overt { 1.0 } else { side.expected[case].fill.sqrt() };
            add(Name::CaseFill, detail!(case, is_overt), fill);
            let weight = if case == 0 { 1.0 } else { fill };
            add(Name::CaseAnimacy, detail!(case, is_overt), weight * side.gist(case).animacy());
        }
    }

    pub(super) fn of_slot(&mut self, index: usize, side: &Side, case: usize) {
        let (scope, profile) = (Scope::slot(index, case), side.profile());
        let whole = &profile.whole;
        if let Some(class) = side.class {
            self.add(
                scope,
                Name::ClassCase,
                detail!(class.number, side.predicate.voice, case, side.overt[case].is_some()),
                1.0,
            );
        }
        let core = side.core(case);
        if let Some(noun) = &side.overt[case] {
            let count = profile.counts(profile.key_of(noun.keys))[case];
            self.add(scope, Name::Overt, detail!(index, case), 1.0);
            self.add(scope, Name::Noun, noun.keys[1].into(), 1.0);
            self.add(scope, Name::NounKind, detail!(noun.kind, noun.is_class()), 1.0);
            if let Some(class) = noun.class {
                self.add(scope, Name::NounClass, class.index() as u64, 1.0);
            }
            self.add(scope, Name::Fixed, 0, fixedness(side, case, noun));
            self.add(scope, Name::Collocation, 0, saturate(count, 50.0));
            self.add_sorts(scope, Name::NounSort, index, &noun.gist, 1.0);
            return;
        }
        let fill = side.expected[case].fill;
        if core > 0.15 {
            self.add(scope, Name::PredicateCase, detail!(hash(&side.predicate.frame_word), case), 1.0);
        }
        self.add(scope, Name::VacantFill, detail!(index, case, 0), fill);
        self.add(scope, Name::VacantFill, detail!(index, case, 1), saturate(fill, 0.1));
        self.add(scope, Name::PredicateFill, detail!(index, case), whole.slots[case].count / (whole.count + 1.0));
        self.add_sorts(scope, Name::VacantSort, usize::from(case == 0), &side.expected[case].gist, core);
    }
}

/// An event's voice, the animacy of its subject, and whether it has or lacks a subject and an object, as a number.
fn valency(side: &Side) -> u64 {
    let is_verb = matches!(side.predicate.kind, PredicateKind::Verb | PredicateKind::VerbalNoun);
    let object = if side.overt[1].is_some() { 2 } else { u64::from(side.expected[1].fill > 0.25) };
    let subject = 2 * u64::from(side.overt[0].is_some()) + u64::from(side.gist(0).animacy() > 0.4);
    let form = if is_verb { side.predicate.voice as u64 } else { 4 };
    (form * 3 + object) * 4 + subject
}

/// How far a noun is part of a fixed expression: it is common in a frame that has hardly any other in its slot.
fn fixedness(side: &Side, case: usize, noun: &Filler) -> f32 {
    let profile = side.profile();
    let frames = profile.frames_with(profile.key_of(noun.keys), case);
    let shares = frames.map(|(frame, count)| count / (profile.frames[frame].slots[case].count + 10.0));
    shares.fold(0.0, f32::max).min(1.0)
}
