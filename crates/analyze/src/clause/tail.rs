//! The suffixes and auxiliaries after a predicate's content word, however they were cut into phrases.

use tsugi_core::Case;

use super::{
    inflect::{Class, Inflected},
    key::is,
    token::{Shape, Token, Tokens, usual_spelling},
    unit::Dependents,
};
use crate::{Benefactive, Conjugation, Modality, Pos, Predicate, PredicateKind, Voice};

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
    pub fn new(
        tokens: &'t Tokens<'a>,
        dependents: &'t [Dependents],
        at: usize,
        word: Inflected,
    ) -> Self {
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
            Shape::Volitional if !is!(self.last(), "ある") => {
                self.predicate.modality = Modality::Wish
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

    pub fn finish(self) -> Predicate {
        let Tail { mut predicate, mut printed, lemma, .. } = self;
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
        let has_none = is!(self.lemma(), "ある 分かる できる 見える 聞こえる");
        if !self.predicate.potential
            && self.predicate.voice != Voice::Passive
            && self.printed.is_verb()
            && !has_none
        {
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

    fn step(&mut self) -> Option<Read> {
        self.predicate.past |= self.shape == Shape::Past;
        match self.shape {
            Shape::Te | Shape::Tewa => self.after_te(),
            Shape::Tari => {
                is!(self.peek(self.focus(0)), "する").then(|| self.skip(self.focus(0) + 1))
            }
            Shape::Conditional => self.after_condition(0),
            Shape::Volitional => self.after_volitional(),
            Shape::Imperative => is!(self.peek(0), "ます").then(|| self.skip(1)),
            shape if shape.is_finite() => self.after_finite(),
            _ => self
                .after_bound()
                .or_else(|| (self.last().pos == Pos::助動詞).then(|| self.after_finite())?),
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
        ahead
            + usize::from(
                self.peek(ahead).is_particle() && is!(self.peek(ahead), "は も さえ ばかり など"),
            )
    }

    /// Reads a word that makes a new word of the predicate, which `join` writes.
    fn derive(&mut self, count: usize, word: &str, join: fn(&mut Inflected, &str)) {
        self.skip(count);
        let token = self.last();
        let is_potential =
            !token.word.potential_of.is_empty() && word == usual_spelling(&token.word.potential_of);
        let conjugation =
            if is_potential { Conjugation::子音動詞ラ行 } else { token.word.conjugation };
        let class = Inflected::new(word, conjugation).class;
        for part in [&mut self.printed, &mut self.lemma] {
            join(part, word);
            part.class = class;
        }
        if self.printed.is_verb() {
            self.predicate.kind = PredicateKind::Verb;
        }
        self.lexical = true;
        if is_potential {
            self.make_potential();
        }
    }

    fn after_bound(&mut self) -> Option<Read> {
        let (next, focus) = (self.peek(0), self.focus(0));
        if is!(self.peek(focus), "ない 無い ぬ まい") && (focus == 0 || !self.last().is_verb())
        {
            self.negate(focus + 1);
        } else if is!(next, "ます やがる たまう 給う とく どく がちだ そうだ") {
            self.skip(1);
        } else if is!(next, "たい") {
            self.modal(1, Modality::Wish);
        } else if is!(next, "ちまう じまう ちゃう じゃう") {
            self.unintended = true;
            self.skip(1);
        } else if self.last().is_verb() {
            return self.after_verb_stem();
        } else {
            return self.after_adjective_stem();
        }
        Some(Read)
    }

    fn after_verb_stem(&mut self) -> Option<Read> {
        let next = self.peek(0);
        let is_suffix = next.pos == Pos::接尾辞;
        if is_suffix && is!(next, "れる られる") {
            self.add_voice(Voice::Passive);
        } else if is_suffix && is!(next, "せる させる す さす しめる") {
            self.add_voice(Voice::Causative);
        } else if is!(next, "下さる くださる なさる") {
            self.skip(1);
        } else if is!(next, "は も さえ") && is!(self.peek(1), "する") {
            self.skip(2);
        } else if self.honorific && self.lexical && self.after_honorific().is_some() {
        } else if is!(next, "得る うる える") && self.lemma() != "ある" {
            self.make_potential();
            self.skip(1);
        } else if is!(next, "に") && is!(self.peek(1), "行く いく ゆく 来る くる") && self.lexical
        {
            let goes = is!(self.peek(1), "行く いく ゆく");
            self.derive(2, if goes { "に行く" } else { "に来る" }, Inflected::continue_with);
        } else {
            let second = self.second_element()?;
            if !self.lexical {
                return Some(self.skip(1));
            }
            self.derive(1, second, Inflected::continue_with);
        }
        Some(Read)
    }

    fn add_voice(&mut self, voice: Voice) {
        let lexical = self.lexical;
        self.skip(1);
        // After an auxiliary, られる is potential or honorific: 見ていられない, 書いておられる.
        if !lexical || !self.printed.is_verb() {
            return;
        }
        self.printed.set_voice(voice);
        self.lexical = true;
        self.predicate.voice = match (self.predicate.voice, voice) {
            (Voice::Causative, Voice::Passive) => Voice::CausativePassive,
            _ => voice,
        };
    }

    /// お待ちする, お読みになる, お使いいただける.
    fn after_honorific(&mut self) -> Option<Read> {
        let next = self.peek(0);
        if is!(next, "いただく 頂く") {
            self.receive();
        } else if is!(next, "いただける 頂ける できる 出来る") {
            self.make_potential();
        } else if is!(next, "に") && is!(self.peek(1), "なる なれる") {
            self.at += 1;
        } else if !is!(next, "する いたす 致す 申す 申し上げる だ") {
            return None;
        }
        self.skip(1);
        Some(Read)
    }

    /// The second half of a compound verb or adjective, in one spelling.
    fn second_element(&self) -> Option<&'a str> {
        let next = self.peek(0);
        let word = &next.word;
        let spelled = match &*word.lemma {
            "やすい" | "易い" => return Some("やすい"),
            "にくい" | "難い" if next.pos == Pos::接尾辞 => "にくい",
            "づらい" | "辛い" if next.pos == Pos::接尾辞 => "づらい",
            "がたい" => "がたい",
            _ if !next.is_verb()
                || self.shape == Shape::Irrealis && self.printed.class != Class::Vowel =>
            {
                return None;
            }
            "すぎる" | "過ぎる" => "過ぎる",
            "だす" | "出す" => "出す",
            "はじめる" | "始める" => "始める",
            "つづける" | "続ける" => "続ける",
            "こむ" | "込む" => "込む",
            "あう" | "合う" => "合う",
            "おわる" | "終わる" | "終る" => "終わる",
            "なおす" | "直す" => "直す",
            "あげる" | "上げる" => "上げる",
            "あがる" | "上がる" | "上る" => "上がる",
            "つける" | "付ける" | "附ける" => "付ける",
            "つく" | "付く" | "附く" => "付く",
            "かける" | "掛ける" => "かける",
            "きる" => "切る",
            "きれる" => "切れる",
            "まわる" | "廻る" | "回る" => "回る",
            "かえる" | "かかる" | "たてる" | "いれる" | "とる"
                if next.bunsetsu == self.last().bunsetsu =>
            {
                &word.lemma
            }
            _ if next.bunsetsu != self.last().bunsetsu || is!(next, "する いる ある なる") =>
            {
                return None;
            }
            _ if word.potential_of.is_empty() => next.spelling(),
            _ => usual_spelling(&word.potential_of),
        };
        Some(spelled)
    }

    /// 軽くなる, 静かにする, 高過ぎる, and the same verbs after ように, なく and たく.
    fn after_adjective_stem(&mut self) -> Option<Read> {
        let focus = self.focus(0);
        let next = self.peek(focus);
        let on_stem = |word: &mut Inflected, rest: &str| {
            word.text.pop();
            word.text.push_str(rest);
        };
        let (word, join): (_, fn(&mut Inflected, &str)) = match self.shape {
            Shape::Stem if is!(next, "過ぎる すぎる") => ("過ぎる", on_stem),
            Shape::Stem if is!(next, "がる") => ("がる", on_stem),
            Shape::Stem if is!(next, "と") && is!(self.peek(1), "なる") && self.lexical => {
                self.at += 1;
                ("なる", Inflected::continue_with)
            }
            Shape::Stem if next.pos == Pos::判定詞 || next.pos == Pos::助動詞 => {
                return Some(self.skip(1));
            }
            Shape::Stem if is!(next, "さ") && is!(self.peek(1), "そうだ 過ぎる すぎる") =>
            {
                return Some(self.skip(2));
            }
            Shape::Stem => return None,
            _ if is!(next, "ある 御座います ございます") => {
                return Some(self.skip(focus + 1));
            }
            _ if is!(next, "なる 成る なれる") => ("なる", Inflected::continue_with),
            _ if is!(next, "する いたす 致す できる 出来る")
                && (!self.lexical || !is_manner(self.lemma())) =>
            {
                ("する", Inflected::continue_with)
            }
            _ if is!(self.last(), "ぬ")
                && is!(next, "に")
                && is!(self.peek(1), "いる 居る おく 済む すむ") =>
            {
                return Some(self.skip(2));
            }
            _ => return None,
        };
        if !self.lexical {
            return Some(self.skip(focus + 1));
        }
        self.derive(focus + 1, word, join);
        if is!(next, "なれる できる 出来る 致す いたす") {
            let class = if word == "する" { Class::Suru } else { Class::Consonant };
            (self.printed.class, self.lemma.class) = (class, class);
        }
        if is!(next, "なれる できる 出来る") {
            self.make_potential();
        }
        Some(Read)
    }

    fn after_te(&mut self) -> Option<Read> {
        let focus = self.focus(0);
        let (next, count) = (self.peek(focus), focus + 1);
        let after_wa = self.shape == Shape::Tewa || is!(self.peek(0), "は");
        let is_copula = self.last().surface.ends_with(['で', 'ゃ'])
            && !self.last().is_verb()
            && !is!(self.last(), "ぬ");
        if is_copula {
            return self.after_copula_te(next, count);
        }
        if after_wa && self.after_condition(focus).is_some() {
            return Some(Read);
        }
        if is!(next, "いい よい 良い よろしい 構う かまう 構わない かまわない 大丈夫だ")
            && (focus > 0 || next.shape != Shape::Past && next.bunsetsu == self.last().bunsetsu)
        {
            self.predicate.modality = Modality::Request;
            self.skip_negative(count);
        } else if is!(next, "たまる 堪る たまらない 仕方がない しかたがない 仕方ない しょうがない")
            && (!next.is_verb() || is!(self.peek(count), "ない ぬ ます"))
            || is!(next, "なる") && is!(self.peek(count), "ない ぬ")
        {
            self.skip_negative(count);
        } else if self.last().is_verb() || is!(self.last(), "ぬ") {
            return self.auxiliary_verb(next, count);
        } else {
            return None;
        }
        Some(Read)
    }

    /// ではない and である, also after のだ, where the negation is rhetorical.
    fn after_copula_te(&mut self, next: &Token, count: usize) -> Option<Read> {
        let is_rhetorical = !self.lexical && is!(self.last(), "のだ んだ だ です");
        if is!(next, "ない 無い") {
            self.absorbs_negation = is_rhetorical || is!(self.peek(count), "か");
            self.negate(count);
        } else if is!(next, "ある 御座います ございます ござる いらっしゃる")
            || self.lexical && is!(next, "いる")
        {
            self.absorbs_negation = is_rhetorical;
            self.skip(count);
        } else {
            return None;
        }
        Some(Read)
    }

    fn auxiliary_verb(&mut self, next: &Token, count: usize) -> Option<Read> {
        // A verb with arguments of its own is no auxiliary: 歩いて駅に行く.
        let stands_alone = next.bunsetsu != self.last().bunsetsu
            && self.dependents.get(next.bunsetsu).is_some_and(|dependents| dependents.has_object());
        let goes = is!(next, "いく 行く ゆく いける 行ける");
        if is!(next, "いる 居る おる る ある いらっしゃる 御座います ございます ござる ゐる ます")
        {
            self.predicate.progressive = true;
        } else if is!(next, "ない") {
            self.predicate.progressive = true;
            return Some(self.negate(count));
        } else if is!(next, "しまう 仕舞う 了う しまえる う ちまう") {
            self.unintended = true;
        } else if is!(next, "ほしい 欲しい") {
            self.predicate.modality = Modality::Wish;
        } else if is!(next, "くれる 呉れる 下さる くださる ちょうだい 頂戴 ごらん")
        {
            self.predicate.benefactive = Benefactive::Kureru;
        } else if is!(next, "もらう 貰う いただく 頂く 戴く もらえる 貰える いただける 頂ける")
        {
            self.receive();
            if is!(next, "もらえる 貰える いただける 頂ける") {
                self.make_potential();
            }
        } else if (goes || is!(next, "くる 来る"))
            && self.lexical
            && is!(&*self.printed.text, "持つ もつ 連れる つれる やる つく 付く")
        {
            self.derive(count, if goes { "いく" } else { "くる" }, Inflected::join_with);
            let class = if goes { Class::Iku } else { Class::Kuru };
            (self.printed.class, self.lemma.class) = (class, class);
            return Some(Read);
        } else if stands_alone {
            return None;
        } else if is!(next, "あげる やる 差し上げる さしあげる 遣る") {
            self.predicate.benefactive = Benefactive::Ageru;
        } else if !(goes || is!(next, "くる 来る まいる 参る おく 置く おける みる 見る みせる く"))
        {
            return None;
        }
        Some(self.skip(count))
    }

    /// なければならない, てはいけない and ばいい, from a place ahead.
    fn after_condition(&mut self, ahead: usize) -> Option<Read> {
        let next = self.peek(ahead);
        let is_negated = is!(self.peek(ahead + 1), "ない ぬ")
            || is!(self.peek(ahead + 1), "ます") && is!(self.peek(ahead + 2), "ぬ");
        if is!(next, "いけない ならない だめだ ダメだ 駄目だ")
            || is!(next, "なる 成る いける 行ける いく") && is_negated
        {
            self.predicate.negated ^= true;
        } else if !is!(next, "いい よい 良い よろしい") || next.shape == Shape::Continuative
        {
            return None;
        }
        self.predicate.modality = Modality::Request;
        Some(self.skip_negative(ahead + 1))
    }

    fn after_volitional(&mut self) -> Option<Read> {
        let focus = self.focus(1);
        (is!(self.peek(0), "と") && is!(self.peek(focus), "する 思う おもう"))
            .then(|| self.modal(focus + 1, Modality::Wish))
    }

    fn after_finite(&mut self) -> Option<Read> {
        let (next, second, third) = (self.peek(0), self.peek(1), self.peek(2));
        if is!(next, "べきだ べし") {
            if next.surface != "べく" {
                self.predicate.modality = Modality::Request;
            }
            self.skip(1);
        } else if is!(next, "まい") {
            self.negate(1);
        } else if is!(next, "つもりだ") || is!(next, "つもり 予定") && second.pos == Pos::判定詞
        {
            self.modal(1, Modality::Wish);
        } else if matches!(next.pos, Pos::助動詞 | Pos::判定詞) {
            self.skip(1);
        } else if is!(next, "かも") || is!(next, "か") && is!(second, "も") {
            let count = if is!(next, "か") { 2 } else { 1 };
            let goes_on = is!(self.peek(count), "しれる 知れる しれない 知れない わかる 分かる");
            self.skip_negative(count + usize::from(goes_on));
        } else if is!(next, "に") && is!(second, "違いない ちがいない 相違ない 過ぎる すぎる")
            || is!(next, "しか") && is!(second, "ない ある")
        {
            self.skip_negative(2);
        } else if is!(next, "を") && is!(second, "得る える") && self.predicate.negated {
            self.predicate.negated = false;
            self.skip_negative(2);
        } else if is!(next, "と") && self.shape == Shape::Plain {
            return self.after_condition(1);
        } else if is!(next, "わけ 訳 わけだ")
            && is!(self.peek(self.focus(1 + usize::from(is!(second, "に")))), "いく ゆく 行く")
        {
            self.modal(self.focus(1 + usize::from(is!(second, "に"))) + 1, Modality::Request);
        } else if is!(next, "こと 事") && self.after_koto().is_some() {
        } else if is!(
            next,
            "もの もん ところ とこ の ん わけ 訳 はず 筈 だけ ばかり のみ こと 事 次第 くらい ぐらい ほど"
        ) && second.pos == Pos::判定詞
        {
            // ところで, もので and ことで join clauses.
            if second.shape == Shape::Te && !is!(self.peek(self.focus(2)), "ない ある")
                || second.surface == "の"
            {
                return None;
            }
            self.skip(2);
        } else if is!(second, "が は も の") {
            return self.after_modal_noun(next, third);
        } else if is!(self.last(), "のだ んだ") && self.shape == Shape::Stem {
            self.shape = Shape::Plain;
        } else {
            return None;
        }
        Some(Read)
    }

    /// ことができる, ことがある, ことになる.
    fn after_koto(&mut self) -> Option<Read> {
        let ahead = self.focus(1 + usize::from(is!(self.peek(1), "が の すら")));
        let word = self.peek(ahead);
        if is!(word, "できる 出来る 可能だ") {
            self.make_potential();
        } else if is!(word, "ない 無い") {
            self.predicate.negated ^= true;
        } else if is!(word, "に と") && is!(self.peek(self.focus(ahead + 1)), "なる 成る する")
        {
            return Some(self.skip(self.focus(ahead + 1) + 1));
        } else if !is!(word, "ある 有る 多い") {
            return None;
        }
        Some(self.skip(ahead + 1))
    }

    /// 必要がある, 恐れがある, 方がいい, はずがない.
    fn after_modal_noun(&mut self, noun: &Token, word: &Token) -> Option<Read> {
        let (exists, lacks) = (is!(word, "ある 有る"), is!(word, "ない 無い"));
        if is!(noun, "必要 必要だ") && (exists || lacks)
            || is!(noun, "方 ほう") && is!(word, "いい よい 良い よろしい")
        {
            self.predicate.modality = Modality::Request;
        } else if !(is!(noun, "場合 時 とき 恐れ おそれ 傾向 はず 筈 わけ 訳 はずだ わけだ")
            && (exists || lacks || is!(word, "多い"))
            || is!(noun, "気 感じ") && is!(word, "する"))
        {
            return None;
        }
        self.predicate.negated ^= lacks;
        Some(self.skip(3))
    }
}

/// Whether an adjective before する tells how or how often, and is not the state that results.
fn is_manner(adjective: &str) -> bool {
    is!(
        adjective,
        "良い よく 凄い すごい 上手い うまい 本当だ 非常だ 急だ 特別だ 普通だ 一緒だ 同様だ 頻繁だ 実際だ"
    )
}
