//! Overrides files: tables of decisions, which are read and never rewritten.

use std::collections::HashMap;
use std::path::Path;

use super::table::{self, Names, Row, Table, is_named};
use super::words_of;
use super::worksheet::Worksheet;
use crate::course::decisions::{Action, Change, Draft};
use crate::model::error::Result;
use crate::model::messages::{Message, message};
use crate::model::outcome::class::{Heading, Identity};
use crate::model::outcome::decision::Decision;

const STUDENT: Names = &[
    "student",
    "etudiant",
    "eleve",
    "id",
    "identifier",
    "identifiant",
    "name",
    "nom",
];
const EXERCISE: Names = &["exercise", "exercice"];
const MARK: Names = &["mark", "grade", "score", "points", "note"];
const COMMENT: Names = &["comment", "comments", "commentaire", "commentaires"];
/// A table decides nothing without one of these.
const DECIDING: Names = &[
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

const CHECK: Names = &["check", "criterion", "test", "critere"];
const FILE: Names = &["file", "fichier"];
const LINE: Names = &["line", "ligne"];
const DUE: Names = &["due", "echeance"];

/// Whom a row can name.
#[derive(Clone, Copy)]
pub struct People<'a> {
    pub class: &'a [&'a Identity],
    pub worksheet: Option<&'a Worksheet>,
}

struct Columns {
    student: Option<usize>,
    exercise: Option<usize>,
    mark: Option<usize>,
    comment: Option<usize>,
    check: Option<usize>,
    file: Option<usize>,
    line: Option<usize>,
    due: Option<usize>,
}

pub fn read(path: &Path, heading: &Heading, people: People) -> Result<Vec<Action>> {
    let Some(mut table) = Table::read(path, &[STUDENT, DECIDING])? else {
        let is_blank =
            std::fs::read_to_string(path).is_ok_and(|text| !text.contains(char::is_alphanumeric));
        return if is_blank {
            Ok(Vec::new())
        } else {
            Err(table::fault(path, None, message!("overrides-no-header")))
        };
    };
    let columns = Columns::of(&table)?;
    let marker = path.file_name().unwrap_or_default().to_string_lossy();
    let (mut actions, mut lines) = (Vec::new(), HashMap::new());
    for mut row in std::mem::take(&mut table.rows) {
        if row.cell(0).starts_with('#') {
            continue;
        }
        let read = columns
            .mend(&mut row, &table)
            .and_then(|()| columns.read(&row, heading, people));
        let (student, decisions) = read.map_err(|message| table.fault(&row, message))?;
        for decision in decisions {
            if let Some(line) = lines.insert((student.clone(), decision.subject()), row.line) {
                return Err(table.fault(&row, message!("overrides-twice", line = line)));
            }
            actions.push(action(&marker, &student, decision));
        }
    }
    Ok(actions)
}

/// Its content names it, so a row that is edited is a new decision.
pub fn action(marker: &str, student: &str, decision: Decision) -> Action {
    let change = Change {
        student: student.to_owned(),
        decision,
        ..Change::default()
    };
    let content = serde_json::to_vec(&change).unwrap_or_default();
    Action {
        id: blake3::hash(&content).to_hex()[..16].to_owned(),
        marker: marker.to_owned(),
        changes: vec![change],
        ..Action::default()
    }
}

impl Columns {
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
    fn mend(&self, row: &mut Row, table: &Table) -> Result<(), Message> {
        let is_digits =
            |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
        let width = table
            .header
            .cells
            .iter()
            .rposition(|cell| !cell.trim().is_empty())
            .map_or(0, |last| last + 1);
        if let Some(mark) = self.mark.filter(|_| table.separator == Some(b','))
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

    fn read(
        &self,
        row: &Row,
        heading: &Heading,
        people: People,
    ) -> Result<(String, Vec<Decision>), Message> {
        let (student, member) = people.find(row.cell(self.student))?;
        let draft = Draft {
            exercise: row.cell(self.exercise),
            check: row.cell(self.check),
            file: row.cell(self.file),
            line: row.cell(self.line),
            mark: row.cell(self.mark),
            comment: row.cell(self.comment),
            due: row.cell(self.due),
            member: member.as_deref(),
        };
        let decisions = draft.decisions(heading)?;
        Ok((student, decisions))
    }
}

impl People<'_> {
    /// A student's id and, if one member of a team is meant, that member's number.
    fn find(&self, written: &str) -> Result<(String, Option<String>), Message> {
        // A team's number is its group's, so `Participant 2` is never team 2.
        let number = written.strip_prefix("Participant").map(str::trim);
        let words = words_of(written);
        let members = self.worksheet.into_iter().flat_map(Worksheet::members);
        let is_meant = |number_of: &str, name: &str| {
            number.unwrap_or(written) == number_of || (!words.is_empty() && words_of(name) == words)
        };
        let members: Vec<_> = members
            .filter(|(_, one)| is_meant(&one.number, &one.name))
            .collect();
        let is_a_team_s_id = self.class.iter().any(|who| who.id == written);
        match members[..] {
            _ if is_a_team_s_id => Ok((written.to_owned(), None)),
            [] => Ok((student(written, self.class)?, None)),
            [(team, only)] => Ok((self.class[team].id.clone(), Some(only.number.clone()))),
            _ => {
                let ids = members
                    .iter()
                    .map(|(_, one)| format!("Participant {}", one.number));
                let ids: Vec<_> = ids.collect();
                Err(message!(
                    "overrides-namesakes",
                    student = written,
                    ids = ids
                ))
            }
        }
    }
}

/// By id, by Moodle's `Participant 123`, or by name.
fn student(written: &str, class: &[&Identity]) -> Result<String, Message> {
    let number = written.strip_prefix("Participant").map(str::trim);
    if let Some(who) = class
        .iter()
        .find(|who| who.id == written || Some(&*who.id) == number)
    {
        return Ok(who.id.clone());
    }
    let words = words_of(written);
    let ids: Vec<_> = class
        .iter()
        .filter(|who| !words.is_empty() && words_of(&who.name) == words)
        .map(|who| &who.id)
        .collect();
    match ids[..] {
        [only] => Ok(only.clone()),
        [] if written.contains([';', ',', '\t']) => {
            Err(message!("overrides-other-separator", text = written))
        }
        [] => Err(message!("overrides-unknown-student", student = written)),
        _ => Err(message!(
            "overrides-namesakes",
            student = written,
            ids = ids
        )),
    }
}
