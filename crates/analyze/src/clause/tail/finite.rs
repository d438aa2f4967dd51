//! What follows a form that could end a clause: the patterns of modality.

use super::{Read, Tail};
use crate::{
    Modality, Pos,
    clause::{
        key::is,
        token::{Shape, Token},
    },
};

impl Tail<'_, '_> {
    /// なければならない, てはいけない and ばいい, from a place ahead.
    pub(super) fn after_condition(&mut self, ahead: usize) -> Option<Read> {
        let next = self.peek(ahead);
        let is_negated = is!(self.peek(ahead + 1), "ない ぬ")
            || is!(self.peek(ahead + 1), "ます") && is!(self.peek(ahead + 2), "ぬ");
        if is!(next, "いけない ならない だめだ ダメだ 駄目だ")
            || is!(next, "なる 成る いける 行ける いく") && is_negated
        {
            self.predicate.negated ^= true;
        } else if !is!(next, "いい よい 良い よろしい") || next.shape == Shape::Continuative {
            return None;
        }
        self.predicate.modality = Modality::Request;
        Some(self.skip_negative(ahead + 1))
    }

    pub(super) fn after_volitional(&mut self) -> Option<Read> {
        let focus = self.focus(1);
        (is!(self.peek(0), "と") && is!(self.peek(focus), "する 思う おもう"))
            .then(|| self.modal(focus + 1, Modality::Wish))
    }

    pub(super) fn after_finite(&mut self) -> Option<Read> {
        let (next, second, third) = (self.peek(0), self.peek(1), self.peek(2));
        if is!(next, "べきだ べし") {
            if next.surface != "べく" {
                self.predicate.modality = Modality::Request;
            }
            self.skip(1);
        } else if is!(next, "まい") {
            self.negate(1);
        } else if is!(next, "つもりだ") || is!(next, "つもり 予定") && second.pos == Pos::判定詞 {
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
        } else if is!(next, "と って")
            && is!(second, "いう 言う 云う")
            && is!(third, "こと 事 わけ 訳 の もの")
            && self.peek(3).pos == Pos::判定詞
            && self.peek(3).shape != Shape::Te
        {
            self.skip(4);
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
            if second.shape == Shape::Te && !is!(self.peek(self.focus(2)), "ない ある") || second.surface == "の" {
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
        } else if is!(word, "に と") && is!(self.peek(self.focus(ahead + 1)), "なる 成る する") {
            return Some(self.skip(self.focus(ahead + 1) + 1));
        } else if !is!(word, "ある 有る 多い") {
            return None;
        }
        Some(self.skip(ahead + 1))
    }

    /// 必要がある, 恐れがある, 方がいい, はずがない.
    fn after_modal_noun(&mut self, noun: &Token, word: &Token) -> Option<Read> {
        let (exists, lacks) = (is!(word, "ある 有る"), is!(word, "ない 無い"));
        if is!(noun, "必要 必要だ") && (exists || lacks) || is!(noun, "方 ほう") && is!(word, "いい よい 良い よろしい")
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
