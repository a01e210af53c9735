//! `pull` and `push`. The users are Ontime (6), Late, Extension, Override, Evening, Draft, Nothing and Reopened (13).

use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use super::stand_in::{StandIn, TOKEN};
use crate::class::fixtures::*;
use crate::support::{BAREME, Desk};

/// Everyone has 8 of 10 points, and Late loses a fifth.
const SOLO: [(u64, f64); 7] = [
    (6, 16.0),
    (7, 12.8),
    (8, 16.0),
    (9, 16.0),
    (10, 16.0),
    (11, 16.0),
    (13, 16.0),
];

struct Course {
    desk: Desk,
    moodle: StandIn,
}

impl Course {
    fn new(kind: &'static str) -> Self {
        let desk = desk();
        desk.write(
            "spec/assignment.yaml",
            format!("{SPEC}late: {{due: 2026-12-20T23:59, per_day: 10%}}\n"),
        );
        Self {
            desk,
            moodle: StandIn::start(kind),
        }
    }

    fn graded(kind: &'static str) -> Self {
        let course = Self::new(kind);
        course.pull_and_grade();
        course
    }

    fn run(&self, words: &str) -> Assert {
        let run = self.desk.bareme(words).env("MOODLE_TOKEN", TOKEN).assert();
        run.stdout(contains(TOKEN).not())
            .stderr(contains(TOKEN).not())
    }

    fn pull(&self) -> Assert {
        self.run(&format!("pull {} --out class", self.moodle.address()))
    }

    fn pull_and_grade(&self) {
        self.pull().success();
        grade(&self.desk, "class").success();
    }

    fn push(&self) -> Assert {
        self.run("push out --yes")
    }

    /// The users who were notified since this was last asked.
    fn saves(&self) -> Vec<u64> {
        let mut saves = std::mem::take(&mut self.moodle.site().saves);
        saves.sort();
        saves
    }

    fn printed(&self, run: Assert) -> String {
        let address = self.moodle.address();
        String::from_utf8_lossy(&run.get_output().stdout)
            .replace(address.split("/mod/").next().unwrap(), "SITE")
    }
}

#[test]
fn a_class_comes_down_and_its_marks_go_back() {
    let course = Course::new("solo");
    insta::assert_snapshot!(course.printed(course.pull().success()), @r"
    Lab 1: 7 hand-ins, of which 7 new or changed.
    With an extension or a due date of their own: Extension Élève, Override Élève
    Drafts, never submitted: Draft Élève (11)
    Reopened and still empty, so the attempt before is taken: Reopened Élève (13)
    Nothing handed in: Nothing Élève
    To grade them: bareme grade ASSIGNMENT class --out results
    ");
    assert!(
        course
            .desk
            .path("class/Ontime Élève (6)/src/mon été.c")
            .exists()
    );
    grade(&course.desk, "class")
        .success()
        .stdout(contains("Not a submission").not());
    // Its numbers would be taken for those of other participants.
    assert!(!course.desk.path("out/worksheet.csv").exists());
    assert!(
        unzip(&course.desk, "out/feedback.zip")
            .iter()
            .all(|(name, _)| !name.contains("assignsubmission"))
    );

    insta::assert_snapshot!(course.printed(course.run("push out").success()), @r"
    Lab 1, on SITE, out of 20:
      • Draft Élève (11): 16
      • Evening Élève (10): 16
      • Extension Élève (8): 16
      • Late Élève (7): 12.8
      • Ontime Élève (6): 16
      • Override Élève (9): 16
      • Reopened Élève (13): 16
    Nothing was sent. To send without being asked, add --yes.
    ");
    assert_eq!(course.saves(), [0; 0]);
    course
        .push()
        .success()
        .stdout(contains("Sent and read back: 7."));
    assert_eq!(course.moodle.site().grades(), SOLO);
    let late = course.moodle.site().saved[&7].clone();
    assert!(late.comment.contains("2 days late") && late.page.contains("Late Élève"));
    for entry in walkdir::WalkDir::new(course.desk.path("..")) {
        let content = std::fs::read(entry.unwrap().path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&content).contains(TOKEN));
    }
}

#[test]
fn only_what_changed_is_fetched_or_sent_again() {
    let course = Course::graded("solo");
    course.push().success();
    course.saves();
    course.moodle.site().downloads = 0;
    course.pull_and_grade();
    course
        .run("push out --yes --lang fr")
        .success()
        .stdout(contains("Déjà dans Moodle : 7."));
    assert_eq!(
        (course.saves(), course.moodle.site().downloads),
        (vec![], 0)
    );

    let mut site = course.moodle.site();
    let files = &mut site.submission(6)["plugins"][0]["fileareas"][0]["files"];
    files.as_array_mut().unwrap().pop();
    files[0]["timemodified"] = json!(1_798_695_999);
    site.files.insert("53/one.c", Some(TWO.to_vec()));
    drop(site);
    course.desk.write(
        "out/overrides.csv",
        "student,mark,comment\n8,,See me <soon>.\n",
    );
    course.pull_and_grade();
    assert!(!course.desk.path("class/Ontime Élève (6)/src").exists());
    course
        .push()
        .success()
        .stdout(contains("(6): 16 → 0"))
        .stdout(contains("(8): still 16"));
    assert_eq!(
        (course.saves(), course.moodle.site().downloads),
        (vec![6, 8], 1)
    );
    assert!(
        course.moodle.site().saved[&8]
            .comment
            .contains("See me &lt;soon&gt;.")
    );
}

#[test]
fn each_member_of_a_team_gets_its_mark_or_their_own() {
    let course = Course::new("team");
    course.pull().success();
    grade(&course.desk, "class")
        .success()
        .stdout(contains("by hand").not())
        .stdout(contains("worksheet").not());
    let expected = [
        "team-0|Default group|8",
        "team-8|L'équipe_\"B\"|7.2",
        "team-7|R&D|8",
        "team-5|TP 1.2|8",
        "team-6|TP 2.1|8",
    ];
    assert_eq!(marks(&course.desk), expected);
    course
        .desk
        .write("out/overrides.csv", "student,mark\nLate Élève,5\n");
    course.push().success();
    let grades = [
        (6, 16.0),
        (7, 10.0),
        (8, 16.0),
        (9, 16.0),
        (10, 16.0),
        (11, 14.4),
        (12, 14.4),
        (13, 16.0),
    ];
    assert_eq!(course.moodle.site().grades(), grades);
}

#[test]
fn nothing_is_sent_over_a_review_a_new_hand_in_or_a_colleague_s_work() {
    let course = Course::new("solo");
    course.moodle.site().files.insert("55/one.c", None);
    course.moodle.site().mark(10, 9.0, "");
    course
        .pull()
        .code(1)
        .stdout(contains("will need a review: Extension Élève (8)"));
    grade(&course.desk, "class").success();
    let mut site = course.moodle.site();
    site.submission(7)["timemodified"] = json!(1_798_000_000);
    site.mark(9, 19.0, "");
    site.mark(10, 9.0, "A word of my own.");
    site.locked.insert(11);
    drop(site);
    let printed = course.printed(course.push().code(1));
    insta::assert_snapshot!(printed.split_once("\n\n").unwrap().1, @r"
    Not sent, since they await review: Extension Élève (8)
    Not sent, since the hand-in or its due date has changed on Moodle. Pull and grade again: Late Élève (7)
    Not sent, since the mark or its feedback has changed on Moodle. To replace it all the same, pull and grade again: Evening Élève (10), Override Élève (9)
    Sent and read back: 2.
    Moodle took the comment and dropped the grade, which may be locked or overridden in its gradebook: Draft Élève (11)
    ");
    assert_eq!(course.saves(), [6, 11, 13]);

    course.moodle.site().mark(6, 20.0, "On appeal.");
    course.moodle.site().files.clear();
    course.moodle.site().locked.clear();
    course.pull_and_grade();
    course
        .push()
        .success()
        .stdout(contains("changed on Moodle afterwards: Ontime"));
    assert_eq!(course.saves(), [7, 8, 9, 10, 11]);
}

/// Ontime and Late have no attempt of their own, so Moodle's list of grades leaves them out.
fn team_with_unlisted_members() -> Course {
    let course = Course::new("team");
    course.moodle.site().submissions["assignments"][0]["submissions"]
        .as_array_mut()
        .unwrap()
        .retain(|one| one["userid"] != 6 && one["userid"] != 7);
    course.pull_and_grade();
    course
}

#[test]
fn a_member_whom_the_list_of_grades_leaves_out_is_read_alone() {
    let course = team_with_unlisted_members();
    course.moodle.site().mark(7, 3.0, "Did nothing.");
    for outcome in ["Sent and read back: 7.", "Already on Moodle: 7."] {
        course
            .push()
            .code(1)
            .stdout(contains(outcome))
            .stdout(contains("grade again: Late Élève (7)\n"));
    }
    assert_eq!(course.saves(), [6, 8, 9, 10, 11, 12, 13]);
}

#[test]
fn nothing_is_sent_over_what_a_marking_workflow_hides() {
    let course = team_with_unlisted_members();
    course.moodle.site().has_workflow = true;
    course.moodle.site().mark(8, -1.0, "To discuss.");
    course
        .push()
        .code(1)
        .stdout(contains("on Moodle: Late Élève (7), Ontime Élève (6)\n"));
    assert_eq!(course.saves(), [9, 10, 11, 12, 13]);
}

#[test]
fn a_later_extension_or_file_holds_a_mark_back_and_earlier_feedback_is_named() {
    let course = Course::new("solo");
    course.moodle.site().mark(6, -1.0, "Come and see me.");
    course.pull_and_grade();
    let mut site = course.moodle.site();
    site.flags["assignments"][0]["userflags"]
        .as_array_mut()
        .unwrap()
        .push(json!({"userid": 7, "extensionduedate": 1_799_000_000}));
    site.mark(10, -1.0, "");
    site.saved.get_mut(&10).unwrap().attached = Some("notes.pdf");
    drop(site);
    course
        .push()
        .code(1)
        .stdout(contains("may have on Moodle: Ontime Élève (6)\n"));
    assert_eq!(course.saves(), [6, 8, 9, 11, 13]);
    course.pull_and_grade();
    course
        .push()
        .success()
        .stdout(contains("Late Élève (7): 16\n"))
        .stdout(contains("may have on Moodle: Evening Élève (10)\n"));
}

#[test]
fn an_override_after_the_pull_holds_a_late_mark_back() {
    let course = Course::graded("solo");
    course.moodle.site().overridden.insert(7);
    course
        .push()
        .code(1)
        .stdout(contains("Pull and grade again: Late Élève (7)"));
    assert!(!course.saves().contains(&7));
    course.pull_and_grade();
    course
        .push()
        .success()
        .stdout(contains("Late Élève (7): 16\n"));
}

#[test]
fn one_members_extension_holds_the_whole_team_back() {
    let course = Course::graded("team");
    let flags = json!([{"userid": 11, "extensionduedate": 1_799_000_000}]);
    course.moodle.site().flags["assignments"] = json!([{"assignmentid": 1, "userflags": flags}]);
    course.push().code(1);
    assert_eq!(course.saves(), [6, 7, 8, 9, 10, 13]);
}

#[test]
fn a_push_that_is_cut_off_anywhere_notifies_each_student_once() {
    let course = Course::graded("solo");
    // Nine requests make the plan, and seven check it. Each student then takes an upload, a save and a reading.
    for request in [3, 16, 17, 18, 17, 21] {
        course.moodle.site().cut_in = Some(request);
        course.push().code(3).stderr(contains("Run this again"));
    }
    course.push().success();
    assert_eq!(course.moodle.site().grades(), SOLO);
    assert_eq!(course.saves(), SOLO.map(|(user, _)| user));
}

#[test]
fn a_pull_that_is_cut_off_is_never_graded_and_resumes() {
    let course = Course::new("solo");
    course.moodle.site().cut_in = Some(8);
    course.pull().code(3);
    grade(&course.desk, "class")
        .code(2)
        .stderr(contains("was cut off"));
    course
        .moodle
        .site()
        .files
        .insert("56/one.c", Some(Vec::new()));
    course
        .pull()
        .code(2)
        .stderr(contains("does not accept this token"));
    course.moodle.site().files.clear();
    course.pull().success();
    assert_eq!(course.moodle.site().downloads, 8 + 1);
}

#[test]
fn online_text_is_graded_and_a_file_s_name_stays_in_its_folder() {
    let course = Course::new("solo");
    let mut site = course.moodle.site();
    let text = "<p>#include &lt;stdio.h&gt;</p><p>int main(void) { puts(\"one\"); }</p>";
    site.submission(7)["plugins"] =
        json!([{"type": "onlinetext", "editorfields": [{"text": text}]}]);
    site.submission(8)["plugins"][0]["fileareas"][0]["files"][0]["filepath"] = json!("/../../");
    drop(site);
    course.desk.write(
        "spec/assignment.yaml",
        SPEC.split("  - id: two").next().unwrap(),
    );
    course.pull().code(1);
    grade(&course.desk, "class").success();
    assert_eq!(
        marks(&course.desk)[2..4],
        ["8|Extension Élève|?", "7|Late Élève|8"]
    );
    assert!(!course.desk.path("one.c").exists());
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let course = Course::new("solo");
    let (address, desk) = (course.moodle.address(), &course.desk);
    let pull = || desk.bareme(&format!("pull {address} --out class"));
    pull()
        .env_remove("MOODLE_TOKEN")
        .assert()
        .code(2)
        .stderr(contains("set MOODLE_TOKEN"));
    pull()
        .env("MOODLE_TOKEN", "stale")
        .assert()
        .code(2)
        .stderr(contains("does not accept this token"));
    course
        .run(&format!("pull {address}999 --out class"))
        .code(2)
        .stderr(contains("has no assignment"));
    course
        .run(&format!("pull {address} --out spec"))
        .code(2)
        .stderr(contains("did not write"));
    course.moodle.site().redirects = true;
    course.pull().code(2).stderr(contains("redirects"));
    course.moodle.site().redirects = false;
    let as_student = include_str!("../../../moodle/rest/error-student-submissions.json");
    course.moodle.site().submissions = serde_json::from_str(as_student).unwrap();
    course
        .pull()
        .code(2)
        .stderr(contains("does not let this account"));
    assert!(!desk.path("class").exists());
}

#[test]
fn a_download_and_a_pull_never_share_a_folder_of_results() {
    let course = Course::graded("solo");
    course
        .desk
        .write("zip/Other One_6_assignsubmission_file/one.c", ONE);
    grade(&course.desk, "zip")
        .code(2)
        .stderr(contains("numbers its students differently"));
    course.run("grade spec zip --out other").success();
    course.run("grade spec class --out other").code(2);
    course
        .run("push other")
        .code(2)
        .stderr(contains("upload worksheet.csv"));
}

#[test]
fn on_a_terminal_it_asks_for_the_login_and_before_sending() {
    let course = Course::graded("solo");
    for (answer, count) in [("", 0), ("y", 7)] {
        let mut command = course.desk.command(BAREME);
        command.args(["push", "out"]).env_remove("MOODLE_TOKEN");
        let mut terminal = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
        for (prompt, typed) in [
            ("user name", "ten"),
            ("Password:", "sésame & co"),
            ("[y/N]", answer),
        ] {
            assert!(!terminal.exp_string(prompt).unwrap().contains("& co"));
            terminal.send_line(typed).unwrap();
        }
        terminal.exp_eof().unwrap();
        assert_eq!(course.saves().len(), count);
    }
}
