//! Writes a finished run in the syntax of a spec.

use crate::run::{Input, Record};
use crate::spec::RecordedRun;
use crate::text::dialogue::{Matching, as_seen, escape};

/// The run that a student's program must repeat.
pub fn as_run(record: &Record, matching: Matching) -> RecordedRun {
    let mut text = String::new();
    let mut piped = None;
    for turn in &record.turns {
        match &turn.input {
            Some(Input::Line(line) | Input::Keys(line)) => {
                text += &format!("[[{}]]\n", escape(line))
            }
            Some(Input::End) => text += "[[^D]]\n",
            Some(Input::Interrupt) => text += "[[^C]]\n",
            Some(Input::Piped(input)) => piped = Some(escape(&String::from_utf8_lossy(input))),
            None => {}
        }
        text += &escape(&if matching.is_exact() {
            turn.output.clone()
        } else if matching.strict.spaces {
            as_seen(&turn.output)
        } else {
            tidy(&turn.output)
        });
    }
    if !matching.is_exact() && !text.is_empty() {
        text = format!("{}\n", text.trim_start_matches('\n').trim_end());
    }
    RecordedRun {
        args: record.setup.args.iter().map(|arg| escape(arg)).collect(),
        input: piped,
        text,
    }
}

/// Drops what tolerant matching ignores and a YAML block cannot hold: tabs, and spaces that end a line.
fn tidy(output: &str) -> String {
    let seen = as_seen(output).replace('\t', " ");
    let line = |line: &str| {
        line.strip_suffix('\n')
            .map_or(line.to_owned(), |line| format!("{}\n", line.trim_end()))
    };
    seen.split_inclusive('\n').map(line).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_space_after_a_prompt_is_kept() {
        assert_eq!(super::tidy("a\tb  \r\nName? "), "a b\nName? ");
    }
}
