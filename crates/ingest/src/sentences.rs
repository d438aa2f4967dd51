//! The first step: each distinct sentence is shown once to everything that counts.

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use tsugi_analyze::{Predicate, Structure};
use tsugi_core::{hash, normalize};
use tsugi_flow::{Output, Reducer, Sides, Stage, Values};

use crate::{
    counts::{Distinct, Totals, WordCollector},
    frames::ExampleCollector,
    nominal::GenitiveCollector,
    pairs::{self, TransactionCollector},
    plan::{Context, SENTENCES},
    record::append,
};

/// The number of sentences at which a long document is cut into passages.
pub const PASSAGE_SENTENCES: usize = 2000;

/// The number of sentences that stand in for a document where a corpus has few documents.
const STRETCH_SENTENCES: usize = 100;

/// A document of more passages than this is a collection, since no novel is so long, and counts as several works.
const WORK_PASSAGES: u64 = 25;

/// Starts the key of a record that stands for a document, so that documents are counted once as sentences are.
const DOCUMENT: &[u8] = b"document";

/// Consecutive analysed sentences of one document.
pub struct Passage<'a> {
    /// The hash of the whole document.
    pub document: u64,
    /// Which passage of the document it is, from 0.
    pub index: u64,
    /// The id of the document's record, where the corpus was read with an id field.
    pub record: Option<&'a str>,
    /// Up to [`PASSAGE_SENTENCES`] sentences, each with its analysis.
    pub sentences: &'a [(String, Structure)],
}

/// What is kept of the sentence before, where the two make an event pair.
#[derive(Serialize, Deserialize)]
pub struct Previous<'a, P = Predicate> {
    /// Its text.
    pub text: &'a str,
    /// The predicate of its main clause.
    pub main: P,
}

#[derive(Serialize, Deserialize)]
struct Occurrence<'a, S, P> {
    work: u64,
    stretch: u64,
    text: &'a str,
    record: Option<&'a str>,
    structure: S,
    previous: Option<P>,
}

/// A distinct sentence. One that is repeated has the context of its first occurrence, in the order of hashes.
pub struct Observation<'a> {
    /// The hash of its normalised text.
    pub hash: u64,
    /// Its text.
    pub text: &'a str,
    /// Its analysis.
    pub structure: &'a Structure,
    /// The sentence before it.
    pub previous: Option<&'a Previous<'a>>,
    /// The hashes of the documents that hold it, in ascending order, up to a few thousand.
    pub documents: &'a [u64],
    /// The hash of its document or, in a collection, of its part.
    pub work: u64,
    /// The hash of the hundred sentences around it.
    pub stretch: u64,
    /// The id of its record.
    pub record: Option<&'a str>,
}

/// Something that counts sentences. There is one for each worker.
pub trait Collector {
    /// Takes one sentence.
    fn collect(&mut self, sentence: &Observation, output: &mut dyn Output) -> Result<()>;

    /// Emits the partial counts that it still holds.
    fn flush(&mut self, _output: &mut dyn Output) -> Result<()> {
        Ok(())
    }
}

/// Feeds a passage to the first step.
pub fn spread(passage: &Passage, output: &mut dyn Output) -> Result<()> {
    output.emit(SENTENCES, &[DOCUMENT, &passage.document.to_be_bytes()].concat(), b"")?;
    let part = |number: u64| hash([passage.document.to_le_bytes(), number.to_le_bytes()].as_flattened());
    let work = part(passage.index / WORK_PASSAGES);
    let mut value = Vec::new();
    for (position, (text, structure)) in passage.sentences.iter().enumerate() {
        let previous = position.checked_sub(1).and_then(|before| {
            let (text, earlier) = &passage.sentences[before];
            let main = &earlier.predicates[earlier.main?];
            pairs::across_sentences(main, structure).map(|_| Previous { text, main })
        });
        let stretch = part(passage.index * PASSAGE_SENTENCES as u64 + (position / STRETCH_SENTENCES) as u64);
        value.clear();
        value.extend(passage.document.to_be_bytes());
        append(&mut value, &Occurrence { work, stretch, text, record: passage.record, structure, previous });
        output.emit(SENTENCES, &hash(normalize(text).trim()).to_be_bytes(), &value)?;
    }
    crate::association::spread(passage, output)
}

pub(crate) fn open(context: &Context, _sides: &dyn Sides) -> Result<Box<dyn Stage>> {
    Ok(Box::new(Observe(context.clone())))
}

struct Observe(Context);

impl Stage for Observe {
    fn reducer(&self) -> Box<dyn Reducer + '_> {
        let collectors: Vec<Box<dyn Collector>> = vec![
            Box::new(WordCollector::default()),
            Box::new(ExampleCollector::default()),
            Box::new(GenitiveCollector::default()),
            Box::new(TransactionCollector::new(&self.0.thesaurus)),
        ];
        Box::new(Observer { collectors, first: Vec::new(), documents: Vec::new(), totals: Totals::default() })
    }
}

struct Observer<'a> {
    collectors: Vec<Box<dyn Collector + 'a>>,
    first: Vec<u8>,
    documents: Vec<u64>,
    totals: Totals,
}

impl Reducer for Observer<'_> {
    fn reduce(&mut self, key: &[u8], values: &mut dyn Values, output: &mut dyn Output) -> Result<()> {
        self.totals.digest = self.totals.digest.wrapping_add(hash(key));
        if key.starts_with(DOCUMENT) {
            self.totals.documents += 1;
            return Ok(());
        }
        self.documents.clear();
        while self.documents.len() < Distinct::EXACT
            && let Some(value) = values.next()?
        {
            let (document, occurrence) = value.split_first_chunk().context("a sentence record is cut short")?;
            if self.documents.is_empty() {
                occurrence.clone_into(&mut self.first);
            }
            let document = u64::from_be_bytes(*document);
            if self.documents.last() != Some(&document) {
                self.documents.push(document);
            }
        }
        let first: Occurrence<Structure, Previous> = postcard::from_bytes(&self.first)?;
        let sentence = Observation {
            hash: u64::from_be_bytes(key.try_into()?),
            text: first.text,
            structure: &first.structure,
            previous: first.previous.as_ref(),
            documents: &self.documents,
            work: first.work,
            stretch: first.stretch,
            record: first.record,
        };
        self.totals.sentences += 1;
        self.collectors.iter_mut().try_for_each(|collector| collector.collect(&sentence, output))
    }

    fn flush(&mut self, output: &mut dyn Output) -> Result<()> {
        std::mem::take(&mut self.totals).emit(output)?;
        self.collectors.iter_mut().try_for_each(|collector| collector.flush(output))
    }
}
