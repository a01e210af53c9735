//! What a round trip with Moodle needs: teams, online text, and cells that PHP and HTML can bear.

mod stand_in;
mod term;
mod web_services;

use predicates::prelude::*;
use predicates::str::contains;
use rust_xlsxwriter::Workbook;

use super::fixtures::*;
use crate::support::{Desk, reference};

fn column(desk: &Desk, index: usize) -> Vec<String> {
    let rows = cells(&desk.read("out/worksheet.csv"), b',');
    rows[1..].iter().map(|row| row[index].clone()).collect()
}

#[test]
fn teams_are_told_apart_by_their_downloaded_names_and_get_one_feedback_each() {
    let desk = desk();
    let prefixes = [
        "Default group_assignsubmission_file/",
        "Ramp;D_3_assignsubmission_file/",
        "TP 1.2_1_assignsubmission_file/",
        "TP 2.1_2_assignsubmission_file/",
    ];
    for (prefix, files) in prefixes.iter().zip([BOTH, BOTH, &BOTH[..1], &BOTH[1..]]) {
        desk.write(&format!("class/{prefix}tp.zip"), zip(files));
    }
    let mut sheet = "Identifier,Full name,Group,Grade,Maximum grade\n".to_owned();
    let groups = ["TP 2.1", "TP 1.2", "TP 1.2", "R&D", "Default group"];
    for (number, group) in (1..).zip(groups) {
        sheet += &format!("Participant {number},Test N{number},{group},,10\n");
    }
    grade(
        desk.write("sheet.csv", sheet),
        "class --worksheet sheet.csv",
    )
    .success()
    .stdout(contains("Attach it by hand: Default group"));
    assert_eq!(column(&desk, 3), ["2", "8", "8", "10", "10"]);
    let names = unzip(&desk, "out/feedback.zip").into_iter();
    let names: Vec<_> = names.map(|(name, _)| name).collect();
    assert_eq!(
        names,
        prefixes.map(|prefix| format!("{prefix}feedback.html"))
    );
}

#[test]
fn comments_are_html_and_no_backslash_comes_before_a_quote() {
    let desk = desk_with_class();
    let sheet = r#"Identifier,Grade,Maximum grade,Online text,Feedback comments
Participant 11,,10,"puts(""\""0\"" \n"");",
Participant 99,,10,"a, b\",
"#;
    desk.write("sheet.csv", sheet).write(
        "out/overrides.csv",
        "student,comment\n11,\"#include <stdio.h>\ni<n && \\\"\"\"\n",
    );
    grade(&desk, "class.zip --worksheet sheet.csv").success();
    assert!(!desk.read("out/worksheet.csv").contains("\\\""));
    assert_eq!(
        column(&desk, 3),
        [r#"puts("&#92;"0&#92;" \n");"#, "a, b&#92;"]
    );
    let comment = &column(&desk, 4)[0];
    assert!(
        comment.ends_with("#include &lt;stdio.h&gt;<br>i&lt;n &amp;&amp; &#92;\""),
        "{comment}"
    );
}

#[test]
fn code_in_online_text_is_graded_and_other_text_goes_to_review() {
    let desk = Desk::new();
    desk.write(
        "spec/assignment.yaml",
        SPEC.split("  - id: two").next().unwrap(),
    );
    for (who, body) in [
        (
            "A_1",
            "<pre>#include &lt;stdio.h&gt;\nint main(void) { puts(&quot;one&quot;); }</pre>",
        ),
        (
            "B_2",
            "<p>#include &lt;stdio.h&gt;</p>\n<p>int main(void) { // it&#039;s<br />&nbsp; puts(\"one\"); }</p>",
        ),
        ("C_3", "<p>I was ill.</p>"),
    ] {
        desk.write(
            &format!("class/{who}_assignsubmission_onlinetext_onlinetext.html"),
            format!("<!DOCTYPE html><html><head><meta charset=\"UTF-8\"></head><body>{body}</body></html>"),
        );
    }
    grade(&desk, "class")
        .success()
        .stdout(contains("C (3): The work is online text"));
    assert_eq!(marks(&desk), ["1|A|8", "2|B|8", "3|C|?"]);
}

#[test]
fn teammates_with_a_folder_each_are_no_look_alikes() {
    let desk = Desk::new();
    for who in ["Red-Test A_1", "Red-Test B_2"] {
        let path = format!("class/{who}_assignsubmission_file_/exo5.c");
        desk.write(&path, reference("cm1/exo5.c"));
    }
    let run = |other: &str| {
        let sheet = format!(
            "Identifier,Full name,Group,Grade,Maximum grade\n\
            Participant 1,Test A,Red,,20\nParticipant 2,Test B,{other},,20\n"
        );
        let desk = desk.write("sheet.csv", sheet);
        let mut command = desk.bareme("grade cm1 class --out out --worksheet sheet.csv");
        command.assert().success()
    };
    run("Red").stdout(contains("look-alikes").not());
    run("Blue").stdout(contains("One group of look-alikes"));
}

#[test]
fn worksheets_and_overrides_may_be_workbooks() {
    let desk = desk_with_class();
    let save = |name: &str, rows: &[&[&str]]| {
        let mut workbook = Workbook::new();
        workbook.add_worksheet().write(0, 0, "Read me").unwrap();
        let sheet = workbook.add_worksheet();
        for (row, cells) in (2..).zip(rows) {
            for (column, cell) in (0..).zip(*cells) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write(row, column, *cell).unwrap(),
                };
            }
        }
        workbook.save(desk.path(name)).unwrap();
    };
    save(
        "sheet.xlsx",
        &[
            &["Identifier", "Grade", "Maximum grade"],
            &["Participant 12", "", "20"],
        ],
    );
    save(
        "mine.xlsx",
        &[&["student", "exercise", "mark"], &["12", "two", "0.5"]],
    );
    let words = "class.zip --worksheet sheet.xlsx --overrides mine.xlsx";
    grade(&desk, words).success();
    assert_eq!(column(&desk, 1), ["17"]);
    save("mine.xlsx", &[&["student", "mark"], &["99", "1"]]);
    grade(&desk, words).code(2).stderr(contains("mine.xlsx:4"));
}
