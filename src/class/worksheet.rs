//! Moodle's offline grading worksheet: the teacher's own, with only the grade and the comment changed.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};
use std::path::Path;

use super::table::{self, Names, Row, Table};
use super::words_of;
use crate::error::Result;
use crate::messages::{Lang, message};
use crate::outcome::class::Identity;

const IDENTIFIER: Names = &["identifier", "identifiant"];
const GRADE: Names = &["grade", "note"];
const MAXIMUM: Names = &["maximum grade", "note maximale"];
const NAME: Names = &["full name", "nom complet"];
const GROUP: Names = &["group", "groupe"];
const COMMENT: Names = &[
    "feedback comments",
    "feedback par commentaires",
    "commentaires de feedback",
];

pub struct Worksheet {
    table: Table,
    grade: usize,
    comment: Option<usize>,
    /// One for each row of the table.
    participants: Vec<Participant>,
}

pub struct Participant {
    pub number: String,
    /// Empty under blind marking.
    pub name: String,
    group: String,
    maximum: f64,
    /// The place in the class of the submission that is theirs.
    student: Option<usize>,
}

impl Worksheet {
    pub fn read(path: &Path, class: &[&Identity]) -> Result<Self> {
        let no_header = || table::fault(path, None, message!("worksheet-no-header"));
        let table = Table::read(path, &[IDENTIFIER, GRADE])?.ok_or_else(no_header)?;
        let (identifier, name, group) = (
            table.column(IDENTIFIER)?,
            table.column(NAME)?,
            table.column(GROUP)?,
        );
        let maximum = table
            .column(MAXIMUM)?
            .ok_or_else(|| table.fault(&table.header, message!("worksheet-no-maximum")))?;
        let participant = |row: &Row| {
            if row
                .cells
                .iter()
                .skip(table.header.cells.len())
                .any(|cell| !cell.trim().is_empty())
            {
                return Err(table.fault(row, message!("table-extra-cells")));
            }
            let value = row.cell(maximum);
            let maximum = table::number(value).filter(|maximum| *maximum > 0.0);
            Ok(Participant {
                number: row
                    .cell(identifier)
                    .trim_start_matches(|c: char| !c.is_ascii_digit())
                    .to_owned(),
                name: row.cell(name).to_owned(),
                group: row.cell(group).to_owned(),
                maximum: maximum.ok_or_else(|| {
                    table.fault(row, message!("worksheet-bad-maximum", value = value))
                })?,
                student: None,
            })
        };
        let mut participants = table
            .rows
            .iter()
            .map(participant)
            .collect::<Result<Vec<_>>>()?;
        join(&mut participants, class);
        let (grade, comment) = (
            table.column(GRADE)?.ok_or_else(no_header)?,
            table.column(COMMENT)?,
        );
        Ok(Self {
            table,
            grade,
            comment,
            participants,
        })
    }

    /// A team's submission has several.
    pub fn participants_of(&self, student: usize) -> impl Iterator<Item = &Participant> {
        self.participants
            .iter()
            .filter(move |participant| participant.student == Some(student))
    }

    pub fn without_submission(&self) -> impl Iterator<Item = &Participant> {
        self.participants
            .iter()
            .filter(|participant| participant.student.is_none())
    }

    /// `verdict` gives a student's share of the maximum and comment, or nothing while a review is open.
    pub fn write(
        &self,
        out: &mut dyn Write,
        verdict: impl Fn(usize) -> Option<(f64, String)>,
    ) -> io::Result<()> {
        let Table {
            separator,
            has_bom,
            has_crlf,
            header,
            rows,
            ..
        } = &self.table;
        out.write_all(if *has_bom { "\u{feff}".as_bytes() } else { b"" })?;
        let terminator = if *has_crlf {
            csv::Terminator::CRLF
        } else {
            csv::Terminator::Any(b'\n')
        };
        let mut writer = csv::WriterBuilder::new()
            .delimiter(*separator)
            .terminator(terminator)
            .from_writer(out);
        writer.write_record(&header.cells)?;
        for (row, participant) in rows.iter().zip(&self.participants) {
            let mut cells = row.cells.clone();
            cells.resize(header.cells.len(), String::new());
            match participant.student.map(&verdict) {
                None => {}
                Some(None) => cells[self.grade].clear(),
                Some(Some((share, comment))) => {
                    // Moodle reads a dot in every language, and a comma only in some.
                    cells[self.grade] = Lang::En.points(share * participant.maximum);
                    self.comment
                        .into_iter()
                        .for_each(|column| cells[column].clone_from(&comment));
                }
            }
            writer.write_record(&cells)?;
        }
        writer.flush()
    }
}

/// By team, by number, or else by a name that is unique on both sides.
fn join(participants: &mut [Participant], class: &[&Identity]) {
    let names: Vec<_> = class.iter().map(|who| words_of(&who.name)).collect();
    let mut by_name: HashMap<&BTreeSet<String>, Vec<usize>> = HashMap::new();
    names
        .iter()
        .enumerate()
        .for_each(|(student, words)| by_name.entry(words).or_default().push(student));
    let only_one = |words: &BTreeSet<String>| match by_name.get(words).map(Vec::as_slice) {
        Some(&[student]) if !words.is_empty() => Some(student),
        _ => None,
    };
    let by_number: HashMap<_, _> = class
        .iter()
        .enumerate()
        .map(|(student, who)| (&*who.id, student))
        .collect();
    let teams: BTreeSet<_> = participants
        .iter()
        .filter_map(|one| only_one(&words_of(&one.group)))
        .collect();
    let mut namesakes = HashMap::new();
    participants
        .iter()
        .for_each(|one| *namesakes.entry(words_of(&one.name)).or_insert(0) += 1);
    for participant in participants {
        let words = words_of(&participant.name);
        // A team's number can be anybody's here, so the names must have a word in common too.
        let agrees = |student: &usize| {
            let is_anonymous = words.is_empty()
                || ["Participant", &participant.number].contains(&&*class[*student].name);
            !teams.contains(student) && (is_anonymous || !words.is_disjoint(&names[*student]))
        };
        participant.student = only_one(&words_of(&participant.group))
            .or_else(|| by_number.get(&*participant.number).copied().filter(agrees))
            .or_else(|| {
                only_one(&words)
                    .filter(|&student| class[student].moodle.is_none() && namesakes[&words] == 1)
            });
    }
}
