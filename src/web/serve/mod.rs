//! `bareme serve`: the routes by which students check their work. Nothing that they send is kept.

mod page;
mod queue;
mod upload;

use std::path::Path;
use std::time::Instant;

use clap::ValueEnum;
use hyper::StatusCode;
use rayon::ThreadPool;

use super::Server;
use super::exchange::{Request, Response};
use crate::author::platform::full_marks;
use crate::author::{self, hand_in};
use crate::grade::submission::Submission;
use crate::grade::{Machine, Options, workers};
use crate::model::error::{Blame, Error, Result};
use crate::model::messages::{Lang, message, say};
use crate::model::outcome::Outcome;
use crate::report::html::Report;
use crate::report::{self, Context, Format, Host};
use crate::spec::Assignment;
use page::Page;
use queue::{Client, LIMITS, Queue, Refusal};
use upload::Upload;

pub const BODY_LIMIT: usize = 8 << 20;
/// More checks run at once than there are cores, so that endless programs slow the others and stop none.
const FEWEST_WORKERS: usize = 8;
const MOST_THREADS_A_CHECK: usize = 4;

pub struct Course {
    /// As students may have it: without hidden checks, and without a reference.
    assignment: Assignment,
    /// Its id, as it is written in a path.
    address: String,
    /// A zip.
    starter: Option<Vec<u8>>,
}

pub struct Service {
    machine: Machine,
    options: Options,
    courses: Vec<Course>,
    queue: Queue<ThreadPool>,
    cores: usize,
    lang: Lang,
    /// Told of the faults of the spec and of the machine, which students cannot mend.
    warn: fn(&str),
}

impl Service {
    pub fn new(
        machine: Machine,
        assignments: &[Assignment],
        options: Options,
        lang: Lang,
        warn: fn(&str),
    ) -> Result<Self> {
        let mut courses: Vec<Course> = Vec::new();
        for assignment in assignments {
            let encoded = form_urlencoded::byte_serialize(assignment.id.as_bytes());
            let address = encoded.collect::<String>().replace('+', "%20");
            if courses.iter().any(|course| course.address == address) {
                return Err(Error::call(message!("serve-same-id", id = assignment.id)));
            }
            let starter = author::starter(assignment)?;
            courses.push(Course {
                assignment: author::reopen(&author::student_pack(
                    &machine,
                    assignment,
                    options.seed,
                )?)?,
                address,
                starter: (!starter.is_empty())
                    .then(|| hand_in::archive(".zip", &starter))
                    .transpose()?,
            });
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pools = (0..FEWEST_WORKERS.max(2 * cores))
            .map(|_| workers(Some(cores.min(MOST_THREADS_A_CHECK))));
        Ok(Self {
            machine,
            options: Options {
                cache: false,
                ..options
            },
            courses,
            cores,
            queue: Queue::new(pools.collect::<Result<_>>()?, LIMITS),
            lang,
            warn,
        })
    }

    pub fn run(self, server: Server) -> Result<()> {
        server.run(move |request| self.route(&request))
    }

    fn route(&self, request: &Request) -> Response {
        if let Some(asset) = Response::asset(&request.path) {
            return asset;
        }
        let lang = self.language(request);
        let path = request.path.trim_start_matches('/');
        let (route, address) = path.split_once('/').unwrap_or((path, ""));
        let course = self.courses.iter().find(|course| course.address == address);
        let page = |course| Page::new(request, &self.courses, course, lang);
        match (request.is_post, route, course) {
            (false, "", _) => Response::page(
                page(self.courses.first().filter(|_| self.courses.len() == 1)).to_string(),
            ),
            (false, "check", Some(course)) => Response::page(page(Some(course)).to_string()),
            (
                false,
                "starter",
                Some(Course {
                    starter: Some(zip),
                    assignment,
                    ..
                }),
            ) => Response::download(&format!("{}.zip", assignment.id), zip.clone()),
            (false, "place", _) => Response::text(
                StatusCode::OK,
                match self.queue.place(&client(request)) {
                    Some(place) => say!(lang, "serve-place", place = place),
                    None => say!(lang, "serve-checking"),
                },
            ),
            (true, "check" | "pack", Some(course)) => {
                let answer = self.take(request, route, course, lang);
                // A browser gets its page back, with the reason in place of the report.
                if answer.status.is_success() || !request.query.get("format").is_empty() {
                    return answer;
                }
                let mut page = page(Some(course));
                page.refusal = Some(String::from_utf8_lossy(&answer.body).into_owned());
                let page = Response::page(page.to_string());
                Response {
                    content_type: page.content_type,
                    body: page.body,
                    ..answer
                }
            }
            _ => Response::text(StatusCode::NOT_FOUND, say!(lang, "web-no-page")),
        }
    }

    /// The one asked for, else the first of the browser's that we have, else the teacher's.
    fn language(&self, request: &Request) -> Lang {
        let accepted = request.header("accept-language").split(',');
        let mut wishes = [request.query.get("lang")].into_iter().chain(accepted);
        let known = wishes.find_map(|wish| Lang::from_str(wish.trim().get(..2)?, true).ok());
        known.unwrap_or(self.lang)
    }

    /// Archives are opened in turn too, since that can take as long as a check.
    fn take(&self, request: &Request, route: &str, course: &Course, lang: Lang) -> Response {
        let answer = Upload::read(request).and_then(|upload| {
            let turn = match self.queue.wait(client(request), Instant::now()) {
                Ok(turn) => turn,
                Err(refusal) => return Ok(refuse(refusal, lang)),
            };
            turn.worker().install(|| {
                let submission = upload.submission(&course.assignment)?;
                if route == "pack" {
                    pack(&course.assignment, &upload, &submission)
                } else {
                    self.check(request, course, &upload, &submission, lang)
                }
            })
        });
        answer.unwrap_or_else(|error| {
            if error.blame() == Blame::Call {
                return Response::text(StatusCode::BAD_REQUEST, error.say(lang));
            }
            (self.warn)(&error.say(self.lang));
            Response::text(StatusCode::INTERNAL_SERVER_ERROR, say!(lang, "serve-fault"))
        })
    }

    fn check(
        &self,
        request: &Request,
        course: &Course,
        upload: &Upload,
        submission: &Submission,
        lang: Lang,
    ) -> Result<Response> {
        let format = match request.query.get("format") {
            "" => None,
            name => Some(
                Format::from_str(name, true)
                    .map_err(|_| Error::call(message!("serve-bad-format", value = name)))?,
            ),
        };
        let ids = request.query.all("exercise").chain(upload.only_exercise());
        let ids: Vec<_> = ids.map(str::to_owned).collect();
        // The search for a repair costs more than the check, and changes no mark.
        let explain = self.options.explain && self.queue.busy() <= self.cores;
        let options = Options {
            explain,
            ..self.options
        };
        let grader = self.machine.grader(&course.assignment, &ids, options)?;
        let outcome = grader.grade(submission).for_student();
        if let Some(fault) = outcome.fault() {
            (self.warn)(&fault.say(self.lang));
        }
        let Some(format) = format else {
            let mut page = Page::new(request, &self.courses, Some(course), lang);
            page.report = Some(Report::with_sources(
                &outcome,
                &page::sources(&outcome, submission),
                lang,
            ));
            return Ok(Response::page(page.to_string()));
        };
        Ok(rendered(
            &outcome,
            format,
            full_marks(&grader.exercises),
            lang,
        ))
    }
}

fn client(request: &Request) -> Client {
    let browser = request.query.all("browser").next();
    Client {
        address: request.peer,
        browser: browser.map(|name| blake3::hash(name.as_bytes())),
    }
}

fn refuse(refusal: Refusal, lang: Lang) -> Response {
    let (status, seconds, words) = match refusal {
        Refusal::Full => (
            StatusCode::SERVICE_UNAVAILABLE,
            30,
            say!(lang, "serve-full"),
        ),
        Refusal::Busy => (StatusCode::TOO_MANY_REQUESTS, 5, say!(lang, "serve-busy")),
        Refusal::TooOften(seconds) => (
            StatusCode::TOO_MANY_REQUESTS,
            seconds,
            say!(lang, "serve-too-often", seconds = seconds),
        ),
    };
    Response {
        headers: vec![("retry-after", seconds.to_string())],
        ..Response::text(status, words)
    }
}

/// What `check --format` prints.
fn rendered(outcome: &Outcome, format: Format, full_marks: f64, lang: Lang) -> Response {
    let host = Host {
        full_marks,
        ..Host::default()
    };
    let text = report::render(outcome, format, &Context { lang, play: None }, &host);
    match format {
        Format::Json => Response::new("application/json", text),
        _ => Response::text(StatusCode::OK, report::without_colour(&text)),
    }
}

fn pack(assignment: &Assignment, upload: &Upload, submission: &Submission) -> Result<Response> {
    let student = Some(upload.name.trim()).filter(|name| !name.is_empty() && name.len() <= 100);
    let name = hand_in::archive_name(assignment, student)
        .map_err(|_| Error::call(message!("serve-needs-name")))?;
    // No path lies under this one, so the files of an archive that was sent are packed too.
    let files = hand_in::contents(assignment, submission, Path::new("/dev/null"));
    if files.is_empty() {
        return Err(Error::call(message!("serve-nothing-to-pack")));
    }
    Ok(Response::download(&name, hand_in::archive(&name, &files)?))
}
