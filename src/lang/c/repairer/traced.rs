//! Rewrites a C source so that it tells where it goes, and which statement prints what.

use super::places::{self, Shape};
use super::{edit, prints};
use crate::lang::repair::edited;

/// Turns in a row after which a loop is taken never to end. This counts work, so that results repeat.
const MAX_TURNS: usize = 100_000;

const PRELUDE: &str = r#"#include <stdio.h>
static int bareme_stop(void) { fflush(0); __builtin_trap(); return 0; }
static void bareme_at(int place, int prints) {
    if (prints || !bareme_seen[place]) printf("\001%d\002", place);
    if (!bareme_seen[place]) fflush(stdout);
    bareme_seen[place] = 1;
}
#line 1
"#;

pub fn source(source: &str) -> String {
    let places = places::find(source);
    let prints = prints::find(source);
    let mut edits = Vec::new();
    for (number, place) in places.iter().enumerate() {
        let code = place.code(source);
        let is_print = prints.iter().any(|print| print.place == number);
        let mark = format!("bareme_at({number}, {})", u8::from(is_print));
        let traced = match place.shape {
            Shape::Statement => format!("{{ {mark}; {code} }}"),
            Shape::LoopCondition => bounded(number, &format!("{mark}, ({code})"), &place.variables),
            _ => format!("({mark}, ({code}))"),
        };
        edits.push(edit(place.range.clone(), traced));
    }
    let size = places.len() + 1;
    let body = edited(source, &edits).replacen('\u{feff}', "", 1);
    format!("static long bareme_turns[{size}];\nstatic char bareme_seen[{size}];\n{PRELUDE}{body}")
}

/// A loop's condition, which prints its variables and stops the program after too many turns.
fn bounded(number: usize, condition: &str, variables: &[String]) -> String {
    let labels: Vec<_> = variables
        .iter()
        .map(|name| format!("{name} = %.10g"))
        .collect();
    let values: String = variables
        .iter()
        .map(|name| format!(", (double) {name}"))
        .collect();
    let last_words = format!(
        r#"printf("\001{number} {}\002"{values})"#,
        labels.join(", ")
    );
    let turns = format!("bareme_turns[{number}]");
    format!(
        "({condition}) ? (++{turns} < {MAX_TURNS} || ({last_words}, bareme_stop())) : ({turns} = 0)"
    )
}
