//! What was played against the reference, on its way into a spec.

use super::written::{self, Many, Scalar};
use crate::model::messages::Text;

/// One run. Its texts are in the syntax of dialogues.
#[derive(Clone, Debug, Default)]
pub struct RecordedRun {
    pub args: Vec<String>,
    /// What was piped in, or `None` under a terminal.
    pub input: Option<String>,
    /// The output of a piped run, or the whole dialogue.
    pub text: String,
}

/// A scenario of one run, to add to an exercise.
#[derive(Clone, Debug, Default)]
pub struct RecordedScenario {
    pub id: String,
    pub title: Option<String>,
    pub hidden: bool,
    pub seed: u64,
    pub rand: Vec<u32>,
    /// Each name in the program's folder, with the path of the file to copy.
    pub files: Vec<(String, String)>,
    pub run: RecordedRun,
}

impl RecordedRun {
    pub(super) fn written(&self) -> written::Run {
        let text = Some(Scalar(self.text.clone()));
        let mut run = written::Run::default();
        if !self.args.is_empty() {
            run.args = Some(Many(self.args.clone()));
        }
        match &self.input {
            Some(input) => (run.input, run.output) = (Some(Scalar(input.clone())), text),
            None => run.dialogue = text,
        }
        run
    }
}

impl RecordedScenario {
    pub(super) fn written(&self) -> written::Scenario {
        let run = self.run.written();
        let files = self.files.iter().cloned();
        let files = files.map(|(name, path)| (name, Scalar(path)));
        written::Scenario {
            id: Scalar(self.id.clone()),
            title: self.title.clone().map(Text::Single),
            hidden: self.hidden.then(|| Scalar("true".to_owned())),
            seed: Some(self.seed),
            rand: (!self.rand.is_empty()).then(|| self.rand.clone()),
            files: (!self.files.is_empty()).then(|| files.collect()),
            args: run.args,
            dialogue: run.dialogue,
            input: run.input,
            output: run.output,
            ..written::Scenario::default()
        }
    }
}
