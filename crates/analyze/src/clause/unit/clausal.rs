//! Units that a verb, an adjective or the copula heads.

use std::ops::Range;

use compact_str::format_compact;
use tsugi_core::{Case, Relation};

use super::{Dependents, Grouper, Unit};
use crate::{
    Conjugation, Marker, Modality, NounKind, Pos, PredicateKind, SubPos,
    clause::{
        content, idiom,
        inflect::{Class, Inflected},
        key::is,
        link::{self, Evidence, Link},
        noun::{self, Role},
        tail::Tail,
        token::{Shape, Token, Tokens},
    },
};

/// The word that a predicate is built on.
struct Core {
    word: Inflected,
    is_potential: bool,
    /// The token at which its text starts.
    start: usize,
    phrase: usize,
    kind: PredicateKind,
}

impl Grouper<'_, '_> {
    /// The unit of a bunsetsu whose first conjugating word is at `word`.
    pub(super) fn clause(&mut self, range: Range<usize>, word: usize, all: &[Dependents]) -> Unit {
        let tokens = self.tokens;
        let (token, dependents) = (tokens.at(word), all[tokens.at(word).bunsetsu]);
        if is_case_particle(tokens, word, dependents) {
            return self.noun_phrase(range, dependents);
        }
        let mut prefix = noun::find(tokens, range.start..word);
        if token.is_verb() || token.is_adjective() {
            if tokens.before(word).is_particle() {
                prefix = word..word;
            }
            // A suffix needs the word before it, whatever that was tagged as: 絶対的だ.
            if prefix.is_empty()
                && token.subpos == SubPos::形容詞性名詞接尾辞
                && word > range.start
                && !tokens.before(word).is_symbol()
            {
                prefix = word - 1..word;
            }
            let is_rest_separate = prefix.is_empty() && tokens.skip(range.start, Token::is_symbol) < word;
            if is_rest_separate || !prefix.is_empty() && is_separate(tokens.before(prefix.end), token) {
                return self.noun_phrase(range.start..word, dependents);
            }
        }
        let mut unit = Unit::new(range);
        let Some(core) = self.core(&mut unit, prefix.clone(), word, dependents) else {
            return unit;
        };
        let mut tail = Tail::new(tokens, all, word + 1, core.word);
        tail.honorific = prefix.len() == 1 && tokens.at(prefix.start).is_honorific_prefix();
        (tail.predicate.kind, tail.predicate.phrase) = (core.kind, core.phrase);
        if core.is_potential {
            tail.make_potential();
        } else if !prefix.is_empty() && is!(token, "いただく 頂く") {
            tail.receive();
        }
        tail.read(dependents);
        tail.predicate.bytes = tokens.bytes(core.start..tail.at);
        let is_event = !is_modifier(&tail, dependents);
        let link = link::read(&mut tail, dependents);
        unit.tokens.end = tokens.bunsetsu_end(tail.at - 1);
        if is_event {
            (unit.link, unit.unintended, unit.predicate) = (link, tail.unintended, Some(self.predicates.len()));
            read_ending(&mut tail, &mut unit);
            self.predicates.push(tail.finish(dependents));
        }
        unit
    }

    fn core(&mut self, unit: &mut Unit, prefix: Range<usize>, at: usize, dependents: Dependents) -> Option<Core> {
        let tokens = self.tokens;
        let (token, words) = (tokens.at(at), tokens.slice(prefix.clone()));
        let (word, is_potential) = content::dictionary_form(token);
        let start = if prefix.is_empty() { at } else { prefix.start };
        let mut core = Core { word, is_potential, start, phrase: token.phrase, kind: PredicateKind::Verb };
        if !token.is_verb() && !token.is_adjective() {
            let noun = noun::read(tokens, prefix.clone(), !dependents.is_empty())?;
            let mut named = noun.clone();
            noun::name_time(&mut named, words);
            core.word = Inflected { text: named.compound + "だ", class: Class::NaAdjective };
            (core.kind, core.phrase, unit.nominal) = (PredicateKind::Copula, noun.phrase, true);
            unit.noun = Some((noun, prefix));
        } else if supports_noun(token) && words.iter().any(|token| token.pos != Pos::接頭辞) {
            core.word = content::verbal_noun(words);
            core.phrase = tokens.before(prefix.end).phrase;
            core.is_potential = is!(token, "できる 出来る いただける 頂ける");
        } else if is!(token, "願う") && tokens.before(at).is_honorific_prefix() {
            core.word = Inflected { text: "お願いする".into(), class: Class::Suru };
        } else if words.is_empty() && is_scrap(token) || is_guessed(words, token) {
            return None;
        } else if !words.is_empty() {
            core.word.text = content::prefixed(words, &core.word.text);
        } else if let Some(complement) = self.complement(at, &mut core, dependents) {
            core.start = tokens.skip(complement.tokens.start, Token::is_symbol);
            (unit.tokens.start, unit.nominal) = (complement.tokens.start, complement.nominal);
        } else if token.surface.starts_with("行っ")
            && core.word.text == "行う"
            && !dependents.has(Case::Wo)
            && dependents.has_object()
        {
            // The two verbs look alike in this form, and only 行く has a goal and no object.
            core.word = Inflected { text: "行く".into(), class: Class::Iku };
        }
        Some(core)
    }

    /// Takes the unit before a predicate into it, where the two are one word: 気が付く, 勉強をする, ゆっくりする.
    fn complement(&mut self, at: usize, core: &mut Core, dependents: Dependents) -> Option<Unit> {
        let tokens = self.tokens;
        let (token, before) = (tokens.at(at), self.units.last_mut()?);
        if before.predicate.is_some() || tokens.before(at).is_symbol() {
            return None;
        }
        let is_suru = core.word.text == "する";
        let Some((noun, words)) = &before.noun else {
            core.word =
                mimetic_verb(tokens, before.tokens.clone()).filter(|_| is_suru || core.word.text == "できる")?;
            core.is_potential = !is_suru;
            return self.units.pop();
        };
        let compound = tokens.slice(words.clone());
        let is_verbal = tokens.before(words.end).subpos == SubPos::サ変名詞 && noun.kind == NounKind::Common;
        let is_one_verb = match before.role {
            Role::Other => return None,
            Role::Argument(Marker::Case(Case::Ni)) => {
                core.word.text == "なる"
                    && (compound[0].is_honorific_prefix()
                        && (is_verbal && noun.compound != "世話" || content::honorific_verb(compound).is_some())
                        || is!(&*noun.compound, "覧 ご覧 御覧"))
            }
            // A noun of one kanji keeps its を: 蓋をする.
            Role::Argument(Marker::Case(case)) => {
                is_suru && is_verbal && case == Case::Wo && compound[compound.len() - 1].surface.len() > 3
            }
            Role::Argument(_) => is_suru && is_verbal && !dependents.has(Case::Wo),
            Role::Genitive => false,
        };
        if words.len() == 1 && words.end == at && content::starts_compound(&compound[0], token) {
            core.word.text = format_compact!("{}{}", compound[0].surface, core.word.text);
        } else if is_one_verb {
            core.word = content::verbal_noun(compound);
            before.nominal = true;
        } else {
            let (name, case) = (compound[0].spelling(), before.role.case());
            let is_free = words.len() == 1 && (!noun.modified || name == "気" && case != Some(Case::Ni));
            let (case, verb) = idiom::set_phrase(name, case, token).filter(|_| is_free)?;
            core.word = Inflected::new(&format_compact!("{name}{}{verb}", case.particle()), token.word.conjugation);
            core.is_potential = false;
        }
        self.units.pop()
    }
}

/// Reads what is left of a predicate's bunsetsu: a question, a reason, or a noun that makes it an argument.
fn read_ending(tail: &mut Tail, unit: &mut Unit) {
    let rest = tail.tokens.slice(tail.at..unit.tokens.end);
    if rest.iter().any(|token| is!(token, "か かしら っけ かい ？ ?"))
        && matches!(unit.link, Link::None | Link::Quote | Link::Relative)
    {
        // 行きませんか invites, and denies nothing.
        tail.predicate.negated &= !is!(tail.last(), "ぬ");
        tail.predicate.modality = Modality::Question;
    } else if tail.lemma() == "お願いする" && !tail.predicate.past {
        tail.predicate.modality = Modality::Request;
    }
    match rest {
        [kara, copula, ..] if tail.shape.is_finite() && is!(kara, "から") && copula.pos == Pos::判定詞 => {
            unit.link = Link::Forward(Relation::Cause, Evidence::Strong);
        }
        [formal, particles @ ..] if formal.is_nominal() && unit.link == Link::Relative => {
            let words = tail.at..tail.at + 1;
            (unit.link, unit.role) = (Link::None, Role::of(particles));
            unit.noun = noun::read(tail.tokens, words.clone(), true).map(|noun| (noun, words));
        }
        _ => {}
    }
}

/// Whether a predicate only modifies the next word, as in 早く走る and 煮込みハンバーグ.
fn is_modifier(tail: &Tail, dependents: Dependents) -> bool {
    let next = tail.peek(0);
    match tail.shape {
        Shape::Continuative if tail.is_adjective() && !tail.last().is_verb() => {
            !is!(tail.last(), "のだ んだ") && !dependents.has_subject()
        }
        Shape::Continuative | Shape::Irrealis => {
            tail.lexical && dependents.is_empty() && next.is_nominal() && !is!(next, "次第")
        }
        Shape::Stem => tail.lexical && !next.is_symbol() && next.subpos != SubPos::終助詞,
        _ => false,
    }
}

/// Whether a で that was tagged as the copula has neither a subject nor a pause, and so marks a case.
fn is_case_particle(tokens: &Tokens, at: usize, dependents: Dependents) -> bool {
    let next = tokens.at(at + 1);
    let after = tokens.at(tokens.skip(at + 1, Token::is_particle));
    tokens.at(at).pos == Pos::判定詞
        && tokens.at(at).surface == "で"
        && !is!(after, "ない 無い ある 有る ござる ございます")
        && (next.is_particle() || !next.is_symbol() && !dependents.has_subject())
}

/// Whether a word can only be the piece of an interjection or of an ending that the tagger does not know.
fn is_scrap(word: &Token) -> bool {
    word.word.lemma.len() <= 3
        || is!(word, "そう おおう むう たる ける せる れる られる ます まする たい")
        || word.pos == Pos::接尾辞 && word.shape == Shape::Stem
}

/// Whether a verb makes a verb of the noun before it.
fn supports_noun(verb: &Token) -> bool {
    is!(verb, "する できる 出来る いたす 致す なさる 下さる くださる いただく 頂く いただける 頂ける 申し上げる")
}

/// Whether a noun is an argument with no particle that shares the predicate's bunsetsu, as in ご飯食べる.
fn is_separate(noun: &Token, word: &Token) -> bool {
    if noun.pos == Pos::接頭辞 || content::starts_compound(noun, word) || !matches!(word.pos, Pos::動詞 | Pos::形容詞)
    {
        return false;
    }
    if supports_noun(word) {
        let is_thing = noun.subpos == SubPos::普通名詞 && noun.word.categories.0 != 0;
        return is_thing && is!(word, "できる 出来る")
            || matches!(noun.subpos, SubPos::時相名詞 | SubPos::名詞形態指示詞);
    }
    word.is_verb() || noun.phrase != word.phrase && !is!(word, "深い 強い 不足だ 可能だ 不可能だ")
}

/// The verb that an adverb of manner makes with する: ゆっくりする, どきどきする, ほっとする.
fn mimetic_verb(tokens: &Tokens, range: Range<usize>) -> Option<Inflected> {
    let has_to = is!(tokens.before(range.end), "と") && range.len() > 1;
    let adverb = tokens.before(range.end - usize::from(has_to));
    let text = adverb.surface;
    let (front, back) = text.split_at(text.floor_char_boundary(text.len() / 2));
    let is_mimetic = adverb.pos == Pos::副詞
        && text.starts_with(|c| c < '一')
        && (front == back || text.ends_with(['り', 'リ', 'と', 'ッ', 'っ']) || has_to)
        && !is!(
            adverb,
            "あまり あんまり やはり やっぱり かなり いきなり つまり ちょっと もっと ずっと きっと やっと わざと もともと いろいろ \
            ときどき たまたま なかなか そろそろ わざわざ だんだん どんどん ますます しばしば たびたび いよいよ とうとう なんと"
        );
    let particle = if has_to && text.chars().count() < 4 { "と" } else { "" };
    (is_mimetic || adverb.word.conjugation == Conjugation::タル形容詞)
        .then(|| Inflected { text: format_compact!("{}{particle}する", adverb.surface), class: Class::Suru })
}

/// Whether a verb that the lexicon lacks has been pieced together from a kanji and an ending, as 嗤った is. Its
/// dictionary form cannot be told, unlike that of ググった.
fn is_guessed(stem: &[Token], ending: &Token) -> bool {
    ending.pos == Pos::接尾辞
        && is!(ending, "う る")
        && stem.last().is_some_and(|last| !last.surface.ends_with(|c| matches!(c, 'ァ'..='ー')))
}
