//! Finds a worksheet's columns: by their names in English and French, and in any other language by
//! their order and what they hold. Moodle's order is always this, where brackets may be absent:
//!
//! identifier, [name, e-mail…], status, [opening, due and cut-off dates], [group], [marker], grade,
//! maximum, [workflow], can be changed, time handed in, [online text], time graded, [comment]

use std::path::Path;

use super::join::teams;
use crate::course::table::{self, Headings, Table, TableRow, is_named};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::class::Identity;
use crate::model::outcome::decision::number;

const IDENTIFIER: Headings = &["identifier", "identifiant"];
const NAME: Headings = &["full name", "nom complet"];
const STATUS: Headings = &["status", "statut"];
const DUE: Headings = &["due date", "date de remise", "date d'echeance"];
const GROUP: Headings = &["group", "groupe"];
const GRADE: Headings = &["grade", "note"];
const MAXIMUM: Headings = &["maximum grade", "note maximale"];
const HANDED_IN: Headings = &[
    "last modified (submission)",
    "derniere modification (travail remis)",
];
const GRADED: Headings = &["last modified (grade)", "derniere modification (note)"];
const COMMENT: Headings = &[
    "feedback comments",
    "feedback par commentaires",
    "commentaires de feedback",
];
/// Moodle always writes more than this.
const FEWEST_COLUMNS: usize = 5;

#[derive(Debug, PartialEq)]
pub struct Columns {
    pub identifier: usize,
    pub name: Option<usize>,
    pub email: Option<usize>,
    pub status: Option<usize>,
    pub due: Option<usize>,
    pub group: Option<usize>,
    pub grade: usize,
    pub maximum: usize,
    pub handed_in: Option<usize>,
    pub comment: Option<usize>,
}

/// With `needs_times`, a doubt on a column that bears on lateness is an error too.
pub fn read(path: &Path, needs_times: bool, class: &[&Identity]) -> Result<(Table, Columns)> {
    if let Some(table) = Table::read(path, &[IDENTIFIER, GRADE])? {
        let columns = ColumnFinder(&table).by_name(needs_times)?;
        return Ok((table, columns));
    }
    let is_header = |row: &TableRow| {
        let titles = row
            .cells
            .iter()
            .take_while(|cell| cell.contains(char::is_alphabetic));
        titles.count() >= FEWEST_COLUMNS && !row.cell(0).contains(char::is_numeric)
    };
    let table = Table::read_from(path, is_header)?;
    let table = table.ok_or_else(|| table::fault(path, None, message!("worksheet-no-header")))?;
    let columns = ColumnFinder(&table).by_order(needs_times, class)?;
    Ok((table, columns))
}

/// What a table's columns hold.
#[derive(Clone, Copy)]
struct ColumnFinder<'a>(&'a Table);

impl<'a> ColumnFinder<'a> {
    fn by_name(self, needs_times: bool) -> Result<Columns> {
        let table = self.0;
        let required = |names, code| {
            table
                .column(names)?
                .ok_or_else(|| table.fault(&table.header, message!(code)))
        };
        let (grade, maximum) = (
            required(GRADE, "worksheet-no-header")?,
            required(MAXIMUM, "worksheet-no-maximum")?,
        );
        let mut handed_in = table.column(HANDED_IN)?;
        if handed_in.is_none() {
            // A site may reword any title.
            let graded = table.column(GRADED)?;
            let times = self.times_after(maximum);
            match times[..] {
                [first, last] if graded.is_none_or(|graded| graded == last) => {
                    handed_in = Some(first)
                }
                _ if !needs_times => {}
                _ => {
                    let is_doubtful =
                        |&column: &usize| Some(column) != graded && self.cells(column).any(is_date);
                    if let Some(column) = times.into_iter().find(is_doubtful) {
                        return Err(self.doubt("worksheet-doubtful-time", column));
                    }
                }
            }
        }
        let status = table.column(STATUS)?;
        Ok(Columns {
            identifier: required(IDENTIFIER, "worksheet-no-header")?,
            name: table.column(NAME)?,
            email: (0..self.width()).find(|&column| self.holds_emails(column)),
            status,
            due: table.column(DUE)?.or_else(|| self.due_before(grade)),
            group: table.column(GROUP)?,
            grade,
            maximum,
            handed_in,
            comment: table.column(COMMENT)?,
        })
    }

    fn by_order(self, needs_times: bool, class: &[&Identity]) -> Result<Columns> {
        let is_identifier = |cell: &str| cell.ends_with(|c: char| c.is_ascii_digit());
        if self.0.rows.is_empty() || !self.cells(0).all(is_identifier) {
            return Err(self.doubt("worksheet-doubtful-identifier", 0));
        }
        // It is the last of several, since a class may all have one grade.
        let is_maximum = |&column: &usize| {
            let first = self.cells(column).next().and_then(number);
            first.is_some()
                && self.cells(column).all(|cell| number(cell) == first)
                && self
                    .cells(column - 1)
                    .all(|cell| cell.is_empty() || number(cell).is_some())
                && !self.times_after(column).is_empty()
        };
        let Some(maximum) = (2..self.width()).rfind(is_maximum) else {
            let titles = &self.0.header.cells;
            return Err(self.0.fault(
                &self.0.header,
                message!("worksheet-doubtful-grade", names = titles),
            ));
        };
        let (grade, times) = (maximum - 1, self.times_after(maximum));
        let (handed_in, graded) = match times[..] {
            [handed_in, graded] => (Some(handed_in), graded),
            [.., last] if !needs_times => (None, last),
            _ => return Err(self.doubt("worksheet-doubtful-time", times[0])),
        };
        if self.width() > graded + 2 {
            return Err(self.doubt("worksheet-doubtful-comment", graded + 1));
        }
        let due = self.due_before(grade);
        let is_text = |&column: &usize| {
            self.cells(column)
                .all(|cell| cell.contains(char::is_alphabetic))
                && !self.holds_emails(column)
        };
        let texts: Vec<_> = (1..grade)
            .filter(is_text)
            .filter(|&column| !self.cells(column).any(is_date))
            .collect();
        let names_teams =
            |&column: &usize| column > 1 && !teams(self.cells(column), class).is_empty();
        let group = texts.iter().copied().rfind(names_teams);
        let has_remarks = |&column: &usize| self.cells(column).any(|cell| cell.contains(" - "));
        let others: Vec<_> = texts
            .iter()
            .copied()
            .filter(|&column| Some(column) != group)
            .collect();
        let status = match (
            due,
            (1..grade).rfind(|column| Some(*column) != group && has_remarks(column)),
        ) {
            (Some(due), _) => Some(due - 2),
            (_, Some(column)) if column > 1 || others.len() <= 1 => Some(column),
            _ => match others[..] {
                [status] | [1, status] => Some(status),
                [.., last] if needs_times => {
                    return Err(self.doubt("worksheet-doubtful-status", last));
                }
                _ => None,
            },
        };
        Ok(Columns {
            identifier: 0,
            // Blind marking leaves it out.
            name: (status != Some(1) && grade > 1).then_some(1),
            email: (1..grade).find(|&column| self.holds_emails(column)),
            status,
            due,
            group,
            grade,
            maximum,
            handed_in,
            comment: (graded + 1 < self.width()).then_some(graded + 1),
        })
    }

    /// Without the untitled columns that a spreadsheet leaves at the end.
    fn width(self) -> usize {
        let titles = &self.0.header.cells;
        titles
            .iter()
            .rposition(|title| !title.trim().is_empty())
            .map_or(0, |last| last + 1)
    }

    fn cells(self, column: usize) -> impl Iterator<Item = &'a str> {
        self.0.rows.iter().map(move |row| row.cell(column))
    }

    /// Nobody shares one, where a marker's address would be on many rows.
    fn holds_emails(self, column: usize) -> bool {
        let is_address = |cell: &str| cell.contains('@') && !cell.contains(char::is_whitespace);
        let mut seen = std::collections::HashSet::new();
        let mut filled = self.cells(column).filter(|cell| !cell.is_empty());
        filled.all(|cell| is_address(cell) && seen.insert(cell)) && !seen.is_empty()
    }

    /// The columns of dates, where `-` stands for never.
    fn times_after(self, maximum: usize) -> Vec<usize> {
        let is_dash = |cell: &str| cell.trim_start_matches(['\'', ' ']) == "-";
        let is_time = |&column: &usize| {
            self.cells(column)
                .all(|cell| cell.is_empty() || is_dash(cell) || is_date(cell))
                && self.cells(column).any(|cell| !cell.is_empty())
                && !is_named(self.0.header.cell(column), COMMENT)
        };
        (maximum + 1..self.width()).filter(is_time).collect()
    }

    /// The middle one of three columns that hold dates or nothing, after the status.
    fn due_before(self, grade: usize) -> Option<usize> {
        let may_be_dates = |column| {
            self.cells(column)
                .all(|cell| cell.is_empty() || is_date(cell))
        };
        let is_due = |&column: &usize| {
            (column - 1..=column + 1).all(may_be_dates)
                && !may_be_dates(column - 2)
                && self.cells(column).any(is_date)
        };
        (3..grade.saturating_sub(1)).find(is_due)
    }

    fn doubt(self, code: &str, column: usize) -> Error {
        let name = self.0.header.cell(column);
        self.0.fault(
            &self.0.header,
            message!(code, name = name, number = column + 1),
        )
    }
}

/// By its shape, in any calendar: a year, a day and a time. A status may hold one among its remarks.
fn is_date(cell: &str) -> bool {
    let numbers = cell
        .split(|c: char| !c.is_numeric())
        .filter(|part| !part.is_empty());
    let lengths: Vec<_> = numbers.map(|digits| digits.chars().count()).collect();
    (3..=7).contains(&lengths.len())
        && lengths.contains(&4)
        && cell.chars().count() < 70
        && !cell.contains(" - ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::messages::Lang;

    const DATE: &str = "\"Sonntag, 20. Dezember 2026, 23:59\"";

    fn columns(text: &str) -> Result<Columns, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text.replace("DATE", DATE)).unwrap();
        let team = Identity {
            name: "Rot".into(),
            ..Identity::default()
        };
        let read = read(file.path(), true, &[&team]);
        read.map(|(_, columns)| columns)
            .map_err(|error| error.say(Lang::En))
    }

    #[test]
    fn every_column_is_found_in_an_unknown_language() {
        let found = columns(
            "Bewertungen;;\nID;Name;Matrikel;E-Mail;Stand;Beginn;Fällig;Ende;Gruppe;Prüfer;Bewertung;Best;Änderbar;Abgabe;Text;Bewertet;Kommentar;\n\
             Teilnehmer/in1;Anna A;7;a@example.com;Abgegeben;;DATE;;Rot;Max M;20,00;20,00;Ja;DATE;;DATE;Gut;\n\
             Teilnehmer/in2;Bea B;8;b@example.com;Keine Abgabe;;DATE;;Blau;Max M;20,00;20,00;Ja;-;;-;;\n",
        );
        let expected = Columns {
            identifier: 0,
            name: Some(1),
            email: Some(3),
            status: Some(4),
            due: Some(6),
            group: Some(8),
            grade: 10,
            maximum: 11,
            handed_in: Some(13),
            comment: Some(16),
        };
        assert_eq!(found, Ok(expected));
    }

    #[test]
    fn blind_marking_has_no_name() {
        let found = columns(
            "ID,Stand,Bewertung,Best,Änderbar,Abgabe,Bewertet\nT1,Abgegeben -  - ,,20,Ja,DATE,-\n",
        )
        .unwrap();
        assert_eq!(
            (found.name, found.status, found.comment),
            (None, Some(1), None)
        );
    }

    #[test]
    fn a_reworded_time_column_is_known_by_its_place() {
        let found = columns(
            "Identifier,Grade,Maximum grade,Handed in,Last modified (grade)\nP1,,20,DATE,-\n",
        );
        assert_eq!(found.unwrap().handed_in, Some(3));
    }

    #[test]
    fn a_column_in_doubt_is_named() {
        for (text, named) in [
            (
                "Name,ID,Bewertung,Best,Abgabe\nAnna,T1,,20,DATE\n",
                "“Name”",
            ),
            (
                "ID,Name,Bewertung,Skala,Abgabe\nT1,Anna,,gut,DATE\n",
                "Bewertung, Skala",
            ),
            (
                "ID,Name,Bewertung,Best,Geändert\nT1,Anna,,20,DATE\n",
                "“Geändert”",
            ),
            (
                "ID,Name,Bewertung,Best,Abgabe,Bewertet,Eins,Zwei\nT1,Anna,,20,DATE,-,,\n",
                "“Eins”",
            ),
            (
                "ID,Name,Ort,Stand,Bewertung,Best,Abgabe,Bewertet\nT1,Anna,Ulm,Da,,20,DATE,-\n",
                "“Stand”",
            ),
            (
                "Identifier,Grade,Maximum grade,When\nP1,,20,DATE\n",
                "“When”",
            ),
        ] {
            let refusal = columns(text).unwrap_err();
            assert!(refusal.contains(named), "{refusal}");
        }
    }
}
