//! The edits that would mend a suspected cause in C or C++. Trying them shows whether it is the cause.

use regex::Regex;
use tree_sitter::Node;

use super::edit;
use super::first_values::sizes_an_array;
use super::prints::CONVERSION;
use super::slips::{classic, scalars};
use crate::lang::c::CGrammar;
use crate::lang::repair::loops::names_in;
use crate::lang::repair::{Mend, Suspect};
use crate::lang::syntax::{Edit, descendants, line_of, parse, text_of};
use crate::model::outcome::Cause;

/// The likeliest first. None for a cause that no small edit could put to the test.
pub fn find(source: &str, suspect: &Suspect) -> Vec<Mend> {
    let on_line = |pattern: &str, with: &str| replaced(source, Some(suspect.line), pattern, with);
    let anywhere = |pattern: &str, with: &str| replaced(source, None, pattern, with);
    let harmless = |edits| vec![Mend::harmless(edits)];
    let lacks_ampersand = || {
        let cause = Cause::MissingAmpersand;
        !slips_for(source, &Suspect { cause, ..*suspect }).is_empty()
    };
    let mut mends = match suspect.cause {
        Cause::ReadBeforeSet if is_a_size(source, suspect.name) || lacks_ampersand() => Vec::new(),
        Cause::ReadBeforeSet => [" = 0", " = 1"]
            .map(|value| Mend::harmless(initialised(source, Some(suspect.name), value)))
            .into(),
        Cause::MissingAmpersand => harmless(slips_for(source, suspect).concat()),
        Cause::ScanfTrailingSpace => {
            harmless(anywhere(r#"(scanf\w* *\( *"[^"]*?)(?:\\n| )+""#, "$1\""))
        }
        Cause::LocalAddress => harmless(made_static(source, suspect.line)),
        Cause::SignedOverflow => harmless(widened(source)),
        cause => {
            let alternatives = match cause {
                Cause::ScanfReadsNewline => vec![anywhere(r#"(scanf\w* *\( *")%c"#, "$1 %c")],
                Cause::GetcharReadsNewline => {
                    let skipping = "({ int c_; do c_ = getchar(); while (c_ == '\\n'); c_; })";
                    vec![on_line(r"getchar *\( *\)", skipping)]
                }
                Cause::StringForCharacter => vec![on_line(r#"([=!]= *)"(.|\\.)""#, "$1'$2'")],
                Cause::ComparisonAsStatement => vec![on_line(r"^([^(=]*)==", "$1=")],
                Cause::FormatMismatch => {
                    let written = regex::escape(suspect.name);
                    let (flags, _) = suspect
                        .name
                        .split_at(suspect.name.find(char::is_alphabetic).unwrap_or(0));
                    let formats = conversions_for(suspect.other).iter();
                    formats
                        .map(|format| on_line(&written, &format!("{flags}{format}")))
                        .collect()
                }
                Cause::FormatExtraValue => ["%d", "%s"]
                    .map(|format| on_line(r#"(\\n)?" *,"#, &format!("{format}$1\",")))
                    .into(),
                Cause::FormatLacksValue => recent_variables(source, suspect.line)
                    .map(|name| on_line(r"\) *;", &format!(", {name});")))
                    .collect(),
                Cause::MissingReturn => {
                    let line = suspect.line.saturating_sub(1);
                    let call = replaced(
                        source,
                        Some(line),
                        r"^(\s*(?:else\s+)?)(\w+ *\(.*\);)",
                        "${1}return $2",
                    );
                    let values = recent_variables(source, suspect.line).chain(["0".to_owned()]);
                    let returns =
                        values.map(|value| on_line(r"\}\s*$", &format!("return {value}; }}")));
                    std::iter::once(call).chain(returns).collect()
                }
                _ => slips_for(source, suspect),
            };
            alternatives.into_iter().map(Mend::tentative).collect()
        }
    };
    mends.retain(|mend| !mend.edits.is_empty());
    mends
}

fn is_a_size(source: &str, name: &str) -> bool {
    parse(source, &CGrammar).is_some_and(|tree| {
        let mut bodies =
            descendants(tree.root_node()).filter(|node| node.kind() == "function_definition");
        bodies.any(|function| sizes_an_array(function, name, source))
    })
}

/// The classic slips of this cause on its line.
fn slips_for(source: &str, suspect: &Suspect) -> Vec<Vec<Edit>> {
    let is_on_line =
        |edit: &Edit| source[..edit.range.start].matches('\n').count() + 1 == suspect.line as usize;
    let slips = classic(source).into_iter();
    let own =
        slips.filter(|slip| slip.cause == Some(suspect.cause) && slip.edits.iter().any(is_on_line));
    own.map(|slip| slip.edits).collect()
}

/// The first match on one line, or on each.
fn replaced(source: &str, line: Option<u32>, pattern: &str, with: &str) -> Vec<Edit> {
    let (mut edits, mut start) = (Vec::new(), 0);
    let Ok(pattern) = Regex::new(pattern) else {
        return edits;
    };
    for (text, number) in source.split_inclusive('\n').zip(1..) {
        if line.is_none_or(|line| line == number)
            && let Some(found) = pattern.captures(text.trim_end())
        {
            let (range, mut replacement) =
                (found.get(0).map_or(0..0, |all| all.range()), String::new());
            found.expand(with, &mut replacement);
            edits.push(edit(start + range.start..start + range.end, replacement));
        }
        start += text.len();
    }
    edits
}

/// By the compiler's name for the value's type.
fn conversions_for(kind: &str) -> &'static [&'static str] {
    let is_pointer = kind.contains(['*', '[']);
    match kind {
        _ if kind.contains("char") && is_pointer => &["s", "c"],
        _ if kind.contains("double") && is_pointer => &["lf"],
        _ if kind.contains("double") || kind.contains("float") => &["f", "g", ".0f"],
        _ if kind.contains("long") || kind.contains("size_t") => &["ld"],
        _ if kind.contains("short") => &["hd"],
        _ => &["d", "c"],
    }
}

/// The last two plain variables that are named up to a line.
fn recent_variables(source: &str, line: u32) -> impl Iterator<Item = String> {
    let mut names = Vec::new();
    if let Some(tree) = parse(source, &CGrammar) {
        let scalars = scalars(&tree, source);
        for leaf in descendants(tree.root_node()).take_while(|node| line_of(*node) <= line) {
            let name = text_of(leaf, source);
            if scalars.contains_key(name) {
                names.retain(|known| known != name);
                names.push(name.to_owned());
            }
        }
    }
    names.into_iter().rev().take(2)
}

fn local_declarations(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let functions = descendants(root).filter(|node| node.kind() == "function_definition");
    functions
        .flat_map(descendants)
        .filter(|node| node.kind() == "declaration")
}

/// Gives this value to the local variables that are declared with none, or only to those of one name.
pub fn initialised(source: &str, only: Option<&str>, value: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let Some(tree) = parse(source, &CGrammar) else {
        return edits;
    };
    for declaration in local_declarations(tree.root_node()) {
        let text = text_of(declaration, source);
        if text.starts_with("static") || text.starts_with("extern") {
            continue;
        }
        let kind = declaration
            .child_by_field_name("type")
            .map(|kind| kind.kind());
        let is_number = matches!(kind, Some("primitive_type" | "sized_type_specifier"));
        for declarator in declaration.children_by_field_name("declarator", &mut declaration.walk())
        {
            let name = names_in(declarator, source).into_iter().next();
            // An array's length may be a variable, and then it takes no value.
            let is_fixed = !text_of(declarator, source)
                .split('[')
                .skip(1)
                .any(|length| length.contains(char::is_lowercase));
            let value = match declarator.kind() {
                _ if only.is_some_and(|only| Some(only) != name) => continue,
                "identifier" if is_number => value,
                "identifier" | "array_declarator" | "pointer_declarator" if is_fixed => " = {0}",
                _ => continue,
            };
            edits.push(edit(declarator.end_byte()..declarator.end_byte(), value));
        }
    }
    edits
}

/// The variables that a line names are made to outlive their function.
fn made_static(source: &str, line: u32) -> Vec<Edit> {
    let Some(tree) = parse(source, &CGrammar) else {
        return Vec::new();
    };
    let used = descendants(tree.root_node())
        .filter(|node| node.kind() == "return_statement" && line_of(*node) == line);
    let used = Vec::from_iter(used.flat_map(|statement| names_in(statement, source)));
    let earlier = local_declarations(tree.root_node()).filter(|node| line_of(*node) <= line);
    let declaration = earlier
        .filter(|node| {
            names_in(*node, source)
                .iter()
                .any(|name| used.contains(name))
        })
        .last();
    Vec::from_iter(declaration.map(|node| edit(node.start_byte()..node.start_byte(), "static ")))
}

/// Every `int` but `main`'s becomes a `long`, and its formats with it.
fn widened(source: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let Some(tree) = parse(source, &CGrammar) else {
        return edits;
    };
    for node in descendants(tree.root_node()) {
        let (text, rest) = (
            text_of(node, source),
            source[node.end_byte()..].trim_start(),
        );
        if node.kind() == "primitive_type"
            && text == "int"
            && !rest.starts_with("main")
            && !rest.starts_with("argc")
        {
            edits.push(edit(node.byte_range(), "long"));
        } else if node.kind() == "string_literal" {
            let kinds = CONVERSION
                .captures_iter(text)
                .filter_map(|found| found.get(2));
            let starts = kinds
                .filter(|kind| matches!(kind.as_str(), "d" | "i"))
                .map(|kind| node.start_byte() + kind.start());
            edits.extend(starts.map(|at| edit(at..at, "l")));
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::repair::edited;

    fn first_mend(body: &str, cause: Cause, name: &str, other: &str) -> String {
        let source = format!("int main(void) {{\n{body}\n}}");
        let mends = find(
            &source,
            &Suspect {
                cause,
                line: 2,
                name,
                other,
            },
        );
        edited(&source, &mends[0].edits)
            .lines()
            .nth(1)
            .unwrap()
            .to_owned()
    }

    #[test]
    fn each_mend_follows_the_advice_of_its_cause() {
        for (body, cause, name, other, mended) in [
            ("int a, b;", Cause::ReadBeforeSet, "b", "", "int a, b = 0;"),
            (
                r#"scanf("%d\n", &a);"#,
                Cause::ScanfTrailingSpace,
                "",
                "",
                r#"scanf("%d", &a);"#,
            ),
            (
                r#"scanf("%c", &a);"#,
                Cause::ScanfReadsNewline,
                "",
                "",
                r#"scanf(" %c", &a);"#,
            ),
            (
                r#"printf("%5d", x);"#,
                Cause::FormatMismatch,
                "%5d",
                "double",
                r#"printf("%5f", x);"#,
            ),
            (
                r#"printf("n: \n", n);"#,
                Cause::FormatExtraValue,
                "",
                "",
                r#"printf("n: %d\n", n);"#,
            ),
            (
                r#"if (c == "a") {}"#,
                Cause::StringForCharacter,
                "",
                "",
                "if (c == 'a') {}",
            ),
            (
                "if (c = 1) {}",
                Cause::AssignmentInCondition,
                "",
                "",
                "if (c == 1) {}",
            ),
            (
                r#"int f; printf("%d", f);"#,
                Cause::SignedOverflow,
                "",
                "",
                r#"long f; printf("%ld", f);"#,
            ),
        ] {
            assert_eq!(first_mend(body, cause, name, other), mended);
        }
    }
}
