//! What follows a て form: aspect, giving and receiving, and permission.

use tsugi_core::Case;

use super::{Read, Tail};
use crate::{
    Benefactive, Modality,
    clause::{
        inflect::{Class, Inflected},
        key::is,
        token::{Shape, Token},
        unit::Dependents,
    },
};

impl Tail<'_, '_> {
    pub(super) fn after_te(&mut self) -> Option<Read> {
        let focus = self.focus(0);
        let (next, count) = (self.peek(focus), focus + 1);
        let after_wa = self.shape == Shape::Tewa || is!(self.peek(0), "は");
        let is_copula =
            self.last().surface.ends_with(['で', 'ゃ']) && !self.last().is_verb() && !is!(self.last(), "ぬ");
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
        } else if is!(next, "ある 御座います ございます ござる いらっしゃる") || self.lexical && is!(next, "いる")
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
        let stands_alone = next.bunsetsu != self.last().bunsetsu && self.dependents_of(next).has_object();
        // 行って is also a form of 行う, which never follows a て form as an auxiliary does.
        let goes = is!(next, "いく 行く ゆく いける 行ける")
            || next.surface.starts_with("行っ") && !self.dependents_of(next).has(Case::Wo);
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
        } else if is!(next, "くれる 呉れる 下さる くださる ちょうだい 頂戴 ごらん") {
            self.predicate.benefactive = Benefactive::Kureru;
        } else if is!(next, "もらう 貰う いただく 頂く 戴く もらえる 貰える いただける 頂ける")
        {
            self.receive();
            if is!(next, "もらえる 貰える いただける 頂ける") {
                self.make_potential();
            }
        } else if let Some(motion) = self.motion(next, goes) {
            return Some(self.derive(count, &motion, Inflected::join_with));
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

    /// The verb of motion that makes one word with a て form: 持っていく, 連れて帰る, 見て回る.
    fn motion(&self, next: &Token, goes: bool) -> Option<Inflected> {
        let carries = is!(&*self.printed.text, "持つ もつ 連れる つれる");
        let (text, class) = match next.spelling() {
            _ if !self.lexical => return None,
            "回る" | "廻る" => ("回る", Class::Consonant),
            "帰る" if carries => ("帰る", Class::Consonant),
            _ if !carries && !is!(&*self.printed.text, "やる つく 付く") => return None,
            _ if goes => ("いく", Class::Iku),
            _ if is!(next, "くる 来る") => ("くる", Class::Kuru),
            _ => return None,
        };
        Some(Inflected { text: text.into(), class })
    }

    fn dependents_of(&self, token: &Token) -> Dependents {
        self.dependents.get(token.bunsetsu).copied().unwrap_or_default()
    }
}
