//! Reads a CSV file or a workbook as spreadsheets save it: any usual separator, a title above the header, empty rows.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::workbook;
use unicode_normalization::UnicodeNormalization;

use crate::model::error::{Error, Result};
use crate::model::messages::{Message, message};
use crate::text::dialogue::fold;

const MAX_MIB: u64 = 32;
/// Far more than any class needs. Each takes much more memory than its few bytes in the file.
pub const MAX_CELLS: usize = 1_000_000;
const SEPARATORS: [u8; 5] = *b",;\t:|";

pub struct Table {
    path: PathBuf,
    /// A workbook has none.
    pub separator: Option<u8>,
    pub has_bom: bool,
    pub has_crlf: bool,
    pub header: TableRow,
    /// Without the empty ones. A row may be shorter or longer than the header.
    pub rows: Vec<TableRow>,
}

pub struct TableRow {
    pub line: usize,
    pub cells: Vec<String>,
}

/// The spellings of a column's name, folded.
pub type Headings = &'static [&'static str];

/// Whatever its case, accents, spaces and the width of its brackets.
pub fn is_named(cell: &str, names: Headings) -> bool {
    let is_kept = |c: &char| !c.is_whitespace() && *c != '_';
    let cell = fold(&String::from_iter(cell.nfkc()));
    let is_cell = |name: &&str| {
        name.chars()
            .filter(is_kept)
            .eq(cell.chars().filter(is_kept))
    };
    names.iter().any(is_cell)
}

impl TableRow {
    /// Trimmed, and empty where there is no such column.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column
            .into()
            .and_then(|column| self.cells.get(column))
            .map_or("", |cell| cell.trim())
    }
}

impl Table {
    /// The header is the first row that has all the `required` columns. `None` if there is no such row.
    pub fn read(path: &Path, required: &[Headings]) -> Result<Option<Self>> {
        let has = |row: &TableRow, names| row.cells.iter().any(|cell| is_named(cell, names));
        Self::read_from(path, |row| required.iter().all(|names| has(row, names)))
    }

    /// From the first row that `is_header`.
    pub fn read_from(path: &Path, is_header: impl Fn(&TableRow) -> bool) -> Result<Option<Self>> {
        let mut bytes = Vec::new();
        let read = File::open(path)
            .and_then(|file| file.take((MAX_MIB << 20) + 1).read_to_end(&mut bytes));
        read.map_err(|cause| Error::unreadable(path, cause))?;
        if bytes.len() as u64 > MAX_MIB << 20 {
            return Err(fault(
                path,
                None,
                message!("table-too-large", mib = MAX_MIB),
            ));
        }
        if bytes.starts_with(b"PK\x03\x04") {
            let sheets = workbook::sheets(&bytes).map_err(|cause| fault(path, None, cause))?;
            return Ok(sheets.into_iter().find_map(|rows| {
                let mut rows = rows.into_iter().skip_while(|row| !is_header(row));
                Some(Self {
                    path: path.to_owned(),
                    separator: None,
                    has_bom: true,
                    has_crlf: false,
                    header: rows.next()?,
                    rows: rows.collect(),
                })
            }));
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(fault(path, None, message!("not-utf8")));
        }
        for separator in SEPARATORS {
            let mut rows = rows(&text, separator).skip_while(|row| !is_header(row));
            let Some(header) = rows.next() else { continue };
            let mut cells = 0;
            let fits = |row: &TableRow| {
                cells += row.cells.len();
                cells <= MAX_CELLS
            };
            let mut rows: Vec<_> = rows.take_while(fits).collect();
            if cells > MAX_CELLS {
                return Err(fault(path, None, too_many_cells()));
            }
            let last = rows.pop();
            if let Some(unclosed) = last.filter(|last| last.cells != [END]) {
                return Err(fault(
                    path,
                    Some(unclosed.line),
                    message!("table-open-quote"),
                ));
            }
            let (has_bom, has_crlf) = (bytes.starts_with(b"\xef\xbb\xbf"), text.contains("\r\n"));
            return Ok(Some(Self {
                path: path.to_owned(),
                separator: Some(separator),
                has_bom,
                has_crlf,
                header,
                rows,
            }));
        }
        Ok(None)
    }

    pub fn column(&self, names: Headings) -> Result<Option<usize>> {
        let mut found = (0..self.header.cells.len())
            .filter(|&column| is_named(self.header.cell(column), names));
        match (found.next(), found.next()) {
            (_, Some(second)) => Err(self.fault(
                &self.header,
                message!("table-column-twice", name = self.header.cell(second)),
            )),
            (only, None) => Ok(only),
        }
    }

    pub fn fault(&self, row: &TableRow, message: Message) -> Error {
        fault(&self.path, Some(row.line), message)
    }
}

pub fn fault(path: &Path, line: Option<usize>, message: Message) -> Error {
    Error::spec(
        line.map_or(path.display().to_string(), |line| {
            format!("{}:{line}", path.display())
        }),
        message,
    )
}

pub fn too_many_cells() -> Message {
    message!("table-too-many-cells", most = MAX_CELLS)
}

/// A last row of our own. An unclosed quote swallows it, along with every row between.
const END: &str = "\u{4}";

/// Without the empty ones, which a spreadsheet may save by the million.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = TableRow> {
    let content = text.as_bytes().chain(&b"\n"[..]).chain(END.as_bytes());
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(content);
    let mut record = csv::StringRecord::new();
    std::iter::from_fn(move || {
        while reader.read_record(&mut record).ok()? && record.as_slice().trim().is_empty() {}
        if record.is_empty() {
            return None;
        }
        // The reader's position is that of the line ends before the row.
        let (line, byte) = record
            .position()
            .map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let gap = text
            .bytes()
            .skip(byte)
            .take_while(|byte| b"\r\n".contains(byte));
        Some(TableRow {
            line: line + gap.filter(|&byte| byte == b'\n').count(),
            cells: record.iter().take(MAX_CELLS + 1).map(Into::into).collect(),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::messages::Lang;

    fn read(text: &str) -> Result<Option<Table>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Table::read(file.path(), &[&["mark"]])
    }

    #[test]
    fn a_name_is_known_however_it_is_spaced() {
        for cell in [
            "Last modified（submission）",
            " last_modified (Submission)",
            "LastModified(submission)",
        ] {
            assert!(is_named(cell, &["last modified (submission)"]), "{cell}");
        }
        assert!(!is_named(
            "Last modified (grade)",
            &["last modified (submission)"]
        ));
    }

    #[test]
    fn empty_rows_are_not_kept_and_do_not_count_against_the_limit() {
        let text = format!(
            "Title\n\nname,mark\n{}a,1\n , \n",
            ",,,,,,,,,,\n".repeat(100_000)
        );
        let rows = read(&text).unwrap().unwrap().rows;
        let rows: Vec<_> = rows.iter().map(|row| (row.line, row.cell(0))).collect();
        assert_eq!(rows, [(100_004, "a")]);
    }

    #[test]
    fn too_many_cells_are_refused() {
        let text = format!(
            "name,mark\n{}",
            format!("a{}\n", ",".repeat(999)).repeat(1001)
        );
        let refusal = read(&text).err().unwrap().say(Lang::En);
        assert!(refusal.contains("more than 1000000 cells"), "{refusal}");
    }
}
