//! A term's files: `term.json`, the tables of grades, and the page.

use std::io::Write;
use std::path::Path;

use askama::Template;
use serde_json::{Value, json};

use super::{Term, Transcript};
use crate::course::RESULTS;
use crate::course::report::{Cell, SearchStatus, write_csv, write_xlsx};
use crate::model::atomic_file::replace_with;
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};
use crate::model::outcome::{FORMAT_VERSION, rounded, tidy};
use crate::report::html::{Sentence, label};
use crate::report::safe::line;

/// The plots' size, in pixels.
const WIDTH: f64 = 120.0;
const HEIGHT: f64 = 28.0;

impl Term {
    pub fn write(&self, folder: &Path) -> Result<()> {
        // A class's results have files of the same names.
        if folder.join(RESULTS).exists() {
            return Err(Error::call(message!(
                "term-out-is-results",
                path = folder.to_string_lossy()
            )));
        }
        let (table, lang) = (self.table(), self.lang);
        let title = line(
            &self
                .course
                .title
                .clone()
                .unwrap_or_else(|| say!(lang, "term-title")),
        );
        let page = TermPage {
            lang,
            title,
            term: self,
        };
        replace_with(&folder.join("grades.csv"), |out| {
            write_csv(out, &table, lang)
        })?;
        replace_with(&folder.join("grades.xlsx"), |out| write_xlsx(out, &table))?;
        replace_with(&folder.join("index.html"), |out| write!(out, "{page}"))?;
        replace_with(&folder.join("term.json"), |out| {
            writeln!(out, "{:#}", self.json())
        })
    }

    /// Each group's share, unless a review could change it.
    fn group_shares(&self, student: &Transcript) -> Vec<Option<f64>> {
        let share = |group: &super::plan::Group| {
            let least = group.share(&student.least);
            (least == group.share(&student.most)).then_some(least)
        };
        self.course.groups.iter().map(share).collect()
    }

    fn is_dropped(&self, student: &Transcript, place: usize) -> bool {
        self.course
            .groups
            .iter()
            .any(|group| group.dropped(&student.most).contains(&place))
    }

    fn json(&self) -> Value {
        let (folders, groups) = (self.folders(), &self.course.groups);
        let student = |student: &Transcript| {
            let assignment = |place: usize| {
                let id = student.who.in_assignment(place).map(|record| &record.id);
                json!({"results": folders[place], "id": id, "share": student.share(place).map(tidy), "dropped": self.is_dropped(student, place)})
            };
            let shares = groups.iter().zip(self.group_shares(student));
            let shares: serde_json::Map<_, _> = shares
                .map(|(group, share)| (group.id.clone(), json!(share.map(tidy))))
                .collect();
            json!({
                "name": student.who.name(),
                "email": student.who.email(),
                "status": if student.grade.is_some() { "graded" } else { "review" },
                "grade": student.grade,
                "slipping": self.is_slipping(student),
                "groups": shares,
                "assignments": Vec::from_iter((0..folders.len()).map(assignment)),
            })
        };
        let group = |group: &super::plan::Group| json!({"id": group.id, "weight": tidy(group.weight), "drop_lowest": group.drop_lowest, "results": folders[group.assignments.clone()]});
        json!({
            "version": FORMAT_VERSION,
            "scale": self.course.scale,
            "groups": Vec::from_iter(groups.iter().map(group)),
            "students": Vec::from_iter(self.students.iter().map(student)),
            "notices": self.notices(),
        })
    }

    fn status(&self, student: &Transcript) -> String {
        match student.grade {
            Some(_) => say!(self.lang, "standing-graded"),
            None if student.who.doubt.is_some() => say!(self.lang, "term-status-doubt"),
            None => say!(self.lang, "term-status-review"),
        }
    }

    fn table(&self) -> Vec<Vec<Cell>> {
        let word = |code: &str| say!(self.lang, code);
        let parts = self.order.iter().map(|&place| self.label(place));
        let parts = parts.chain(self.course.groups.iter().map(|group| &*group.id));
        let mut header = vec![word("column-name"), word("column-email")];
        header.extend(parts.map(|name| format!("{name} (%)")));
        header.extend([word("column-grade"), word("column-status")]);
        let row = |student: &Transcript| {
            let who = &student.who;
            let mut cells = Vec::from(
                [who.name(), who.email().unwrap_or_default()]
                    .map(|text| Cell::Text(text.to_owned())),
            );
            let shares = self
                .order
                .iter()
                .map(|&place| student.share(place))
                .chain(self.group_shares(student));
            cells.extend(shares.map(|share| Cell::Points(share.map(percent))));
            cells.extend([
                Cell::Points(student.grade),
                Cell::Text(self.status(student)),
            ]);
            cells
        };
        let header = header.into_iter().map(Cell::Text).collect();
        [header]
            .into_iter()
            .chain(self.students.iter().map(row))
            .collect()
    }
}

fn percent(share: f64) -> f64 {
    rounded(share * 100.0, 100.0)
}

#[derive(Template)]
#[template(path = "course/term/templates/term.html")]
struct TermPage<'a> {
    lang: Lang,
    title: String,
    term: &'a Term,
}

/// A number in the table, with what it sorts by.
struct NumberCell {
    text: String,
    key: f64,
    class: &'static str,
}

/// One assignment in a student's plot.
struct Dot {
    x: f64,
    y: f64,
    is_absent: bool,
}

impl TermPage<'_> {
    fn label(&self, code: &str) -> String {
        label(&self.lang, code)
    }

    fn scale(&self) -> String {
        let (scale, lang) = (self.term.course.scale, self.lang);
        if scale.from == 0.0 {
            format!("/ {}", lang.points(scale.to))
        } else {
            format!("{} → {}", lang.points(scale.from), lang.points(scale.to))
        }
    }

    fn slipping(&self) -> Vec<&Transcript> {
        self.term
            .students
            .iter()
            .filter(|one| self.term.is_slipping(one))
            .collect()
    }

    fn weight(&self, group: &super::plan::Group) -> String {
        format!("× {} %", self.lang.points(group.weight * 100.0))
    }

    /// The grade, each group, then each assignment.
    fn figures(&self, student: &Transcript) -> Vec<NumberCell> {
        let figure = |value: Option<f64>| match value {
            Some(key) => NumberCell {
                text: self.lang.points(key),
                key,
                class: "",
            },
            None => NumberCell {
                text: "?".to_owned(),
                key: -1.0,
                class: "review",
            },
        };
        let share = |share: Option<f64>| figure(share.map(|share| percent(share).floor()));
        let assignment = |&place: &usize| {
            let mut figure = share(student.share(place));
            if student.who.in_assignment(place).is_none() {
                figure.text = "–".to_owned();
            }
            if self.term.is_dropped(student, place) && figure.class.is_empty() {
                figure.class = "dropped";
            }
            figure
        };
        let groups = self.term.group_shares(student).into_iter().map(share);
        [figure(student.grade)]
            .into_iter()
            .chain(groups)
            .chain(self.term.order.iter().map(assignment))
            .collect()
    }

    fn dots(&self, student: &Transcript) -> Vec<Dot> {
        let dot = |(at, &place): (usize, &usize)| {
            let (x, y) = self.position(at, student.share(place)?);
            Some(Dot {
                x,
                y,
                is_absent: student.who.in_assignment(place).is_none(),
            })
        };
        self.term.order.iter().enumerate().filter_map(dot).collect()
    }

    fn line_of(&self, student: &Transcript) -> String {
        self.dots(student)
            .iter()
            .map(|dot| format!("{},{} ", dot.x, dot.y))
            .collect()
    }

    fn median_line(&self) -> String {
        let positions = self
            .term
            .order
            .iter()
            .enumerate()
            .map(|(at, &place)| self.position(at, self.term.medians[place]));
        positions.map(|(x, y)| format!("{x},{y} ")).collect()
    }

    fn position(&self, at: usize, share: f64) -> (f64, f64) {
        let steps = (self.term.order.len() - 1).max(1) as f64;
        let (x, y) = (
            4.0 + (WIDTH - 8.0) * at as f64 / steps,
            3.0 + (HEIGHT - 6.0) * (1.0 - share.min(1.0)),
        );
        (x.round(), y.round())
    }
}
