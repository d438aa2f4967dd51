//! WET: WARC records whose bodies are the text of web pages.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, ensure};

use super::{Record, Stream, no_field, stream};
use crate::{MAX_RECORD, Source, lines::too_long};

const MAX_HEADER: u64 = 1 << 20;

/// The pages, each named by the header that `id` names. `url` and `id` are short for the usual two.
pub fn records(source: &Source, id: Option<String>) -> Result<Stream<Record>> {
    let id = id.map(|id| match id.to_ascii_lowercase().as_str() {
        "url" | "uri" => "WARC-Target-URI".to_owned(),
        "id" => "WARC-Record-ID".to_owned(),
        _ => id,
    });
    let mut reader = Reader { bytes: source.bytes()?, line: 1, headers: Vec::new() };
    let source = source.clone();
    Ok(stream(move || {
        loop {
            let place = |line| format!("{}:{line}", source.name());
            let Some(line) = reader.headers().with_context(|| place(reader.line))? else {
                return Ok(None);
            };
            let length = reader.header("Content-Length").and_then(|length| length.parse::<u64>().ok());
            let length = length.context("the record has no Content-Length").with_context(|| place(line))?;
            let mut wanted = reader.header("WARC-Type") == Some("conversion");
            if wanted && length > MAX_RECORD as u64 {
                source.reject(line, too_long("record"))?;
                wanted = false;
            }
            let body = reader.body(length, wanted).with_context(|| place(line))?;
            if !wanted {
                continue;
            }
            let id = id.as_deref().map(|id| {
                let names = reader.headers.iter().map(|(name, _)| name.as_str());
                reader.header(id).map(str::to_owned).with_context(|| no_field(id, names, "--id-field"))
            });
            let id = id.transpose().with_context(|| place(line))?;
            match String::from_utf8(body) {
                Ok(text) => return Ok(Some(Record { line, text, id })),
                Err(_) => source.reject(line, "the record is not valid UTF-8")?,
            }
        }
    }))
}

struct Reader {
    bytes: Box<dyn BufRead + Send>,
    /// The number of the next line.
    line: u64,
    headers: Vec<(String, String)>,
}

impl Reader {
    /// Reads the next record's headers, and gives the line where it starts.
    fn headers(&mut self) -> Result<Option<u64>> {
        self.headers.clear();
        let mut header = self.bytes.by_ref().take(MAX_HEADER);
        let (mut start, mut bytes) = (None, Vec::new());
        loop {
            bytes.clear();
            if header.read_until(b'\n', &mut bytes)? == 0 {
                ensure!(header.limit() > 0, "the record's header is longer than the limit of 1 MiB");
                ensure!(start.is_none(), "the file is truncated inside a record's header");
                return Ok(None);
            }
            // Crawled addresses hold all kinds of bytes, and none of the corpus's text is in a header.
            let text = String::from_utf8_lossy(&bytes);
            match (start, text.trim()) {
                (None, "") => {}
                (None, text) => {
                    ensure!(text.starts_with("WARC/"), "a WET record must start here, with WARC/1.0");
                    start = Some(self.line);
                }
                (Some(_), "") => {
                    self.line += 1;
                    return Ok(start);
                }
                (Some(_), text) => {
                    let field = text.split_once(':');
                    self.headers.extend(field.map(|(name, value)| (name.to_owned(), value.trim().to_owned())));
                }
            }
            self.line += 1;
        }
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| &**value)
    }

    /// Reads past the body, and gives it if it is wanted.
    fn body(&mut self, mut left: u64, wanted: bool) -> io::Result<Vec<u8>> {
        let mut body = Vec::new();
        while left > 0 {
            let buffer = self.bytes.fill_buf()?;
            let length = left.min(buffer.len() as u64) as usize;
            if length == 0 {
                return Err(io::Error::other("the file is truncated inside a record"));
            }
            self.line += memchr::memchr_iter(b'\n', &buffer[..length]).count() as u64;
            if wanted {
                body.extend_from_slice(&buffer[..length]);
            }
            self.bytes.consume(length);
            left -= length as u64;
        }
        Ok(body)
    }
}
