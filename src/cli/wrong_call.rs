//! A refused command line, in French: clap words its own in English only.

use clap::error::{ContextKind, ErrorKind};

use crate::model::messages::{Lang, say};

/// `None` for help, the version, and whatever else clap is left to say.
pub fn in_french(error: &clap::Error) -> Option<String> {
    let fact = |kind| {
        error
            .get(kind)
            .map(ToString::to_string)
            .filter(|text| !text.is_empty())
    };
    let name = fact(ContextKind::InvalidArg).or(fact(ContextKind::InvalidSubcommand))?;
    let other = fact(ContextKind::PriorArg).filter(|other| *other != name);
    let lang = Lang::Fr;
    let cause = match (error.kind(), fact(ContextKind::InvalidValue), other) {
        (ErrorKind::MissingRequiredArgument, ..) => say!(lang, "call-missing", name = name),
        (ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand, ..) => {
            say!(lang, "call-unknown", name = name)
        }
        (ErrorKind::ArgumentConflict, _, Some(other)) => {
            say!(lang, "call-conflict", name = name, other = other)
        }
        (ErrorKind::ArgumentConflict, ..) => say!(lang, "call-twice", name = name),
        (_, Some(value), _) => say!(lang, "call-bad-value", name = name, value = value),
        (ErrorKind::InvalidValue, ..) => say!(lang, "call-no-value", name = name),
        _ => return None,
    };
    let choices = [
        ContextKind::ValidValue,
        ContextKind::SuggestedArg,
        ContextKind::SuggestedSubcommand,
    ];
    let advice = match choices.into_iter().find_map(fact) {
        Some(choices) => say!(lang, "call-try", choices = choices),
        None => say!(lang, "call-see-help"),
    };
    Some(say!(lang, "error", cause = format!("{cause} {advice}")))
}
