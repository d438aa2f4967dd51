//! A segment: a megabyte or two of passages with their analysis, compressed. It never changes.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tsugi_analyze::{Sentence, Structure, analyzer::Worker, clause};
use tsugi_flow::Output;
use zstd::{bulk::Compressor, zstd_safe::CParameter};

use super::{
    codec::{Column, Columns, Decoder, Encoder},
    passage::RawPassage,
};
use crate::{Passage, spread};

/// The bytes of text that make a segment: enough to compress well, and a fraction of a second to lose.
pub const SEGMENT_TEXT: usize = 3 << 19;

/// Analyses are read only by the release that wrote them. Text is read by all.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// Text is kept as UTF-16, in which two characters are worth a match and Japanese comes out an eighth smaller.
const TEXT: &[CParameter] = &[CParameter::CompressionLevel(3), CParameter::MinMatch(4)];
const SPELLINGS: &[CParameter] = &[CParameter::CompressionLevel(1)];
/// Short matches among small numbers are chance, and cost more than they save.
const NUMBERS: &[CParameter] = &[CParameter::CompressionLevel(1), CParameter::MinMatch(7), CParameter::HashLog(6)];

/// What the catalogue knows of a segment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// The hash of the segment's bytes, which names its file.
    pub id: u128,
    release: String,
    /// The fingerprint of its analyser.
    pub analyzer: u64,
    /// The number of its passages.
    pub passages: usize,
    /// The number of its sentences.
    pub sentences: u64,
    /// The bytes of its text.
    pub text: u64,
}

impl Label {
    /// Whether this release can read the analysis.
    pub fn is_readable(&self) -> bool {
        self.release == RELEASE
    }
}

/// A passage but for its sentences.
#[derive(Serialize, Deserialize)]
struct Head<'a> {
    continues: Option<(u64, u64)>,
    record: Option<&'a str>,
    parsed: bool,
    bytes: usize,
}

/// A segment in memory: a zstd frame of heads, one of text, and one for each column of the analysis.
pub struct Segment {
    pub(super) label: Label,
    pub(super) bytes: Vec<u8>,
}

impl Segment {
    /// Analyses the passages that came as raw text, with the analyser that has this fingerprint.
    pub fn analyze(passages: Vec<RawPassage>, worker: &mut Worker, analyzer: u64) -> Result<Segment> {
        let mut encoder = Encoder::default();
        let (mut sentence, mut structure) = (Sentence::default(), Structure::default());
        let (mut heads, mut text, mut sentences) = (Vec::new(), String::new(), 0);
        let count = passages.len();
        for passage in passages {
            let (continues, record) = (passage.continues, passage.record.as_deref());
            let head = Head { continues, record, parsed: !passage.parsed.is_empty(), bytes: passage.text.len() };
            postcard::to_io(&head, &mut heads)?;
            text.push_str(&passage.text);
            let mut parsed = passage.parsed.into_iter();
            for line in passage.text.split_terminator('\n') {
                if let Some(parsed) = parsed.next() {
                    structure = parsed;
                } else {
                    worker.parse(line, &mut sentence);
                    clause::analyze(&sentence, &mut structure);
                }
                encoder.push(line, &mut structure)?;
                sentences += 1;
            }
        }
        let mut bytes = Vec::new();
        put_frame(&mut bytes, &heads, SPELLINGS)?;
        let mut units = vec![0; text.len()];
        let length = encoding_rs::mem::convert_str_to_utf16(&text, &mut units);
        put_frame(&mut bytes, bytemuck::cast_slice(&units[..length]), TEXT)?;
        for (number, column) in encoder.finish().bytes.iter().enumerate() {
            put_frame(&mut bytes, column, if number == Column::Spellings as usize { SPELLINGS } else { NUMBERS })?;
        }
        let (id, release, text) = (super::hash128(&bytes), RELEASE.to_owned(), text.len() as u64);
        Ok(Segment { label: Label { id, release, analyzer, passages: count, sentences, text }, bytes })
    }

    /// What the catalogue keeps.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// The passages that the segment was made of. A corpus's own parses are lost where the analysis is unreadable.
    pub fn passages(&self) -> Result<Vec<RawPassage>> {
        let (mut passages, parsed, rest) = self.texts()?;
        if self.label.is_readable() && parsed.contains(&true) {
            let mut decoder = decoder(rest)?;
            for (passage, parsed) in passages.iter_mut().zip(parsed) {
                let structures = passage.text.split_terminator('\n').map(|line| decoder.next(line));
                let structures = structures.collect::<Result<_>>()?;
                passage.parsed = if parsed { structures } else { Vec::new() };
            }
        }
        Ok(passages)
    }

    /// Feeds the first step with the passages whose numbers are `wanted`.
    pub fn spread(&self, wanted: impl Fn(usize) -> bool, output: &mut dyn Output) -> Result<()> {
        ensure!(self.label.is_readable(), "a segment was analysed by tsugi {}", self.label.release);
        let (passages, _, rest) = self.texts()?;
        let (mut decoder, mut sentences) = (decoder(rest)?, Vec::new());
        for (number, passage) in passages.iter().enumerate() {
            sentences.clear();
            for line in passage.text.split_terminator('\n') {
                sentences.push((line.to_owned(), decoder.next(line)?));
            }
            if wanted(number) {
                let ((document, index), record) = (passage.place(), passage.record.as_deref());
                spread(&Passage { document, index, record, sentences: &sentences }, output)?;
            }
        }
        Ok(())
    }

    /// The passages with no analysis, whether each came parsed, and the frames that follow.
    fn texts(&self) -> Result<(Vec<RawPassage>, Vec<bool>, &[u8])> {
        let mut frames = &self.bytes[..];
        let (heads, units) = (take_frame(&mut frames)?, take_frame(&mut frames)?);
        let mut text = "\0".repeat(units.len() / 2 * 3);
        encoding_rs::mem::convert_utf16_to_str(&bytemuck::pod_collect_to_vec(&units), &mut text);
        let (mut heads, mut text) = (&heads[..], &text[..]);
        let (mut passages, mut parsed) = (Vec::new(), Vec::new());
        while !heads.is_empty() {
            let (head, own): (Head, _);
            (head, heads) = postcard::take_from_bytes(heads)?;
            (own, text) = text.split_at_checked(head.bytes).context("a segment's text ends early")?;
            let (continues, record) = (head.continues, head.record.map(str::to_owned));
            passages.push(RawPassage { continues, record, text: own.to_owned(), parsed: Vec::new() });
            parsed.push(head.parsed);
        }
        Ok((passages, parsed, frames))
    }
}

fn decoder(mut frames: &[u8]) -> Result<Decoder> {
    let mut columns = Columns::default();
    for column in &mut columns.bytes {
        *column = take_frame(&mut frames)?;
    }
    Ok(Decoder::new(columns))
}

/// Appends a length, and that many bytes as a zstd frame.
fn put_frame(frames: &mut Vec<u8>, bytes: &[u8], parameters: &[CParameter]) -> Result<()> {
    let mut compressor = Compressor::default();
    parameters.iter().try_for_each(|&parameter| compressor.set_parameter(parameter))?;
    frames.extend((bytes.len() as u64).to_le_bytes());
    frames.extend(compressor.compress(bytes)?);
    Ok(())
}

fn take_frame(frames: &mut &[u8]) -> Result<Vec<u8>> {
    let (length, rest) = frames.split_first_chunk().context("a segment ends early")?;
    let size = zstd::zstd_safe::find_frame_compressed_size(rest).ok().context("a segment ends early")?;
    *frames = &rest[size..];
    Ok(zstd::bulk::decompress(&rest[..size], u64::from_le_bytes(*length) as usize)?)
}
