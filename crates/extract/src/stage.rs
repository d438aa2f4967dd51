//! The stage that turns mined pairs into finished entries.

use anyhow::Result;
use tsugi_core::Entry;
use tsugi_flow::{Output, Reducer, Sides, Stage, Stream, Values};
use tsugi_ingest::{
    Vocabulary,
    plan::{Context, VOCABULARY},
};

use crate::{Disclosure, Extractor, Gatherer};

/// Reduces [`PAIRS`](tsugi_ingest::plan::PAIRS) to postcard entries under their
/// [`entry_key`](tsugi_store::entry_key)s.
pub struct Finish<'a> {
    extractor: &'a Extractor,
    /// Says which words several documents have, where no examples may be kept.
    vocabulary: Option<Vocabulary>,
    output: Stream,
}

impl<'a> Finish<'a> {
    /// The streams that it loads first.
    pub const SIDES: &'static [Stream] = &[VOCABULARY];

    /// The stage that writes to `output`.
    pub fn new(extractor: &'a Extractor, context: &Context, sides: &dyn Sides, output: Stream) -> Result<Finish<'a>> {
        let vocabulary = (!context.settings.examples).then(|| Vocabulary::load(context, sides));
        Ok(Finish { extractor, vocabulary: vocabulary.transpose()?, output })
    }
}

impl Stage for Finish<'_> {
    fn reducer(&self) -> Box<dyn Reducer + '_> {
        Box::new(Finisher { stage: self, gatherer: self.extractor.gatherer(), record: Vec::new() })
    }
}

struct Finisher<'a> {
    stage: &'a Finish<'a>,
    gatherer: Gatherer<'a>,
    record: Vec<u8>,
}

impl Reducer for Finisher<'_> {
    fn reduce(&mut self, _key: &[u8], values: &mut dyn Values, output: &mut dyn Output) -> Result<()> {
        let Finish { extractor, vocabulary, output: stream } = self.stage;
        let may_store = |noun: &str| vocabulary.as_ref().is_some_and(|vocabulary| vocabulary.may_store(noun));
        let disclosure = if vocabulary.is_some() { Disclosure::Nouns(&may_store) } else { Disclosure::Examples };
        let mut merged = None;
        while let Some(value) = values.next()? {
            let entry: Entry = postcard::from_bytes(value)?;
            merged = [merged, Some(entry)].into_iter().flatten().reduce(merge);
        }
        let Some(mut entry) = merged else { return Ok(()) };
        let evidence = self.gatherer.gather_entry(&entry)?;
        extractor.finish(&mut entry, &evidence, disclosure);
        self.record.clear();
        postcard::to_io(&entry, &mut self.record)?;
        output.emit(*stream, &tsugi_store::entry_key(&entry), &self.record)
    }
}

/// Two pairs print alike where a set phrase is also mined in pieces: 仕方がない, and 仕方が全くない as ない with 仕方が.
///
/// Their sentences differ, so their counts add up. The rest is the better supported one's.
fn merge(one: Entry, other: Entry) -> Entry {
    let (mut entry, lesser) = if other.count > one.count { (other, one) } else { (one, other) };
    lesser.relations.iter().for_each(|(relation, count)| entry.relations[relation] += count);
    entry.count = Some(entry.relations.0.iter().sum());
    entry
}
