//! Edits that only switch a test off, in a way that nobody should be told to write.

use std::sync::LazyLock;

use regex::Regex;

use crate::lang::syntax::Edit;

/// Two comparisons with constants, around the place of their joint.
static PAIR: LazyLock<Regex> = LazyLock::new(|| {
    let side = r"([\w\[\]]+) *([=!<>]=?) *('\\?.'|-?\d+)";
    Regex::new(&format!(r"{side}[ )]*\x00[ (]*{side}")).expect("the pattern is a tested constant")
});

pub fn is_roundabout(source: &str, edit: &Edit, typed: &str) -> bool {
    // Such a test is never true on the tests, and wrong once that sign comes.
    if let &[b'\'', sign, b'\''] = edit.replacement.as_bytes() {
        return !sign.is_ascii_alphanumeric() && !typed.contains(char::from(sign));
    }
    let is_both = match &*edit.replacement {
        "&&" | "and" => true,
        "||" | "or" => false,
        _ => return false,
    };
    let before = source[..edit.range.start].lines().next_back();
    let after = source[edit.range.end..].lines().next();
    let line = [before, after].map(Option::unwrap_or_default).join("\0");
    let Some((_, [name, sign, first, other_name, other_sign, second])) =
        PAIR.captures(&line).map(|pair| pair.extract())
    else {
        return false;
    };
    let are_ordered = value(first) < value(second);
    let is_constant = match (sign.trim_end_matches('='), other_sign.trim_end_matches('=')) {
        ("", "") => is_both,
        ("!", "!") => !is_both,
        (">", "<") => is_both != are_ordered,
        ("<", ">") => is_both == are_ordered,
        _ => false,
    };
    name == other_name && first != second && is_constant
}

fn value(constant: &str) -> i64 {
    match constant.as_bytes() {
        &[b'\'', character, b'\''] => character.into(),
        _ => constant.parse().unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::repair::edit;

    #[test]
    fn a_joint_must_leave_both_outcomes_possible() {
        for (test, joint, is_constant) in [
            (r"c == ' ' @ c == '\n'", "&&", true),
            ("(c != 1) @ (c != 2)", "||", true),
            ("c >= '0' @ c <= '9'", "||", true),
            ("n < 0 @ n > 20", "and", true),
            ("n < 0 @ n > 20", "or", false),
            ("n > 20 @ n < 0", "||", false),
            ("c >= '0' @ c <= '9'", "&&", false),
            ("a == 1 @ b == 2", "&&", false),
        ] {
            let at = test.find('@').unwrap();
            let joined = edit(at..at + 1, joint);
            assert_eq!(
                is_roundabout(test, &joined, ""),
                is_constant,
                "{test} {joint}"
            );
        }
    }

    #[test]
    fn a_new_sign_must_be_one_that_is_typed() {
        assert!(is_roundabout("' '", &edit(0..3, "'!'"), "a b"));
        assert!(!is_roundabout("' '", &edit(0..3, "'!'"), "a!"));
    }
}
