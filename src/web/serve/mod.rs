//! `bareme serve`: the routes by which students check their work. Their files live in their browser,
//! which sends them with each request. Nothing that they send is kept.

mod answer;
mod config;
mod game;
mod hand_in;
mod inventory;
mod page;
mod queue;
mod statement;
mod upload;

use std::time::Instant;

use clap::ValueEnum;
use hyper::StatusCode;
use rayon::ThreadPool;

use super::Server;
use super::exchange::{Request, Response};
use crate::author;
use crate::author::platform::full_marks;
use crate::grade::submission::junk;
use crate::grade::{Machine, Options, workers};
use crate::model::error::{Blame, Error, Result};
use crate::model::launch::Files;
use crate::model::messages::{Lang, message, say};
use crate::model::outcome::Outcome;
use crate::report::{self, CiHost, Context, Format};
use crate::spec::Assignment;
use answer::CheckedWork;
use inventory::Inventory;
use page::WorkspacePage;
use queue::{Client, Job, LIMITS, Rejection, WorkerQueue};
use upload::StudentForm;

pub const BODY_LIMIT: usize = 8 << 20;
/// More checks run at once than there are cores, so that endless programs slow the others and stop none.
const FEWEST_WORKERS: usize = 8;
const MOST_THREADS_A_CHECK: usize = 4;
const FILE_WORKERS: usize = 4;

/// An assignment as students may have it.
pub struct Served {
    /// Without hidden checks, and without a reference.
    assignment: Assignment,
    /// Its id, as it is written in a path.
    address: String,
    /// The files that a student's set begins as.
    starter: Files,
    /// The same, with those that the grader does not read.
    starter_zip: Option<Vec<u8>>,
}

impl Served {
    fn new(machine: &Machine, assignment: &Assignment, seed: u64) -> Result<Self> {
        let encoded = form_urlencoded::byte_serialize(assignment.id.as_bytes());
        let mut starter = author::starter(assignment)?;
        let starter_zip = (!starter.is_empty()).then(|| author::hand_in::archive(".zip", &starter));
        starter.retain(|(path, content)| !junk::is_junk(path) && !junk::is_executable(content));
        Ok(Self {
            assignment: author::reopen(&author::student_pack(machine, assignment, seed)?)?,
            address: encoded.collect::<String>().replace('+', "%20"),
            starter,
            starter_zip: starter_zip.transpose()?,
        })
    }
}

pub struct Service {
    machine: Machine,
    options: Options,
    served: Vec<Served>,
    /// For checks and runs.
    builds: WorkerQueue<ThreadPool>,
    /// For what needs no build, and so should not wait behind one. Opening an archive can still take long.
    file_jobs: WorkerQueue<ThreadPool>,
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
        let mut served: Vec<Served> = Vec::new();
        for assignment in assignments {
            if served.iter().any(|one| one.assignment.id == assignment.id) {
                return Err(Error::call(message!("serve-same-id", id = assignment.id)));
            }
            served.push(Served::new(&machine, assignment, options.seed)?);
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let queue = |count: usize, threads: usize| -> Result<_> {
            let pools = (0..count).map(|_| workers(Some(threads)));
            Ok(WorkerQueue::new(pools.collect::<Result<_>>()?, LIMITS))
        };
        Ok(Self {
            machine,
            options: Options {
                cache: false,
                ..options
            },
            served,
            builds: queue(
                FEWEST_WORKERS.max(2 * cores),
                cores.min(MOST_THREADS_A_CHECK),
            )?,
            file_jobs: queue(FILE_WORKERS, 1)?,
            cores,
            lang,
            warn,
        })
    }

    pub fn run(self, server: Server) -> Result<()> {
        server.run(move |request| self.route(&request))
    }

    fn route(&self, request: &Request) -> Response {
        let lang = request.language(self.lang);
        let path = request.path.trim_start_matches('/');
        let (route, address) = path.split_once('/').unwrap_or((path, ""));
        let served = match &self.served[..] {
            [only] if path.is_empty() => Some(only),
            all => all.iter().find(|one| one.address == address),
        };
        let no_page = || Response::text(StatusCode::NOT_FOUND, say!(lang, "web-no-page"));
        match (request.is_post, route, served) {
            (false, "", _) | (false, "check", Some(_)) => {
                Response::page(WorkspacePage::new(request, &self.served, served, lang).to_string())
            }
            (false, "starter", Some(served)) => {
                served.starter_zip.clone().map_or_else(no_page, |zip| {
                    Response::download(&format!("{}.zip", served.assignment.id), zip)
                })
            }
            (false, "place", _) => Response::text(
                StatusCode::OK,
                match self.builds.place(&client(request, Job::Check)) {
                    Some(place) => say!(lang, "serve-place", place = place),
                    None => say!(lang, "work-checking"),
                },
            ),
            (true, "check", Some(served)) => self.in_turn(request, Job::Check, |upload| {
                self.check(request, served, upload, lang)
            }),
            (true, "run", Some(served)) => self.in_turn(request, Job::Run, |upload| {
                Response::json(&game::play(
                    &self.machine,
                    &served.assignment,
                    upload,
                    lang,
                )?)
            }),
            (true, "inventory", Some(served)) => self.in_turn(request, Job::Files, |upload| {
                Response::json(&Inventory::new(served, &upload.submission(), lang))
            }),
            (true, "unpack", Some(served)) => self.in_turn(request, Job::Files, |upload| {
                Response::json(&hand_in::unpack(&served.assignment, upload, lang)?)
            }),
            (true, "pack", Some(served)) => self.in_turn(request, Job::Files, |upload| {
                let (name, archive) = hand_in::pack(&served.assignment, upload)?;
                Ok(Response::download(&name, archive))
            }),
            _ => no_page(),
        }
    }

    /// Reads the form, waits for a worker, and leaves none of the student's programs loaded on it.
    fn in_turn(
        &self,
        request: &Request,
        job: Job,
        work: impl FnOnce(&StudentForm) -> Result<Response> + Send,
    ) -> Response {
        let lang = request.language(self.lang);
        let queue = match job {
            Job::Check | Job::Run => &self.builds,
            Job::Files => &self.file_jobs,
        };
        let answer = StudentForm::read(request).and_then(|upload| {
            let turn = match queue.wait(client(request, job), Instant::now()) {
                Ok(turn) => turn,
                Err(rejection) => return Ok(reject(rejection, lang)),
            };
            let answer = turn.worker().install(|| work(&upload));
            turn.worker().broadcast(|_| self.machine.runner.unload());
            answer
        });
        answer.unwrap_or_else(|error| {
            if error.blame() == Blame::Call {
                return Response::text(StatusCode::BAD_REQUEST, error.say(lang));
            }
            (self.warn)(&error.say(self.lang));
            Response::text(StatusCode::INTERNAL_SERVER_ERROR, say!(lang, "serve-fault"))
        })
    }

    /// Answers a script in its `format`, the page's script in JSON, and a plain form with a page.
    fn check(
        &self,
        request: &Request,
        served: &Served,
        upload: &StudentForm,
        lang: Lang,
    ) -> Result<Response> {
        let format = match request.query.get("format") {
            "" => None,
            name => Some(
                Format::from_str(name, true)
                    .map_err(|_| Error::call(message!("serve-bad-format", value = name)))?,
            ),
        };
        if upload.files.is_empty() {
            return Err(Error::call(message!("serve-no-work")));
        }
        let mut submission = upload.submission();
        // `check` frees the name of a lone file. The page must not, since its archive keeps that name.
        if format.is_some() && upload.files.len() == 1 {
            submission = submission.of_one_file();
        }
        let ids: Vec<_> = request.query.all("exercise").map(str::to_owned).collect();
        // The search for a repair costs more than the check, and changes no mark.
        let explain = self.options.explain && self.builds.busy() <= self.cores;
        let options = Options {
            explain,
            ..self.options
        };
        let grader = self.machine.grader(&served.assignment, &ids, options)?;
        let outcome = grader.grade(&submission).for_student();
        if let Some(fault) = outcome.fault() {
            (self.warn)(&fault.say(self.lang));
        }
        if let Some(format) = format {
            return Ok(rendered(
                &outcome,
                format,
                full_marks(&grader.exercises),
                lang,
            ));
        }
        let checked = CheckedWork::new(&served.assignment, &submission, outcome);
        if request.query.get("view") == "workspace" {
            return Response::json(&checked.answer());
        }
        let mut page = WorkspacePage::new(request, &self.served, Some(served), lang);
        page.result = Some(page::PlainResult {
            received: upload.files.iter().map(|(name, _)| name.clone()).collect(),
            inventory: Inventory::new(served, &submission, lang),
            view: checked.view(lang),
        });
        Ok(Response::page(page.to_string()))
    }
}

fn client(request: &Request, job: Job) -> Client {
    let browser = request.query.all("browser").next();
    Client {
        address: request.peer,
        browser: browser.map(|name| blake3::hash(name.as_bytes())),
        job,
    }
}

fn reject(rejection: Rejection, lang: Lang) -> Response {
    let (status, seconds, words) = match rejection {
        Rejection::Full => (
            StatusCode::SERVICE_UNAVAILABLE,
            30,
            say!(lang, "serve-full"),
        ),
        Rejection::Busy => (StatusCode::TOO_MANY_REQUESTS, 5, say!(lang, "serve-busy")),
        Rejection::TooOften(seconds) => (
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
    let host = CiHost {
        full_marks,
        ..CiHost::default()
    };
    let text = report::render(outcome, format, &Context { lang, play: None }, &host);
    match format {
        Format::Json => Response::new("application/json", text),
        _ => Response::text(StatusCode::OK, report::without_colour(&text)),
    }
}
