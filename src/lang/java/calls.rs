//! `calls` in Java. The cases become a class inside one of the student's, where a static method needs no
//! prefix and may be private. `assets/Calls.java` writes what comes of them.

use tree_sitter::Node;

use super::grammar::field;
use super::project::{Compiled, Project, asset};
use super::units::{Type, Unit};
use super::{JavaGrammar, diagnostics};
use crate::lang::Driver;
use crate::lang::calls::names::callees;
use crate::lang::calls::{Argument, Call, CallHarness, Expected, Notation, Sample, Truth};
use crate::lang::syntax::Grammar;
use crate::model::launch::Program;
use crate::model::outcome::Fact;
use crate::model::source::{Refusal, Step};

const SUPPORT: [&str; 2] = [
    include_str!("assets/Calls.java"),
    include_str!("assets/Values.java"),
];
const CALLS: &str = "bareme_runtime.Calls";
/// The name of the file that holds the cases, while it is compiled.
const FILE: &str = ".bareme-cases";
/// A line of its own before a call. Only the compiler knows whether that call has a value.
const TAKES_VALUE: &str = "baremeValue =";
const TAKES_NONE: &str = "baremeValue = bareme_runtime.Calls.VOID;";
/// The library's types that a case can name without the student having imported them.
#[rustfmt::skip]
const LIBRARY: &[(&str, &[&str])] = &[
    ("java.util", &[
        "ArrayDeque", "ArrayList", "Arrays", "Collections", "Comparator", "Deque", "HashMap", "HashSet", "Iterator",
        "LinkedHashMap", "LinkedList", "List", "Map", "Optional", "Queue", "Random", "Scanner", "Set", "TreeMap",
        "TreeSet",
    ]),
    ("java.math", &["BigDecimal", "BigInteger"]),
    ("java.time", &["Duration", "LocalDate", "LocalDateTime", "LocalTime"]),
    ("java.util.stream", &["Collectors", "IntStream", "Stream"]),
];

static NOTATION: Notation = Notation {
    has_braced_lists: true,
    has_characters: true,
    has_bytes_and_octal: false,
    has_variants: false,
    truth: Truth::NoNumber,
    nulls: &["null"],
};

pub struct JavaCalls;

impl CallHarness for JavaCalls {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn function_keyword(&self) -> Option<&'static str> {
        None
    }

    fn empty_body(&self, node: Node, source: &str) -> Option<String> {
        let statement = match field(node, "type", source) {
            _ if node.kind() != "method_declaration" => return None,
            "void" => "",
            "boolean" => "return false;",
            "byte" | "short" | "char" | "int" | "long" | "float" | "double" => "return 0;",
            _ => "return null;",
        };
        Some(format!("{{ {statement} }}"))
    }

    fn samples(&self, parameter: &str, sample: &Sample) -> Vec<Argument> {
        let written = parameter
            .trim_start_matches("final ")
            .split_whitespace()
            .next();
        vec![match written.unwrap_or_default() {
            "int" | "long" | "float" | "double" => Argument::plain(sample.number),
            "boolean" => Argument::plain(true),
            "char" => Argument::plain("'a'"),
            "String" => Argument::plain(format!("{:?}", sample.word)),
            array @ ("int[]" | "long[]" | "double[]") => Argument {
                text: sample.name.clone(),
                setup: format!("{array} {} = {{{}}};", sample.name, sample.items),
            },
            _ => return Vec::new(),
        }]
    }

    fn source(&self, calls: &[(usize, &Call)]) -> String {
        let mut text = format!(
            "; public static final class BaremeCases {{\n\
             public static void main(java.lang.String[] baremeArguments) throws java.lang.Throwable {{\n\
             switch ({CALLS}.open()) {{\n"
        );
        text.extend(
            calls
                .iter()
                .map(|(case, _)| format!("case {case}: baremeCase{case}(); break;\n")),
        );
        text += &format!("}}\n{CALLS}.done();\n}}\n");
        text.extend(calls.iter().map(|(case, call)| method(*case, call)));
        text + "}\n"
    }
}

fn method(case: usize, call: &Call) -> String {
    let mark = format!("{CALLS}.mark({});", call.watches_output());
    let mut body = format!(
        "{TAKES_VALUE}\n{}\n;",
        call.call.trim().trim_end_matches(';')
    );
    if matches!(call.expected, Expected::Raises(_)) {
        body = format!(
            "try {{\n{body}\n}} catch (java.lang.Throwable baremeThrown) {{ {mark} {CALLS}.raised(baremeThrown); return; }}"
        );
    }
    body += &mark;
    if !matches!(call.expected, Expected::AnyValue) {
        body += &format!("{CALLS}.tell(\"value\", baremeValue);");
    }
    if let Expected::Computed(expected) = &call.expected {
        body += &format!("{CALLS}.tell(\"expected\", (java.lang.Object) (\n{expected}\n));");
    }
    format!(
        "static void baremeCase{case}() throws java.lang.Throwable {{ java.lang.Object baremeValue;\n{}\n; {mark}\n{body}\n}}\n",
        call.setup
    )
}

pub fn program(project: &Project, driver: &Driver) -> Step<Program> {
    let cases = Unit::read(FILE, driver.source.as_bytes());
    let Some((host, class, end)) = host(project, &cases) else {
        return Ok(Err(Refusal::failed(Fact::BuildFailed)));
    };
    let mut text = host.text.clone();
    text.insert_str(end, &format!("\n{}", driver.source));
    text.insert_str(host.package_range.end, &imports(project, host, &cases));
    loop {
        let units = [
            Unit::read(FILE, text.as_bytes()),
            asset(SUPPORT[0]),
            asset(SUPPORT[1]),
        ];
        let Compiled { classes, output } = project.compile_with(&units, &[])?;
        if output.succeeded() {
            let main = host.qualified(&format!("{}$BaremeCases", class.name));
            return Ok(Ok(project.program(&[classes], &units, vec![main])));
        }
        match with_procedures(&text, &output.text) {
            Some(mended) => text = mended,
            None => {
                return Ok(Err(Refusal::failed(diagnostics::misfit(
                    &output, FILE, true,
                ))));
            }
        }
    }
}

/// The first class that has a method which the cases call by its bare name, or else the first that
/// they name, with where it ends.
fn host<'p>(project: &'p Project, cases: &Unit) -> Option<(&'p Unit, &'p Type, usize)> {
    let tokens = JavaGrammar.tokens(&cases.text);
    let bare: Vec<_> = callees(&tokens)
        .filter(|&at| !matches!(&*tokens[at - 1].text, "new" | "void"))
        .collect();
    let is_bare = |name: &String| bare.iter().any(|&at| tokens[at].text == *name);
    let units = project.compiled.iter().map(|&at| &project.units[at]);
    let classes = units.flat_map(|unit| {
        unit.types
            .iter()
            .filter_map(move |class| Some((unit, class, class.end?)))
    });
    classes.min_by_key(|(_, class, _)| {
        (
            !class.methods.iter().any(is_bare),
            !cases.words.contains(&class.name),
        )
    })
}

/// Of the types that the cases name, those that the host may not see. They take no line.
fn imports(project: &Project, host: &Unit, cases: &Unit) -> String {
    let mut known = Vec::new();
    for unit in project.units.iter().filter(|unit| !unit.is_test) {
        let is_imported = unit.package != host.package && !unit.package.is_empty();
        known.extend(
            unit.types
                .iter()
                .map(|one| (&*one.name, is_imported.then_some(&*unit.package))),
        );
    }
    // A type of the host's own package needs no import, and hides the others.
    known.sort_by_key(|(_, package)| package.is_some());
    known.extend(
        LIBRARY
            .iter()
            .flat_map(|(package, names)| names.iter().map(|name| (*name, Some(*package)))),
    );
    let mut names: Vec<_> = cases.words.difference(&host.words).collect();
    names.sort();
    let import = |name: &String| {
        let (_, package) = known.iter().find(|(known, _)| known == name)?;
        Some(format!("import {}.{name};", (*package)?))
    };
    names.into_iter().filter_map(import).collect()
}

/// The same text, in which the calls that the compiler found to have no value are plain statements.
fn with_procedures(text: &str, output: &str) -> Option<String> {
    let (mut lines, mut has_changed) = (text.lines().collect::<Vec<_>>(), false);
    for error in diagnostics::errors(output) {
        if error.file == FILE && error.headline.contains("void cannot be converted to") {
            let above = lines.iter_mut().take(error.line as usize).rev();
            let mut case = above.take_while(|line| !line.starts_with("static void baremeCase"));
            if let Some(line) = case.find(|line| **line == TAKES_VALUE) {
                (*line, has_changed) = (TAKES_NONE, true);
            }
        }
    }
    has_changed.then(|| lines.join("\n"))
}
