//! Moodle's worksheet comes back with only its grades and comments changed.

use predicates::str::contains;

use super::fixtures::*;
use crate::support::{Desk, edited};

const SHEET: &str =
    "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,Élève d'Essai,\"Two\nlines\",,100.00,-,
Participant 12,Test Beta,' -,,100.00,-,old
Participant 13,Test Gamma,,5.00,100.00,-,kept
Participant 14,Test Absent,,7.00,100.00,-,untouched
";

#[track_caller]
fn filled(desk: &Desk, sheet: impl AsRef<[u8]>, separator: u8) -> Vec<Vec<String>> {
    grade(
        desk.write("sheet.csv", sheet),
        "class.zip --worksheet sheet.csv",
    )
    .success();
    cells(&desk.read("out/worksheet.csv"), separator)
}

#[test]
fn only_grades_and_comments_change_however_it_was_saved() {
    let desk = desk_with_class();
    let mut expected = cells(SHEET, b',');
    (expected[1][3], expected[1][6]) = ("100".into(), "Mark: 10 / 10 (one 8/8 · two 2/2).".into());
    (expected[2][3], expected[2][6]) = ("80".into(), "Mark: 8 / 10 (one 8/8 · two 0/2).".into());
    expected[3][3].clear();
    assert_eq!(filled(&desk, SHEET, b','), expected);
    let windows = format!(
        "\u{feff}{}",
        SHEET.replace('\n', "\r\n").replace("Two\r", "Two")
    );
    assert_eq!(filled(&desk, windows, b','), expected);
    assert_eq!(
        filled(&desk, format!("Marks,,\n\n{SHEET},,,,,,\n\n"), b','),
        expected
    );
    for separator in [";", "\t", ":"] {
        assert_eq!(
            filled(
                &desk,
                SHEET.replace(',', separator),
                separator.as_bytes()[0]
            ),
            expected
        );
    }
    let utf16: Vec<_> = format!("\u{feff}{SHEET}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(filled(&desk, utf16, b','), expected);
}

#[test]
fn a_french_sheet_gets_a_dot_and_lists_those_on_one_side() {
    let desk = desk_with_class();
    desk.write(
        "sheet.csv",
        "Identifiant;Note;Note maximale\nParticipant12;;12,00\nParticipant99;;12,00\n",
    );
    let run = grade(&desk, "class.zip --worksheet sheet.csv").success();
    run.stdout(contains("Élève d'Essai (11), Test Gamma (13)"))
        .stdout(contains("as they are: 99"));
    assert_eq!(
        cells(&desk.read("out/worksheet.csv"), b';')[1],
        ["Participant12", "9.6", "12,00"]
    );
}

#[test]
fn a_team_s_mark_goes_to_its_members_and_not_to_whoever_has_its_number() {
    let desk = desk();
    desk.write(
        "class.zip",
        zip(&[("Team A_2_assignsubmission_file/one.c", ONE)]),
    );
    let sheet = "Identifier,Full name,Group,Grade,Maximum grade\nParticipant 1,Test One,Team A,,10\n\
        Participant 2,Test Two,Team B,,10\nParticipant 3,Test Three,Team A,,10\n";
    let grades: Vec<_> = filled(&desk, sheet, b',')
        .iter()
        .map(|row| row[3].clone())
        .collect();
    assert_eq!(grades, ["Grade", "8", "", "8"]);
    let names: Vec<_> = unzip(&desk, "out/feedback.zip")
        .into_iter()
        .map(|(name, _)| name)
        .collect();
    assert_eq!(names, ["Team A_2_assignsubmission_file/feedback.html"]);
}

#[test]
fn a_name_that_the_site_respells_is_still_joined_by_number() {
    let desk = desk();
    desk.write("class/u42 Eleve dEssai_11_assignsubmission_file/one.c", ONE);
    grade(
        desk.write("sheet.csv", SHEET),
        "class --worksheet sheet.csv",
    )
    .success();
    assert_eq!(cells(&desk.read("out/worksheet.csv"), b',')[1][3], "80");
}

#[test]
fn folders_are_joined_by_name_unless_two_students_share_it() {
    let desk = desk();
    desk.write(
        "class.zip",
        zip(&[("ESSAI_eleve/one.c", ONE), ("Test Twin/one.c", ONE)]),
    );
    let sheet = "Identifier,Full name,Grade,Maximum grade\nParticipant 1,Élève Essai,,10\n\
        Participant 2,Test Twin,,10\nParticipant 3,Test Twin,,10\n";
    let grades: Vec<_> = filled(&desk, sheet, b',')
        .iter()
        .map(|row| row[2].clone())
        .collect();
    assert_eq!(grades, ["Grade", "8", "", ""]);
}

#[test]
fn an_earlier_worksheet_never_keeps_stale_marks() {
    let desk = desk_with_class();
    filled(&desk, SHEET, b',');
    grade(
        desk.write("out/overrides.csv", "student,mark\n12,5\n"),
        "class.zip",
    )
    .success();
    assert_eq!(cells(&desk.read("out/worksheet.csv"), b',')[2][3], "50");
}

#[test]
fn a_sheet_that_cannot_be_filled_is_refused_before_grading() {
    let desk = desk_with_class();
    let faults: [(Vec<u8>, &str); 6] = [
        (
            edited(SHEET, "Identifier,Full name", "Kennung,").into(),
            "no row names the columns",
        ),
        (
            edited(SHEET, "Maximum Grade", "Scale").into(),
            "not on a scale",
        ),
        (
            edited(SHEET, "7.00,100.00", "7.00,many").into(),
            "sheet.csv:6: “many”",
        ),
        (
            edited(SHEET, "old", "\"old").into(),
            "sheet.csv:4: a quotation mark",
        ),
        (b"Identifier,Grade\n\xe9,".to_vec(), "not in UTF-8"),
        (zip(BOTH), "not a workbook that can be read"),
    ];
    for (sheet, cause) in faults {
        grade(
            desk.write("sheet.csv", sheet),
            "class.zip --worksheet sheet.csv",
        )
        .code(2)
        .stderr(contains(cause));
        assert!(!desk.path("out/results.json").exists());
    }
}

#[test]
fn a_mark_that_is_back_in_review_leaves_the_comment_too() {
    let desk = desk_with_class();
    for earlier in ["Mark: 5 / 10.", "Note : 5 / 10."] {
        let row = &filled(&desk, edited(SHEET, "kept", earlier), b',')[3];
        assert_eq!([&row[3], &row[6]], ["", ""]);
    }
}
