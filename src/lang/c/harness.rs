//! Function tests in C and C++. Their code follows the student's in one translation unit, and so sees
//! its types and its `static` functions.

use std::collections::HashSet;

use super::grammar::declared_name;
use super::{CGrammar, Dialect, includes};
use crate::lang::functions::{
    Call, Comparison, Expected, Item, Suite, Test, TestFile, Value, rewrite_comparisons,
};
use crate::lang::syntax::{Grammar, parse, text_of};
use crate::model::source::name_of;

const CHANNEL: &str = include_str!("assets/channel.h");
/// Whatever the student or a header has made of it.
const OWN_ASSERT: &str = "#undef assert\n#define assert(...) BAREME_ASSERT(__VA_ARGS__)\n";
/// A call that does not fit the student's function must not build. C compilers may only warn of it.
const STRICT_CALLS: &[&str] = &[
    "implicit-function-declaration",
    "int-conversion",
    "incompatible-pointer-types",
];
/// Included only for a case that needs them, since the student may have taken their names.
#[rustfmt::skip]
const LIBRARY: &[(&str, &[&str])] = &[
    ("stddef.h", &["NULL", "size_t"]),
    ("string.h", &["strcmp", "strncmp", "strlen", "strcpy", "strdup", "memcmp", "memcpy", "memset"]),
    ("stdlib.h", &["malloc", "calloc", "free"]),
    ("stdio.h", &["printf", "snprintf", "fopen", "FILE", "EOF"]),
    ("math.h", &["fabs", "sqrt", "isnan", "M_PI", "INFINITY", "NAN"]),
    ("limits.h", &["INT_MAX", "INT_MIN", "UINT_MAX", "LONG_MAX", "LONG_MIN"]),
];

/// Each `void test_*(void)` is a test.
pub fn test_file(source: String, grammar: &dyn Grammar) -> Option<TestFile> {
    let tree = parse(&source, grammar)?;
    let mut file = TestFile::default();
    for node in tree.root_node().children(&mut tree.walk()) {
        let is_definition = node.kind() == "function_definition";
        let is_prototype = node.kind() == "declaration"
            && text_of(node, &source).ends_with(");")
            && !text_of(node, &source).contains('=');
        let Some(name) = declared_name(node).filter(|_| is_definition || is_prototype) else {
            continue;
        };
        let name = text_of(name, &source).to_owned();
        if is_definition && name.starts_with("test_") {
            file.tests.push(Test {
                item: file.items.len(),
                path: vec![name.clone()],
                panics_with: None,
            });
        }
        let range = node.byte_range();
        file.items.push(Item { name, range });
    }
    Some(TestFile { source, ..file })
}

/// The part of a harness that follows the student's code.
pub fn cases(suite: &Suite, cases: &[usize], dialect: &Dialect) -> String {
    let (mut code, mut dispatch) = (String::new(), String::new());
    match suite {
        Suite::Calls(calls) => {
            for &case in cases {
                code += &format!(
                    "static void bareme_case_{case}(void) {{\n{}\n}}\n",
                    body(&calls[case])
                );
                dispatch += &format!("case {case}: bareme_case_{case}(); break;\n");
            }
        }
        Suite::Tests(file) => {
            code = file.keeping(cases, dialect.grammar);
            for &case in cases {
                dispatch += &format!("case {case}: {}(); break;\n", file.test_item(case).name);
            }
        }
    }
    let code = rewrite_comparisons(&code, dialect.grammar, &["assert", "("], comparison);
    format!(
        "{code}\nint main(void) {{\nswitch (bareme_start()) {{\n{dispatch}}}\nbareme_put(\"done\\n\");\nreturn 0;\n}}\n"
    )
}

fn body(
    Call {
        setup,
        call,
        expected,
    }: &Call,
) -> String {
    let value = format!("BAREME_VALUE(\"value\", bareme_value, ({call}\n));");
    let steps = match expected {
        Expected::Raises(kind) => format!("BAREME_RAISES({kind}, ({call}\n))"),
        Expected::Literal(_, Value::List(items)) => {
            format!(
                "BAREME_ITEMS(\"value\", bareme_value, ({call}\n), {});",
                items.len()
            )
        }
        Expected::Computed(expected) => {
            format!("{value}\nBAREME_VALUE(\"expected\", bareme_expected, ({expected}\n));")
        }
        _ => value,
    };
    format!("{setup}\n;{{ {steps}\nBAREME_END_OF_CALL; }}")
}

fn comparison(found: &Comparison) -> String {
    let Comparison {
        left, sign, right, ..
    } = found;
    let text = format!(
        "\"{}\"",
        found.text.replace('\\', "\\\\").replace('"', "\\\"")
    );
    let strings = left
        .strip_prefix("strcmp(")
        .and_then(|rest| rest.strip_suffix(')'));
    match strings {
        Some(strings) if (*sign, *right) == ("==", "0") && !strings.contains("strcmp") => {
            format!("bareme_compare_strings({text}, {strings})")
        }
        _ if found.is_right_plain => {
            format!("BAREME_COMPARE_WITH({text}, ({left}), {sign}, {right})")
        }
        _ => format!("BAREME_COMPARE({text}, ({left}), {sign}, ({right}))"),
    }
}

/// The whole translation unit. `root` is compiled in it; `headers` are those that the cases may need
/// besides; `files` gives the text of any file of the project by its name.
pub fn unit(
    cases: &str,
    root: Option<&str>,
    headers: &[&str],
    files: &[(&str, &[u8])],
    dialect: &Dialect,
) -> String {
    let mut unit = format!(
        "{CHANNEL}{}\n#define main bareme_students_main\n",
        dialect.harness
    );
    let mut included = HashSet::new();
    for &name in root.iter().chain(headers) {
        if !included.contains(name_of(name)) {
            unit += &format!("#include \"{name}\"\n");
            includes::add_with_its_own(name, files, &mut included);
        }
    }
    unit += "#undef main\n";
    let words: HashSet<_> = CGrammar
        .tokens(cases)
        .into_iter()
        .map(|token| token.text)
        .collect();
    for (header, names) in LIBRARY {
        if names.iter().any(|name| words.contains(*name)) {
            unit += &format!("#include <{header}>\n");
        }
    }
    if !dialect.is_cpp {
        unit += "#ifndef true\n#define bool _Bool\n#define true 1\n#define false 0\n#endif\n";
        for warning in STRICT_CALLS {
            unit += &format!("#pragma GCC diagnostic error \"-W{warning}\"\n");
        }
    }
    unit += OWN_ASSERT;
    for line in cases.lines() {
        match includes::named_in_line(line) {
            Some(name) if included.contains(name) => {}
            Some(_) => unit.extend([line, "\n", OWN_ASSERT]),
            None => unit.extend([line, "\n"]),
        }
    }
    unit
}
