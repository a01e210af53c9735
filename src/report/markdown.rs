//! GitHub-flavoured Markdown. Sentences are escaped, and evidence goes in fences that it cannot close.

use super::story::{self, Block};
use super::{Context, conclusion, rows, safe, terminal};
use crate::model::messages::{Lang, say};
use crate::model::outcome::{ExerciseOutcome, Outcome};

/// At most `limit` bytes: the mark comes first, and the end is dropped a whole paragraph at a time.
pub fn render(outcome: &Outcome, context: &Context, limit: usize) -> String {
    let lang = context.lang;
    let mut paragraphs = vec![format!(
        "# {}",
        escape(&safe::line(outcome.title.get(lang)))
    )];
    paragraphs.extend(
        conclusion(outcome, lang)
            .iter()
            .enumerate()
            .map(|(index, line)| {
                if index == 0 {
                    format!("**{}**", escape(line))
                } else {
                    format!("→ {}", escape(line))
                }
            }),
    );
    paragraphs.extend((outcome.exercises.len() > 1).then(|| overview(outcome, lang)));
    for exercise in &outcome.exercises {
        paragraphs.extend(section(exercise, context));
    }

    let whole = paragraphs.join("\n\n") + "\n";
    if whole.len() <= limit {
        return whole;
    }
    let notice = say!(lang, "report-cut") + "\n";
    let Some(mut room) = limit.checked_sub(notice.len()) else {
        return String::new();
    };
    let kept = paragraphs
        .into_iter()
        .map(|paragraph| paragraph + "\n\n")
        .take_while(|paragraph| {
            room.checked_sub(paragraph.len())
                .inspect(|&left| room = left)
                .is_some()
        });
    kept.chain([notice]).collect()
}

fn overview(outcome: &Outcome, lang: Lang) -> String {
    let mut lines = vec![say!(lang, "overview-columns"), "|:--|:--|--:|".to_owned()];
    lines.extend(outcome.exercises.iter().map(|exercise| {
        format!(
            "| {} | {} {} | {} |",
            escape(&rows::exercise_name(exercise, lang)),
            story::symbol(rows::shown_mark(exercise).status),
            story::status(exercise.mark.status, lang),
            story::points(exercise.mark, lang)
        )
    }));
    lines.join("\n")
}

fn section(exercise: &ExerciseOutcome, context: &Context) -> Vec<String> {
    let lang = context.lang;
    let story = story::tell(exercise, context);
    let title = rows::heading(
        &rows::exercise_name(exercise, lang),
        rows::shown_mark(exercise),
        lang,
    );
    let mut paragraphs = vec![format!("## {}", escape(&title))];
    paragraphs.extend(told(&story.opening, lang));
    // Checks with nothing to explain make one tight list.
    for group in story.checks.chunk_by(|(_, before), _| before.is_empty()) {
        let items = group.iter().map(|(check, _)| {
            format!(
                "- {}",
                escape(&rows::heading(
                    &rows::check_name(check, lang),
                    check.mark,
                    lang
                ))
            )
        });
        paragraphs.push(items.collect::<Vec<_>>().join("\n"));
        let explanation = group.iter().flat_map(|(_, blocks)| told(blocks, lang));
        paragraphs
            .extend(explanation.map(|paragraph| format!("  {}", paragraph.replace('\n', "\n  "))));
    }
    paragraphs.extend(told(&story.closing, lang));
    paragraphs
}

fn told(blocks: &[Block], lang: Lang) -> Vec<String> {
    let is_sentence = |block: &Block| matches!(block, Block::Problem(_) | Block::Note(_));
    let paragraphs = blocks
        .chunk_by(|a, b| !is_sentence(a) && !is_sentence(b))
        .map(|group| {
            let text = terminal::plain(group, lang);
            if group.iter().all(is_sentence) {
                escape(&text)
            } else {
                fenced(&text)
            }
        });
    paragraphs.collect()
}

fn fenced(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}")
}

/// For text within a line.
fn escape(line: &str) -> String {
    let mut escaped = String::with_capacity(line.len());
    let mut rest = line.chars().peekable();
    while let Some(c) = rest.next() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '$' | '@' => {
                escaped.extend(['\\', c])
            }
            // Bare addresses would become links.
            ':' if rest.peek() == Some(&'/') => escaped.push_str("\\:"),
            '.' if escaped.ends_with("www") => escaped.push_str("\\."),
            _ => escaped.push(c),
        }
    }
    escaped
}
