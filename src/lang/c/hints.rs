//! Raises the causes that a symptom of the runs and a construct of the source point to together.

use std::collections::HashSet;

use tree_sitter::Node;

use super::CGrammar;
use super::project::Project;
use crate::lang::syntax::{
    Grammar, Token, TokenKind, descendants, find_sequence, line_of, parse, text_of,
};
use crate::lang::{Symptoms, diagnostics};
use crate::model::outcome::{Cause, Fact, Finding};

pub fn find(project: &Project, symptoms: &Symptoms) -> Vec<Finding> {
    let mut hints: Vec<Finding> = Vec::new();
    if !symptoms.has_failure {
        return hints;
    }
    if symptoms.rand_without_srand {
        hints.push(Fact::from(Cause::RandWithoutSrand).into());
    }
    if symptoms.wrong_output || symptoms.died {
        hints.extend(unset_variable(project));
    }
    for (file, text) in &project.code {
        let mut hint = |fact: Fact, line: Option<u32>| {
            if line.is_some() && !hints.iter().any(|known| known.fact == fact) {
                hints.push(fact.at(file, line));
            }
        };
        let tokens = CGrammar.tokens(text);
        if symptoms.wants_input {
            let ends_in_space = |format: &str| format.ends_with("\\n") || format.ends_with(' ');
            hint(
                Cause::ScanfTrailingSpace.into(),
                scanf_where(&tokens, ends_in_space),
            );
        }
        if symptoms.wrong_output && (symptoms.repeated_itself || symptoms.skipped_a_read) {
            hint(
                Cause::ScanfReadsNewline.into(),
                scanf_where(&tokens, |format| format == "%c"),
            );
        }
        if symptoms.wrong_output && symptoms.repeated_itself {
            hint(Cause::GetcharReadsNewline.into(), lone_getchar(&tokens));
        }
        if symptoms.wrong_output && symptoms.printed_zero {
            hint(Cause::IntegerDivision.into(), integer_division(text));
        }
        if let Some(input) = &symptoms.loops_after {
            let reads_number =
                |format: &str| format.trim_end().ends_with(['d', 'i', 'u', 'f', 'g']);
            hint(
                Cause::UnreadInput.about(input, ""),
                scanf_where(&tokens, reads_number),
            );
        }
        hint(
            Cause::MissingAmpersand.into(),
            missing_ampersand(&project.warnings, file, &tokens),
        );
    }
    hints
}

/// Compilers follow a value's path only when they optimise, so this takes a compilation of its own.
fn unset_variable(project: &Project) -> Option<Finding> {
    let extra = ["-O1", "-Wno-error", "-Wno-all", "-Wuninitialized", "-S"];
    let (main, _) = project.code.first()?;
    let (_, said) = project
        .compile(&project.folder, main, None, &extra)
        .ok()?
        .ok()?;
    super::wording::unset_variable(&said)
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
    let call = calls.next()?;
    (calls.next().is_none() && find_sequence(tokens, &["'\\n'"]).is_none()).then_some(call.line)
}

/// The compiler knows the types: it warns that `scanf` wanted a pointer and got something else.
fn missing_ampersand(warnings: &str, file: &str, tokens: &[Token]) -> Option<u32> {
    let calls = tokens.iter().filter(|token| token.text.contains("scanf"));
    let lines: HashSet<_> = calls.map(|call| call.line).collect();
    warnings
        .lines()
        .filter_map(diagnostics::place)
        .find_map(|(name, line, text)| {
            let (wanted, given) = text.rsplit_once("has type")?;
            let lacks_pointer = wanted.contains("*'") && !given.contains('*');
            (lacks_pointer && name == file && lines.contains(&line)).then_some(line)
        })
}

/// A division of one integer by another, in a statement that prints or that holds a float.
fn integer_division(source: &str) -> Option<u32> {
    let tree = parse(source, &CGrammar)?;
    let floats = float_variables(tree.root_node(), source);
    let (mut float_places, mut print_places) = (Vec::new(), Vec::new());
    for leaf in descendants(tree.root_node()).filter(|node| node.child_count() == 0) {
        let text = text_of(leaf, source);
        let is_decimal = leaf.kind() == "number_literal" && text.contains('.');
        if is_decimal || floats.contains(text) || matches!(text, "float" | "double") {
            float_places.push(leaf.start_byte());
        } else if text == "printf" {
            print_places.push(leaf.start_byte());
        }
    }
    let holds = |node: Node, places: &[usize]| {
        let first = places.partition_point(|&at| at < node.start_byte());
        places.get(first).is_some_and(|&at| at < node.end_byte())
    };
    let mut result_ends = 0;
    for node in descendants(tree.root_node()) {
        match node.kind() {
            "expression_statement" | "declaration" | "return_statement"
                if holds(node, &float_places) || holds(node, &print_places) =>
            {
                result_ends = node.end_byte();
            }
            "binary_expression" if node.start_byte() < result_ends => {
                let operator = node.child_by_field_name("operator");
                if operator.is_some_and(|operator| operator.kind() == "/")
                    && !holds(node, &float_places)
                {
                    return Some(line_of(node));
                }
            }
            _ => {}
        }
    }
    None
}

fn float_variables<'s>(root: Node, source: &'s str) -> HashSet<&'s str> {
    let mut floats = HashSet::new();
    for declaration in descendants(root) {
        let written = declaration
            .child_by_field_name("type")
            .filter(|kind| kind.child_count() <= 2);
        let written = written.map_or("", |kind| text_of(kind, source));
        if !written.ends_with("float") && !written.ends_with("double") {
            continue;
        }
        for declarator in declaration.children_by_field_name("declarator", &mut declaration.walk())
        {
            let name = descendants(declarator)
                .take(10)
                .find(|node| node.kind() == "identifier");
            floats.extend(name.map(|name| text_of(name, source)));
        }
    }
    floats
}
