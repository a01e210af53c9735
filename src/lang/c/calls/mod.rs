//! `calls` in C and C++. Their code follows the student's in one translation unit, and so sees its
//! types and its `static` functions.

mod structures;
mod unit;

use tree_sitter::Node;

use super::grammar::declared_name;
use super::{CGrammar, CppGrammar};
use crate::lang::calls::{Argument, Call, CallHarness, Expected, Notation, Sample, Truth};
use crate::lang::syntax::{Grammar, Token, descendants, parse, text_of};

/// As `lengths` in `assets/channel.h`, whose last two stay -1.
const MAX_DEPTH: usize = 4;
/// In the name of a function that frees all of its argument, unless it also has one of the next.
const FREEING_WORDS: &[&str] = &["destroy", "destruct", "detrui", "dispose", "free", "liber"];
#[rustfmt::skip]
const PARTIAL_WORDS: &[&str] = &[
    "first", "last", "head", "tail", "top", "item", "content", "is_", "isfree", "count", "space", "slot", "cell", "freeze",
    "premier", "dernier", "tete", "element",
];

static NOTATION: Notation = Notation {
    has_braced_lists: true,
    has_characters: true,
    has_bytes_and_octal: true,
    has_variants: false,
    truth: Truth::AnyNumber,
    nulls: &["NULL", "nullptr", "nullopt"],
};

/// One that a call's setup declares.
struct SetupVariable {
    name: String,
    /// Its initialiser lists items, so an array of `char` is no string.
    is_listed: bool,
}

pub struct CCalls {
    is_cpp: bool,
    grammar: &'static dyn Grammar,
}

pub const C: CCalls = CCalls {
    is_cpp: false,
    grammar: &CGrammar,
};
pub const CPP: CCalls = CCalls {
    is_cpp: true,
    grammar: &CppGrammar,
};

impl CallHarness for CCalls {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn function_keyword(&self) -> Option<&'static str> {
        None
    }

    fn empty_body(&self, node: Node, source: &str) -> Option<String> {
        if node.kind() != "function_definition" {
            return None;
        }
        let is_plain = node.child_by_field_name("declarator")?.kind() == "function_declarator";
        let returned = node
            .child_by_field_name("type")
            .map(|kind| text_of(kind, source));
        Some(match returned {
            None | Some("void") if is_plain => "{}".to_owned(),
            _ if self.is_cpp => "{ return {}; }".to_owned(),
            Some(kind) if is_plain => format!("{{ {kind} nothing = {{0}}; return nothing; }}"),
            _ => "{ return 0; }".to_owned(),
        })
    }

    fn samples(&self, parameter: &str, sample: &Sample) -> Vec<Argument> {
        let tokens = self.grammar.tokens(parameter);
        let has = |word: &str| tokens.iter().any(|token| token.text == word);
        let Sample {
            name,
            number,
            word,
            items,
        } = sample;
        let stars = parameter.matches(['*', '[']).count();
        let numeric = [
            "double", "float", "long", "short", "int", "unsigned", "size_t",
        ]
        .into_iter()
        .find(|kind| has(kind));
        let variable = |setup| Argument {
            text: name.clone(),
            setup,
        };
        let argument = match (stars, numeric) {
            (0, Some(kind)) if has("vector") => {
                variable(format!("std::vector<{kind}> {name}{{{items}}};"))
            }
            (0, _) if has("string") && !has("vector") => {
                variable(format!("std::string {name} = \"{word}\";"))
            }
            (1, _) if has("char") => variable(format!("char {name}[40] = \"{word}\";")),
            (1, Some(kind)) => variable(format!("{kind} {name}[] = {{{items}}};")),
            (0, _) if has("char") => Argument::plain(format!("'{}'", &word[..1])),
            (0, Some(_)) => Argument::plain(number),
            (0, None) if has("bool") => Argument::plain(number % 2),
            _ => return Vec::new(),
        };
        vec![argument]
    }

    fn source(&self, calls: &[(usize, &Call)]) -> String {
        let (mut code, mut dispatch) = (String::new(), String::new());
        for (case, call) in calls {
            let variables = self.variables(&call.setup);
            let body = self.body(call, &variables);
            let function = format!("static void bareme_case_{case}(void) {{\n{body}\n}}\n");
            code += &without_macros(variables.iter().map(|one| &*one.name), &function);
            dispatch += &format!("case {case}: bareme_case_{case}(); break;\n");
        }
        format!(
            "{code}static void bareme_run(bareme_long bareme_case) {{\nswitch (bareme_case) {{\n{dispatch}}}\n}}\n"
        )
    }
}

/// Code in which the student's macros of these names have no effect.
fn without_macros<'a>(names: impl Iterator<Item = &'a str>, code: &str) -> String {
    let (mut before, mut after) = (String::new(), String::new());
    for name in names {
        before += &format!("#pragma push_macro(\"{name}\")\n#undef {name}\n");
        after += &format!("#pragma pop_macro(\"{name}\")\n");
    }
    format!("{before}{code}\n{after}")
}

impl CCalls {
    fn variables(&self, setup: &str) -> Vec<SetupVariable> {
        let source = format!("void setup(void) {{\n{setup}\n;}}");
        let Some(tree) = parse(&source, self.grammar) else {
            return Vec::new();
        };
        let function = tree.root_node().child(0);
        let Some(body) = function.and_then(|node| node.child_by_field_name("body")) else {
            return Vec::new();
        };
        let mut variables = Vec::new();
        for statement in body.children(&mut body.walk()) {
            if statement.kind() != "declaration" || statement.has_error() {
                continue;
            }
            if !text_of(statement, &source).starts_with("register") {
                let mut cursor = statement.walk();
                let declarators = statement.children_by_field_name("declarator", &mut cursor);
                variables.extend(declarators.filter_map(|one| variable(one, &source)));
            }
        }
        variables
    }

    fn body(&self, call: &Call, variables: &[SetupVariable]) -> String {
        let value = format!("({}\n)", call.call);
        let (manner, depth) = manner(call, variables);
        let tell = |tag: &str, value: &str, ends_call: bool| match (self.is_cpp, ends_call) {
            (true, _) => format!(
                "{{ BAREME_VALUE(\"{tag}\", {value}, {})\n",
                u8::from(ends_call)
            ),
            (false, true) => {
                format!("BAREME_VALUE(\"{tag}\", {value}, {depth}, bareme_mark_output())\n")
            }
            (false, false) => format!("BAREME_VALUE(\"{tag}\", {value}, {depth}, )\n"),
        };
        let steps = match &call.expected {
            Expected::Raises(kind) => vec![format!("{{ BAREME_RAISES({kind}, {value})\n")],
            Expected::Computed(expected) => {
                let typed = match expected.trim_start().starts_with('{') {
                    true => format!("(BAREME_LIKE({value}){expected}\n)"),
                    false => format!("({expected}\n)"),
                };
                vec![tell("value", &value, true), tell("expected", &typed, false)]
            }
            _ => vec![tell("value", &value, true)],
        };
        let declare = |one: &SetupVariable| format!("BAREME_VARIABLE({})\n", one.name);
        let tokens = self.grammar.tokens(&format!(";{}\n;{value}", call.setup));
        let alive: Vec<_> = variables
            .iter()
            .filter(|one| !is_destroyed(&one.name, &tokens))
            .collect();
        let declared: String = alive.iter().copied().map(declare).collect();
        let keep = |one: &SetupVariable| format!("BAREME_KEEP_ITEMS({})\n", one.name);
        let containers = if self.is_cpp { &alive[..] } else { &[] };
        let kept: String = containers.iter().copied().map(keep).collect();
        format!(
            "{{ struct bareme_manner bareme_wanted = {manner}; bareme_manner = bareme_wanted; }}\n\
             {}\n;{declared}bareme_mark_output();\n{}{kept}bareme_keep_variables();\n{}",
            call.setup,
            steps.concat(),
            "}".repeat(steps.len())
        )
    }
}

/// Whether the last use of a variable is a statement that gives it alone to a function named for freeing it.
/// What it still leads to is then a leak.
fn is_destroyed(variable: &str, tokens: &[Token]) -> bool {
    let words: Vec<_> = tokens.iter().map(|token| &*token.text).collect();
    let Some(last) = words.iter().rposition(|word| *word == variable) else {
        return false;
    };
    let ([.., ";" | "}", function, "("] | [.., ";" | "}", function, "(", "&"], [_, ")", ";", ..]) =
        words.split_at(last)
    else {
        return false;
    };
    let name = function.to_lowercase();
    let has = |list: &[&str]| list.iter().any(|word| name.contains(word));
    has(FREEING_WORDS) && !has(PARTIAL_WORDS)
}

/// A `struct bareme_manner`, and how deep the lists expected go.
fn manner(call: &Call, variables: &[SetupVariable]) -> (String, usize) {
    let is_listed = |one: &SetupVariable| one.is_listed && one.name == call.call;
    let (mut lengths, mut chars_are_items) = (Vec::new(), variables.iter().any(is_listed));
    let (mut prefers_text, mut shows_addresses) = (false, false);
    match &call.expected {
        Expected::Literal(text, value) => {
            // An export's value is shown as the reference's was.
            if !text.trim_start().starts_with('=') {
                lengths = value.lengths();
                chars_are_items = !lengths.is_empty() && !value.has_text();
                prefers_text = value.is_text();
            }
            shows_addresses = value.is_address();
        }
        Expected::Computed(text) => shows_addresses = text.trim_start().starts_with('&'),
        _ => {}
    }
    lengths.truncate(MAX_DEPTH);
    let length = |level| lengths.get(level).map_or("-1".to_owned(), usize::to_string);
    let levels: Vec<_> = (0..MAX_DEPTH + 2).map(length).collect();
    let flags = [
        call.watches_output(),
        chars_are_items,
        prefers_text,
        shows_addresses,
    ];
    let flags = flags.map(|flag| u8::from(flag).to_string());
    (
        format!("{{{{{}}}, {}}}", levels.join(", "), flags.join(", ")),
        lengths.len(),
    )
}

fn variable(declarator: Node, source: &str) -> Option<SetupVariable> {
    let initialiser = declarator.child_by_field_name("value");
    let bare = match initialiser {
        Some(_) => declarator.child_by_field_name("declarator")?,
        None => declarator,
    };
    if descendants(bare).any(|node| node.kind() == "function_declarator") {
        return None;
    }
    let name = name_in(bare).filter(|name| name.kind() == "identifier")?;
    let parts = || initialiser.into_iter().flat_map(descendants);
    Some(SetupVariable {
        name: text_of(name, source).to_owned(),
        is_listed: parts().any(|node| node.kind() == ",")
            && parts().all(|node| node.kind() != "string_literal"),
    })
}

/// The name that a declarator declares.
fn name_in(declarator: Node) -> Option<Node> {
    match declarator.kind() {
        "reference_declarator" | "parenthesized_declarator" => name_in(declarator.named_child(0)?),
        kind if kind.ends_with("_declarator") => declared_name(declarator),
        _ => Some(declarator),
    }
}
