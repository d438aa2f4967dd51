//! Sources, cut into the passages that a workspace keeps.

use std::{
    collections::VecDeque,
    iter,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tsugi_analyze::{Structure, analyzer::Analyzer, format};
use tsugi_core::{hash, normalize};
use tsugi_input::{Piece, Source, is_japanese};

use crate::PASSAGE_SENTENCES;

/// A [`Passage`](crate::Passage) before its analysis: the Japanese sentences of a document, or of part of a long one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    /// Unless it starts its document: the document's hash, and how many excerpts come before.
    pub(super) continues: Option<(u64, u64)>,
    pub(super) record: Option<String>,
    /// The sentences, with a line break after each.
    pub(super) text: String,
    /// Their structures, if the corpus came parsed.
    pub(super) parsed: Vec<Structure>,
}

impl Excerpt {
    /// About the bytes that it takes in memory.
    pub fn weight(&self) -> usize {
        size_of::<Excerpt>() / 4 + self.record.as_ref().map_or(0, String::len) + self.text.len()
    }

    /// The number of its sentences.
    pub fn sentences(&self) -> u64 {
        self.text.bytes().filter(|&byte| byte == b'\n').count() as u64
    }

    /// The hash of its document, and how many excerpts come before it there.
    ///
    /// A document is known by the normalised text of its first excerpt, since it may have no end in sight.
    pub(super) fn place(&self) -> (u64, u64) {
        self.continues.unwrap_or_else(|| (hash(&*normalize(&self.text)), 0))
    }

    /// A hash that two excerpts share only if the second adds nothing to the first.
    pub(super) fn key(&self) -> u64 {
        let all = (hash(&self.text), self.continues, &self.record, &self.parsed);
        hash(postcard::to_stdvec(&all).expect("postcard writes plain data to memory"))
    }
}

/// The excerpts of a source. Sentences that are not Japanese are left out, and counted in `foreign`.
pub fn excerpts<'a>(
    source: &Source,
    analyzer: &'a Analyzer,
    foreign: &'a AtomicU64,
) -> Result<impl Iterator<Item = Result<Excerpt>> + Send + use<'a>> {
    let _ = analyzer;
    let mut pieces = Some(source.documents()?);
    let mut cutter =
        Cutter { ready: VecDeque::new(), open: Excerpt::default(), sentences: 0, foreign };
    Ok(iter::from_fn(move || {
        while cutter.ready.is_empty() {
            match pieces.as_mut()?.next() {
                Some(Ok(piece)) => cutter.push_piece(piece),
                Some(Err(error)) => return Some(Err(error)),
                None => {
                    cutter.start_document(None);
                    pieces = None;
                }
            }
        }
        cutter.ready.pop_front().map(Ok)
    }))
}

struct Cutter<'a> {
    ready: VecDeque<Excerpt>,
    open: Excerpt,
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
            self.start(Excerpt { continues, record, ..Excerpt::default() });
        }
        self.open.text.extend([sentence, "\n"]);
        self.open.parsed.extend(structure);
        self.sentences += 1;
    }

    fn start_document(&mut self, record: Option<String>) {
        self.start(Excerpt { record, ..Excerpt::default() });
    }

    fn start(&mut self, next: Excerpt) {
        let ended = std::mem::replace(&mut self.open, next);
        self.ready.extend((self.sentences > 0).then_some(ended));
        self.sentences = 0;
    }
}
