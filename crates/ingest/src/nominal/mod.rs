//! Nominal case frames (2004, section 3.2): what a noun needs beside it, learned from unambiguous A の B phrases.

mod analysis;
mod frames;

use std::cmp::Reverse;

use anyhow::Result;
use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use tsugi_analyze::NounKind;
use tsugi_core::{Categories, Category};
use tsugi_flow::{Output, Sides, Stage, Stream, Values};

use crate::{
    Collector, Observation, Vocabulary,
    plan::{Context, FRAMES},
    record::{append, stage},
};

/// The modifiers of A の B phrases, by B.
pub const GENITIVES: Stream = Stream("genitives");

/// How many of a noun's commonest modifiers are analysed.
const MODIFIERS: usize = 500;

/// The A of an A の B phrase.
#[derive(Serialize, Deserialize)]
struct Modifier {
    noun: CompactString,
    categories: Categories,
}

#[derive(Default)]
pub(crate) struct GenitiveCollector {
    value: Vec<u8>,
}

impl Collector for GenitiveCollector {
    fn collect(&mut self, sentence: &Observation, output: &mut dyn Output) -> Result<()> {
        let genitives = sentence.structure.genitives.iter();
        for genitive in genitives.filter(|genitive| genitive.head.kind == NounKind::Common) {
            let noun = &genitive.modifier;
            let categories = match noun.kind {
                NounKind::Common | NounKind::Name => noun.categories,
                NounKind::Person => [Category::Person].into_iter().collect(),
                NounKind::Pronoun if noun.categories.is_agent() => noun.categories,
                // Any noun can have these beside it, so they say nothing of what it needs.
                NounKind::Pronoun | NounKind::Quantity | NounKind::Time | NounKind::Formal => {
                    continue;
                }
            };
            self.value.clear();
            append(&mut self.value, &Modifier { noun: noun.compound.clone(), categories });
            output.emit(GENITIVES, genitive.head.head.as_bytes(), &self.value)?;
        }
        Ok(())
    }
}

pub(crate) fn open(context: &Context, sides: &dyn Sides) -> Result<Box<dyn Stage>> {
    let vocabulary = Vocabulary::load(context, sides)?;
    let thesaurus = context.thesaurus.clone();
    Ok(stage(move |key, values, output| {
        let noun = str::from_utf8(key)?;
        if !vocabulary.may_store(noun) {
            return Ok(());
        }
        let mut modifiers = commonest(values)?;
        modifiers.retain(|(modifier, _)| modifier.noun.starts_with('〈') || vocabulary.may_store(&modifier.noun));
        let frames = frames::build(noun, &modifiers, &thesaurus);
        if frames.is_empty() { Ok(()) } else { output.emit(FRAMES, key, &postcard::to_stdvec(&frames)?) }
    }))
}

/// The commonest modifiers with their counts. Equal ones come together, so each count is exact.
fn commonest(values: &mut dyn Values) -> Result<Vec<(Modifier, u64)>> {
    let mut counts: Vec<(Vec<u8>, u64)> = Vec::new();
    let cut = |counts: &mut Vec<(Vec<u8>, u64)>| {
        counts.sort_by_cached_key(|(record, count)| (Reverse(*count), tsugi_core::hash(record)));
        counts.truncate(MODIFIERS);
    };
    while let Some(value) = values.next()? {
        if let Some((_, count)) = counts.last_mut().filter(|(last, _)| last == value) {
            *count += 1;
            continue;
        }
        if counts.len() == 8 * MODIFIERS {
            cut(&mut counts);
        }
        counts.push((value.to_vec(), 1));
    }
    cut(&mut counts);
    counts.iter().map(|(record, count)| Ok((postcard::from_bytes(record)?, *count))).collect()
}
