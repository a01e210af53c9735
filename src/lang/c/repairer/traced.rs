//! Rewrites a C source so that it tells where it goes, and which statement prints what.

use super::places::{self, EditSite, SiteKind};
use super::{edit, prints};
use crate::lang::repair::edited;

/// Turns in a row after which the traced program is stopped. This counts work, so that results repeat.
const MAX_TURNS: usize = 100_000;

const PRELUDE: &str = r#"#include <stdio.h>
static int bareme_last;
static int bareme_stop(void) { fflush(0); __builtin_trap(); return 0; }
static void bareme_at(int place, int prints) {
    if (prints || !bareme_seen[place]) printf("\001%d\002", place);
    if (!bareme_seen[place]) fflush(stdout);
    bareme_seen[place] = 1;
    bareme_last = place;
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
            SiteKind::Statement => format!("{{ {mark}; {code} }}"),
            SiteKind::LoopCondition => bounded(number, &format!("{mark}, ({code})"), &places),
            _ => format!("({mark}, ({code}))"),
        };
        edits.push(edit(place.range.clone(), traced));
    }
    let size = places.len() + 1;
    let body = edited(source, &edits).replacen('\u{feff}', "", 1);
    format!(
        "static long bareme_turns[{size}];\nstatic double bareme_state[{size}];\nstatic char bareme_seen[{size}];\n{PRELUDE}{body}"
    )
}

/// A loop's condition, which stops the program after too many turns. It prints its variables if the
/// state that it had halfway there comes back, since the loop is then stuck.
fn bounded(number: usize, condition: &str, places: &[EditSite]) -> String {
    let turns = format!("bareme_turns[{number}]");
    let goes_on = format!("(++{turns} < {MAX_TURNS} || bareme_stop())");
    let EditSite {
        variables,
        state: Some((state, end)),
        ..
    } = &places[number]
    else {
        return format!("({condition}) ? {goes_on} : ({turns} = 0)");
    };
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
    // Unrelated weights, so that two states have one sum only if they are the same.
    let weighted = state
        .iter()
        .zip(2..)
        .map(|(name, at)| format!(" + {} * {name}", f64::from(at).sqrt().sin()));
    let (now, then) = (
        format!("(0.0{})", weighted.collect::<String>()),
        format!("bareme_state[{number}]"),
    );
    let half = MAX_TURNS / 2;
    let watch = format!(
        "({turns} == {half} ? ({then} = {now}, 0) : {turns} > {half} && {then} == {now} && ({last_words}, bareme_stop()))"
    );
    // A loop that was left by `break` starts its count again when it is entered.
    let last = places.partition_point(|place| place.range.start < *end);
    let is_tested_first = last > number + 1;
    let entry = if is_tested_first {
        format!("((bareme_last < {number} || bareme_last >= {last}) && ({turns} = 0)), ")
    } else {
        String::new()
    };
    format!("({entry}{condition}) ? ({watch}, {goes_on}) : ({turns} = 0)")
}
