//! A check's outcome, as the students' page shows it.

use std::collections::BTreeMap;

use askama::Template;
use serde::Serialize;

use super::game::ManualRun;
use crate::grade::points;
use crate::grade::submission::Submission;
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::Source;
use crate::model::outcome::{ExerciseOutcome, Mark, Outcome, Status};
use crate::model::source::{File, name_of};
use crate::report::html::{Html, Piece, Report, Section};
use crate::spec::Assignment;

const MAX_SOURCE_BYTES: usize = 64 * 1024;
const MAX_SOURCES: usize = 30;

pub struct CheckedWork<'a> {
    assignment: &'a Assignment,
    outcome: Outcome,
    /// By exercise, the files that findings can point into. None for one whose files were not found.
    listed: BTreeMap<String, Vec<&'a File>>,
}

/// The page keeps it, and so has it in both languages.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CheckAnswer {
    is_success: bool,
    /// The path of each of the report's listings, by its anchor.
    listings: BTreeMap<String, String>,
    views: BTreeMap<&'static str, ResultView>,
}

#[derive(Serialize)]
pub struct ResultView {
    pub points: String,
    exercises: Vec<ExerciseSummary>,
    /// HTML.
    pub report: String,
}

#[derive(Serialize)]
struct ExerciseSummary {
    id: String,
    name: String,
    status: &'static str,
    symbol: &'static str,
    word: String,
    points: String,
}

#[derive(Template)]
#[template(
    source = "{% for piece in pieces %}{{ piece }}{% endfor %}{% for section in sections %}{{ section }}{% endfor %}",
    ext = "html"
)]
struct ReportBody {
    pieces: Vec<Piece>,
    sections: Vec<Section>,
}

#[derive(Template)]
#[template(
    source = r#"<button type="button" data-game="{{ game }}">▶ {{ words }}</button>"#,
    ext = "html"
)]
struct RunButton {
    game: String,
    words: String,
}

impl<'a> CheckedWork<'a> {
    pub fn new(
        assignment: &'a Assignment,
        submission: &'a Submission,
        mut outcome: Outcome,
    ) -> Self {
        let mut listed = BTreeMap::new();
        for graded in &mut outcome.exercises {
            let exercise = assignment.exercises.iter().find(|one| one.id == graded.id);
            if exercise.is_some_and(|one| submission.sources(one, assignment, false).is_err()) {
                // No teacher will see this work: a file that cannot be read is the student's to send again.
                graded.mark = Mark {
                    status: Status::Missing,
                    max: graded.mark.max,
                    ..Mark::default()
                };
            } else {
                listed.insert(graded.id.clone(), files_to_list(graded, submission));
            }
        }
        outcome.mark = points::total(&outcome.exercises);
        Self {
            assignment,
            outcome,
            listed,
        }
    }

    pub fn answer(&self) -> CheckAnswer {
        let mut listings = BTreeMap::new();
        for (id, files) in &self.listed {
            let anchored = |(at, file): (usize, &&File)| (format!("{id}.{at}"), file.path.clone());
            listings.extend(files.iter().enumerate().map(anchored));
        }
        let mut exercises = self.outcome.exercises.iter();
        CheckAnswer {
            is_success: exercises.all(|exercise| exercise.bonus || has_passed(exercise)),
            listings,
            views: [Lang::Fr, Lang::En]
                .map(|lang| (lang.code(), self.view(lang)))
                .into(),
        }
    }

    pub fn view(&self, lang: Lang) -> ResultView {
        let Report {
            verdict,
            pieces,
            mut sections,
            ..
        } = self.report(lang);
        let summary = |exercise: &ExerciseOutcome| {
            let Section {
                id, name, verdict, ..
            } = sections.iter().find(|one| one.id == exercise.id)?;
            Some(ExerciseSummary {
                id: id.clone(),
                name: name.clone(),
                status: verdict.status,
                symbol: verdict.symbol,
                word: verdict.word.clone(),
                points: verdict.points.clone(),
            })
        };
        let exercises = self.outcome.exercises.iter().filter_map(summary).collect();
        // The inventory tells of the files that were not found, with the means to mend that.
        sections.retain(|section| self.listed.contains_key(&section.id));
        ResultView {
            points: verdict.points,
            exercises,
            report: ReportBody { pieces, sections }.to_string(),
        }
    }

    fn report(&self, lang: Lang) -> Report {
        let mut outcome = self.outcome.clone();
        // The report's own note would promise that a teacher will look.
        let is_left_to_teacher = outcome.mark.status == Status::Review;
        if is_left_to_teacher {
            outcome.mark.status = Status::Failed;
        }
        let sources = |exercise: &ExerciseOutcome| {
            let files = self.listed.get(&exercise.id).into_iter().flatten();
            (
                exercise.id.clone(),
                files.map(|file| source(file, &exercise.folder)).collect(),
            )
        };
        let sources = outcome.exercises.iter().map(sources).collect();
        let mut report = Report::with_sources(&outcome, &sources, lang);
        if is_left_to_teacher {
            report
                .pieces
                .insert(0, Piece::note(&say!(lang, "serve-pending")));
        }
        for section in &mut report.sections {
            for check in &mut section.checks {
                let game =
                    ManualRun::that_failed(self.assignment, &outcome, &section.id, &check.id);
                if let Some(game) = game.and_then(|game| serde_json::to_string(&game).ok()) {
                    let words = say!(lang, "serve-run-this");
                    check.controls = Html::of(&RunButton { game, words });
                }
            }
        }
        report
    }
}

/// Whether it has all the points that need no teacher.
fn has_passed(exercise: &ExerciseOutcome) -> bool {
    exercise.mark.status <= Status::Passed && !exercise.adjustments.iter().any(|one| one.applied)
}

/// The exercise's own files, then the others that a finding names, such as a header.
fn files_to_list<'a>(exercise: &ExerciseOutcome, submission: &'a Submission) -> Vec<&'a File> {
    let inside = || {
        submission
            .files
            .iter()
            .filter(|file| file.path.starts_with(&exercise.folder))
    };
    let named = exercise
        .all_findings()
        .filter_map(|finding| finding.file.as_ref());
    let mut files: Vec<&File> = Vec::new();
    for name in exercise.files.iter().chain(named) {
        let exact = inside().find(|file| file.path[exercise.folder.len()..] == **name);
        let alike = || inside().find(|file| name_of(&file.path).eq_ignore_ascii_case(name));
        if let Some(file) = exact.or_else(alike)
            && files.len() < MAX_SOURCES
            && files.iter().all(|known| known.path != file.path)
        {
            files.push(file);
        }
    }
    files
}

/// A long one loses its end, so that the lines that stay keep their numbers.
fn source(file: &File, folder: &str) -> Source {
    let mut text = file.text();
    text.truncate(text.floor_char_boundary(MAX_SOURCE_BYTES));
    Source {
        name: file.path[folder.len()..].to_owned(),
        text,
    }
}
