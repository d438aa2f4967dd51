//! Excel workbooks. Their strings are in one table that any cell may refer to, so they are read whole.

use std::io::{self, Cursor, Read};

use anyhow::{Context, Result, ensure};
use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::table::{Cell, Row};
use crate::Source;

/// The most bytes in a workbook, and in its cells once they are read.
const MAX_FILE: u64 = 128 << 20;
const MAX_CELLS: usize = 512 << 20;
const MAX_COLUMN: usize = 16_384;

/// The visible sheets, by name.
pub fn sheets(source: &Source) -> Result<Vec<(String, Vec<Row>)>> {
    read(source).with_context(|| format!("cannot read {} as an Excel workbook", source.name()))
}

fn read(source: &Source) -> Result<Vec<(String, Vec<Row>)>> {
    let too_large = |limit| format!("it is over the limit of {limit} MiB; save it as CSV, which has none");
    ensure!(source.size().unwrap_or(0) <= MAX_FILE, too_large(MAX_FILE >> 20));
    let mut bytes = Vec::new();
    source.bytes()?.take(MAX_FILE + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE, too_large(MAX_FILE >> 20));
    // The library loads all strings before it can be asked anything.
    let mut members = ZipArchive::new(Cursor::new(&bytes))?;
    let mut room = MAX_CELLS as u64;
    for index in 0..members.len() {
        let member = members.by_index(index)?;
        if member.name()?.to_ascii_lowercase().ends_with("strings.xml") {
            let length = io::copy(&mut member.take(room + 1), &mut io::sink())?;
            room = room.checked_sub(length).with_context(|| too_large(MAX_CELLS as u64 >> 20))?;
        }
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let (mut sheets, mut size) = (Vec::new(), 0);
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet || sheet.visible != SheetVisible::Visible {
            continue;
        }
        let mut rows = Vec::<Row>::new();
        let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
        while let Some(cell) = cells.next_cell()? {
            let value = Data::from(cell.get_value().clone());
            let (row, column) = cell.get_position();
            let (line, column) = (u64::from(row) + 1, column as usize);
            ensure!(column < MAX_COLUMN, "row {line} has more columns than Excel allows");
            if value == Data::Empty {
                continue;
            }
            if rows.last().is_none_or(|row| row.line != line) {
                rows.push(Row { line, cells: Vec::new() });
            }
            let cells = &mut rows.last_mut().expect("a row was just added").cells;
            let text = value.to_string();
            size += text.len() + (column + 1).saturating_sub(cells.len()) * size_of::<Cell>();
            ensure!(size <= MAX_CELLS, too_large(MAX_CELLS as u64 >> 20));
            cells.resize(cells.len().max(column + 1), Cell::default());
            cells[column] = Cell { text, is_number: matches!(value, Data::Int(_) | Data::Float(_)) };
        }
        sheets.push((sheet.name, rows));
    }
    Ok(sheets)
}
