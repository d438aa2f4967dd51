//! Antecedent location classes: where a candidate sits in the structure of the text, seen from an anaphor.

use strum::{IntoStaticStr, VariantArray};
use tsugi_analyze::Dependency;

use crate::{Exophor, Passage};

/// An antecedent location class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Location {
    /// It modifies the anaphor.
    Dependent,
    /// The anaphor modifies it.
    Head,
    /// An argument of the predicate whose clause holds the anaphor.
    Parent,
    /// An argument of a predicate that modifies the anaphor.
    Child,
    /// An argument of a predicate coordinated with the anaphor.
    Coordinate,
    /// An argument of the parent's parent.
    Grandparent,
    /// An argument of the main clause.
    Main,
    /// Elsewhere earlier in the sentence.
    Before,
    /// Elsewhere later in the sentence.
    After,
    /// An argument of the previous sentence's main clause.
    PreviousMain,
    /// Elsewhere in the previous sentence.
    Previous,
    /// An argument of the main clause two sentences back.
    SecondPreviousMain,
    /// Elsewhere two sentences back.
    SecondPrevious,
    /// Further back.
    Distant,
    /// The author, outside the text.
    Author,
    /// The reader.
    Reader,
    /// Someone unspecified.
    Person,
    /// Something unspecified.
    Thing,
}

impl Location {
    /// Every class.
    pub const ALL: &[Location] = Location::VARIANTS;

    /// Where a candidate sits as the text has it.
    pub fn of(passage: &Passage, anaphor: usize, candidate: usize) -> Location {
        let phrases = &passage.phrases;
        match Exophor::at(candidate) {
            Some(exophor) => Location::ALL[Location::Author as usize + exophor as usize],
            None if phrases[candidate].parent == Some(anaphor) => Location::Dependent,
            None if phrases[anaphor].parent == Some(candidate) => Location::Head,
            None => Location::under(passage, anaphor, phrases[candidate].parent, candidate),
        }
    }

    /// Where an argument of `governor` sits. An omitted one stands at `position`, where its predicate does.
    pub fn under(passage: &Passage, anaphor: usize, governor: Option<usize>, position: usize) -> Location {
        let phrases = &passage.phrases;
        let (own, sentence) = (&phrases[anaphor], phrases[position].sentence);
        let in_main = governor == Some(passage.main(sentence));
        let coordinated = |phrase: usize| phrases[phrase].dependency == Dependency::Parallel;
        match (own.sentence - sentence, governor) {
            (0, Some(governor)) if own.clause == Some(governor) => {
                if coordinated(anaphor) {
                    Location::Coordinate
                } else {
                    Location::Parent
                }
            }
            (0, Some(governor)) if phrases[governor].shape.predicate && phrases[governor].clause == Some(anaphor) => {
                if coordinated(governor) {
                    Location::Coordinate
                } else {
                    Location::Child
                }
            }
            (0, Some(_)) if own.clause.and_then(|parent| phrases[parent].clause) == governor => Location::Grandparent,
            (0, _) if in_main => Location::Main,
            (0, _) if position < anaphor => Location::Before,
            (0, _) => Location::After,
            (1, _) if in_main => Location::PreviousMain,
            (1, _) => Location::Previous,
            (2, _) if in_main => Location::SecondPreviousMain,
            (2, _) => Location::SecondPrevious,
            _ => Location::Distant,
        }
    }
}
