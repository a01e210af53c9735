//! `bareme serve` over HTTP. `tests/browser` drives its page.

use std::io::Write;

use predicates::str::contains;
use serde_json::Value;

use crate::support::{BAREME, Desk, edited, reference};
use crate::web::{Answer, Server};

const SPEC: &str = r#"
version: 1
id: lab
starter: starter
reference: reference
archive: {name: "{{name}}_LAB.zip", folder: LAB}
exercises:
  - id: double
    points: 4
    language: c
    source: double.c
    scenarios:
      - {id: small, dialogue: "[[2]]\n4\n"}
      - {id: secret, dialogue: "[[1234]]\n2468\n", hidden: true}
  - {id: other, points: 1, language: c, source: other.c, scenarios: [{id: says, dialogue: "hi\n"}]}
"#;
const DOUBLE: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";

fn lab() -> Desk {
    let desk = Desk::new();
    desk.write("spec/assignment.yaml", SPEC)
        .write(
            "spec/reference/double.c",
            format!("/* THE REFERENCE */\n{DOUBLE}"),
        )
        .write("spec/starter/double.c", "/* Yours to write. */\n");
    desk
}

fn serve(desk: &Desk, words: &str) -> Server {
    Server::start(desk.command(BAREME).arg("serve").args(words.split(' ')))
}

/// Each part is a field's name, a file's name or nothing, and its content.
fn upload(server: &Server, path: &str, parts: &[(&str, &str, &[u8])]) -> Answer {
    let mut body = Vec::new();
    for (field, file, content) in parts {
        write!(
            body,
            "--EDGE\r\nContent-Disposition: form-data; name=\"{field}\""
        )
        .unwrap();
        if !file.is_empty() {
            write!(body, "; filename=\"{file}\"").unwrap();
        }
        body.extend([b"\r\n\r\n", *content, b"\r\n"].concat());
    }
    body.extend(b"--EDGE--\r\n");
    server.post(path, "multipart/form-data; boundary=EDGE", &body)
}

#[track_caller]
fn report(server: &Server, id: &str, parts: &[(&str, &str, &[u8])]) -> Value {
    let answer = upload(server, &format!("/check/{id}?format=json"), parts);
    assert_eq!(answer.status, 200, "{}", answer.text());
    serde_json::from_slice(&answer.body).unwrap()
}

fn names_in(zip: Vec<u8>) -> Vec<String> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(zip)).unwrap();
    (0..zip.len())
        .map(|at| zip.by_index(at).unwrap().name().unwrap().into_owned())
        .collect()
}

#[test]
fn it_answers_with_what_check_prints() {
    let desk = Desk::new();
    let wrong = edited(&reference("cm1/exo3.c"), "voyelle", "voyele");
    desk.write("work/exo1.c", reference("cm1/exo1.c"))
        .write("work/sub/exo3.c", &wrong);
    let right = reference("cm1/exo1.c");
    let parts = [
        ("work", "exo1.c", right.as_bytes()),
        ("work", "sub/exo3.c", wrong.as_bytes()),
    ];
    assert_eq!(
        report(&serve(&desk, "cm1 devine"), "cm1", &parts),
        desk.check("cm1 work").json
    );
}

#[test]
fn hidden_checks_are_not_run_and_no_work_is_kept() {
    let desk = lab();
    let server = serve(&desk, "spec");
    // It would not survive the hidden check.
    let source = edited(DOUBLE, "2 * n", "n > 9 ? *(volatile int *) 0 : 2 * n") + "/* UNIQUE */";
    let result = report(&server, "lab", &[("work", "double.c", source.as_bytes())]);
    assert_eq!(result["exercises"][0]["status"], "passed");
    assert!(!result.to_string().contains("hidden") && !result.to_string().contains("secret"));

    let stealing = format!("#include {:?}\n", desk.path("spec/reference/double.c"));
    let result = report(&server, "lab", &[("work", "double.c", stealing.as_bytes())]);
    assert_eq!(result["score"], 0);
    assert!(!result.to_string().contains("THE REFERENCE"));

    for entry in walkdir::WalkDir::new(desk.path("..")) {
        let path = entry.unwrap().into_path();
        let content = std::fs::read(&path).unwrap_or_default();
        assert!(
            !String::from_utf8_lossy(&content).contains("UNIQUE"),
            "{path:?}"
        );
        assert!(!path.ends_with("bareme/results"), "{path:?}");
    }
}

#[test]
fn a_slip_is_traced_to_its_line_and_its_fix_is_not_given() {
    let desk = lab();
    let mut command = desk.command(BAREME);
    let server = Server::start(command.args(["serve", "spec"]).env_remove("BAREME_DISABLE"));
    let slip = edited(DOUBLE, "2 * n", "3 * n");
    let result = report(&server, "lab", &[("work", "double.c", slip.as_bytes())]);
    let findings = result["exercises"][0]["findings"].as_array().unwrap();
    let repair = findings.iter().find(|one| one["code"] == "repair").unwrap();
    assert_eq!(repair["line"], 2);
    assert!(repair["args"]["edits"].is_null());
}

#[test]
fn one_exercise_can_be_checked_and_a_form_gets_a_page() {
    let desk = lab();
    let server = serve(&desk, "spec");
    let parts = [("work", "double.c", DOUBLE.as_bytes())];
    let page = upload(&server, "/check/lab?lang=fr&exercise=double", &parts).text();
    assert!(page.contains("2 / 2") && page.contains("lang=\"fr\""));
}

#[test]
fn the_page_gives_no_mark_that_its_archive_would_not_earn() {
    let desk = lab();
    let server = serve(&desk, "spec");
    let answer = |name, content: &[u8]| -> Value {
        let path = "/check/lab?view=workspace&exercise=double";
        serde_json::from_slice(&upload(&server, path, &[("work", name, content)]).body).unwrap()
    };
    assert_eq!(answer("double.c", DOUBLE.as_bytes())["isSuccess"], true);
    // `check` would take the first under any name, and send the others to a teacher.
    for refused in [
        answer("main.c", DOUBLE.as_bytes()),
        answer("work.rar", b"Rar!"),
        answer("double.c", &[b' '; 2 << 20]),
    ] {
        let view = &refused["views"]["en"];
        assert_eq!(refused["isSuccess"], false);
        assert_eq!([&view["points"], &view["report"]], ["0 / 2", ""]);
    }
}

#[test]
fn no_program_stays_loaded_after_a_check_or_a_run() {
    let desk = Desk::new();
    let mut command = desk.command(BAREME);
    let server = Server::start(
        command
            .args(["serve", "devine"])
            .env_remove("BAREME_DISABLE"),
    );
    let children = || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", server.id())).unwrap();
        let lists =
            threads.flat_map(|one| std::fs::read_to_string(one.unwrap().path().join("children")));
        lists
            .map(|list| list.split_whitespace().count())
            .sum::<usize>()
    };
    let before = children();
    let slip = edited(&reference("devine/devine.c"), "C'est gagne", "C'est gagn");
    let work = ("work", "devine.c", slip.as_bytes());
    assert_eq!(report(&server, "devine", &[work])["status"], "failed");
    let game = br#"{"exercise": "jeu", "seed": "1", "rand": [499], "inputs": [{"line": "1"}]}"#;
    let played = upload(&server, "/run/devine", &[work, ("game", "", game)]).text();
    assert!(played.contains("Il te reste 9") && played.contains("\"isWaiting\":true"));
    assert_eq!(children(), before);
}

#[test]
fn the_statement_is_on_the_page_and_in_the_students_pack() {
    let desk = lab();
    let spec = |statement: &str| {
        desk.write(
            "spec/assignment.yaml",
            format!("{SPEC}statement: {statement}\n"),
        )
    };
    spec("absent.md");
    desk.bareme("export student spec --out pack")
        .assert()
        .code(2)
        .stderr(contains("absent.md"));
    spec("{fr: ../fr/index.md, en: ../en/index.md}")
        .write("fr/index.md", "\u{feff}# Doubler\r\n")
        .write("en/index.md", "# Double <b>\n");
    desk.bareme("export student spec --out pack")
        .assert()
        .success();
    assert_eq!(
        std::fs::read(desk.path("pack/fr.index.md")).unwrap(),
        b"# Doubler\n"
    );
    let server = serve(&desk, "pack/.bareme");
    assert!(server.get("/?lang=fr").text().contains("<h2>Doubler</h2>"));
    assert!(
        server
            .get("/?lang=en")
            .text()
            .contains("<h2>Double &lt;b&gt;</h2>")
    );
}

#[test]
fn the_starter_code_and_the_archive_to_hand_in_are_downloads() {
    let desk = lab();
    let server = serve(&desk, "spec");
    assert_eq!(names_in(server.get("/starter/lab").body), ["double.c"]);
    let work = ("work", "tp/double.c", DOUBLE.as_bytes());
    let packed = upload(
        &server,
        "/pack/lab",
        &[work, ("name", "", "Zoé \"Test\"".as_bytes())],
    );
    assert!(
        packed
            .head
            .contains("filename*=UTF-8''Zo%C3%A9-%22Test%22_LAB.zip"),
        "{}",
        packed.head
    );
    // Sent back, the archive is both checked and packed as its files are.
    let again = ("work", "mine.zip", &packed.body[..]);
    assert_eq!(report(&server, "lab", &[again])["score"], 2);
    assert_eq!(
        names_in(upload(&server, "/pack/lab", &[again, ("name", "", b"Z")]).body),
        ["LAB/tp/double.c"]
    );
    let nameless = upload(&server, "/pack/lab", &[work]);
    assert!(nameless.status == 400 && nameless.text().contains("your name"));
}

#[test]
fn what_is_wrong_or_too_much_is_refused_with_its_reason() {
    let desk = lab();
    let server = serve(&desk, "spec");
    let refusal = |answer: Answer| (answer.status, answer.text());
    let work = [("work", "notes.txt", &b"notes"[..])];
    let (own, token) = (format!("Host: {}", server.host), &server.token);
    let large = format!("{own}\r\nContent-Length: 9000000");
    for (status, words, answer) in [
        (403, "token", server.send("POST /check/lab", &own, b"")),
        (
            413,
            "8 MiB",
            server.send(&format!("POST /check/lab?token={token}"), &large, b""),
        ),
        (404, "no such page", upload(&server, "/check/absent", &work)),
        (
            400,
            "multipart",
            server.post("/check/lab?format=json", "text/plain", b"code"),
        ),
        (
            400,
            "No file",
            upload(&server, "/check/lab?format=json", &[]),
        ),
        (
            400,
            "“pdf”",
            upload(&server, "/check/lab?format=pdf", &work),
        ),
    ] {
        let (found, text) = refusal(answer);
        assert!(found == status && text.contains(words), "{found} {text}");
    }
    let ask = |browser: &str| {
        upload(
            &server,
            &format!("/check/lab?format=json&browser={browser}"),
            &work,
        )
    };
    // The limit is 12 a minute, and a loaded machine may take longer than that over 13.
    let refused = (0..200)
        .map(|_| ask("a"))
        .find(|answer| answer.status != 200)
        .unwrap();
    assert!(refused.status == 429 && refused.head.contains("retry-after"));
    assert_eq!(ask("b").status, 200);
}

#[test]
fn an_upload_that_stalls_holds_nobody_up() {
    let desk = lab();
    let server = serve(&desk, "spec");
    let stall = |_| {
        let (mut stream, Server { host, token, .. }) = (server.connect(), &server);
        write!(
            stream,
            "POST /check/lab?token={token} HTTP/1.1\r\nHost: {host}\r\nContent-Length: 99\r\n\r\n-"
        )
        .unwrap();
        stream
    };
    let stalled: Vec<_> = (0..20).map(stall).collect();
    assert_eq!(
        report(&server, "lab", &[("work", "double.c", DOUBLE.as_bytes())])["score"],
        2
    );
    for stream in stalled {
        stream.set_nonblocking(true).unwrap();
        assert!(
            stream.peek(&mut [0]).is_err(),
            "it was answered only after they timed out"
        );
    }
}

#[test]
fn a_proxy_s_name_and_a_lasting_token_can_be_given() {
    let desk = lab();
    let mut command = desk.command(BAREME);
    command.args(["serve", "spec", "--host", "check.example.org"]);
    let server = Server::start(command.env("BAREME_TOKEN", "the-class-of-2026"));
    let status = |headers| {
        server
            .send("GET /?token=the-class-of-2026", headers, b"")
            .status
    };
    assert_eq!(
        status("Host: check.example.org\r\nOrigin: https://check.example.org"),
        200
    );
    assert_eq!(
        status("Host: check.example.org\r\nOrigin: https://example.org"),
        403
    );
    assert_eq!(status("Host: example.org"), 403);
    let short = desk
        .bareme("serve spec --port 0")
        .env("BAREME_TOKEN", "abc")
        .assert();
    short.code(2).stderr(contains("16"));
}

#[test]
fn other_machines_are_let_in_only_with_the_full_sandbox() {
    let desk = lab();
    // The address is one kept for documentation, which no machine has.
    for words in ["--listen 192.0.2.1", "--host check.example.org"] {
        let mut command = desk.bareme(&format!("serve spec --port 0 {words}"));
        command
            .env("BAREME_DISABLE", "landlock")
            .timeout(std::time::Duration::from_secs(60));
        command
            .assert()
            .code(3)
            .stderr(contains("cannot fully confine"));
    }
}
