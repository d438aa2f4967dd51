//! Units that a noun heads, among them verbal nouns that stand for a clause.

use std::ops::Range;

use tsugi_core::{Case, Relation};

use super::{Dependents, Grouper, Unit};
use crate::{
    Pos, Predicate, PredicateKind, SubPos,
    clause::{
        content,
        idiom::Particle,
        key::is,
        link::{self, Evidence, Link},
        noun::{self, Role},
        token::Token,
    },
};

const CAUSE: Link = Link::Forward(Relation::Cause, Evidence::Strong);

impl Grouper<'_, '_> {
    pub(super) fn noun_phrase(&mut self, range: Range<usize>, dependents: Dependents) -> Unit {
        let tokens = self.tokens;
        let words = noun::find(tokens, range.clone());
        let mut unit = Unit::new(range.clone());
        let Some(noun) = noun::read(tokens, words.clone(), !dependents.is_empty()) else {
            return unit;
        };
        let is_function_word = |token: &Token| token.is_symbol() || token.is_particle() || token.pos == Pos::判定詞;
        let particles = tokens.skip_back(words.end..range.end, is_function_word);
        unit.role = Role::of(tokens.slice(particles..range.end));
        unit.noun = Some((noun, words.clone()));
        self.verbal_noun_clause(&mut unit, words.clone(), dependents);
        // 箱の中に入れる is 箱に入れる.
        if words.len() == 1
            && matches!(unit.role.case(), Some(Case::Ni | Case::De | Case::Wo | Case::He | Case::Kara))
            && is!(tokens.at(words.start), "中 なか 上 うえ 方 ほう こと 事")
            && let Some(owner) = self.units.pop_if(|before| before.role == Role::Genitive && before.predicate.is_none())
        {
            unit.tokens.start = owner.tokens.start;
            unit.noun = owner.noun;
        }
        unit
    }

    /// Makes a clause of a verbal noun that has case-marked arguments or a word that relates it to another event.
    fn verbal_noun_clause(&mut self, unit: &mut Unit, words: Range<usize>, dependents: Dependents) {
        let tokens = self.tokens;
        let (last, next, end) = (tokens.before(words.end), tokens.at(words.end), unit.tokens.end);
        let is_verbal = |token: &Token| token.subpos == SubPos::サ変名詞 || is!(token, "化");
        let link_at = |verbal: &Token, at| {
            link::after_verbal_noun(verbal, tokens.at(at), tokens.at(at + 1))
                .filter(|_| link::adverbial_end(tokens, at).is_some())
        };
        if words.len() > 1
            && is_verbal(tokens.before(words.end - 1))
            && let Some(link) = link_at(tokens.before(words.end - 1), words.end - 1)
        {
            unit.role = Role::Other;
            self.add_verbal_noun(unit, words.start..words.end - 1, link);
        } else if !is_verbal(last) {
        } else if unit.role == Role::Genitive
            && let Some(link) = link_at(last, end)
        {
            (unit.role, unit.tokens.end) = (Role::Other, tokens.bunsetsu_end(end));
            self.add_verbal_noun(unit, words, link);
        } else if unit.role.case() == Some(Case::De)
            && link::is_happening(last)
            && !tokens.at(words.end + 1).is_particle()
        {
            unit.role = Role::Other;
            self.add_verbal_noun(unit, words, CAUSE);
        } else if next.is_symbol()
            && words.end + 1 >= end
            && (dependents.has_object() || dependents.has(Case::Ga) || dependents.has(Case::De))
        {
            unit.role = Role::Other;
            self.add_verbal_noun(
                unit,
                words,
                if next.subpos == SubPos::読点 { Link::Continuative } else { Link::None },
            );
        }
    }

    fn add_verbal_noun(&mut self, unit: &mut Unit, words: Range<usize>, link: Link) {
        let printed = content::verbal_noun(self.tokens.slice(words.clone())).text;
        (unit.link, unit.nominal, unit.predicate) = (link, true, Some(self.predicates.len()));
        self.predicates.push(Predicate {
            phrase: self.tokens.before(words.end).phrase,
            bytes: self.tokens.bytes(words),
            frame_word: printed.clone(),
            lemma: printed.clone(),
            printed,
            kind: PredicateKind::VerbalNoun,
            ..Predicate::default()
        });
    }

    /// Joins a compound particle, whose verb is at `word`, to the phrase before it, which is then no argument.
    pub(super) fn compound_particle(
        &mut self,
        range: Range<usize>,
        word: usize,
        particle: Particle,
        dependents: Dependents,
    ) -> Unit {
        let before =
            if word > range.start { Some(self.noun_phrase(range.start..word, dependents)) } else { self.units.pop() };
        let mut unit = before.unwrap_or_else(|| Unit::new(range.clone()));
        match (particle, &unit.noun, unit.predicate) {
            (Particle::Cause, _, Some(_)) => unit.link = CAUSE,
            (Particle::Cause, Some((_, words)), None) if link::is_happening(self.tokens.before(words.end)) => {
                let words = words.clone();
                self.add_verbal_noun(&mut unit, words, CAUSE);
            }
            _ if matches!(unit.link, Link::To | Link::Quote) => unit.link = Link::Quote,
            _ => unit.link = Link::None,
        }
        (unit.role, unit.tokens.end) = (Role::Other, range.end.max(unit.tokens.end));
        unit
    }
}
