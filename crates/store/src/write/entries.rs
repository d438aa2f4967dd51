use std::{io, path::Path};

use tsugi_core::{Entry, Example, normalize};

use super::{
    container::SectionWriter,
    indexes::{IndexesWriter, rank},
    refusal,
    words::WordsWriter,
};
use crate::layout::{
    cursor::put_part,
    name,
    record::{Details, RECORDS_PER_BLOCK, Record, RecordBlock},
    sentences::{MAX_EXAMPLE_BYTES, SENTENCE_BLOCK},
};

const ZSTD_LEVEL: i32 = 7;

/// The key by whose bytes the entries given to a [`Writer`](crate::Writer) must be sorted: the first event, then
/// descending score and count, then the second event.
///
/// ```
/// use tsugi_store::{Entry, entry_key};
/// let scored = |score| Entry { score, ..Entry::default() };
/// assert!(entry_key(&scored(Some(2.0))) < entry_key(&scored(Some(-1.0))));
/// assert!(entry_key(&scored(Some(-1.0))) < entry_key(&scored(None)));
/// ```
pub fn entry_key(entry: &Entry) -> Vec<u8> {
    let (first, second) = (entry.first.to_string(), entry.second.to_string());
    [normalize(&first).as_bytes(), &[0], &rank(entry), normalize(&second).as_bytes()].concat()
}

pub struct EntriesWriter {
    records: SectionWriter,
    block: RecordBlock,
    words: WordsWriter,
    sentences: SectionWriter,
    sentence_block: Vec<u8>,
    compressor: zstd::bulk::Compressor<'static>,
    indexes: IndexesWriter,
    last_key: Vec<u8>,
}

impl EntriesWriter {
    pub fn new(folder: &Path, memory: usize) -> io::Result<EntriesWriter> {
        Ok(EntriesWriter {
            records: SectionWriter::new(folder, name::ENTRIES),
            block: RecordBlock::default(),
            words: WordsWriter::default(),
            sentences: SectionWriter::new(folder, name::SENTENCES),
            sentence_block: Vec::new(),
            compressor: zstd::bulk::Compressor::new(ZSTD_LEVEL)?,
            indexes: IndexesWriter::new(folder, memory),
            last_key: Vec::new(),
        })
    }

    pub fn add(&mut self, entry: &Entry) -> io::Result<()> {
        let refuse = |reason| Err(refusal(format!("the entry {} → {} {reason}", entry.first, entry.second)));
        let key = entry_key(entry);
        if key < self.last_key {
            return refuse("is not in the order of `entry_key`");
        }
        if !(entry.probability.is_finite() && entry.score.is_none_or(f32::is_finite)) {
            return refuse("has a score or probability that is not a finite number");
        }
        let start = self.sentence_block.len();
        let examples = (!entry.examples.is_empty()).then(|| {
            put_part(&mut self.sentence_block, |out| {
                entry.examples.iter().for_each(|example| put_example(out, example))
            });
            self.sentences.blocks * SENTENCE_BLOCK + start as u64
        });
        if (self.sentence_block.len() - start) as u64 > MAX_EXAMPLE_BYTES {
            self.sentence_block.truncate(start);
            return refuse("has more than 64 MiB of support sentences");
        }
        self.last_key = key;
        self.sentences.items += entry.examples.len() as u64;
        self.block.records.push(Record {
            score: entry.score.unwrap_or(f32::from_bits(0x7fc0_0000)),
            probability: entry.probability,
            details: self.block.details.len().try_into().map_err(io::Error::other)?,
            shared: entry.shared.0,
        });
        Details::write(&mut self.block.details, entry, examples, |out, word| self.words.put(out, word));
        self.indexes.add(entry, self.records.items)?;
        self.records.items += 1;
        self.write_blocks(RECORDS_PER_BLOCK, SENTENCE_BLOCK)
    }

    /// Writes the open blocks if they have reached these sizes.
    fn write_blocks(&mut self, records: u64, sentence_bytes: u64) -> io::Result<()> {
        if self.block.records.len() as u64 >= records {
            self.records.push_archive(&std::mem::take(&mut self.block))?;
        }
        if self.sentence_block.len() as u64 >= sentence_bytes {
            self.sentences.push(&self.compressor.compress(&self.sentence_block)?)?;
            self.sentence_block.clear();
        }
        Ok(())
    }

    pub fn finish(mut self, folder: &Path) -> io::Result<Vec<SectionWriter>> {
        self.write_blocks(1, 1)?;
        let mut sections = vec![self.records, self.sentences, self.words.finish(folder, name::ENTRY_WORDS)?];
        sections.extend(self.indexes.finish(folder)?);
        Ok(sections)
    }
}

fn put_example(out: &mut Vec<u8>, example: &Example) {
    put_part(out, |out| out.extend_from_slice(example.text.as_bytes()));
    out.push(example.record.is_some().into());
    if let Some(record) = &example.record {
        put_part(out, |out| out.extend_from_slice(record.as_bytes()));
    }
}
