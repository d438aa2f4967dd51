//! Which clauses of a sentence follow which.

use tsugi_core::{Case, Relation};

use super::{
    argument::takes_name,
    key::is,
    link::{Evidence, Link},
    unit::Unit,
};
use crate::{Argument, ClausePair, Marker, NounKind, Predicate, PredicateKind, Structure};

/// Decides whether each と quotes, now that the predicates are known.
pub(super) fn settle_quotes(units: &mut [Unit], predicates: &[Predicate]) {
    for index in 0..units.len() {
        if units[index].link == Link::To {
            let head = units[index].head.and_then(|head| units[head.index].predicate);
            let quotes = head.is_none_or(|head| takes_quote(&predicates[head].lemma));
            units[index].link = if quotes { Link::Quote } else { Link::Forward(Relation::Condition, Evidence::Strong) };
        }
    }
}

fn takes_quote(verb: &str) -> bool {
    takes_name(verb)
        || is!(
            verb,
            "話す 語る 知る 決める 教える 告げる 説く 唱える 論じる 訴える 願う 祈る 誓う 思い込む 言い張る 言い出す 言い伝える 思い出す 悟る \
            疑う 尋ねる 聞かす 主張する 説明する 発表する 指摘する 推測する 推察する 予想する 予測する 期待する 想像する 評価する 確信する 約束する \
            報告する 宣言する 理解する 解釈する 仮定する 想定する 規定する 記載する 記録する 証言する 批判する 決心する 決意する 実感する 認識する"
        )
}

pub(super) fn find(units: &[Unit], structure: &mut Structure) {
    let Structure { predicates, pairs, .. } = structure;
    // The last clause that is known to come before each unit, by a link of its own.
    let mut latest: Vec<Option<usize>> = vec![None; units.len()];
    for (index, unit) in units.iter().enumerate() {
        let (Some(head), Some(_)) = (unit.head, unit.predicate) else { continue };
        let mut add = |from: &Unit, to: &Unit, chained: bool| {
            let reliable = head.reliable && from.head.is_some_and(|head| head.reliable);
            pairs.extend(relate(from, to, predicates).map(|pair| ClausePair { reliable, chained, ..pair }));
        };
        add(unit, &units[head.index], false);
        if !is_forward(unit.link) {
            continue;
        }
        // In "A, B and then C", A comes before both B and C, whichever of them it modifies.
        if matches!(unit.link, Link::Te | Link::Continuative) {
            if let Some(earlier) = latest[index] {
                add(&units[earlier], &units[head.index], true);
            }
            if let Some(sibling) = latest[head.index] {
                add(&units[sibling], unit, true);
            }
        }
        latest[head.index] = Some(index);
    }
}

fn is_forward(link: Link) -> bool {
    matches!(link, Link::Te | Link::Continuative | Link::Forward(..))
}

/// The pair that a clause makes with a later one by its link.
fn relate(from: &Unit, to: &Unit, predicates: &[Predicate]) -> Option<ClausePair> {
    let (first, second) = (from.predicate?, to.predicate?);
    let (earlier, later) = (&predicates[first], &predicates[second]);
    let is_epithet = to.link == Link::Relative && later.kind != PredicateKind::Verb;
    if is_empty(earlier)
        || is_empty(later)
        || is_epithet
        || later.kind == PredicateKind::VerbalNoun && to.link != Link::None && to.link != Link::Continuative
    {
        return None;
    }
    let (first, second, relation, evidence) = match from.link {
        Link::Forward(relation, evidence) => (first, second, relation, evidence),
        // One acts for a purpose, and ように before other predicates compares or reports.
        Link::Backward(relation, _)
            if relation == Relation::Purpose && takes_quote(&later.lemma) && later.lemma != "書く"
                || is_state(later) =>
        {
            return None;
        }
        Link::Backward(relation, evidence) => (second, first, relation, evidence),
        Link::Te => {
            let (relation, evidence) = te(earlier, later, to.unintended)?;
            (first, second, relation, evidence)
        }
        Link::Continuative if is_state(later) => return None,
        Link::Continuative if is_state(earlier) || earlier.negated || is_unchosen(later) => {
            (first, second, Relation::Cause, Evidence::Weak)
        }
        Link::Continuative => (first, second, Relation::Sequence, Evidence::Weak),
        _ => return None,
    };
    Some(ClausePair { first, second, relation, reliable: true, chained: false, weak: evidence == Evidence::Weak })
}

/// The て form gives a cause where either side is not something that one chooses to do.
fn te(earlier: &Predicate, later: &Predicate, unintended: bool) -> Option<(Relation, Evidence)> {
    let is_felt = is_feeling(later) || later.potential && later.negated;
    if later.kind == PredicateKind::Copula || is_state(earlier) && is_state(later) && !is_felt {
        return None;
    }
    let befalls = is_state(earlier) || earlier.negated || earlier.potential || earlier.lemma.ends_with("過ぎる");
    let results = is_felt || unintended || later.lemma.ends_with("くなる") || is_unchosen(later);
    Some(if befalls || results {
        (Relation::Cause, Evidence::Strong)
    } else if is_state(later) {
        (Relation::Cause, Evidence::Weak)
    } else {
        (Relation::Sequence, if earlier.progressive { Evidence::Weak } else { Evidence::Strong })
    })
}

fn is_state(predicate: &Predicate) -> bool {
    matches!(predicate.kind, PredicateKind::Adjective | PredicateKind::Copula) || predicate.lemma == "ある"
}

/// Whether it is a mishap, or something that the body does by itself: 濡れる, 熱が出る.
fn is_unchosen(predicate: &Predicate) -> bool {
    let is_symptom = |Argument { noun, marker, .. }: &Argument| {
        matches!(marker, Marker::Case(Case::Ga | Case::Wo))
            && is!(
                &*noun.head,
                "熱 血 鼻血 涙 汗 咳 鼻水 風邪 怪我 けが 傷 火傷 頭痛 吐き気 目まい めまい 病気 炎症 事故 火事"
            )
    };
    predicate.arguments.last().is_some_and(is_symptom)
        || is!(
            &*predicate.lemma,
            "濡れる 汚れる 壊れる 折れる 割れる 破れる 崩れる 潰れる 焦げる 錆びる 腐る 枯れる 凍る 溶ける 漏れる 詰まる 揺れる 倒れる 転ぶ \
            死ぬ 太る 痩せる 酔う 痛む 腫れる しびれる 痺れる 震える 冷える 渇く 寝込む 遅れる 遅刻する 寝坊する 怪我する 火傷する 骨折する 故障する \
            失敗する 死亡する 気絶する 焼失する 沈没する 倒産する 悪化する 増える 減る 増加する 減少する"
        )
}

fn is_feeling(predicate: &Predicate) -> bool {
    is!(
        &*predicate.lemma,
        "嬉しい 悲しい 寂しい 淋しい 悔しい 恥ずかしい 怖い 恐い 辛い つらい 苦しい 痛い 眠い 痒い だるい しんどい 大変だ 残念だ 幸せだ 不安だ \
        心配だ 困る 驚く びっくりする 疲れる 安心する 感動する がっかりする ほっとする 後悔する 助かる 焦る 腹が立つ"
    )
}

/// Whether a predicate would print as a word that says nothing: a light verb with no noun, or それだ.
fn is_empty(predicate: &Predicate) -> bool {
    let names =
        |marker| !matches!(marker, Marker::Case(Case::De | Case::Kara | Case::Yori | Case::Made) | Marker::Relative);
    let mut nouns = predicate.arguments.iter().filter(|argument| names(argument.marker));
    predicate.is_light()
        && nouns.next_back().is_none_or(|closest| matches!(closest.noun.kind, NounKind::Pronoun | NounKind::Formal))
}
