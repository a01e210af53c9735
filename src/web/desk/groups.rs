//! The page of students who fail alike, with one form a group.

use askama::Template;

use super::view::{View, key};
use crate::course::Settled;
use crate::course::decisions::digest;
use crate::course::report::{Link, students, telling};
use crate::model::error::Result;
use crate::model::outcome::class::FailureGroup;
use crate::model::outcome::decision::{Amount, Decision};
use crate::report::html::{Piece, Sentence, summary};
use crate::report::safe;
use crate::report::story::Block;

const MOST_GROUPS: usize = 60;

#[derive(Template)]
#[template(path = "web/desk/templates/groups.html")]
struct GroupsPage<'a> {
    view: &'a View<'a>,
    groups: Vec<GroupForm<'a>>,
}

struct GroupForm<'a> {
    key: String,
    cause: &'a FailureGroup,
    count: String,
    symptoms: Vec<(String, Sentence)>,
    diff: Option<Piece>,
    members: Vec<GroupMember>,
    /// One member's name and main source.
    example: Option<(String, String)>,
    /// What the form last gave.
    decided: Option<Decision>,
}

pub struct GroupMember {
    pub link: Link,
    pub key: String,
    pub version: String,
    pub is_ticked: bool,
    pub points: String,
    /// The line that the grader blames.
    code: Option<String>,
    /// All that people have decided of the exercise.
    pub decisions: Vec<String>,
}

/// Over the whole class, whatever the share: one cause should cost everybody the same.
pub fn page(view: &View) -> Result<String> {
    let overview = &view.desk.overview;
    let causes = overview.review_causes.iter().chain(&overview.causes);
    let shared = causes.filter(|cause| cause.students.len() > 1);
    let groups = shared.take(MOST_GROUPS).map(|cause| form(view, cause));
    let groups = groups.collect::<Result<_>>()?;
    Ok(view.page(
        "/groups",
        &view.label("desk-groups"),
        &GroupsPage { view, groups },
    ))
}

fn form<'a>(view: &View, cause: &'a FailureGroup) -> Result<GroupForm<'a>> {
    let (desk, lang) = (view.desk, view.lang);
    let ids = cause
        .students
        .iter()
        .map(|&place| &desk.overview.rows[place].identity.id);
    let symptoms = cause
        .symptoms
        .iter()
        .map(|symptom| telling(cause, symptom, lang));
    let diff = cause
        .symptoms
        .first()
        .and_then(|symptom| symptom.diff.as_ref());
    let mut form = GroupForm {
        key: digest(&(&cause.exercise, Vec::from_iter(ids))),
        cause,
        count: students(cause.students.len(), lang),
        symptoms: symptoms
            .map(|(place, words)| (place, Sentence::new(&words)))
            .collect(),
        diff: diff.map(|diff| Piece::new(&Block::Diff(diff), lang)),
        members: Vec::new(),
        example: None,
        decided: None,
    };
    for place in view.in_order(cause.students.iter().copied()) {
        let settled = desk.student(place)?;
        let mut member = member(view, place, &settled, &cause.exercise);
        let given = given_by(&form.key, &settled);
        member.is_ticked = given.is_some();
        form.decided = form.decided.or(given);
        if form.example.is_none()
            && let Some(work) = settled.marked.work.get(&cause.exercise)
            && let Some(main) = work.sources.first()
        {
            let names = [&*settled.student.identity.name];
            let text = view.blotted(&safe::text(&main.text), &names);
            form.example = Some((member.link.name.clone(), text));
        }
        form.members.push(member);
    }
    for member in &mut form.members {
        member.is_ticked |= form.decided.is_none();
    }
    Ok(form)
}

/// As the form was filled in: a mark and words are two decisions.
pub fn given_by(group: &str, settled: &Settled) -> Option<Decision> {
    let decisions = settled.marked.applied.iter().map(|one| &one.decision);
    let mut given = None;
    for one in decisions.filter(|one| one.group.as_deref() == Some(group)) {
        let given: &mut Decision = given.get_or_insert_default();
        given.check.clone_from(&one.check);
        if one.mark != Amount::Kept {
            given.mark = one.mark;
        }
        if !one.is_mark() {
            given.comment.clone_from(&one.comment);
        }
    }
    given
}

pub fn member(view: &View, place: usize, settled: &Settled, id: &str) -> GroupMember {
    let (marked, row) = (&settled.marked, &view.desk.overview.rows[place]);
    let exercise = marked.outcome.exercises.iter().find(|one| one.id == id);
    let mark = exercise
        .map(|one| one.mark)
        .filter(|mark| !mark.status.is_pending());
    let decisions = marked.applied.iter().map(|one| &one.decision);
    let decisions = decisions.filter(|one| one.exercise.as_deref() == Some(id));
    let told = |one: &Decision| {
        summary(
            &Decision {
                exercise: None,
                ..one.clone()
            },
            view.lang,
        )
    };
    let code = blamed_line(settled, id);
    GroupMember {
        link: view.link_in(row, Some(id)),
        key: key(row),
        version: view.desk.summaries[place].version.clone(),
        is_ticked: true,
        points: mark.map_or("?".to_owned(), |mark| view.lang.points(mark.score)),
        code: code.map(|code| view.blotted(&safe::line(code), &[&row.identity.name])),
        decisions: decisions.map(told).collect(),
    }
}

fn blamed_line<'a>(settled: &'a Settled, id: &str) -> Option<&'a str> {
    let student = &settled.student;
    let exercise = student.result.exercises.iter().find(|one| one.id == id)?;
    let placed = exercise
        .all_findings()
        .filter(|one| one.line.is_some() && one.blame.is_none());
    let causes =
        placed.filter(|one| one.fact.is_explanation() || one.fact.is_hint() || one.costs());
    let finding = causes.min_by_key(|one| !one.fact.is_explanation())?;
    let mut sources = student.work.get(id)?.sources.iter();
    let source = sources.find(|one| finding.file.as_ref().is_none_or(|file| *file == one.name))?;
    let index = finding.line?.checked_sub(1)? as usize;
    source.text.lines().nth(index).map(str::trim)
}
