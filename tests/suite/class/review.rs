//! `bareme review` over HTTP: its guards, and what it saves. `tests/browser` drives its pages.

use std::fs::Permissions;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;

use regex::Regex;

use super::fixtures::*;
use crate::support::{BAREME, Desk};
use crate::web::Server;

struct Review(Server);

impl Review {
    fn start(desk: &Desk, folder: &str, marker: &str) -> Self {
        let words = ["review", folder, "--no-open", "--marker", marker];
        Self(Server::start(desk.command(BAREME).args(words)))
    }

    #[track_caller]
    fn get(&self, path: &str) -> String {
        self.0.get(path).text()
    }

    fn post(&self, form: &str) -> (u16, String) {
        let answer = self.0.post(
            "/decide",
            "application/x-www-form-urlencoded",
            form.as_bytes(),
        );
        (answer.status, answer.text())
    }

    fn key(&self, name: &str) -> String {
        let link = Regex::new(&format!(r#"student=(\w+)">{name}<"#)).unwrap();
        link.captures(&self.get("/")).unwrap()[1].to_owned()
    }

    #[track_caller]
    fn decide(&self, name: &str, form: &str) {
        let (status, answer) = self.post(&format!("student={}&{form}", self.key(name)));
        assert_eq!(status, 204, "{answer}");
    }

    fn page_of(&self, name: &str) -> String {
        self.get(&format!("/student?student={}", self.key(name)))
    }
}

fn graded() -> Desk {
    let desk = desk_with_class();
    grade(&desk, "class.zip").success();
    desk
}

#[test]
fn it_needs_its_token_and_refuses_other_sites() {
    let desk = graded();
    let review = Review::start(&desk, "out", "me");
    let server @ Server { host, token, .. } = &review.0;
    let status = |start: &str, headers: &str| server.send(start, headers, b"").status;
    let (own, home) = (format!("Host: {host}"), format!("GET /?token={token}"));
    assert_eq!(status(&home, &own), 200);
    for start in [
        "GET /",
        "GET /?token=",
        "GET /grades.csv?token=0",
        "POST /decide",
    ] {
        assert_eq!(status(start, &own), 403, "{start}");
    }
    for headers in [
        "Host: example.com".to_owned(),
        "Host: localhost.example.com:80".to_owned(),
        format!("{own}\r\nOrigin: http://example.com"),
        format!("{own}\r\nOrigin: http://127.0.0.1:1"),
        format!("{own}\r\nOrigin: null"),
    ] {
        assert_eq!(status(&home, &headers), 403, "{headers}");
    }
    assert_eq!(
        status(&format!("GET /../results.json?token={token}"), &own),
        404
    );
    let large = format!("{own}\r\nContent-Length: 2000000");
    assert_eq!(status(&format!("POST /decide?token={token}"), &large), 413);
    let page = server.get("/").head;
    assert!(
        page.contains("content-security-policy: default-src 'none'") && !page.contains("unsafe-")
    );
}

#[test]
fn a_decision_survives_a_kill_and_a_regrade_and_can_be_undone() {
    let desk = graded();
    let review = Review::start(&desk, "out", "me");
    review.decide("Test Beta", "do=mark&exercise=two&mark=1");
    review.decide("Test Beta", "do=mark&exercise=two&mark=1,5");
    let refused = review.post(&format!(
        "student={}&do=mark&exercise=two&mark=3",
        review.key("Test Beta")
    ));
    assert!(refused.0 == 400 && refused.1.contains("from 0 to 2"));
    drop(review);
    grade(&desk, "class.zip").success();
    assert_eq!(marks(&desk)[1], "12|Test Beta|9.5");
    let before = desk.read("out/decisions/me.jsonl");

    let review = Review::start(&desk, "out", "me");
    assert_eq!(review.post("do=undo").0, 204);
    assert!(review.get("/grades.csv").contains("\"Test Beta\",8,1,9,"));
    assert!(desk.read("out/decisions/me.jsonl").starts_with(&before));
    review.get("/feedback.zip");
    drop(review);
    desk.bareme("merge out --out again").assert().success();
    assert_eq!(desk.read("again/grades.csv"), desk.read("out/grades.csv"));
}

#[test]
fn markers_merge_by_copying_files_and_see_where_they_disagree() {
    let desk = graded();
    desk.bareme("merge out --out theirs").assert().success();
    let (mine, theirs) = (
        Review::start(&desk, "out", "Alpha"),
        Review::start(&desk, "theirs", "Beta"),
    );
    mine.decide("Test Gamma", "do=mark&mark=4");
    theirs.decide("Test Gamma", "do=mark&mark=6");
    theirs.decide("Test Beta", "do=mark&mark=-1");
    desk.write(
        "out/decisions/beta.jsonl",
        desk.read("theirs/decisions/beta.jsonl"),
    );
    assert!(mine.get("/").contains("Two markers disagree"));
    let page = mine.page_of("Test Gamma");
    assert!(page.contains("Alpha decided: 4"));
    let keep = Regex::new(r#"Beta decided: 6 <button [^>]*data-id="([^"]+)""#).unwrap();
    mine.decide(
        "Test Gamma",
        &format!("do=keep&id={}", &keep.captures(&page).unwrap()[1]),
    );
    mine.get("/feedback.zip");
    assert_eq!(marks(&desk)[1..], ["12|Test Beta|7", "13|Test Gamma|6"]);
}

#[test]
fn a_resubmission_reopens_a_decision_while_the_desk_is_open() {
    let desk = desk();
    grade(desk.write("class/a/one.c", TWO), "class").success();
    let review = Review::start(&desk, "out", "me");
    review.decide("a", "do=mark&exercise=one&mark=2");
    review.get("/feedback.zip");
    grade(desk.write("class/a/one.c", ONE), "class").success();
    assert_eq!(marks(&desk), ["a|a|?"]);
    assert!(
        review
            .page_of("a")
            .contains("On earlier work, me decided: one · 2")
    );
}

#[test]
fn the_desk_takes_over_from_an_overrides_file_and_keeps_the_class_s_language() {
    let desk = desk_with_class();
    desk.write("mine.csv", "student,mark\n12,3\n13,4\n");
    grade(&desk, "class.zip --overrides mine.csv --lang fr").success();
    let review = Review::start(&desk, "out", "me");
    review.decide("Test Beta", "do=mark&mark=5");
    assert!(review.get("/grades.csv").contains("\"Identifiant\";"));
    review.get("/feedback.zip");
    drop(review);
    let expected = ["12|Test Beta|5", "13|Test Gamma|4"];
    assert_eq!(marks(&desk)[1..], expected);
    grade(&desk, "class.zip --overrides mine.csv").success();
    assert_eq!(marks(&desk)[1..], expected);
}

#[test]
fn a_damaged_file_of_decisions_is_named_with_its_line() {
    let desk = graded();
    desk.write("out/decisions/me.jsonl", "\n<<<<<<< HEAD\n");
    let refused = desk.bareme("review out --no-open").assert().code(2);
    refused.stderr(predicates::str::contains(
        "me.jsonl:2: this line is not a decision",
    ));
}

#[test]
fn the_browser_is_started_on_an_address_that_works_once_and_holds_no_token() {
    let desk = graded();
    desk.write("bin/wslview", "#!/bin/sh\necho \"$1\" > \"$0.fifo\"\n");
    let (opener, fifo) = (desk.path("bin/wslview"), desk.path("bin/wslview.fifo"));
    std::fs::set_permissions(opener, Permissions::from_mode(0o755)).unwrap();
    assert!(
        desk.command("mkfifo")
            .arg(&fifo)
            .status()
            .unwrap()
            .success()
    );
    let mut command = desk.command(BAREME);
    let server = Server::start(
        command
            .args(["review", "out"])
            .env("PATH", desk.path("bin")),
    );
    let address = std::fs::read_to_string(fifo).unwrap();
    assert!(!address.contains(&server.token));
    let (host, path) = address
        .trim()
        .trim_start_matches("http://")
        .split_once('/')
        .unwrap();
    let open = || {
        let mut stream = std::net::TcpStream::connect(host).unwrap();
        write!(
            stream,
            "GET /{path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        std::io::read_to_string(stream).unwrap()
    };
    assert!(open().contains(&format!(
        "location: http://{}/?token={}",
        server.host, server.token
    )));
    assert!(!open().contains(&server.token));
}
