//! The table of marks, as CSV and as a workbook. A mark that awaits review is an empty cell.

use std::io::{self, Write};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use crate::model::messages::{Lang, say};
use crate::model::outcome::class::{Heading, Overview, Row, Standing};
use crate::model::outcome::{Mark, Status, excerpt, rounded};
use crate::report::{safe, story};

/// A workbook's cell holds 32,767 characters.
const CELL_LIMIT: usize = 30_000;

pub enum Cell {
    Text(String),
    Points(Option<f64>),
}

fn table(heading: &Heading, overview: &Overview, lang: Lang) -> Vec<Vec<Cell>> {
    let label = |name: &str| say!(lang, format!("column-{name}"));
    let exercises = heading.exercises.iter().map(|column| column.id.clone());
    let mut header = vec![label("id"), label("name")];
    header.extend(exercises);
    header.extend(["mark", "max", "automatic", "pending", "status", "comment"].map(label));
    if heading.late.is_some() {
        header.push(label("late"));
    }
    if heading.scale.is_some() {
        header.push(label("grade"));
    }
    let mut table = vec![header.into_iter().map(Cell::Text).collect()];
    for row in &overview.rows {
        table.push(line(heading, row, row.identity.id.clone(), lang));
        for member in &row.members {
            let id = format!("{}/{}", row.identity.id, member.identity.id);
            table.push(line(heading, member, id, lang));
        }
    }
    table
}

fn line(heading: &Heading, row: &Row, id: String, lang: Lang) -> Vec<Cell> {
    let mark = row.total.mark;
    let automatic = Standing {
        mark: row.total.automatic.unwrap_or(mark),
        automatic: None,
    };
    let mut cells = vec![Cell::Text(id), Cell::Text(row.identity.name.clone())];
    cells.extend(
        row.exercises
            .iter()
            .map(|standing| Cell::Points(standing.points())),
    );
    let totals = [
        row.total.points(),
        Some(mark.max),
        automatic.points(),
        Some(mark.pending),
    ];
    cells.extend(totals.map(Cell::Points));
    cells.extend([super::status(mark.status, lang), row.comments.join(" ")].map(Cell::Text));
    if heading.late.is_some() {
        cells.push(Cell::Points(row.days_late.map(|days| days as f64)));
    }
    if heading.scale.is_some() {
        cells.push(Cell::Points(row.grade));
    }
    cells
}

/// Text that a spreadsheet will not take for a formula.
pub fn spreadsheet_text(text: &str) -> String {
    let text = safe::line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}

pub fn grades_csv(
    out: &mut dyn Write,
    heading: &Heading,
    overview: &Overview,
    lang: Lang,
) -> io::Result<()> {
    write_csv(out, &table(heading, overview, lang), lang)
}

/// With the separator and the decimal mark that the language's spreadsheets expect.
pub fn write_csv(out: &mut dyn Write, table: &[Vec<Cell>], lang: Lang) -> io::Result<()> {
    // Without it, Excel does not read UTF-8.
    out.write_all("\u{feff}".as_bytes())?;
    // Text is always quoted, so that under another separator no part of a name becomes a cell.
    let field = |cell: &Cell| match cell {
        Cell::Text(text) if text.is_empty() => String::new(),
        Cell::Text(text) => format!("\"{}\"", spreadsheet_text(text).replace('"', "\"\"")),
        Cell::Points(points) => points.map(|points| lang.points(points)).unwrap_or_default(),
    };
    let separator = if lang == Lang::Fr { ";" } else { "," };
    table.iter().try_for_each(|cells| {
        write!(
            out,
            "{}\r\n",
            cells.iter().map(field).collect::<Vec<_>>().join(separator)
        )
    })
}

pub fn grades_xlsx(
    out: &mut dyn Write,
    heading: &Heading,
    overview: &Overview,
    lang: Lang,
) -> io::Result<()> {
    write_xlsx(out, &table(heading, overview, lang))
}

pub fn write_xlsx(out: &mut dyn Write, table: &[Vec<Cell>]) -> io::Result<()> {
    out.write_all(&workbook(table).map_err(io::Error::other)?)
}

fn workbook(table: &[Vec<Cell>]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // A fixed date, so that two runs give the same bytes.
    workbook.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    let sheet = workbook.add_worksheet();
    sheet
        .set_row_format(0, &Format::new().set_bold())?
        .set_freeze_panes(1, 2)?;
    for (row, cells) in (0..).zip(table) {
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Cell::Text(text) => {
                    _ = sheet.write_string(row, column, excerpt(&safe::text(text), CELL_LIMIT))?
                }
                Cell::Points(Some(points)) => {
                    _ = sheet.write_number(row, column, (points * 100.0).round() / 100.0)?
                }
                Cell::Points(None) => {}
            }
        }
    }
    sheet.autofit();
    workbook.save_to_buffer()
}

/// The grade on the spec's scale or else out of `maximum`, and a comment that holds no text of theirs.
pub fn gradebook_entry(
    heading: &Heading,
    row: &Row,
    maximum: f64,
    lang: Lang,
) -> Option<(f64, String)> {
    row.total.points()?;
    let Mark { score, max, .. } = row.total.mark;
    let exercises = heading.exercises.iter().zip(&row.exercises);
    let attempted = exercises
        .filter(|(column, standing)| !(column.bonus && standing.mark.status == Status::Missing));
    let parts: Vec<_> = attempted
        .filter_map(|(column, standing)| {
            Some(format!(
                "{} {}/{}",
                column.id,
                lang.points(standing.points()?),
                lang.points(standing.mark.max)
            ))
        })
        .collect();
    // Where the teacher set the total, parts that do not add up to it would only puzzle.
    let adds_up = (row
        .exercises
        .iter()
        .map(|standing| standing.mark.score)
        .sum::<f64>()
        - row.total.mark.score)
        .abs()
        < 1e-6
        || row.days_late.is_some();
    let mut comment = say!(lang, "mark", mark = story::points(row.total.mark, lang));
    if adds_up && parts.len() > 1 {
        comment += &format!(" ({})", parts.join(" · "));
    }
    let comment = [comment + "."]
        .into_iter()
        .chain(row.comments.iter().cloned())
        .collect::<Vec<_>>()
        .join(" ");
    let share = if max > 0.0 {
        (score / max).min(1.0)
    } else {
        0.0
    };
    Some((
        row.grade.unwrap_or(rounded(share * maximum, maximum)),
        comment,
    ))
}
