//! An exercise's story cut into rows that each stand alone, for the platforms that show a list of tests.

use super::story::{self, Block};
use super::{Context, safe, terminal};
use crate::model::messages::{Lang, say};
use crate::model::outcome::{CheckOutcome, ExerciseOutcome, Finding, Mark, Status, tidy};

pub struct CheckRow<'a> {
    /// `None` for what concerns the whole exercise: a missing file, a failed build, a cap, warnings.
    pub check: Option<&'a CheckOutcome>,
    /// Safe, and on one line.
    pub name: String,
    /// The rows of an exercise add up to its mark, so that of a cap has a negative score.
    pub mark: Mark,
    pub blocks: Vec<Block<'a>>,
    /// The first finding that costs points.
    pub fault: Option<&'a Finding>,
}

pub fn of<'a>(exercise: &'a ExerciseOutcome, context: &Context) -> Vec<CheckRow<'a>> {
    let lang = context.lang;
    let story = story::tell(exercise, context);
    let mut rows: Vec<_> = (story.checks.iter())
        .map(|&(check, _)| CheckRow {
            check: Some(check),
            name: check_name(check, lang),
            mark: check.mark,
            blocks: story::tell_alone(exercise, check, context),
            fault: check.findings.iter().find(|finding| finding.costs()),
        })
        .collect();

    let blocks = [story.opening, story.closing].concat();
    let has_problem = blocks
        .iter()
        .any(|block| matches!(block, Block::Problem(_)));
    let mark = if !exercise.counts() {
        Mark::default()
    } else if rows.is_empty() {
        exercise.mark
    } else {
        Mark {
            status: if has_problem {
                Status::Failed
            } else {
                Status::Passed
            },
            score: tidy(exercise.mark.score - rows.iter().map(|row| row.mark.score).sum::<f64>()),
            ..Mark::default()
        }
    };
    if rows.is_empty() || !blocks.is_empty() {
        let fault = exercise.findings.iter().find(|finding| finding.costs());
        rows.insert(
            0,
            CheckRow {
                check: None,
                name: say!(lang, "whole-exercise"),
                mark,
                blocks,
                fault,
            },
        );
    }
    rows
}

impl CheckRow<'_> {
    pub fn text(&self, lang: Lang) -> String {
        terminal::plain(&self.blocks, lang)
    }

    /// Its first sentence, on one safe line.
    pub fn headline(&self) -> Option<String> {
        self.blocks.iter().find_map(|block| match block {
            Block::Problem(sentence) | Block::Note(sentence) => Some(safe::line(sentence)),
            _ => None,
        })
    }
}

pub fn check_name(check: &CheckOutcome, lang: Lang) -> String {
    safe::line(check.name(lang))
}

pub fn exercise_name(exercise: &ExerciseOutcome, lang: Lang) -> String {
    let name = safe::line(&exercise.name(lang));
    if exercise.bonus {
        say!(lang, "bonus-exercise", name = name)
    } else {
        name
    }
}

/// `✘ name: 1 / 2`. The name must be safe already.
pub fn heading(name: &str, mark: Mark, lang: Lang) -> String {
    let named = format!("{} {name}", story::symbol(mark.status));
    if mark.max > 0.0 {
        say!(
            lang,
            "located",
            place = named,
            cause = story::points(mark, lang)
        )
    } else {
        named
    }
}

/// An exercise's mark as a reader should see it: a bonus that was not attempted has not failed.
pub fn shown_mark(exercise: &ExerciseOutcome) -> Mark {
    if exercise.counts() {
        exercise.mark
    } else {
        Mark {
            status: Status::Skipped,
            ..exercise.mark
        }
    }
}
