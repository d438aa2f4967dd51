//! CSV and TSV.
//!
//! A general CSV reader lets an unclosed quote swallow the rest of the file, and cannot tell the quoting of a
//! spreadsheet's TSV from a sentence that starts with a quote. Here a cell is quoted only if its quote closes
//! at the cell's end.

use std::collections::VecDeque;

use anyhow::Result;

use super::{
    Stream, stream,
    table::{Cell, HEAD, Row},
};
use crate::{Format, Line, MAX_COLUMNS, MAX_RECORD, Source};

/// The rows of a table whose header, if it has one, holds these names.
pub fn rows(source: &Source, mut lines: Stream<Line>, names: &[&str]) -> Result<Stream<Row>> {
    let candidates = if source.format() == Format::Csv { [',', ';', '\t'] } else { ['\t', ',', ';'] };
    let (mut ahead, mut size, mut count, mut known) = (VecDeque::new(), 0, 0, None);
    while known.is_none()
        && count < HEAD
        && size < 1 << 20
        && let Some(line) = lines.next().transpose()?
    {
        // Excel's way to name the delimiter.
        known = candidates.into_iter().find(|c| line.number == 1 && line.text == format!("sep={c}"));
        if known.is_none() {
            known = candidates.into_iter().find(|&delimiter| is_header(&line, delimiter, names));
            count += usize::from(!line.is_blank());
            size += line.text.len() + 1;
            ahead.push_back(line);
        }
    }
    let holding = |c: &char| ahead.iter().filter(|line| line.text.contains(*c)).count();
    let commonest = candidates.into_iter().rev().max_by_key(holding);
    let delimiter = known.or(commonest).unwrap_or(candidates[0]);
    let mut reader = Reader { source: source.clone(), lines, ahead, delimiter };
    Ok(stream(move || reader.row()))
}

fn is_header(line: &Line, delimiter: char, names: &[&str]) -> bool {
    let cell = |text: &str| Cell { text: text.replace('"', ""), is_number: false };
    let cells = line.text.split(delimiter).take(MAX_COLUMNS).map(cell).collect();
    Row { line: line.number, cells }.names(names)
}

struct Reader {
    source: Source,
    lines: Stream<Line>,
    /// Lines that were read and not yet used.
    ahead: VecDeque<Line>,
    delimiter: char,
}

/// A place in the lines ahead.
#[derive(Clone, Copy, Default)]
struct Place {
    line: usize,
    byte: usize,
}

impl Reader {
    fn row(&mut self) -> Result<Option<Row>> {
        while self.has_line(0)? {
            let line = self.ahead[0].number;
            let mut place = Place::default();
            let cells = self.cells(&mut place)?;
            self.ahead.drain(..=place.line);
            match cells {
                Ok(cells) => return Ok(Some(Row { line, cells })),
                Err(cause) => self.source.reject(line, cause)?,
            }
        }
        Ok(None)
    }

    fn has_line(&mut self, index: usize) -> Result<bool> {
        if index == self.ahead.len() {
            self.ahead.extend(self.lines.next().transpose()?);
        }
        Ok(index < self.ahead.len())
    }

    fn rest(&self, place: Place) -> &str {
        &self.ahead[place.line].text[place.byte..]
    }

    /// The cells of the next row, or why it is bad.
    fn cells(&mut self, place: &mut Place) -> Result<Result<Vec<Cell>, String>> {
        let (mut cells, mut room) = (Vec::new(), MAX_RECORD);
        while cells.len() < MAX_COLUMNS {
            let rest = self.rest(*place);
            let opened = rest.trim_start_matches(' ').strip_prefix('"').map(|inner| rest.len() - inner.len());
            let quoted = match opened {
                Some(length) => self.quoted(Place { byte: place.byte + length, ..*place }, room)?,
                None => None,
            };
            let text = match quoted {
                Some((text, _)) if self.delimiter == '\t' && text.lines().skip(1).any(|line| line.contains('\t')) => {
                    return Ok(Err(
                        "a quoted cell runs over lines that look like rows; is its quote a stray one?".into()
                    ));
                }
                Some((text, end)) => {
                    *place = end;
                    text
                }
                None if opened.is_some() && self.delimiter != '\t' => {
                    let limit = MAX_RECORD >> 20;
                    return Ok(Err(format!(
                        "a quote does not close at the end of its cell, within the limit of {limit} MiB; \
                         a quote inside a quoted cell is written twice"
                    )));
                }
                None => {
                    let rest = self.rest(*place);
                    let text = rest[..rest.find(self.delimiter).unwrap_or(rest.len())].to_owned();
                    place.byte += text.len();
                    text
                }
            };
            room = room.saturating_sub(text.len());
            cells.push(Cell { text, is_number: false });
            if self.rest(*place).is_empty() {
                return Ok(Ok(cells));
            }
            place.byte += 1;
        }
        Ok(Err(format!("the row has more than the limit of {MAX_COLUMNS} columns")))
    }

    /// The text from an opening quote to its closing one, and the end of the cell, if that is where it closes.
    fn quoted(&mut self, mut place: Place, room: usize) -> Result<Option<(String, Place)>> {
        let mut text = String::new();
        // Each line that is held costs memory beyond its text.
        while text.len() + place.line * size_of::<Line>() <= room {
            let rest = self.rest(place);
            let Some((before, after)) = rest.split_once('"') else {
                text.extend([rest, "\n"]);
                place = Place { line: place.line + 1, byte: 0 };
                if !self.has_line(place.line)? {
                    break;
                }
                continue;
            };
            text.push_str(before);
            if after.starts_with('"') {
                text.push('"');
                place.byte += before.len() + 2;
                continue;
            }
            let after = after.trim_start_matches(' ');
            place.byte += rest.len() - after.len();
            return Ok((after.is_empty() || after.starts_with(self.delimiter)).then_some((text, place)));
        }
        Ok(None)
    }
}
