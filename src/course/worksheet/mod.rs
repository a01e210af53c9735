//! Moodle's offline grading worksheet: the teacher's own, with only the grade and the comment changed. For a class
//! that `pull` brought, its manifest stands in its place.

mod columns;
mod join;
mod status;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::dates;
use super::moodle::{MANIFEST, Manifest};
use super::table::{Table, TableRow};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};
use crate::model::outcome::Moment;
use crate::model::outcome::class::{Account, Heading, Identity};
use crate::model::outcome::decision::number;
use crate::model::outcome::timing::{Delay, Timing};
use columns::Columns;
use status::StatusCell;

const WORKSHEET: &str = "worksheet.csv";

enum SheetSource {
    Table(Table, Columns),
    Pull(Manifest),
}

pub struct Worksheet {
    origin: SheetSource,
    /// One for each row of the table.
    participants: Vec<Participant>,
    /// The rows of each student of the class.
    rows_of: Vec<Vec<usize>>,
}

#[derive(Debug, Default)]
pub struct Participant {
    pub number: String,
    /// Empty under blind marking.
    pub name: String,
    pub account: Account,
    /// Empty unless the work is handed in by teams.
    pub group: String,
    pub maximum: f64,
    pub handed_in: Option<Moment>,
    pub timing: Timing,
    /// The place in the class of the submission that is theirs.
    student: Option<usize>,
    /// That submission is their group's.
    pub is_member: bool,
}

impl Worksheet {
    /// The one that a folder of results keeps.
    pub fn kept_in(folder: &Path) -> Option<PathBuf> {
        [MANIFEST, WORKSHEET]
            .map(|name| folder.join(name))
            .into_iter()
            .find(|path| path.exists())
    }

    pub fn read(path: &Path, heading: &Heading, class: &[&Identity]) -> Result<Self> {
        if path.ends_with(MANIFEST) {
            return Self::of_pull(path, heading, class);
        }
        let (table, columns) = columns::read(path, heading.late.is_some(), class)?;
        let participants = table
            .rows
            .iter()
            .map(|row| participant(&table, &columns, row, heading));
        let mut participants = participants.collect::<Result<Vec<_>>>()?;
        read_timing(&table, &columns, heading, &mut participants);
        join::join(&mut participants, class);
        Ok(Self::new(
            SheetSource::Table(table, columns),
            participants,
            class,
        ))
    }

    fn of_pull(path: &Path, heading: &Heading, class: &[&Identity]) -> Result<Self> {
        let manifest = Manifest::read(path)?;
        if let Some(highest) = heading.scale.map(|scale| scale.highest())
            && highest > manifest.maximum
        {
            return Err(Error::call(message!(
                "pull-below-scale",
                maximum = manifest.maximum,
                highest = highest
            )));
        }
        let places: BTreeMap<_, _> = class.iter().map(|who| &who.id).zip(0..).collect();
        let mut participants = Vec::new();
        for person in &manifest.people {
            let download = manifest.hand_ins.get(&person.hand_in);
            let team = if person.is_in_a_team() {
                download
            } else {
                None
            };
            let (handed_in, timing) = manifest.timing(person, heading.late);
            participants.push(Participant {
                number: person.user.to_string(),
                name: person.name.clone(),
                account: Account {
                    email: person.email.clone(),
                    user: Some(person.user),
                },
                group: team.map(|team| team.name.clone()).unwrap_or_default(),
                maximum: manifest.maximum,
                handed_in,
                timing,
                student: download.and(places.get(&person.hand_in).copied()),
                is_member: team.is_some(),
            });
        }
        Ok(Self::new(SheetSource::Pull(manifest), participants, class))
    }

    fn new(origin: SheetSource, participants: Vec<Participant>, class: &[&Identity]) -> Self {
        let mut rows_of = vec![Vec::new(); class.len()];
        for (row, participant) in participants.iter().enumerate() {
            if let Some(student) = participant.student {
                rows_of[student].push(row);
            }
        }
        Self {
            origin,
            participants,
            rows_of,
        }
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        match &self.origin {
            SheetSource::Table(..) => None,
            SheetSource::Pull(manifest) => Some(manifest),
        }
    }

    /// In a folder of results.
    pub fn file_name(&self) -> &'static str {
        if self.manifest().is_some() {
            MANIFEST
        } else {
            WORKSHEET
        }
    }

    /// The number and name under which Moodle's upload takes a student's feedback. A user's id is no
    /// such number.
    pub fn upload_name(&self, student: usize) -> Option<(&str, &str)> {
        let is_own = |row: &&Participant| row.group.is_empty() && row.account.user.is_none();
        self.participants_of(student)
            .find(is_own)
            .map(|row| (&*row.number, &*row.name))
    }

    /// A team's submission has several.
    pub fn participants_of(&self, student: usize) -> impl Iterator<Item = &Participant> {
        let rows = self.rows_of.get(student).into_iter().flatten();
        rows.map(|&row| &self.participants[row])
    }

    /// Adds what the rows of the student at this place say of them. A team gets the latest due date
    /// that any of its members has.
    pub fn describe(&self, student: usize, who: &mut Identity) {
        let rows = || self.participants_of(student);
        if let Some(own) = rows().find(|row| !row.is_member) {
            who.account = own.account.clone();
        }
        let Some(row) = rows().max_by_key(|row| (row.timing.due, row.handed_in)) else {
            return;
        };
        let of_other_work = [who.timing.outdated, who.timing.other_hand_in];
        match self.handed_in(student) {
            Some(time) if !of_other_work.contains(&Some(time)) => {
                (who.handed_in, who.timing) = (Some(time), row.timing);
            }
            _ => who.timing.due = who.timing.due.max(row.timing.due),
        }
    }

    pub fn handed_in(&self, student: usize) -> Option<Moment> {
        let rows = self.participants_of(student);
        rows.filter_map(|row| row.handed_in).max()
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
        let (table, columns) = match &self.origin {
            SheetSource::Table(table, columns) => (table, columns),
            SheetSource::Pull(manifest) => return Ok(serde_json::to_writer_pretty(out, manifest)?),
        };
        let Table {
            separator,
            has_bom,
            has_crlf,
            header,
            rows,
            ..
        } = table;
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
                Some(None) => {
                    cells[columns.grade].clear();
                    if let Some(column) = columns.comment
                        && tells_a_mark(&cells[column])
                    {
                        cells[column].clear();
                    }
                }
                Some(Some((grade, comment))) => {
                    // Moodle reads a dot in every language, and a comma only in some.
                    cells[columns.grade] = Lang::En.points(grade);
                    columns
                        .comment
                        .into_iter()
                        .for_each(|column| cells[column] = as_html(&comment));
                }
            }
            writer.write_record(cells.iter().map(|cell| for_php(cell)))?;
        }
        writer.flush()
    }
}

fn participant(
    table: &Table,
    columns: &Columns,
    row: &TableRow,
    heading: &Heading,
) -> Result<Participant> {
    let mut beyond_header = row.cells.iter().skip(table.header.cells.len());
    if beyond_header.any(|cell| !cell.trim().is_empty()) {
        return Err(table.fault(row, message!("table-extra-cells")));
    }
    for value in [row.cell(columns.handed_in), row.cell(columns.due)] {
        if heading.late.is_some()
            && value.contains(char::is_numeric)
            && dates::parse(value).is_none()
        {
            return Err(table.fault(row, message!("bad-date", value = value)));
        }
    }
    let value = row.cell(columns.maximum);
    let Some(maximum) = number(value).filter(|maximum| *maximum > 0.0) else {
        return Err(table.fault(row, message!("worksheet-bad-maximum", value = value)));
    };
    if let Some(highest) = heading.scale.map(|scale| scale.highest())
        && highest > maximum
    {
        let too_low = message!("worksheet-below-scale", value = value, highest = highest);
        return Err(table.fault(row, too_low));
    }
    let (identifier, email) = (row.cell(columns.identifier), row.cell(columns.email));
    Ok(Participant {
        number: identifier
            .trim_start_matches(|c: char| !c.is_ascii_digit())
            .to_owned(),
        name: row.cell(columns.name).to_owned(),
        account: Account {
            email: email.contains('@').then(|| email.to_lowercase()),
            user: None,
        },
        group: row.cell(columns.group).to_owned(),
        maximum,
        handed_in: dates::parse(row.cell(columns.handed_in)),
        ..Participant::default()
    })
}

/// Reads each participant's own due date, and Moodle's word on their lateness.
fn read_timing(
    table: &Table,
    columns: &Columns,
    heading: &Heading,
    participants: &mut [Participant],
) {
    let read = |row: &TableRow| {
        (
            StatusCell::parse(row.cell(columns.status)),
            dates::parse(row.cell(columns.due)),
        )
    };
    let cells: Vec<_> = table.rows.iter().map(read).collect();
    // Without a due date Moodle calls nobody late, and its silence then means nothing.
    let has_due_date = cells
        .iter()
        .any(|(status, due)| status.delay.is_some() || due.is_some());
    let mut counts = BTreeMap::new();
    for due in cells.iter().filter_map(|(_, due)| *due) {
        *counts.entry(due).or_insert(0) += 1;
    }
    let is_spec_s = |due| heading.late.is_some_and(|late| late.due == due);
    let of_class = counts
        .into_iter()
        .max_by_key(|&(due, count)| (is_spec_s(due), count, std::cmp::Reverse(due)));
    let of_class = of_class.map(|(due, _)| due);
    for ((status, due), participant) in cells.into_iter().zip(&mut *participants) {
        let own_due = status
            .extension
            .or(if due == of_class { None } else { due });
        let by_dates = participant.handed_in.zip(status.extension.or(due));
        let by_dates =
            by_dates.map(|(time, due)| Delay::exactly(time.minutes_after(due).max(0) as u64));
        let delay = match status.delay {
            // Two dates on one clock say the same to the minute, unless summer time lies between.
            Some(said) => by_dates.filter(|exact| said.allows(*exact)).or(Some(said)),
            None if status.is_given && has_due_date => Some(Delay::exactly(0)),
            None => by_dates,
        };
        participant.timing = Timing {
            due: own_due,
            delay,
            unconfirmed: status.is_given && delay.is_none(),
            draft: status.is_draft,
            ..Timing::default()
        };
    }
    if let Some(late) = heading.late {
        let ahead = clock_ahead(late.due, of_class, participants);
        let timings = participants.iter_mut().map(|one| &mut one.timing);
        for timing in timings.filter(|timing| timing.due.is_some()) {
            timing.ahead = ahead;
        }
    }
}

/// By how many minutes the worksheet's clock seems to be ahead of the course's, from the class's due
/// date as it `shows` it, or else from those whom Moodle calls late.
fn clock_ahead(due: Moment, shows: Option<Moment>, participants: &[Participant]) -> u16 {
    let by_delay = |one: &Participant| {
        let delay = one.timing.delay.filter(|delay| delay.at_least > 0)?;
        let gap = one.handed_in?.minutes_after(due) - delay.at_most? as i64;
        Some((gap.max(0) as u64).next_multiple_of(60) as i64)
    };
    let usual = participants.iter().filter(|one| one.timing.due.is_none());
    let gap = shows.map(|shown| shown.minutes_after(due));
    let gap = gap.or_else(|| usual.filter_map(by_delay).max());
    // A whole day or more is a deadline that was moved.
    gap.filter(|gap| (0..24 * 60).contains(gap)).unwrap_or(0) as u16
}

/// Whether a comment begins as ours do, and so would tell the student a mark that no longer holds.
fn tells_a_mark(comment: &str) -> bool {
    [Lang::En, Lang::Fr].into_iter().any(|lang| {
        let rest = comment.strip_prefix(&say!(lang, "mark", mark = ""));
        rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    })
}

/// Moodle shows a comment as HTML.
pub fn as_html(comment: &str) -> String {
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
