//! From any corpus to parsed sentences: text is parsed, and KNP and CoNLL-U keep their dependencies.

use std::{iter, mem, ops::Range};

use anyhow::Result;
use tsugi_input::{Format, Lines, Piece, Source};

use super::{SyntaxError, conllu, knp, push_number, sentences};
use crate::{
    Sentence,
    analyzer::{Analyzer, Worker},
};

/// Some sentences of one document, read but not yet analysed, so that the reading thread does little.
#[derive(Clone)]
pub struct Excerpt {
    /// Whether it is the start of its document.
    pub starts_document: bool,
    /// The index of its source.
    pub source: usize,
    /// The id of its record, where the options name an id field.
    pub record: Option<String>,
    /// The numbers of its document and of its first sentence there, from 1.
    numbers: (u64, u64),
    line: u64,
    /// Whether the lines of its text are lines of its file.
    counts_lines: bool,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Text { text: String, offset: u64, sentences: Vec<Range<usize>> },
    Knp(Sentence),
    Conllu(conllu::Tree),
}

/// Where a sentence stands in its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Whether it is the first of its document.
    pub starts_document: bool,
    /// The line of its file, from 1. In a table or JSON Lines it is that of the record.
    pub line: u64,
    /// The characters before it in the text of its file or record. It is 0 in KNP and CoNLL-U.
    pub offset: u64,
}

impl Excerpt {
    /// The number of its sentences.
    pub fn sentences(&self) -> usize {
        match &self.content {
            Content::Text { sentences, .. } => sentences.len(),
            _ => 1,
        }
    }

    /// A copy with only its last sentences, which keep their ids and places.
    #[must_use]
    pub fn tail(&self, count: usize) -> Excerpt {
        let mut tail = self.clone();
        if let Content::Text { sentences, .. } = &mut tail.content {
            let dropped = sentences.drain(..sentences.len().saturating_sub(count)).len();
            tail.starts_document &= dropped == 0;
            tail.numbers.1 += dropped as u64;
        }
        tail
    }

    /// The bytes of its text, as a measure of the work that it takes.
    pub fn size(&self) -> usize {
        match &self.content {
            Content::Text { text, .. } => text.len(),
            Content::Knp(sentence) => sentence.text.len(),
            Content::Conllu(tree) => tree.text.len(),
        }
    }
}

/// Parses excerpts. It owns the buffers of one thread.
pub struct Parser {
    analyzer: Analyzer,
    worker: Worker,
    sentence: Sentence,
}

impl Parser {
    /// A parser that uses this analyser.
    pub fn new(analyzer: &Analyzer) -> Parser {
        Parser { analyzer: analyzer.clone(), worker: analyzer.worker(), sentence: Sentence::default() }
    }

    /// Parses each sentence and passes it on. One with no id gets `DOCUMENT-SENTENCE`, both numbers.
    pub fn parse(&mut self, excerpt: &Excerpt, mut each: impl FnMut(Place, &mut Sentence)) {
        let Parser { analyzer, worker, sentence } = self;
        let mut place = Place { starts_document: excerpt.starts_document, line: excerpt.line, offset: 0 };
        let mut pass_on = |place, sentence: &mut Sentence, n: u64| {
            if sentence.id.is_empty() {
                push_number(&mut sentence.id, excerpt.numbers.0);
                sentence.id.push('-');
                push_number(&mut sentence.id, excerpt.numbers.1 + n);
            }
            each(place, sentence);
        };
        match &excerpt.content {
            Content::Text { text, offset, sentences } => {
                place.offset = *offset;
                let mut counted = 0;
                for (n, range) in (0..).zip(sentences) {
                    let passed = &text[mem::replace(&mut counted, range.start)..range.start];
                    place.offset += passed.chars().count() as u64;
                    if excerpt.counts_lines {
                        place.line += memchr::memchr_iter(b'\n', passed.as_bytes()).count() as u64;
                    }
                    sentence.id.clear();
                    worker.parse(&text[range.clone()], sentence);
                    pass_on(place, sentence, n);
                    place.starts_document = false;
                }
            }
            Content::Knp(given) => {
                sentence.clone_from(given);
                if given.phrases.is_empty() {
                    worker.parse(&given.text, sentence);
                } else {
                    analyzer.look_up(sentence);
                }
                pass_on(place, sentence, 0);
            }
            Content::Conllu(tree) => {
                tree.parse(worker, sentence);
                pass_on(place, sentence, 0);
            }
        }
    }
}

type Excerpts = Box<dyn Iterator<Item = Result<Excerpt>> + Send>;

/// The excerpts of some sources, in order. None is without a sentence.
pub fn excerpts(sources: &[Source]) -> impl Iterator<Item = Result<Excerpt>> + Send {
    let (mut numbers, mut starts_document) = ((0, 1), false);
    let all = sources.iter().enumerate().flat_map(|(index, source)| {
        let excerpts = open(source).unwrap_or_else(|error| Box::new(iter::once(Err(error))));
        excerpts.map(move |excerpt| excerpt.map(|excerpt| Excerpt { source: index, ..excerpt }))
    });
    all.filter_map(move |excerpt| {
        let Ok(mut excerpt) = excerpt else { return Some(excerpt) };
        starts_document |= excerpt.starts_document;
        let count = Some(excerpt.sentences() as u64).filter(|&count| count > 0)?;
        excerpt.starts_document = mem::take(&mut starts_document);
        excerpt.numbers = if excerpt.starts_document { (numbers.0 + 1, 1) } else { numbers };
        numbers = (excerpt.numbers.0, excerpt.numbers.1 + count);
        Some(Ok(excerpt))
    })
}

fn open(source: &Source) -> Result<Excerpts> {
    Ok(match source.format() {
        Format::Knp => {
            let (mut reader, mut document) = (knp::Reader::new(source.name()), None);
            records(source.lines()?, move |number, line| {
                let Some(line) = line else { return reader.finish().map(|()| None) };
                Ok(reader.push(number, line)?.map(|sentence| {
                    let id = Some(knp::document_id(&sentence.id).to_owned());
                    (mem::replace(&mut document, id) != document, Content::Knp(sentence))
                }))
            })
        }
        Format::Conllu => {
            let (mut reader, mut is_first) = (conllu::Reader::new(source.name()), true);
            records(source.lines()?, move |number, line| {
                let tree = reader.push(number, line.unwrap_or(""))?;
                Ok(tree.map(|tree| (mem::take(&mut is_first) || tree.starts_document, Content::Conllu(tree))))
            })
        }
        format => {
            let counts_lines = matches!(format, Format::Text | Format::Lines);
            Box::new(source.documents()?.map(move |piece| piece.map(|piece| text(piece, counts_lines))))
        }
    })
}

fn text(Piece { text, starts_document, record, line, offset }: Piece, counts_lines: bool) -> Excerpt {
    let (mut found, mut start) = (Vec::new(), 0);
    for line in text.split('\n') {
        found.extend(sentences(line).map(|range| start + range.start..start + range.end));
        start += line.len() + 1;
    }
    let content = Content::Text { text, offset, sentences: found };
    Excerpt { starts_document, source: 0, record, numbers: (0, 0), line, counts_lines, content }
}

/// The sentences that a reader makes of lines. It gets `None` after the last, and says which start a document.
fn records(
    mut lines: Lines,
    mut push: impl FnMut(u64, Option<&str>) -> Result<Option<(bool, Content)>, SyntaxError> + Send + 'static,
) -> Excerpts {
    let mut has_ended = false;
    let mut next = move || {
        let mut first = lines.number() + 1;
        while !has_ended {
            let number = lines.number() + 1;
            let line = lines.next_line()?;
            has_ended = line.is_none();
            first += u64::from(first == number && line == Some(""));
            match push(number, line) {
                Ok(Some((starts_document, content))) => {
                    let numbers = (0, 0);
                    return Ok(Some(Excerpt {
                        starts_document,
                        source: 0,
                        record: None,
                        numbers,
                        line: first,
                        counts_lines: false,
                        content,
                    }));
                }
                Ok(None) => {}
                Err(error) => lines.source().reject(error.line, error.cause)?,
            }
        }
        Ok(None)
    };
    Box::new(iter::from_fn(move || next().transpose()))
}
