//! How one marker sees the desk: their share of the class, with or without names, and perhaps one
//! exercise alone. It travels in the address of every page.

use std::collections::HashSet;
use std::sync::LazyLock;

use askama::Template;
use regex::{Captures, Regex};

use crate::course::Desk;
use crate::course::report::Link;
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};
use crate::model::outcome::class::{Column, Row};
use crate::model::outcome::decision::Amount;
use crate::report::html::{Html, label};
use crate::text::dialogue::fold;
use crate::web::exchange::Fields;

const MOST_SHARES: usize = 99;
const PAGES: [(&str, &str); 5] = [
    ("/", "desk-queue"),
    ("/groups", "desk-groups"),
    ("/alike", "index-look-alikes"),
    ("/comments", "desk-comments"),
    ("/history", "desk-history"),
];

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub desk: &'a Desk,
    pub lang: Lang,
    pub token: &'a str,
    pub hides_names: bool,
    /// Which share, from 1, and of how many.
    pub share: usize,
    pub shares: usize,
    /// The index of the exercise that is being marked across the class.
    pub exercise: Option<usize>,
    /// Students with the same code each get a page, and decisions, of their own.
    pub marks_apart: bool,
}

#[derive(Template)]
#[template(path = "web/desk/templates/page.html")]
struct DeskPage<'a> {
    lang: Lang,
    title: &'a str,
    view: &'a View<'a>,
    path: &'a str,
    content: Html,
}

/// Stands for a student in addresses. It hides the name, and no regrade changes it.
pub fn key(row: &Row) -> String {
    format!("{:016x}", number(row))
}

fn number(row: &Row) -> u64 {
    let digest = blake3::hash(row.identity.id.as_bytes());
    u64::from_be_bytes(std::array::from_fn(|at| digest.as_bytes()[at]))
}

/// The places of the students with these keys.
pub fn places<'k>(desk: &Desk, keys: impl Iterator<Item = &'k str>) -> Result<Vec<usize>> {
    let keys: HashSet<_> = keys.collect();
    let rows = desk.overview.rows.iter().enumerate();
    let places: Vec<_> = rows
        .filter(|(_, row)| keys.contains(&*key(row)))
        .map(|(place, _)| place)
        .collect();
    if places.is_empty() || places.len() != keys.len() {
        return Err(Error::call(message!("desk-no-student")));
    }
    Ok(places)
}

impl<'a> View<'a> {
    pub fn new(desk: &'a Desk, query: &'a Fields) -> Self {
        let shares = query
            .get("shares")
            .parse()
            .unwrap_or(1)
            .clamp(1, MOST_SHARES);
        Self {
            desk,
            lang: desk.lang,
            token: query.get("token"),
            hides_names: !query.get("anonymous").is_empty(),
            share: query.get("share").parse().unwrap_or(1).clamp(1, shares),
            shares,
            exercise: (desk.heading.exercises.iter()).position(|one| one.id == query.get("only")),
            marks_apart: !query.get("apart").is_empty(),
        }
    }

    /// `more` holds only our own words and keys.
    pub fn href(&self, path: &str, more: &str) -> String {
        let mut href = format!("{path}?token={}{more}", self.token);
        if self.shares > 1 {
            href += &format!("&share={}&shares={}", self.share, self.shares);
        }
        if self.hides_names {
            href += "&anonymous=1";
        }
        href
    }

    pub fn column(&self) -> Option<&'a Column> {
        self.desk.heading.exercises.get(self.exercise?)
    }

    /// The exercise in which one page marks all who have the same code.
    pub fn marks_same_code(&self) -> Option<usize> {
        if self.marks_apart {
            None
        } else {
            self.exercise
        }
    }

    /// Like [`Self::href`], but within the view's exercise.
    pub fn href_in(&self, path: &str, more: &str) -> String {
        self.href(
            path,
            &format!("{more}{}", self.within(self.column().map(|one| &*one.id))),
        )
    }

    fn within(&self, exercise: Option<&str>) -> String {
        let Some(id) = exercise else {
            return String::new();
        };
        let id: String = form_urlencoded::byte_serialize(id.as_bytes()).collect();
        format!(
            "&only={id}{}",
            if self.marks_apart { "&apart=1" } else { "" }
        )
    }

    pub fn link(&self, row: &Row) -> Link {
        self.link_in(row, self.column().map(|one| &*one.id))
    }

    pub fn link_in(&self, row: &Row, exercise: Option<&str>) -> Link {
        let href = self.href(
            "/student",
            &format!("&student={}{}", key(row), self.within(exercise)),
        );
        if !self.hides_names {
            return Link::to(href, row);
        }
        let name = say!(
            self.lang,
            "desk-anonymous",
            code = key(row)[..5].to_uppercase()
        );
        Link {
            href,
            name,
            id: None,
        }
    }

    pub fn link_to(&self, place: usize) -> Link {
        self.link(&self.desk.overview.rows[place])
    }

    pub fn links_to(&self, places: impl IntoIterator<Item = usize>) -> Vec<Link> {
        let places = self.in_order(places).into_iter();
        places.map(|place| self.link_to(place)).collect()
    }

    /// Without names, their order must not tell them either.
    pub fn in_order(&self, places: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut places = Vec::from_iter(places);
        if self.hides_names {
            places.sort_by_cached_key(|&place| number(&self.desk.overview.rows[place]));
        }
        places
    }

    /// The places of the students whose pages this marker goes through.
    pub fn students(&self) -> Vec<usize> {
        let mut share = self.desk.share(self.share, self.shares);
        if let Some(exercise) = self.marks_same_code() {
            let repeats = self.desk.marked_with_another(exercise);
            share.retain(|place| !repeats.contains(place));
        }
        self.in_order(share)
    }

    pub fn is_to_do(&self, place: usize) -> bool {
        let row = &self.desk.overview.rows[place];
        match self.exercise.and_then(|index| row.exercises.get(index)) {
            Some(standing) => standing.mark.status.is_pending(),
            None => row.needs_a_person(),
        }
    }

    pub fn label(&self, code: &str) -> String {
        label(&self.lang, code)
    }

    pub fn written(&self, mark: &Amount) -> String {
        mark.written(self.lang)
    }

    pub fn page(&self, path: &str, title: &str, content: &impl Template) -> String {
        DeskPage {
            lang: self.lang,
            title,
            view: self,
            path,
            content: Html::of(content),
        }
        .to_string()
    }

    /// Blots these names out of a page's text, where names are hidden: students sign their files and
    /// their comments. Fields are spared, or the blots would be saved.
    pub fn without_names(&self, page: String, names: &[&str]) -> String {
        static TEXT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r">([^<]+)(</textarea|)").expect("the pattern is a constant")
        });
        if !self.hides_names {
            return page;
        }
        let blot = |found: &Captures| {
            if found[2].is_empty() {
                format!(">{}", self.blotted(&found[1], names))
            } else {
                found[0].to_owned()
            }
        };
        TEXT.replace_all(&page, blot).into_owned()
    }

    pub fn blotted(&self, text: &str, names: &[&str]) -> String {
        static WORD: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\p{L}{3,}").expect("the pattern is a constant"));
        if !self.hides_names {
            return text.to_owned();
        }
        let words = names.iter().flat_map(|name| WORD.find_iter(name));
        let words: HashSet<_> = words.map(|word| fold(word.as_str())).collect();
        let blot = |found: &Captures| {
            let word = &found[0];
            // Max's variable `max` stays.
            let could_be_code = word.len() < 5 && !word.contains(char::is_uppercase);
            if words.contains(&fold(word)) && !could_be_code {
                "•••"
            } else {
                word
            }
            .to_owned()
        };
        WORD.replace_all(text, blot).into_owned()
    }
}

impl DeskPage<'_> {
    fn is_at(&self, path: &str) -> bool {
        self.path == path
    }
}
