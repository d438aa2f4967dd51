//! From a parsed sentence to its predicate-argument structures and the relations between its clauses.
//!
//! The grammar here reads words, and takes only the dependencies between bunsetsu from the parser. So an auxiliary
//! or a set phrase is read alike however a tagger or a treebank has cut it.

mod argument;
mod content;
mod discourse;
mod idiom;
pub mod inflect;
mod key;
mod link;
mod noun;
mod pair;
mod tail;
mod token;
mod typed;
mod unit;

use key::is;
pub use typed::EventReader;

use crate::{Sentence, Structure};

/// Replaces `structure` with the analysis of `sentence`.
pub fn analyze(sentence: &Sentence, structure: &mut Structure) {
    structure.predicates.clear();
    structure.pairs.clear();
    structure.genitives.clear();
    structure.content.clear();
    let surfaces = token::normal_surfaces(sentence);
    let tokens = token::Tokens::new(sentence, &surfaces);
    let mut units = unit::group(sentence, &tokens, &mut structure.predicates);
    pair::settle_quotes(&mut units, &structure.predicates);
    argument::attach(&tokens, &units, structure);
    pair::find(&units, structure);
    let main = discourse::main_unit(&units, &structure.predicates);
    structure.main = main.and_then(|main| units[main].predicate);
    structure.connective = discourse::connective(&tokens, &units, main);
    discourse::content_words(&tokens, &units, &structure.predicates, &mut structure.content);
}

/// Whether an active, affirmative predicate says nothing without an argument.
pub fn is_light(lemma: &str) -> bool {
    is!(lemma, "する なる ある いる ない できる やる 行う 言う いう 思う 良い 多い よる つく 付く")
}
