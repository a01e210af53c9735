//! Reads an `.xlsx` workbook's cells as the text that a person typed in them.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx, XlsxError};

use super::table::{MAX_CELLS, TableRow, too_many_cells};
use crate::model::messages::{Message, message};

const MAX_UNPACKED_MIB: u64 = 128;
/// Far more than any gradebook has. A stray cell beyond them would only cost memory.
const MAX_COLUMNS: u32 = 256;

/// Each sheet's rows, without the empty ones.
pub fn sheets(bytes: &[u8]) -> Result<Vec<Vec<TableRow>>, Message> {
    let unreadable = || message!("table-not-xlsx");
    if !fits(bytes).map_err(|_| unreadable())? {
        return Err(message!("table-too-large", mib = MAX_UNPACKED_MIB));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|_| unreadable())?;
    let (mut sheets, mut cells) = (Vec::new(), 0);
    for name in workbook.sheet_names() {
        match rows(&mut workbook, &name, &mut cells) {
            Ok(_) if cells > MAX_CELLS => return Err(too_many_cells()),
            Ok(rows) => sheets.push(rows),
            Err(XlsxError::NotAWorksheet(_)) => {}
            Err(_) => return Err(unreadable()),
        }
    }
    Ok(sheets)
}

/// Unpacks it to nowhere, since the sizes that it declares may be false.
fn fits(bytes: &[u8]) -> io::Result<bool> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut room = MAX_UNPACKED_MIB << 20;
    for index in 0..archive.len() {
        room -= io::copy(&mut archive.by_index(index)?.take(room), &mut io::sink())?;
    }
    Ok(room > 0)
}

/// Adds to the count of `cells`, and stops once there are too many.
fn rows(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
    cells: &mut usize,
) -> Result<Vec<TableRow>, XlsxError> {
    let mut reader = workbook.worksheet_cells_reader(sheet)?;
    let mut rows: Vec<TableRow> = Vec::new();
    while *cells <= MAX_CELLS
        && let Some((cell, style)) = reader.next_cell_with_style_id()?
    {
        let format = reader
            .styles()
            .get(style)
            .and_then(|style| style.number_format.as_ref());
        let is_percent = format.is_some_and(|format| format.format_code.contains('%'));
        let (text, (line, column)) = (text(cell.get_value(), is_percent), cell.get_position());
        if text.trim().is_empty() || column >= MAX_COLUMNS {
            continue;
        }
        let (line, column) = (line as usize + 1, column as usize);
        let mut row = rows.pop_if(|row| row.line == line).unwrap_or(TableRow {
            line,
            cells: Vec::new(),
        });
        *cells += (column + 1).saturating_sub(row.cells.len());
        row.cells
            .resize(row.cells.len().max(column + 1), String::new());
        row.cells[column] = text;
        rows.push(row);
    }
    Ok(rows)
}

fn text(value: &DataRef, is_percent: bool) -> String {
    match value {
        // A spreadsheet keeps `-20%` as -0.2.
        DataRef::Float(share) if is_percent => {
            format!("{}%", crate::model::outcome::tidy(share * 100.0))
        }
        DataRef::Int(share) if is_percent => format!("{share}00%"),
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, ..) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}")
            }
        },
        other => calamine::Data::from(other.clone()).to_string(),
    }
}
