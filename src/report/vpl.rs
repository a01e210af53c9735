//! What Moodle VPL reads from an evaluation: one block of comments, then the grade.

use super::story::{self, Block};
use super::{
    CiHost, Context, graded_conclusion, part_of, rows, share_to_publish, terminal, to_hundredths,
};
use crate::model::messages::Lang;
use crate::model::outcome::Outcome;

pub fn render(outcome: &Outcome, context: &Context, host: &CiHost) -> String {
    let lang = context.lang;
    // A line's first character sets its kind: `-` a title, `>` preformatted text. It is always ours.
    let mut lines: Vec<_> = (graded_conclusion(outcome, lang).iter().enumerate())
        .map(|(index, line)| {
            if index == 0 {
                format!("-{line}")
            } else {
                format!("→ {line}")
            }
        })
        .collect();
    for exercise in &outcome.exercises {
        let story = story::tell(exercise, context);
        let name = rows::exercise_name(exercise, lang);
        lines.push(format!(
            "-{}",
            rows::heading(&name, rows::shown_mark(exercise), lang)
        ));
        lines.extend(preformatted(&story.opening, lang));
        for (check, blocks) in &story.checks {
            lines.push(rows::heading(
                &rows::check_name(check, lang),
                check.mark,
                lang,
            ));
            lines.extend(preformatted(blocks, lang));
        }
        lines.extend(preformatted(&story.closing, lang));
    }
    // VPL looks for its tags at the start of a line. They are broken anywhere, in case a fork is less strict.
    let comments = lines
        .join("\n")
        .replace(":=>>", ":=> >")
        .replace("<|--", "<| --")
        .replace("--|>", "-- |>");

    let (lowest, highest) = host.scale.unwrap_or((0.0, host.full_marks));
    let grade = share_to_publish(outcome)
        .map(|share| to_hundredths(lowest + part_of(highest - lowest, share)));
    format!(
        "<|--\n{comments}\n--|>\n{}",
        grade.map_or(String::new(), |grade| format!("Grade :=>>{grade}\n"))
    )
}

fn preformatted(blocks: &[Block], lang: Lang) -> Vec<String> {
    terminal::plain(blocks, lang)
        .lines()
        .map(|line| format!(">{line}"))
        .collect()
}
