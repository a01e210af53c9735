//! A recording on a page. The step at fault is written out, so that it shows on paper and with no
//! script; `stepper.js` moves to the others.

use askama::Template;

use super::highlight::{self, Stretches};
use super::label;
use crate::model::messages::Lang;
use crate::model::outcome::{Entry, RecordedStep, Recording, Speaker};
use crate::report::{safe, story};

pub const SCRIPT: &str = include_str!("templates/stepper.js");
/// Lines shown on each side of the one that runs.
const CONTEXT: u32 = 4;

#[derive(Template)]
#[template(path = "report/html/templates/stepper.html")]
pub struct Stepper {
    lang: Lang,
    /// Without its files, and with every text made safe.
    recording: Recording,
    step: RecordedStep,
    event: String,
    place: String,
    files: Vec<(String, Vec<StepperLine>)>,
    /// Up to the end of the step, each with whether the step itself gave it.
    console: Vec<(Entry, bool)>,
}

struct StepperLine {
    stretches: Stretches,
    is_current: bool,
    is_hidden: bool,
}

impl askama::filters::HtmlSafe for Stepper {}

impl Stepper {
    pub fn new(recording: &Recording, lang: Lang) -> Option<Self> {
        let mut shown = Recording {
            files: Vec::new(),
            ..recording.clone()
        };
        make_safe(&mut shown.console);
        for step in &mut shown.steps {
            make_safe(&mut step.console);
            step.function = safe::line(&step.function);
            for (name, value) in &mut step.variables {
                (*name, *value) = (safe::line(name), safe::line(value));
            }
        }
        let step = shown.steps.get(shown.focus)?.clone();
        let earlier = shown.steps[..shown.focus]
            .iter()
            .flat_map(|step| &step.console);
        let earlier = shown
            .console
            .iter()
            .chain(earlier)
            .map(|entry| (entry.clone(), false));
        let mut files = Vec::new();
        for (index, (name, text)) in recording.files.iter().enumerate() {
            let line = |(number, stretches): (u32, _)| StepperLine {
                stretches,
                is_current: (index, number) == (step.file, step.line),
                is_hidden: index != step.file || number.abs_diff(step.line) > CONTEXT,
            };
            let lines = (1..).zip(highlight::lines(name, text)).map(line);
            files.push((safe::line(name), Vec::from_iter(lines)));
        }
        Some(Self {
            lang,
            console: earlier
                .chain(step.console.iter().map(|entry| (entry.clone(), true)))
                .collect(),
            event: story::event(recording.event, lang),
            place: format!("{}:{}", files.get(step.file)?.0, step.line),
            files,
            recording: shown,
            step,
        })
    }

    fn data(&self) -> String {
        serde_json::to_string(&self.recording).unwrap_or_default()
    }
}

fn make_safe(entries: &mut [Entry]) {
    for entry in entries {
        entry.text = safe::text(&entry.text);
        if entry.from == Speaker::User {
            entry.text = entry.text.replace('\n', "⏎\n");
        }
    }
}
