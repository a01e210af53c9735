//! What a page says of people's decisions, of lateness and of teams.

use super::{Piece, Reader, Subject};
use crate::model::messages::{Lang, say};
use crate::model::outcome::Mark;
use crate::model::outcome::decision::{Amount, Decision, Lateness, Recorded};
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

pub fn of_total(subject: Subject, reader: Reader, lang: Lang) -> Vec<Piece> {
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
    if reader != Reader::Student && student.identity.earlier_attempts > 0 {
        pieces.push(Piece::note(&say!(lang, "page-last-attempt")));
    }
    if reader == Reader::Student && !members.is_empty() {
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
    reader: Reader,
    lang: Lang,
) -> Vec<Piece> {
    let is_here = |one: &&Recorded| {
        one.decision.exercise.as_deref() == exercise && one.decision.check.as_deref() == check
    };
    let mut pieces = Vec::new();
    for Recorded { decision, id, .. } in subject.marked.applied.iter().filter(is_here) {
        // The desk shows a mark in the field that sets it.
        if decision.is_on_source() || (reader == Reader::Marker && decision.is_mark()) {
            continue;
        }
        if decision.mark.is_absolute() && !automatic.status.is_pending() {
            let mark = story::points(automatic, lang);
            pieces.push(Piece::teacher(&say!(lang, "page-overridden", mark = mark)));
        }
        let words = match &decision.pick {
            Some(path) => say!(lang, "page-picked", path = path),
            None => words(decision, lang),
        };
        if !words.is_empty() {
            pieces.push(Piece::decision(&words, id, reader, lang));
        }
    }
    if reader != Reader::Student && check.is_none() {
        let doubted = subject.marked.doubted.iter();
        for one in doubted.filter(|one| one.decision.exercise.as_deref() == exercise) {
            pieces.push(doubt(one, reader, lang));
        }
    }
    pieces
}

/// The comment, with the points that it adds or takes.
pub fn words(decision: &Decision, lang: Lang) -> String {
    if !matches!(decision.mark, Amount::Change(_) | Amount::Share(_)) {
        return decision.comment.clone();
    }
    let change = decision.mark.written(lang);
    if decision.comment.is_empty() {
        say!(lang, "page-changed", change = change)
    } else {
        format!("{} ({change})", decision.comment)
    }
}

/// All of a decision, for a list.
pub fn summary(decision: &Decision, lang: Lang) -> String {
    let line = decision
        .line
        .map(|line| say!(lang, "page-line", line = line));
    let due = decision
        .due
        .map(|due| say!(lang, "page-extension", due = due.to_string()));
    let place = [
        &decision.exercise,
        &decision.check,
        &decision.file,
        &line,
        &decision.pick,
        &due,
    ];
    let mut parts: Vec<_> = place.into_iter().flatten().cloned().collect();
    parts.extend([decision.mark.written(lang), decision.comment.clone()]);
    parts.retain(|part| !part.is_empty());
    safe::line(&parts.join(" · "))
}

pub fn doubt(one: &Recorded, reader: Reader, lang: Lang) -> Piece {
    let (marker, decision) = (&one.marker, summary(&one.decision, lang));
    let text = if one.is_disputed {
        say!(lang, "page-conflict", marker = marker, decision = decision)
    } else {
        say!(lang, "page-stale", marker = marker, decision = decision)
    };
    Piece::doubt(&text, &one.id, reader, lang)
}
