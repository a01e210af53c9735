//! What class reports need of one student.

use indexmap::IndexMap;

use super::marking::Settled;
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::{Identity, Row, Standing, Student};
use crate::model::outcome::decision::{Doubt, LoggedDecision, Marked};
use crate::model::outcome::{ExerciseOutcome, Fact, Kind, Status};

pub fn of(settled: &Settled, slug: &str, lang: Lang) -> Row {
    let Settled {
        student,
        marked,
        members,
    } = settled;
    let mut row = summarise(student, &student.identity, marked, lang);
    row.slug = slug.to_owned();
    for (who, marked) in members {
        let member = summarise(student, who, marked, lang);
        if member.is_open() && row.reviews.is_empty() {
            row.reviews.clone_from(&member.reviews);
        }
        let own = member
            .effects
            .iter()
            .filter(|one| !row.effects.contains(one));
        row.effects.extend(Vec::from_iter(own.cloned()));
        row.members.push(member);
    }
    row.strays = strays(student, marked, lang);
    row.is_queued = row.needs_a_person()
        || student.result.mark.status.is_pending()
        || !student.candidates.is_empty();
    row
}

fn summarise(student: &Student, who: &Identity, marked: &Marked, lang: Lang) -> Row {
    let exercises = marked
        .outcome
        .exercises
        .iter()
        .zip(&student.result.exercises);
    let standing = |(exercise, automatic): (&ExerciseOutcome, &ExerciseOutcome)| Standing {
        mark: exercise.mark,
        automatic: marked
            .is_changed(Some(&exercise.id))
            .then_some(automatic.mark),
    };
    let is_changed = marked.is_changed(None) || marked.lateness.is_some();
    let mut comments: Vec<_> = marked
        .applied
        .iter()
        .filter_map(|one| comment(one, lang))
        .collect();
    if let Some(late) = marked.lateness {
        comments.push(crate::report::html::lateness(late, lang));
    }
    Row {
        identity: who.clone(),
        slug: String::new(),
        total: Standing {
            mark: marked.outcome.mark,
            automatic: is_changed.then_some(student.result.mark),
        },
        exercises: exercises.map(standing).collect(),
        comments,
        reviews: reviews(marked, lang),
        strays: Vec::new(),
        effects: effects(marked, lang),
        is_queued: false,
        grade: marked.grade,
        days_late: marked.lateness.map(|late| late.days),
        members: Vec::new(),
    }
}

/// Led by its place. A check is never named, since it may be hidden.
fn comment(one: &LoggedDecision, lang: Lang) -> Option<String> {
    let (decision, counted) = (&one.decision, one.counted());
    if decision.comment.is_empty() {
        return None;
    }
    let mut words = decision.comment.clone();
    if counted.is_relative() {
        words = format!("{words} ({})", counted.written(lang));
    }
    Some(
        match (
            decision.file.as_ref().or(decision.exercise.as_ref()),
            decision.line,
        ) {
            (Some(file), Some(line)) => say!(
                lang,
                "located-at-line",
                file = file,
                line = line,
                cause = words
            ),
            (Some(place), None) => say!(lang, "located", place = place, cause = words),
            (None, _) => words,
        },
    )
}

fn effects(marked: &Marked, lang: Lang) -> Vec<(String, String)> {
    let mut effects = Vec::new();
    for one in marked.applied.iter().chain(&marked.aside) {
        for (key, effect) in &one.effects {
            effects.push((
                key.clone(),
                crate::report::html::effect(&one.decision, effect, lang),
            ));
        }
    }
    effects
}

fn reviews(marked: &Marked, lang: Lang) -> Vec<(Vec<String>, String)> {
    let mut reasons: IndexMap<String, Vec<String>> = IndexMap::new();
    for one in &marked.doubted {
        let code = match one.doubt {
            Some(Doubt::Conflict | Doubt::CommentDisputed) => "review-conflict",
            Some(Doubt::LineGone) => "review-line-gone",
            Some(Doubt::Orphaned) => "review-orphaned",
            Some(Doubt::HadNoPoints) => "review-had-no-points",
            Some(Doubt::OtherWork) | None => "review-stale",
        };
        let place = one
            .decision
            .exercise
            .clone()
            .unwrap_or_else(|| say!(lang, "review-total"));
        let name = one.decision.check.as_ref().unwrap_or(&place);
        let places = reasons.entry(say!(lang, code, name = name)).or_default();
        if !places.contains(&place) {
            places.push(place);
        }
    }
    for exercise in &marked.outcome.exercises {
        let mut doubted = marked
            .doubted
            .iter()
            .map(|one| one.decision.exercise.as_ref());
        if exercise.mark.status.is_pending() && !doubted.any(|id| id == Some(&exercise.id)) {
            let places = reasons.entry(why_pending(exercise, lang)).or_default();
            places.push(exercise.id.clone());
        }
    }
    let reasons = reasons.into_iter();
    reasons.map(|(reason, places)| (places, reason)).collect()
}

fn why_pending(exercise: &ExerciseOutcome, lang: Lang) -> String {
    let pending = exercise
        .checks
        .iter()
        .filter(|check| check.mark.status.is_pending());
    if pending.clone().all(|check| check.is_by_hand()) && pending.clone().next().is_some() {
        return say!(lang, "review-rubric");
    }
    let findings = exercise
        .findings
        .iter()
        .chain(pending.flat_map(|check| &check.findings));
    findings
        .min_by_key(|finding| (finding.kind != Kind::Unclear, finding.kind >= Kind::NotRun))
        .map(|finding| match &finding.fact {
            // The finding's own words tell the student what to do.
            Fact::SeveralCandidates { files } => say!(lang, "review-several", files = files),
            _ => finding.say(lang),
        })
        .unwrap_or_default()
}

/// A zero for a missing file, beside a file that may be the one, is a zero that a teacher may undo.
fn strays(student: &Student, marked: &Marked, lang: Lang) -> Vec<String> {
    let mut strays = Vec::new();
    for exercise in &marked.outcome.exercises {
        if exercise.mark.status != Status::Missing || marked.is_changed(Some(&exercise.id)) {
            continue;
        }
        let misnamed = exercise
            .findings
            .iter()
            .find_map(|finding| match &finding.fact {
                Fact::HintMisnamed { found, name } => Some((found, name)),
                _ => None,
            });
        let candidate = student
            .candidates
            .get(&exercise.id)
            .and_then(|all| all.first());
        let likely = candidate.filter(|one| one.result.mark.score > 0.0);
        if let Some((found, name)) = misnamed.or(likely.map(|one| (&one.path, &exercise.id))) {
            strays.push(say!(lang, "review-stray", found = found, name = name));
        }
    }
    strays
}
