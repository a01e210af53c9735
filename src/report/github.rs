//! The log of a GitHub Actions step: the report, then the commands that annotate the student's files.

use super::story::{self, Block};
use super::{CiHost, Context, rows, safe, terminal, without_colour};
use crate::model::messages::Lang;
use crate::model::outcome::{CheckOutcome, ExerciseOutcome, Finding, Outcome, Status};

/// GitHub shows no more than this of each level, for one step.
const PER_LEVEL: usize = 10;
const LEVELS: [&str; 3] = ["error", "warning", "notice"];

struct Annotation<'a> {
    level: &'static str,
    exercise: &'a ExerciseOutcome,
    finding: Option<&'a Finding>,
    title: String,
    blocks: Vec<Block<'a>>,
}

pub fn render(outcome: &Outcome, context: &Context, host: &CiHost) -> String {
    let report = without_colour(&terminal::render(outcome, context));
    // A text cannot hold its own hash, so nothing in the report can turn commands back on.
    let token = blake3::hash(report.as_bytes()).to_hex();
    let mut log = format!("::stop-commands::{token}\n{report}::{token}::\n");

    let mut ranked: Vec<_> = (outcome
        .exercises
        .iter()
        .filter(|exercise| exercise.counts()))
    .flat_map(|exercise| annotations(exercise, context).into_iter().enumerate())
    .collect();
    // Every exercise gets its first annotation before any gets a second.
    ranked.sort_by_key(|&(rank, _)| rank);
    for level in LEVELS {
        let shown = ranked
            .iter()
            .filter(|(_, annotation)| annotation.level == level)
            .take(PER_LEVEL);
        log.extend(shown.map(|(_, annotation)| annotation.command(context.lang, host)));
    }
    log
}

fn annotations<'a>(exercise: &'a ExerciseOutcome, context: &Context) -> Vec<Annotation<'a>> {
    let lang = context.lang;
    let level_of = |status: Status| {
        if status == Status::Review {
            "warning"
        } else {
            "error"
        }
    };
    let name = rows::exercise_name(exercise, lang);
    let (faults, notes): (Vec<_>, Vec<_>) = exercise
        .findings
        .iter()
        .partition(|finding| finding.costs());
    let of_finding = |level, finding: &'a Finding| Annotation {
        level,
        exercise,
        finding: Some(finding),
        title: name.clone(),
        blocks: story::blocks(finding, lang),
    };
    let mut all: Vec<_> = faults
        .into_iter()
        .map(|fault| of_finding(level_of(exercise.mark.status), fault))
        .collect();
    let story = story::tell(exercise, context);
    // A check that only points to another would use up a place and say nothing.
    let is_news = |check: &CheckOutcome| {
        check
            .findings
            .iter()
            .any(|found| found.fact != crate::model::outcome::Fact::ChargedElsewhere)
    };
    for (check, blocks) in story
        .checks
        .into_iter()
        .filter(|(check, told)| is_news(check) && !told.is_empty())
    {
        all.push(Annotation {
            level: if check.mark.status > Status::Passed {
                level_of(check.mark.status)
            } else {
                "notice"
            },
            exercise,
            finding: check.findings.first(),
            title: format!(
                "{} · {}",
                safe::line(&exercise.id),
                rows::check_name(check, lang)
            ),
            blocks,
        });
    }
    let adjustments = story
        .closing
        .into_iter()
        .filter(|block| matches!(block, Block::Problem(_)));
    all.extend(adjustments.map(|block| Annotation {
        level: "error",
        exercise,
        finding: None,
        title: name.clone(),
        blocks: vec![block],
    }));
    all.extend(notes.into_iter().map(|note| of_finding("warning", note)));
    all
}

impl Annotation<'_> {
    fn command(&self, lang: Lang, host: &CiHost) -> String {
        let mut properties = self.place(host);
        properties.push(("title", self.title.clone()));
        let properties: Vec<_> = (properties.iter())
            .map(|(name, value)| {
                format!(
                    "{name}={}",
                    escape(value).replace(':', "%3A").replace(',', "%2C")
                )
            })
            .collect();
        format!(
            "::{} {}::{}\n",
            self.level,
            properties.join(","),
            escape(&terminal::plain(&self.blocks, lang))
        )
    }

    fn place(&self, host: &CiHost) -> Vec<(&'static str, String)> {
        if self.finding.is_some_and(|finding| finding.blame.is_some()) {
            return Vec::new();
        }
        let own = self.finding.and_then(|finding| {
            Some((
                host.path_of(self.exercise, Some(finding.file.as_deref()?))?,
                finding.line,
            ))
        });
        let Some((path, line)) = own.or_else(|| Some((host.path_of(self.exercise, None)?, None)))
        else {
            return Vec::new();
        };
        [("file", path.to_owned())]
            .into_iter()
            .chain(line.map(|line| ("line", line.to_string())))
            .collect()
    }
}

fn escape(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
        .replace("##[", "#\\#[")
}
