//! The suffixes and auxiliaries after a predicate's content word, however they were cut into phrases.

mod bound;
mod finite;
mod te;

use tsugi_core::Case;

use super::{
    inflect::{Class, Inflected},
    key::is,
    token::{Shape, Token, Tokens},
    unit::Dependents,
};
use crate::{Benefactive, Modality, Pos, Predicate, PredicateKind, Voice};

/// Says that a rule has read some words, so that the next one can be tried.
struct Read;

/// A predicate being read from left to right.
pub(super) struct Tail<'t, 'a> {
    pub tokens: &'t Tokens<'a>,
    dependents: &'t [Dependents],
    /// The first token not yet read.
    pub at: usize,
    /// The form of the last word read.
    pub shape: Shape,
    pub predicate: Predicate,
    /// With voice and the potential. Negation is added last, as later auxiliaries can cancel it.
    printed: Inflected,
    lemma: Inflected,
    /// Whether the last word read is part of `printed`, and not an auxiliary.
    pub lexical: bool,
    /// Whether it has お or ご, so that する, になる and ください after it are mere courtesy.
    pub honorific: bool,
    /// Whether it has てしまう, which shows that it was not meant.
    pub unintended: bool,
    /// Whether the next negation belongs to an auxiliary, as in かもしれない.
    absorbs_negation: bool,
}

impl<'t, 'a> Tail<'t, 'a> {
    /// Starts after a content word that ends before `at`.
    pub fn new(tokens: &'t Tokens<'a>, dependents: &'t [Dependents], at: usize, word: Inflected) -> Self {
        Tail {
            tokens,
            dependents,
            at,
            shape: tokens.before(at).shape,
            predicate: Predicate::default(),
            printed: word.clone(),
            lemma: word,
            lexical: true,
            honorific: false,
            unintended: false,
            absorbs_negation: false,
        }
    }

    pub fn peek(&self, ahead: usize) -> &'t Token<'a> {
        self.tokens.at(self.at + ahead)
    }

    pub fn last(&self) -> &'t Token<'a> {
        self.tokens.before(self.at)
    }

    /// Reads as far as the predicate goes.
    pub fn read(&mut self, dependents: Dependents) {
        while !self.peek(0).is_symbol() && self.step().is_some() {}
        match self.shape {
            Shape::Imperative => self.predicate.modality = Modality::Request,
            Shape::Volitional if !is!(self.last(), "ある") => self.predicate.modality = Modality::Wish,
            // 行かなきゃ and 行かないと leave out their いけない.
            Shape::Conditional | Shape::Plain if self.predicate.negated && self.is_elliptical() => {
                self.predicate.negated = false;
                self.predicate.modality = Modality::Request;
            }
            _ => {}
        }
        let predicate = &mut self.predicate;
        predicate.past |= self.shape == Shape::Past;
        // られる on a vowel-stem verb is mostly potential where it is negated or keeps its object.
        let keeps_object = dependents.has(Case::Wo) && !dependents.has(Case::Ni) && !predicate.past;
        if predicate.voice == Voice::Passive
            && matches!(self.lemma.class, Class::Vowel | Class::Kuru)
            && !predicate.progressive
            && (predicate.negated || keeps_object && self.shape == Shape::Plain)
        {
            (predicate.voice, predicate.potential) = (Voice::Active, true);
        }
    }

    pub fn finish(self, dependents: Dependents) -> Predicate {
        let Tail { mut predicate, mut printed, lemma, .. } = self;
        // Nobody is gone or lived by somebody, and a question to a listener's face is polite and not passive.
        let is_polite = is!(&*lemma.text, "行く 住む 帰る 戻る 亡くなる いる")
            || predicate.modality == Modality::Question && dependents.has(Case::Wo);
        if predicate.voice == Voice::Passive && is_polite {
            (predicate.voice, printed) = (Voice::Active, lemma.clone());
        }
        if predicate.negated && printed.text == "ない" {
            predicate.negated = false;
            printed = Inflected { text: "ある".into(), class: Class::Consonant };
        }
        if predicate.kind == PredicateKind::Verb && !printed.is_verb() {
            predicate.kind = PredicateKind::Adjective;
        }
        predicate.frame_word = printed.text.clone();
        if predicate.negated {
            printed.negate();
        }
        Predicate { printed: printed.text, lemma: lemma.text, ..predicate }
    }

    pub fn is_adjective(&self) -> bool {
        !self.printed.is_verb()
    }

    pub fn lemma(&self) -> &str {
        &self.lemma.text
    }

    pub fn make_potential(&mut self) {
        let has_none = self.predicate.negated || is!(self.lemma(), "ある 分かる 知る できる 見える 聞こえる");
        if !self.predicate.potential && self.predicate.voice != Voice::Passive && self.printed.is_verb() && !has_none {
            self.printed.make_potential();
            self.predicate.potential = true;
        }
    }

    pub fn receive(&mut self) {
        // させていただく is a humble way to say that one does something oneself.
        if self.predicate.voice == Voice::Causative {
            self.predicate.voice = Voice::Active;
            self.printed = self.lemma.clone();
        } else if self.printed.is_verb() {
            self.predicate.benefactive = Benefactive::Morau;
            self.printed.join_with("もらう");
            self.printed.class = Class::Consonant;
        }
    }

    fn is_elliptical(&self) -> bool {
        let has_to = self.shape == Shape::Plain && is!(self.peek(0), "と");
        let ends = |token: &Token| token.is_symbol() || token.pos == Pos::判定詞 || is!(token, "ね な なあ よ");
        (has_to || self.shape == Shape::Conditional)
            && self.tokens.skip(self.at + usize::from(has_to), ends) == self.tokens.len()
    }

    fn step(&mut self) -> Option<Read> {
        self.predicate.past |= self.shape == Shape::Past;
        match self.shape {
            Shape::Te | Shape::Tewa => self.after_te(),
            Shape::Tari => is!(self.peek(self.focus(0)), "する").then(|| self.skip(self.focus(0) + 1)),
            Shape::Conditional => self.after_condition(0),
            Shape::Volitional => self.after_volitional(),
            // A potential verb that the lexicon lacks is tagged as the imperative that looks like its stem.
            Shape::Imperative
                if self.lexical
                    && self.printed.class == Class::Consonant
                    && is!(self.peek(0), "ない ぬ ます")
                    && !self.last().surface.ends_with('い') =>
            {
                self.make_potential();
                self.after_bound()
            }
            Shape::Imperative => is!(self.peek(0), "ます").then(|| self.skip(1)),
            shape if shape.is_finite() => self.after_finite(),
            _ => self.after_bound().or_else(|| (self.last().pos == Pos::助動詞).then(|| self.after_finite())?),
        }
    }

    /// Reads words that add nothing to what is printed.
    fn skip(&mut self, count: usize) -> Read {
        self.at += count;
        self.lexical = false;
        self.shape = match self.last().shape {
            Shape::Uninflected => Shape::Plain,
            shape => shape,
        };
        Read
    }

    /// Reads words that give a modality.
    fn modal(&mut self, count: usize, modality: Modality) -> Read {
        self.predicate.modality = modality;
        self.skip(count)
    }

    /// Reads up to a word that is negative by convention, whether the tagger left its ない on or cut it off.
    fn skip_negative(&mut self, count: usize) -> Read {
        self.skip(count);
        self.absorbs_negation = self.last().is_verb();
        Read
    }

    fn negate(&mut self, count: usize) -> Read {
        self.predicate.negated ^= !std::mem::take(&mut self.absorbs_negation);
        self.skip(count)
    }

    /// The place after any は or も at a place ahead.
    fn focus(&self, ahead: usize) -> usize {
        ahead + usize::from(self.peek(ahead).is_particle() && is!(self.peek(ahead), "は も さえ ばかり など"))
    }
}
