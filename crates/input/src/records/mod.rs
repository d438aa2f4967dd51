//! Formats that hold records: objects with named fields, and tables with a header.

mod delimited;
pub mod json;
mod parquet;
pub mod table;
mod wet;
mod xlsx;

use std::iter;

use anyhow::{Result, bail};

use self::json::Object;
use crate::{Format, Line, Source};

/// A stream of items. Callers stop at its first error.
pub type Stream<T> = Box<dyn Iterator<Item = Result<T>> + Send>;

/// One document of a corpus.
pub struct Record {
    pub line: u64,
    pub text: String,
    pub id: Option<String>,
}

/// The stream of what a function returns, until it returns `None`.
pub fn stream<T>(mut next: impl FnMut() -> Result<Option<T>> + Send + 'static) -> Stream<T> {
    Box::new(iter::from_fn(move || next().transpose()))
}

/// Converts each item. A cause makes it a bad record, and `None` passes over it.
pub fn convert<T: 'static, U>(
    source: &Source,
    mut items: Stream<T>,
    line: fn(&T) -> u64,
    mut convert: impl FnMut(T) -> Result<Option<U>, String> + Send + 'static,
) -> Stream<U> {
    let source = source.clone();
    stream(move || {
        while let Some(item) = items.next().transpose()? {
            let line = line(&item);
            match convert(item) {
                Ok(Some(converted)) => return Ok(Some(converted)),
                Ok(None) => {}
                Err(cause) => source.reject(line, cause)?,
            }
        }
        Ok(None)
    })
}

/// The rows of a Parquet file, or the lines of any other, as JSON objects that have at least the wanted fields.
pub fn objects(source: &Source, wanted: &[&str]) -> Result<Stream<Line>> {
    match source.format() {
        Format::Parquet => parquet::objects(source, wanted),
        _ => Ok(Box::new(source.lines()?)),
    }
}

/// The records of a corpus.
pub fn corpus(source: &Source) -> Result<Stream<Record>> {
    let text = source.options().text_field.clone().unwrap_or_else(|| "text".to_owned());
    let id = source.options().id_field.clone();
    match source.format() {
        Format::Wet => wet::records(source, id),
        Format::Jsonl | Format::Parquet => from_objects(source, text, id),
        _ => from_table(source, text, id),
    }
}

fn from_objects(source: &Source, text: String, id: Option<String>) -> Result<Stream<Record>> {
    let wanted: Vec<&str> = iter::once(text.as_str()).chain(id.as_deref()).collect();
    let mut lines = objects(source, &wanted)?;
    let source = source.clone();
    // A wrong field name would make every record bad, and skipping them all is no way to say so.
    let (mut found, mut lacking) = (false, None);
    Ok(stream(move || {
        while let Some(line) = lines.next().transpose()? {
            let object = match Object::parse(&line.text) {
                Ok(object) => object,
                Err(_) if line.is_blank() => continue,
                Err(cause) => {
                    source.reject(line.number, cause)?;
                    continue;
                }
            };
            let field = |name: &str, option| object.find(name).ok_or_else(|| no_field(name, object.names(), option));
            let fields = field(&text, "--text-field")
                .and_then(|text| Ok((text, id.as_deref().map(|id| field(id, "--id-field")).transpose()?)));
            match &fields {
                Ok(_) => found = true,
                Err(cause) => _ = lacking.get_or_insert_with(|| format!("{}: {cause}", line.number)),
            }
            let record = fields.and_then(|(value, id)| {
                let text = json::strings(value, &text)?.join("\n");
                Ok(Record { line: line.number, text, id: id.and_then(json::plain) })
            });
            match record {
                Ok(record) => return Ok(Some(record)),
                Err(cause) => source.reject(line.number, cause)?,
            }
        }
        match lacking.take() {
            Some(cause) if !found => bail!("{}:{cause}", source.name()),
            _ => Ok(None),
        }
    }))
}

fn from_table(source: &Source, text: String, id: Option<String>) -> Result<Stream<Record>> {
    let tables = table::tables(source, None, &[&text])?;
    let mut streams = Vec::new();
    for table in tables {
        let place = |line| format!("{}:{line}", source.name());
        let Some(header) = table.header else {
            let widest = table.head.iter().rev().max_by_key(|row| row.filled());
            let Some(row) = widest else { continue };
            bail!("{}: {}", place(row.line), no_field(&text, row.texts(), "--text-field"));
        };
        let column = |name: &str, option| match header.column(name) {
            Some(column) => Ok(column),
            None => bail!("{}: {}", place(header.line), no_field(name, header.texts(), option)),
        };
        let text = column(&text, "--text-field")?;
        let id = id.as_deref().map(|id| column(id, "--id-field")).transpose()?;
        let width = header.cells.len();
        streams.push(convert(
            source,
            table.rows,
            |row| row.line,
            move |row| {
                if row.texts().skip(width).any(|cell| !cell.is_empty()) {
                    return Err(format!("the row has more than the header's {width} columns; is a quote missing?"));
                }
                let id = id.map(|id| row.text(id).to_owned()).filter(|id| !id.is_empty());
                let cell = row.cells.get(text).ok_or("the row ends before the column of its text")?;
                Ok(Some(Record { line: row.line, text: cell.text.trim_matches(' ').to_owned(), id }))
            },
        ));
    }
    Ok(Box::new(streams.into_iter().flatten()))
}

pub fn no_field<'a>(name: &str, found: impl Iterator<Item = &'a str>, option: &str) -> String {
    format!("there is no field {name:?}, but only {}; choose one with {option}", listed(found))
}

/// Names for a message, cut short where there are many or long ones.
pub fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let quoted = names.filter(|name| !name.is_empty()).take(30).map(quoted).collect::<Vec<_>>();
    if quoted.is_empty() { "nothing".to_owned() } else { quoted.join(", ") }
}

/// A value for a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Whether two field names differ only in case, width or padding.
pub fn same_name(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(tsugi_core::normalize);
    one.trim().eq_ignore_ascii_case(other.trim())
}
