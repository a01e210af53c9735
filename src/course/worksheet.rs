//! Moodle's offline grading worksheet: the teacher's own, with only the grade and the comment changed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;
use std::io::{self, Write};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::table::{self, Names, Row, Table};
use super::words_of;
use crate::model::error::Result;
use crate::model::messages::{Lang, message};
use crate::model::outcome::Moment;
use crate::model::outcome::class::{Heading, Identity};
use crate::model::outcome::decision::number;
use crate::text::dialogue::fold;

const IDENTIFIER: Names = &["identifier", "identifiant"];
const GRADE: Names = &["grade", "note"];
const MAXIMUM: Names = &["maximum grade", "note maximale"];
const NAME: Names = &["full name", "nom complet"];
const GROUP: Names = &["group", "groupe"];
const HANDED_IN: Names = &[
    "last modified (submission)",
    "derniere modification (travail remis)",
];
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

#[derive(Debug)]
pub struct Participant {
    pub number: String,
    /// Empty under blind marking.
    pub name: String,
    /// Empty unless the work is handed in by teams.
    pub group: String,
    pub maximum: f64,
    pub handed_in: Option<Moment>,
    /// The place in the class of the submission that is theirs.
    student: Option<usize>,
    /// That submission is their group's.
    pub is_member: bool,
}

impl Worksheet {
    pub fn read(path: &Path, heading: &Heading, class: &[&Identity]) -> Result<Self> {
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
        let handed_in = table.column(HANDED_IN)?;
        let participant = |row: &Row| {
            if row
                .cells
                .iter()
                .skip(table.header.cells.len())
                .any(|cell| !cell.trim().is_empty())
            {
                return Err(table.fault(row, message!("table-extra-cells")));
            }
            let date = row.cell(handed_in);
            let handed_in = Moment::parse(date);
            if heading.late.is_some() && handed_in.is_none() && date.contains(char::is_numeric) {
                return Err(table.fault(row, message!("bad-date", value = date)));
            }
            let value = row.cell(maximum);
            let maximum = number(value).filter(|maximum| *maximum > 0.0);
            if let Some((scale, maximum)) = heading.scale.zip(maximum)
                && scale.highest() > maximum
            {
                let too_low = message!(
                    "worksheet-below-scale",
                    value = value,
                    highest = scale.highest()
                );
                return Err(table.fault(row, too_low));
            }
            Ok(Participant {
                handed_in,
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
                is_member: false,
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

    /// The members of teams, each with the place of the team in the class.
    pub fn members(&self) -> impl Iterator<Item = (usize, &Participant)> {
        let members = self.participants.iter().filter(|one| one.is_member);
        members.filter_map(|one| Some((one.student?, one)))
    }

    pub fn without_submission(&self) -> impl Iterator<Item = &Participant> {
        self.participants
            .iter()
            .filter(|participant| participant.student.is_none())
    }

    /// The students of each group that has several submissions.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for one in self.participants.iter().filter(|one| !one.group.is_empty()) {
            groups.entry(&one.group).or_default().extend(one.student);
        }
        let several = groups.into_values().filter(|students| students.len() > 1);
        several.map(Vec::from_iter).collect()
    }

    /// `verdict` gives a participant's grade and comment, or nothing while a review is open.
    pub fn write(
        &self,
        out: &mut dyn Write,
        verdict: impl Fn(usize, &Participant) -> Option<(f64, String)>,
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
            .delimiter(separator.unwrap_or(b','))
            .terminator(terminator)
            .from_writer(out);
        writer.write_record(&header.cells)?;
        for (row, participant) in rows.iter().zip(&self.participants) {
            let mut cells = row.cells.clone();
            cells.resize(header.cells.len(), String::new());
            match participant
                .student
                .map(|student| verdict(student, participant))
            {
                None => {}
                Some(None) => cells[self.grade].clear(),
                Some(Some((grade, comment))) => {
                    // Moodle reads a dot in every language, and a comma only in some.
                    cells[self.grade] = Lang::En.points(grade);
                    self.comment
                        .into_iter()
                        .for_each(|column| cells[column] = as_html(&comment));
                }
            }
            writer.write_record(cells.iter().map(|cell| for_php(cell)))?;
        }
        writer.flush()
    }
}

/// Moodle shows a comment as HTML.
fn as_html(comment: &str) -> String {
    html_escape::encode_text(comment).replace('\n', "<br>")
}

/// PHP takes a backslash before a quote for an escape, and Moodle then refuses the whole file. Only
/// cells of HTML can hold one, so its entity reads the same.
fn for_php(cell: &str) -> String {
    let cell = cell.replace("\\\"", "&#92;\"");
    match cell.strip_suffix('\\') {
        Some(start) => format!("{start}&#92;"),
        None => cell,
    }
}

/// A group's name as Moodle writes it in a download: escaped as HTML, then cleaned as a file's name.
fn as_downloaded(group: &str) -> String {
    let escaped = html_escape::encode_text(&html_escape::decode_html_entities(group)).into_owned();
    let spaced = escaped.replace('_', " ");
    let cleaned = spaced.replace(|c: char| c.is_control() || "&<>\"`|':\\/".contains(c), "");
    cleaned.trim().nfc().collect()
}

/// The place of each key that occurs once.
fn unique<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> HashMap<K, Option<usize>> {
    let mut places = HashMap::new();
    for (place, key) in keys.enumerate() {
        places
            .entry(key)
            .and_modify(|known| *known = None)
            .or_insert(Some(place));
    }
    places
}

/// The submission of each group. A looser spelling is tried only where it tells the groups apart.
fn teams(participants: &[Participant], class: &[&Identity]) -> HashMap<String, usize> {
    let groups: BTreeSet<_> = participants.iter().map(|one| &*one.group).collect();
    let spellings: [fn(&str) -> String; 3] = [
        as_downloaded,
        |name| fold(name).replace(|c: char| !c.is_alphanumeric(), ""),
        |name| Vec::from_iter(words_of(name)).join(" "),
    ];
    let (mut teams, mut taken) = (HashMap::new(), BTreeSet::new());
    for spell in spellings {
        let students = unique(class.iter().map(|who| spell(&who.name)));
        let distinct = unique(groups.iter().map(|group| spell(group)));
        for &group in &groups {
            let key = spell(group);
            if let Some(&Some(student)) = students.get(&key)
                && !key.is_empty()
                && distinct[&key].is_some()
                && !teams.contains_key(group)
                && taken.insert(student)
            {
                teams.insert(group.to_owned(), student);
            }
        }
    }
    teams
}

/// By team, by number, or else by a name that is unique on both sides.
fn join(participants: &mut [Participant], class: &[&Identity]) {
    let names: Vec<_> = class.iter().map(|who| words_of(&who.name)).collect();
    let by_name = unique(names.iter());
    let by_number = unique(class.iter().map(|who| &*who.id));
    let listed = unique(participants.iter().map(|one| words_of(&one.name)));
    let by_group = teams(participants, class);
    let teams: BTreeSet<_> = by_group.values().collect();
    for participant in participants {
        let words = words_of(&participant.name);
        // A team's number can be anybody's here, so the names must have a word in common too.
        let agrees = |student: &usize| {
            let is_anonymous = (words.is_empty() && participant.group.is_empty())
                || ["Participant", &participant.number].contains(&&*class[*student].name);
            !teams.contains(student) && (is_anonymous || !words.is_disjoint(&names[*student]))
        };
        let is_only_one = |student: &usize| {
            class[*student].moodle.is_none() && !words.is_empty() && listed[&words].is_some()
        };
        participant.is_member = by_group.contains_key(&participant.group);
        participant.student = (by_group.get(&participant.group).copied())
            .or_else(|| by_number.get(&*participant.number)?.filter(agrees))
            .or_else(|| by_name.get(&words)?.filter(is_only_one));
    }
}
