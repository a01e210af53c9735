//! A Moodle on loopback, made of a real one's replies. Like it, it answers errors with status 200, and
//! drops a grade in silence while it keeps the comment.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use crate::class::fixtures::ONE;
use crate::support::repository;

pub const TOKEN: &str = "0123456789abcdef0123456789abcdef";

#[derive(Clone, Default)]
pub struct Saved {
    pub grade: f64,
    pub comment: String,
    pub page: String,
    /// The name of a feedback file that a teacher attached.
    pub attached: Option<&'static str>,
    pub time: u64,
}

#[derive(Default)]
pub struct Site {
    root: String,
    kind: &'static str,
    pub submissions: Value,
    pub flags: Value,
    /// A marking workflow has released nothing.
    pub has_workflow: bool,
    /// What a file holds, by the end of its address. Any other is right.
    pub files: BTreeMap<&'static str, Option<Vec<u8>>>,
    pub saved: BTreeMap<u64, Saved>,
    /// The users whose grade the gradebook has locked.
    pub locked: BTreeSet<u64>,
    /// Those who have been given the override of user 9.
    pub overridden: BTreeSet<u64>,
    /// The user of each save, in order.
    pub saves: Vec<u64>,
    pub downloads: usize,
    /// The request that is carried out and gets no reply, counting down.
    pub cut_in: Option<usize>,
    pub redirects: bool,
    uploads: Vec<String>,
    is_closed: bool,
}

pub struct StandIn(Arc<Mutex<Site>>);

impl StandIn {
    /// `kind` is `solo` or `team`.
    pub fn start(kind: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let root = format!("http://{}", listener.local_addr().unwrap());
        let mut site = Site {
            root,
            kind,
            ..Site::default()
        };
        site.submissions = site.own("submissions");
        site.flags = site.own("user-flags");
        let site = Arc::new(Mutex::new(site));
        let shared = site.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let mut site = shared.lock().unwrap();
                if site.is_closed {
                    break;
                }
                site.serve(stream);
            }
        });
        Self(site)
    }

    pub fn site(&self) -> MutexGuard<'_, Site> {
        self.0.lock().unwrap()
    }

    pub fn address(&self) -> String {
        let site = self.site();
        format!(
            "{}/mod/assign/view.php?id={}",
            site.root,
            site.own("course-module")["cm"]["id"]
        )
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        if let Ok(mut site) = self.0.lock() {
            site.is_closed = true;
            TcpStream::connect(site.root.trim_start_matches("http://")).ok();
        }
    }
}

impl Site {
    fn reply(&self, name: &str) -> Value {
        let text =
            std::fs::read_to_string(repository().join(format!("tests/moodle/rest/{name}.json")))
                .unwrap();
        let value: Value = serde_json::from_str(&text).unwrap();
        let text = value
            .to_string()
            .replace("https://moodle.example.org", &self.root);
        serde_json::from_str(&text.replace("TOKEN", TOKEN).replace("main.c", "one.c")).unwrap()
    }

    fn own(&self, name: &str) -> Value {
        self.reply(&format!("{}-{name}", self.kind))
    }

    pub fn submission(&mut self, user: u64) -> &mut Value {
        let all = self.submissions["assignments"][0]["submissions"]
            .as_array_mut()
            .unwrap();
        all.iter_mut().find(|one| one["userid"] == user).unwrap()
    }

    pub fn grades(&self) -> Vec<(u64, f64)> {
        self.saved
            .iter()
            .map(|(user, saved)| (*user, saved.grade))
            .collect()
    }

    /// As a teacher does on the site.
    pub fn mark(&mut self, user: u64, grade: f64, comment: &str) {
        let saved = self.saved.entry(user).or_default();
        (saved.grade, saved.comment, saved.time) = (grade, comment.to_owned(), saved.time + 1);
    }

    fn serve(&mut self, mut stream: TcpStream) {
        let mut reader = BufReader::new(&stream);
        let head: Vec<_> = reader
            .by_ref()
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty())
            .collect();
        assert!(
            !head.concat().contains(TOKEN),
            "a server logs addresses and headers"
        );
        let length = head.iter().find_map(|line| {
            line.to_lowercase()
                .strip_prefix("content-length: ")?
                .parse()
                .ok()
        });
        let mut body = vec![0; length.unwrap()];
        reader.read_exact(&mut body).unwrap();
        let (status, kind, content) = self.answer(head[0].split(' ').nth(1).unwrap(), &body);
        if self.cut_in == Some(0) {
            self.cut_in = None;
            return;
        }
        self.cut_in = self.cut_in.map(|count| count - 1);
        let (root, length) = (&self.root, content.len());
        let head = format!(
            "HTTP/1.1 {status} X\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\nLocation: {root}/moved\r\nConnection: close\r\n\r\n"
        );
        stream.write_all(&[head.as_bytes(), &content].concat()).ok();
    }

    fn answer(&mut self, path: &str, body: &[u8]) -> (u16, &'static str, Vec<u8>) {
        assert_ne!(path, "/moved");
        let form: BTreeMap<String, String> = form_urlencoded::parse(body).into_owned().collect();
        let text = String::from_utf8_lossy(body);
        let (mut status, has_token) =
            (if self.redirects { 307 } else { 200 }, text.contains(TOKEN));
        let reply = match path {
            "/login/token.php" if form["password"] == "sésame & co" => self.reply("token"),
            "/login/token.php" => self.reply("error-login"),
            "/webservice/rest/server.php" if has_token => self.call(&form),
            "/webservice/rest/server.php" => self.reply("error-bad-token"),
            "/webservice/upload.php" if has_token => {
                self.uploads.push(
                    text.split_once("filename=\"feedback.html\"")
                        .unwrap()
                        .1
                        .to_owned(),
                );
                let mut reply = self.reply("upload");
                reply[0]["itemid"] = self.uploads.len().into();
                reply
            }
            _ => match self.files.iter().find(|(end, _)| path.ends_with(*end)) {
                Some((_, None)) => {
                    status = 404;
                    self.reply("error-download-missing")
                }
                Some((_, Some(content))) if content.is_empty() => {
                    self.reply("error-download-bad-token")
                }
                own => {
                    let content = own.and_then(|(_, content)| content.clone());
                    self.downloads += 1;
                    return (200, "text/plain", content.unwrap_or(ONE.to_vec()));
                }
            },
        };
        (status, "application/json", reply.to_string().into_bytes())
    }

    fn call(&mut self, form: &BTreeMap<String, String>) -> Value {
        let user = form.get("userid").map_or(0, |user| user.parse().unwrap());
        match form["wsfunction"].trim_start_matches("mod_assign_") {
            "core_course_get_course_module" if form["cmid"] == "9999" => {
                self.reply("error-unknown-course-module")
            }
            "core_course_get_course_module" => self.own("course-module"),
            "get_assignments" => {
                let mut reply = self.reply("assignments");
                for one in reply["courses"][0]["assignments"].as_array_mut().unwrap() {
                    one["markingworkflow"] = u8::from(self.has_workflow).into();
                }
                reply
            }
            "list_participants" => self.own("participants"),
            "get_submissions" => self.submissions.clone(),
            "get_user_flags" => self.flags.clone(),
            "get_participant" if user == 9 || self.overridden.contains(&user) => {
                self.own("participant-override")
            }
            "get_participant" => self.reply("solo-participant-extension"),
            "get_submission_status" => {
                let mut status = self.reply("solo-submission-status-reopened");
                let mut feedback = status.as_object_mut().unwrap().remove("feedback").unwrap();
                if let Some(saved) = self.saved.get(&user)
                    && !self.has_workflow
                {
                    feedback["grade"] = grade_row((&user, saved));
                    feedback["plugins"][0]["editorfields"][0]["text"] = json!(saved.comment);
                    if let Some(name) = saved.attached {
                        feedback["plugins"][2]["fileareas"][0]["files"][0]["filename"] =
                            json!(name);
                    }
                    status["feedback"] = feedback;
                }
                status
            }
            "get_grades" if self.saved.is_empty() => self.reply("solo-grades-before"),
            "get_grades" => {
                // Moodle leaves out whoever has no attempt of their own.
                let attempts = self.submissions["assignments"][0]["submissions"]
                    .as_array()
                    .unwrap();
                let listed = self
                    .saved
                    .iter()
                    .filter(|(user, _)| attempts.iter().any(|one| one["userid"] == **user));
                json!({"assignments": [{"grades": Vec::from_iter(listed.map(grade_row))}], "warnings": []})
            }
            "save_grades" => self.save(form),
            other => panic!("{other}"),
        }
    }

    fn save(&mut self, form: &BTreeMap<String, String>) -> Value {
        let field = |name: &str| form.get(&format!("grades[0]{name}"));
        let Some(comment) = field("[plugindata][assignfeedbackcomments_editor][text]") else {
            return self.reply("error-save-without-comment");
        };
        assert_eq!(form["applytoall"], "0");
        let user = field("[userid]").unwrap().parse().unwrap();
        let mut grade = field("[grade]").unwrap().parse().unwrap();
        if self.locked.contains(&user) || grade > 20.0 {
            grade = self.saved.get(&user).map_or(-1.0, |saved| saved.grade);
        }
        self.mark(user, grade, comment);
        let upload: usize = field("[plugindata][files_filemanager]")
            .unwrap()
            .parse()
            .unwrap();
        self.saved.get_mut(&user).unwrap().page = self.uploads[upload - 1].clone();
        self.saves.push(user);
        Value::Null
    }
}

fn grade_row((user, saved): (&u64, &Saved)) -> Value {
    json!({"userid": user, "attemptnumber": 0, "timemodified": saved.time, "grade": format!("{:.5}", saved.grade)})
}
