//! `bareme review` over HTTP: its guards, and what it saves. `tests/browser` drives its pages.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use regex::Regex;

use super::fixtures::*;
use crate::support::{BAREME, Desk};

/// Dropping it kills it, as `kill -9` does.
struct Review {
    child: Child,
    host: String,
    token: String,
}

impl Review {
    fn start(desk: &Desk, folder: &str, marker: &str) -> Self {
        let mut command = desk.command(BAREME);
        command.args([
            "review",
            folder,
            "--port",
            "0",
            "--no-open",
            "--marker",
            marker,
        ]);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        let form = Regex::new(r"^http://(127\.0\.0\.1:\d+)/\?token=(\w{32})\n$").unwrap();
        let (_, [host, token]) = form.captures(&line).unwrap().extract();
        Self {
            child,
            host: host.into(),
            token: token.into(),
        }
    }

    /// The status and the whole answer.
    fn send(&self, request: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let request = request.replacen("\r\n", "\r\nConnection: close\r\n", 1);
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let answer = String::from_utf8_lossy(&answer).into_owned();
        (answer[9..12].parse().unwrap(), answer)
    }

    fn get(&self, path: &str) -> String {
        let Self { host, token, .. } = self;
        let joint = if path.contains('?') { '&' } else { '?' };
        let (status, page) = self.send(&format!(
            "GET {path}{joint}token={token} HTTP/1.1\r\nHost: {host}\r\n\r\n"
        ));
        assert_eq!(status, 200, "{page}");
        page
    }

    fn post(&self, form: &str) -> (u16, String) {
        let (Self { host, token, .. }, length) = (self, form.len());
        self.send(&format!(
            "POST /decide?token={token} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n\
            Content-Length: {length}\r\n\r\n{form}"
        ))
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

impl Drop for Review {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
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
    let Review { host, token, .. } = &review;
    let status = |start: &str, headers: &str| {
        review
            .send(&format!("{start} HTTP/1.1\r\n{headers}\r\n\r\n"))
            .0
    };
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
    let page = review.get("/");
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
    review.get("/grades.csv");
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
