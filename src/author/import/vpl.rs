//! Moodle VPL's `vpl_evaluate.cases`. The look of an expected output says how VPL compares it, and
//! each way becomes a pattern that takes the same outputs.

use std::sync::LazyLock;

use regex::Regex;

use super::{Imported, NewScenario, regex_hole, searching};
use crate::model::messages::message;
use crate::text::dialogue::escape;

pub const FILE: &str = "vpl_evaluate.cases";
/// In lower case and without spaces.
#[rustfmt::skip]
const TAGS: &[&str] = &[
    "case", "input", "inputend", "output", "outputend", "multilineend", "gradereduction", "failmessage", "passmessage",
    "programtorun", "programarguments", "programargs", "expectedexitcode", "variation", "timelimit",
];
/// How far a decimal number may be, as a share of its size.
const MARGIN: f64 = 1e-4;
/// What a `grade reduction` in points is taken out of, beside cases that have none.
const USUAL_GRADE: f64 = 10.0;

/// A number keeps its sign and its decimals, since no wildcard may cut it.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(\B-)?[0-9]+([.,][0-9]+)*[\pL\pN]*|[\pL\pN]+").expect("a valid expression")
});

/// Each tag of a case with its value, in order.
#[derive(Debug, Default)]
struct VplCase(Vec<(&'static str, String)>);

#[derive(Debug, PartialEq)]
enum VplOutput<'a> {
    /// With `*`, the output has only to end with it.
    Exact {
        text: &'a str,
        is_ending: bool,
    },
    Regex {
        regex: &'a str,
        flags: &'a str,
    },
    /// Any text may lie around them.
    Numbers {
        numbers: Vec<&'a str>,
        is_ending: bool,
    },
    /// The output's last words, in any letter case.
    Words(Vec<&'a str>),
}

impl VplCase {
    fn all(&self, tag: &str) -> impl Iterator<Item = &str> {
        let found = self.0.iter().filter(move |(own, _)| *own == tag);
        found.map(|(_, value)| &**value)
    }

    fn get(&self, tag: &str) -> Option<&str> {
        self.all(tag)
            .last()
            .map(str::trim)
            .filter(|value| !value.is_empty())
    }

    /// In per cent of the grade.
    fn reduction(&self) -> Option<f64> {
        let written = self.get("gradereduction")?.replace(',', ".");
        match written.strip_suffix('%') {
            Some(percent) => percent.trim().parse().ok(),
            None => Some(written.parse::<f64>().ok()? * 100.0 / USUAL_GRADE),
        }
    }
}

pub fn import(text: &str) -> Imported {
    let (entries, mut imported) = (entries(text), Imported::default());
    let has_weights = entries.iter().any(|entry| entry.reduction().is_some());
    for (nth, entry) in entries.iter().enumerate() {
        let number = format!("case-{}", nth + 1);
        let name = entry.get("case").unwrap_or(&number);
        let Some(mut scenario) = scenario(entry, imported.titled(name)) else {
            imported
                .notes
                .push(message!("import-left-out", name = name));
            continue;
        };
        let share = 100.0 / entries.len() as f64;
        let is_percent = entry
            .get("gradereduction")
            .is_some_and(|text| text.ends_with('%'));
        let (weight, is_fatal) = match entry.reduction() {
            Some(percent) if percent >= 100.0 && is_percent => (share, true),
            reduction => (reduction.unwrap_or(share), false),
        };
        if has_weights {
            scenario.set("weight", (weight * 100.0).round() / 100.0);
        }
        if is_fatal {
            scenario.set("cap", "0%");
        }
        imported.scenarios.push(scenario);
    }
    imported
}

fn tagged(line: &str) -> Option<(&'static str, &str)> {
    let (tag, value) = line.split_once('=')?;
    let tag = tag.replace([' ', '\t'], "").to_lowercase();
    Some((*TAGS.iter().find(|known| **known == tag)?, value))
}

fn entries(text: &str) -> Vec<VplCase> {
    let mut entries = vec![VplCase::default()];
    let (mut input_end, mut output_end, mut next_end) = ("", "", "");
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((tag, first)) = tagged(line) else {
            continue;
        };
        let mut value = first.to_owned();
        match tag {
            "inputend" => input_end = first.trim(),
            "outputend" => output_end = first.trim(),
            "multilineend" => next_end = first.trim(),
            "case" => entries.push(VplCase::default()),
            "input" | "output" => {
                let lasting = if tag == "input" {
                    input_end
                } else {
                    output_end
                };
                let end = Some(std::mem::take(&mut next_end)).filter(|end| !end.is_empty());
                let end = end.unwrap_or(lasting);
                let has_ended = |text: &str| !end.is_empty() && text.contains(end);
                let mut last = first;
                while !has_ended(last)
                    && let Some(line) =
                        lines.next_if(|line| !end.is_empty() || tagged(line).is_none())
                {
                    value.extend(["\n", line]);
                    last = line;
                }
                match value.find(end) {
                    Some(at) if !end.is_empty() => value.truncate(at),
                    _ if tag == "input" => value.push('\n'),
                    _ => {}
                }
            }
            _ => {}
        }
        if let Some(entry) = entries.last_mut() {
            entry.0.push((tag, value));
        }
    }
    // What comes before the first case sets defaults, unless it is a case without a name.
    if entries[0].all("output").next().is_none() {
        let defaults = entries.remove(0).0;
        for entry in &mut entries {
            entry.0.splice(0..0, defaults.iter().cloned());
        }
    }
    entries
}

/// `None` for a case that runs another program, belongs to one variation, or expects nothing.
fn scenario(entry: &VplCase, mut scenario: NewScenario) -> Option<NewScenario> {
    let exit = entry
        .get("expectedexitcode")
        .and_then(|code| code.parse::<i32>().ok());
    let outputs: Vec<_> = entry.all("output").map(VplOutput::read).collect();
    if entry
        .get("programtorun")
        .or(entry.get("variation"))
        .is_some()
        || (outputs.is_empty() && exit.is_none())
    {
        return None;
    }
    if let Some(words) = entry.get("programarguments").or(entry.get("programargs")) {
        scenario.set("args", shlex::split(words)?);
    }
    let input: String = entry.all("input").collect();
    // The space after `=` is layout.
    let input = input.strip_prefix(' ').unwrap_or(&input);
    if !input.is_empty() {
        scenario.set("input", escape(input));
    }
    let pattern = match &outputs[..] {
        [] => "{{...}}".to_owned(),
        [only] => only.pattern(),
        several => regex_hole(&Vec::from_iter(several.iter().map(VplOutput::regex)).join("|")),
    };
    if !matches!(
        outputs[..],
        [] | [VplOutput::Numbers { .. } | VplOutput::Words(_)]
    ) {
        scenario.set("match", "exact");
    }
    // VPL may pass over what is printed before the input has been read.
    if !input.is_empty() && !pattern.starts_with("{{...}}") {
        scenario.lenient_output = Some(format!("{{{{...}}}}{pattern}"));
    }
    scenario.set("output", pattern);
    if let Some(exit) = exit {
        scenario.set("exit", exit.abs());
    }
    if let Some(hint) = entry.get("failmessage") {
        scenario.set("hint", hint);
    }
    Some(scenario)
}

impl<'a> VplOutput<'a> {
    fn read(written: &'a str) -> Self {
        let text = written.trim();
        let (is_ending, rest) = text
            .strip_prefix('*')
            .map_or((false, text), |rest| (true, rest));
        if let Some(text) = rest
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
        {
            return Self::Exact { text, is_ending };
        }
        if let Some((regex, flags)) = text
            .strip_prefix('/')
            .and_then(|rest| rest.rsplit_once('/'))
            && flags.chars().all(|flag| "im ".contains(flag))
        {
            return Self::Regex { regex, flags };
        }
        let numbers: Vec<_> = rest.split_whitespace().collect();
        let is_number = |word: &&str| {
            !word.starts_with(char::is_alphabetic) && word.parse::<f64>().is_ok_and(f64::is_finite)
        };
        if numbers.iter().all(is_number) {
            return Self::Numbers { numbers, is_ending };
        }
        Self::Words(WORD.find_iter(text).map(|word| word.as_str()).collect())
    }

    fn pattern(&self) -> String {
        let lead = |is_ending: bool, otherwise: &str| {
            if is_ending { "{{...}}" } else { otherwise }.to_owned()
        };
        match self {
            Self::Exact { text, is_ending } => {
                let end = if text.ends_with('\n') {
                    ""
                } else {
                    r"{{/\n?/}}"
                };
                format!("{}{}{end}", lead(*is_ending, ""), escape(text))
            }
            Self::Regex { .. } => regex_hole(&self.regex()),
            Self::Numbers { numbers, is_ending } => {
                let number =
                    |written: &&str| match (written.parse::<i128>(), written.parse::<f64>()) {
                        (Err(_), Ok(value)) => {
                            let margin = if value == 0.0 {
                                MARGIN
                            } else {
                                value.abs() * MARGIN
                            };
                            format!("{{{{= {value} ± {}}}}}", margin as f32)
                        }
                        (whole, _) => whole.unwrap_or_default().to_string(),
                    };
                // A minus sign belongs to the number that follows.
                let start = "{{/([^0-9]*[^0-9-])?/}}";
                let numbers =
                    Vec::from_iter(numbers.iter().map(number)).join("{{/[^0-9]*[^0-9-]/}}");
                format!("{}{numbers}{{{{/[^0-9]*/}}}}", lead(*is_ending, start))
            }
            Self::Words(words) => {
                let words = Vec::from_iter(words.iter().map(|word| escape(word)));
                format!(
                    "{{{{...}}}}{}{{{{/[^a-z0-9]*/}}}}",
                    words.join("{{/[^a-z0-9]+/}}")
                )
            }
        }
    }

    /// For the whole output, under exact matching. A decimal number then has no margin.
    fn regex(&self) -> String {
        let joined = |items: &[&str], gap: &str| {
            Vec::from_iter(items.iter().map(|item| regex::escape(item))).join(gap)
        };
        match self {
            Self::Exact { text, is_ending } => {
                let lead = if *is_ending { "(?s:.*)" } else { "" };
                format!(r"{lead}{}\n?", regex::escape(text).replace('\n', r"\n"))
            }
            Self::Regex { regex, flags } => {
                let whole = searching(regex, flags.contains('m'));
                let case = if flags.contains('i') { "i" } else { "" };
                let dot = if flags.contains('m') { "" } else { "s" };
                format!("(?{case}{dot}:{whole})")
            }
            Self::Numbers { numbers, is_ending } => {
                let lead = if *is_ending {
                    "(?s:.*[^0-9.-])?"
                } else {
                    "([^0-9]*[^0-9-])?"
                };
                format!("{lead}{}[^0-9]*", joined(numbers, "[^0-9]*[^0-9-]"))
            }
            Self::Words(words) => format!(
                "(?is:(.*[^a-z0-9])?{}[^a-z0-9]*)",
                joined(words, "[^a-z0-9]+")
            ),
        }
    }
}
