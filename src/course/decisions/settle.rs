//! Applies people's decisions, then lateness, then the scale, to what the grader found.

use super::standing::Graded;
use crate::course::lateness;
use crate::grade::points::{rubric, total};
use crate::model::outcome::class::{Column, Heading, Student};
use crate::model::outcome::decision::{Amount, Decision, Doubt, LoggedDecision, Marked};
use crate::model::outcome::{CheckOutcome, ExerciseOutcome, Fact, Mark, Outcome, Status, tidy};

/// The team's result or, with `member`, that one member's.
pub fn settle(
    student: &Student,
    heading: &Heading,
    standing: &[LoggedDecision],
    member: Option<&str>,
) -> Marked {
    let (mut applied, mut doubted, mut aside) = (Vec::new(), Vec::new(), Vec::new());
    for one in standing.iter().cloned() {
        match one.decision.member.as_deref() {
            Some(other) if Some(other) != member => {}
            _ if one.doubt.is_some() => doubted.push(one),
            _ if one.is_aside => aside.push(one),
            _ => applied.push(one),
        }
    }
    // A member's own decision comes last, and so prevails over the team's.
    applied.sort_by_key(|one| one.decision.member.is_some());
    let Graded { outcome, work } = Graded::new(student, &applied);
    measure_changes(&outcome, heading, &mut applied);
    let decisions: Vec<_> = applied.iter().map(|one| &one.decision).collect();
    let mut reopened: Vec<_> = doubted
        .iter()
        .map(|one| one.decision.exercise.as_deref())
        .collect();
    // Its exercise may be gone, and a mark on the total must not hide it.
    if doubted.iter().any(|one| one.doubt == Some(Doubt::Orphaned)) {
        reopened.push(None);
    }
    let mut outcome = apply(outcome, heading, &decisions, &reopened);

    let extension = decisions.iter().rev().find_map(|one| one.due);
    let lateness = lateness::charge(&student.identity, heading, extension, &mut outcome.mark);
    Marked {
        grade: heading.scale.and_then(|scale| scale.grade(outcome.mark)),
        outcome,
        work,
        applied,
        doubted,
        aside,
        lateness,
    }
}

/// `in_doubt` has the exercises that go back to review, and `None` for the total.
fn apply(
    mut outcome: Outcome,
    heading: &Heading,
    decisions: &[&Decision],
    in_doubt: &[Option<&str>],
) -> Outcome {
    let of = |exercise: Option<&str>| -> Vec<&Decision> {
        let all = decisions.iter().copied();
        all.filter(|one| one.exercise.as_deref() == exercise)
            .collect()
    };
    for exercise in &mut outcome.exercises {
        if let Some(column) = heading.column(&exercise.id) {
            settle_exercise(exercise, column, &of(Some(&column.id)));
        }
        if in_doubt.contains(&Some(&exercise.id)) {
            exercise.mark = reopened(exercise.mark);
        }
    }
    let bonuses = heading.exercises.iter().filter(|column| column.bonus);
    let bonus = bonuses.map(|column| column.max).sum();
    let sum = total(&outcome.exercises);
    outcome.mark = decided(sum, &of(None), bonus);
    if in_doubt.contains(&None) {
        outcome.mark = reopened(outcome.mark);
    }
    outcome
}

/// Finds what each change such as -1 comes to. At 0, or under a mark that is set, it takes nothing.
fn measure_changes(automatic: &Outcome, heading: &Heading, applied: &mut [LoggedDecision]) {
    let is_relative = |&index: &usize| applied[index].decision.mark.is_relative();
    let (mut changes, mut included): (Vec<_>, Vec<_>) = (0..applied.len()).partition(is_relative);
    // In the order that they apply in, and losses first, so that a gain can win them back.
    changes.sort_by_key(|&index| {
        let one = &applied[index].decision;
        let is_gain = matches!(one.mark, Amount::Change(by) | Amount::Share(by) if by > 0.0);
        (one.exercise.is_none(), one.check.is_none(), is_gain)
    });
    for index in changes {
        let exercise = applied[index].decision.exercise.clone();
        let at_best = |included: &[usize]| {
            let decisions: Vec<_> = included.iter().map(|&at| &applied[at].decision).collect();
            let outcome = apply(automatic.clone(), heading, &decisions, &[]);
            let mut exercises = outcome.exercises.iter();
            let found = exercises.find(|one| Some(&one.id) == exercise.as_ref());
            let mark = found.map_or(outcome.mark, |one| one.mark);
            mark.score + mark.pending
        };
        let before = at_best(&included);
        included.push(index);
        applied[index].comes_to = Some(tidy(at_best(&included) - before));
    }
}

fn settle_exercise(exercise: &mut ExerciseOutcome, column: &Column, decisions: &[&Decision]) {
    let on = |check: Option<&str>| -> Vec<&Decision> {
        let marks = decisions
            .iter()
            .copied()
            .filter(|one| one.mark != Amount::Kept);
        marks.filter(|one| one.check.as_deref() == check).collect()
    };
    let mut has_changed = false;
    for check in &mut exercise.checks {
        let decisions = on(Some(&check.id));
        if !decisions.is_empty() {
            settle_check(check, &decisions);
            has_changed = true;
        }
    }
    if has_changed {
        rubric::add_up_again(exercise, column);
    }
    let of_exercise = on(None);
    exercise.mark = decided(exercise.mark, &of_exercise, 0.0);
    if of_exercise.iter().any(|one| one.mark.is_absolute()) {
        // A cap or a rescue explains a mark that no longer stands.
        exercise.adjustments.clear();
        let open = exercise
            .checks
            .iter_mut()
            .filter(|check| check.mark.status.is_pending());
        open.for_each(|check| check.mark = Mark::default());
    }
}

fn settle_check(check: &mut CheckOutcome, decisions: &[&Decision]) {
    check.mark = decided(check.mark, decisions, 0.0);
    let verdict = decisions
        .iter()
        .map(|one| one.mark)
        .rfind(|mark| mark.is_absolute());
    if verdict == Some(Amount::Passes(false)) && !check.is_by_hand() {
        check.mark.status = Status::Failed;
        check.findings.push(Fact::FailedByTeacher.into());
    } else if check.mark.status == Status::Passed && !check.is_by_hand() {
        check.findings.clear();
    }
}

/// The last absolute mark, then every relative one. A share is of the points before any of them.
/// Only a total can pass its maximum, by the `bonus` on offer.
fn decided(mut mark: Mark, decisions: &[&Decision], bonus: f64) -> Mark {
    for decision in decisions {
        let score = match decision.mark {
            Amount::Points(points) => points.min(mark.max + bonus),
            Amount::Passes(true) => mark.max,
            Amount::Passes(false) => 0.0,
            _ => continue,
        };
        mark = Mark {
            status: Status::Passed,
            score,
            max: mark.max,
            pending: 0.0,
        };
        mark.status = status_of(mark);
    }
    // A mark that is set for one member is not changed again by what the team gains or loses.
    let is_own = decisions
        .iter()
        .any(|one| one.member.is_some() && one.mark.is_absolute());
    let (mut points, mut share) = (0.0, 0.0);
    for decision in decisions
        .iter()
        .filter(|one| !is_own || one.member.is_some())
    {
        match decision.mark {
            Amount::Change(more) => points += more,
            Amount::Share(more) => share += more,
            _ => {}
        }
    }
    if points == 0.0 && share == 0.0 {
        return mark;
    }
    // A bonus may already have taken a total past its maximum.
    let change = |score: f64| {
        tidy(
            (score * (1.0 + share) + points)
                .min(mark.max.max(score))
                .max(0.0),
        )
    };
    let (score, at_best) = (change(mark.score), change(mark.score + mark.pending));
    let changed = Mark {
        score,
        pending: tidy(at_best - score),
        ..mark
    };
    Mark {
        status: status_of(changed),
        ..changed
    }
}

fn status_of(mark: Mark) -> Status {
    if mark.status.is_pending() || (mark.status == Status::Missing && mark.score < mark.max) {
        mark.status
    } else if mark.score >= mark.max {
        Status::Passed
    } else {
        Status::Failed
    }
}

fn reopened(mark: Mark) -> Mark {
    Mark {
        status: mark.status.max(Status::Review),
        score: 0.0,
        max: mark.max,
        pending: mark.max,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::messages::Lang;

    /// 10 points: `code` earns 3 of 6 under a cap, and `style` is marked by hand out of 4.
    fn class() -> (Student, Heading) {
        let check = |id, status, score, max, findings: Value| {
            let pending = if status == "review" { max } else { 0 };
            json!({"id": id, "title": null, "status": status, "score": score, "max": max,
                "pending": pending, "findings": findings, "transcript": []})
        };
        let fault = json!([{"kind": "source-rule", "code": "given-changed", "args": {}}]);
        let by_hand = json!([{"kind": "note", "code": "by-hand", "args": {}}]);
        let student = json!({"id": "1", "name": "Test", "handed_in": "2026-03-04T10:00", "result": {
            "version": 1, "assignment": "a", "title": "A", "seed": 1, "sandbox": "full", "findings": [],
            "status": "review", "score": 3, "max": 10, "pending": 4,
            "exercises": [
                {"id": "code", "title": null, "status": "failed", "score": 3, "max": 6, "folder": "",
                 "files": [], "findings": [],
                 "adjustments": [{"kind": "cap", "cause": ["given"], "rate": 0.5, "limit": 3, "applied": true}],
                 "checks": [check("given", "failed", 0, 0, fault), check("runs", "passed", 6, 6, json!([]))]},
                {"id": "style", "title": null, "status": "review", "score": 0, "max": 4, "pending": 4,
                 "folder": "", "files": [], "findings": [], "adjustments": [],
                 "checks": [check("names", "review", 0, 4, by_hand)]}]}});
        let heading = json!({"version": 1, "assignment": "a", "title": "A", "seed": 1, "spec": "", "roster": "",
            "exercises": [
                {"id": "code", "max": 6, "checks": [{"id": "given", "max": 0, "cap": 0.5}, {"id": "runs", "max": 6}]},
                {"id": "style", "max": 4, "checks": [{"id": "names", "max": 4}]}]});
        (
            serde_json::from_value(student).unwrap(),
            serde_json::from_value(heading).unwrap(),
        )
    }

    /// Each is `exercise/check=mark`. The rubric gets 2 first.
    fn standing(decisions: &[&str]) -> Vec<LoggedDecision> {
        let read = |text: &&str| {
            let (place, mark) = text.split_once('=').unwrap();
            let mut parts = place.split_terminator('/').map(str::to_owned);
            let decision = Decision {
                exercise: parts.next(),
                check: parts.next(),
                mark: Amount::parse(mark).unwrap(),
                ..Decision::default()
            };
            LoggedDecision {
                decision,
                ..LoggedDecision::default()
            }
        };
        ["style/names=2"]
            .iter()
            .chain(decisions)
            .map(read)
            .collect()
    }

    fn score(decisions: &[&str]) -> f64 {
        let (student, heading) = class();
        settle(&student, &heading, &standing(decisions), None)
            .outcome
            .mark
            .score
    }

    #[test]
    fn a_rubric_keeps_the_mark_open_until_it_is_marked() {
        let (student, heading) = class();
        assert_eq!(
            settle(&student, &heading, &[], None).outcome,
            student.result
        );
        let mark = settle(&student, &heading, &standing(&[]), None)
            .outcome
            .mark;
        assert_eq!(
            (mark.status, mark.score, mark.pending),
            (Status::Failed, 5.0, 0.0)
        );
    }

    #[test]
    fn a_check_that_is_passed_lifts_its_cap_and_another_stays_under_it() {
        assert_eq!(score(&["code/given=passed"]), 8.0);
        assert_eq!(score(&["code/given=failed"]), 5.0);
        assert_eq!(score(&["code/runs=5"]), 5.0);
        assert_eq!(score(&["code/runs=1"]), 3.0);
    }

    #[test]
    fn relative_marks_add_up_after_absolute_ones_and_stay_in_range() {
        assert_eq!(score(&["code=-1"]), 4.0);
        assert_eq!(score(&["code=-50%", "code=-1", "code=6"]), 4.0);
        assert_eq!(score(&["code=-9"]), 2.0);
        assert_eq!(score(&["code=+9"]), 8.0);
        assert_eq!(score(&["=-20%"]), 4.0);
        assert_eq!(score(&["=9", "code=0"]), 9.0);
    }

    #[test]
    fn an_exercise_s_own_mark_drops_its_cap() {
        let (student, heading) = class();
        let marked = settle(&student, &heading, &standing(&["code=6"]), None);
        assert_eq!(marked.outcome.exercises[0].adjustments, []);
    }

    #[test]
    fn lateness_comes_after_decisions_and_before_the_scale() {
        let (student, mut heading) = class();
        let late = |per_day| json!({"due": "2026-03-02T23:59", "per_day": per_day, "at_most": 0.5});
        heading.late = serde_json::from_value(late(0.1)).unwrap();
        heading.scale = serde_json::from_value(json!({"from": 1, "to": 6, "step": 0.1})).unwrap();
        let mut decisions = standing(&[]);
        let result = |heading: &Heading, decisions: &[LoggedDecision]| {
            let marked = settle(&student, heading, decisions, None);
            (marked.outcome.mark.score, marked.grade)
        };
        assert_eq!(result(&heading, &decisions), (4.0, Some(3.0)));
        assert_eq!(result(&heading, &[]).1, None);
        heading.late = serde_json::from_value(late(0.4)).unwrap();
        assert_eq!(result(&heading, &decisions).0, 2.5);
        decisions.push(LoggedDecision::default());
        decisions[1].decision.due = crate::model::outcome::Moment::parse("2026-03-04");
        assert_eq!(result(&heading, &decisions), (5.0, Some(3.5)));
    }

    #[test]
    fn an_orphan_reopens_the_review_even_under_a_total_that_is_set() {
        let (student, heading) = class();
        for others in [&["code=2"][..], &["code=2", "=9"], &["gone=2"]] {
            let mut decisions = standing(others);
            decisions[1].doubt = Some(Doubt::Orphaned);
            let mark = settle(&student, &heading, &decisions, None).outcome.mark;
            assert_eq!(mark.status, Status::Review, "{others:?}");
        }
    }

    #[test]
    fn a_change_is_told_as_what_it_comes_to() {
        let (student, heading) = class();
        let told = |decisions: &[&str]| -> Vec<_> {
            let marked = settle(&student, &heading, &standing(decisions), None);
            let told = marked.applied[1..].iter().map(LoggedDecision::counted);
            told.map(|mark| mark.written(Lang::En)).collect()
        };
        assert_eq!(told(&["code=-2", "code=-2", "code=-2"]), ["-2", "-1", ""]);
        assert_eq!(told(&["code=0", "code=-50%"]), ["0", ""]);
        assert_eq!(told(&["code=6", "code=+1", "code=-1"]), ["6", "+1", "-1"]);
        assert_eq!(told(&["code/runs=-1"]), [""]);
    }

    #[test]
    fn a_member_s_mark_is_theirs_alone() {
        let (student, heading) = class();
        let mut decisions = standing(&["=3", "=7", "=+1"]);
        decisions[1].decision.member = Some("7".into());
        let score = |member| {
            settle(&student, &heading, &decisions, member)
                .outcome
                .mark
                .score
        };
        assert_eq!(
            [score(None), score(Some("7")), score(Some("8"))],
            [8.0, 3.0, 8.0]
        );
    }
}
