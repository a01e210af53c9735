//! Whole reports of one stored outcome, which has something of each sort in it.

use super::*;

fn outcome() -> Outcome {
    serde_json::from_str(include_str!("sample.json")).unwrap()
}

fn rendered(outcome: &Outcome, format: Format, lang: Lang) -> String {
    let context = Context {
        lang,
        play: Some(vec!["lab".to_owned(), "work".to_owned()]),
    };
    let host = CiHost {
        full_marks: outcome.mark.max,
        ..CiHost::default()
    };
    without_colour(&render(outcome, format, &context, &host))
}

#[test]
fn the_text_report_in_each_language() {
    let outcome = outcome().for_student();
    insta::assert_snapshot!("text_en", rendered(&outcome, Format::Text, Lang::En));
    insta::assert_snapshot!("text_fr", rendered(&outcome, Format::Text, Lang::Fr));
}

#[test]
fn the_report_for_each_platform() {
    let outcome = outcome().for_student();
    for format in [
        Format::Markdown,
        Format::Junit,
        Format::Github,
        Format::Gradescope,
        Format::Vpl,
    ] {
        let name = format!("{format:?}").to_lowercase();
        insta::assert_snapshot!(name, rendered(&outcome, format, Lang::En));
    }
}

#[test]
fn the_json_report_reads_back_the_same() {
    let written = json(&outcome(), Lang::En);
    assert_eq!(
        json(&serde_json::from_str(&written).unwrap(), Lang::En),
        written
    );
}

#[test]
fn the_rows_of_an_exercise_add_up_to_its_mark() {
    let context = Context {
        lang: Lang::En,
        play: None,
    };
    for exercise in &outcome().exercises {
        let sum: f64 = rows::of(exercise, &context)
            .iter()
            .map(|row| row.mark.score)
            .sum();
        assert_eq!(sum, exercise.mark.score, "{}", exercise.id);
    }
}

#[test]
fn a_gradebook_gets_no_mark_while_points_are_pending() {
    let mut outcome = outcome();
    (outcome.mark.score, outcome.mark.max) = (5.0, 20.0);
    outcome.mark.status = Status::Review;
    assert_eq!(
        (share_to_publish(&outcome), share_confirmed(&outcome)),
        (None, Some(0.25))
    );
    outcome.mark.status = Status::Error;
    assert_eq!(
        (share_to_publish(&outcome), share_confirmed(&outcome)),
        (None, None)
    );
    (outcome.mark.status, outcome.mark.score) = (Status::Passed, 22.0);
    assert_eq!(share_to_publish(&outcome), Some(1.0));
}

#[test]
fn a_students_text_can_move_no_cursor_and_give_no_command() {
    assert_eq!(
        safe::line("\x1b[2J\u{202e}a\tb\n##[error]"),
        "␛[2J<U+202E>a→b⏎#\\#[error]"
    );
}
