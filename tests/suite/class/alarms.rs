//! What a whole class fails is said before anything else.

use super::fixtures::*;
use crate::support::Desk;

#[track_caller]
fn opening(desk: &Desk) -> Vec<String> {
    let printed = grade(desk, "class").success().get_output().stdout.clone();
    let printed = String::from_utf8(printed).unwrap();
    let lines = printed.lines().take_while(|line| !line.is_empty());
    lines.map(Into::into).collect()
}

#[test]
fn nobody_builds_and_nobody_passes_come_first() {
    let desk = desk();
    for name in ["a", "b"] {
        desk.write(&format!("class/{name}/one.c"), "int main(")
            .write(&format!("class/{name}/two.c"), ONE);
    }
    let lines = opening(&desk);
    assert_eq!(
        lines[..2],
        [
            "Nobody's one builds, out of 2 handed in.",
            "In two, nobody passes “says”."
        ]
    );
    assert!(lines[2].contains("bareme verify"));
    let page = desk.read("out/index.html");
    assert!(page.find("nobody passes").unwrap() < page.find("2 students").unwrap());

    desk.write("class/b/one.c", ONE).write("class/b/two.c", TWO);
    assert!(opening(&desk)[0].starts_with("2 students"));
    assert!(
        !desk
            .read("out/index.html")
            .contains("<section id=\"alarms\"")
    );
}

#[test]
fn an_exercise_that_nobody_hands_in_comes_first() {
    let desk = desk();
    desk.write("class/a/one.c", ONE).write("class/b/one.c", ONE);
    assert!(opening(&desk)[0].starts_with("Nobody has handed in two"));
}

#[test]
fn a_hand_in_that_cannot_be_opened_does_not_hide_a_wrong_assignment() {
    let desk = desk();
    desk.write("class/a/other.py", "print(1)\n")
        .write("class/b/other.py", "print(2)\n")
        .write("class/c/tp.rar", b"Rar!\x1a\x07\x00");
    grade(&desk, "class")
        .code(2)
        .stderr(predicates::str::contains(
            "has a file that the assignment asks for",
        ));
    desk.write("class/a/one.c", ONE);
    assert!(opening(&desk)[0].starts_with("Nobody has handed in two"));
}
