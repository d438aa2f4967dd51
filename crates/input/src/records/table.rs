//! Rows under a header, wherever they come from.

use anyhow::Result;

use super::{Stream, delimited, same_name, xlsx};
use crate::{Format, Line, Source};

/// The header is among this many rows that are not empty.
pub const HEAD: usize = 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    /// Whether a workbook holds it as a number.
    pub is_number: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub line: u64,
    pub cells: Vec<Cell>,
}

impl Row {
    /// A cell without its padding. A short row has empty cells.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.text.trim())
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.trim())
    }

    pub fn filled(&self) -> usize {
        self.texts().filter(|text| !text.is_empty()).count()
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.texts().position(|text| text.len() <= 8 * name.len() && same_name(text, name))
    }

    pub fn names(&self, names: &[&str]) -> bool {
        names.iter().all(|name| self.column(name).is_some())
    }
}

pub struct Table {
    /// The first row that has the wanted names. What stands above it is a title.
    pub header: Option<Row>,
    /// Without a header, a copy of the first rows.
    pub head: Vec<Row>,
    /// The rows below the header, except empty ones and the header again, as joined files have it.
    pub rows: Stream<Row>,
}

impl Table {
    fn new(source: &Source, rows: Stream<Row>, names: &[&str]) -> Result<Table> {
        let mut rows = rows.filter(|row| !row.as_ref().is_ok_and(|row| row.filled() == 0));
        let mut head = Vec::new();
        while head.len() < HEAD
            && let Some(row) = rows.next().transpose()?
        {
            if row.names(names) {
                if head.iter().any(|above: &Row| above.filled() > 1) {
                    source.note("left out the rows above the header");
                }
                let header = Some(row.clone());
                let rows = rows.filter(move |next| !next.as_ref().is_ok_and(|next| next.texts().eq(row.texts())));
                return Ok(Table { header, head: Vec::new(), rows: Box::new(rows) });
            }
            head.push(row);
        }
        let rows = Box::new(head.clone().into_iter().map(Ok).chain(rows));
        Ok(Table { header: None, head, rows })
    }
}

/// The table of a file, whose lines may be open already. Of a workbook, each sheet that has a header with these
/// names, or if none has, the first that is not empty.
pub fn tables(source: &Source, lines: Option<Stream<Line>>, names: &[&str]) -> Result<Vec<Table>> {
    if source.format() != Format::Xlsx {
        let lines = match lines {
            Some(lines) => lines,
            None => Box::new(source.lines()?),
        };
        return Ok(vec![Table::new(source, delimited::rows(source, lines, names)?, names)?]);
    }
    let (mut headed, mut others) = (Vec::new(), Vec::new());
    for (name, rows) in xlsx::sheets(source)? {
        match Table::new(source, Box::new(rows.into_iter().map(Ok)), names)? {
            table if table.header.is_some() => headed.push(table),
            table if !table.head.is_empty() => others.push((name, table)),
            _ => {}
        }
    }
    if headed.is_empty() && !others.is_empty() {
        headed.push(others.remove(0).1);
    }
    for (name, _) in others {
        source.note(&format!("left out the sheet {name:?}, whose header does not name {}", names.join(" and ")));
    }
    Ok(headed)
}
