//! Java seeds its generators from the clock, which the virtual machine's own threads read too, so that
//! a program never sees it twice the same. These edits take the seeds from `assets/Start.java` instead.

use super::JavaGrammar;
use super::units::Unit;
use crate::lang::repair::edited;
use crate::lang::syntax::{Edit, Grammar, MutationKind};

const SEED: &str = "bareme_runtime.Start.seed()";
const GENERATORS: &[&str] = &["Random", "SplittableRandom"];
const CLOCKS: &[&str] = &["currentTimeMillis", "nanoTime"];
/// By these, code reaches a generator of the library's own.
const SHARED_GENERATORS: &[&str] = &["random", "shuffle", "ThreadLocalRandom"];

/// The options under which those can be seeded. They slow the start, so only their users get them.
pub fn options<'u>(mut units: impl Iterator<Item = &'u Unit>) -> Vec<String> {
    let uses_one = |unit: &Unit| {
        SHARED_GENERATORS
            .iter()
            .any(|name| unit.words.contains(*name))
    };
    if !units.any(uses_one) {
        return Vec::new();
    }
    let packages = ["java.lang", "java.util", "java.util.concurrent"];
    let opens = packages.map(|package| format!("--add-opens=java.base/{package}=ALL-UNNAMED"));
    opens
        .into_iter()
        .chain(["-Dbareme.seeds=true".to_owned()])
        .collect()
}

/// `is_own` tells the names of the student's types. Each line keeps its number.
pub fn seeded(source: &str, is_own: impl Fn(&str) -> bool) -> String {
    let tokens = JavaGrammar.tokens(source);
    let text = |at: usize| tokens.get(at).map_or("", |token| &*token.text);
    let mut edits = Vec::new();
    let mut seed = |range| {
        let (fault, replacement) = (MutationKind::Constant, SEED.to_owned());
        edits.push(Edit {
            fault,
            range,
            replacement,
        });
    };
    // Whether the statement so far has to do with a seed.
    let mut is_seeding = false;
    for (at, token) in tokens.iter().enumerate() {
        let is_made = text(at.wrapping_sub(1)) == "new"
            || text(at.wrapping_sub(5)) == "new" && text(at - 2) == "util";
        let is_generator = GENERATORS.contains(&&*token.text) && !is_own(&token.text) && is_made;
        is_seeding |= is_generator || token.text.to_lowercase().contains("seed");
        is_seeding &= !matches!(&*token.text, ";" | "{" | "}");
        if is_generator && (text(at + 1), text(at + 2)) == ("(", ")") {
            seed(tokens[at + 1].range.end..tokens[at + 1].range.end);
        } else if is_seeding
            && token.text == "System"
            && text(at.wrapping_sub(1)) != "."
            && CLOCKS.contains(&text(at + 2))
            && text(at + 4) == ")"
        {
            seed(token.range.start..tokens[at + 4].range.end);
        }
    }
    edited(source, &edits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_seeds_are_replaced() {
        for (source, expected) in [
            ("r = new Random();", "r = new Random(S);"),
            (
                "r = new java.util.Random( );",
                "r = new java.util.Random(S );",
            ),
            (
                "r = new Random(System.nanoTime() + 1);",
                "r = new Random(S + 1);",
            ),
            ("long seed = System.currentTimeMillis();", "long seed = S;"),
            (
                "r = new Random(7); t = System.nanoTime();",
                "r = new Random(7); t = System.nanoTime();",
            ),
            (
                "s = \"new Random()\"; Random();",
                "s = \"new Random()\"; Random();",
            ),
        ] {
            assert_eq!(seeded(source, |_| false).replace(SEED, "S"), expected);
        }
        assert_eq!(seeded("new Random()", |_| true), "new Random()");
    }
}
