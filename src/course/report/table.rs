//! The table of marks on a page, which the report and the desk share.

use askama::Template;

use crate::model::messages::{Lang, say};
use crate::model::outcome::Status;
use crate::model::outcome::class::{Heading, Row, Standing};
use crate::report::html::label;
use crate::report::{safe, story};

/// How a page names a student, and where that leads.
pub struct Link {
    pub href: String,
    pub name: String,
    pub id: Option<String>,
}

impl Link {
    pub fn to(href: String, row: &Row) -> Self {
        let who = &row.identity;
        Self {
            href,
            name: safe::line(&who.name),
            id: (who.id != who.name).then(|| safe::line(&who.id)),
        }
    }
}

#[derive(Template)]
#[template(path = "course/report/templates/table.html")]
pub struct MarksTable<'a> {
    pub lang: Lang,
    pub heading: &'a Heading,
    pub rows: Vec<(Link, &'a Row)>,
}

impl askama::filters::HtmlSafe for MarksTable<'_> {}

/// The line that says what a search of a table has found, with blanks that the page's script fills.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<p class="found" role="status" data-some="{{ some }}" data-none="{{ none }}"></p>"#
)]
pub struct SearchStatus {
    some: String,
    none: String,
}

impl askama::filters::HtmlSafe for SearchStatus {}

impl SearchStatus {
    pub fn new(lang: Lang, total: usize) -> Self {
        let word = |code| {
            say!(
                lang,
                code,
                search = "%search",
                count = "%count",
                total = total
            )
        };
        Self {
            some: word("index-found"),
            none: word("index-found-none"),
        }
    }
}

impl MarksTable<'_> {
    fn points(&self, standing: &Standing) -> String {
        match standing.points() {
            None => "?".to_owned(),
            Some(0.0) if standing.mark.status == Status::Missing => {
                story::status(Status::Missing, self.lang)
            }
            Some(points) => self.lang.points(points),
        }
    }

    fn automatic(&self, standing: &Standing) -> Option<String> {
        let automatic = Standing {
            mark: standing.automatic?,
            automatic: None,
        };
        let points = automatic
            .points()
            .filter(|points| Some(*points) != standing.points())?;
        Some(say!(self.lang, "index-automatic", mark = points))
    }

    fn grade(&self, row: &Row) -> String {
        row.grade
            .map_or("?".to_owned(), |grade| self.lang.points(grade))
    }

    fn status(&self, row: &Row) -> String {
        let status = super::status(row.total.mark.status, self.lang);
        if row.identity.late || row.days_late.is_some() {
            format!("{status}, {}", say!(self.lang, "index-late"))
        } else {
            status
        }
    }
}
