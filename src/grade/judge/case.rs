//! Plays one case of a scenario, and enters what came of it in the ledger.

use std::io;

use super::attempt::{Attempt, Ending, Objection};
use super::context::Judge;
use super::{behaviours, closing, fault, interrupt, pause, remarks, symptoms};
use crate::model::error::Result;
use crate::model::launch::{Program, Setup};
use crate::model::outcome::{Evidence, Fact, Finding, Kind, Status};
use crate::run::{Conversation, Input, RunState};
use crate::spec::{Case, Check, Scenario, Script};

pub fn play_and_record<'a>(
    judge: &mut Judge<'a>,
    scenario: &'a Scenario,
    check: &Check,
    program: &Program,
    case: &Case,
    setup: Setup,
) -> Result<()> {
    let attempt = if judge.is_over() {
        None
    } else {
        Some(play(judge, scenario, program, case, setup)?)
    };
    record(judge, scenario, check, &case.name, attempt);
    Ok(())
}

/// `None` is a case that was not run.
pub fn record(
    judge: &mut Judge,
    scenario: &Scenario,
    check: &Check,
    name: &str,
    attempt: Option<Attempt>,
) {
    let Some(mut attempt) = attempt else {
        judge.ledger.of(check).count_case(name, 0.0);
        return judge
            .ledger
            .of(check)
            .add(Fact::NotRunLimits.into(), "", || None);
    };
    if let [doubt] = &attempt.objections[..]
        && doubt.finding.kind == Kind::Unclear
    {
        let evidence = || {
            Some(Evidence::of_scenario(
                &attempt.record,
                Some(doubt.turn),
                scenario,
            ))
        };
        let verdict = judge.ledger.of(check);
        return verdict.object(Status::Review, doubt.finding.clone(), evidence);
    }
    let was_refused = attempt.record.refused_call.is_some();
    if !attempt.objections.is_empty() && !was_refused {
        symptoms::note(&mut judge.symptoms, &attempt.record);
    }
    if judge.ledger.failed_run.is_none() && !was_refused {
        judge.ledger.failed_run = super::FailedRun::of(&attempt, scenario, check);
    }
    // Behaviours are about what the student prints, and under a driver the words are the teacher's.
    if scenario.driver.is_none() && (attempt.objections.is_empty() || !was_refused) {
        behaviours::take_charge(judge, check, &mut attempt);
    }
    let Attempt {
        record,
        objections,
        notes,
        credit,
        ..
    } = attempt;
    let verdict = judge.ledger.of(check);
    verdict.count_case(name, if objections.is_empty() { 1.0 } else { credit });
    verdict
        .evidence
        .get_or_insert_with(|| Evidence::of_scenario(&record, None, scenario));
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
                finding.case = Some(crate::model::outcome::excerpt(name, 40));
            }
            verdict.add(finding, name, || {
                Some(Evidence::of_scenario(&record, Some(turn), scenario))
            });
        }
    }
    notes
        .into_iter()
        .for_each(|note| verdict.add(note, "", || None));
}

pub fn play<'a>(
    judge: &mut Judge<'a>,
    scenario: &'a Scenario,
    program: &Program,
    case: &Case,
    setup: Setup,
) -> Result<Attempt> {
    let setup = case.setup(setup);
    let needs_seed = scenario.needs_seed(&setup);
    let launcher = &**judge.setting.launcher;
    let fits = |text: &str| match &case.script {
        Script::Piped { output, .. } => output.matches(text, scenario.matching),
        _ => false,
    };
    let mut notes = Vec::new();
    let (mut record, ending) = match &case.script {
        Script::Piped { input, .. } => {
            let mut record = launcher.pipe(program, setup, input.clone())?;
            if pause::forgive(launcher, &mut record, fits)? {
                notes.push(Fact::ClosingWait.into());
            }
            (record, Ending::Over)
        }
        script => {
            let mut session = launcher.converse(program, setup)?;
            let ending = converse(&mut *session, script)?;
            (session.finish()?, ending)
        }
    };
    let signal = fault::accept_signal(scenario, &mut record);
    let death = judge.observe(scenario, &record, needs_seed)?;
    let mut attempt = Attempt::new(record, notes);
    // What a program prints as it dies, or while it should be replying, is not its answer.
    let complete_turns =
        attempt.record.turns.len() - usize::from(death.is_some() || ending != Ending::Over);
    match &case.script {
        Script::Dialogue(dialogue) => attempt.compare_dialogue(
            dialogue,
            complete_turns,
            scenario.matching,
            ending,
            judge.may_flush_late,
        ),
        Script::Piped { output, bytes, .. } if complete_turns > 0 => {
            attempt.compare_piped(output, bytes.as_deref(), scenario.matching)
        }
        Script::Figure(figure) if complete_turns > figure.typed.len() => {
            attempt.compare_figure(figure, complete_turns, ending, judge.may_flush_late)
        }
        _ => {}
    }
    attempt.judge_ending(scenario, case, ending, death);
    if attempt.objections.is_empty()
        && let Some(fact) = interrupt::fault_in(judge, scenario, &attempt.record)?
    {
        attempt.objections.push(Objection {
            finding: fact.into(),
            turn: attempt.record.turns.len() - 1,
            comparison: None,
        });
    }
    let remarks = remarks::on(&attempt, fits);
    attempt.notes.extend(remarks);
    if !attempt.objections.is_empty() {
        let child = judge.child_crash.as_ref().map(fault::child_note);
        // What was still in a buffer went with it.
        let killed =
            signal.map(|signal| Finding::from(Fact::CrashSignal { signal }).counted_as(Kind::Note));
        attempt.notes.extend(child.into_iter().chain(killed));
        attempt
            .notes
            .extend(judge.build.project.complaint(&attempt.record));
    }
    Ok(attempt)
}

/// Types a script's lines, and sees to a program that then still waits.
fn converse(session: &mut dyn Conversation, script: &Script) -> io::Result<Ending> {
    let mut may_end_input = false;
    match script {
        Script::Dialogue(dialogue) => {
            for (typed, _) in &dialogue.steps {
                session.send(typed.into())?;
            }
        }
        Script::Figure(figure) => {
            for line in &figure.typed {
                session.send(Input::Line(line.clone()))?;
            }
            may_end_input = !figure.typed.is_empty();
        }
        Script::Piped { .. } => {}
    }
    if script.ends_waiting() {
        return Ok(Ending::Over);
    }
    // A program that has drawn nothing yet is not pausing: it reads to the end of its input.
    let is_reading_on = may_end_input && session.output().trim().is_empty();
    bring_to_end(session, is_reading_on, may_end_input)
}

/// For a program that may still wait after its last line. It gets Enter unless it `is_reading_on`, and then
/// the end of its input if that is allowed.
pub fn bring_to_end(
    session: &mut dyn Conversation,
    is_reading_on: bool,
    may_end_input: bool,
) -> io::Result<Ending> {
    if session.state() != RunState::Waiting {
        return Ok(Ending::Over);
    }
    // Enter must not do what Ctrl-C should have, unless the program asks for it.
    let has_survived = session.turns().last().is_some_and(|turn| {
        turn.input == Some(Input::Interrupt)
            && closing::without_request(&turn.output, true).is_none()
    });
    if !is_reading_on && closing::press_enter(session)? && !has_survived {
        return Ok(Ending::AfterEnter);
    }
    if may_end_input && session.state() == RunState::Waiting {
        session.send(Input::End)?;
        if session.state() != RunState::Waiting {
            return Ok(Ending::Over);
        }
    }
    Ok(Ending::WantsMore)
}
