//! Recognises the classic mistakes. Each needs its sign in the runs and its cause in the source.

use std::collections::HashSet;

use tree_sitter::Node;

use super::trial::{Signs, Trial};
use crate::dialogue::{as_seen, numbers};
use crate::outcome::{Fact, Finding, Kind};
use crate::run::Record;
use crate::syntax::{
    Language, Token, TokenKind, descendants, find_sequence, line_of, parse, text_of, tokens,
};

/// Takes from a run that went wrong the signs that hints rest on.
pub fn look_for_signs(signs: &mut Signs, record: &Record) {
    for turn in record
        .turns
        .iter()
        .take(5)
        .chain(record.turns.last())
        .filter(|turn| turn.output.len() < 20_000)
    {
        let output = as_seen(&turn.output);
        // The last thing said before waiting, said twice in one turn.
        let prompt = output
            .trim_end()
            .rsplit(['\n'])
            .next()
            .unwrap_or_default()
            .trim();
        let opening = record.turns[0]
            .output
            .trim_end()
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .trim();
        signs.repeated_itself |= turn.input.is_some()
            && [prompt, opening]
                .iter()
                .any(|line| line.len() > 1 && output.matches(line).count() > 1);
        signs.printed_zero |= numbers(&output).iter().any(|number| {
            number.value == 0.0 || (number.step < 1.0 && number.value.fract() == 0.0)
        });
    }
}

pub fn find(trial: &Trial) -> Vec<Finding> {
    let has = |kinds: &[Kind]| {
        trial
            .ledger
            .findings()
            .any(|finding| kinds.contains(&finding.kind))
    };
    let (signs, wrong) = (&trial.signs, has(&[Kind::WrongOutput, Kind::EndedEarly]));
    let skipped_a_read = trial
        .ledger
        .findings()
        .any(|finding| matches!(finding.fact, Fact::EndedEarly { turn: 1.. }));
    let language = trial.setting.exercise.language();
    let mut hints: Vec<Finding> = Vec::new();
    if signs.rand_without_srand
        && trial.ledger.has_failure()
        && trial
            .setting
            .exercise
            .scenarios
            .iter()
            .any(|scenario| scenario.rand.is_empty())
    {
        hints.push(Fact::HintSrand.into());
    }
    if !trial.setting.fail_fast
        && (wrong
            || has(&[
                Kind::Crash,
                Kind::MemoryError,
                Kind::TimeLimit,
                Kind::OutputLimit,
            ]))
    {
        hints.extend(trial.build.unset_variable());
    }
    for (file, text) in trial.build.code() {
        let mut hint = |fact: Fact, line: Option<u32>| {
            if line.is_some() && !hints.iter().any(|known| known.fact == fact) {
                hints.push(fact.at(&file, line));
            }
        };
        match language {
            Some(Language::Rust) if signs.waited_without_prompt => hint(
                Fact::HintFlush,
                unflushed_prompt(&tokens(&text, Language::Rust)),
            ),
            Some(Language::C) if trial.ledger.has_failure() => {
                let tokens = tokens(&text, Language::C);
                if has(&[Kind::WantsInput]) {
                    hint(
                        Fact::HintScanfTrailing,
                        scanf_where(&tokens, |format| {
                            format.ends_with("\\n") || format.ends_with(' ')
                        }),
                    );
                }
                if wrong && (signs.repeated_itself || skipped_a_read) {
                    hint(
                        Fact::HintScanfNewline,
                        scanf_where(&tokens, |format| format == "%c"),
                    );
                }
                if wrong && signs.repeated_itself {
                    hint(Fact::HintGetcharNewline, lone_getchar(&tokens));
                }
                if wrong && signs.printed_zero {
                    hint(Fact::HintIntegerDivision, integer_division(&text));
                }
                hint(
                    Fact::HintAmpersand,
                    missing_ampersand(trial, &file, &tokens),
                );
            }
            _ => {}
        }
    }
    hints
}

fn scanf_where(tokens: &[Token], is_suspect: impl Fn(&str) -> bool) -> Option<u32> {
    let calls = tokens.windows(3).filter(|call| {
        matches!(&*call[0].text, "scanf" | "scanf_s") && call[2].kind == TokenKind::Quoted
    });
    calls
        .filter(|call| is_suspect(call[2].text.trim_matches('"')))
        .map(|call| call[0].line)
        .next()
}

/// With a second call, or a test for it, the student has thought of the newline.
fn lone_getchar(tokens: &[Token]) -> Option<u32> {
    let mut calls = tokens.iter().filter(|token| token.text == "getchar");
    calls
        .next()
        .filter(|_| calls.next().is_none() && find_sequence(tokens, &["'\\n'"]).is_none())
        .map(|call| call.line)
}

/// The compiler knows the types: it warns that `scanf` wanted a pointer and got something else.
fn missing_ampersand(trial: &Trial, file: &str, tokens: &[Token]) -> Option<u32> {
    let lacks_pointer = |warning: &&Finding| {
        let Fact::CompilerWarning { text } = &warning.fact else {
            return false;
        };
        text.rsplit_once("has type")
            .is_some_and(|(wanted, given)| wanted.contains("*'") && !given.contains('*'))
    };
    let lines = trial
        .build
        .findings
        .iter()
        .filter(|warning| warning.file.as_deref() == Some(file))
        .filter(lacks_pointer);
    lines.filter_map(|warning| warning.line).find(|&line| {
        tokens
            .iter()
            .any(|token| token.line == line && token.text.contains("scanf"))
    })
}

/// A `print!` that leaves its line open, with a read before any flush or line end.
fn unflushed_prompt(tokens: &[Token]) -> Option<u32> {
    let is_read = |word: &str| word.starts_with("read") || matches!(word, "stdin" | "lines");
    let functions = tokens.split(|token| token.text == "fn").skip(1);
    let reads_at_once = |body: &&[Token]| {
        body.iter()
            .skip(1)
            .take_while(|token| token.text != "flush")
            .any(|token| is_read(&token.text))
    };
    let readers: HashSet<&str> = functions
        .filter(reads_at_once)
        .filter_map(|body| Some(&*body.first()?.text))
        .collect();
    tokens.iter().enumerate().find_map(|(at, token)| {
        let format = tokens.get(at + 3).filter(|_| token.text == "print")?;
        let mut following = tokens[at + 3..]
            .iter()
            .take(200)
            .take_while(|next| !matches!(&*next.text, "flush" | "println" | "print" | "fn"));
        let reads = following.any(|next| is_read(&next.text) || readers.contains(&*next.text));
        (reads && !format.text.ends_with("\\n\"")).then_some(token.line)
    })
}

/// A division of one integer variable by an integer, whose result is stored, printed or converted.
fn integer_division(source: &str) -> Option<u32> {
    let tree = parse(source, Language::C)?;
    let mut floats = HashSet::new();
    for declaration in descendants(tree.root_node()) {
        if declaration.child_by_field_name("type").is_some_and(|kind| {
            ["float", "double"]
                .iter()
                .any(|word| text_of(kind, source).contains(word))
        }) {
            let mut cursor = declaration.walk();
            let declarators = declaration.children_by_field_name("declarator", &mut cursor);
            floats.extend(
                declarators
                    .filter_map(|declarator| {
                        descendants(declarator).find(|node| node.kind() == "identifier")
                    })
                    .map(|name| text_of(name, source)),
            );
        }
    }
    let is_float = |node: Node| {
        let text = text_of(node, source);
        floats.contains(text)
            || matches!(text, "float" | "double")
            || (node.kind() == "number_literal" && text.contains('.'))
    };
    let is_division = |node: &Node| {
        node.child_by_field_name("operator")
            .is_some_and(|operator| operator.kind() == "/")
    };
    let feeds_a_result = |division: &Node| {
        let mut above = std::iter::successors(division.parent(), Node::parent);
        let statement =
            above.find(|node| node.kind().ends_with("statement") || node.kind() == "declaration");
        statement.is_some_and(|statement| {
            matches!(
                statement.kind(),
                "expression_statement" | "declaration" | "return_statement"
            ) && descendants(statement)
                .any(|node| is_float(node) || text_of(node, source) == "printf")
        })
    };
    let mut divisions = descendants(tree.root_node()).filter(is_division).take(200);
    divisions
        .find(|division| !descendants(*division).any(is_float) && feeds_a_result(division))
        .map(line_of)
}
