//! A fact, with where it was found and what shows it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Diff, Entry, Fact, excerpt};
use crate::model::error::{Blame, Error};
use crate::model::messages::{Args, Lang, Message, Text, say};

const DETAIL_LIMIT: usize = 3000;
const ARGUMENT_LIMIT: usize = 400;
/// The key of `args` that names the case.
const CASE: &str = "case";

/// The sorts of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// A file was not handed in.
    MissingFile,
    /// The work does not build.
    BuildFailed,
    /// The source breaks a rule.
    SourceRule,
    /// What was printed, returned or written is wrong.
    WrongOutput,
    /// The program asks for more input than there is.
    WantsInput,
    /// The program ends before the dialogue does.
    EndedEarly,
    /// The program ends with the wrong status.
    ExitStatus,
    /// The program crashes.
    Crash,
    /// The program misuses or leaks memory.
    MemoryError,
    /// The program takes too much processor time.
    TimeLimit,
    /// The program prints too much.
    OutputLimit,
    /// The program takes too much memory.
    MemoryLimit,
    /// The program tries what the sandbox does not allow.
    Forbidden,
    /// It cannot be judged, so a teacher must decide.
    Unclear,
    /// The check was not run.
    NotRun,
    /// Costs nothing.
    Note,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Finding {
    pub fact: Fact,
    /// The fact's own, unless [`Self::counted_as`] has changed it.
    pub kind: Kind,
    /// The name of the case that showed it.
    pub case: Option<String>,
    /// Empty until the outcome is worded.
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// How the program was started, when it was given arguments.
    pub command: Option<String>,
    /// What led up to it, when that is not the transcript of its check.
    pub transcript: Vec<Entry>,
    /// Preformatted evidence: the compiler's words, a drawing.
    pub detail: Option<String>,
    pub diff: Option<Diff>,
    /// Its run, step by step. One finding of an exercise has it at most.
    pub recording: Option<Box<super::Recording>>,
    /// How many other cases failed in the same way.
    pub alike: usize,
    /// The first of those cases, by what was typed or by name.
    pub alike_cases: Vec<String>,
    /// Set when the student is not the one at fault.
    pub(crate) blame: Option<Blame>,
}

impl Fact {
    pub fn at(self, file: &str, line: Option<u32>) -> Finding {
        Finding::from(self).at(file, line)
    }

    pub fn with_detail(self, detail: &str) -> Finding {
        Finding::from(self).with_detail(detail)
    }

    pub fn with_diff(self, diff: Diff) -> Finding {
        Finding::from(self).with_diff(diff)
    }

    /// With each text cut to a length that a sentence can hold.
    fn shortened(&self) -> Self {
        let mut message = self.message();
        for value in message.args.values_mut() {
            if let Value::String(text) = value {
                *text = excerpt(text, ARGUMENT_LIMIT);
            }
        }
        let short = |text: &str| excerpt(text, 2 * ARGUMENT_LIMIT);
        let text = self.text().map(|text| match text {
            Text::Single(text) => Text::Single(short(text)),
            Text::Both { fr, en } => Text::Both {
                fr: short(fr),
                en: short(en),
            },
        });
        Self::from_parts(self.kind(), message, text)
    }
}

impl From<Fact> for Finding {
    fn from(fact: Fact) -> Self {
        Self {
            kind: fact.kind(),
            fact: fact.shortened(),
            case: None,
            message: String::new(),
            file: None,
            line: None,
            command: None,
            transcript: Vec::new(),
            detail: None,
            diff: None,
            alike: 0,
            alike_cases: Vec::new(),
            recording: None,
            blame: None,
        }
    }
}

impl Finding {
    pub fn at(self, file: &str, line: Option<u32>) -> Self {
        Self {
            file: Some(file.to_owned()),
            line,
            ..self
        }
    }

    pub fn with_detail(self, detail: &str) -> Self {
        let detail = detail.trim_end();
        Self {
            detail: (!detail.is_empty()).then(|| excerpt(detail, DETAIL_LIMIT)),
            ..self
        }
    }

    pub fn with_diff(self, diff: Diff) -> Self {
        Self {
            diff: Some(diff),
            ..self
        }
    }

    /// For a fact that weighs otherwise here, such as a failed build that a rescue makes free.
    pub fn counted_as(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub fn costs(&self) -> bool {
        self.kind != Kind::Note
    }

    /// The sentence for a reader, led by its place in the source where that is known.
    pub fn say(&self, lang: Lang) -> String {
        let cause = match self.fact.text() {
            Some(text) => text.get(lang).to_owned(),
            None => self.fact.in_language(lang).message().say(lang),
        };
        match (&self.file, self.line) {
            (Some(file), Some(line)) => say!(
                lang,
                "located-at-line",
                file = file,
                line = line,
                cause = cause
            ),
            (Some(place), None) if self.blame.is_some() => {
                say!(lang, "located", place = place, cause = cause)
            }
            _ => cause,
        }
    }
}

/// A fault of the spec or of the grader, met while grading.
impl From<&Error> for Finding {
    fn from(error: &Error) -> Self {
        let mut finding = Self::from(Fact::Other(error.message().clone()));
        finding.blame = Some(error.blame());
        let Some(place) = error.place() else {
            return finding;
        };
        match place.rsplit_once(':') {
            Some((file, line)) if line.parse::<u32>().is_ok() => {
                finding.at(file, line.parse().ok())
            }
            _ => finding.at(place, None),
        }
    }
}

/// A finding as JSON holds it.
#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Stored {
    kind: Kind,
    code: String,
    args: Args,
    #[serde(default)]
    message: String,
    file: Option<String>,
    line: Option<u32>,
    text: Option<Text>,
    command: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    transcript: Vec<Entry>,
    detail: Option<String>,
    diff: Option<Diff>,
    #[serde(default, skip_serializing_if = "is_zero")]
    alike: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    alike_cases: Vec<String>,
    recording: Option<Box<super::Recording>>,
    blame: Option<Blame>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl From<Finding> for Stored {
    fn from(finding: Finding) -> Self {
        let Message { code, mut args } = finding.fact.message();
        if let Some(case) = finding.case {
            args.insert(CASE.to_owned(), case.into());
        }
        Self {
            kind: finding.kind,
            code,
            args,
            message: finding.message,
            file: finding.file,
            line: finding.line,
            text: finding.fact.text().cloned(),
            command: finding.command,
            transcript: finding.transcript,
            detail: finding.detail,
            diff: finding.diff,
            alike: finding.alike,
            alike_cases: finding.alike_cases,
            recording: finding.recording,
            blame: finding.blame,
        }
    }
}

impl From<Stored> for Finding {
    fn from(stored: Stored) -> Self {
        let (code, mut args) = (stored.code, stored.args);
        let case = args.get(CASE).and_then(Value::as_str).map(str::to_owned);
        if case.is_some() {
            args.remove(CASE);
        }
        Self {
            fact: Fact::from_parts(stored.kind, Message { code, args }, stored.text),
            kind: stored.kind,
            case,
            message: stored.message,
            file: stored.file,
            line: stored.line,
            command: stored.command,
            transcript: stored.transcript,
            detail: stored.detail,
            diff: stored.diff,
            alike: stored.alike,
            alike_cases: stored.alike_cases,
            recording: stored.recording,
            blame: stored.blame,
        }
    }
}
