use std::io::BufRead;

use anyhow::{Context, Result};
use encoding_rs::UTF_8;

use crate::{MAX_RECORD, Source};

const MARK: char = '\u{feff}';

/// A line without its line end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Its number, from 1.
    pub number: u64,
    /// Its characters.
    pub text: String,
}

impl Line {
    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }
}

/// The lines of a source. LF, CRLF and CR each end one, and byte-order marks are dropped wherever they stand.
///
/// It is an iterator, and [`Lines::next_line`] gives the same lines without allocating.
///
/// ```
/// use tsugi_input::{Options, Source};
/// let mut lines = Source::from_bytes("a.txt", "雨\r\n\u{feff}雪", &Options::default()).lines()?;
/// assert_eq!(lines.next_line()?, Some("雨"));
/// assert_eq!(lines.next_line()?, Some("雪"));
/// assert_eq!(lines.number(), 2);
/// # Ok::<(), anyhow::Error>(())
/// ```
pub struct Lines {
    source: Source,
    reader: Box<dyn BufRead + Send>,
    bytes: Vec<u8>,
    text: String,
    number: u64,
    after_cr: bool,
}

impl Lines {
    pub(crate) fn new(source: Source, reader: Box<dyn BufRead + Send>) -> Lines {
        Lines { source, reader, bytes: Vec::new(), text: String::new(), number: 0, after_cr: false }
    }

    /// The number of the last line read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The source that the lines come from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The next line, or `None` at the end.
    pub fn next_line(&mut self) -> Result<Option<&str>> {
        while self.read_bytes()? {
            self.number += 1;
            if self.bytes.len() > MAX_RECORD {
                continue;
            }
            let Some(text) = UTF_8.decode_without_bom_handling_and_without_replacement(&self.bytes) else {
                self.source.reject(self.number, undecodable(&self.source))?;
                continue;
            };
            self.text.clear();
            // Few characters hold the mark's first byte, and searching for one byte is quick.
            if memchr::memchr_iter(0xef, &self.bytes).any(|at| text[at..].starts_with(MARK)) {
                self.text.extend(text.split(MARK));
            } else {
                self.text.push_str(&text);
            }
            return Ok(Some(&self.text));
        }
        Ok(None)
    }

    /// Reads up to a line end, unless the stream is over. Of a line that is too long, only the start is kept.
    fn read_bytes(&mut self) -> Result<bool> {
        self.bytes.clear();
        loop {
            let place = || format!("{}:{}", self.source.name(), self.number + 1);
            let buffer = self.reader.fill_buf().with_context(place)?;
            if buffer.is_empty() {
                return Ok(!self.bytes.is_empty());
            }
            if std::mem::take(&mut self.after_cr) && buffer[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            if self.bytes.len() <= MAX_RECORD {
                self.bytes.extend_from_slice(&buffer[..length]);
                if self.bytes.len() > MAX_RECORD {
                    self.source.reject(self.number + 1, too_long("line"))?;
                }
            }
            self.after_cr = buffer.get(length) == Some(&b'\r');
            self.source.set_drained(buffer.len() <= length + 1 + usize::from(self.after_cr));
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}

impl Iterator for Lines {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Result<Line>> {
        let text = self.next_line().transpose()?.map(str::to_owned);
        Some(text.map(|text| Line { number: self.number, text }))
    }
}

pub(crate) fn too_long(what: &str) -> String {
    format!("the {what} is longer than the limit of {} MiB", MAX_RECORD >> 20)
}

fn undecodable(source: &Source) -> String {
    match source.options().encoding {
        Some(named) => format!("the text is not valid {}; check --encoding", named.name()),
        None => "the text is not valid UTF-8; name its encoding, as in --encoding shift_jis \
                 or --encoding euc-jp"
            .to_owned(),
    }
}
