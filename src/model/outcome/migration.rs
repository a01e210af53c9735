//! Reads the findings that release 0.1 stored under codes which are gone.

use serde_json::Value;

use super::{Cause, Fact};
use crate::model::messages::Message;

pub fn fact_of(stored: &Message) -> Option<Fact> {
    let cause = match &*stored.code {
        "hint-ampersand" => Cause::MissingAmpersand,
        "hint-getchar-newline" => Cause::GetcharReadsNewline,
        "hint-integer-division" => Cause::IntegerDivision,
        "hint-scanf-newline" => Cause::ScanfReadsNewline,
        "hint-scanf-trailing" => Cause::ScanfTrailingSpace,
        "hint-srand" => Cause::RandWithoutSrand,
        "hint-unread-input" => Cause::UnreadInput,
        "hint-unset-variable" => Cause::ReadBeforeSet,
        _ => return None,
    };
    // Each had one argument at most.
    let name = stored.args.values().find_map(Value::as_str);
    Some(cause.about(name.unwrap_or_default(), ""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::outcome::Kind;

    #[test]
    fn a_stored_hint_becomes_its_cause() {
        let stored = Message {
            code: "hint-unset-variable".to_owned(),
            args: [("name".to_owned(), "sum".into())].into(),
        };
        assert_eq!(
            Fact::from_parts(Kind::Note, stored, None),
            Cause::ReadBeforeSet.about("sum", "")
        );
    }
}
