//! The public API, called as a course's own tests would call it.

use bareme::{Check, Kind, Lang, Status};

use super::*;

fn check_of(desk: &Desk) -> Check {
    Check::new(desk.path("spec"))
        .submission(desk.path("work"))
        .cache(false)
        .lang(Lang::En)
}

#[test]
fn a_right_program_passes_from_its_source_or_already_built() {
    let desk = course(RIGHT);
    check_of(&desk)
        .exercise("double")
        .run()
        .unwrap()
        .assert_passed();
    assert!(
        desk.command("cc")
            .args(["work/main.c", "-o", "built"])
            .status()
            .unwrap()
            .success()
    );
    desk.write("work/main.c", "");
    assert_eq!(
        check_of(&desk)
            .program(desk.path("built"))
            .run()
            .unwrap()
            .score(),
        10.0
    );
}

#[test]
fn a_wrong_program_gives_the_commands_own_report() {
    let desk = course(SQUARE);
    let report = check_of(&desk).seed(7).explain(true).run().unwrap();
    assert_eq!(
        (
            report.status(),
            report.score(),
            report.max(),
            report.pending()
        ),
        (Status::Failed, 4.0, 10.0, 0.0)
    );
    assert_eq!(report.to_json(), check(&desk, "--seed 7 --format json").1);
    assert!(
        check_of(&desk)
            .lang(Lang::Fr)
            .run()
            .unwrap()
            .to_string()
            .ends_with("Note : 4 / 10\n")
    );
}

#[test]
fn findings_are_values_and_a_repair_comes_when_asked_for() {
    let desk = course(&RIGHT.replace("2 *", "3 *"));
    let [plain, explained] =
        [false, true].map(|explain| check_of(&desk).explain(explain).run().unwrap());
    let wrong = &plain.findings()[0];
    assert_eq!(
        (wrong.kind, wrong.exercise.as_deref()),
        (Kind::WrongOutput, Some("double"))
    );
    assert!(wrong.check.is_some() && plain.to_string().contains(&wrong.message));
    assert!(
        plain
            .findings()
            .iter()
            .all(|finding| finding.code != "repair")
    );
    let repair = &explained.findings()[0];
    assert_eq!(
        (&*repair.code, repair.kind, repair.file.as_deref()),
        ("repair", Kind::Note, Some("main.c"))
    );
    assert_eq!(plain.score(), explained.score());
}

#[test]
#[should_panic(expected = "Mark: 4 / 10")]
fn a_failed_assertion_shows_the_report() {
    check_of(&course(SQUARE)).run().unwrap().assert_passed();
}

#[test]
fn a_wrong_call_is_an_error() {
    let error = check_of(&course(RIGHT))
        .exercise("triple")
        .run()
        .unwrap_err();
    assert!(
        error.to_string().contains("no exercise “triple”"),
        "{error}"
    );
}
