//! The teacher's last word: a CSV file of marks and comments, which is read and never rewritten.

use std::collections::BTreeMap;
use std::path::Path;

use super::table::{self, Names, Row, Table, is_named};
use super::words_of;
use crate::error::Result;
use crate::messages::{Message, message};
use crate::outcome::class::{Heading, Identity, Override};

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
const MARK_OR_COMMENT: Names = &[
    "mark",
    "grade",
    "score",
    "points",
    "note",
    "comment",
    "comments",
    "commentaire",
    "commentaires",
];

/// By student id, then by exercise, each with its line.
#[derive(Default)]
pub struct Overrides(BTreeMap<String, BTreeMap<Option<String>, (usize, Override)>>);

struct Columns {
    student: Option<usize>,
    exercise: Option<usize>,
    mark: Option<usize>,
    comment: Option<usize>,
}

impl Overrides {
    pub fn read(path: &Path, heading: &Heading, class: &[&Identity]) -> Result<Self> {
        let mut overrides = Self::default();
        let Some(mut table) = Table::read(path, &[STUDENT, MARK_OR_COMMENT])? else {
            let is_blank = std::fs::read_to_string(path)
                .is_ok_and(|text| !text.contains(char::is_alphanumeric));
            return if is_blank {
                Ok(overrides)
            } else {
                Err(table::fault(path, None, message!("overrides-no-header")))
            };
        };
        let columns = Columns::of(&table)?;
        for mut row in std::mem::take(&mut table.rows) {
            if row.cell(0).starts_with('#') {
                continue;
            }
            let read = columns
                .mend(&mut row, &table)
                .and_then(|()| columns.read(&row, heading, class));
            let (id, one) = read.map_err(|message| table.fault(&row, message))?;
            if one.score.is_none() && one.comment.is_empty() {
                continue;
            }
            if let Some((line, _)) = overrides
                .0
                .entry(id)
                .or_default()
                .insert(one.exercise.clone(), (row.line, one))
            {
                return Err(table.fault(&row, message!("overrides-twice", line = line)));
            }
        }
        Ok(overrides)
    }

    pub fn of(&self, who: &Identity) -> Vec<Override> {
        self.0
            .get(&who.id)
            .into_iter()
            .flat_map(BTreeMap::values)
            .map(|(_, one)| one.clone())
            .collect()
    }
}

impl Columns {
    fn of(table: &Table) -> Result<Self> {
        // A misspelt `exercise` must not turn an exercise's mark into the total.
        let is_known = |cell: &&String| {
            [STUDENT, EXERCISE, MARK_OR_COMMENT, &[""]]
                .iter()
                .any(|names| is_named(cell, names))
        };
        let exercise = table.column(EXERCISE)?;
        if let Some(name) = table
            .header
            .cells
            .iter()
            .find(|cell| !is_known(cell))
            .filter(|_| exercise.is_none())
        {
            return Err(table.fault(
                &table.header,
                message!("overrides-unknown-column", name = name),
            ));
        }
        Ok(Self {
            student: table.column(STUDENT)?,
            exercise,
            mark: table.column(MARK)?,
            comment: table.column(COMMENT)?,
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
            && is_digits(row.cell(mark))
            && row
                .cells
                .get(mark + 1)
                .is_some_and(|decimals| is_digits(decimals.trim_end()))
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
        class: &[&Identity],
    ) -> Result<(String, Override), Message> {
        let id = student(row.cell(self.student), class)?;
        let written = row.cell(self.exercise);
        let exact = heading.exercises.iter().find(|column| column.id == written);
        let column = exact.or(heading
            .exercises
            .iter()
            .find(|column| column.id.eq_ignore_ascii_case(written)));
        if column.is_none() && !is_named(written, &["", "total"]) {
            let known: Vec<_> = heading.exercises.iter().map(|column| &column.id).collect();
            return Err(message!("unknown-exercise", id = written, known = known));
        }
        let max = column.map_or(
            heading.exercises.iter().map(|column| column.max).sum(),
            |column| column.max,
        );
        let score = Some(row.cell(self.mark))
            .filter(|value| !value.is_empty())
            .map(|value| {
                table::number(value)
                    .filter(|score| *score <= max)
                    .ok_or(message!("overrides-bad-mark", value = value, max = max))
            });
        let comment = row.cell(self.comment).replace("\r\n", "\n");
        Ok((
            id,
            Override {
                exercise: column.map(|column| column.id.clone()),
                score: score.transpose()?,
                comment,
            },
        ))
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
