//! What the columns of a pair list mean.

use anyhow::{Result, bail};
use tsugi_core::normalize;

use super::ListedPair;
use crate::{
    Source,
    records::{
        self, Stream, listed,
        table::{Row, Table},
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Id,
    First,
    Second,
    Support,
    Shared,
    Count,
    Relation,
}

impl Field {
    /// The field that a key or a header names.
    pub fn named(name: &str) -> Option<Field> {
        let name = normalize(name).trim().to_ascii_lowercase();
        Some(match &*name {
            "id" => Field::Id,
            "first" => Field::First,
            "second" => Field::Second,
            "shared" => Field::Shared,
            "count" => Field::Count,
            "relation" => Field::Relation,
            _ => {
                let letters = name.replace(|c: char| !c.is_alphabetic(), "");
                let support = ["support", "supportsentence", "sentence", "例文"];
                support.contains(&letters.trim_end_matches('s')).then_some(Field::Support)?
            }
        })
    }
}

/// The field of each column. Columns past the last are support sentences.
type Layout = Vec<Option<Field>>;

pub fn pairs(source: &Source, table: Table) -> Result<Stream<ListedPair>> {
    let layout = match &table.header {
        Some(header) => named(source, header)?,
        None => positional(source, &table.head)?,
    };
    let pair = move |row| pair(&layout, &row).map(Some);
    Ok(records::convert(source, table.rows, |row| row.line, pair))
}

fn named(source: &Source, header: &Row) -> Result<Layout> {
    let (mut layout, mut ignored) = (Layout::new(), Vec::new());
    for name in header.texts() {
        let follows = matches!(layout.last(), Some(Some(Field::Second | Field::Support)));
        let field = match Field::named(name) {
            None if name.is_empty() => follows.then_some(Field::Support),
            // `example`, `s1` and the like mean support only where the documented order puts it.
            None if follows && is_example(name) => Some(Field::Support),
            field => field,
        };
        if field.is_some_and(|field| field != Field::Support) && layout.contains(&field) {
            bail!("{}:{}: the header names {name:?} twice", source.name(), header.line);
        }
        ignored.extend(field.is_none().then_some(name).filter(|name| !name.is_empty()));
        layout.push(field);
    }
    if !ignored.is_empty() {
        let names = listed(ignored.into_iter());
        source.note(&format!("ignored the columns {names}; support sentences are read from a column named support"));
    }
    Ok(layout)
}

fn is_example(name: &str) -> bool {
    let letters = name.to_ascii_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    matches!(&*letters, "s" | "sent" | "example" | "examples" | "text" | "文" | "用例")
}

/// Without a header the events come first, after any columns that a spreadsheet left empty.
fn positional(source: &Source, head: &[Row]) -> Result<Layout> {
    let empty = |row: &Row| row.texts().take_while(|text| text.is_empty()).count();
    let start = head.iter().map(empty).min().unwrap_or(0);
    // A header in other words, or a column of ids, would pass for events and shift all the rest.
    if let Some(row) = head.iter().find(|row| row.filled() > 1)
        && is_no_event(row.text(start))
    {
        bail!(
            "{}:{}: the list must start with an event, or have a header that names the columns first and \
             second; found {}",
            source.name(),
            row.line,
            listed(row.texts())
        );
    }
    Ok(std::iter::repeat_n(None, start).chain([Some(Field::First), Some(Field::Second)]).collect())
}

fn is_no_event(text: &str) -> bool {
    let headings = ["前", "前件", "先行", "原因", "先行事態", "先行イベント", "前の出来事", "番号"];
    text.is_ascii() && !text.is_empty() || text.ends_with(['1', '１']) || headings.contains(&text)
}

fn pair(layout: &Layout, row: &Row) -> Result<ListedPair, String> {
    let mut pair = ListedPair::at(row.line);
    for column in 0..layout.len().max(row.cells.len()) {
        let text = row.text(column);
        match layout.get(column).copied().unwrap_or(Some(Field::Support)) {
            None => {}
            Some(Field::Id) if row.cells.get(column).is_some_and(|cell| cell.is_number) => {
                pair.id = text.parse().unwrap_or_else(|_| text.into());
            }
            // Tools that flatten JSON into a table leave the list of sentences in one cell.
            Some(field @ Field::Support) if text.starts_with('[') => {
                let sentences = serde_json::from_str(text).unwrap_or_else(|_| vec![text.to_owned()]);
                sentences.iter().try_for_each(|sentence| pair.set(field, sentence))?;
            }
            // A number or a remark in a column with no name is no Japanese sentence.
            Some(Field::Support) if column >= layout.len() && text.is_ascii() => {}
            Some(field) => pair.set(field, text)?,
        }
    }
    pair.complete().map_err(|cause| match row.filled() {
        1 => {
            format!("{cause}; a row needs two, and a title needs a header (first, second) below it")
        }
        _ => cause,
    })
}
