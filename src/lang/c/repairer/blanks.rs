//! Changes with a blank in them, which stand for hundreds of changes and are compiled once.
//!
//! A filling holds indexes: first those of a test, then those of a value and of the variable that takes it.

use crate::lang::repair::{Blanks, RepairStep};
use crate::model::launch::Filling;

pub const TEST: &str = "\u{e000}";
pub const VALUE: &str = "\u{e001}";
pub const ASSIGNMENT: &str = "\u{e002}";
/// By the signs of a difference that they accept: below, zero and above, from the lowest bit.
pub const COMPARISONS: [&str; 7] = ["", "<", "==", "<=", ">", "!=", ">="];
/// The first constants, which can also be added to a term.
pub const OFFSETS: [&str; 3] = ["0", "1", "-1"];

const SUPPORT: &str = "extern const long bareme_constants[];
static long bareme_sum(long *terms, int at) { return terms[bareme->filling[at]] + bareme_constants[bareme->filling[at + 1]]; }
static int bareme_test(long *terms) {
    long left = terms[bareme->filling[0]], right = bareme_sum(terms, 2);
    return bareme->filling[1] >> (1 + (left > right) - (left < right)) & 1;
}
";

/// A term, counted from 1 or none, plus a constant.
#[derive(Clone, Copy, Default)]
pub struct Operand {
    pub term: usize,
    pub constant: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Condition {
    pub left: usize,
    pub comparison: &'static str,
    pub right: Operand,
}

pub fn filling(test: Condition, value: Operand, target: usize) -> Filling {
    let signs = COMPARISONS
        .iter()
        .position(|known| *known == test.comparison);
    let Condition { left, right, .. } = test;
    [
        left,
        signs.unwrap_or(0),
        right.term,
        right.constant,
        value.term,
        value.constant,
        target,
        0,
    ]
    .map(|at| at as u8)
}

/// What must stand before and after a source that holds these changes.
pub fn support(changes: &[RepairStep]) -> (&'static str, String) {
    match changes.iter().find_map(|change| change.blanks.as_ref()) {
        Some(blanks) => (
            SUPPORT,
            format!(
                "const long bareme_constants[] = {{{}}};\n",
                blanks.constants.join(", ")
            ),
        ),
        None => ("", String::new()),
    }
}

pub fn at_run_time(code: &str, change: &RepairStep) -> String {
    let Some(Blanks { terms, .. }) = &change.blanks else {
        return code.to_owned();
    };
    let all = format!("(long[]){{0, {}}}", terms.join(", "));
    let targets = (1..)
        .zip(terms)
        .map(|(at, term)| format!("bareme->filling[6] == {at} ? {term} = bareme_value : "));
    let assignment = format!(
        "{{ long bareme_value = bareme_sum({all}, 4); {} 0; }}",
        String::from_iter(targets)
    );
    code.replace(TEST, &format!("bareme_test({all})"))
        .replace(VALUE, &format!("((int) bareme_sum({all}, 4))"))
        .replace(ASSIGNMENT, &assignment)
}

pub fn filled(change: &RepairStep, filling: Filling) -> RepairStep {
    let mut change = change.clone();
    let Some(Blanks {
        terms, constants, ..
    }) = change.blanks.take()
    else {
        return change;
    };
    let [left, signs, right, offset, term, constant, target, _] = filling.map(usize::from);
    let name = |term: usize| terms.get(term.wrapping_sub(1)).map_or("", String::as_str);
    let sum = |term: usize, constant: usize| match (term, &*constants[constant]) {
        (0, constant) => constant.to_owned(),
        (_, "0") => name(term).to_owned(),
        (_, "-1") => format!("{} - 1", name(term)),
        (_, constant) => format!("{} + {constant}", name(term)),
    };
    let test = format!(
        "{} {} {}",
        name(left),
        COMPARISONS[signs],
        sum(right, offset)
    );
    let value = sum(term, constant);
    let assignment = format!("{} = {value};", name(target));
    for edit in &mut change.edits {
        edit.replacement = edit
            .replacement
            .replace(TEST, &test)
            .replace(VALUE, &value)
            .replace(ASSIGNMENT, &assignment);
    }
    change
}
