//! The standard headers that a C++ file includes before any code of its own.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::CppGrammar;
use crate::lang::syntax::{Grammar, descendants, parse};
use crate::model::source::folder_of;

const MAX_FILES: usize = 50;
/// Besides C++'s own, which have no extension. Each can come before or after any other.
#[rustfmt::skip]
const OTHER_HEADERS: &[&str] = &[
    "bits/stdc++.h", "math.h", "gtest/gtest.h", "gmock/gmock.h", "catch2/catch.hpp", "catch2/catch_all.hpp",
    "catch2/catch_test_macros.hpp",
];
/// These take no time to read. They are left out, so that more files open with the same set.
#[rustfmt::skip]
const SMALL_HEADERS: &[&str] = &[
    "cassert", "cctype", "cfloat", "climits", "cstddef", "cstdint", "cstdio", "cstdlib", "cstring", "ctime",
    "assert.h", "ctype.h", "float.h", "limits.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h", "string.h", "time.h",
];

/// Blanks and comments, then a whole line for the preprocessor: its name, and its first argument.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let gap = r"(?:[ \t\r\n]|//[^\r\n]*[\r\n]|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/)*";
    let argument = r#"<[^>\s]+>|"[^"\s]+"|\w+"#;
    let end = r"[ \t]*(?://[^\r\n]*)?(?:[\r\n]|$)";
    // As in the lines that a harness puts around the student's files.
    let ours = r#" bareme_students_main|\("\w+"\)"#;
    let line = format!(r"#[ \t]*([a-z]+)\b[ \t]*({argument})(?:{ours})?{end}");
    Regex::new(&format!("^{gap}{line}")).expect("a valid pattern")
});
/// Two lines joined into one, which could put a directive inside a comment.
static JOINT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:\\|\?\?/)[ \t]*[\r\n]").expect("a valid pattern"));

/// How far into a file its headers are looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Up to the first line of code. To include those headers first changes nothing.
    BeforeCode,
    /// Also past the student's headers that only declare. To include those first could hide an
    /// `#include` that one of these lacks, so this is for code that has already compiled alone.
    PastDeclarations,
}

#[derive(Default)]
pub struct Opening {
    pub headers: BTreeSet<String>,
    /// Whether some of them come after declarations.
    pub is_reordered: bool,
}

struct Scan<'a> {
    read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    /// Where a quoted name is looked for, after the folder of the file that names it.
    folders: &'a [&'a str],
    reach: Reach,
    files_left: usize,
    guards: HashSet<String>,
    has_passed_code: bool,
    opening: Opening,
}

impl Opening {
    pub fn of(
        file: &str,
        reach: Reach,
        folders: &[&str],
        read: &dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> Self {
        let mut scan = Scan {
            read,
            folders,
            reach,
            files_left: MAX_FILES,
            guards: HashSet::new(),
            has_passed_code: false,
            opening: Self::default(),
        };
        if let Some(content) = read(file) {
            scan.passes(file, &String::from_utf8_lossy(&content));
        }
        scan.opening
    }
}

impl Scan<'_> {
    /// Whether the scan can go on after this file.
    fn passes(&mut self, path: &str, text: &str) -> bool {
        let text = text.trim_start_matches('\u{feff}');
        let (mut rest, mut is_guarded) = (text, false);
        while let Some((name, argument, after)) = directive(rest) {
            rest = match (name, argument) {
                ("pragma", "once") | ("define" | "undef", "main") => after,
                ("pragma", "push_macro" | "pop_macro") if self.reach == Reach::PastDeclarations => {
                    after
                }
                ("include", _) if self.includes(path, argument) => after,
                ("ifndef", _) if !is_guarded && self.is_new_guard(argument) => {
                    is_guarded = true;
                    match directive(after) {
                        Some(("define", defined, after)) if defined == argument => after,
                        _ => return false,
                    }
                }
                _ => return false,
            };
        }
        let mut tokens = CppGrammar.tokens(rest);
        if is_guarded && tokens.last().is_some_and(|last| last.text == "endif") {
            tokens.truncate(tokens.len().saturating_sub(2));
        }
        if JOINT.is_match(rest) || tokens.iter().any(|token| token.in_directive) {
            return false;
        }
        self.has_passed_code |= !tokens.is_empty();
        tokens.is_empty() || (self.reach == Reach::PastDeclarations && calls_no_function(text))
    }

    fn includes(&mut self, from: &str, argument: &str) -> bool {
        let name = argument.trim_matches(['<', '>', '"']);
        if argument.starts_with('"') {
            let Some(left) = self.files_left.checked_sub(1) else {
                return false;
            };
            self.files_left = left;
            let folders = [folder_of(from)]
                .into_iter()
                .chain(self.folders.iter().copied());
            for path in folders.map(|folder| format!("{folder}{name}")) {
                if let Some(content) = (self.read)(&path) {
                    return self.passes(&path, &String::from_utf8_lossy(&content));
                }
            }
        }
        if SMALL_HEADERS.contains(&name) {
            return name != argument;
        }
        let is_cpps = name.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
        let is_standard = name != argument && (is_cpps || OTHER_HEADERS.contains(&name));
        if is_standard && self.opening.headers.insert(name.to_owned()) {
            self.opening.is_reordered |= self.has_passed_code;
        }
        is_standard
    }

    /// The system's own guards and settings start with `_`, or are not named after a header.
    fn is_new_guard(&mut self, name: &str) -> bool {
        let mut parts = name.split('_').skip(1);
        name.starts_with(char::is_alphabetic)
            && parts.any(|part| ["H", "HH", "HPP", "h", "hpp"].contains(&part))
            && self.guards.insert(name.to_owned())
    }
}

/// The name and the argument of the directive that a text starts with, and what follows it.
fn directive(text: &str) -> Option<(&str, &str, &str)> {
    let (whole, [name, argument]) = DIRECTIVE.captures(text)?.extract();
    (!JOINT.is_match(whole)).then(|| (name, argument, &text[whole.len()..]))
}

/// More headers could give a call such as `abs(x)` another overload. They add none to a method.
fn calls_no_function(source: &str) -> bool {
    parse(source, &CppGrammar).is_some_and(|tree| {
        let mut callees =
            descendants(tree.root_node()).filter_map(|node| node.child_by_field_name("function"));
        !tree.root_node().has_error() && callees.all(|callee| callee.kind() == "field_expression")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(source: &str, header: &str, reach: Reach) -> String {
        let read = |path: &str| match path {
            "a.cpp" => Some(source.into()),
            "a.hpp" => Some(header.into()),
            _ => None,
        };
        Vec::from_iter(Opening::of("a.cpp", reach, &[], &read).headers).join(" ")
    }

    #[test]
    fn only_what_is_surely_included_before_any_code_counts() {
        for (source, expected) in [
            (
                "\u{feff}/* é **/\r\n#include<set> // a\r\n # include <map>",
                "map set",
            ),
            ("#include <set>\nint n;\n#include <map>\n", "set"),
            (
                "#include <cstdio>\n#include <set>\n#define NDEBUG\n#include <map>\n",
                "set",
            ),
            (
                "#ifndef NDEBUG\n#define NDEBUG\n#include <set>\n#endif\n",
                "",
            ),
            (
                "#ifndef _STRING_H\n#define _STRING_H\n#include <string>\n#endif\n",
                "",
            ),
            ("#if 0\n#include <set>\n#endif\n", ""),
            ("/*\n#include <set>\n*/\n#include <map>\n", "map"),
            ("// \\\n#include <set>\n", ""),
            ("#include <map> // \\\n#include <set>\n", ""),
            ("#include <map> #include <set>\n", ""),
            ("#include <conio.h>\n#include <set>\n", ""),
            ("#include \"absent.hpp\"\n#include <set>\n", ""),
            ("#include \"a.cpp\"\n#include <set>\n", ""),
            ("#include set\n", ""),
        ] {
            assert_eq!(headers(source, "", Reach::BeforeCode), expected, "{source}");
        }
    }

    #[test]
    fn a_students_header_is_passed_only_if_more_headers_cannot_change_its_meaning() {
        let shielded = "#pragma push_macro(\"TEST\")\n#define main bareme_students_main\n#include \"a.hpp\"\n\
                        #undef main\n#pragma pop_macro(\"TEST\")\n#include <gtest/gtest.h>\n";
        assert_eq!(
            headers(shielded, "int f();", Reach::PastDeclarations),
            "gtest/gtest.h"
        );
        let source = "#include \"a.hpp\"\n#include <cmath>\n";
        for (code, before_code, past_declarations) in [
            ("", "cmath set", "cmath set"),
            (
                "struct A { std::set<int> s; int n() { return s.size(); } };",
                "set",
                "cmath set",
            ),
            (
                "inline double size(double x) { return abs(x); }",
                "set",
                "set",
            ),
            ("#define _USE_MATH_DEFINES", "set", "set"),
        ] {
            let header =
                format!("#ifndef A_HPP\n#define A_HPP\n#include <set>\n{code}\n#endif // A\n");
            assert_eq!(headers(source, &header, Reach::BeforeCode), before_code);
            assert_eq!(
                headers(source, &header, Reach::PastDeclarations),
                past_declarations
            );
        }
    }
}
