//! One thing that the grader found, as data.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Diff, excerpt};
use crate::error::{Blame, Error};
use crate::messages::{Args, Lang, Message, Text};

const DETAIL_LIMIT: usize = 3000;
const ARGUMENT_LIMIT: usize = 400;

/// Builds a [`Finding`]: `finding!(Crash, "crash-signal", signal = 11)`.
macro_rules! finding {
    ($kind:ident, $($message:tt)*) => {
        $crate::outcome::Finding::new($crate::outcome::Kind::$kind, $crate::messages::message!($($message)*))
    };
}
pub(crate) use finding;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    MissingFile,
    BuildFailed,
    SourceRule,
    WrongOutput,
    WantsInput,
    EndedEarly,
    ExitStatus,
    Crash,
    MemoryError,
    TimeLimit,
    OutputLimit,
    MemoryLimit,
    Forbidden,
    Unclear,
    NotRun,
    /// Costs nothing.
    Note,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    /// Names the message that words it, unless `text` does.
    pub code: String,
    pub args: Args,
    /// Empty until the outcome is worded.
    #[serde(default)]
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// A referee's or a teacher's own words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Text>,
    /// Preformatted evidence: the compiler's words, a drawing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    /// How many other cases failed in the same way.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub alike: usize,
    /// The first of those cases, by what was typed or by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alike_cases: Vec<String>,
    /// Set when the student is not the one at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) blame: Option<Blame>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Finding {
    pub fn new(kind: Kind, Message { code, mut args }: Message) -> Self {
        for value in args.values_mut() {
            if let Value::String(text) = value {
                *text = excerpt(text, ARGUMENT_LIMIT);
            }
        }
        Self {
            kind,
            code,
            args,
            message: String::new(),
            file: None,
            line: None,
            text: None,
            detail: None,
            diff: None,
            alike: 0,
            alike_cases: Vec::new(),
            blame: None,
        }
    }

    /// A finding in a referee's or a teacher's own words.
    pub fn worded(kind: Kind, code: &str, text: &Text) -> Self {
        let short = |text: &str| excerpt(text, 2 * ARGUMENT_LIMIT);
        let text = match text {
            Text::Single(text) => Text::Single(short(text)),
            Text::Both { fr, en } => Text::Both {
                fr: short(fr),
                en: short(en),
            },
        };
        Self {
            text: Some(text),
            ..Self::new(
                kind,
                Message {
                    code: code.to_owned(),
                    args: Args::new(),
                },
            )
        }
    }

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

    /// The same for findings that differ only in their numbers, or in the case that showed them.
    pub fn cause(&self) -> String {
        let marked = self.diff.as_ref().map(Diff::marked).unwrap_or_default();
        let words = marked.map(|text| {
            text.split(|c: char| c.is_ascii_digit())
                .collect::<String>()
                .to_lowercase()
        });
        format!(
            "{:?}",
            (self.kind, &self.code, &self.file, self.line, words)
        )
    }

    pub fn costs(&self) -> bool {
        self.kind != Kind::Note
    }

    /// The sentence for a reader, led by its place in the source where that is known.
    pub fn say(&self, lang: Lang) -> String {
        use crate::messages::say;
        let cause = self.text.as_ref().map_or_else(
            || lang.word(&self.code, &self.args),
            |text| text.get(lang).into(),
        );
        match (&self.file, self.line) {
            (Some(file), Some(line)) => {
                say!(
                    lang,
                    "located-at-line",
                    file = file,
                    line = line,
                    cause = cause
                )
            }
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
        let (file, line) = match error.place().map(|place| (place, place.rsplit_once(':'))) {
            Some((_, Some((file, line)))) if line.parse::<u32>().is_ok() => {
                (Some(file), line.parse().ok())
            }
            place => (place.map(|(place, _)| place), None),
        };
        let finding = Self::new(Kind::Unclear, error.message().clone());
        Self {
            blame: Some(error.blame()),
            file: file.map(str::to_owned),
            line,
            ..finding
        }
    }
}
