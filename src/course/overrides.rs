//! Overrides files: tables of decisions, which are read and never rewritten.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::decisions::DecisionForm;
use super::table::{self, Headings, Table, TableRow, is_named};
use super::words_of;
use super::worksheet::Worksheet;
use crate::model::error::{Error, Result};
use crate::model::messages::{Message, message};
use crate::model::outcome::Moment;
use crate::model::outcome::class::Identity;
use crate::model::outcome::decision::Amount;

const STUDENT: Headings = &[
    "student",
    "etudiant",
    "eleve",
    "id",
    "identifier",
    "identifiant",
    "name",
    "nom",
];
const EXERCISE: Headings = &["exercise", "exercice"];
const MARK: Headings = &["mark", "grade", "score", "points", "note"];
const COMMENT: Headings = &["comment", "comments", "commentaire", "commentaires"];
/// A table decides nothing without one of these.
const DECIDING: Headings = &[
    "mark",
    "grade",
    "score",
    "points",
    "note",
    "comment",
    "comments",
    "commentaire",
    "commentaires",
    "due",
    "echeance",
];

const CHECK: Headings = &["check", "criterion", "test", "critere"];
const FILE: Headings = &["file", "fichier"];
const LINE: Headings = &["line", "ligne"];
const DUE: Headings = &["due", "echeance"];

pub struct OverridesFile {
    pub path: PathBuf,
    pub rows: Vec<OverrideRow>,
}

/// As it is written. What it means depends on the spec that it is read against.
pub struct OverrideRow {
    pub line: usize,
    /// The id.
    pub student: String,
    member: Option<String>,
    /// Exercise, check, file, line, mark, comment and due date.
    cells: [String; 7],
}

/// A student's id and, if one member of a team is meant, that member's number.
type Addressee = (String, Option<String>);

/// Whom a row can name.
#[derive(Default)]
pub struct People {
    ids: BTreeSet<String>,
    students: HashMap<BTreeSet<String>, Vec<String>>,
    members_by_number: HashMap<String, Addressee>,
    members_by_name: HashMap<BTreeSet<String>, Vec<Addressee>>,
}

struct OverrideColumns {
    student: Option<usize>,
    exercise: Option<usize>,
    mark: Option<usize>,
    comment: Option<usize>,
    check: Option<usize>,
    file: Option<usize>,
    line: Option<usize>,
    due: Option<usize>,
}

impl OverridesFile {
    pub fn read(path: &Path, people: &People) -> Result<Self> {
        let mut file = Self {
            path: path.to_owned(),
            rows: Vec::new(),
        };
        let Some(mut table) = Table::read(path, &[STUDENT, DECIDING])? else {
            let text = std::fs::read_to_string(path);
            return if text.is_ok_and(|text| !text.contains(char::is_alphanumeric)) {
                Ok(file)
            } else {
                Err(table::fault(path, None, message!("overrides-no-header")))
            };
        };
        let columns = OverrideColumns::of(&table)?;
        for mut row in std::mem::take(&mut table.rows) {
            if !row.cell(0).starts_with('#') {
                let read = columns.mend(&mut row, &table);
                let read = read.and_then(|()| columns.read(&row, people));
                file.rows.push(read.map_err(|why| table.fault(&row, why))?);
            }
        }
        Ok(file)
    }

    pub fn fault(&self, row: &OverrideRow, message: Message) -> Error {
        table::fault(&self.path, Some(row.line), message)
    }
}

impl OverrideRow {
    pub fn form(&self) -> DecisionForm<'_> {
        let [exercise, check, file, line, mark, comment, due] = &self.cells;
        DecisionForm {
            exercise,
            check,
            file,
            line,
            mark,
            comment,
            due,
            member: self.member.as_deref(),
        }
    }

    /// The same however a spreadsheet saves the row again.
    pub fn normalised(&self) -> impl Serialize {
        let form = self.form();
        let place = (
            form.exercise,
            form.check,
            form.file,
            form.line.trim_end_matches(".0"),
        );
        let mark = Amount::parse(form.mark).ok_or(form.mark);
        let due = Moment::parse(form.due).ok_or(form.due);
        let words = form.comment.replace("\r\n", "\n");
        (&self.student, form.member, place, mark, words, due)
    }
}

impl OverrideColumns {
    fn of(table: &Table) -> Result<Self> {
        // A misspelt `exercise` must not turn an exercise's mark into the total.
        let known = [STUDENT, EXERCISE, DECIDING, CHECK, FILE, LINE, &[""]];
        let is_unknown = |cell: &&String| !known.iter().any(|names| is_named(cell, names));
        let exercise = table.column(EXERCISE)?;
        if exercise.is_none()
            && let Some(name) = table.header.cells.iter().find(is_unknown)
        {
            let unknown = message!("overrides-unknown-column", name = name);
            return Err(table.fault(&table.header, unknown));
        }
        Ok(Self {
            student: table.column(STUDENT)?,
            exercise,
            mark: table.column(MARK)?,
            comment: table.column(COMMENT)?,
            check: table.column(CHECK)?,
            file: table.column(FILE)?,
            line: table.column(LINE)?,
            due: table.column(DUE)?,
        })
    }

    /// Puts back together what a separator typed without quotes has cut: `7,5`, or a comment.
    fn mend(&self, row: &mut TableRow, table: &Table) -> Result<(), Message> {
        let is_digits =
            |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
        let width = table
            .header
            .cells
            .iter()
            .rposition(|cell| !cell.trim().is_empty())
            .map_or(0, |last| last + 1);
        if table.separator == Some(b',')
            && let Some(mark) = self.mark
            && is_digits(row.cell(mark).trim_start_matches(['-', '+']))
            && row
                .cells
                .get(mark + 1)
                .is_some_and(|decimals| is_digits(decimals.trim_end().trim_end_matches('%')))
            && (row.cells.len() > width || self.comment == Some(mark + 1))
        {
            let decimals = row.cells.remove(mark + 1);
            row.cells[mark] = format!("{}.{decimals}", row.cell(mark));
        }
        while row.cells.pop_if(|cell| cell.trim().is_empty()).is_some() {}
        if row.cells.len() > width {
            let (comment, separator) = self
                .comment
                .filter(|column| column + 1 == width)
                .zip(table.separator)
                .ok_or(message!("table-extra-cells"))?;
            let whole = row
                .cells
                .split_off(comment)
                .join(&char::from(separator).to_string());
            row.cells.push(whole);
        }
        Ok(())
    }

    fn read(&self, row: &TableRow, people: &People) -> Result<OverrideRow, Message> {
        let (student, member) = people.find(row.cell(self.student))?;
        let columns = [
            self.exercise,
            self.check,
            self.file,
            self.line,
            self.mark,
            self.comment,
            self.due,
        ];
        Ok(OverrideRow {
            line: row.line,
            student,
            member,
            cells: columns.map(|column| row.cell(column).to_owned()),
        })
    }
}

impl People {
    pub fn new(class: &[&Identity], worksheet: Option<&Worksheet>) -> Self {
        let mut people = Self::default();
        for who in class {
            people.ids.insert(who.id.clone());
            let namesakes = people.students.entry(words_of(&who.name)).or_default();
            namesakes.push(who.id.clone());
        }
        for (team, one) in worksheet.into_iter().flat_map(Worksheet::members) {
            let person = (class[team].id.clone(), Some(one.number.clone()));
            let namesakes = people.members_by_name.entry(words_of(&one.name));
            namesakes.or_default().push(person.clone());
            people.members_by_number.insert(one.number.clone(), person);
        }
        // Blind marking leaves names empty, and an empty cell names nobody.
        people.students.remove(&BTreeSet::new());
        people.members_by_name.remove(&BTreeSet::new());
        people
    }

    /// By id, by Moodle's `Participant 123`, or by name.
    fn find(&self, written: &str) -> Result<Addressee, Message> {
        if self.ids.contains(written) {
            return Ok((written.to_owned(), None));
        }
        let number = written
            .strip_prefix("Participant")
            .map_or(written, str::trim);
        // A team's id is its group's number, so `Participant 2` is a member before it is team 2.
        if let Some(member) = self.members_by_number.get(number) {
            return Ok(member.clone());
        }
        if self.ids.contains(number) {
            return Ok((number.to_owned(), None));
        }
        let words = words_of(written);
        let members = self
            .members_by_name
            .get(&words)
            .map_or(&[][..], Vec::as_slice);
        let students = self.students.get(&words).map_or(&[][..], Vec::as_slice);
        let namesakes =
            |ids: Vec<String>| message!("overrides-namesakes", student = written, ids = ids);
        match (members, students) {
            ([only], _) => Ok(only.clone()),
            ([], [only]) => Ok((only.clone(), None)),
            ([], []) if written.contains([';', ',', '\t']) => {
                Err(message!("overrides-other-separator", text = written))
            }
            ([], []) => Err(message!("overrides-unknown-student", student = written)),
            ([], ids) => Err(namesakes(ids.to_vec())),
            _ => {
                let numbers = members.iter().filter_map(|(_, number)| number.as_ref());
                Err(namesakes(
                    numbers
                        .map(|number| format!("Participant {number}"))
                        .collect(),
                ))
            }
        }
    }
}
