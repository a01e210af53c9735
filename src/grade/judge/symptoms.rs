//! Gathers what the runs showed, for the language to find its cause in the source.

use super::context::Judge;
use crate::lang::Symptoms;
use crate::model::outcome::{Fact, Finding, Kind};
use crate::run::Record;
use crate::text::dialogue::{as_seen, numbers};

/// Takes from a run that went wrong what hints rest on.
pub fn note(symptoms: &mut Symptoms, record: &Record) {
    for turn in record
        .turns
        .iter()
        .take(5)
        .chain(record.turns.last())
        .filter(|turn| turn.output.len() < 20_000)
    {
        let output = as_seen(&turn.output);
        // The last thing said before waiting, said twice in one turn.
        let prompt = output
            .trim_end()
            .rsplit(['\n'])
            .next()
            .unwrap_or_default()
            .trim();
        let opening = record.turns[0]
            .output
            .trim_end()
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .trim();
        symptoms.repeated_itself |= turn.input.is_some()
            && [prompt, opening]
                .iter()
                .any(|line| line.len() > 1 && output.matches(line).count() > 1);
        symptoms.printed_zero |= numbers(&output).iter().any(|number| {
            number.value == 0.0 || (number.step < 1.0 && number.value.fract() == 0.0)
        });
    }
}

pub fn hints(judge: &Judge) -> Vec<Finding> {
    if judge.setting.fail_fast {
        return Vec::new();
    }
    let mut symptoms = judge.symptoms.clone();
    symptoms.has_failure = judge.ledger.has_failure();
    for finding in judge.ledger.findings() {
        match finding.kind {
            Kind::WrongOutput | Kind::EndedEarly => symptoms.wrong_output = true,
            Kind::Crash | Kind::MemoryError | Kind::TimeLimit | Kind::OutputLimit => {
                symptoms.died = true
            }
            Kind::WantsInput => symptoms.wants_input = true,
            _ => {}
        }
        symptoms.skipped_a_read |= matches!(finding.fact, Fact::EndedEarly { turn: 1.. });
    }
    [judge.hints.clone(), judge.build.project.hints(&symptoms)].concat()
}
