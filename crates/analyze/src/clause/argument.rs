//! Gives each predicate its arguments, and finds the A の B phrases.

use tsugi_core::Case;

use super::{
    key::is,
    link::Link,
    noun::{self, Role},
    token::Tokens,
    unit::Unit,
};
use crate::{Argument, Genitive, Marker, NounKind, Predicate, PredicateKind, Structure};

pub(super) fn attach(tokens: &Tokens, units: &[Unit], structure: &mut Structure) {
    for (index, unit) in units.iter().enumerate() {
        let Some(attachment) = unit.head else { continue };
        let head = &units[attachment.index];
        let adjacent = attachment.index == index + 1;
        if let (Some(predicate), Link::Relative, Some((noun, _))) = (unit.predicate, unit.link, &head.noun)
            && !matches!(noun.kind, NounKind::Formal | NounKind::Time)
        {
            let argument = Argument {
                noun: noun.clone(),
                marker: Marker::Relative,
                reliable: attachment.reliable,
                adjacent: false,
            };
            structure.predicates[predicate].arguments.insert(0, argument);
        }
        let Some((noun, words)) = &unit.noun else { continue };
        if let (Role::Genitive, Some((modified, _)), true) = (unit.role, &head.noun, adjacent)
            && head.role != Role::Genitive
            && (head.predicate.is_none() || head.nominal)
        {
            structure.genitives.push(Genitive { modifier: noun.clone(), head: modified.clone() });
        }
        let Some(predicate) = head.predicate.map(|predicate| &mut structure.predicates[predicate]) else {
            continue;
        };
        let Some(marker) = marker(unit.role, head, predicate) else { continue };
        let mut noun = noun.clone();
        let is_result = adjacent && marker == Marker::Case(Case::Ni) && is!(&*predicate.lemma, "なる する");
        if is_result || matches!(marker, Marker::Case(Case::Ga | Case::Wo)) {
            noun::name_time(&mut noun, tokens.slice(words.clone()));
        } else if noun::is_adverbial(tokens, words.clone(), &noun, marker) {
            continue;
        }
        // A predicate has one object, so the parser has misplaced any earlier one.
        if marker == Marker::Case(Case::Wo) {
            let objects = predicate.arguments.iter_mut().filter(|earlier| earlier.marker == marker);
            objects.for_each(|earlier| earlier.reliable = false);
        }
        predicate.arguments.push(Argument { noun, marker, reliable: attachment.reliable, adjacent });
    }
}

fn marker(role: Role, head: &Unit, predicate: &Predicate) -> Option<Marker> {
    match role {
        Role::Other => None,
        Role::Genitive if predicate.kind == PredicateKind::Copula => None,
        Role::Genitive if head.nominal => Some(Marker::Genitive),
        // 背の高い人: の marks the subject of a relative clause.
        Role::Genitive => (head.link == Link::Relative).then_some(Marker::Case(Case::Ga)),
        Role::Argument(Marker::Case(Case::To)) if predicate.lemma == "なる" => Some(Marker::Case(Case::Ni)),
        Role::Argument(Marker::Case(Case::To)) if takes_name(&predicate.lemma) => None,
        // It would print as the copula である.
        Role::Argument(Marker::Case(Case::De)) if is!(&*predicate.lemma, "ある ない") => None,
        Role::Argument(marker) => Some(marker),
    }
}

/// Whether と before a verb quotes, even after a noun.
pub(super) fn takes_name(verb: &str) -> bool {
    is!(
        verb,
        "言う いう 思う 呼ぶ する 考える 称する 称す 名付ける 名乗る 号する 見なす 見做す みなす 見る 感じる 書く 記す 読む 訳す 略す 題する \
        表記する 定義する 命名する 改称する 改名する 改める 呼称する 総称する 通称する 判断する 認める 信じる 答える 叫ぶ 聞く 伝える 述べる 推定する 見える 捉える"
    )
}
