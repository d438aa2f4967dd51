//! The words by which a sentence is known, both in counting and in scoring.

use tsugi_analyze::{NounKind, Predicate, Structure};

/// The most nouns that stand for a clause beside its predicate.
const NOUNS: usize = 2;

/// The words of a sentence, and of each of its clauses.
pub struct Terms<'a>(pub &'a Structure);

impl<'a> Terms<'a> {
    /// The content words, then the compound nouns and the predicates that voice or negation has changed.
    pub fn all(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let predicates = self.0.predicates.iter();
        let nouns = predicates.clone().flat_map(|predicate| &predicate.arguments).map(|argument| &argument.noun);
        let compounds = nouns.filter(|noun| noun.kind == NounKind::Common && noun.compound != noun.head);
        let changed = predicates.filter(|predicate| predicate.printed != predicate.lemma);
        (self.0.content.iter())
            .chain(compounds.map(|noun| &noun.compound))
            .chain(changed.map(|predicate| &predicate.printed))
            .map(|word| word.as_str())
    }

    /// A predicate as [`Terms::all`] has it, then the heads of its closest arguments.
    pub fn clause(&self, predicate: &'a Predicate) -> impl Iterator<Item = &'a str> + use<'a> {
        let is_plain = predicate.printed == predicate.lemma;
        let noun = predicate
            .lemma
            .strip_suffix("する")
            .filter(|noun| is_plain && self.0.content.iter().any(|word| word == noun));
        let nouns = predicate.arguments.iter().rev().map(|argument| &argument.noun);
        let nouns = nouns.filter(|noun| noun.kind == NounKind::Common).take(NOUNS);
        [noun.unwrap_or(&predicate.printed)].into_iter().chain(nouns.map(|noun| noun.head.as_str()))
    }
}
