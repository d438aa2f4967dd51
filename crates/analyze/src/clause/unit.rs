//! Groups bunsetsu into units: a noun with its particles, or a predicate with all its auxiliaries.

use std::ops::Range;

use compact_str::format_compact;
use tsugi_core::{Case, Relation};

use super::{
    content,
    idiom::{self, Particle},
    inflect::{Class, Inflected},
    key::is,
    link::{self, Evidence, Link},
    noun::{self, Role},
    tail::Tail,
    token::{Shape, Token, Tokens},
};
use crate::{
    Attachment, Dependency, Marker, Modality, Noun, NounKind, Pos, Predicate, PredicateKind,
    Sentence, SubPos,
};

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
pub(super) fn group(
    sentence: &Sentence,
    tokens: &Tokens,
    predicates: &mut Vec<Predicate>,
) -> Vec<Unit> {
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
            if head.dependency != Dependency::Ordinary
                && unit.role.case().is_none_or(|case| case == Case::To)
            {
                unit.role = Role::Other;
            }
            dependents[head.index].add(unit.role);
        }
        grouper.units.push(unit);
    }
    let mut units = grouper.units;
    let mut owners = vec![units.len(); count];
    for (index, unit) in units.iter().enumerate() {
        owners[tokens.at(unit.tokens.start).bunsetsu..=tokens.before(unit.tokens.end).bunsetsu]
            .fill(index);
    }
    let count = units.len();
    for unit in &mut units {
        unit.head = unit
            .head
            .map(|head| Attachment { index: owners[head.index], ..head })
            .filter(|head| head.index < count);
    }
    units
}

struct Grouper<'t, 'a> {
    tokens: &'t Tokens<'a>,
    units: Vec<Unit>,
    predicates: &'t mut Vec<Predicate>,
}

impl<'t, 'a> Grouper<'t, 'a> {
    /// The unit that starts with a bunsetsu. It may take the unit before it, and bunsetsu after it.
    fn unit(&mut self, range: Range<usize>, all: &[Dependents]) -> Unit {
        let tokens = self.tokens;
        let dependents = all[tokens.at(range.start).bunsetsu];
        let Some(word) = content::find(tokens, range.clone()) else {
            return self.noun_phrase(range, dependents);
        };
        let first = tokens.skip(range.start, Token::is_symbol).min(word);
        if let Some(particle) = idiom::compound_particle(tokens, word..range.end, dependents) {
            return self.compound_particle(range, particle);
        }
        if idiom::is_adverbial(tokens, first..range.end, dependents)
            || word > first && idiom::is_adverbial(tokens, word..range.end, dependents)
        {
            return Unit::new(range);
        }
        self.clause(range, word, all)
    }

    fn noun_phrase(&mut self, range: Range<usize>, dependents: Dependents) -> Unit {
        let tokens = self.tokens;
        let words = noun::find(tokens, range.clone());
        let mut unit = Unit::new(range.clone());
        let Some(noun) = noun::read(tokens, words.clone(), dependents.0 != 0) else { return unit };
        let particles = tokens.skip_back(words.end..range.end, |token| {
            token.is_symbol() || token.is_particle() || token.pos == Pos::判定詞
        });
        unit.role = Role::of(tokens.slice(particles..range.end));
        unit.noun = Some((noun, words.clone()));
        self.verbal_noun_clause(&mut unit, words.clone(), dependents);
        // 箱の中に入れる is 箱に入れる.
        if words.len() == 1
            && matches!(
                unit.role.case(),
                Some(Case::Ni | Case::De | Case::Wo | Case::He | Case::Kara)
            )
            && is!(tokens.at(words.start), "中 なか 上 うえ 方 ほう こと 事")
            && let Some(owner) = self
                .units
                .pop_if(|before| before.role == Role::Genitive && before.predicate.is_none())
        {
            unit.tokens.start = owner.tokens.start;
            unit.noun = owner.noun;
        }
        unit
    }

    /// Makes a clause of a verbal noun that has case-marked arguments or a word that relates it to another event.
    fn verbal_noun_clause(&mut self, unit: &mut Unit, words: Range<usize>, dependents: Dependents) {
        let tokens = self.tokens;
        let (last, next) = (tokens.before(words.end), tokens.at(words.end));
        let is_verbal = |token: &Token| token.subpos == SubPos::サ変名詞 || is!(token, "化");
        let is_adverbial = |noun| link::adverbial_end(tokens, noun).is_some();
        let (end, link) = if words.len() > 1
            && is_verbal(tokens.before(words.end - 1))
            && is_adverbial(words.end - 1)
            && let Some(link) = link::after_verbal_noun(last, next)
        {
            (words.end - 1, link)
        } else if !is_verbal(last) {
            return;
        } else if unit.role == Role::Genitive
            && is_adverbial(unit.tokens.end)
            && let word = tokens.at(unit.tokens.end)
            && let Some(link) = link::after_verbal_noun(word, tokens.at(unit.tokens.end + 1))
                .or_else(|| {
                    (is!(word, "ため 為") && link::is_happening(last))
                        .then_some(Link::Forward(Relation::Cause, Evidence::Strong))
                })
        {
            unit.tokens.end = tokens.bunsetsu_end(unit.tokens.end);
            (words.end, link)
        } else if unit.role.case() == Some(Case::De)
            && link::is_happening(last)
            && !tokens.at(words.end + 1).is_particle()
        {
            (words.end, Link::Forward(Relation::Cause, Evidence::Strong))
        } else if next.is_symbol()
            && words.end + 1 >= unit.tokens.end
            && (dependents.has_object() || dependents.has(Case::Ga) || dependents.has(Case::De))
        {
            (words.end, if next.subpos == SubPos::読点 { Link::Continuative } else { Link::None })
        } else {
            return;
        };
        if unit.role.case() != Some(Case::De) || end < words.end || unit.tokens.end > words.end + 2
        {
            unit.role = Role::Other;
        }
        self.add_verbal_noun(unit, words.start..end, link);
    }

    fn add_verbal_noun(&mut self, unit: &mut Unit, words: Range<usize>, link: Link) {
        unit.link = link;
        unit.nominal = true;
        unit.predicate = Some(self.predicates.len());
        self.predicates.push(verbal_noun(self.tokens, words));
    }

    /// Joins a compound particle to the unit before it, which is then no argument.
    fn compound_particle(&mut self, range: Range<usize>, particle: Particle) -> Unit {
        let starts_bunsetsu = !self.tokens.at(range.start).is_nominal();
        let Some(mut unit) = self.units.pop_if(|_| starts_bunsetsu) else {
            return Unit::new(range);
        };
        let cause = Link::Forward(Relation::Cause, Evidence::Strong);
        unit.link = match (particle, &unit.noun, unit.predicate) {
            (Particle::Cause, _, Some(_)) => cause,
            (Particle::Cause, Some((_, words)), None)
                if link::is_happening(self.tokens.before(words.end)) =>
            {
                let words = words.clone();
                self.add_verbal_noun(&mut unit, words, cause);
                cause
            }
            _ if unit.link == Link::To || unit.link == Link::Quote => Link::Quote,
            _ => Link::None,
        };
        unit.tokens.end = range.end;
        unit.role = Role::Other;
        unit
    }

    fn clause(&mut self, range: Range<usize>, word: usize, all: &[Dependents]) -> Unit {
        let tokens = self.tokens;
        let token = tokens.at(word);
        let dependents = all[token.bunsetsu];
        let mut unit = Unit::new(range.clone());
        let prefix = if tokens.before(word).is_particle() {
            word..word
        } else {
            noun::find(tokens, range.start..word)
        };
        let stands_apart =
            tokens.before(word).is_particle() && word > range.start && token.pos != Pos::判定詞
                || !prefix.is_empty() && is_separate(tokens.before(prefix.end), token);
        if stands_apart {
            return self.noun_phrase(range.start..word, dependents);
        }
        let Some((mut tail, start)) = self.content_word(&mut unit, prefix, word, all) else {
            return unit;
        };
        tail.read(dependents);
        let end = tail.at;
        unit.link = link::read(&mut tail, dependents);
        unit.tokens.end = tokens.bunsetsu_end(tail.at - 1);
        let rest = tokens.slice(tail.at..unit.tokens.end);
        if tail.is_adjective()
            && tail.shape == Shape::Continuative
            && !is!(tail.last(), "のだ んだ")
            && !dependents.has_subject()
            || tail.shape == Shape::Stem
                && tail.lexical
                && tail.at < tokens.len()
                && !tail.peek(0).is_symbol()
                && tail.peek(0).subpos != SubPos::終助詞
        {
            unit.link = Link::None;
            return unit;
        }
        if rest.iter().any(|token| is!(token, "か かしら っけ かい ？ ?"))
            && matches!(unit.link, Link::None | Link::Quote)
        {
            // 行きませんか invites, and denies nothing.
            tail.predicate.negated &= !is!(tail.last(), "ぬ");
            tail.predicate.modality = Modality::Question;
        }
        if tail.shape.is_finite()
            && rest.first().is_some_and(|token| is!(token, "から"))
            && rest.get(1).is_some_and(|token| token.pos == Pos::判定詞)
        {
            unit.link = Link::Forward(Relation::Cause, Evidence::Strong);
        }
        // A clause made a noun by こと or の fills a case of the next predicate.
        if rest.first().is_some_and(|token| token.is_nominal()) && unit.link == Link::Relative {
            unit.link = Link::None;
            unit.role = Role::of(&rest[1..]);
            unit.noun = noun::read(tokens, tail.at..tail.at + 1, true)
                .map(|noun| (noun, tail.at..tail.at + 1));
        }
        unit.unintended = tail.unintended;
        let mut predicate = tail.finish();
        predicate.bytes = tokens.bytes(start..end);
        unit.predicate = Some(self.predicates.len());
        self.predicates.push(predicate);
        unit
    }

    /// Starts a predicate, and gives the token at which its text starts.
    fn content_word<'d>(
        &mut self,
        unit: &mut Unit,
        prefix: Range<usize>,
        word: usize,
        all: &'d [Dependents],
    ) -> Option<(Tail<'d, 'a>, usize)>
    where
        't: 'd,
    {
        let tokens = self.tokens;
        let token = tokens.at(word);
        let words = tokens.slice(prefix.clone());
        let is_honorific = words.iter().any(Token::is_honorific_prefix);
        let has_noun = words.iter().any(|token| token.pos != Pos::接頭辞);
        let mut start = if prefix.is_empty() { word } else { prefix.start };
        let mut phrase = token.phrase;
        let (mut inflected, mut is_potential) = content::dictionary_form(token);
        let mut kind = PredicateKind::Verb;
        if !token.is_verb() && !token.is_adjective() {
            let noun = noun::read(
                tokens,
                noun::find(tokens, unit.tokens.start..word),
                all[token.bunsetsu].0 != 0,
            )?;
            let mut named = noun.clone();
            noun::name_time(&mut named, words);
            inflected = Inflected { text: named.compound + "だ", class: Class::NaAdjective };
            (kind, phrase, unit.nominal) = (PredicateKind::Copula, noun.phrase, true);
            unit.noun = Some((noun, prefix));
        } else if has_noun && supports_noun(token) {
            inflected = content::verbal_noun(words);
            phrase = tokens.before(prefix.end).phrase;
            is_potential = is!(token, "できる 出来る いただける 頂ける");
        } else if is_honorific && is!(token, "願う") {
            inflected = Inflected { text: "お願いする".into(), class: Class::Suru };
        } else if !words.is_empty() {
            inflected.text = content::prefixed(words, &inflected.text);
        } else if let Some(complement) =
            self.complement(word, &mut inflected, &mut is_potential, all)
        {
            (start, unit.nominal) =
                (tokens.skip(complement.tokens.start, Token::is_symbol), complement.nominal);
            unit.tokens.start = complement.tokens.start;
        }
        let mut tail = Tail::new(tokens, all, word + 1, inflected);
        tail.honorific = is_honorific && !has_noun;
        (tail.predicate.kind, tail.predicate.phrase) = (kind, phrase);
        if is_potential {
            tail.make_potential();
        } else if has_noun && is!(token, "いただく 頂く") {
            tail.receive();
        }
        Some((tail, start))
    }

    /// Takes the unit before a predicate into it, where the two are one word: 気が付く, 勉強をする, ゆっくりする.
    fn complement(
        &mut self,
        word: usize,
        inflected: &mut Inflected,
        is_potential: &mut bool,
        all: &[Dependents],
    ) -> Option<Unit> {
        let tokens = self.tokens;
        let (token, before) = (tokens.at(word), self.units.last_mut()?);
        if before.predicate.is_some() || tokens.before(word).is_symbol() {
            return None;
        }
        let is_suru = inflected.text == "する";
        let Some((noun, words)) = &before.noun else {
            let adverb = tokens.at(before.tokens.start);
            let is_manner = adverb.pos == Pos::副詞 && is_mimetic(adverb)
                || adverb.word.conjugation == crate::Conjugation::タル形容詞;
            if !(is_suru && is_manner && before.tokens.len() <= 2) {
                return None;
            }
            let has_to = before.tokens.len() == 2 && adverb.surface.chars().count() < 4;
            inflected.text =
                format_compact!("{}{}する", adverb.written(), if has_to { "と" } else { "" });
            return self.units.pop();
        };
        let case = match before.role {
            Role::Argument(Marker::Case(case)) => Some(case),
            Role::Argument(_) | Role::Genitive => None,
            Role::Other => return None,
        };
        let is_verbal =
            tokens.before(words.end).subpos == SubPos::サ変名詞 && noun.kind == NounKind::Common;
        let is_courtesy = tokens.at(words.start).is_honorific_prefix()
            && case == Some(Case::Ni)
            && inflected.text == "なる";
        if is_verbal
            && (is_suru
                && case.map_or(
                    !all[token.bunsetsu].has(Case::Wo) && before.role != Role::Genitive,
                    |case| case == Case::Wo,
                )
                || is_courtesy && noun.compound != "世話")
            || is_courtesy && is!(&*noun.compound, "覧 ご覧 御覧")
        {
            *inflected = content::verbal_noun(tokens.slice(words.clone()));
            before.nominal = true;
        } else {
            let name = tokens.at(words.start).spelling();
            let is_free =
                words.len() == 1 && (!noun.modified || name == "気" && case != Some(Case::Ni));
            let (case, verb) = idiom::set_phrase(name, case, token).filter(|_| is_free)?;
            inflected.text = format_compact!("{name}{}{verb}", case.particle());
            *is_potential = false;
            *inflected = Inflected::new(&inflected.text, token.word.conjugation);
        }
        self.units.pop()
    }
}

/// The predicate of a verbal noun that has no する.
pub(super) fn verbal_noun(tokens: &Tokens, words: Range<usize>) -> Predicate {
    let printed = content::verbal_noun(tokens.slice(words.clone())).text;
    Predicate {
        phrase: tokens.before(words.end).phrase,
        bytes: tokens.bytes(words),
        frame_word: printed.clone(),
        lemma: printed.clone(),
        printed,
        kind: PredicateKind::VerbalNoun,
        ..Predicate::default()
    }
}

/// Whether a verb makes a verb of the noun before it.
fn supports_noun(verb: &Token) -> bool {
    is!(
        verb,
        "する できる 出来る いたす 致す なさる 下さる くださる いただく 頂く いただける 頂ける 申し上げる"
    )
}

/// Whether a noun is an argument with no particle that shares the predicate's bunsetsu, as in ご飯食べる.
fn is_separate(noun: &Token, word: &Token) -> bool {
    if noun.pos == Pos::接頭辞 || !matches!(word.pos, Pos::動詞 | Pos::形容詞) {
        return false;
    }
    if supports_noun(word) {
        return !is!(word, "する")
            && noun.subpos == SubPos::普通名詞
            && noun.word.categories.0 != 0;
    }
    word.is_verb()
        || noun.phrase != word.phrase && word.word.lemma.ends_with('い') && !is!(word, "深い 強い")
}

/// Whether an adverb is of the kind that makes a verb with する: ゆっくり, どきどき, ほっと.
fn is_mimetic(adverb: &Token) -> bool {
    let text = adverb.surface;
    let (front, back) = text.split_at(text.floor_char_boundary(text.len() / 2));
    text.starts_with(|c| c < '一')
        && (front == back || text.ends_with(['り', 'リ', 'と', 'ッ', 'っ']))
        && !is!(
            adverb,
            "あまり あんまり やはり やっぱり かなり いきなり つまり ちょっと もっと ずっと きっと やっと わざと もともと いろいろ \
            ときどき たまたま なかなか そろそろ わざわざ だんだん どんどん ますます しばしば たびたび いよいよ とうとう なんと"
        )
}
