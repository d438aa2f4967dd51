//! Finds the modifiers of nouns in a sentence.

use anyhow::Result;
use tsugi_analyze::{Marker, Noun, NounKind};
use tsugi_core::{Categories, Category, normalize};
use tsugi_flow::Output;

use super::{GENITIVES, Modifier};
use crate::{Collector, Observation, record::append};

#[derive(Default)]
pub(crate) struct GenitiveCollector {
    value: Vec<u8>,
}

impl Collector for GenitiveCollector {
    fn collect(&mut self, sentence: &Observation, output: &mut dyn Output) -> Result<()> {
        let mut emit = |head: &Noun, modifier: Option<Modifier>| {
            let Some(modifier) = modifier.filter(|_| head.kind == NounKind::Common) else { return Ok(()) };
            self.value.clear();
            append(&mut self.value, &modifier);
            output.emit(GENITIVES, head.head.as_bytes(), &self.value)
        };
        for genitive in &sentence.structure.genitives {
            emit(&genitive.head, plain(&genitive.modifier))?;
            emit(
                &genitive.modifier,
                in_compound(&genitive.modifier).or_else(|| in_chain(&genitive.modifier, sentence)),
            )?;
        }
        let arguments = sentence.structure.predicates.iter().flat_map(|predicate| &predicate.arguments);
        // The head of a relative clause is met again in its own clause.
        for argument in arguments.filter(|argument| argument.marker != Marker::Relative) {
            emit(&argument.noun, in_compound(&argument.noun))?;
        }
        Ok(())
    }
}

/// The A of an unambiguous A の B.
fn plain(noun: &Noun) -> Option<Modifier> {
    let categories = match noun.kind {
        NounKind::Common | NounKind::Name => noun.categories,
        NounKind::Person => [Category::Person].into_iter().collect(),
        NounKind::Pronoun if noun.categories.is_agent() => noun.categories,
        // Any noun can have these beside it, so they say nothing of what it needs.
        NounKind::Pronoun | NounKind::Quantity | NounKind::Time | NounKind::Formal => return None,
    };
    Some(Modifier { noun: noun.compound.clone(), categories, doubtful: false })
}

/// The A of a compound AB.
fn in_compound(noun: &Noun) -> Option<Modifier> {
    doubtful(noun.compound.strip_suffix(noun.head.as_str())?)
}

/// The A of A の B の C, given B.
fn in_chain(noun: &Noun, sentence: &Observation) -> Option<Modifier> {
    let before = sentence.text.get(..noun.bytes.start)?.strip_suffix('の').filter(|_| noun.modified)?;
    let before = normalize(before);
    let words = sentence.structure.content.iter().filter(|word| before.ends_with(word.as_str()));
    doubtful(words.max_by_key(|word| word.len())?)
}

/// A single character is an affix, or too ambiguous to tell anything.
fn doubtful(noun: &str) -> Option<Modifier> {
    noun.chars().nth(1).map(|_| Modifier { noun: noun.into(), categories: Categories::default(), doubtful: true })
}
