//! Dependencies between bunsetsu.
//!
//! Heads come after their modifiers and dependencies do not cross. So, going from the end of the sentence, a
//! bunsetsu can modify only the next one or an ancestor of it, and a network ranks those few.

use super::{
    network::{Features, Judge},
    preferences::{AFFINITIES, ANY, Preferences},
    register::LEVELS,
    token::{CATEGORIES, CHARACTERS, CLUSTERS, COMMON, FORMS, SHAPES, TAGS, Token, WORDS},
    unit::{MARKERS, Unit},
};
use crate::{Attachment, Dependency, Sentence, SubPos};

/// The width of the parser's network.
pub const WIDTH: usize = 128;
/// The types of dependency, by label.
pub const DEPENDENCIES: [Dependency; 4] =
    [Dependency::Ordinary, Dependency::Parallel, Dependency::Incomplete, Dependency::Apposition];
/// The nearest candidates, and the root, are all that is ranked, which keeps the time linear.
const NEAREST: usize = 9;

/// The open heads of a sentence that is parsed from its end: the root first, the nearest last.
#[derive(Default)]
pub(super) struct Chain(pub Vec<usize>);

impl Chain {
    /// The depth in the chain of a candidate, by nearness.
    #[inline(always)]
    pub fn depth(&self, rank: usize) -> usize {
        if rank < NEAREST { self.0.len() - 1 - rank } else { 0 }
    }

    #[inline(always)]
    pub fn candidates(&self) -> usize {
        self.0.len().min(NEAREST + 1)
    }

    /// Attaches a unit to the head at a depth, which closes those between them.
    #[inline(always)]
    pub fn attach(&mut self, unit: usize, depth: usize) {
        self.0.truncate(depth + 1);
        self.0.push(unit);
    }
}

/// Running counts over the units before one, whose differences tell what lies between two.
#[derive(Clone, Copy, Default)]
struct Before {
    commas: usize,
    predicates: usize,
    topics: usize,
    brackets: isize,
}

/// The modifiers that a unit has so far.
#[derive(Clone, Copy, Default)]
struct Modifiers {
    /// Their markers, the latest first.
    markers: [u16; 3],
    count: usize,
}

/// The buffers of the parser.
#[derive(Default)]
pub struct Parser {
    pub(super) units: Vec<Unit>,
    before: Vec<Before>,
    modifiers: Vec<Modifiers>,
    chain: Chain,
}

impl Parser {
    /// Summarises the bunsetsu of a sentence.
    #[inline(always)]
    pub(super) fn read(&mut self, tokens: &[Token], sentence: &Sentence) {
        self.units.clear();
        for bunsetsu in &sentence.bunsetsu {
            let words = match &sentence.phrases[bunsetsu.phrases.clone()] {
                [only] => only.words.clone(),
                [first, .., last] => first.words.start..last.words.end,
                [] => 0..0,
            };
            self.units.push(Unit::new(tokens, words));
        }
    }

    /// Gives each bunsetsu but the last its head.
    #[inline(always)]
    pub fn attach(
        &mut self,
        tokens: &[Token],
        register: usize,
        preferences: &Preferences,
        judge: &mut impl Judge,
        sentence: &mut Sentence,
    ) {
        self.read(tokens, sentence);
        let Some(root) = self.units.len().checked_sub(1).filter(|&root| root > 0) else { return };
        self.count_before();
        self.modifiers.clear();
        self.modifiers.resize(self.units.len(), Modifiers::default());
        self.chain.0.clear();
        self.chain.0.push(root);
        self.prefetch(root - 1, root, preferences);
        judge.begin();
        judge.describe(&Features::from_row(0));
        let mut head_rows = 0;
        for at in 1..=root {
            let features = self.as_head(tokens, at);
            head_rows = features.end();
            judge.describe(&features);
        }
        for at in (0..root).rev() {
            if let Some(before) = at.checked_sub(1) {
                let open = self.chain.0.iter().rev().take(NEAREST);
                open.chain([&at]).for_each(|&head| self.prefetch(before, head, preferences));
            }
            let mut question = self.as_modifier(tokens, at, head_rows);
            question.slot(register, LEVELS);
            judge.ask(at, &question);
            for rank in 0..self.chain.candidates() {
                let features = self.as_pair(at, rank, preferences, sentence, question.end());
                judge.offer(self.chain.0[self.chain.depth(rank)], &features);
            }
            let decision = judge.decide();
            let depth = self.chain.depth(decision.offer);
            let (index, dependency) = (self.chain.0[depth], DEPENDENCIES[decision.label]);
            sentence.bunsetsu[at].head = Some(Attachment { index, dependency, reliable: decision.sure });
            let Modifiers { markers: [latest, second, _], count } = self.modifiers[index];
            self.modifiers[index] = Modifiers { markers: [self.units[at].marker, latest, second], count: count + 1 };
            self.chain.attach(at, depth);
        }
    }

    #[inline(always)]
    fn preference_keys(&self, at: usize, head: usize) -> [[u32; 3]; 2] {
        let (unit, head) = (&self.units[at], &self.units[head]);
        [[unit.content.key, unit.link(), head.content.key], [ANY, unit.link(), head.content.key]]
    }

    /// The preferences are too many for the cache, so they are asked for a unit ahead.
    #[inline(always)]
    fn prefetch(&self, at: usize, head: usize, preferences: &Preferences) {
        for keys in self.preference_keys(at, head) {
            preferences.prefetch(keys);
        }
    }

    #[inline(always)]
    fn count_before(&mut self) {
        let mut before = Before::default();
        self.before.clear();
        self.before.push(before);
        for unit in &self.units {
            before.commas += usize::from(unit.has_comma);
            before.predicates += usize::from(unit.is_predicate);
            before.topics += usize::from(unit.ending.subpos == SubPos::副助詞);
            before.brackets += isize::from(unit.opened) - isize::from(unit.closed);
            self.before.push(before);
        }
    }

    /// The features of a unit itself, and of its neighbours.
    #[inline(always)]
    fn of_unit(&self, tokens: &[Token], at: usize, first_row: usize) -> Features {
        let outside = Unit::default();
        let unit = &self.units[at];
        let mut features = Features::from_row(first_row);
        features.slot(unit.content.id, WORDS);
        features.slot(unit.content.tag(), TAGS);
        features.slot(unit.content.cluster, CLUSTERS);
        features.slot(unit.content.category, CATEGORIES);
        features.slot(unit.content.shape, SHAPES);
        features.slot(unit.body.last_character, CHARACTERS);
        features.slot(unit.body.tag(), TAGS);
        features.slot(unit.body.form as usize, FORMS);
        features.slot(unit.ending.id, WORDS / 3);
        features.slot(unit.before_ending.id, COMMON);
        features.slot(unit.marker, MARKERS);
        features.slot(unit.symbol.id, COMMON);
        features.slot(unit.first.tag(), TAGS);
        features.flag(unit.has_comma);
        features.flag(unit.is_predicate);
        features.flag(unit.opened > 0);
        features.flag(unit.closed > 0);
        let after_content = tokens[unit.content_at..unit.words.end].iter().skip(1).take(4);
        features.bag(after_content.map(|token| token.id.into()), COMMON);
        let previous = self.units.get(at.wrapping_sub(1)).unwrap_or(&outside);
        features.slot(previous.marker, MARKERS);
        features.slot(previous.content.tag(), TAGS);
        let next = self.units.get(at + 1).unwrap_or(&outside);
        features.slot(next.marker, MARKERS);
        features.slot(next.content.tag(), TAGS);
        features.slot(next.content.id, COMMON);
        features
    }

    #[inline(always)]
    fn as_head(&self, tokens: &[Token], at: usize) -> Features {
        self.of_unit(tokens, at, 0)
    }

    #[inline(always)]
    fn as_modifier(&self, tokens: &[Token], at: usize, first_row: usize) -> Features {
        let mut features = self.of_unit(tokens, at, first_row);
        let root = &self.units[self.units.len() - 1];
        features.slot(at.min(3), 4);
        features.slot(self.before[at].topics.min(2), 3);
        features.slot(root.body.tag(), TAGS);
        features.slot(self.units.get(at.wrapping_sub(1)).map_or(0, |unit| unit.content.id), COMMON);
        features
    }

    #[inline(always)]
    fn as_pair(
        &self,
        at: usize,
        rank: usize,
        preferences: &Preferences,
        sentence: &Sentence,
        first_row: usize,
    ) -> Features {
        let outside = Unit::default();
        let depth = self.chain.depth(rank);
        let index = self.chain.0[depth];
        let (unit, head) = (&self.units[at], &self.units[index]);
        let (from, to) = (self.before[at + 1], self.before[index]);
        let mut features = Features::from_row(first_row);
        features.slot(distance(index - at), DISTANCES);
        features.slot(rank.min(4) * 4 + depth.min(3), 20);
        features.slot((to.commas - from.commas).min(3) * 4 + (to.predicates - from.predicates).min(3), 16);
        features.slot((to.topics - from.topics).min(2) * 3 + ((to.brackets - from.brackets).signum() + 1) as usize, 9);

        let modifiers = self.modifiers[index];
        let markers = &modifiers.markers[..modifiers.count.min(3)];
        features.bag(markers.iter().map(|&marker| marker.into()), MARKERS);
        features.flag(markers.iter().any(|marker| marker / 2 == unit.marker / 2));
        features.slot(sentence.bunsetsu[index].head.map_or(0, |head| head.dependency as usize + 1), 5);
        let nearer = self.chain.0.get(depth + 1).map_or(&outside, |&nearer| &self.units[nearer]);
        features.slot(nearer.marker, MARKERS);
        features.slot(nearer.content.tag(), TAGS);
        let further = self.chain.0.get(depth.wrapping_sub(1)).map_or(&outside, |&further| &self.units[further]);
        features.slot(further.marker, MARKERS);
        features.slot(further.content.tag(), TAGS);

        // Coordinated units resemble each other, and so do the units before them.
        let (a, b) = (&unit.content, &head.content);
        features.flag(a.key == b.key);
        features.flag(a.tag() == b.tag());
        features.flag(a.category == b.category && a.category != 0);
        features.flag(a.cluster == b.cluster && a.cluster != 0);
        features.flag(a.shape / 12 == b.shape / 12);
        features.flag(unit.body.last_character == head.body.last_character);
        features.flag(unit.first.key == head.first.key);
        features.flag(unit.marker / 2 == head.marker / 2);
        let previous = self.units.get(at.wrapping_sub(1)).unwrap_or(&outside);
        features.flag(previous.marker == self.units[index - 1].marker);
        features.flag(previous.content.key == self.units[index - 1].content.key);

        for keys in self.preference_keys(at, index) {
            features.slot(preferences.get(keys).affinity, AFFINITIES);
        }
        features
    }
}

pub(super) const DISTANCES: usize = 9;

#[inline(always)]
pub(super) fn distance(units: usize) -> usize {
    [0, 0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7].get(units).copied().unwrap_or(8)
}
