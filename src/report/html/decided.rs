//! What a page says of people's decisions, of lateness and of teams.

use super::{Piece, Subject, Viewer};
use crate::model::messages::{Lang, say};
use crate::model::outcome::Mark;
use crate::model::outcome::decision::{Decision, Doubt, Lateness, LoggedDecision, RegradeEffect};
use crate::report::{safe, story};

pub fn lateness(late: Lateness, lang: Lang) -> String {
    let (days, due, percent) = (late.days, late.due.to_string(), late.share * 100.0);
    say!(
        lang,
        "page-late",
        days = days,
        due = due,
        percent = percent,
        points = late.points
    )
}

pub fn of_total(subject: Subject, reader: Viewer, lang: Lang) -> Vec<Piece> {
    let Subject {
        student,
        marked,
        members,
        ..
    } = subject;
    let mut pieces = at(subject, None, None, student.result.mark, reader, lang);
    if let Some(due) = marked.applied.iter().find_map(|one| one.decision.due) {
        pieces.push(Piece::teacher(&say!(
            lang,
            "page-extension",
            due = due.to_string()
        )));
    }
    if let Some(late) = marked.lateness {
        pieces.push(Piece::teacher(&lateness(late, lang)));
    }
    if student.identity.timing.draft {
        pieces.push(Piece::note(&say!(lang, "page-draft")));
    }
    if reader != Viewer::Student {
        let has_no_section = |one: &&LoggedDecision| {
            let exercise = one.decision.exercise.as_ref();
            exercise.is_some_and(|id| subject.heading.column(id).is_none())
        };
        let orphans = marked.doubted.iter().filter(has_no_section);
        pieces.extend(orphans.map(|one| doubt(one, reader, lang)));
        for one in marked.applied.iter().chain(&marked.aside) {
            let effects = one
                .effects
                .iter()
                .map(|(_, what)| effect(&one.decision, what, lang));
            let mut effects = Vec::from_iter(effects);
            effects.dedup();
            pieces.extend(effects.iter().map(|words| Piece::note(words)));
        }
    }
    if reader == Viewer::Teacher {
        let notes = marked.aside.iter().filter(|one| one.decision.private);
        pieces.extend(notes.map(|one| Piece::note(&summary(&one.decision, lang))));
    }
    if reader != Viewer::Student && student.identity.earlier_attempts > 0 {
        pieces.push(Piece::note(&say!(lang, "page-last-attempt")));
    }
    if reader == Viewer::Student && !members.is_empty() {
        // The whole team reads this page.
        pieces.push(Piece::teacher(&say!(lang, "page-members-differ")));
    } else {
        for (who, own) in members {
            let mark = story::points(own.outcome.mark, lang);
            pieces.push(Piece::teacher(&say!(
                lang,
                "located",
                place = who.name,
                cause = mark
            )));
        }
    }
    pieces
}

/// On the total, an exercise or a check, but for what lies on a line of source.
pub fn at(
    subject: Subject,
    exercise: Option<&str>,
    check: Option<&str>,
    automatic: Mark,
    reader: Viewer,
    lang: Lang,
) -> Vec<Piece> {
    let is_here = |one: &&LoggedDecision| {
        one.decision.exercise.as_deref() == exercise && one.decision.check.as_deref() == check
    };
    let mut pieces = Vec::new();
    for one in subject.marked.applied.iter().filter(is_here) {
        let decision = &one.decision;
        // The desk shows a mark in the field that sets it.
        if decision.is_on_source() || (reader == Viewer::Marker && decision.is_mark()) {
            continue;
        }
        if decision.mark.is_absolute() && !automatic.status.is_pending() {
            let mark = story::points(automatic, lang);
            pieces.push(Piece::teacher(&say!(lang, "page-overridden", mark = mark)));
        }
        let level = subject.heading.level_of(decision);
        pieces.extend(level.map(|words| Piece::teacher(words.get(lang))));
        let words = match &decision.pick {
            Some(path) => say!(lang, "page-picked", path = path),
            None => words(one, reader, lang),
        };
        if !words.is_empty() {
            pieces.push(Piece::decision(&words, one, reader, lang));
        }
    }
    if reader != Viewer::Student && check.is_none() {
        let doubted = subject.marked.doubted.iter();
        for one in doubted.filter(|one| one.decision.exercise.as_deref() == exercise) {
            pieces.push(doubt(one, reader, lang));
        }
    }
    pieces
}

/// The comment, with the points that it adds or takes. Only a marker sees those that come to nothing.
pub fn words(one: &LoggedDecision, reader: Viewer, lang: Lang) -> String {
    let (decision, counted) = (&one.decision, one.counted());
    let mark = if reader == Viewer::Marker {
        decision.mark
    } else {
        counted
    };
    if !mark.is_relative() {
        return decision.comment.clone();
    }
    let change = mark.written(lang);
    let words = if decision.comment.is_empty() {
        say!(lang, "page-changed", change = change)
    } else {
        format!("{} ({change})", decision.comment)
    };
    match one.comes_to {
        Some(points) if !mark.is_close_to(counted) => {
            say!(lang, "page-comes-to", words = words, points = points)
        }
        _ => words,
    }
}

/// `line 3`, or `lines 3 to 5`.
pub fn lines(decision: &Decision, lang: Lang) -> Option<String> {
    Some(match (decision.line?, decision.last_line) {
        (first, Some(last)) => say!(lang, "page-lines", first = first, last = last),
        (line, None) => say!(lang, "page-line", line = line),
    })
}

/// All of a decision, for a list.
pub fn summary(decision: &Decision, lang: Lang) -> String {
    let due = decision
        .due
        .map(|due| say!(lang, "page-extension", due = due.to_string()));
    let place = [
        &decision.exercise,
        &decision.check,
        &decision.file,
        &lines(decision, lang),
        &decision.pick,
        &due,
        &decision.private.then(|| say!(lang, "page-private")),
    ];
    let mut parts: Vec<_> = place.into_iter().flatten().cloned().collect();
    parts.extend([decision.mark.written(lang), decision.comment.clone()]);
    parts.retain(|part| !part.is_empty());
    safe::line(&parts.join(" · "))
}

pub fn doubt(one: &LoggedDecision, reader: Viewer, lang: Lang) -> Piece {
    let (code, keep) = match one.doubt {
        Some(Doubt::Conflict) => ("page-conflict", Some("desk-keep")),
        Some(Doubt::OtherWork) | None => ("page-stale", Some("desk-keep")),
        Some(Doubt::LineGone) => ("page-line-gone", Some("desk-keep-without-line")),
        Some(Doubt::CommentDisputed) => ("page-comment-disputed", None),
        Some(Doubt::Orphaned) => ("page-orphaned", None),
        Some(Doubt::HadNoPoints) => ("page-had-no-points", None),
    };
    let text = say!(
        lang,
        code,
        marker = one.marker,
        decision = summary(&one.decision, lang)
    );
    Piece::doubt(&text, one, keep, reader, lang)
}

/// The same sentence for every student to whom the same has happened.
pub fn effect(decision: &Decision, effect: &RegradeEffect, lang: Lang) -> String {
    let place = [&decision.exercise, &decision.check].into_iter().flatten();
    let place = place
        .cloned()
        .reduce(|exercise, check| format!("{exercise} · {check}"));
    let place = place.unwrap_or_else(|| say!(lang, "review-total"));
    match effect {
        RegradeEffect::Rescaled { from, to } => {
            say!(lang, "effect-rescaled", place = place, from = from, to = to)
        }
        RegradeEffect::Overtaken { automatic, max } => {
            let code = if decision.mark.is_relative() {
                "effect-twice"
            } else {
                "effect-overtaken"
            };
            let mark = decision.mark.written(lang);
            say!(
                lang,
                code,
                place = place,
                mark = mark,
                automatic = automatic,
                max = max
            )
        }
        RegradeEffect::LevelChanged => say!(lang, "effect-level", place = place),
        RegradeEffect::PickUnused => say!(lang, "effect-pick", place = place, path = decision.pick),
    }
}
