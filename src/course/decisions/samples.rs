//! A made-up assignment and its students, for the tests of decisions.

use serde_json::{Value, json};

use super::DecisionForm;
use crate::model::outcome::class::{Heading, Student, Work};

/// `code` has the one check `runs`, and `style` has one criterion, with levels.
pub fn heading(code: f64, criterion: &str, style: f64) -> Heading {
    let levels = json!([{"share": 0, "words": "Poor"}, {"share": 0.5, "words": "Fair"}]);
    let heading = json!({"version": 1, "assignment": "a", "title": "A", "seed": 1, "spec": "", "roster": "",
        "exercises": [
            {"id": "code", "max": code, "sources": ["main.c"], "checks": [{"id": "runs", "max": code}]},
            {"id": "style", "max": style,
             "checks": [{"id": criterion, "max": style, "by_hand": true, "levels": levels}]}]});
    serde_json::from_value(heading).unwrap()
}

pub fn work(text: &str) -> Work {
    serde_json::from_value(json!({"sources": [{"name": "main.c", "text": text}]})).unwrap()
}

/// One whose program is `text`, and earns this share of its points.
pub fn student(heading: &Heading, id: &str, text: &str, share: f64) -> Student {
    let [code, style] = [0, 1].map(|index| &heading.exercises[index]);
    let part = |id: &str, status, score: f64, max: f64, more: Value| {
        let pending = if status == "review" { max } else { 0.0 };
        let mut part = json!({"id": id, "title": null, "status": status, "score": score, "max": max,
            "pending": pending, "findings": [], "transcript": [], "folder": "", "files": [], "adjustments": []});
        let fields = part.as_object_mut().unwrap();
        fields.extend(more.as_object().unwrap().clone());
        part
    };
    let status = if share < 1.0 { "failed" } else { "passed" };
    let score = share * code.max;
    let runs = part("runs", status, score, code.max, json!({}));
    let by_hand = json!({"findings": [{"kind": "note", "code": "by-hand", "args": {}}]});
    let criterion = part(&style.checks[0].id, "review", 0.0, style.max, by_hand);
    let student = json!({"id": id, "name": id, "work": {"code": work(text)}, "result": {
        "version": 1, "assignment": "a", "title": "A", "seed": 1, "sandbox": "full", "findings": [],
        "status": "review", "score": score, "max": heading.max(), "pending": style.max,
        "exercises": [
            part("code", status, score, code.max, json!({"checks": [runs]})),
            part("style", "review", 0.0, style.max, json!({"checks": [criterion]}))]}});
    serde_json::from_value(student).unwrap()
}

/// An empty form on `EXERCISE/CHECK`, on `EXERCISE`, or on the total.
pub fn place(place: &str) -> DecisionForm<'_> {
    let (exercise, check) = place.split_once('/').unwrap_or((place, ""));
    DecisionForm {
        exercise,
        check,
        ..DecisionForm::default()
    }
}
