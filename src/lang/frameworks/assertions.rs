//! Finds the assertions that compare two values, so that a failure can show both.

use crate::lang::syntax::{Grammar, Token};

const COMPARISONS: &[&str] = &["==", "!=", "<=", ">=", "<", ">"];
/// Beside one of these, the comparison may not be the whole of the assertion.
const LOOSER: &[&str] = &["&&", "||", "?", "=", "|", "^", "..", "..="];

pub struct FailedComparison<'s> {
    /// The whole of it, on one line.
    pub text: String,
    pub left: &'s str,
    pub sign: &'s str,
    pub right: &'s str,
    /// Whether the right side is a single token.
    pub is_right_plain: bool,
}

/// Replaces each such assertion with what `write` makes of it, on as many lines.
/// `opening` is the tokens that begin one.
pub fn rewrite_comparisons(
    source: &str,
    grammar: &dyn Grammar,
    opening: &[&str],
    write: impl Fn(&FailedComparison) -> String,
) -> String {
    let tokens = grammar.tokens(source);
    let (mut text, mut copied) = (String::new(), 0);
    for (at, first) in tokens.iter().enumerate() {
        let words = tokens[at..]
            .iter()
            .take(opening.len())
            .map(|token| &*token.text);
        if first.range.start < copied || first.in_directive || !words.eq(opening.iter().copied()) {
            continue;
        }
        if let Some((comparison, end)) = comparison(source, &tokens[at + opening.len()..]) {
            let written = write(&comparison);
            let lines = |text: &str| text.matches('\n').count();
            let lost = lines(&source[first.range.start..end]).saturating_sub(lines(&written));
            text.extend([
                &source[copied..first.range.start],
                &written,
                &"\n".repeat(lost),
            ]);
            copied = end;
        }
    }
    text + &source[copied..]
}

/// From the tokens after an assertion's bracket. Also returns where the assertion ends.
fn comparison<'s>(source: &'s str, tokens: &[Token]) -> Option<(FailedComparison<'s>, usize)> {
    let (mut depth, mut signs, mut condition_end) = (0, Vec::new(), None);
    let mut closing = None;
    for (at, token) in tokens.iter().enumerate() {
        let follows_value = at > 0 && !COMPARISONS.contains(&&*tokens[at - 1].text);
        match &*token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 0 => {
                closing = Some(at);
                break;
            }
            ")" | "]" | "}" => depth -= 1,
            _ if depth > 0 || condition_end.is_some() => {}
            "," => condition_end = Some(at),
            "&" if follows_value => return None,
            sign if LOOSER.contains(&sign) => return None,
            sign if COMPARISONS.contains(&sign) => signs.push(at),
            _ => {}
        }
    }
    let (closing, &[sign]) = (closing?, &signs[..]) else {
        return None;
    };
    let condition = &tokens[..condition_end.unwrap_or(closing)];
    let span = |tokens: &[Token]| source.get(tokens.first()?.range.start..tokens.last()?.range.end);
    let comparison = FailedComparison {
        text: span(condition)?
            .lines()
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" "),
        left: span(&condition[..sign])?,
        sign: span(&condition[sign..=sign])?,
        right: span(&condition[sign + 1..])?,
        is_right_plain: condition.len() == sign + 2,
    };
    Some((comparison, tokens[closing].range.end))
}

#[cfg(test)]
mod tests {
    use super::rewrite_comparisons;
    use crate::lang::c::CGrammar;

    fn rewritten(source: &str) -> String {
        rewrite_comparisons(source, &CGrammar, &["assert", "("], |found| {
            format!("[{}|{}|{}]", found.left, found.sign, found.right)
        })
    }

    #[test]
    fn one_comparison_is_split() {
        assert_eq!(
            rewritten("assert(f(a < b, 2) + 1 == &t[1]); x"),
            "[f(a < b, 2) + 1|==|&t[1]]; x"
        );
        assert_eq!(rewritten("assert(p->n >= 2, \"a == b\")"), "[p->n|>=|2]");
    }

    #[test]
    fn anything_else_is_left_whole() {
        for source in [
            "assert(a == 1 && b == 2)",
            "assert(a & 1 == 0)",
            "assert(f<int>() == 1)",
            "assert(ok)",
            "assert(== 1)",
            "assert(a == ",
        ] {
            assert_eq!(rewritten(source), source);
        }
    }
}
