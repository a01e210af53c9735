//! Pages that work offline, and the parts of them that the desk shares. The templates escape every
//! value, and the pages' policy forbids loading anything.

mod check;
mod decided;
mod highlight;
mod listing;
mod piece;
mod section;
mod stepper;

use std::collections::BTreeMap;
use std::fmt;

use askama::Template;

pub use check::Badge;
pub use decided::{doubt, effect, lateness, summary};
pub use listing::Listing;
pub use piece::{Piece, Sentence};
pub use section::{Section, Viewer};

use super::{Context, safe, story};
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::{Heading, Identity, Source, Student};
use crate::model::outcome::decision::Marked;
use crate::model::outcome::{ExerciseOutcome, Outcome, Status};

/// What a template has rendered, and so may go into another as it is.
#[derive(Clone, Default)]
pub struct Html(String);

impl Html {
    pub fn of(template: &impl Template) -> Self {
        Self(template.render().unwrap_or_default())
    }
}

impl fmt::Display for Html {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl askama::filters::HtmlSafe for Html {}

/// A student of a class, with what people have decided.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub heading: &'a Heading,
    pub student: &'a Student,
    pub marked: &'a Marked,
    /// The members of a team who have a decision of their own.
    pub members: &'a [(Identity, Marked)],
}

impl<'a> Subject<'a> {
    /// An exercise as the grader marked it.
    fn automatic(self, id: &str) -> Option<&'a ExerciseOutcome> {
        self.student
            .result
            .exercises
            .iter()
            .find(|one| one.id == id)
    }
}

/// What a page knows beside the outcome.
#[derive(Clone, Copy)]
enum About<'a> {
    Outcome,
    Sources(&'a BTreeMap<String, Vec<Source>>),
    Student(Subject<'a>),
}

/// One submission's report.
pub struct Report {
    pub lang: Lang,
    pub title: String,
    pub subtitle: String,
    pub verdict: Badge,
    /// On the spec's scale.
    pub grade: Option<String>,
    pub pieces: Vec<Piece>,
    pub sections: Vec<Section>,
    /// Only then does its page need a script.
    has_recording: bool,
}

#[derive(Template)]
#[template(path = "report/html/templates/submission.html")]
struct ReportPage<'a> {
    lang: Lang,
    title: &'a str,
    report: &'a Report,
    /// Among a class's pages: the slugs of the previous student and of the next.
    neighbours: Option<[Option<String>; 2]>,
}

/// As a page that needs no other file.
pub fn render(outcome: &Outcome, context: &Context) -> String {
    Report::new(outcome, About::Outcome, Viewer::Student, context).page(None)
}

/// All that is known of a student's work.
pub fn for_teacher(subject: Subject, neighbours: [Option<String>; 2], lang: Lang) -> String {
    Report::of_student(subject, Viewer::Teacher, lang).page(Some(neighbours))
}

/// The same, without what the spec hides.
pub fn for_student(subject: Subject, lang: Lang) -> String {
    Report::of_student(subject, Viewer::Student, lang).page(None)
}

impl Report {
    pub fn of_student(subject: Subject, reader: Viewer, lang: Lang) -> Self {
        let (outcome, context) = (&subject.marked.outcome, &Context { lang, play: None });
        let mut report = match reader {
            Viewer::Student => Self::new(
                &outcome.for_student(),
                About::Student(subject),
                reader,
                context,
            ),
            _ => Self::new(outcome, About::Student(subject), reader, context),
        };
        let who = &subject.student.identity;
        report.subtitle = std::mem::replace(&mut report.title, safe::line(&who.name));
        if who.id != who.name {
            report.subtitle += &format!(" · {}", safe::line(&who.id));
        }
        if let Some((grade, scale)) = subject.marked.grade.zip(subject.heading.scale) {
            report.grade = Some(say!(
                lang,
                "page-grade",
                grade = grade,
                from = scale.from,
                to = scale.to
            ));
        }
        report
            .pieces
            .splice(0..0, decided::of_total(subject, reader, lang));
        report
    }

    /// For a student, with the files that were graded, by exercise.
    pub fn with_sources(
        outcome: &Outcome,
        sources: &BTreeMap<String, Vec<Source>>,
        lang: Lang,
    ) -> Self {
        Self::new(
            outcome,
            About::Sources(sources),
            Viewer::Student,
            &Context { lang, play: None },
        )
    }

    fn new(outcome: &Outcome, about: About, reader: Viewer, context: &Context) -> Self {
        let (lang, status) = (context.lang, outcome.mark.status);
        let mut pieces = Vec::new();
        if status.is_pending() && reader == Viewer::Student {
            pieces.push(Piece::note(&say!(lang, format!("mark-{}", status.name()))));
        }
        for finding in &outcome.findings {
            pieces.extend(Piece::all(&story::blocks(finding, lang), lang));
        }
        let mut exercises: Vec<_> = outcome.exercises.iter().collect();
        if reader == Viewer::Student {
            // What to mend comes first, since a phone shows little else.
            exercises.sort_by_key(|exercise| match exercise.mark.status {
                _ if !exercise.counts() => 3,
                Status::Failed if !exercise.files.is_empty() => 0,
                Status::Passed | Status::Skipped => 2,
                _ => 1,
            });
        }
        let checks = outcome
            .exercises
            .iter()
            .flat_map(|exercise| &exercise.checks);
        let has_recording = checks
            .flat_map(|check| &check.findings)
            .any(|finding| finding.recording.is_some());
        let section = |exercise| Section::new(exercise, about, reader, context);
        Self {
            lang,
            title: safe::line(outcome.title.get(lang)),
            subtitle: String::new(),
            verdict: Badge::new(outcome.mark, lang),
            grade: None,
            pieces,
            has_recording,
            sections: exercises.into_iter().map(section).collect(),
        }
    }

    fn page(&self, neighbours: Option<[Option<String>; 2]>) -> String {
        ReportPage {
            lang: self.lang,
            title: &self.title,
            report: self,
            neighbours,
        }
        .to_string()
    }
}

/// A message without blanks, for the templates.
pub fn label(lang: &Lang, code: &str) -> String {
    say!(*lang, code)
}
