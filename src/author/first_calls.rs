//! Finds first calls for a solution that has only functions.

use serde_yaml::Mapping;
use tree_sitter::Node;

use super::import::NewScenario;
use crate::lang::Language;
use crate::lang::calls::{Argument, CallHarness, Sample};
use crate::lang::syntax::{descendants, parse, text_of};

const MAX_FUNCTIONS: usize = 20;
/// One for each call. The first number is also the length of the list.
const VALUES: [([usize; 3], &str, &str); 2] = [
    ([4, 6, 2], "level up", "3, 1, 4, 2"),
    ([3, 2, 5], "noon", "5, 8, 2"),
];
/// The most types that a parameter is tried with.
const MAX_TYPES_TRIED: usize = 3;

/// For each function outside any type, the scenarios to try, the likeliest first. Their ids all differ.
pub fn candidates(language: &dyn Language, source: &str) -> Vec<(String, Vec<NewScenario>)> {
    let Some((harness, grammar)) = language.calls().zip(language.grammar()) else {
        return Vec::new();
    };
    let Some(tree) = parse(source, grammar) else {
        return Vec::new();
    };
    let mut found = Vec::<(String, _)>::new();
    for node in tree.root_node().children(&mut tree.walk()) {
        if harness.empty_body(node, source).is_some()
            && let Some((name, parameters)) = signature(node, source)
            && name != "main"
            && !name.starts_with('_')
            && found.iter().all(|(other, _)| other != name)
        {
            found.push((name.to_owned(), scenarios(harness, name, &parameters)));
        }
    }
    found.truncate(MAX_FUNCTIONS);
    found
}

fn signature<'a>(function: Node, source: &'a str) -> Option<(&'a str, Vec<&'a str>)> {
    let heading =
        descendants(function).find(|node| node.child_by_field_name("parameters").is_some())?;
    let name = heading.child_by_field_name("name");
    let name = text_of(name.or(heading.child_by_field_name("declarator"))?, source);
    let list = heading.child_by_field_name("parameters")?;
    let mut cursor = list.walk();
    let parameters = list
        .named_children(&mut cursor)
        .filter(|one| !one.is_extra());
    let parameters = parameters
        .map(|one| text_of(one, source))
        .filter(|text| *text != "void");
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_plain.then(|| (name, parameters.collect()))
}

/// Each likely type of the first parameter, with the others alike or as likeliest; then the same,
/// to see what the function does to its first list.
fn scenarios(harness: &dyn CallHarness, name: &str, parameters: &[&str]) -> Vec<NewScenario> {
    let mut lists = Vec::new();
    for rank in 0..MAX_TYPES_TRIED {
        for others in [0, rank] {
            let rows = VALUES.map(|values| arguments(harness, parameters, values, [rank, others]));
            let rows = rows
                .into_iter()
                .collect::<Option<Vec<_>>>()
                .unwrap_or_default();
            for shows_change in [false, true] {
                let calls = rows.iter().filter_map(|row| call(name, row, shows_change));
                let mut calls: Vec<_> = calls.collect();
                calls.dedup();
                if !calls.is_empty() && !lists.contains(&calls) {
                    lists.push(calls);
                }
            }
        }
    }
    let numbered = lists.into_iter().enumerate();
    numbered
        .map(|(nth, calls)| NewScenario::new(&format!("{name}-{nth}")).with("calls", calls))
        .collect()
}

fn arguments(
    harness: &dyn CallHarness,
    parameters: &[&str],
    (numbers, word, items): ([usize; 3], &'static str, &'static str),
    [first, others]: [usize; 2],
) -> Option<Vec<Argument>> {
    let (mut arguments, mut numbers) = (Vec::new(), numbers.into_iter().cycle().peekable());
    for (nth, parameter) in parameters.iter().enumerate() {
        let sample = Sample {
            name: format!("given{}", nth + 1),
            number: *numbers.peek()?,
            word,
            items,
        };
        let rank = if nth == 0 { first } else { others };
        let argument = harness.samples(parameter, &sample).into_iter().nth(rank)?;
        if argument.setup.is_empty() {
            numbers.next();
        }
        arguments.push(argument);
    }
    Some(arguments)
}

fn call(name: &str, arguments: &[Argument], shows_change: bool) -> Option<Mapping> {
    let texts = Vec::from_iter(arguments.iter().map(|argument| &*argument.text));
    let mut call = format!("{name}({})", texts.join(", "));
    let mut setup = Vec::from_iter(arguments.iter().map(|argument| argument.setup.clone()));
    if shows_change {
        let changed = setup.iter().position(|text| !text.is_empty())?;
        let end = if setup[changed].ends_with(';') {
            ";"
        } else {
            ""
        };
        setup.push(format!("{call}{end}"));
        call = format!("given{}", changed + 1);
    }
    setup.retain(|text| !text.is_empty());
    let setup = (!setup.is_empty()).then(|| ("setup".into(), setup.join("\n").into()));
    Some(
        setup
            .into_iter()
            .chain([("call".into(), call.into())])
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_comes_with_its_length_and_is_looked_at_afterwards() {
        let source = "void sort(int *v, int n) {}\nstruct s make(struct s x) { return x; }\nint main(void) {}";
        let found = candidates(crate::lang::named("c").unwrap(), source);
        let counts = Vec::from_iter(found.iter().map(|(name, tries)| (&**name, tries.len())));
        assert_eq!(counts, [("sort", 2), ("make", 0)]);
        let afterwards = found[0].1[1].as_item();
        assert!(
            afterwards.contains("sort(given1, 4);\n    call: given1"),
            "{afterwards}"
        );
    }
}
