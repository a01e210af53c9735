//! What rules and mutation see in a script. A command is a call.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use crate::lang::syntax::{
    Ancestor, Callee, Function, Grammar, Lexicon, MutationSite, Outline, descendants, parse,
    text_of, walk,
};
use crate::model::source::name_of;

/// Their first argument that is no option, number or assignment is a command.
#[rustfmt::skip]
const STARTERS: &[&str] = &[
    "builtin", "busybox", "command", "env", "exec", "nice", "nohup", "stdbuf", "sudo", "time", "timeout", "xargs",
];
/// They take code as a text.
const EVALUATORS: &[&str] = &["alias", "bash", "dash", "eval", "sh", "trap"];
/// As those of `find`, before a command.
const STARTING_OPTIONS: &[&str] = &["-exec", "-execdir", "-ok"];
/// Of the variables that are started as commands, and whose values then count.
const MAX_STARTED_VARIABLES: usize = 100;

/// An escaped character, or a command whose output is taken.
static SUBSTITUTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\.|`([^`]*)`|\$\(([^()]*)\)").expect("the pattern is a tested constant")
});
static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"'[^']*'|"[^"]*""#).expect("the pattern is a tested constant"));

pub struct ShellGrammar;

impl Grammar for ShellGrammar {
    fn parser(&self) -> tree_sitter::Language {
        tree_sitter_bash::LANGUAGE.into()
    }

    fn lexicon(&self) -> &'static Lexicon {
        &super::lexicon::LEXICON
    }

    fn outline(&self, source: &str, outline: &mut Outline) -> Option<()> {
        let tree = parse(source, self)?;
        let started: Vec<_> = descendants(tree.root_node())
            .filter(|node| node.kind() == "command_name")
            .filter_map(|name| text_of(name, source).trim_matches('"').strip_prefix('$'))
            .map(|variable| variable.trim_matches(['{', '}']))
            .take(MAX_STARTED_VARIABLES)
            .collect();
        walk(&tree, |Ancestor { node, .. }, above| {
            let field = |name| {
                node.child_by_field_name(name)
                    .map_or("", |child| text_of(child, source))
            };
            for name in constructs(node, field("name")) {
                outline.construct(node, name);
            }
            match node.kind() {
                "function_definition" => outline.define(node, Function::new("", field("name"))),
                "command" => read_command(node, source, outline),
                "test_command" if node.child(0).is_some_and(|first| first.kind() == "[") => {
                    outline.mention(node, "test", Callee::Library, true)
                }
                "word" => read_substitutions(node, source, outline),
                "heredoc_body"
                    if above
                        .last()
                        .is_some_and(|parent| expands(parent.node, source)) =>
                {
                    read_substitutions(node, source, outline)
                }
                "variable_assignment" if started.contains(&field("name")) => {
                    let first = field("value").split_whitespace().next().unwrap_or_default();
                    outline.mention(node, name_of(&unquoted(first)), Callee::Free, false);
                    if is_own_path(&unquoted(field("value"))) {
                        outline.construct(node, "recursion");
                    }
                }
                _ => {}
            }
        });
        Some(())
    }

    fn site(&self, node: Node, parent: Node) -> Option<MutationSite> {
        Some(match (node.kind(), parent.kind()) {
            ("number", _) => MutationSite::Number,
            ("string" | "raw_string", _) => MutationSite::Text,
            (
                "command",
                "program" | "do_group" | "compound_statement" | "case_item" | "else_clause",
            ) => MutationSite::Statement(":"),
            ("!", "negated_command" | "unary_expression") => MutationSite::Negation,
            _ if node.is_named() => return None,
            (_, "binary_expression") | ("&&" | "||", "list") => MutationSite::Binary,
            (_, "postfix_expression") => MutationSite::Step,
            _ => return None,
        })
    }

    fn string_syntax(&self) -> &'static str {
        r#"^["']|["']$|\\.|\$\(.*\)|`.*`|\$\{[^}]*\}|\$\w+|\$.|%[-+ #0-9.]*\w"#
    }
}

fn constructs(node: Node, name: &str) -> &'static [&'static str] {
    match (node.kind(), name) {
        ("for_statement" | "c_style_for_statement", _) => &["loop", "for"],
        ("while_statement", _) => &["loop", "while"],
        ("if_statement", _) => &["if"],
        ("case_statement", _) => &["switch"],
        ("array", _) => &["array"],
        ("command", "break") => &["break"],
        ("command", "continue") => &["continue"],
        _ => &[],
    }
}

/// `\sed`, `"sed"` and `s'e'd` are all `sed`.
fn unquoted(word: &str) -> String {
    word.replace(['\\', '"', '\''], "")
}

fn is_own_path(word: &str) -> bool {
    const SPELLINGS: &[&str] = &[
        "$0",
        "${0}",
        "$BASH_SOURCE",
        "${BASH_SOURCE}",
        "${BASH_SOURCE[0]}",
    ];
    let resolved = ["$(realpath ", "$(readlink -f "]
        .iter()
        .find_map(|call| word.strip_prefix(call)?.strip_suffix(')'));
    SPELLINGS.contains(&name_of(resolved.unwrap_or(word)))
}

fn read_command(command: Node, source: &str, outline: &mut Outline) {
    let mut cursor = command.walk();
    let arguments = command.children_by_field_name("argument", &mut cursor);
    let words = command
        .child_by_field_name("name")
        .into_iter()
        .chain(arguments);
    let (mut starts_next, mut is_code) = (true, false);
    // `exec bash "$0"` starts the script afresh, and never comes back.
    let returns = !text_of(command, source).starts_with("exec ");
    for (nth, word) in words
        .map(|word| unquoted(text_of(word, source)))
        .enumerate()
    {
        let is_name = !word.starts_with(['-', '{'])
            && !word.starts_with(|c: char| c.is_ascii_digit())
            && !word.contains('=');
        if (starts_next || is_code) && returns && is_own_path(&word) {
            outline.construct(command, "recursion");
        }
        if is_code {
            for name in commands_in(&word) {
                outline.mention(command, name, Callee::Free, false);
            }
        } else if starts_next && is_name {
            // Only a bare name, at the start, can be one of the script's functions.
            let callee = if nth == 0 && !word.contains('/') {
                Callee::Free
            } else {
                Callee::Library
            };
            let name = name_of(&word);
            outline.mention(command, name, callee, true);
            (starts_next, is_code) = (STARTERS.contains(&name), EVALUATORS.contains(&name));
        } else {
            // `command -v` only asks whether there is one.
            starts_next = (starts_next && word != "-v") || STARTING_OPTIONS.contains(&&*word);
        }
    }
}

/// Quoting any of its delimiter makes a here-document plain text.
fn expands(redirection: Node, source: &str) -> bool {
    let start = descendants(redirection).find(|node| node.kind() == "heredoc_start");
    start.is_some_and(|start| !text_of(start, source).contains(['\\', '"', '\'']))
}

/// The parser leaves some of those of a here-document, or of `${name:-word}`, as text.
fn read_substitutions(node: Node, source: &str, outline: &mut Outline) {
    for found in SUBSTITUTION.captures_iter(text_of(node, source)) {
        let code = found
            .get(1)
            .or(found.get(2))
            .map_or("", |code| code.as_str());
        for name in commands_in(&QUOTED.replace_all(code, "_")) {
            outline.mention(node, &unquoted(name), Callee::Free, false);
        }
    }
}

/// Whether a script may start or take in a file whose name it does not spell out.
pub fn computes_a_command(source: &str) -> bool {
    let Some(tree) = parse(source, &ShellGrammar) else {
        return true;
    };
    let is_computed = |node: Node| text_of(node, source).contains(['$', '`', '*', '?', '{']);
    descendants(tree.root_node()).any(|node| {
        let ("command", Some(name)) = (node.kind(), node.child_by_field_name("name")) else {
            return false;
        };
        let word = name_of(text_of(name, source));
        let starts = [STARTERS, EVALUATORS, &[".", "source"]]
            .iter()
            .any(|list| list.contains(&word));
        is_computed(if starts { node } else { name })
    })
}

/// The first word of each command of a text.
fn commands_in(code: &str) -> impl Iterator<Item = &str> {
    let commands = code.split(['|', ';', '&', '(', '`', '\n', '=']);
    commands
        .filter_map(|command| command.split_whitespace().next())
        .map(name_of)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::syntax::{Construct, Usage};

    fn uses(script: &str, construct: &str) -> bool {
        let usage = Usage::of(&[script], &ShellGrammar).unwrap();
        usage.first(&Construct::parse(construct).unwrap()).is_some()
    }

    #[test]
    fn a_command_is_found_however_it_is_started() {
        for script in [
            "cat f | sed 1d",
            "x=$(/usr/bin/sed 1d)",
            "echo \"`\\sed 1d`\"",
            "ls | xargs -n 1 sed 1d",
            "find . -exec sed 1d {} +",
            "LC_ALL=C timeout 5 env A=1 sed 1d",
            "eval 'cat f | sed 1d'",
            "cat <<E\n`\\sed 1d`\nE",
            "cat <<-E\n\t$(cat f | sed 1d)\n\tE",
            "echo ${x:-`sed 1d`}",
            "tool=sed; \"$tool\" 1d",
            "sed() { command sed \"$@\"; }",
        ] {
            assert!(uses(script, "sed()"), "{script}");
        }
    }

    #[test]
    fn a_word_that_starts_nothing_is_no_command() {
        for script in [
            "echo sed # sed",
            "grep sed f",
            "sed=1; echo $sed",
            "sed() { :; }; sed",
            "xargs echo sed",
            "cat <<'E'\n`sed 1d`\nE",
            "cat <<E\n\\`sed\\` $(echo 'a; sed')\nE",
            "cat <<E\nsed\nE",
        ] {
            assert!(!uses(script, "sed()"), "{script}");
        }
    }

    #[test]
    fn a_script_that_starts_itself_is_recursive() {
        for (script, is_recursive) in [
            ("[ -d \"$f\" ] && \"$0\" \"$f\"", true),
            ("bash \"${BASH_SOURCE[0]}\" d", true),
            ("find . -exec ./$0 {} +", true),
            ("me=$(realpath \"$0\"); \"$me\" d", true),
            ("echo usage: $0", false),
            ("exec bash \"$0\"", false),
        ] {
            assert_eq!(uses(script, "recursion"), is_recursive, "{script}");
        }
    }

    #[test]
    fn a_hash_within_a_word_starts_no_comment() {
        let tokens = ShellGrammar.tokens("echo $# ${#a} ${a##b} 'x\\' end # gone");
        assert_eq!(tokens.last().unwrap().text, "end");
    }
}
