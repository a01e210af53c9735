//! What `grade` writes, and what it never overwrites.

use calamine::{Data, Reader, Xlsx};
use predicates::str::contains;

use super::fixtures::*;
use crate::support::{BAREME, Desk, edited, reference, repository};

#[test]
fn the_tables_open_in_both_languages_and_leave_reviews_empty() {
    let desk = desk_with_class();
    grade(
        desk.write("out/overrides.csv", "student,exercise,mark\n12,two,0.5\n"),
        "class.zip --lang fr",
    )
    .success();
    let text = desk.read("out/grades.csv");
    assert!(text.starts_with('\u{feff}'));
    let rows = cells(&text, b';');
    assert_eq!(rows[0][..5], ["Identifiant", "Nom", "one", "two", "Note"]);
    assert_eq!(rows[2][..5], ["12", "Test Beta", "8", "0,5", "8,5"]);
    assert_eq!(rows[3][..5], ["13", "Test Gamma", "", "", ""]);
    let mut workbook: Xlsx<_> = calamine::open_workbook(desk.path("out/grades.xlsx")).unwrap();
    let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
    assert_eq!(
        [&sheet[(2, 4)], &sheet[(3, 4)]],
        [&Data::Float(8.5), &Data::Empty]
    );
}

#[test]
fn feedback_is_named_as_downloaded_and_hides_what_the_spec_hides() {
    let desk = desk();
    desk.write(
        "spec/assignment.yaml",
        edited(SPEC, r#""two\n""#, r#""secretword\n", hidden: true"#),
    );
    let names = [
        "A_1_assignsubmission_file/",
        "B_2_assignsubmission_file_/",
        "C_3_assignsubmission_file_",
    ];
    names
        .iter()
        .for_each(|name| _ = desk.write(&format!("class/{name}two.c"), TWO));
    grade(&desk, "class").success();
    let pages = unzip(&desk, "out/feedback.zip");
    assert_eq!(
        pages
            .iter()
            .map(|(name, _)| name.replace("feedback.html", ""))
            .collect::<Vec<_>>(),
        names
    );
    assert!(pages[0].1.contains("puts(") && !pages[0].1.contains("secretword"));
    assert!(desk.read("out/students/a-1.html").contains("secretword"));
}

#[test]
fn student_text_stays_text() {
    let desk = desk();
    let source =
        br#"int puts(const char *); int main(void) { return puts("</pre><img src=x>"); } /* <img> */"#;
    desk.write("class/=1+1;@x <img src=x>\x1b[2J/one.c", source)
        .write("class/\x1b[2J.rar", "Rar!");
    let printed = grade(&desk, "class").success().get_output().stdout.clone();
    assert!(!printed.contains(&0x1b));
    let mut pages = vec![
        desk.read("out/index.html"),
        desk.read("out/students/1-1-x-img-src-x-2j.html"),
    ];
    pages.extend(
        unzip(&desk, "out/feedback.zip")
            .into_iter()
            .map(|(_, page)| page),
    );
    assert!(
        pages
            .iter()
            .all(|page| !page.contains("<img") && !page.contains('\x1b'))
    );
    assert!(pages[1].contains("&#60;img&#62;"));
    assert!(cells(&desk.read("out/grades.csv"), b',')[2][1].starts_with("'=1+1"));
    let mut workbook: Xlsx<_> = calamine::open_workbook(desk.path("out/grades.xlsx")).unwrap();
    let name = workbook.sheet_names()[0].clone();
    assert!(workbook.worksheet_formula(&name).unwrap().is_empty());
}

fn section(desk: &Desk, id: &str) -> String {
    let page = desk.read("out/index.html");
    page.split(&format!("<section id=\"{id}\">"))
        .nth(1)
        .unwrap()
        .split("</section>")
        .next()
        .unwrap()
        .to_owned()
}

#[test]
fn failures_are_grouped_by_cause_and_sources_are_exported() {
    let desk = Desk::new();
    let (right, slip) = (
        reference("cm1/exo5.c"),
        edited(&reference("cm1/exo5.c"), "tours = 0", "tours = 1"),
    );
    let disguised = format!(
        "/* mine */\n#include <string.h>\n{}",
        right.replace("ligne", "row").replace("  ", "\t")
    );
    let hand_ins = [
        ("a", &right),
        ("b", &disguised),
        ("c", &slip),
        ("d", &edited(&right, "tours = 0", "tours = 2")),
    ];
    for (name, source) in hand_ins {
        desk.write(&format!("class/{name}/exo5.c"), source);
        desk.write(&format!("class/{name}/exo1.c"), reference("cm1/exo1.c"));
        desk.write(&format!("class/{name}/exo2.c"), reference("cm1/exo2.c"));
    }
    desk.bareme("grade cm1 class --out out").assert().success();
    assert_eq!(marks(&desk)[..2], ["a|a|9", "b|b|9"]);
    let causes = section(&desk, "causes");
    let turns: Vec<_> = causes
        .split("<details")
        .filter(|cause| cause.contains("Every order is a turn"))
        .collect();
    assert!(
        matches!(turns[..], [cause] if cause.contains("2 students")),
        "{causes}"
    );
    assert!(section(&desk, "rates").contains("2 / 4"));

    assert_eq!(desk.read("out/sources/exo5/b/exo5.c"), disguised);
    assert_eq!(
        cells(&desk.read("out/sources/exo5/info.csv"), b',')[2],
        ["b/exo5.c", "b"]
    );
    assert!(
        desk.read("out/sources/exo2.given/given1.c")
            .contains("printf")
    );
}

#[test]
fn a_failed_write_keeps_every_earlier_output() {
    let desk = desk_with_class();
    grade(&desk, "class.zip").success();
    let outputs = [
        "results.json",
        "grades.csv",
        "index.html",
        "students/test-beta-12.html",
    ];
    let read = || outputs.map(|name| desk.read(&format!("out/{name}")));
    let before = read();
    desk.write("out/overrides.csv", "student,mark\n12,1\n");
    // A limit on the size of files, of 6 kB, stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 6; exec \"$0\" merge out --out out";
    let failed = desk
        .command("bash")
        .args(["-c", script, BAREME])
        .output()
        .unwrap();
    assert_eq!(failed.status.code(), Some(3), "{failed:?}");
    assert!(String::from_utf8_lossy(&failed.stderr).contains("cannot write out"));
    assert_eq!(read(), before);
    // What a killed run leaves behind is cleared by the next.
    grade(
        desk.write("out/.bareme-draft/results.json", "{"),
        "class.zip",
    )
    .success();
    assert_eq!(marks(&desk)[1], "12|Test Beta|1");
    assert!(!desk.path("out/.bareme-draft").exists());
}

#[test]
fn only_its_own_folders_are_replaced() {
    let desk = desk();
    desk.write("class/a/one.c", ONE).write("class/b/one.c", ONE);
    grade(&desk, "class").success();
    grade(desk.write("out/students/c.html", "stale"), "class").success();
    assert!(
        desk.path("out/students/a.html").exists() && !desk.path("out/students/c.html").exists()
    );
    desk.write("other/sources/mine.c", "precious");
    desk.bareme("grade spec class --out other")
        .assert()
        .code(2)
        .stderr(contains("not written by bareme"));
    assert_eq!(desk.read("other/sources/mine.c"), "precious");
}

#[test]
fn a_zero_for_a_misnamed_file_is_pointed_out() {
    let desk = desk();
    desk.write("class/a/one.c.txt", ONE);
    grade(&desk, "class").success().stdout(contains(
        "a has no one.c, and gets no points for it, but handed in one.c.txt",
    ));
}

#[test]
fn a_fault_of_the_machine_is_no_zero() {
    let desk = desk_with_class();
    desk.bareme("grade spec class.zip --out out")
        .env("CC", "/nowhere/cc")
        .assert()
        .code(3);
    assert_eq!(cells(&desk.read("out/grades.csv"), b',')[1][4], "");
}

#[test]
fn the_example_class_is_graded() {
    let (desk, example) = (Desk::new(), repository().join("examples/class"));
    let mut command = desk.bareme("grade cm1 --out out --worksheet");
    command
        .args([example.join("notes.csv"), example.join("rendus")])
        .assert()
        .success()
        .stdout(contains("2 students to review"));
    assert_eq!(cells(&desk.read("out/worksheet.csv"), b',')[1][3], "20");
}
