//! Checks that given code is unchanged, token for token, and what fills its holes.

use similar::DiffTag;

use super::Ledger;
use crate::lang::syntax::{Grammar, Preprocessed, Token, TokenKind};
use crate::model::outcome::{Diff, Fact, Finding, Span, Status};
use crate::spec::{Check, Given, Hole};
use crate::text::diff::diff;

/// Tokens shown on each side of a change, and the most shown of the change itself.
const CONTEXT: usize = 5;
const SHOWN: usize = 25;

struct LexedFile<'a> {
    name: &'a str,
    tokens: Vec<Token>,
}

pub fn judge(
    check: &Check,
    given: &Given,
    code: &[(String, String)],
    preprocessed: Option<&dyn Preprocessed>,
    grammar: &dyn Grammar,
    ledger: &mut Ledger,
) {
    let counts = |token: &Token| given.only || !token.in_directive;
    let files = code
        .iter()
        .take(if given.only { 1 } else { usize::MAX })
        .map(|(name, text)| {
            let mut tokens = grammar.tokens(text);
            if !given.only
                && let Some(preprocessed) = preprocessed
            {
                tokens = preprocessed.live_tokens(name, tokens);
            }
            LexedFile {
                name,
                tokens: tokens.into_iter().filter(counts).collect(),
            }
        });
    let files: Vec<LexedFile> = files.collect();
    let Some(main) = files.first() else { return };

    let mut expected: Vec<&Token> = given.tokens.iter().filter(|token| counts(token)).collect();
    for hole in &given.holes {
        fill_hole(hole, &mut expected, main, grammar, ledger);
    }
    let wanted = if given.only {
        vec![&expected[..]]
    } else {
        items(&expected)
    };
    let own: Vec<Vec<&Token>> = files
        .iter()
        .map(|file| file.tokens.iter().collect())
        .collect();
    let found = files.iter().zip(&own).flat_map(|(file, tokens)| {
        if given.only {
            vec![&tokens[..]]
        } else {
            items(tokens)
        }
        .into_iter()
        .map(|item| (file.name, item))
    });
    let found: Vec<(&str, &[&Token])> = found.collect();

    for item in wanted {
        let objection = match found.iter().find(|(_, own)| texts(own) == texts(item)) {
            None => Some(describe_change(item, &found)),
            Some((file, own)) => own.iter().find_map(|word| {
                let is_redefined = preprocessed?.redefines(file, word, &given.tokens);
                is_redefined.then(|| {
                    Fact::GivenRedefined {
                        name: word.text.to_owned(),
                    }
                    .at(file, Some(word.line))
                })
            }),
        };
        if let Some(objection) = objection {
            ledger.conclude(check, Status::Failed, objection);
        }
    }
}

fn texts<'a>(tokens: &[&'a Token]) -> Vec<&'a str> {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

/// The declarations and functions at the top level.
fn items<'a, 't>(tokens: &'a [&'t Token]) -> Vec<&'a [&'t Token]> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, token) in tokens.iter().enumerate() {
        if depth == 0 && token.ends_blocks && start < at {
            items.push(&tokens[start..at]);
            start = at;
        }
        match &*token.text {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && matches!(&*token.text, ";" | "}") {
            items.push(&tokens[start..=at]);
            start = at + 1;
        }
    }
    items.extend(tokens.get(start..).filter(|rest| !rest.is_empty()));
    items
}

/// Judges the type that the student wrote in a hole, and puts it in `expected`. The hole is found
/// by the token that follows it, so a change elsewhere does not cost it its points.
fn fill_hole<'a>(
    hole: &Hole,
    expected: &mut Vec<&'a Token>,
    file: &'a LexedFile,
    grammar: &dyn Grammar,
    ledger: &mut Ledger,
) {
    let mark = format!("{{{{{}}}}}", hole.check.id);
    let Some(at) = expected.iter().position(|token| token.text == mark) else {
        return;
    };
    let anchor = expected.get(at + 1).map_or("", |token| &token.text);
    let earlier = expected[..at]
        .iter()
        .filter(|token| token.text == anchor)
        .count();
    let end = file
        .tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.text == anchor)
        .nth(earlier)
        .map_or(0, |(end, _)| end);
    let lead = at
        .checked_sub(1)
        .map_or("", |before| &expected[before].text);
    let is_of_type = |token: &&Token| {
        token.text != lead
            && !token.in_directive
            && (token.kind == TokenKind::Word || ["*", "&", "<", ">", "::"].contains(&&*token.text))
    };
    let length = file.tokens[..end]
        .iter()
        .rev()
        .take_while(is_of_type)
        .count();
    let written: Vec<&Token> = file.tokens[end - length..end].iter().collect();

    let spelling = texts(&written).join(" ");
    let canonical = grammar.canonical_type(&spelling);
    if !hole
        .types
        .iter()
        .any(|accepted| grammar.canonical_type(accepted) == canonical)
    {
        let finding = match written.first() {
            Some(first) => Fact::HoleWrongType {
                found: spelling.to_owned(),
            }
            .at(file.name, Some(first.line)),
            None => Fact::HoleNotFound.into(),
        };
        ledger.conclude(&hole.check, Status::Failed, finding);
    }
    expected.splice(at..=at, written);
}

fn describe_change(item: &[&Token], found: &[(&str, &[&Token])]) -> Finding {
    let given = texts(item);
    // The student's version is the one of the same name: what precedes the first bracket.
    let name = |texts: &[&str]| {
        texts
            .iter()
            .take_while(|text| !matches!(**text, "(" | "{" | "="))
            .last()
            .map(|name| (*name).to_owned())
    };
    let namesakes = found.iter().filter(|(_, own)| {
        found.len() == 1 || (name(&texts(own)) == name(&given) && texts(own).last() == given.last())
    });
    let Some((file, own)) = namesakes.min_by_key(|(_, own)| own.len().abs_diff(item.len())) else {
        return Fact::GivenMissing {
            code: given[..given.len().min(SHOWN)].join(" ").to_owned(),
        }
        .into();
    };
    let written = texts(&own[..own.len().min(2 * given.len() + SHOWN)]);
    let ops = diff(&given, &written);
    let (old, new) = ops
        .iter()
        .find(|op| op.tag() != DiffTag::Equal)
        .map(|op| (op.old_range(), op.new_range()))
        .unwrap_or_default();
    let side = |texts: &[&str], changed: &std::ops::Range<usize>| {
        let mut spans = Vec::new();
        let end = (changed.end + CONTEXT).min(changed.start + SHOWN);
        for (at, text) in texts
            .iter()
            .enumerate()
            .take(end)
            .skip(changed.start.saturating_sub(CONTEXT))
        {
            let gap = if spans.is_empty() { "" } else { " " };
            Span::push(&mut spans, gap, changed.contains(&at) && at > changed.start);
            Span::push(&mut spans, text, changed.contains(&at));
        }
        spans
    };
    let line = own.get(new.start).or(own.last()).map(|token| token.line);
    Fact::GivenChanged
        .at(file, line)
        .with_diff(Diff::new(side(&given, &old), side(&written, &new)))
}
