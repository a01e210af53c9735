//! The students' page: the assignments, one's form, and the report under it.

use std::collections::BTreeMap;

use askama::Template;

use super::{BODY_LIMIT, Course};
use crate::grade::submission::Submission;
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::Source;
use crate::model::outcome::{Outcome, excerpt};
use crate::report::html::{Report, label};
use crate::web::exchange::Request;

const MAX_SOURCE_BYTES: usize = 64 * 1024;
const MAX_SOURCES: usize = 30;

#[derive(Template)]
#[template(path = "web/serve/templates/page.html")]
pub struct Page<'a> {
    lang: Lang,
    title: String,
    token: &'a str,
    courses: &'a [Course],
    /// `None` on the page that lists them.
    course: Option<&'a Course>,
    pub report: Option<Report>,
    pub refusal: Option<String>,
}

impl<'a> Page<'a> {
    pub fn new(
        request: &'a Request,
        courses: &'a [Course],
        course: Option<&'a Course>,
        lang: Lang,
    ) -> Self {
        let title = match course {
            Some(course) => course.assignment.title.get(lang).to_owned(),
            None => say!(lang, "serve-title"),
        };
        Self {
            lang,
            title,
            token: request.query.get("token"),
            courses,
            course,
            report: None,
            refusal: None,
        }
    }

    fn href(&self, route: &str, course: &Course) -> String {
        format!(
            "/{route}/{}?token={}&lang={}",
            course.address,
            self.token,
            self.lang.code()
        )
    }

    /// This page's address in the other language, that language's code, and its name.
    fn translation(&self) -> (String, &'static str, String) {
        let other = if self.lang == Lang::Fr {
            Lang::En
        } else {
            Lang::Fr
        };
        let path = self
            .course
            .map(|course| format!("check/{}", course.address))
            .unwrap_or_default();
        let href = format!("/{path}?token={}&lang={}", self.token, other.code());
        (href, other.code(), say!(other, "serve-language"))
    }

    fn label(&self, code: &str) -> String {
        label(&self.lang, code)
    }

    fn title_of(&self, course: &Course) -> String {
        course.assignment.title.get(self.lang).to_owned()
    }

    fn wanted(&self, course: &Course) -> String {
        let exercises = course.assignment.exercises.iter();
        let names: Vec<_> = exercises.flat_map(|exercise| &exercise.sources).collect();
        say!(
            self.lang,
            "serve-wanted",
            names = names,
            mib = BODY_LIMIT >> 20
        )
    }

    fn too_large(&self) -> String {
        say!(self.lang, "web-too-large", mib = BODY_LIMIT >> 20)
    }
}

/// The files that were graded, by exercise.
pub fn sources(outcome: &Outcome, submission: &Submission) -> BTreeMap<String, Vec<Source>> {
    let mut sources = BTreeMap::new();
    for exercise in &outcome.exercises {
        let source = |name: &String| {
            let path = format!("{}{name}", exercise.folder);
            let file = submission.files.iter().find(|file| file.path == path)?;
            Some(Source {
                name: name.clone(),
                text: excerpt(&file.text(), MAX_SOURCE_BYTES),
            })
        };
        let files = exercise.files.iter().take(MAX_SOURCES);
        sources.insert(exercise.id.clone(), files.filter_map(source).collect());
    }
    sources
}
