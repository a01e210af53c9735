//! Applies the overrides and writes every output, in one pass over the students.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::out_folder::{OutFolder, PAGES, SOURCES, seal};
use super::overview::Tally;
use super::plagiarism::Export;
use super::results::{Fault, ResultsFile};
use super::roll::Roll;
use super::{Overrides, Worksheet};
use crate::error::{Error, Result};
use crate::messages::{Lang, say};
use crate::outcome::class::{Heading, Identity, Overview};
use crate::report::class::{self as report, Feedback};
use crate::report::html;

const WORKSHEET: &str = "worksheet.csv";

/// The teacher's own files, checked against the class.
pub struct Teacher {
    pub overrides_path: PathBuf,
    overrides: Overrides,
    worksheet: Option<Worksheet>,
}

impl Teacher {
    /// Where a path is not given, the output folder's file is used: an earlier worksheet must not keep stale marks.
    pub fn read(
        [overrides, worksheet]: [Option<&Path>; 2],
        out: &OutFolder,
        heading: &Heading,
        class: &[&Identity],
    ) -> Result<Self> {
        let found = |given: Option<&Path>, name| {
            given
                .map(PathBuf::from)
                .or(Some(out.path(name)).filter(|path| path.exists()))
        };
        let overrides = found(overrides, "overrides.csv");
        Ok(Self {
            overrides: overrides
                .as_ref()
                .map(|path| Overrides::read(path, heading, class))
                .transpose()?
                .unwrap_or_default(),
            overrides_path: overrides.unwrap_or(out.path("overrides.csv")),
            worksheet: found(worksheet, WORKSHEET)
                .map(|path| Worksheet::read(&path, class))
                .transpose()?,
        })
    }
}

/// A shard needs only what `merge` reads.
pub fn publish_shard(out: &OutFolder, heading: &Heading, roll: &Roll, lang: Lang) -> Result<Fault> {
    let write = || {
        let mut results = ResultsFile::new(out, heading, lang)?;
        roll.students()
            .try_for_each(|student| results.add(&mut student?))?;
        let fault = results.finish()?;
        out.commit().map(|()| fault)
    };
    write().map_err(|cause| Error::unwritable(&out.path(""), cause))
}

pub fn publish(
    out: &OutFolder,
    heading: &Heading,
    roll: &Roll,
    teacher: &Teacher,
    lang: Lang,
) -> Result<(Overview, Fault)> {
    write_all(out, heading, roll, teacher, lang)
        .map_err(|cause| Error::unwritable(&out.path(""), cause))
}

fn write_all(
    out: &OutFolder,
    heading: &Heading,
    roll: &Roll,
    teacher: &Teacher,
    lang: Lang,
) -> io::Result<(Overview, Fault)> {
    let mut results = ResultsFile::new(out, heading, lang)?;
    let mut feedback = Feedback::new(out.draft_file("feedback.zip")?);
    let mut export = Export::new(&out.draft_folder(SOURCES)?, heading)?;
    let (pages, mut tally) = (out.draft_folder(PAGES)?, Tally::new(lang));
    let worksheet = teacher.worksheet.as_ref();
    let (mut notes, mut digests) = (Vec::new(), Vec::new());
    for (place, student) in roll.students().enumerate() {
        let mut student = student?;
        student.apply(teacher.overrides.of(&student.identity));
        let slug = tally.add(&student);
        fs::write(
            pages.join(format!("{slug}.html")),
            html::for_teacher(&student, lang),
        )?;
        let own_row = worksheet
            .and_then(|sheet| {
                sheet
                    .participants_of(place)
                    .find(|one| one.group.is_empty())
            })
            .map(|one| (&*one.number, &*one.name));
        feedback.add(&student, &slug, own_row, lang)?;
        digests.push(blake3::hash(&serde_json::to_vec(&student.work)?));
        export.add(&student, &slug)?;
        results.add(&mut student)?;
        // A zero for a misnamed file is one that a teacher may want to undo.
        let misnamed = student.result.exercises.iter().flat_map(|exercise| {
            let is_open = student.standing_in(exercise).automatic.is_none();
            exercise.findings.iter().filter(move |_| is_open)
        });
        let who = report::called(&student.identity.name, &student.identity.id);
        for finding in misnamed {
            if let crate::outcome::Fact::HintMisnamed { found, name } = &finding.fact {
                notes.push(say!(
                    lang,
                    "class-misnamed",
                    student = who,
                    found = found,
                    name = name
                ));
            }
        }
        for note in student.result.findings {
            notes.extend(Some(note.message).filter(|note| !notes.contains(note)));
        }
    }
    export.finish()?;
    seal(feedback.finish()?)?;
    let fault = results.finish()?;

    notes.extend(notices(heading, &roll.identities(), worksheet, lang));
    // A group whose members hand in different work is a classroom, where a copy is still a copy.
    let mut teams = worksheet.map(Worksheet::groups).unwrap_or_default();
    teams.retain(|team| team.iter().all(|&one| digests[one] == digests[team[0]]));
    let overview = tally.finish(heading, &teams, notes);
    out.write("grades.csv", |file| {
        report::grades_csv(file, heading, &overview, lang)
    })?;
    out.write("grades.xlsx", |file| {
        report::grades_xlsx(file, heading, &overview, lang)
    })?;
    out.write("index.html", |file| {
        file.write_all(report::index(heading, &overview, lang).as_bytes())
    })?;
    if overview.rows.iter().any(report::is_in_canvas) {
        out.write("canvas.csv", |file| {
            report::canvas_csv(file, heading, &overview, lang)
        })?;
    }
    if let Some(worksheet) = worksheet {
        let verdict =
            |student: usize| report::gradebook_entry(heading, &overview.rows[student], lang);
        out.write(WORKSHEET, |file| worksheet.write(file, verdict))?;
    }
    out.commit()?;
    // Only ever created: what the teacher writes in it is not ours to replace.
    if let Ok(mut blank) = File::create_new(&teacher.overrides_path) {
        writeln!(blank, "\u{feff}{}", say!(lang, "overrides-header")).ok();
    }
    Ok((overview, fault))
}

fn notices(
    heading: &Heading,
    class: &[&Identity],
    worksheet: Option<&Worksheet>,
    lang: Lang,
) -> Vec<String> {
    let mut lists = vec![("class-ignored", heading.ignored.clone())];
    let those = |is_meant: &dyn Fn(usize, &Identity) -> bool| -> Vec<String> {
        let meant = class
            .iter()
            .enumerate()
            .filter(|(place, who)| is_meant(*place, who));
        meant
            .map(|(_, who)| report::called(&who.name, &who.id))
            .collect()
    };
    let rows_of = |place| {
        worksheet
            .into_iter()
            .flat_map(move |sheet| sheet.participants_of(place))
    };
    let has_no_group_number = |place, who: &Identity| match who.moodle {
        Some(_) => who.id.parse::<u64>().is_err(),
        None => rows_of(place).any(|row| !row.group.is_empty()),
    };
    lists.push((
        "class-last-attempt",
        those(&|_, who| who.earlier_attempts > 0),
    ));
    lists.push(("class-no-group-number", those(&has_no_group_number)));
    if let Some(worksheet) = worksheet {
        let unlisted = those(&|place, _| rows_of(place).next().is_none());
        lists.push(("class-only-submitted", unlisted));
        let absent = worksheet
            .without_submission()
            .map(|one| report::called(&one.name, &one.number));
        lists.push(("class-only-listed", absent.collect()));
    }
    lists
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(code, names)| say!(lang, code, names = names))
        .collect()
}
