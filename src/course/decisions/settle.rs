//! Applies people's decisions, then lateness, then the scale, to what the grader found.

use crate::course::lateness;
use crate::grade::points::{rubric, total};
use crate::model::outcome::class::{Column, Heading, Student};
use crate::model::outcome::decision::{Amount, Decision, Marked, Recorded};
use crate::model::outcome::{CheckOutcome, ExerciseOutcome, Fact, Mark, Status, tidy};

/// The team's result or, with `member`, that one member's.
pub fn settle(
    student: &Student,
    heading: &Heading,
    recorded: &[Recorded],
    member: Option<&str>,
) -> Marked {
    let mut marked = Marked {
        outcome: student.result.clone(),
        work: student.work.clone(),
        applied: Vec::new(),
        doubted: Vec::new(),
        lateness: None,
        grade: None,
    };
    for one in recorded {
        let decision = &one.decision;
        if !concerns(decision, student, heading, member) {
            continue;
        }
        let is_stale = one
            .work
            .as_ref()
            .is_some_and(|work| *work != student.digest(decision.exercise.as_deref()));
        if one.is_disputed || is_stale {
            marked.doubted.push(one.clone());
        } else {
            marked.applied.push(one.clone());
        }
    }
    // A member's own decision comes last, and so prevails over the team's.
    marked
        .applied
        .sort_by_key(|one| one.decision.member.is_some());

    let Marked {
        outcome,
        work,
        applied,
        doubted,
        ..
    } = &mut marked;
    for exercise in &mut outcome.exercises {
        let Some(column) = heading.column(&exercise.id) else {
            continue;
        };
        let decisions = of(applied, Some(&column.id));
        let picks = decisions.iter().filter_map(|one| one.pick.as_ref());
        for candidate in picks.filter_map(|path| student.candidate(&column.id, path)) {
            *exercise = candidate.result.clone();
            work.insert(column.id.clone(), candidate.work.clone());
        }
        settle_exercise(exercise, column, &decisions);
        if !of(doubted, Some(&column.id)).is_empty() {
            exercise.mark = reopened(exercise.mark);
        }
    }
    outcome.mark = total(&outcome.exercises);
    let of_total = of(applied, None);
    outcome.mark = decided(outcome.mark, &of_total);
    if !of(doubted, None).is_empty() {
        outcome.mark = reopened(outcome.mark);
    }

    let extension = of_total.iter().rev().find_map(|one| one.due);
    let mark = &mut marked.outcome.mark;
    marked.lateness = lateness::charge(&student.identity, heading, extension, mark);
    marked.grade = heading.scale.and_then(|scale| scale.grade(*mark));
    marked
}

/// False for another member's, and for what the spec or the hand-in no longer has.
fn concerns(
    decision: &Decision,
    student: &Student,
    heading: &Heading,
    member: Option<&str>,
) -> bool {
    if decision.member.is_some() && decision.member.as_deref() != member {
        return false;
    }
    let Some(exercise) = &decision.exercise else {
        return true;
    };
    let Some(column) = heading.column(exercise) else {
        return false;
    };
    let has_candidate = |path: &String| student.candidate(exercise, path).is_some();
    decision.pick.as_ref().is_none_or(has_candidate)
        && decision
            .check
            .as_ref()
            .is_none_or(|id| column.check(id).is_some())
}

fn of<'a>(recorded: &'a [Recorded], exercise: Option<&str>) -> Vec<&'a Decision> {
    let decisions = recorded.iter().map(|one| &one.decision);
    decisions
        .filter(|one| one.exercise.as_deref() == exercise)
        .collect()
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
    exercise.mark = decided(exercise.mark, &of_exercise);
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
    check.mark = decided(check.mark, decisions);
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
fn decided(mut mark: Mark, decisions: &[&Decision]) -> Mark {
    for decision in decisions {
        let score = match decision.mark {
            Amount::Points(points) => points,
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
    fn recorded(decisions: &[&str]) -> Vec<Recorded> {
        let read = |text: &&str| {
            let (place, mark) = text.split_once('=').unwrap();
            let mut parts = place.split_terminator('/').map(str::to_owned);
            let decision = Decision {
                exercise: parts.next(),
                check: parts.next(),
                mark: Amount::parse(mark).unwrap(),
                ..Decision::default()
            };
            Recorded {
                decision,
                ..Recorded::default()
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
        settle(&student, &heading, &recorded(decisions), None)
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
        let mark = settle(&student, &heading, &recorded(&[]), None)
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
        let marked = settle(&student, &heading, &recorded(&["code=6"]), None);
        assert_eq!(marked.outcome.exercises[0].adjustments, []);
    }

    #[test]
    fn lateness_comes_after_decisions_and_before_the_scale() {
        let (student, mut heading) = class();
        let late = |per_day| json!({"due": "2026-03-02T23:59", "per_day": per_day, "at_most": 0.5});
        heading.late = serde_json::from_value(late(0.1)).unwrap();
        heading.scale = serde_json::from_value(json!({"from": 1, "to": 6, "step": 0.1})).unwrap();
        let mut decisions = recorded(&[]);
        let result = |heading: &Heading, decisions: &[Recorded]| {
            let marked = settle(&student, heading, decisions, None);
            (marked.outcome.mark.score, marked.grade)
        };
        assert_eq!(result(&heading, &decisions), (4.0, Some(3.0)));
        assert_eq!(result(&heading, &[]).1, None);
        heading.late = serde_json::from_value(late(0.4)).unwrap();
        assert_eq!(result(&heading, &decisions).0, 2.5);
        decisions.push(Recorded::default());
        decisions[1].decision.due = crate::model::outcome::Moment::parse("2026-03-04");
        assert_eq!(result(&heading, &decisions), (5.0, Some(3.5)));
    }

    #[test]
    fn a_decision_on_other_work_or_in_dispute_reopens_the_review() {
        let (student, heading) = class();
        let status = |work: String, is_disputed| {
            let mut decisions = recorded(&["code=2"]);
            (decisions[1].work, decisions[1].is_disputed) = (Some(work), is_disputed);
            settle(&student, &heading, &decisions, None)
                .outcome
                .mark
                .status
        };
        let digest = student.digest(Some("code"));
        assert_eq!(status(digest.clone(), false), Status::Failed);
        assert_eq!(status(digest, true), Status::Review);
        assert_eq!(status("other".into(), false), Status::Review);
    }

    #[test]
    fn a_member_s_mark_is_theirs_alone() {
        let (student, heading) = class();
        let mut decisions = recorded(&["=3", "=7", "=+1"]);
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
