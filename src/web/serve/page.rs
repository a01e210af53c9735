//! The students' page: the list of assignments, or the workspace of one.

use askama::Template;

use super::answer::ResultView;
use super::config::config;
use super::inventory::Inventory;
use super::{Served, statement};
use crate::model::messages::{Lang, say};
use crate::report::html::label;
use crate::web::exchange::Request;

#[derive(Template)]
#[template(path = "web/serve/templates/page.html")]
pub struct WorkspacePage<'a> {
    lang: Lang,
    title: String,
    token: &'a str,
    all: &'a [Served],
    /// `None` on the page that lists them.
    served: Option<&'a Served>,
    pub result: Option<PlainResult>,
}

/// For a browser that runs no script, and has sent the plain form.
pub struct PlainResult {
    pub received: Vec<String>,
    pub inventory: Inventory,
    pub view: ResultView,
}

impl<'a> WorkspacePage<'a> {
    pub fn new(
        request: &'a Request,
        all: &'a [Served],
        served: Option<&'a Served>,
        lang: Lang,
    ) -> Self {
        let title = match served {
            Some(served) => served.assignment.title.get(lang).to_owned(),
            None => say!(lang, "serve-title"),
        };
        Self {
            lang,
            title,
            token: request.query.get("token"),
            all,
            served,
            result: None,
        }
    }

    fn href(&self, route: &str, served: &Served) -> String {
        self.with_query(&format!("{route}/{}", served.address), self.lang)
    }

    fn with_query(&self, path: &str, lang: Lang) -> String {
        format!("/{path}?token={}&lang={}", self.token, lang.code())
    }

    fn home(&self) -> String {
        self.with_query("", self.lang)
    }

    /// This page's address in the other language, that language's code, and its name.
    fn translation(&self) -> (String, &'static str, String) {
        let other = match self.lang {
            Lang::Fr => Lang::En,
            Lang::En => Lang::Fr,
        };
        let path = self
            .served
            .map(|served| format!("check/{}", served.address));
        let href = self.with_query(&path.unwrap_or_default(), other);
        (href, other.code(), say!(other, "serve-language"))
    }

    fn label(&self, code: &str) -> String {
        label(&self.lang, code)
    }

    fn title_of(&self, served: &Served) -> String {
        served.assignment.title.get(self.lang).to_owned()
    }

    fn config(&self, served: &Served) -> String {
        config(served, self.token, self.lang).to_string()
    }

    /// HTML.
    fn statement(&self, served: &Served) -> Option<String> {
        let text = &served.assignment.statement.as_ref()?.text;
        Some(statement::render(text.get(self.lang)))
    }

    fn received(&self, result: &PlainResult) -> String {
        say!(self.lang, "work-received", names = result.received)
    }
}
