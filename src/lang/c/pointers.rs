//! Tells when C code has no way to reach memory but by a variable's name, so that the address
//! sanitizer could find nothing in it. In any doubt, the code may use pointers.

use std::collections::HashSet;

use tree_sitter::Node;

use super::CGrammar;
use crate::lang::syntax::{Grammar, Token, TokenKind, descendants, parse, text_of};

/// They write through no pointer, `scanf` apart, and return none to a block that could be overrun.
#[rustfmt::skip]
const HARMLESS_CALLS: &[&str] = &[
    "printf", "fprintf", "puts", "fputs", "putchar", "putc", "fputc", "fflush", "scanf", "getchar", "getc", "fgetc",
    "islower", "isupper", "isalpha", "isdigit", "isalnum", "isspace", "tolower", "toupper", "strchr", "strlen",
    "rand", "srand", "time", "abs", "pow", "sqrt", "exit", "system", "setlocale",
];

/// The compiler must have checked the formats of `scanf` against their arguments, and found no fault.
pub fn may_use_pointers(source: &str) -> bool {
    let Some(tree) = parse(source, &CGrammar).filter(|tree| !tree.root_node().has_error()) else {
        return true;
    };
    let field = |node: Node, name| {
        node.child_by_field_name(name)
            .map_or("", |child| text_of(child, source))
    };
    let own: HashSet<_> = descendants(tree.root_node())
        .filter(|node| node.kind() == "function_definition")
        .filter_map(|function| {
            Some(field(
                function.child_by_field_name("declarator")?,
                "declarator",
            ))
        })
        .collect();
    let mut scanned = HashSet::new();
    descendants(tree.root_node()).any(|node| match node.kind() {
        "call_expression" => {
            let name = field(node, "function");
            if name == "scanf" {
                scanned.extend(scanned_variables(node, source));
            }
            !own.contains(name) && !HARMLESS_CALLS.contains(&name)
        }
        "pointer_expression" => !scanned.contains(&node.id()),
        "binary_expression" => node
            .children(&mut node.walk())
            .any(|side| side.kind().contains("string")),
        "preproc_def" => !is_plain_literal(&CGrammar.tokens(field(node, "value"))),
        "preproc_call" => text_of(node, source).contains("diagnostic"),
        "subscript_expression"
        | "field_expression"
        | "preproc_function_def"
        | "gnu_asm_expression" => true,
        kind => kind.ends_with("pointer_declarator") || kind.ends_with("array_declarator"),
    })
}

fn is_plain_literal(tokens: &[Token]) -> bool {
    matches!(tokens, [only] if only.kind == TokenKind::Number || only.text.starts_with('\''))
}

/// The `&name` arguments of a `scanf` whose conversions each store one value.
fn scanned_variables(call: Node, source: &str) -> Vec<usize> {
    let Some(list) = call.child_by_field_name("arguments") else {
        return Vec::new();
    };
    let arguments: Vec<_> = list.named_children(&mut list.walk()).collect();
    let stores_one = |conversion: &str| {
        conversion
            .trim_start_matches(['h', 'l'])
            .starts_with(['*', 'c', 'd', 'i', 'u', 'f', 'e', 'g'])
    };
    let is_address = |node: &&Node| {
        text_of(**node, source).starts_with('&')
            && node
                .child_by_field_name("argument")
                .is_some_and(|name| name.kind() == "identifier")
    };
    match arguments
        .first()
        .filter(|format| format.kind() == "string_literal")
    {
        Some(format) if text_of(*format, source).split('%').skip(1).all(stores_one) => {
            arguments.iter().filter(is_address).map(Node::id).collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::may_use_pointers;

    fn program(body: &str) -> String {
        format!(
            "#include <stdio.h>\n#define N 3\nint f(int n) {{ return n * N; }}\nint main(void) {{ char c; {body} }}"
        )
    }

    #[test]
    fn plain_variables_leave_nothing_to_find() {
        for body in [
            r#"scanf(" %c%*c", &c);"#,
            r#"printf("%d\n", f(c & 1));"#,
            r#"if (strchr("ae", c)) puts("[*]");"#,
        ] {
            assert!(!may_use_pointers(&program(body)), "{body}");
        }
    }

    #[test]
    fn every_other_way_to_memory_counts() {
        let bodies = [
            r#"scanf("%s", &c);"#,
            r#"scanf("%2c", &c);"#,
            r#"scanf("%[a-z]", &c);"#,
            r#"scanf("%c", &c + 1);"#,
            r#"printf("%s", &c);"#,
            r#"puts("abc" + c);"#,
            r#"putchar("abc"[c]);"#,
            "fgets(&c, 9, stdin);",
            "char t[2];",
            "char *p;",
            "puts((char *)9);",
            "puts(malloc(1));",
            "\n#define AT(x) x\n",
            "\n#define GO *(&c + 9) = 0\n",
            "if (",
        ];
        for body in bodies {
            assert!(may_use_pointers(&program(body)), "{body}");
        }
    }
}
