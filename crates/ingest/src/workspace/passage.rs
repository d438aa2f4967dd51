//! Sources, cut into the passages that a workspace keeps.

use std::{
    collections::VecDeque,
    iter, slice,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tsugi_analyze::{
    Structure,
    analyzer::Analyzer,
    clause,
    format::{self, corpus},
};
use tsugi_core::{hash, normalize};
use tsugi_flow::Report;
use tsugi_input::{Documents, Format, Piece, Source, is_japanese};

use crate::PASSAGE_SENTENCES;

/// A [`Passage`](crate::Passage) before its analysis: the Japanese sentences of a document, or of part of a long one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RawPassage {
    /// Unless it starts its document: the document's hash, and how many passages come before.
    pub(super) continues: Option<(u64, u64)>,
    pub(super) record: Option<String>,
    /// The sentences, with a line break after each.
    pub(super) text: String,
    /// Their structures, if the corpus came parsed.
    pub(super) parsed: Vec<Structure>,
}

impl RawPassage {
    /// About the bytes that it takes in memory.
    pub fn weight(&self) -> usize {
        size_of::<RawPassage>() / 4 + self.record.as_ref().map_or(0, String::len) + self.text.len()
    }

    /// The number of its sentences.
    pub fn sentences(&self) -> u64 {
        self.text.bytes().filter(|&byte| byte == b'\n').count() as u64
    }

    /// The hash of its document, and how many passages come before it there.
    ///
    /// A document is known by the normalised text of its first passage, since it may have no end in sight.
    pub(super) fn place(&self) -> (u64, u64) {
        self.continues.unwrap_or_else(|| (hash(&*normalize(&self.text)), 0))
    }

    /// A hash that two passages share only if the second adds nothing to the first.
    pub fn key(&self) -> u64 {
        let all = (hash(&self.text), self.continues, &self.record, &self.parsed);
        hash(postcard::to_stdvec(&all).expect("postcard writes plain data to memory"))
    }
}

/// The passages of a source. Sentences that are not Japanese are left out, and counted in `foreign`.
///
/// `progress` hears how many more bytes of the source are read, and its error ends the reading.
pub fn passages<'a>(
    source: &'a Source,
    analyzer: &'a Analyzer,
    foreign: &'a AtomicU64,
    progress: Report<'a>,
) -> impl Iterator<Item = Result<RawPassage>> + Send + 'a {
    let mut reader = Reader::open(source, analyzer).map_err(Some);
    let mut cutter = Cutter { ready: VecDeque::new(), open: RawPassage::default(), sentences: 0, foreign };
    let mut reported = 0;
    let mut next = move || {
        while cutter.ready.is_empty() {
            let more = match &mut reader {
                Ok(reader) => reader.read(&mut cutter)?,
                Err(failure) => return failure.take().map_or(Ok(None), Err),
            };
            if !more {
                cutter.start_document(None);
                reader = Err(None);
            }
            let consumed = source.consumed();
            progress(consumed.saturating_sub(std::mem::replace(&mut reported, consumed)) as usize)?;
        }
        Ok(cutter.ready.pop_front())
    };
    iter::from_fn(move || next().transpose())
}

enum Reader<'a> {
    Text(Documents),
    /// Little is left to analyse in a corpus that comes parsed, so that is done as it is read.
    Parsed(Box<dyn Iterator<Item = Result<corpus::Excerpt>> + Send + 'a>, Box<corpus::Parser>),
}

impl<'a> Reader<'a> {
    fn open(source: &'a Source, analyzer: &Analyzer) -> Result<Reader<'a>> {
        Ok(match source.format() {
            Format::Knp | Format::Conllu => {
                let excerpts = Box::new(corpus::excerpts(slice::from_ref(source)));
                Reader::Parsed(excerpts, Box::new(corpus::Parser::new(analyzer)))
            }
            _ => Reader::Text(source.documents()?),
        })
    }

    /// Gives the cutter some sentences, and says whether there were any left.
    fn read(&mut self, cutter: &mut Cutter) -> Result<bool> {
        match self {
            Reader::Text(pieces) => {
                let Some(piece) = pieces.next().transpose()? else { return Ok(false) };
                cutter.push_piece(piece);
            }
            Reader::Parsed(excerpts, parser) => {
                let Some(excerpt) = excerpts.next().transpose()? else { return Ok(false) };
                if excerpt.starts_document {
                    cutter.start_document(None);
                }
                parser.parse(&excerpt, |_, sentence| {
                    let mut structure = Structure::default();
                    clause::analyze(sentence, &mut structure);
                    // CoNLL-U can put a line break between two words.
                    cutter.push(&sentence.text.replace('\n', " "), Some(structure));
                });
            }
        }
        Ok(true)
    }
}

struct Cutter<'a> {
    ready: VecDeque<RawPassage>,
    open: RawPassage,
    sentences: usize,
    foreign: &'a AtomicU64,
}

impl Cutter<'_> {
    fn push_piece(&mut self, piece: Piece) {
        if piece.starts_document {
            self.start_document(piece.record);
        }
        for line in piece.text.split('\n') {
            format::sentences(line).for_each(|range| self.push(&line[range], None));
        }
    }

    fn push(&mut self, sentence: &str, structure: Option<Structure>) {
        if !is_japanese(sentence) {
            self.foreign.fetch_add(1, Relaxed);
            return;
        }
        if self.sentences == PASSAGE_SENTENCES {
            let (document, index) = self.open.place();
            let (continues, record) = (Some((document, index + 1)), self.open.record.clone());
            self.start(RawPassage { continues, record, ..RawPassage::default() });
        }
        self.open.text.extend([sentence, "\n"]);
        self.open.parsed.extend(structure);
        self.sentences += 1;
    }

    fn start_document(&mut self, record: Option<String>) {
        self.start(RawPassage { record, ..RawPassage::default() });
    }

    fn start(&mut self, next: RawPassage) {
        let ended = std::mem::replace(&mut self.open, next);
        self.ready.extend((self.sentences > 0).then_some(ended));
        self.sentences = 0;
    }
}
