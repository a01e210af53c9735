//! Finds the values that a text states: decimals, percentages and fractions, each with the words around it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Answer, NumberForm};
use crate::text::dialogue::{Number, fold, numbers};

/// Text read on each side of a number.
const AROUND: usize = 120;
/// Lines of one shape that make a table, or a running count.
const TABLE_ROWS: usize = 3;

/// Declares patterns over folded text. Unicode word boundaries would take far longer to compile.
macro_rules! patterns {
    ($($name:ident = $source:expr;)*) => {$(
        static $name: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(&$source.replace(r"\b", r"(?-u:\b)")).expect("the pattern is a tested constant")
        });
    )*};
}
pub(super) use patterns;

patterns! {
    SLASH = r"^ *[/÷] *$";
    OUT_OF = r"^ [^,.;:=]{0,60}?\b(sur|parmi|out of|of|in|among|divisee?s? par|divided by) [^,.;:=]{0,20}$";
    BOUND_BEFORE = r"(au moins|au plus|at least|at most|plus de|egale?s? a|superieure?s? a|>=|≥) *$";
    BOUND_AFTER = r"^ ?(%|ou plus|or more|et plus|ou moins|or less)";
    PERCENT = r"^ *(%|pour ?cent|per ?cent|p\. ?cent)";
    PER_MILLE = r"^ *(‰|pour mille)";
    PERCENT_LABEL = r"%[^0-9]*$|pourcent|pour cent|percent";
    OPERATOR_BEFORE = r"[0-9)] *[*x×^+] *\(?$|[0-9)] - $";
    OPERATOR_AFTER = r"^\)? *[*x×^+] *\(?[0-9]|^ - [0-9][0-9/.]* ?=";
    RESULT_BEFORE = r"(=|:|->|≈|\b(est|sont)( de| egale? a)?|\b(vaut|soit|donne|fait|font|is|are|equals|gives))( environ| about)?[ ~]*$";
}

#[derive(Clone, Debug)]
pub struct Claim {
    /// As printed.
    pub text: String,
    pub number: Number,
    pub form: NumberForm,
    /// The two numbers of a fraction.
    pub terms: Option<(Number, Number)>,
    /// Folded: the text since the last number, and that up to the end of the line.
    pub label: String,
    pub rest: String,
    /// It follows `=`, `:` or a verb such as "vaut".
    pub is_result: bool,
}

#[derive(Debug)]
pub struct ReadLine {
    /// Folded.
    pub text: String,
    pub claims: Vec<Claim>,
    pub is_in_table: bool,
    pub is_last_of_its_shape: bool,
}

pub fn lines(output: &str, answer: &Answer) -> Vec<ReadLine> {
    let folded = fold(output);
    let printed: Vec<_> = folded
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let shapes: Vec<String> = printed
        .iter()
        .map(|line| line.replace(|c: char| c.is_ascii_digit() || ".,#*|- ".contains(c), ""))
        .collect();
    let mut counts = HashMap::new();
    for shape in &shapes {
        *counts.entry(shape).or_insert(0) += 1;
    }
    let mut lines = Vec::new();
    for (index, &line) in printed.iter().enumerate() {
        // A label can stand alone on the line above its value.
        let above = index.checked_sub(1).map_or("", |above| printed[above]);
        let text = if above.ends_with([':', '=']) && !line.contains(char::is_alphabetic) {
            format!("{above} {line}")
        } else {
            line.to_owned()
        };
        lines.push(ReadLine {
            claims: claims(&text, answer),
            text,
            is_in_table: counts[&shapes[index]] >= TABLE_ROWS,
            is_last_of_its_shape: shapes.get(index + 1) != Some(&shapes[index]),
        });
    }
    lines
}

fn claims(line: &str, answer: &Answer) -> Vec<Claim> {
    let numbers = numbers(line);
    let mut claims = Vec::new();
    let mut at = 0;
    while let Some(number) = numbers.get(at) {
        let label_start = at.checked_sub(1).map_or(0, |last| numbers[last].range.end);
        let mut claim = Claim {
            text: String::new(),
            number: number.clone(),
            form: NumberForm::Decimal,
            terms: None,
            label: line[label_start..number.range.start].to_owned(),
            rest: String::new(),
            is_result: RESULT_BEFORE.is_match(before(line, &number.range)),
        };
        at += 1;
        if let Some(bottom) = numbers.get(at)
            && answer.reads(NumberForm::Fraction)
            && make_fraction(&mut claim, bottom, line, answer)
        {
            at += 1;
        }
        let range = claim.number.range.clone();
        claim.text = line[range.clone()].to_owned();
        claim.rest = after(line, &range).to_owned();
        if claim.form == NumberForm::Decimal && answer.reads(NumberForm::Percent) {
            make_percentage(&mut claim, before(line, &range), answer);
        }
        if !OPERATOR_BEFORE.is_match(before(line, &range)) && !OPERATOR_AFTER.is_match(&claim.rest)
        {
            claims.push(claim);
        }
    }
    claims
}

fn before<'a>(line: &'a str, range: &Range<usize>) -> &'a str {
    &line[line.floor_char_boundary(range.start.saturating_sub(AROUND))..range.start]
}

fn after<'a>(line: &'a str, range: &Range<usize>) -> &'a str {
    &line[range.end..line.floor_char_boundary(range.end + AROUND)]
}

/// "3/8", "3 sur 8", "3 tirages gagnants sur un total de 8".
fn make_fraction(claim: &mut Claim, bottom: &Number, line: &str, answer: &Answer) -> bool {
    let top = claim.number.clone();
    let between = &line[top.range.end..bottom.range.start];
    let is_worded = OUT_OF.is_match(between)
        && !BOUND_AFTER.is_match(between)
        && !BOUND_BEFORE.is_match(before(line, &top.range));
    if bottom.value <= 0.0 || !(is_worded || SLASH.is_match(between)) {
        return false;
    }
    let value = top.value / bottom.value;
    // "9 sur 100" is a percentage, and may be rounded as one.
    let is_scale = [100.0, 1000.0, 10_000.0].contains(&bottom.value);
    let number = Number {
        range: top.range.start..bottom.range.end,
        value,
        step: if is_scale {
            top.step / bottom.value
        } else {
            0.0
        },
    };
    // In "2 cartes sur 3 tirages, soit 5/12", the words join two numbers of the question.
    let is_about_the_whole = match answer.terms {
        Some((part, whole)) => bottom.value == whole || top.value == part || top.value == whole,
        None => answer.is_term(bottom.value),
    };
    let is_question =
        answer.given.contains(&top.value) || !(is_about_the_whole || is_scale || top.value == 1.0);
    if is_worded && is_question && !number.shows(answer.value) {
        return false;
    }
    claim.number = number;
    claim.form = NumberForm::Fraction;
    claim.terms = Some((top, bottom.clone()));
    true
}

fn make_percentage(claim: &mut Claim, before: &str, answer: &Answer) {
    let scaled = |scale: f64| Number {
        range: claim.number.range.clone(),
        value: claim.number.value / scale,
        step: claim.number.step / scale,
    };
    // Under a label such as "en %", the sign is not repeated.
    let is_labelled = PERCENT_LABEL.is_match(before)
        && (claim.is_result || claim.number.step < 1.0)
        && (claim.number.value > 1.0
            || (claim.number.value > 0.0 && scaled(100.0).shows(answer.value)));
    let (number, sign) = if PER_MILLE.is_match(&claim.rest) {
        (scaled(1000.0), " ‰")
    } else if PERCENT.is_match(&claim.rest) || is_labelled {
        (scaled(100.0), " %")
    } else {
        return;
    };
    claim.number = number;
    claim.form = NumberForm::Percent;
    claim.text.push_str(sign);
}
