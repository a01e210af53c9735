//! Why a command could not do its job. A student's fault is never an error: it is a finding.

use std::fmt;
use std::io;
use std::path::Path;

use crate::model::messages::{Lang, Message, message, say};

/// A wrong call, a bad spec, or a fault of the grader or its machine.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    blame: Blame,
    /// The file and line or key at fault.
    place: Option<String>,
    message: Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Blame {
    Call,
    Spec,
    Grader,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn call(message: Message) -> Self {
        Self(Box::new(Details {
            blame: Blame::Call,
            place: None,
            message,
        }))
    }

    pub(crate) fn spec(place: impl Into<String>, message: Message) -> Self {
        Self(Box::new(Details {
            blame: Blame::Spec,
            place: Some(place.into()),
            message,
        }))
    }

    pub(crate) fn grader(message: Message) -> Self {
        Self(Box::new(Details {
            blame: Blame::Grader,
            place: None,
            message,
        }))
    }

    /// A file that the user named cannot be read.
    pub(crate) fn unreadable(path: &Path, cause: impl fmt::Display) -> Self {
        Self::call(message!(
            "cannot-read",
            path = path.to_string_lossy(),
            cause = cause.to_string()
        ))
    }

    pub(crate) fn unwritable(path: &Path, cause: impl fmt::Display) -> Self {
        Self::grader(message!(
            "cannot-write",
            path = path.to_string_lossy(),
            cause = cause.to_string()
        ))
    }

    pub(crate) fn blame(&self) -> Blame {
        self.0.blame
    }

    pub(crate) fn place(&self) -> Option<&str> {
        self.0.place.as_deref()
    }

    pub(crate) fn message(&self) -> &Message {
        &self.0.message
    }

    pub(crate) fn say(&self, lang: Lang) -> String {
        let cause = self.0.message.say(lang);
        match self.place() {
            Some(place) => say!(lang, "located", place = place, cause = cause),
            None => cause,
        }
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::grader(message!("system-error", cause = cause.to_string()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.say(Lang::En))
    }
}

impl std::error::Error for Error {}
