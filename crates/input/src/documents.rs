use std::collections::VecDeque;

use anyhow::{Result, bail};

use crate::{
    Format, Line, Source,
    prose::{self, Prose},
    records::{self, Record},
};

/// A piece ends at the first line end after this many bytes.
const PIECE: usize = 64 << 10;
/// Every sentence of a record carries its id.
const MAX_ID: usize = 8192;

/// Whole lines of one document. Most documents are one piece, and where a long one is cut depends on it alone.
///
/// The text is what a clean file would hold: byte-order marks, wrapping and markup are gone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Piece {
    /// The lines, with `\n` between them.
    pub text: String,
    /// Whether this is the document's first piece.
    pub starts_document: bool,
    /// The id of the record, where the options name an id field.
    pub record: Option<String>,
    /// The line of the file where the piece, or its record, starts.
    pub line: u64,
    /// The characters before it in the clean text of the file, or of its record. A line end counts as one.
    pub offset: u64,
}

/// The documents of a corpus, in pieces of bounded size. The [crate] has an example.
pub struct Documents {
    reader: Reader,
    cutter: Cutter,
}

enum Reader {
    Prose(Box<Prose>),
    Records(Source, Box<dyn Iterator<Item = Result<Record>> + Send>),
    Finished,
}

impl Documents {
    pub(crate) fn new(source: &Source) -> Result<Documents> {
        let reader = match source.format() {
            format if format.is_prose() => Reader::Prose(Box::new(Prose::new(source)?)),
            format @ (Format::Knp | Format::Conllu) => {
                bail!("{}: raw text is needed here, and this is {format}", source.name())
            }
            _ => Reader::Records(source.clone(), records::corpus(source)?),
        };
        Ok(Documents { reader, cutter: Cutter::default() })
    }

    /// Reads on, and says whether there was anything to read.
    fn read(&mut self) -> Result<bool> {
        match &mut self.reader {
            Reader::Prose(prose) => {
                let Some(lines) = prose.window()? else { return Ok(false) };
                for line in lines {
                    self.cutter.push(&line, line.is_blank());
                }
            }
            Reader::Records(source, records) => {
                let Some(record) = records.next().transpose()? else { return Ok(false) };
                if record.id.as_ref().is_some_and(|id| id.len() > MAX_ID) {
                    source.reject(record.line, format!("the id is longer than the limit of {MAX_ID} bytes"))?;
                    return Ok(true);
                }
                self.cutter.record = record.id;
                self.cutter.offset = 0;
                for line in prose::of_record(source, &record.text, record.line) {
                    self.cutter.push(&line, false);
                }
                self.cutter.end_document();
            }
            Reader::Finished => return Ok(false),
        }
        Ok(true)
    }
}

impl Iterator for Documents {
    type Item = Result<Piece>;

    fn next(&mut self) -> Option<Result<Piece>> {
        while self.cutter.ready.is_empty() {
            match self.read() {
                Ok(true) => {}
                Ok(false) => {
                    self.reader = Reader::Finished;
                    self.cutter.end_document();
                    break;
                }
                Err(error) => {
                    *self = Documents { reader: Reader::Finished, cutter: Cutter::default() };
                    return Some(Err(error));
                }
            }
        }
        self.cutter.ready.pop_front().map(Ok)
    }
}

/// Gathers lines into pieces.
#[derive(Default)]
struct Cutter {
    ready: VecDeque<Piece>,
    open: Option<Piece>,
    in_document: bool,
    record: Option<String>,
    offset: u64,
}

impl Cutter {
    fn push(&mut self, line: &Line, ends_document: bool) {
        match &mut self.open {
            _ if ends_document => self.end_document(),
            None if line.is_blank() => {}
            None => {
                self.open = Some(Piece {
                    text: line.text.clone(),
                    starts_document: !std::mem::replace(&mut self.in_document, true),
                    record: self.record.clone(),
                    line: line.number,
                    offset: self.offset,
                });
            }
            Some(piece) => piece.text.extend(["\n", &line.text]),
        }
        self.ready.extend(self.open.take_if(|piece| piece.text.len() >= PIECE));
        self.offset += line.text.chars().count() as u64 + 1;
    }

    fn end_document(&mut self) {
        self.in_document = false;
        if let Some(mut piece) = self.open.take() {
            piece.text.truncate(piece.text.trim_end_matches('\n').len());
            self.ready.push_back(piece);
        }
    }
}
