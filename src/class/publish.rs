//! Applies the decisions and writes every output, in one pass over the students.

use std::fs::{self, File};
use std::io::{self, Write};

use super::Slugs;
use super::out_folder::{OutFolder, PAGES, SOURCES, seal};
use super::overview::Tally;
use super::plagiarism::Export;
use super::results::{Fault, ResultsFile};
use super::roll::Roll;
use super::teacher::{Teacher, WORKSHEET};
use super::worksheet::Participant;
use crate::error::{Error, Result};
use crate::messages::{Lang, say};
use crate::outcome::class::{Heading, Overview};
use crate::report::class::{self as report, Feedback};
use crate::report::html;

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
    let slugs = Slugs::of_class(&roll.identities());
    for (place, student) in roll.students().enumerate() {
        let mut settled = teacher.settle(heading, place, student?);
        let slug = &slugs[place];
        tally.add(&settled, slug);
        let subject = html::Subject {
            heading,
            student: &settled.student,
            marked: &settled.marked,
            members: &settled.members,
        };
        let neighbours = [place.checked_sub(1), Some(place + 1)].map(|at| slugs.get(at?).cloned());
        fs::write(
            pages.join(format!("{slug}.html")),
            html::for_teacher(subject, neighbours, lang),
        )?;
        let own_row = worksheet
            .and_then(|sheet| {
                sheet
                    .participants_of(place)
                    .find(|one| one.group.is_empty())
            })
            .map(|one| (&*one.number, &*one.name));
        feedback.add(subject, slug, own_row, lang)?;
        export.add(&settled.student.identity, &settled.marked.work, slug)?;
        results.add(&mut settled.student)?;
    }
    export.finish()?;
    seal(feedback.finish()?)?;
    let fault = results.finish()?;
    teacher.draft_memory(out)?;

    let overview = tally.finish(heading, teacher);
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
        let verdict = |student: usize, participant: &Participant| {
            let team = &overview.rows[student];
            let own = team
                .members
                .iter()
                .find(|row| row.identity.id == participant.number);
            report::gradebook_entry(heading, own.unwrap_or(team), participant.maximum, lang)
        };
        out.write(WORKSHEET, |file| worksheet.write(file, verdict))?;
    }
    out.commit()?;
    // Only ever created: what the teacher writes in it is not ours to replace.
    if let Ok(mut blank) = File::create_new(&teacher.overrides_path) {
        writeln!(blank, "\u{feff}{}", say!(lang, "overrides-header")).ok();
    }
    Ok((overview, fault))
}
