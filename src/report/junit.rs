//! JUnit XML, as GitLab and Jenkins read it: a suite an exercise, a case a check.

use std::collections::HashSet;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::rows::{self, CheckRow};
use super::{CiHost, Context, safe, story};
use crate::model::messages::Lang;
use crate::model::outcome::{ExerciseOutcome, Outcome, Status};

pub fn render(outcome: &Outcome, context: &Context, host: &CiHost) -> String {
    let mut report = Report::new(safe::line(outcome.title.get(context.lang)));
    for exercise in &outcome.exercises {
        let class = safe::line(&format!("{}.{}", outcome.assignment, exercise.id));
        report.add_test_suite(suite(exercise, &class, context, host));
    }
    report.to_string().unwrap_or_default()
}

fn suite(exercise: &ExerciseOutcome, class: &str, context: &Context, host: &CiHost) -> TestSuite {
    let mut suite = TestSuite::new(rows::exercise_name(exercise, context.lang));
    let mark = exercise.mark;
    for (name, points) in [
        ("score", mark.score),
        ("max", mark.max),
        ("pending", mark.pending),
    ] {
        suite.add_property((name, points.to_string().as_str()));
    }
    let mut names = HashSet::new();
    for row in rows::of(exercise, context) {
        // GitLab drops a case whose name it has seen, and two checks may share a title.
        let mut name = row.name.clone();
        while !names.insert(name.clone()) {
            name = format!(
                "{name} ({})",
                row.check.map_or(&exercise.id, |check| &check.id)
            );
        }
        let mut case = case(name, &row, context.lang);
        case.set_classname(class);
        let file = row.fault.and_then(|fault| fault.file.as_deref());
        if let Some(path) = host
            .path_of(exercise, file)
            .or(host.path_of(exercise, None))
        {
            case.extra.insert("file".into(), safe::line(path).into());
        }
        suite.add_test_case(case);
    }
    suite
}

fn case(name: String, row: &CheckRow, lang: Lang) -> TestCase {
    // The XML writer would drop tabs. Both readers fetch the file that an attachment mark names.
    let text = row
        .text(lang)
        .replace('\t', "    ")
        .replace("[[ATTACHMENT|", "[[ATTACHMENT¦");
    let mut status = match row.mark.status {
        Status::Passed => {
            let mut case = TestCase::new(name, TestCaseStatus::success());
            case.system_out = (!text.is_empty()).then(|| text.into());
            return case;
        }
        Status::Skipped => TestCaseStatus::skipped(),
        Status::Failed | Status::Missing => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Review | Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    // Jenkins shows the message, and GitLab only the body.
    let verdict = story::status(row.mark.status, lang);
    status.set_type(row.mark.status.name());
    status.set_description(format!(
        "{}\n{text}",
        rows::heading(&verdict, row.mark, lang)
    ));
    status.set_message(row.headline().unwrap_or(verdict));
    TestCase::new(name, status)
}
