//! How a clause joins the phrase that it modifies.

use tsugi_core::{Case, Relation};

use super::{
    key::is,
    tail::Tail,
    token::{Shape, Token, Tokens},
    unit::Dependents,
};
use crate::{Modality, Pos, SubPos, Voice};

/// The form that ends a clause, by what it says of the order of events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Link {
    /// Concession, listing, simultaneity, or the end of the sentence.
    #[default]
    None,
    /// It modifies a noun.
    Relative,
    Quote,
    /// A plain form with と, which is a quotation before a verb of saying and a condition otherwise.
    To,
    /// The て form, which is a sequence or a cause.
    Te,
    /// The continuative form (連用形).
    Continuative,
    /// This clause happens first.
    Forward(Relation, Evidence),
    /// The clause that it modifies happens first.
    Backward(Relation, Evidence),
}

/// How much a form says about order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Evidence {
    Strong,
    Weak,
}

use Evidence::{Strong, Weak};

/// Reads the words that join a predicate to the next clause, and moves past any noun among them.
pub(super) fn read(tail: &mut Tail, dependents: Dependents) -> Link {
    let (last, next) = (tail.last(), tail.peek(0));
    let has_particle = next.is_particle() && next.subpos != SubPos::終助詞;
    match tail.shape {
        Shape::Te if is!(last, "のだ んだ") && !has_particle => Link::Forward(Relation::Cause, Strong),
        Shape::Te if is!(next, "から 以来 以降 後 のち") && !is!(tail.peek(1), "の") => {
            tail.at += 1;
            Link::Forward(Relation::Sequence, Strong)
        }
        Shape::Te if has_particle || last.pos == Pos::判定詞 => Link::None,
        Shape::Te if is!(last, "ぬ") => Link::Forward(Relation::Sequence, Weak),
        Shape::Te if last.pos == Pos::助動詞 => Link::None,
        // 〜ようと思って gives what one acts for.
        Shape::Te if tail.predicate.modality == Modality::Wish && is!(last, "思う おもう する") => {
            Link::Backward(Relation::Purpose, Weak)
        }
        Shape::Te => Link::Te,
        Shape::Continuative | Shape::Stem if is!(last, "ようだ 様だ") => {
            let is_aim = tail.predicate.negated || tail.predicate.potential;
            let is_plain = !has_particle && !tail.predicate.past && !tail.is_adjective();
            if is_aim && is_plain { Link::Backward(Relation::Purpose, Weak) } else { Link::None }
        }
        Shape::Continuative if is!(last, "べし") => Link::Backward(Relation::Purpose, Strong),
        Shape::Continuative if is!(last, "ぬ") && (is!(next, "に") || !next.is_symbol() && !has_particle) => {
            Link::Forward(Relation::Sequence, Weak)
        }
        Shape::Continuative if is!(next, "次第") => Link::Forward(Relation::Sequence, Strong),
        Shape::Continuative | Shape::Irrealis if !has_particle => {
            let is_clause = last.is_verb() || tail.lexical && last.pos != Pos::判定詞 || is!(last, "ない ぬ");
            if is_clause { Link::Continuative } else { Link::None }
        }
        Shape::Conditional if !has_particle => {
            Link::Forward(Relation::Condition, if last.surface.contains("なら") { Weak } else { Strong })
        }
        Shape::Volitional | Shape::Imperative if is!(after_brackets(tail).0, "と って") => Link::Quote,
        shape if shape.is_finite() => after_finite(tail, dependents),
        _ => Link::None,
    }
}

/// The first word after closing brackets and sentence-final particles, and whether there were any.
fn after_brackets<'t, 'a>(tail: &Tail<'t, 'a>) -> (&'t Token<'a>, bool) {
    let closes = |token: &Token| {
        token.is_symbol() && token.subpos != SubPos::読点 && token.subpos != SubPos::括弧始
            || token.subpos == SubPos::終助詞
            || is!(token, "か")
    };
    let at = tail.tokens.skip(tail.at, closes);
    (tail.tokens.at(at), at > tail.at)
}

fn after_finite(tail: &mut Tail, dependents: Dependents) -> Link {
    let (next, closed) = after_brackets(tail);
    let second = tail.peek(1);
    if next.is_particle() && is!(next, "と って なんて") {
        let is_plain =
            tail.shape == Shape::Plain && !closed && !is!(tail.last(), "のだ んだ だろう らしい べきだ はずだ");
        let is_alone = is!(next, "と")
            && !second.is_particle()
            && !is!(second, "ともに 共に 同時に 同時だ とも 共 同時 する いう");
        return if is_plain && is_alone { Link::To } else { Link::Quote };
    }
    if closed {
        return if next.is_nominal() && tail.peek(0).subpos == SubPos::括弧終 { Link::Relative } else { Link::None };
    }
    if next.is_particle() {
        return match next.surface {
            "から" if !is!(second, "と って に") => Link::Forward(Relation::Cause, Strong),
            "ので" | "んで" => Link::Forward(Relation::Cause, Strong),
            "なら" => Link::Forward(Relation::Condition, Weak),
            "やいなや" => Link::Forward(Relation::Sequence, Strong),
            "まで" if !second.is_particle() && !tail.is_adjective() && !is!(tail.lemma(), "至る") => {
                Link::Backward(Relation::Sequence, Weak)
            }

            _ => Link::None,
        };
    }
    match conjunctive_noun(tail, dependents) {
        Some((link, end)) => {
            tail.at = end;
            link
        }
        None => Link::Relative,
    }
}

/// The end of the particles after a noun that joins clauses, unless they make it an argument or a modifier.
pub(super) fn adverbial_end(tokens: &Tokens, noun: usize) -> Option<usize> {
    let is_adverbial = |token: &Token| token.shape != Shape::Plain && is!(token.surface, "に で は も か から");
    let end = tokens.skip(noun + 1, is_adverbial);
    let next = tokens.at(end);
    (next.is_symbol() || next.bunsetsu != tokens.at(noun).bunsetsu).then_some(end)
}

/// 前に, 後で, ために, せいで and their like, with the place where they end.
fn conjunctive_noun(tail: &Tail, dependents: Dependents) -> Option<(Link, usize)> {
    let (noun, particle) = (tail.peek(0), tail.peek(1));
    let is_past = tail.shape == Shape::Past;
    let explains = particle.pos == Pos::判定詞 && is!(noun, "ため 為 せい おかげ お陰 お蔭");
    let end = if explains { tail.at + 2 } else { adverbial_end(tail.tokens, tail.at)? };
    let by = is!(particle.surface, "で");
    let link = if is!(noun, "ため 為 ためだ") {
        tame(tail, particle, dependents)
    } else if is!(noun, "せい 所為 おかげ お陰 お蔭 ゆえ 故 あまり")
        || is!(noun, "結果") && is_past && !particle.is_particle()
    {
        Link::Forward(Relation::Cause, Strong)
    } else if is!(noun, "の ん もん") && by || is!(noun, "こと 事") && (by || is!(particle, "から")) {
        if is!(tail.peek(2), "は も") { Link::None } else { Link::Forward(Relation::Cause, Strong) }
    } else if is!(noun, "後 あと のち 直後 途端 とたん 瞬間 末 挙句 あげく 翌日 翌年") && is_past
        || is!(noun, "上 うえ") && is_past && by
    {
        Link::Forward(Relation::Sequence, Strong)
    } else if is!(noun, "前 まえ 直前") && tail.shape == Shape::Plain && !by {
        if tail.predicate.negated { Link::None } else { Link::Backward(Relation::Sequence, Strong) }
    } else if is!(noun, "場合 たび 度") || is!(noun, "ところ") && is_past && particle.subpos == SubPos::読点 {
        Link::Forward(Relation::Condition, Strong)
    } else if is!(noun, "時 とき 際") {
        // 出かける時に comes after what it modifies, and 着いた時に before.
        let is_state = is_past || tail.is_adjective() || tail.predicate.negated;
        if is_state { Link::Forward(Relation::Condition, Weak) } else { Link::None }
    } else if is!(noun, "うち 内") && tail.predicate.progressive && !tail.predicate.negated {
        Link::Forward(Relation::Sequence, Weak)
    } else {
        return None;
    };
    Some((link, end))
}

/// ため gives a purpose after what one can choose to do, and a cause after anything else.
fn tame(tail: &Tail, particle: &Token, dependents: Dependents) -> Link {
    let predicate = &tail.predicate;
    let has_ni = is!(particle, "に");
    let is_state = predicate.past
        || tail.is_adjective()
        || predicate.progressive
        || predicate.potential
        || predicate.voice == Voice::Passive
        || predicate.modality != Modality::Statement
        || predicate.negated && !has_ni
        || tail.unintended
        || is!(tail.lemma(), "ある いる できる 異なる 違う 分かる 要る 掛かる かかる 持つ 含む")
        || !has_ni && tail.lemma().ends_with("なる");
    if is_state || dependents.has(Case::Ga) && !dependents.has(Case::Wo) {
        Link::Forward(Relation::Cause, Strong)
    } else {
        Link::Backward(Relation::Purpose, if has_ni { Strong } else { Weak })
    }
}

/// How the word after a verbal noun makes it a clause: 卒業後, 発生のため.
pub(super) fn after_verbal_noun(verbal: &Token, word: &Token, particle: &Token) -> Option<Link> {
    Some(if is!(word, "後 あと のち 直後 以降 以後 以来 末") {
        Link::Forward(Relation::Sequence, Strong)
    } else if is!(word, "前 まえ 直前") && is!(particle, "に") {
        Link::Backward(Relation::Sequence, Strong)
    } else if is!(word, "せい おかげ お陰 結果") || is!(word, "ため 為") && is_happening(verbal) {
        Link::Forward(Relation::Cause, Strong)
    } else {
        return None;
    })
}

/// Whether a verbal noun names a change that befalls something, so that で or のため after it gives a cause.
pub(super) fn is_happening(noun: &Token) -> bool {
    is!(
        noun,
        "化 発生 増加 減少 上昇 低下 下落 高騰 悪化 不足 普及 導入 発達 発展 進歩 進行 登場 崩壊 拡大 縮小 増大 急増 開通 開業 廃止 \
        故障 破損 倒産 破綻 死去 死亡 爆発 噴火 衝突 転倒 墜落 感染 失敗 成功 敗北 勝利 変化 変更 改正 流行 勃発 氾濫 停止 中止 遅延 \
        出血 疲労 乾燥 緊張 焼失 消失 不況 停電 渋滞 怪我 負傷 骨折 完成 成立 出現 到来 衰退 侵入 接触 摩擦"
    )
}
