//! The items of a transaction: each argument as its compound, its head and its classes, in its case.

use serde::{Deserialize, Serialize};
use tsugi_analyze::{Marker, NounKind, Predicate};
use tsugi_core::{Case, Categories, hash};
use tsugi_thesaurus::Thesaurus;

use crate::counts::{EventCounts, EventKey};

/// The slot number under which arguments with a hidden case are counted.
const HIDDEN: u64 = u8::MAX as u64;

/// An argument of a clause.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Filler<'a> {
    /// `None` where は, も or a relative clause hides it.
    pub case: Option<Case>,
    pub kind: NounKind,
    pub is_agent: bool,
    pub categories: Categories,
    pub modified: bool,
    pub adjacent: bool,
    pub compound: &'a str,
    /// Empty where it is the same as the compound.
    pub head: &'a str,
}

/// How general a term is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Noun,
    /// A class, with the number of classes that are wider than it, negated so that the narrowest sorts first.
    Class(i8),
}

impl<'a> Filler<'a> {
    /// The arguments of a predicate that can tell one event from another.
    pub fn all(predicate: &'a Predicate) -> Vec<Filler<'a>> {
        let fillers = predicate.arguments.iter().filter(|argument| argument.reliable || argument.adjacent);
        let fillers = fillers.filter_map(|argument| {
            let case = match argument.marker {
                // 学校へ行く and 学校に行く are one event.
                Marker::Case(Case::He) => Some(Case::Ni),
                Marker::Case(Case::Yori | Case::Made) => return None,
                Marker::Case(case) => Some(case),
                _ => None,
            };
            let noun = &argument.noun;
            Some(Filler {
                case,
                kind: noun.kind,
                is_agent: noun.categories.is_agent() || noun.kind == NounKind::Person,
                categories: noun.categories,
                modified: noun.modified,
                adjacent: argument.adjacent,
                compound: &noun.compound,
                head: if noun.head == noun.compound { "" } else { &noun.head },
            })
        });
        fillers.collect()
    }

    /// Whether it names a kind of thing. A pronoun, name, number or date belongs to one occasion.
    pub fn is_common(&self) -> bool {
        self.kind == NounKind::Common
    }

    /// The ways to name it, from the narrowest to the widest.
    pub fn terms(&self, thesaurus: &'a Thesaurus) -> impl Iterator<Item = (&'a str, Level)> + use<'a> {
        let nouns = [self.compound, self.head].map(|noun| (self.is_common() && !noun.is_empty()).then_some(noun));
        let known = nouns.into_iter().flatten().find_map(|noun| thesaurus.noun(noun));
        let classes = move || known.into_iter().flat_map(|noun| thesaurus.classes(noun));
        let wider = (1 - classes().count() as i8)..;
        let classes = classes().zip(wider).map(|(class, wider)| (thesaurus.class_name(class), Level::Class(wider)));
        nouns.into_iter().flatten().map(|noun| (noun, Level::Noun)).chain(classes)
    }

    /// The filler's case. A hidden one is the vacant case in which the predicate most often has such a noun.
    pub fn recover_case(
        &self,
        predicate: EventKey,
        others: &[Filler],
        events: &EventCounts,
        thesaurus: &'a Thesaurus,
    ) -> Option<Case> {
        self.case.or_else(|| {
            let vacant = |case: &Case| others.iter().all(|other| other.case != Some(*case));
            self.terms(thesaurus).find_map(|(term, _)| {
                let count = |case| events.get(term_key(predicate, Some(case), term)).all;
                let likeliest = [Case::Wo, Case::Ga].into_iter().filter(vacant).max_by_key(|&case| count(case))?;
                // A noun that is usually in another case is left alone: 家に帰る does not make 家が帰る of 家は帰る.
                (count(likeliest) > 0).then(|| (count(likeliest) * 3 >= count(Case::Ni)).then_some(likeliest))
            })?
        })
    }
}

/// The key of a predicate with any argument in a case.
pub fn slot_key(predicate: EventKey, case: Option<Case>) -> EventKey {
    predicate.with(case.map_or(HIDDEN, |case| case as u64))
}

/// The key of a predicate with one argument.
pub fn term_key(predicate: EventKey, case: Option<Case>, term: &str) -> EventKey {
    slot_key(predicate, case).with(hash(term))
}

/// The key of a predicate with two nouns, in any cases and order.
pub fn joint_key(predicate: EventKey, a: &str, b: &str) -> EventKey {
    predicate.with(hash(a).wrapping_add(hash(b)))
}

/// Visits the key of every event that a clause is an instance of.
pub fn event_keys(predicate: &str, fillers: &[Filler], thesaurus: &Thesaurus, mut visit: impl FnMut(EventKey)) {
    let predicate = EventKey::new(predicate);
    visit(predicate);
    for (index, filler) in fillers.iter().enumerate() {
        visit(slot_key(predicate, filler.case));
        filler.terms(thesaurus).for_each(|(term, _)| visit(term_key(predicate, filler.case, term)));
        if let Some(before) = fillers[..index].last().filter(|before| before.is_common() && filler.is_common()) {
            visit(joint_key(predicate, before.compound, filler.compound));
        }
    }
}
