//! The translation unit of a harness: the student's code as it would compile alone, then the headers
//! that the calls need, then the harness, then the calls. Neither side's names reach the other.

use std::collections::{BTreeSet, HashSet};

use super::{name_in, structures, without_macros};
use crate::lang::c::includes;
use crate::lang::c::project::{Compiled, Project};
use crate::lang::calls::names::{Defined, callees};
use crate::lang::syntax::{Token, TokenKind, parse, text_of, walk};
use crate::lang::tool::PRODUCTS;
use crate::lang::{Checking, Driver};
use crate::model::error::Result;
use crate::model::source::name_of;
use crate::run::sandbox::Folder;

const CHANNEL: &str = include_str!("assets/channel.h");
const C_PRINTER: &str = include_str!("assets/c.h");
const CPP_PRINTER: &str = include_str!("assets/cpp.h");
/// The file that the compiler names for an error in the harness itself.
const HARNESS_FILE: &str = "bareme-harness";
const MAIN: &str =
    "int main(void) {\nbareme_run(bareme_start());\nbareme_put(\"done \\n\");\nreturn 0;\n}\n";
/// A call that does not fit the student's function must not build. C compilers may only warn of it.
const STRICT_CALLS: &[&str] = &[
    "implicit-function-declaration",
    "int-conversion",
    "incompatible-pointer-types",
];

type HeaderNames = &'static [(&'static str, &'static str)];

/// Each is included for calls that use one of its names, so that a setup need not.
#[rustfmt::skip]
const C_HEADERS: HeaderNames = &[
    ("stddef.h", "NULL size_t ptrdiff_t offsetof"),
    ("stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t SIZE_MAX INT32_MAX INT32_MIN INT64_MAX INT64_MIN UINT32_MAX UINT64_MAX"),
    ("string.h", "strcmp strncmp strlen strcpy strncpy strcat strchr strstr strdup memcmp memcpy memset"),
    ("stdlib.h", "malloc calloc realloc free abs qsort srand rand atoi"),
    ("stdio.h", "printf puts sprintf snprintf scanf fopen fclose fgets fputs fprintf rewind tmpfile stdin stdout FILE EOF"),
    ("math.h", "fabs sqrt pow sin cos isnan isinf M_PI INFINITY NAN"),
    ("limits.h", "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN ULONG_MAX"),
    ("float.h", "DBL_MAX DBL_EPSILON FLT_MAX FLT_EPSILON"),
    ("assert.h", "assert"),
];
#[rustfmt::skip]
const CPP_HEADERS: HeaderNames = &[
    ("string", "string to_string stoi"),
    ("sstream", "ostringstream istringstream stringstream"),
    ("iostream", "cout cin"),
    ("stdexcept", "exception logic_error runtime_error invalid_argument domain_error length_error out_of_range range_error overflow_error underflow_error"),
    ("utility", "move pair make_pair"),
    ("vector", "vector"), ("array", "array"), ("list", "list"), ("deque", "deque"), ("map", "map"), ("set", "set"),
    ("tuple", "tuple make_tuple"), ("memory", "unique_ptr shared_ptr make_unique make_shared"),
    ("limits", "numeric_limits"),
];

impl Project<'_> {
    /// Returns the object file. A type whose fields the harness cannot reach costs only its own calls.
    pub(in crate::lang::c) fn compile_calls(
        &self,
        folder: &Folder,
        driver: &Driver,
        checking: Option<Checking>,
    ) -> Compiled<String> {
        let file = format!("{PRODUCTS}-driver");
        let sources = self.code.iter().map(|(_, text)| &**text);
        let defined = Defined::in_code(sources, self.dialect.grammar, None);
        let tokens = self.dialect.grammar.tokens(&driver.source);
        let own: Vec<_> = callees(&tokens)
            .filter(|&at| defined.has_function(&tokens[at].text))
            .collect();
        // The compiler knows what `abs(-2)` gives, and would not ask.
        let flags = own
            .iter()
            .map(|&at| format!("-fno-builtin-{}", tokens[at].text));
        let flags = Vec::from_iter(flags.collect::<BTreeSet<_>>());
        let calls = match self.dialect.is_cpp {
            true => qualified(&driver.source, &tokens, &own),
            false => driver.source.to_string(),
        };
        let (students, included) = self.students_part();
        let compile = |with_fields: bool| -> Compiled<String> {
            let printer = match (self.dialect.is_cpp, with_fields) {
                (true, true) => CPP_PRINTER.to_owned(),
                (true, false) => format!("#define BAREME_NO_FIELDS\n{CPP_PRINTER}"),
                (false, true) if included.iter().any(|text| text.contains("struct")) => {
                    let preprocessed = self.preprocess_text(folder, &file, &students)?;
                    C_PRINTER.to_owned() + structures::printers(&preprocessed).as_str()
                }
                (false, _) => C_PRINTER.to_owned() + structures::printers("").as_str(),
            };
            let unit = students.clone() + self.teachers_part(&included, &printer, &calls).as_str();
            folder.write(&file, unit.as_bytes())?;
            self.compile_driver(folder, &file, driver, checking, &flags)
        };
        let is_ours = |line: &str| line.starts_with(HARNESS_FILE) && line.contains("error: ");
        match compile(true)? {
            Err(output) if output.text.lines().any(is_ours) => compile(false),
            compiled => Ok(compiled),
        }
    }

    /// Includes the first of the student's files and the headers of the others. Also gives the text of all that this reaches.
    fn students_part(&self) -> (String, Vec<String>) {
        let stem = |path: &'_ str| name_of(path).split('.').next().map(str::to_owned);
        let others: Vec<_> = self.units.iter().skip(1).map(|unit| stem(unit)).collect();
        let all = self.recipe.provided.iter().chain(&self.sources.files);
        let files: Vec<_> = all.map(|(path, content)| (&**path, &**content)).collect();
        let headers = files.iter().map(|(path, _)| *path).filter(|path| {
            let is_asked_for = self.sources.units.iter().any(|unit| unit == path);
            self.dialect.is_header(path) && (others.contains(&stem(path)) || is_asked_for)
        });
        let (mut code, mut included) = (String::new(), HashSet::new());
        for name in self.units.iter().take(1).map(String::as_str).chain(headers) {
            if !included.contains(name_of(name)) {
                code += &format!("#include \"{name}\"\n");
                includes::add_with_its_own(name, &files, &mut included);
            }
        }
        let reached = files
            .iter()
            .filter(|(path, _)| included.contains(name_of(path)));
        let texts = reached.map(|(_, content)| String::from_utf8_lossy(content).into_owned());
        let code = format!("#define main bareme_students_main\n{code}#undef main\n");
        (code, texts.collect())
    }

    /// `included` are the texts of the student's files in the unit.
    fn teachers_part(&self, included: &[String], printer: &str, calls: &str) -> String {
        let grammar = self.dialect.grammar;
        let theirs: Vec<_> = included
            .iter()
            .flat_map(|text| grammar.tokens(text))
            .collect();
        // Those that start with `_` tell the system's headers what to declare.
        let macros: BTreeSet<_> = theirs
            .windows(2)
            .filter(|pair| pair[0].in_directive && pair[0].text == "define")
            .filter(|pair| pair[1].kind == TokenKind::Word && !pair[1].text.starts_with('_'))
            .map(|pair| &*pair[1].text)
            .collect();
        let headers = self.headers_for(calls, included);
        let harness = format!(
            "{headers}#line 1 \"{HARNESS_FILE}\"\n{CHANNEL}{printer}\nstatic void bareme_run(long);\n{MAIN}"
        );
        let mut part = without_macros(macros.into_iter(), &harness);
        part += "#line 1 \"calls\"\n";
        if !self.dialect.is_cpp {
            for (word, meaning) in [("bool", "_Bool"), ("true", "1"), ("false", "0")] {
                if theirs.iter().all(|token| token.text != word) {
                    part += &format!("#ifndef {word}\n#define {word} {meaning}\n#endif\n");
                }
            }
            for warning in STRICT_CALLS {
                part += &format!("#pragma GCC diagnostic error \"-W{warning}\"\n");
            }
        }
        part + calls
    }

    /// Under other names for whatever the student has declared too, such as `index` or `div`.
    fn headers_for(&self, calls: &str, included: &[String]) -> String {
        let tokens = self.dialect.grammar.tokens(calls);
        let words: HashSet<_> = tokens.iter().map(|token| &*token.text).collect();
        let is_used = |name: &str| words.contains(name);
        let include = |(header, _): &(&str, &str)| format!("#include <{header}>\n");
        let mut code = String::new();
        if C_HEADERS
            .iter()
            .any(|(_, names)| names.split(' ').any(is_used))
        {
            let taken: BTreeSet<_> = included
                .iter()
                .flat_map(|text| self.global_names(text))
                .collect();
            let is_needed = |name| is_used(name) && !taken.contains(name);
            let needed = C_HEADERS
                .iter()
                .filter(|(_, names)| names.split(' ').any(is_needed));
            code.extend(needed.map(include));
            // C++'s own headers use names such as `max` and `size`, which only a namespace keeps apart.
            if !self.dialect.is_cpp {
                let rename = |name| format!("#define {name} bareme_library_{name}\n");
                let renamed = taken.iter().map(rename).collect::<String>() + code.as_str();
                code = without_macros(taken.iter().map(String::as_str), &renamed);
            }
        }
        if self.dialect.is_cpp {
            // A bare name may be the student's own `list`.
            let is_standard = |name: &str| {
                let is_own = |text: &String| self.global_names(text).iter().any(|own| own == name);
                is_used(name)
                    && (calls.contains(&format!("std::{name}")) || !included.iter().any(is_own))
            };
            let needed = CPP_HEADERS
                .iter()
                .filter(|(_, names)| names.split(' ').any(is_standard));
            code.extend(needed.map(include));
        }
        code
    }

    /// The functions, variables, types and constants that a file defines at its top level.
    fn global_names(&self, source: &str) -> Vec<String> {
        let mut names = Vec::new();
        let Some(tree) = parse(source, self.dialect.grammar) else {
            return names;
        };
        walk(&tree, |here, above| {
            let parent = above.last().map_or("", |parent| parent.node.kind());
            let is_defined = match (here.field, parent) {
                ("declarator", "function_definition" | "type_definition") => true,
                ("declarator", "declaration") => !text_of(here.node, source).ends_with(')'),
                ("name", "enumerator" | "class_specifier") => true,
                _ => false,
            };
            if is_defined
                && above
                    .iter()
                    .all(|holder| holder.node.kind() != "compound_statement")
            {
                let name = name_in(here.node)
                    .filter(|name| matches!(name.kind(), "identifier" | "type_identifier"));
                names.extend(name.map(|name| text_of(name, source).to_owned()));
            }
        });
        names
    }

    /// Empty if it fails, which the compiler will then explain.
    fn preprocess_text(&self, folder: &Folder, file: &str, text: &str) -> Result<String> {
        folder.write(file, text.as_bytes())?;
        let (mut args, output) = (self.compile_flags(None), self.product("i"));
        let language = self.dialect.compiler_language;
        args.extend(["-w", "-E", "-o", &output, "-x", language, file].map(str::to_owned));
        self.run(folder, &args)?;
        Ok(String::from_utf8_lossy(&folder.read(&output).unwrap_or_default()).into_owned())
    }
}

/// With `::` before each call of the student's own functions, so that `std::max` is no better match.
fn qualified(source: &str, tokens: &[Token], own: &[usize]) -> String {
    let (mut code, mut copied) = (String::new(), 0);
    let is_declared = |at: usize| at > 0 && tokens[at - 1].kind == TokenKind::Word;
    let starts = (0..tokens.len()).filter(|&at| tokens[at].text.starts_with("bareme_case_"));
    let starts = Vec::from_iter(starts);
    let case_of = |at: usize| starts.partition_point(|&start| start < at);
    // A case's setup may give the name to something of its own.
    let reused: HashSet<_> = (0..tokens.len())
        .filter(|&at| is_declared(at))
        .map(|at| (case_of(at), &tokens[at].text))
        .collect();
    for &at in own
        .iter()
        .filter(|&&at| !reused.contains(&(case_of(at), &tokens[at].text)))
    {
        code.extend([&source[copied..tokens[at].range.start], " ::"]);
        copied = tokens[at].range.start;
    }
    code + &source[copied..]
}
