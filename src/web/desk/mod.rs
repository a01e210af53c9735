//! `bareme review`: the desk's routes.

mod comments;
mod forms;
mod groups;
mod history;
mod launch;
mod marks;
mod queue;
mod resubmission;
mod similar;
mod student;
mod view;

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hyper::StatusCode;

use super::Server;
use super::exchange::{Fields, Request, Response};
use crate::course::Desk;
use crate::model::error::{Blame, Error, Result};
use crate::model::messages::message;
use crate::model::outcome::excerpt;
pub use launch::one_time_address;
use view::View;

pub const BODY_LIMIT: usize = 1 << 20;
/// The files in the folder are written again once marking has paused for this long.
const PAUSE: Duration = Duration::from_secs(2);
/// In bytes, of what the page says once a form is saved.
const MOST_SAID: usize = 300;
const FEEDBACK: &str = "feedback.zip";

struct DeskState {
    desk: Mutex<Desk>,
    /// Held while the outputs are written, which marking does not wait for.
    publishing: Mutex<()>,
}

/// `warn` is told when the files in the folder cannot be brought up to date.
pub fn run(server: Server, desk: Desk, warn: impl Fn(&Error) + Send + 'static) -> Result<()> {
    let lang = desk.lang;
    let shared = Arc::new(DeskState {
        desk: Mutex::new(desk),
        publishing: Mutex::new(()),
    });
    let (wake, woken) = mpsc::channel();
    let publisher = Arc::clone(&shared);
    std::thread::spawn(move || publisher.publish_at_each_pause(&woken, warn));
    wake.send(()).ok();
    server.run(move |request| {
        shared.route(&request, &wake).unwrap_or_else(|error| {
            let status = match error.blame() {
                Blame::Call if !request.is_post => StatusCode::NOT_FOUND,
                Blame::Call => StatusCode::BAD_REQUEST,
                _ => StatusCode::INTERNAL_SERVER_ERROR,
            };
            Response::text(status, error.say(lang))
        })
    })
}

/// The style sheet and the script, which are part of the binary.
fn asset(path: &str) -> Option<Response> {
    const STYLE: &str = concat!(
        include_str!("../../report/html/templates/page.css"),
        include_str!("../../course/report/templates/index.css"),
        include_str!("templates/desk.css"),
    );
    const SCRIPT: &str = concat!(
        include_str!("../../course/report/templates/index.js"),
        include_str!("../../report/html/templates/stepper.js"),
        include_str!("templates/redraw.js"),
        include_str!("templates/saving.js"),
        include_str!("templates/lines.js"),
        include_str!("templates/keys.js"),
    );
    match path {
        "/desk.css" => Some(Response::new("text/css; charset=utf-8", STYLE)),
        "/desk.js" => Some(Response::new("text/javascript; charset=utf-8", SCRIPT)),
        _ => None,
    }
}

impl DeskState {
    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn route(&self, request: &Request, wake: &Sender<()>) -> Result<Response> {
        if let Some(asset) = asset(&request.path) {
            return Ok(asset);
        }
        let name = request.path.trim_start_matches('/');
        if name == FEEDBACK {
            return self.feedback();
        }
        let mut desk = self.desk();
        desk.refresh()?;
        wake.send(()).ok();
        if request.is_post && request.path == "/decide" {
            let said = forms::apply(&mut desk, &request.query, &Fields::parse(&request.body))?;
            let mut response = Response::text(StatusCode::NO_CONTENT, String::new());
            if let Some(said) = said {
                let said = excerpt(&said, MOST_SAID);
                let said = form_urlencoded::byte_serialize(said.as_bytes()).collect();
                response.headers.push(("bareme-said", said));
            }
            return Ok(response);
        }
        if let Some(content) = desk.gradebook(name)? {
            return Ok(Response::download(name, content));
        }
        let view = View::new(&desk, &request.query);
        let page = match &*request.path {
            "/" => queue::page(&view),
            "/groups" => groups::page(&view)?,
            "/comments" => comments::page(&view),
            "/history" => history::page(&view),
            "/alike" => similar::pairs(&view),
            "/compare" => similar::compare(&view, &request.query)?,
            "/student" => student::page(&view, &request.query)?,
            "/preview" => student::preview(&view, &request.query)?,
            _ => return Err(Error::call(message!("web-no-page"))),
        };
        Ok(Response::page(page))
    }

    fn feedback(&self) -> Result<Response> {
        self.publish()?;
        let path = self.desk().path(FEEDBACK);
        let content = std::fs::read(&path).map_err(|cause| Error::unreadable(&path, cause))?;
        Ok(Response::download(FEEDBACK, content))
    }

    /// Returns once the files hold every decision made before the call.
    fn publish(&self) -> Result<()> {
        let _publishing = self
            .publishing
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let publication = {
            let mut desk = self.desk();
            desk.refresh()?;
            desk.start_publication()
        };
        match publication.map(|publication| publication.write()) {
            Some(written) => self.desk().end_publication(written),
            None => Ok(()),
        }
    }

    fn publish_at_each_pause(&self, woken: &Receiver<()>, warn: impl Fn(&Error)) {
        while woken.recv().is_ok() {
            while woken.recv_timeout(PAUSE).is_ok() {}
            if let Err(error) = self.publish() {
                warn(&error);
            }
        }
    }
}
