//! Nominal case frames (2004, section 3.2): what a noun needs beside it, learned from unambiguous A の B phrases.
//!
//! A compound AB and a chain A の B の C count too, where the dictionary explains them: 預金引き出し is 預金の引き出し.

mod analysis;
mod collect;
mod frames;

use std::cmp::Reverse;

use anyhow::Result;
use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use tsugi_core::Categories;
use tsugi_flow::{Sides, Stage, Stream, Values};

pub(crate) use self::collect::GenitiveCollector;
use crate::{
    Vocabulary,
    plan::{Context, FRAMES},
    record::stage,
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
    /// Whether it comes from a compound or a chain, and so may have no such relation to B.
    doubtful: bool,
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
        let may_store = |modifier: &Modifier| modifier.noun.starts_with('〈') || vocabulary.may_store(&modifier.noun);
        // A compound that is doubtful, or too rare to be shown, counts as its last part.
        for (modifier, _) in modifiers.iter_mut().filter(|(modifier, _)| modifier.doubtful || !may_store(modifier)) {
            if let Some(id) = thesaurus.noun_or_head(&modifier.noun) {
                (modifier.noun, modifier.categories) = (thesaurus.name(id).into(), thesaurus.categories(id));
            }
        }
        modifiers.retain(|(modifier, _)| may_store(modifier));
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
