//! Reads the statements that print as text around values, and writes them back reworded.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::{blanks, edit, named_children, places};
use crate::lang::c::CGrammar;
use crate::lang::repair::{NumberFormat, Print, Rewording};
use crate::lang::syntax::{Ancestor, Edit, descendants, parse, text_of, walk};

pub static CONVERSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%([-+ #0]*[0-9]*(?:\.[0-9]*)?)([hlLzjt]*[a-zA-Z%])")
        .expect("the pattern is a tested constant")
});

/// Any printing statement, as the `printf` that it amounts to.
struct PrintCall {
    range: Range<usize>,
    /// Where its format lies, if it is a `printf` already.
    literal: Option<Range<usize>>,
    pieces: Vec<String>,
    conversions: Vec<String>,
    /// With a comma before each.
    values: String,
    is_in_block: bool,
    /// The condition under which its loop has another turn to go.
    goes_on: Option<String>,
}

fn statements(source: &str) -> Vec<PrintCall> {
    let mut statements = Vec::new();
    if let Some(tree) = parse(source, &CGrammar) {
        walk(&tree, |here, above| {
            if here.node.kind() == "expression_statement" {
                statements.extend(statement(here.node, above, source));
            }
        });
    }
    statements
}

fn statement(node: Node, above: &[Ancestor], source: &str) -> Option<PrintCall> {
    let call = node
        .named_child(0)
        .filter(|call| call.kind() == "call_expression")?;
    let function = text_of(call.child_by_field_name("function")?, source);
    let arguments = named_children(call.child_by_field_name("arguments")?);
    let (&first, rest) = arguments.split_first()?;
    let written = text_of(first, source);
    let inside = || {
        written
            .get(1..written.len().saturating_sub(1))
            .unwrap_or_default()
    };
    let (format, values) = match (function, first.kind()) {
        ("printf", "string_literal") => (inside().to_owned(), rest),
        ("puts", "string_literal") => (inside().replace('%', "%%") + "\\n", rest),
        ("putchar", "char_literal") => (inside().replace('%', "%%"), rest),
        ("puts", _) => ("%s\\n".to_owned(), &arguments[..]),
        ("putchar", _) => ("%c".to_owned(), &arguments[..]),
        _ => return None,
    };
    let (mut pieces, mut conversions, mut piece, mut at) =
        (Vec::new(), Vec::new(), String::new(), 0);
    for conversion in CONVERSION.find_iter(&format) {
        piece += &unescaped(&format[at..conversion.start()])?;
        at = conversion.end();
        if conversion.as_str() == "%%" {
            piece.push('%');
        } else {
            pieces.push(std::mem::take(&mut piece));
            conversions.push(conversion.as_str().to_owned());
        }
    }
    pieces.push(piece + unescaped(&format[at..])?.as_str());
    let is_loop = |node: &Node| matches!(node.kind(), "for_statement" | "while_statement");
    let enclosing = above
        .iter()
        .rev()
        .map(|ancestor| ancestor.node)
        .find(is_loop);
    Some(PrintCall {
        range: node.byte_range(),
        literal: (function == "printf").then(|| first.byte_range()),
        pieces,
        conversions,
        values: values
            .iter()
            .map(|value| format!(", {}", text_of(*value, source)))
            .collect(),
        is_in_block: above.last()?.node.kind() == "compound_statement",
        goes_on: enclosing.and_then(|enclosing| next_condition(enclosing, node, source)),
    })
}

/// A loop's condition as its counter's next step will leave it.
fn next_condition(enclosing: Node, print: Node, source: &str) -> Option<String> {
    let mut condition = enclosing.child_by_field_name("condition")?;
    if condition.kind() == "parenthesized_expression" {
        condition = condition.named_child(0)?;
    }
    let is_tested = |name: &str| descendants(condition).any(|leaf| text_of(leaf, source) == name);
    let later = descendants(enclosing.child_by_field_name("body")?)
        .filter(|node| node.start_byte() >= print.end_byte());
    let head = enclosing
        .child_by_field_name("update")
        .into_iter()
        .flat_map(descendants);
    let step = head.chain(later).find_map(|node| {
        let counter = match node.kind() {
            "update_expression" => node.child_by_field_name("argument")?,
            "assignment_expression" => node.child_by_field_name("left")?,
            _ => return None,
        };
        let counter = text_of(counter, source);
        is_tested(counter).then(|| {
            (
                counter,
                if text_of(node, source).contains('-') {
                    '-'
                } else {
                    '+'
                },
            )
        })
    });
    let mut next = String::new();
    let mut at = condition.start_byte();
    for leaf in descendants(condition).filter(|leaf| leaf.kind() == "identifier") {
        if let Some((counter, sign)) = step.filter(|(counter, _)| *counter == text_of(leaf, source))
        {
            next += &format!("{}({counter} {sign} 1)", &source[at..leaf.start_byte()]);
            at = leaf.end_byte();
        }
    }
    next += &source[at..condition.end_byte()];
    Some(next)
        .filter(|next| !next.contains(['\n', '/']) && !next.contains("++") && !next.contains("--"))
}

/// `None` for an escape that is rarely meant as text.
fn unescaped(written: &str) -> Option<String> {
    let mut text = String::new();
    let mut chars = written.chars();
    while let Some(c) = chars.next() {
        text.push(match c {
            '\\' => match chars.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'b' => '\u{8}',
                plain @ ('\\' | '"' | '\'') => plain,
                _ => return None,
            },
            plain => plain,
        });
    }
    Some(text)
}

fn escaped(text: &str) -> String {
    let escapes = [
        ("\\", "\\\\"),
        ("\"", "\\\""),
        ("\n", "\\n"),
        ("\t", "\\t"),
        ("\r", "\\r"),
        ("\u{8}", "\\b"),
        ("%", "%%"),
    ];
    let mut written = text.to_owned();
    for (plain, escape) in escapes {
        written = written.replace(plain, escape);
    }
    written
}

pub fn find(source: &str) -> Vec<Print> {
    let places = places::find(source);
    let mut prints = Vec::new();
    for PrintCall { range, pieces, .. } in statements(source) {
        if let Ok(place) = places.binary_search_by_key(&range.start, |place| place.range.start) {
            prints.push(Print { place, pieces });
        }
    }
    prints
}

fn reformatted(conversion: &str, format: NumberFormat) -> Option<String> {
    let kind = CONVERSION.captures(conversion)?.get(2)?.as_str();
    let is_real = kind.ends_with(['f', 'g', 'e']);
    match format {
        NumberFormat::Same => Some(conversion.to_owned()),
        NumberFormat::Bare => Some(format!("%{kind}")),
        NumberFormat::Zeros(width) if kind.ends_with(['d', 'i', 'u']) => {
            Some(format!("%0{width}{kind}"))
        }
        NumberFormat::Decimals(count) if is_real => Some(format!("%.{count}f")),
        _ => None,
    }
}

pub fn reworded(source: &str, print: &Print, rewording: &Rewording) -> Option<Edit> {
    let range = places::find(source).get(print.place)?.range.clone();
    let statement = statements(source)
        .into_iter()
        .find(|statement| statement.range == range)?;
    written(&statement, rewording)
}

/// Each statement that ends on a separator, with that printed only after a blank test.
pub fn with_guarded_separator(source: &str) -> Vec<Edit> {
    let guarded = |mut statement: PrintCall| {
        statement.goes_on = Some(blanks::TEST.to_owned());
        if !statement.pieces.last()?.ends_with(char::is_whitespace) {
            return None;
        }
        let rewording = Rewording {
            separates: true,
            ..Rewording::of(&statement.pieces)
        };
        written(&statement, &rewording)
    };
    statements(source).into_iter().filter_map(guarded).collect()
}

fn written(statement: &PrintCall, rewording: &Rewording) -> Option<Edit> {
    let range = statement.range.clone();
    let nothing = if statement.is_in_block { "" } else { "{}" };
    if rewording.is_dropped {
        return Some(edit(range, nothing));
    }
    let mut format = String::new();
    for ((piece, conversion), wanted) in rewording
        .pieces
        .iter()
        .zip(&statement.conversions)
        .zip(&rewording.formats)
    {
        format += &escaped(piece);
        format += &reformatted(conversion, *wanted)?;
    }
    let (kept, last) = rewording.ending();
    format += &escaped(kept);
    let last = escaped(last);
    let call = |format: &str| format!("printf(\"{format}\"{});", statement.values);
    if rewording.separates {
        let separator = format!("if ({}) printf(\"{last}\");", statement.goes_on.as_ref()?);
        let both = if format.is_empty() {
            separator
        } else {
            format!("{} {separator}", call(&format))
        };
        return Some(edit(
            range,
            if statement.is_in_block {
                both
            } else {
                format!("{{ {both} }}")
            },
        ));
    }
    format += &last;
    Some(match &statement.literal {
        _ if format.is_empty() => edit(range, nothing),
        Some(literal) => edit(literal.clone(), format!("\"{format}\"")),
        None => edit(range, call(&format)),
    })
}

pub fn with_final_newline(source: &str) -> Option<Edit> {
    let tree = parse(source, &CGrammar)?;
    let is_main = |function: &Node| {
        let name = function
            .child_by_field_name("declarator")
            .and_then(|head| head.child_by_field_name("declarator"));
        function.kind() == "function_definition"
            && name.is_some_and(|name| text_of(name, source) == "main")
    };
    let body = named_children(tree.root_node())
        .into_iter()
        .find(is_main)?
        .child_by_field_name("body")?;
    let last = *named_children(body).last()?;
    Some(if last.kind() == "return_statement" {
        edit(last.start_byte()..last.start_byte(), "printf(\"\\n\"); ")
    } else {
        edit(last.end_byte()..last.end_byte(), " printf(\"\\n\");")
    })
}
