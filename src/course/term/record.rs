//! What one folder of results says of each person.

use std::collections::BTreeSet;
use std::path::Path;

use crate::course::copies;
use crate::course::marking::Marking;
use crate::course::merge::read_results;
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};
use crate::model::outcome::class::{Account, Identity, Platform};
use crate::model::outcome::{Finding, Kind, Mark, Moment, Outcome, Status};

/// Under blind marking all are namesakes, since a participant's number joins nobody.
const ANONYMOUS: &str = "Participant";

/// One person, in one assignment.
#[derive(Clone, Debug, Default)]
pub struct TermRecord {
    /// Its place in the course.
    pub assignment: usize,
    /// In that assignment alone.
    pub id: String,
    pub name: String,
    pub email: Option<String>,
    /// The platform, and the id that it gives this user in every assignment.
    pub user: Option<(String, String)>,
    /// None for a participant who handed nothing in.
    pub mark: Option<Mark>,
    /// Worded alike in every assignment.
    pub mistakes: BTreeSet<String>,
}

pub struct AssignmentRecords {
    pub title: String,
    pub due: Option<Moment>,
    pub records: Vec<TermRecord>,
    /// The site and the activity that it was pulled from.
    pub activity: Option<(String, u64)>,
    /// The same in a copy of the folder.
    pub state: String,
}

/// With the decisions that were made since the results were written.
pub fn read(folder: &Path, assignment: usize, lang: Lang) -> Result<AssignmentRecords> {
    let results = read_results(folder)?;
    let (heading, path) = (&results.heading, folder.to_string_lossy());
    if heading.shard.is_some() {
        return Err(Error::call(message!("term-shard", path = path)));
    }
    if heading.max() <= 0.0 {
        return Err(Error::call(message!("term-no-points", path = path)));
    }
    let folder = if folder.is_dir() {
        folder
    } else {
        folder.parent().unwrap_or(folder)
    };
    let marking = Marking::open(folder, &results)?;
    let pulled = marking
        .worksheet
        .as_ref()
        .and_then(|sheet| sheet.manifest());
    let site = pulled.map_or("", |pulled| &pulled.site);
    let record = |id: &str, name: &str, account: &Account| TermRecord {
        assignment,
        id: id.to_owned(),
        name: if name.is_empty() { ANONYMOUS } else { name }.to_owned(),
        email: account.email.clone().or_else(|| address(id)),
        user: account.user.map(|user| (site.to_owned(), user.to_string())),
        ..TermRecord::default()
    };
    let mut records = Vec::new();
    for (place, student) in results.students.students().enumerate() {
        let student = student?;
        // Without its worksheet, a folder still knows who was in each team.
        let listed = student.members.clone();
        let settled = marking.settle(heading, place, student);
        let (who, mistakes) = (
            &settled.student.identity,
            mistakes(&settled.marked.outcome, lang),
        );
        let members = if settled.student.members.is_empty() {
            &listed
        } else {
            &settled.student.members
        };
        for member in members {
            let (mark, mistakes) = (Some(member.mark.mark), mistakes.clone());
            records.push(TermRecord {
                mark,
                mistakes,
                ..record(&member.id, &member.name, &member.account)
            });
        }
        if members.is_empty() {
            // A worksheet spells a name better than a folder does.
            let row = marking
                .worksheet
                .iter()
                .flat_map(|sheet| sheet.participants_of(place))
                .find(|row| !row.name.is_empty());
            let name = match row {
                Some(row) => row.name.as_str(),
                None if who.moodle.is_some() && who.name == who.id => ANONYMOUS,
                None if who.name.is_empty() && who.moodle.is_none() => who.id.as_str(),
                None => who.name.as_str(),
            };
            let own = record(&who.id, name, &who.account);
            let user = own.user.clone().or_else(|| lasting_id(who));
            records.push(TermRecord {
                mark: Some(settled.student.mark.mark),
                mistakes,
                user,
                ..own
            });
        }
    }
    let absent = marking
        .worksheet
        .iter()
        .flat_map(|sheet| sheet.without_submission());
    records.extend(absent.map(|row| record(&row.number, &row.name, &row.account)));
    Ok(AssignmentRecords {
        title: heading.title.get(lang).to_owned(),
        due: heading.late.map(|late| late.due),
        records,
        activity: pulled.map(|pulled| (pulled.site.clone(), pulled.module)),
        state: copies::state(&results)?,
    })
}

/// Moodle's downloads number their participants afresh each time, and so do Canvas's anonymous ones.
fn lasting_id(who: &Identity) -> Option<(String, String)> {
    match who.platform? {
        Platform::Moodle => None,
        Platform::Canvas if who.name == "anon" => None,
        platform => Some((format!("{platform:?}"), who.id.clone())),
    }
}

fn mistakes(outcome: &Outcome, lang: Lang) -> BTreeSet<String> {
    let failed = outcome
        .exercises
        .iter()
        .filter(|exercise| exercise.mark.status == Status::Failed);
    let findings = failed.flat_map(|exercise| exercise.all_findings());
    findings
        .filter(|finding| finding.blame.is_none())
        .filter_map(|finding| mistake(finding, lang))
        .collect()
}

/// A wrong output is no mistake by itself: every assignment has its own.
fn mistake(finding: &Finding, lang: Lang) -> Option<String> {
    if let Some(cause) = finding.fact.cause() {
        return Some(Finding::from(cause.about("…", "…")).say(lang));
    }
    match finding.kind {
        Kind::BuildFailed => Some(say!(lang, "term-mistake-build")),
        Kind::Crash => Some(say!(lang, "term-mistake-crash")),
        Kind::MemoryError => Some(say!(lang, "term-mistake-memory")),
        Kind::TimeLimit | Kind::OutputLimit => Some(say!(lang, "term-mistake-endless")),
        _ => None,
    }
}

/// A hand-in by mail is often put in a folder named after its sender.
fn address(id: &str) -> Option<String> {
    let (_, host) = id.split_once('@')?;
    (host.contains('.') && !id.contains(' ')).then(|| id.to_lowercase())
}
