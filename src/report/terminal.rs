//! The report that a student reads. Every line that can hold their text starts with a mark of ours.

use anstyle::{AnsiColor, Style};

use super::story::{self, Block};
use super::{Context, safe};
use crate::model::messages::{Lang, say};
use crate::model::outcome::{
    CheckOutcome, Diff, Entry, ExerciseOutcome, Mark, Outcome, Span, Speaker, Status,
};

const WIDTH: usize = 72;
/// Long lines of a diff are folded here, so that the marks stay under what they mark.
const FOLD_AT: usize = 100;
const MAX_LINES: usize = 30;

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const TYPED: Style = AnsiColor::Cyan.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();

pub fn render(outcome: &Outcome, context: &Context) -> String {
    let lang = context.lang;
    let mut lines = vec![paint(BOLD, &safe::line(outcome.title.get(lang)))];
    for exercise in &outcome.exercises {
        lines.push(String::new());
        lines.extend(exercise_lines(exercise, context));
    }
    lines.push(String::new());
    lines.extend(
        outcome
            .findings
            .iter()
            .flat_map(|finding| block_lines(&story::blocks(finding, lang), lang)),
    );
    lines.push(paint(
        colour(outcome.mark.status).bold(),
        &say!(lang, "mark", mark = story::points(outcome.mark, lang)),
    ));
    lines.extend(
        outcome
            .mark
            .status
            .is_pending()
            .then(|| say!(lang, format!("mark-{}", outcome.mark.status.name()))),
    );
    lines.join("\n") + "\n"
}

/// Blocks as safe text without colour, for the formats that embed it.
pub fn plain(blocks: &[Block], lang: Lang) -> String {
    anstream::adapter::strip_str(&block_lines(blocks, lang).join("\n")).to_string()
}

fn exercise_lines(exercise: &ExerciseOutcome, context: &Context) -> Vec<String> {
    let lang = context.lang;
    let name = if exercise.bonus {
        say!(lang, "bonus-exercise", name = exercise.name(lang))
    } else {
        exercise.name(lang)
    };
    if !exercise.counts() {
        let notes = exercise
            .findings
            .iter()
            .map(|finding| Block::Note(finding.say(lang)))
            .collect::<Vec<_>>();
        return [paint(DIM, &safe::line(&name))]
            .into_iter()
            .chain(indented(2, block_lines(&notes, lang)))
            .collect();
    }
    let story = story::tell(exercise, context);
    let awaits_teacher =
        exercise.mark.max == 0.0 && exercise.checks.iter().any(CheckOutcome::is_by_hand);
    let title = if awaits_teacher {
        safe::line(&name)
    } else {
        with_points(&name, WIDTH, exercise.mark, lang)
    };
    let mut lines = vec![paint(BOLD, &title)];
    lines.extend(indented(2, block_lines(&story.opening, lang)));
    for (check, blocks) in &story.checks {
        let name = story::name_with_cases(check, lang);
        let line = if check.mark.max > 0.0 {
            with_points(&name, WIDTH - 4, check.mark, lang)
        } else {
            safe::line(&name)
        };
        lines.push(format!(
            "  {} {line}",
            paint(colour(check.mark.status), story::symbol(check.mark.status))
        ));
        lines.extend(indented(4, block_lines(blocks, lang)));
    }
    lines.extend(indented(2, block_lines(&story.closing, lang)));
    lines
}

fn with_points(name: &str, width: usize, mark: Mark, lang: Lang) -> String {
    let (name, points) = (safe::line(name), story::points(mark, lang));
    let gap = width
        .saturating_sub(name.chars().count() + points.chars().count())
        .max(2);
    format!("{name}{}{points}", " ".repeat(gap))
}

fn colour(status: Status) -> Style {
    match status {
        Status::Passed => GREEN,
        Status::Failed | Status::Missing => RED,
        Status::Review | Status::Error => YELLOW,
        Status::Skipped => DIM,
    }
}

fn paint(style: Style, text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        format!("{style}{text}{style:#}")
    }
}

fn indented(by: usize, lines: Vec<String>) -> impl Iterator<Item = String> {
    lines
        .into_iter()
        .map(move |line| format!("{}{line}", " ".repeat(by)))
}

fn block_lines(blocks: &[Block], lang: Lang) -> Vec<String> {
    let quoted = |lines: Vec<String>| -> Vec<String> {
        abridged(lines)
            .into_iter()
            .map(|line| format!("  {} {line}", paint(DIM, "│")))
            .collect()
    };
    let lines = blocks.iter().flat_map(|block| match block {
        Block::Problem(text) => vec![format!("{} {}", paint(RED, "•"), safe::line(text))],
        Block::Note(text) => vec![format!("{} {}", paint(YELLOW, "→"), safe::line(text))],
        Block::Preformatted(text) => quoted(safe::text(text).lines().map(str::to_owned).collect()),
        Block::Dialogue { entries, cut } => quoted(
            cut.then(|| "[…]".to_owned())
                .into_iter()
                .chain(dialogue_lines(entries))
                .collect(),
        ),
        Block::Diff(diff) => diff_lines(&diff.worded(lang), lang),
        Block::Recording(recording) => match recording.focused() {
            Some((step, file)) if !step.variables.is_empty() => {
                let place = format!("{file}:{}", step.line);
                let event = story::event(recording.event, lang);
                let mut sentence = say!(lang, "recording-variables", place = place, event = event);
                let is_unset = |value: &str| {
                    value
                        .split([' ', ',', '[', ']', '}'])
                        .any(|word| word == "?")
                };
                if step
                    .variables
                    .iter()
                    .any(|(_, value)| !value.contains(['"', '\'']) && is_unset(value))
                {
                    sentence = say!(
                        lang,
                        "recording-variables-unset",
                        place = place,
                        event = event
                    );
                }
                let variables = step
                    .variables
                    .iter()
                    .map(|(name, value)| safe::line(&format!("{name} = {value}")));
                let mut lines = vec![format!("{} {}", paint(YELLOW, "→"), safe::line(&sentence))];
                lines.append(&mut quoted(variables.collect()));
                lines
            }
            _ => Vec::new(),
        },
        Block::Command(command) => {
            vec![paint(
                DIM,
                &format!("→ {}", safe::line(&say!(lang, "replay", command = command))),
            )]
        }
    });
    lines.collect()
}

fn abridged(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MAX_LINES {
        let end = lines.len() - MAX_LINES / 2;
        lines.splice(MAX_LINES / 3..end, ["[…]".to_owned()]);
    }
    lines
}

/// What was typed ends in `⏎`, so that it stands out without colour too.
fn dialogue_lines(entries: &[Entry]) -> Vec<String> {
    let mut lines = vec![String::new()];
    for entry in entries {
        for piece in safe::text(&entry.text).split_inclusive('\n') {
            let shown = match entry.from {
                Speaker::User => paint(TYPED, &piece.replace('\n', "⏎")),
                Speaker::Program => piece.replace('\n', ""),
            };
            lines
                .last_mut()
                .into_iter()
                .for_each(|line| line.push_str(&shown));
            // A key that was pressed without Enter must not run into the reply.
            let ends_line = piece.ends_with('\n') || entry.from == Speaker::User;
            lines.extend(ends_line.then(String::new));
        }
    }
    lines.pop_if(|line| line.is_empty());
    lines.dedup_by(|second, first| first.is_empty() && second.is_empty());
    lines
}

fn diff_lines(diff: &Diff, lang: Lang) -> Vec<String> {
    let labels = [say!(lang, "expected"), say!(lang, "actual")];
    let width = labels
        .iter()
        .map(|label| label.chars().count())
        .max()
        .unwrap_or(0);
    let mut lines = Vec::new();
    for ((label, spans), style) in labels
        .iter()
        .zip([&diff.expected, &diff.actual])
        .zip([GREEN, RED])
    {
        let mut side = marked_lines(spans, diff.spaces, style.bold());
        if side.is_empty() {
            side.push(paint(DIM, &say!(lang, "nothing")));
        }
        for (row, line) in abridged(side).iter().enumerate() {
            lines.push(format!(
                "  {:width$} {} {line}",
                if row == 0 { label } else { "" },
                paint(DIM, "│")
            ));
        }
    }
    lines
}

/// Each line, and under it the marks of what differs. A figure is marked beside its lines, to stay whole.
fn marked_lines(spans: &[Span], is_figure: bool, style: Style) -> Vec<String> {
    let shown = |span: &Span| match story::shows_spaces(span, is_figure) {
        true if is_figure => safe::with_spaces_shown(&span.text).replace('⏎', ""),
        true => safe::with_spaces_shown(&span.text),
        false => safe::text(&span.text).replace('\t', " "),
    };
    let mut cells: Vec<(char, bool)> = spans
        .iter()
        .flat_map(|span| {
            shown(span)
                .chars()
                .map(|c| (c, span.changed))
                .collect::<Vec<_>>()
        })
        .collect();
    // Spans are made safe one by one, and a command could lie across two of them.
    for at in (2..cells.len()).rev() {
        if cells[at - 2..=at].iter().map(|(c, _)| *c).eq("##[".chars()) {
            cells.insert(at - 1, ('\\', false));
        }
    }
    let whole_lines: Vec<_> = cells.split_inclusive(|(c, _)| *c == '\n').collect();
    let widest = whole_lines
        .iter()
        .map(|line| line.len())
        .max()
        .unwrap_or(0)
        .min(FOLD_AT);
    let mut lines = Vec::new();
    for row in whole_lines.iter().flat_map(|line| line.chunks(FOLD_AT)) {
        let visible = row
            .strip_suffix(&[('\n', true)])
            .or(row.strip_suffix(&[('\n', false)]))
            .unwrap_or(row);
        let runs = visible.chunk_by(|a, b| a.1 == b.1);
        let text: String = runs
            .map(|run| {
                paint(
                    if run[0].1 { style } else { PLAIN },
                    &run.iter().map(|cell| cell.0).collect::<String>(),
                )
            })
            .collect();
        let marks: String = visible
            .iter()
            .map(|(_, changed)| if *changed { '^' } else { ' ' })
            .collect();
        if is_figure && row.iter().any(|(_, changed)| *changed) {
            lines.push(format!(
                "{text}{} {}",
                " ".repeat(widest.saturating_sub(visible.len())),
                paint(style, "◄")
            ));
        } else {
            lines.push(text);
            lines.extend(marks.contains('^').then(|| paint(style, marks.trim_end())));
        }
    }
    lines
}
