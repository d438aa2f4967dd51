//! What joins a sentence to its neighbours: its main clause, its connective and its content words.

use compact_str::CompactString;
use tsugi_core::Relation;

use super::{
    key::is,
    link::Link,
    token::{Token, Tokens},
    unit::Unit,
};
use crate::{Connective, Pos, Predicate, PredicateKind, SubPos};

/// The unit of the main clause. In 〜と思う that is what is thought.
pub(super) fn main_unit(units: &[Unit], predicates: &[Predicate]) -> Option<usize> {
    let speaks = |unit: &Unit| unit.predicate.is_some() || unit.noun.is_some();
    let last = units.iter().rposition(speaks)?;
    let is_hedge = is!(&*predicates[units[last].predicate?].lemma, "思う 言う する 考える");
    Some(if is_hedge && last > 0 && units[last - 1].link == Link::Quote && units[last - 1].predicate.is_some() {
        last - 1
    } else {
        last
    })
}

pub(super) fn connective(tokens: &Tokens, units: &[Unit], main: Option<usize>) -> Option<Connective> {
    let start = tokens.skip(0, Token::is_symbol);
    // A connective is a bunsetsu or two, so it cannot end inside one except at a comma.
    let ends = (start + 1..tokens.len().min(start + 5))
        .rev()
        .filter(|&end| tokens.at(end).is_symbol() || tokens.at(end).bunsetsu != tokens.before(end).bunsetsu);
    let mut openings = ends.map(|end| tokens.text(start..end));
    let relation = openings.find_map(|words| {
        Some(if is!(words, "そして そうして それから その後 そのあと そのあとで その後に 次に つぎに 続いて 次いで やがて 最後に") {
            Some(Relation::Sequence)
        } else if is!(words, "すると そうすると そしたら そうしたら そうすれば こうすると") {
            Some(Relation::Condition)
        } else if is!(words, "だから ですから なので それで そこで そのため このため その為 そのために このために その結果 この結果 従って したがって よって \
            おかげで そのおかげで そのせいで これにより それにより これによって それによって それゆえ ゆえに 故に")
        {
            Some(Relation::Cause)
        } else if is!(words, "しかし しかしながら 然し でも だが ですが だけど けど けれど けれども ところが ところで さて 一方 ただし 但し ただ なお \
            それでも それなのに なのに ちなみに そういえば 逆に もっとも また あるいは それとも")
        {
            None
        } else {
            return None;
        })
    });
    let explains = main.is_some_and(|main| matches!(units[main].link, Link::Forward(Relation::Cause, _)));
    match relation {
        Some(None) => Some(Connective::Turns),
        _ if explains => Some(Connective::Explains),
        relation => {
            let is_event = |unit: &&Unit| matches!(unit.link, Link::Te | Link::Continuative | Link::Forward(..));
            let first = units.iter().find(is_event).or(main.map(|main| &units[main]))?;
            Some(Connective::Follows(relation??, first.predicate?))
        }
    }
}

pub(super) fn content_words(tokens: &Tokens, units: &[Unit], predicates: &[Predicate], words: &mut Vec<CompactString>) {
    for unit in units {
        let mut range = unit.tokens.clone();
        let predicate =
            unit.predicate.map(|index| &predicates[index]).filter(|predicate| predicate.kind != PredicateKind::Copula);
        if let Some(predicate) = predicate {
            let lemma = predicate
                .lemma
                .strip_suffix("する")
                .filter(|stem| stem.len() > 3 && !stem.ends_with(['に', 'く', 'が']));
            words.push(lemma.unwrap_or(&predicate.lemma).into());
            continue;
        }
        if let Some((_, noun)) = &unit.noun {
            range.end = noun.end;
        }
        let is_content = |token: &&Token| match token.pos {
            Pos::名詞 => !token.is_formal() && token.subpos != SubPos::数詞,
            pos => matches!(pos, Pos::形容詞 | Pos::副詞 | Pos::未定義語),
        };
        let spelled = |token: &Token| CompactString::from(token.spelling());
        words.extend(tokens.slice(range).iter().filter(is_content).map(spelled));
    }
}
