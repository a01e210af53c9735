//! Decides which of the causes that were raised are told, in whichever way each was found.

use crate::model::outcome::{Cause, Fact, Finding};

const MAX_CAUSES: usize = 2;

/// Puts the explanations at the head of an exercise's findings. `raised` has the surest causes first.
pub fn lead_with(raised: Vec<Finding>, findings: &mut Vec<Finding>) {
    let told = chosen(raised);
    findings.retain(|finding| {
        let names_it = |one: &Finding| one.fact.cause().is_some() && is_same_line(one, finding);
        !matches!(finding.fact, Fact::CompilerWarning { .. }) || !told.iter().any(names_it)
    });
    findings.splice(0..0, told);
}

/// One cause a line and one line a cause, then the repair or what the failures have in common.
fn chosen(raised: Vec<Finding>) -> Vec<Finding> {
    let is_cause = |finding: &Finding| matches!(finding.fact, Fact::KnownCause { .. });
    let (causes, mut repairs): (Vec<_>, Vec<_>) = raised.into_iter().partition(is_cause);
    let mut told: Vec<Finding> = Vec::new();
    for cause in causes {
        let repeats =
            |known: &Finding| is_same_line(known, &cause) || family(known) == family(&cause);
        if told.len() < MAX_CAUSES && !told.iter().any(repeats) {
            told.push(cause);
        }
    }
    // The cause stands apart where it was also raised by itself, since a spec may hide the repair.
    for repair in &mut repairs {
        let is_told = told
            .iter()
            .any(|known| is_same_line(known, repair) || known.fact.cause() == repair.fact.cause());
        if is_told && let Fact::Repair { cause, .. } = &mut repair.fact {
            *cause = None;
        }
    }
    told.extend(repairs);
    told
}

/// A warning and an edit find an unset variable at its use and at its declaration.
fn family(finding: &Finding) -> Option<Cause> {
    match finding.fact.cause()? {
        Cause::UnsetVariable => Some(Cause::ReadBeforeSet),
        cause => Some(cause),
    }
}

fn is_same_line(one: &Finding, other: &Finding) -> bool {
    one.line.is_some() && (&one.file, one.line) == (&other.file, other.line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(fact: impl Into<Fact>, line: u32) -> Finding {
        fact.into().at("m", Some(line))
    }

    #[test]
    fn a_line_and_a_cause_are_each_told_once() {
        let told = chosen(vec![
            at(Cause::EmptyBody, 3),
            at(Cause::EndlessLoop, 3),
            at(Cause::EmptyBody, 8),
            at(Cause::MissingBreak, 9),
        ]);
        assert_eq!(told, [at(Cause::EmptyBody, 3), at(Cause::MissingBreak, 9)]);
    }

    #[test]
    fn a_cause_replaces_the_warning_on_its_line_and_no_other() {
        let warning = |line| at(Fact::CompilerWarning { text: "w".into() }, line);
        let mut findings = vec![warning(3), warning(4)];
        lead_with(vec![at(Cause::EmptyBody, 3)], &mut findings);
        assert_eq!(findings, [at(Cause::EmptyBody, 3), warning(4)]);
    }
}
