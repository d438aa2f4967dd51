//! What follows a stem: voice, negation, and the second halves of compounds.

use super::{Read, Tail};
use crate::{
    Modality, Pos, PredicateKind, Voice,
    clause::{
        content,
        inflect::{Class, Inflected},
        key::is,
        token::Shape,
    },
};

impl Tail<'_, '_> {
    /// Reads words that make a new word of the predicate, which `join` writes.
    pub(super) fn derive(&mut self, count: usize, word: &Inflected, join: fn(&mut Inflected, &str)) -> Read {
        self.skip(count);
        for part in [&mut self.printed, &mut self.lemma] {
            join(part, &word.text);
            part.class = word.class;
        }
        if self.printed.is_verb() {
            self.predicate.kind = PredicateKind::Verb;
        }
        self.lexical = true;
        Read
    }

    pub(super) fn after_bound(&mut self) -> Option<Read> {
        let (next, focus) = (self.peek(0), self.focus(0));
        if is!(self.peek(focus), "ない 無い ぬ まい") && (focus == 0 || !self.last().is_verb()) {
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
        } else if is!(next, "下さる くださる なさる") || is_suffix && is!(next, "る") {
            // The tagger takes the classical て of 掘りて for a form of the suffix る.
            self.skip(1);
        } else if is!(next, "は も さえ") && is!(self.peek(1), "する") {
            self.skip(2);
        } else if self.honorific && self.lexical && self.after_honorific().is_some() {
        } else if is!(next, "得る うる える") && self.lemma() != "ある" {
            self.make_potential();
            self.skip(1);
        } else if is!(next, "に") && is!(self.peek(1), "行く いく ゆく 行う 来る くる") && self.lexical {
            let (text, class) =
                if is!(self.peek(1), "来る くる") { ("に来る", Class::Kuru) } else { ("に行く", Class::Iku) };
            self.derive(2, &Inflected { text: text.into(), class }, Inflected::continue_with);
        } else {
            let (second, is_potential) = self.second_element()?;
            if !self.lexical {
                return Some(self.skip(1));
            }
            self.derive(1, &second, Inflected::continue_with);
            if is_potential {
                self.make_potential();
            }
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

    /// The second half of a compound verb or adjective in one spelling, and whether it is in the potential.
    fn second_element(&self) -> Option<(Inflected, bool)> {
        let next = self.peek(0);
        let spelled = match &*next.word.lemma {
            "やすい" | "易い" => "やすい",
            "にくい" | "難い" if next.pos == Pos::接尾辞 => "にくい",
            "づらい" | "辛い" if next.pos == Pos::接尾辞 => "づらい",
            "がたい" => "がたい",
            _ if !next.is_verb() || self.shape == Shape::Irrealis && self.printed.class != Class::Vowel => {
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
            "きる" | "切る" => "切る",
            "きれる" | "切れる" => "切れる",
            "まわる" | "廻る" | "回る" => "回る",
            "かえる" | "かかる" | "たてる" | "いれる" | "とる" | "かねる" => &next.word.lemma,
            // Any two plain verbs that touch are one, but 申請し取得する and 愛され育つ are two clauses.
            _ if is!(next, "する いる ある なる できる 出来る 言う いう")
                || next.bunsetsu != self.last().bunsetsu
                    && (self.printed.class == Class::Suru || self.printed != self.lemma || !self.lexical) =>
            {
                return None;
            }
            _ => return Some(content::dictionary_form(next)),
        };
        Some((Inflected::new(spelled, next.word.conjugation), false))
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
            Shape::Stem if is!(next, "さ") && is!(self.peek(1), "そうだ 過ぎる すぎる") => {
                return Some(self.skip(2));
            }
            Shape::Stem => return None,
            _ if is!(next, "ある 御座います ございます") => {
                return Some(self.skip(focus + 1));
            }
            _ if is!(next, "なる 成る なれる") => ("なる", Inflected::continue_with),
            _ if is!(next, "する いたす 致す") && !(self.lexical && is_manner(self.lemma()))
                || is!(next, "できる 出来る")
                    && self.lexical
                    && self.lemma.class == Class::IAdjective
                    && !is_manner(self.lemma()) =>
            {
                ("する", Inflected::continue_with)
            }
            _ if is!(self.last(), "ぬ") && is!(next, "に") && is!(self.peek(1), "いる 居る おく 済む すむ") =>
            {
                return Some(self.skip(2));
            }
            _ if is!(self.last(), "ぬ")
                && is!(next, "に")
                && is!(self.peek(1), "は")
                && is!(self.peek(2), "いる 居る おる おく") =>
            {
                // 笑わずにはいられない is to laugh.
                self.predicate.negated = false;
                return Some(self.skip_negative(3));
            }
            _ => return None,
        };
        if !self.lexical {
            return Some(self.skip(focus + 1));
        }
        let class = match word {
            "する" => Class::Suru,
            "過ぎる" => Class::Vowel,
            _ => Class::Consonant,
        };
        self.derive(focus + 1, &Inflected { text: word.into(), class }, join);
        if is!(next, "なれる できる 出来る") {
            self.make_potential();
        }
        Some(Read)
    }
}

/// Whether an adjective before する tells how or how often, and is not the state that results.
fn is_manner(adjective: &str) -> bool {
    is!(adjective, "良い 早い すごい 上手い うまい 本当だ 非常だ 急だ 特別だ 普通だ 一緒だ 同様だ 頻繁だ 実際だ")
}
