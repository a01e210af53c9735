//! Plays one case of a scenario, and enters what came of it in the ledger.

use super::attempt::{Attempt, Ending, Objection};
use super::trial::Trial;
use super::{behaviours, closing, pause, remarks, symptoms};
use crate::dialogue::Typed;
use crate::error::Result;
use crate::launch::{Program, Setup};
use crate::outcome::{Evidence, Fact};
use crate::run::{Input, State};
use crate::spec::{Case, Check, Scenario, Script};

pub fn play_and_record<'a>(
    trial: &mut Trial<'a>,
    scenario: &'a Scenario,
    check: &Check,
    program: &Program,
    case: &Case,
    setup: Setup,
) -> Result<()> {
    let attempt = if trial.is_over() {
        None
    } else {
        Some(play(trial, scenario, program, case, setup)?)
    };
    record(trial, scenario, check, &case.name, attempt);
    Ok(())
}

/// `None` is a case that was not run.
pub fn record(
    trial: &mut Trial,
    scenario: &Scenario,
    check: &Check,
    name: &str,
    attempt: Option<Attempt>,
) {
    let Some(mut attempt) = attempt else {
        trial.ledger.of(check).count_case(name, 0.0);
        return trial
            .ledger
            .of(check)
            .add(Fact::NotRunLimits.into(), "", || None);
    };
    let playable = scenario.driver.is_none();
    if !attempt.objections.is_empty() {
        symptoms::note(&mut trial.symptoms, &attempt.record);
    }
    // Behaviours are about what the student prints, and under a driver the words are the teacher's.
    if playable {
        behaviours::take_charge(trial, check, &mut attempt);
    }
    let Attempt {
        record,
        objections,
        notes,
        credit,
        ..
    } = attempt;
    let verdict = trial.ledger.of(check);
    verdict.count_case(name, if objections.is_empty() { 1.0 } else { credit });
    verdict
        .evidence
        .get_or_insert_with(|| Evidence::of(&record, None, playable));
    // After the first wrong turn, only the way that the run ended is news.
    for (
        index,
        Objection {
            mut finding,
            turn,
            comparison,
        },
    ) in objections.into_iter().enumerate()
    {
        if index == 0 || comparison.is_none() {
            if !name.is_empty() {
                finding.case = Some(crate::outcome::excerpt(name, 40));
            }
            verdict.add(finding, name, || {
                Some(Evidence::of(&record, Some(turn), playable))
            });
        }
    }
    notes
        .into_iter()
        .for_each(|note| verdict.add(note, "", || None));
}

pub fn play<'a>(
    trial: &mut Trial<'a>,
    scenario: &'a Scenario,
    program: &Program,
    case: &Case,
    setup: Setup,
) -> Result<Attempt> {
    let setup = Setup {
        args: case.args.clone(),
        ..setup
    };
    let needs_seed = scenario.seed.is_some() || !setup.rand.is_empty();
    let launcher = &**trial.setting.launcher;
    let fits = |text: &str| match &case.script {
        Script::Piped { output, .. } => output.matches(text, scenario.mode),
        _ => false,
    };
    let mut notes = Vec::new();
    let (record, ending) = match &case.script {
        Script::Piped { input, .. } => {
            let mut record = launcher.pipe(program, setup, input.clone())?;
            if pause::forgive(launcher, &mut record, fits)? {
                notes.push(Fact::ClosingWait.into());
            }
            (record, Ending::Over)
        }
        script => {
            let mut session = launcher.converse(program, setup)?;
            for (typed, _) in if let Script::Dialogue(dialogue) = script {
                &dialogue.steps[..]
            } else {
                &[]
            } {
                session.send(if let Typed::Line(line) = typed {
                    Input::Line(line.clone())
                } else {
                    Input::End
                })?;
            }
            let ending = match session.state() {
                State::Waiting if closing::press_enter(&mut *session)? => Ending::AfterEnter,
                _ if session.turns().len() > script.turn_count() => Ending::WantsMore,
                _ => Ending::Over,
            };
            (session.finish()?, ending)
        }
    };
    let death = trial.observe(scenario, &record, needs_seed)?;
    let mut attempt = Attempt {
        record,
        objections: Vec::new(),
        notes,
        right_turns: Vec::new(),
        credit: 0.0,
    };
    // What a program prints as it dies, or while it should be replying, is not its answer.
    let complete_turns =
        attempt.record.turns.len() - usize::from(death.is_some() || ending != Ending::Over);
    match &case.script {
        Script::Dialogue(dialogue) => attempt.compare_dialogue(
            dialogue,
            complete_turns,
            scenario.mode,
            ending,
            trial.may_flush_late,
        ),
        Script::Piped { output, bytes, .. } if complete_turns > 0 => {
            attempt.compare_piped(output, bytes.as_deref(), scenario.mode)
        }
        Script::Figure(figure) if complete_turns > 0 => attempt.compare_figure(figure, ending),
        _ => {}
    }
    attempt.judge_ending(scenario, case.script.turn_count(), ending, death);
    let remarks = remarks::on(&attempt, fits);
    attempt.notes.extend(remarks);
    Ok(attempt)
}
