//! A number stated in free French or English: one statement of it must be right, and none wrong.

mod claims;

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::messages::{Message, message};
use crate::text::dialogue::{Number, fold, numbers};
use claims::{Claim, ReadLine, patterns};

/// A long listing comes before the answer, so only the end of the output is read.
const MAX_TEXT: usize = 20_000;
/// Digits that chance alone would not get right.
const EXACT: f64 = 1e-4;

patterns! {
    NAMES_A_SHARE = r"proba|chance|odds|\bp ?[(=]|pourcentage|percentage|ratio|rapport|proportion|taux|/ ?[0-9.]+ ?=";
    NAMES_THE_RESULT = r"resultat|reponse|result|answer";
    NAMES_A_COUNT = r"(total|nombre|number|count|cas|cases|echecs?|failures?|faces|des|dice|seuil|threshold)\b[^0-9]{0,25}$";
    ENDS_HERE = r"^ ?[.!)]? *$";
    OPPOSITE = r"echec|echou|\bratee?[rs]?\b|\bpas\b|\bnon\b|sinon|contr(e|aire)\b|complement|inverse|inferieur|moins (de|que)|dessous|reste|refus|perd|au plus|ou moins|< ?=? ?[0-9]|fail|\bnot\b|\blos[es]|less than|at most|or less|below|under|otherwise";
    ASIDE = r"exactement|exactly|moyenne|esperance|\bmean\b|average|chaque|\beach\b|second|temps|duree|\btime\b|version|verification|precision|erreur|error|ecart";
    RESTATES = r"^[ ,%]*(=|≈|~|soit|ou|or|i\.e\.|c'est.a.dire)( environ| about)? *$";
    WHOLE_FIRST = r"\b(?:sur|parmi|out of|among) (?:les |un total de |the )?([0-9]+)\b([^=]{0,80})";
    GROUPED = r"\b[0-9]{1,3}(?:[ ,.'_][0-9]{3})+\b";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NumberForm {
    Decimal,
    Percent,
    Fraction,
}

#[derive(Clone, Debug)]
pub struct Answer {
    /// As the teacher wrote it.
    pub text: String,
    value: f64,
    /// The numerator and denominator, if it was written as a fraction.
    terms: Option<(f64, f64)>,
    pub forms: Vec<NumberForm>,
    /// The fewest decimals of a value that is rounded.
    pub decimals: u8,
    /// The numbers of the question, which a program may repeat.
    pub given: Vec<f64>,
    /// Words that label the answer, where the output holds other results too.
    pub about: Vec<String>,
}

/// Each text is the value as the program printed it.
#[derive(Clone, Debug, PartialEq)]
pub enum Stated {
    /// `is_exact` when it has more right digits than an estimate would.
    Right {
        is_exact: bool,
    },
    Wrong(String),
    TooCoarse(String),
    OtherForm(String),
    /// The right value is there, but nothing marks it as the answer.
    AmongOthers,
    Absent,
}

#[derive(Clone, Copy, PartialEq)]
enum Rightness {
    Right,
    TooCoarse,
    OtherForm,
    Other,
}

impl Answer {
    /// `42`, `-1.5`, `9,26%` or `3/8`.
    pub fn parse(text: &str) -> Result<Self, Message> {
        let number = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok();
        let terms = text
            .split_once('/')
            .and_then(|(top, bottom)| number(top).zip(number(bottom)));
        let percent = text.trim().strip_suffix('%').and_then(number);
        let value = match (terms, percent) {
            (Some((top, bottom)), _) => Some(top / bottom),
            (_, Some(percent)) => Some(percent / 100.0),
            _ => number(text),
        };
        let Some(value) = value.filter(|value| value.is_finite()) else {
            return Err(message!("answer-bad-value", value = text));
        };
        let is_share = percent.is_some() || (0.0 < value && value < 1.0);
        let mut forms = vec![NumberForm::Decimal];
        if is_share {
            forms.push(NumberForm::Percent);
        }
        if is_share || terms.is_some() {
            forms.push(NumberForm::Fraction);
        }
        Ok(Self {
            text: text.trim().to_owned(),
            value,
            terms,
            forms,
            decimals: if value.abs() < 1.0 { 2 } else { 1 },
            given: Vec::new(),
            about: Vec::new(),
        })
    }

    /// The value for a reader: `3/8 (0.375)`.
    pub fn shown(&self) -> String {
        if self.terms.is_none() {
            return self.text.clone();
        }
        format!("{} ({})", self.text, (self.value * 1e6).round() / 1e6)
    }

    /// The first form accepted, on a value that does not give the answer away.
    pub fn example(&self) -> String {
        let example = match self.forms.first() {
            Some(NumberForm::Percent) => "37.5 %",
            Some(NumberForm::Fraction) => "3/8",
            _ => "0.375",
        };
        example.to_owned()
    }

    pub fn read(&self, output: &str) -> Stated {
        let output = &output[output.ceil_char_boundary(output.len().saturating_sub(MAX_TEXT))..];
        let output = self.ungrouped(&fold(output));
        let mut lines = claims::lines(&output, self);
        self.keep_labelled(&mut lines);
        let (mut right, mut others, mut is_in_table) = (Vec::new(), Vec::new(), false);
        for line in &lines {
            for claim in &line.claims {
                let standing = self.standing(claim, line);
                if standing != Rightness::Right {
                    others.push((standing, claim, line));
                } else if !line.is_in_table || self.is_answer_row(line) {
                    right.push((claim, line));
                } else {
                    is_in_table = true;
                }
            }
        }
        let last = |wanted: &dyn Fn(Rightness, &Claim, &ReadLine) -> bool| {
            let mut found = others
                .iter()
                .filter(|(standing, claim, line)| wanted(*standing, claim, line));
            found.next_back().map(|(_, claim, _)| claim.text.clone())
        };
        let rival = last(&|standing, claim, line| {
            standing == Rightness::Other && !line.is_in_table && self.is_rival(claim, line, &right)
        });
        let other_result = last(&|standing, claim, line| {
            standing == Rightness::Other
                && claim.is_result
                && !self.is_given(claim)
                && !ASIDE.is_match(&line.text)
        });
        if let Some(found) = rival {
            return Stated::Wrong(found);
        }
        if !right.is_empty() {
            let is_in_passing = right
                .iter()
                .all(|(claim, _)| self.is_given(claim) && !claim.is_result);
            if is_in_passing && other_result.is_some() {
                return Stated::AmongOthers;
            }
            let is_exact = right
                .iter()
                .any(|(claim, _)| claim.number.step <= EXACT * self.value.abs());
            return Stated::Right { is_exact };
        }
        if let Some(found) =
            last(&|standing, _, line| standing == Rightness::OtherForm && !line.is_in_table)
        {
            Stated::OtherForm(found)
        } else if let Some(found) =
            last(&|standing, _, line| standing == Rightness::TooCoarse && !line.is_in_table)
        {
            Stated::TooCoarse(found)
        } else if self.forms.contains(&NumberForm::Fraction) && self.states_whole_first(&output) {
            Stated::Right { is_exact: true }
        } else if is_in_table {
            Stated::AmongOthers
        } else if self.is_share() {
            last(&|_, claim, _| claim.form != NumberForm::Decimal || claim.number.step < 1.0)
                .map_or(Stated::Absent, Stated::Wrong)
        } else {
            let any_other = || last(&|_, claim, _| !self.is_given(claim));
            other_result
                .or_else(any_other)
                .map_or(Stated::Absent, Stated::Wrong)
        }
    }

    /// A probability or a rate: any other share on the page competes with it.
    fn is_share(&self) -> bool {
        self.forms.contains(&NumberForm::Percent) && (0.0..=1.0).contains(&self.value)
    }

    /// With 14 expected, "14/20" and "14 %" hold a plain 14.
    fn reads(&self, form: NumberForm) -> bool {
        self.forms.contains(&form) || (0.0 < self.value && self.value < 1.0)
    }

    /// Whether a number is a term of the fraction, reduced or not.
    fn is_term(&self, number: f64) -> bool {
        let is_whole = |number: f64| number >= 1.0 && (number - number.round()).abs() < 1e-6;
        is_whole(number * self.value)
            || self
                .terms
                .is_some_and(|(top, bottom)| number == top || number == bottom)
    }

    fn is_given(&self, claim: &Claim) -> bool {
        claim.form == NumberForm::Decimal && self.given.contains(&claim.number.value)
    }

    /// Closes up "3 628 800" and "3,628,800" where that is the answer's whole part.
    fn ungrouped(&self, text: &str) -> String {
        let whole = self.value.abs().trunc().to_string();
        let closed = GROUPED.replace_all(text, |found: &regex::Captures| {
            let digits = found[0].replace(|c: char| !c.is_ascii_digit(), "");
            if digits == whole {
                digits
            } else {
                found[0].to_owned()
            }
        });
        closed.into_owned()
    }

    /// Where words of `about` label some values, the rest of the output is about other things.
    fn keep_labelled(&self, lines: &mut [ReadLine]) {
        let is_about = |text: &str| self.about.iter().any(|word| text.contains(&fold(word)));
        if !lines
            .iter()
            .any(|line| is_about(&line.text) && !line.claims.is_empty())
        {
            return;
        }
        for line in lines {
            let first = line.claims.iter().position(|claim| is_about(&claim.label));
            if !is_about(&line.text) {
                line.claims.clear();
            } else if let Some(first) = first {
                // "Aire : 12, périmètre : 14" holds two results.
                line.claims.drain(..first);
                let result = line
                    .claims
                    .iter()
                    .position(|claim| claim.is_result)
                    .unwrap_or(0);
                let same = line.claims[result + 1..]
                    .iter()
                    .take_while(|claim| RESTATES.is_match(&claim.label));
                line.claims.truncate(result + 1 + same.count());
            }
        }
    }

    fn standing(&self, claim: &Claim, line: &ReadLine) -> Rightness {
        let number = &claim.number;
        let mut standing = self.precision(number, self.value);
        if let Some((top, bottom)) = &claim.terms
            && top.value == 1.0
            && standing == Rightness::Other
            && bottom.shows(1.0 / self.value)
        {
            // "1 chance sur 2,7" is as good as a decimal, and "1 sur 3" is only close.
            standing = if bottom.step < 1.0 {
                Rightness::Right
            } else {
                Rightness::TooCoarse
            };
        }
        if standing == Rightness::Other
            && self.is_share()
            && OPPOSITE.is_match(&line.text)
            && number.value < 1.0
        {
            standing = self.precision(number, 1.0 - self.value);
        }
        if standing == Rightness::Right && !self.forms.contains(&claim.form) {
            return Rightness::OtherForm;
        }
        standing
    }

    fn precision(&self, number: &Number, exact: f64) -> Rightness {
        if (number.value - exact).abs() <= 1e-12 * exact.abs() {
            return Rightness::Right;
        }
        // A whole answer has no digits to round away, short of an exponent.
        let is_whole = exact.fract() == 0.0 && number.step <= 1.0;
        if is_whole || number.value == 0.0 || !number.shows(exact) {
            return Rightness::Other;
        }
        let has_decimals = number.step <= 1.5 * 0.1f64.powi(self.decimals.into());
        let has_exponent = number.step > 1.0 && number.step * 100.0 <= exact.abs();
        if (has_decimals && number.step * 2.0 < exact.abs()) || has_exponent {
            Rightness::Right
        } else {
            Rightness::TooCoarse
        }
    }

    /// The row that a running count ends on, or that names the question.
    fn is_answer_row(&self, line: &ReadLine) -> bool {
        let is_bare = !line
            .text
            .contains(|c: char| c.is_alphabetic() || ":=/%".contains(c));
        (line.is_last_of_its_shape && !is_bare) || self.names_a_given(line)
    }

    fn names_a_given(&self, line: &ReadLine) -> bool {
        line.claims.iter().any(|claim| self.is_given(claim))
    }

    /// Whether a value that is not the answer is offered as the answer.
    fn is_rival(&self, claim: &Claim, line: &ReadLine, right: &[(&Claim, &ReadLine)]) -> bool {
        if self.is_share() {
            return self.is_rival_share(claim, line, right);
        }
        if self.is_given(claim)
            && !(claim.is_result && right.iter().all(|(right, _)| self.is_given(right)))
        {
            return false;
        }
        let is_the_result = claim.is_result && NAMES_THE_RESULT.is_match(&claim.label);
        let competes = |&(right, its_line): &(&Claim, &ReadLine)| {
            let is_beside = std::ptr::eq(line, its_line);
            let (first, second) = (&right.number.range, &claim.number.range);
            let between = if !is_beside {
                ""
            } else if first.end <= second.start {
                &line.text[first.end..second.start]
            } else {
                &line.text[second.end..first.start]
            };
            let is_restated =
                RESTATES.is_match(between) && (first.end <= second.start || claim.is_result);
            let overrules = is_beside
                && claim.is_result
                && !right.is_result
                && first.end <= second.start
                && self.is_given(right);
            let is_bare = |line: &ReadLine| {
                !line
                    .text
                    .contains(|c: char| c.is_alphabetic() || ":=".contains(c))
            };
            let has_same_label = claim.is_result
                && claim.label.trim() == right.label.trim()
                && claim.label.contains(char::is_alphabetic);
            is_restated || overrules || has_same_label || (is_bare(line) && is_bare(its_line))
        };
        (is_the_result && !right.is_empty()) || right.iter().any(competes)
    }

    fn is_rival_share(
        &self,
        claim: &Claim,
        line: &ReadLine,
        right: &[(&Claim, &ReadLine)],
    ) -> bool {
        let value = claim.number.value;
        let is_known = self.is_given(claim)
            || self
                .terms
                .is_some_and(|(top, bottom)| value == top || value == bottom);
        let is_answer_line =
            NAMES_A_SHARE.is_match(&line.text) || NAMES_THE_RESULT.is_match(&line.text);
        let is_the_result = is_answer_line
            && claim.is_result
            && ENDS_HERE.is_match(&claim.rest)
            && !NAMES_A_COUNT.is_match(&claim.label);
        // 6 alone is a count, but "6/36 = 6" is false.
        let is_said_to_equal = |&(right, its_line): &(&Claim, &ReadLine)| {
            let between = line
                .text
                .get(right.number.range.end..claim.number.range.start);
            std::ptr::eq(line, its_line) && between.is_some_and(|text| text.trim() == "=")
        };
        let is_a_share = match claim.form {
            NumberForm::Decimal if is_known => {
                ENDS_HERE.is_match(&claim.rest) && right.iter().any(is_said_to_equal)
            }
            NumberForm::Decimal => is_the_result || (claim.number.step < 1.0 && value <= 1.0),
            NumberForm::Percent | NumberForm::Fraction => true,
        };
        let is_the_whole = value == 1.0 && (claim.terms.is_some() || line.text.contains("total"));
        is_a_share
            && !is_the_whole
            && !ASIDE.is_match(&line.text)
            && !self.is_another_question(line, right)
    }

    /// A line that names a number which neither the question nor the right answer does, as "P(18) = 0.5 %".
    fn is_another_question(&self, line: &ReadLine, right: &[(&Claim, &ReadLine)]) -> bool {
        let names = |line: &ReadLine| -> Vec<f64> {
            let plain = line
                .claims
                .iter()
                .filter(|claim| claim.form == NumberForm::Decimal && claim.number.step == 1.0);
            let in_label = plain.filter(|claim| !ENDS_HERE.is_match(&claim.rest));
            in_label.map(|claim| claim.number.value).collect()
        };
        let own = names(line);
        let is_new = |number: &f64| {
            !self.is_term(*number) && !right.iter().any(|(_, line)| names(line).contains(number))
        };
        !right.is_empty() && !self.names_a_given(line) && own.iter().any(is_new)
    }

    /// "Sur 8 tirages, 3 gagnent" is the fraction, the other way round.
    fn states_whole_first(&self, output: &str) -> bool {
        WHOLE_FIRST.captures_iter(output).any(|found| {
            let whole: f64 = found[1].parse().unwrap_or_default();
            let is_part = |part: &Number| (part.value - self.value * whole).abs() < 1e-9;
            whole > 1.0 && numbers(&found[2]).iter().any(is_part)
        })
    }
}

#[cfg(test)]
mod tests;
