//! Groups bunsetsu into units: a noun with its particles, or a predicate with all its auxiliaries.

mod clausal;
mod nominal;

use std::ops::Range;

use tsugi_core::Case;

use super::{
    content, idiom,
    link::Link,
    noun::Role,
    token::{Token, Tokens},
};
use crate::{Attachment, Dependency, Marker, Noun, Predicate, Sentence};

/// The kinds of phrase that modify a bunsetsu.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dependents(u16);

impl Dependents {
    const TOPIC: u16 = 1 << 9;
    const GENITIVE: u16 = 1 << 10;
    const OTHER: u16 = 1 << 11;

    fn add(&mut self, role: Role) {
        self.0 |= match role {
            Role::Argument(Marker::Case(case)) => 1 << case as u8,
            Role::Argument(Marker::Topic | Marker::Focus) => Dependents::TOPIC,
            Role::Genitive => Dependents::GENITIVE,
            _ => Dependents::OTHER,
        };
    }

    pub fn has(self, case: Case) -> bool {
        self.0 >> case as u8 & 1 == 1
    }

    pub fn has_argument(self) -> bool {
        self.0 & (Dependents::GENITIVE - 1) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has_object(self) -> bool {
        self.has(Case::Wo) || self.has(Case::Ni) || self.has(Case::He)
    }

    fn has_subject(self) -> bool {
        self.has(Case::Ga) || self.0 & Dependents::TOPIC != 0
    }
}

pub(super) struct Unit {
    pub tokens: Range<usize>,
    /// Its noun, with the tokens of that noun. A predicate has one too if it is a copula or a verbal noun.
    pub noun: Option<(Noun, Range<usize>)>,
    pub role: Role,
    /// Its index among the predicates.
    pub predicate: Option<usize>,
    pub link: Link,
    /// Whether the predicate is made of a noun, so that の before it does not mark a subject.
    pub nominal: bool,
    pub unintended: bool,
    /// The bunsetsu that it modifies, and in the end the unit.
    pub head: Option<Attachment>,
}

impl Unit {
    fn new(tokens: Range<usize>) -> Unit {
        Unit {
            tokens,
            noun: None,
            role: Role::Other,
            predicate: None,
            link: Link::None,
            nominal: false,
            unintended: false,
            head: None,
        }
    }
}

/// The units of a sentence, whose predicates are added to `predicates` without their arguments.
pub(super) fn group(sentence: &Sentence, tokens: &Tokens, predicates: &mut Vec<Predicate>) -> Vec<Unit> {
    let count = sentence.bunsetsu.len();
    let mut dependents = vec![Dependents::default(); count];
    let mut grouper = Grouper { tokens, units: Vec::with_capacity(count), predicates };
    let mut at = 0;
    while at < tokens.len() {
        let mut unit = grouper.unit(at..tokens.bunsetsu_end(at), &dependents);
        at = unit.tokens.end;
        let last = tokens.before(at).bunsetsu;
        unit.head = if tokens.at(at).bunsetsu == last {
            Some(Attachment { index: last, dependency: Dependency::Ordinary, reliable: true })
        } else {
            sentence.bunsetsu[last].head.filter(|head| (last + 1..count).contains(&head.index))
        };
        if let Some(head) = unit.head {
            if head.dependency != Dependency::Ordinary && unit.role.case().is_none_or(|case| case == Case::To) {
                unit.role = Role::Other;
            }
            dependents[head.index].add(unit.role);
        }
        grouper.units.push(unit);
    }
    let mut units = grouper.units;
    let mut owners = vec![units.len(); count];
    for (index, unit) in units.iter().enumerate() {
        owners[tokens.at(unit.tokens.start).bunsetsu..=tokens.before(unit.tokens.end).bunsetsu].fill(index);
    }
    let count = units.len();
    for unit in &mut units {
        unit.head =
            unit.head.map(|head| Attachment { index: owners[head.index], ..head }).filter(|head| head.index < count);
    }
    units
}

struct Grouper<'t, 'a> {
    tokens: &'t Tokens<'a>,
    units: Vec<Unit>,
    predicates: &'t mut Vec<Predicate>,
}

impl Grouper<'_, '_> {
    /// The unit that starts with a bunsetsu. It may take the unit before it, and bunsetsu after it.
    fn unit(&mut self, range: Range<usize>, all: &[Dependents]) -> Unit {
        let tokens = self.tokens;
        let dependents = all[tokens.at(range.start).bunsetsu];
        let Some(word) = content::find(tokens, range.clone()) else {
            return self.noun_phrase(range, dependents);
        };
        let first = tokens.skip(range.start, Token::is_symbol).min(word);
        if let Some(particle) = idiom::compound_particle(tokens, word..range.end, dependents) {
            return self.compound_particle(range, word, particle, dependents);
        }
        if idiom::is_adverbial(tokens, first..range.end, dependents)
            || word > first && idiom::is_adverbial(tokens, word..range.end, dependents)
        {
            return Unit::new(range);
        }
        self.clause(range, word, all)
    }
}
