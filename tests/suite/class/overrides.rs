//! The teacher has the last word.

use predicates::prelude::*;
use predicates::str::contains;

use super::fixtures::*;

#[test]
fn overrides_settle_reviews_survive_regrading_and_show_both_marks() {
    let desk = desk_with_class();
    grade(&desk, "class.zip")
        .success()
        .stdout(contains("1 student to review"));
    let written = desk.read("out/overrides.csv") + "12,one,7.5,Untidy <b>\ngamma test,,4,\n";
    desk.write("out/overrides.csv", &written);
    grade(&desk, "class.zip --no-cache")
        .success()
        .stdout(contains("to review").not());
    assert_eq!(
        marks(&desk),
        ["11|Élève d'Essai|10", "12|Test Beta|7.5", "13|Test Gamma|4"]
    );
    assert_eq!(desk.read("out/overrides.csv"), written);
    assert_eq!(students(&desk)[1]["result"]["score"], 8);
    assert_eq!(
        cells(&desk.read("out/grades.csv"), b',')[2][2..7],
        ["7.5", "0", "7.5", "10", "8"]
    );
    assert!(desk.read("out/index.html").contains("automatic: 8"));
    let page = &unzip(&desk, "out/feedback.zip")[1].1;
    assert!(
        page.contains("7.5 / 8")
            && page.contains("was 8 / 8")
            && page.contains("Untidy &#60;b&#62;")
    );
}

#[test]
fn a_review_stays_open_until_every_exercise_has_a_mark() {
    let desk = desk_with_class();
    desk.write(
        "mine.csv",
        "student,exercise,mark,comment\n13,one,6,\n13,two,,only a comment\n",
    );
    grade(&desk, "class.zip --overrides mine.csv").success();
    assert_eq!(
        cells(&desk.read("out/grades.csv"), b',')[3][2..5],
        ["6", "", ""]
    );
}

#[test]
fn every_ordinary_way_of_writing_the_file_means_the_same() {
    let desk = desk_with_class();
    for written in [
        "student,exercise,mark,comment\n12,one,7.5,\"Good, mostly\"",
        "student,exercise,mark,comment\n12,one,\"7,5\",\"Good, mostly\"\n",
        "student,exercise,mark,comment\n12,one,7,5,Good, mostly\n",
        "\u{feff}Étudiant;Exercice;Note;Commentaire\r\n;;;\r\n\r\nTEST BETA; One ; 7,50 ;Good, mostly\r\n",
        "My changes\n\ncomment\tmark\texercise\tstudent\n# seen\nGood, mostly\t7,5\tone\tParticipant 12\n",
    ] {
        grade(desk.write("out/overrides.csv", written), "class.zip").success();
        let expected =
            serde_json::json!([{"exercise": "one", "score": 7.5, "comment": "Good, mostly"}]);
        assert_eq!(students(&desk)[1]["overrides"], expected, "{written}");
    }
    grade(
        desk.write(
            "out/overrides.csv",
            "student,exercise,mark,comment\n12,one,7,5\n",
        ),
        "class.zip",
    )
    .success();
    assert_eq!(marks(&desk)[1], "12|Test Beta|7.5");
}

#[test]
fn a_mistake_names_its_line_and_loses_nothing() {
    let desk = desk_with_class();
    grade(&desk, "class.zip").success();
    let before = desk.read("out/results.json");
    for (row, cause) in [
        ("99;one;1", "no submission has the id or the name “99”"),
        ("12;three;1", "there is no exercise “three”"),
        ("12;two;3", "“3” is not a mark from 0 to 2"),
        ("12;two;50%", "“50%” is not a mark"),
        ("12;two;NaN", "“NaN” is not a mark"),
        (
            "11;one;2",
            "this student and exercise are already on line 2",
        ),
    ] {
        desk.write(
            "out/overrides.csv",
            format!("student;exercise;mark\r\n11;one;1\r\n\r\n{row}\r\n"),
        );
        grade(&desk, "class.zip")
            .code(2)
            .stderr(contains(format!("overrides.csv:4: {cause}")));
    }
    desk.write("out/overrides.csv", "student,exo,mark\n12,one,1\n");
    grade(&desk, "class.zip")
        .code(2)
        .stderr(contains("“exo” is unknown"));
    assert_eq!(desk.read("out/results.json"), before);
}
