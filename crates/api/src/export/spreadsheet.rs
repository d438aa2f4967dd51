//! CSV and TSV: one row an entry, laid out as a pair list.

use std::{borrow::Cow, io::Write};

use anyhow::Result;
use csv::{Terminator, WriterBuilder};
use tsugi_core::Relation;

use super::Selection;

/// Excel reads CSV as UTF-8 only after a byte-order mark.
pub fn write_csv(selection: &Selection, out: &mut dyn Write) -> Result<u64> {
    out.write_all("\u{feff}".as_bytes())?;
    write(selection, WriterBuilder::new().terminator(Terminator::CRLF).from_writer(out))
}

pub fn write_tsv(selection: &Selection, out: &mut dyn Write) -> Result<u64> {
    write(selection, WriterBuilder::new().delimiter(b'\t').from_writer(out))
}

fn write(selection: &Selection, mut out: csv::Writer<&mut dyn Write>) -> Result<u64> {
    let (mut examples, mut has_records) = (0, false);
    selection.prepare(|entry| {
        let found = entry.examples(selection.examples)?;
        examples = examples.max(found.len());
        has_records |= found.iter().any(|example| example.record.is_some());
        Ok(())
    })?;
    let records = if has_records { examples } else { 0 };

    let header = ["first", "second", "shared", "probability", "participants", "classes", "relation"].map(String::from);
    let header = (header.into_iter())
        .chain(Relation::ALL.map(|relation| relation.to_string()))
        .chain(["count", "documents", "score"].map(String::from))
        .chain((1..=examples).map(|n| format!("support_{n}")))
        .chain((1..=records).map(|n| format!("record_{n}")));
    out.write_record(header).map_err(io_error)?;

    let written = selection.for_each(|entry| {
        let entry = entry.to_entry(selection.examples)?;
        let text = |text: &str| as_text(text).into_owned();
        let relation = entry.relations.commonest();
        let mut row = vec![
            text(&entry.first.to_string()),
            text(&entry.second.to_string()),
            entry.shared.to_string(),
            entry.probability.to_string(),
            super::participants_text(&entry),
            text(&super::classes_text(&entry)),
            or_empty(relation),
        ];
        row.extend(entry.relations.0.map(|count| or_empty(relation.and(Some(count)))));
        row.extend([or_empty(entry.count), or_empty(entry.documents), or_empty(entry.score)]);
        let example = |n: usize| entry.examples.get(n);
        row.extend((0..examples).map(|n| text(example(n).map_or("", |example| &example.text))));
        row.extend((0..records).map(|n| text(example(n).and_then(|example| example.record.as_deref()).unwrap_or(""))));
        out.write_record(row).map_err(io_error)
    })?;
    out.flush()?;
    Ok(written)
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula. Japanese Excel runs the wide signs too.
fn as_text(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// The library's error hides its cause, by which a closed pipe is recognised.
fn io_error(error: csv::Error) -> anyhow::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause.into(),
        other => anyhow::anyhow!("{other:?}"),
    }
}
