//! One student's screen: the report's own sections, with a form wherever a mark can be set.

use askama::Template;

use super::view::{View, key, places};
use crate::course::Settled;
use crate::model::error::Result;
use crate::model::messages::say;
use crate::model::outcome::class::{Column, Row};
use crate::model::outcome::decision::{Decision, Recorded};
use crate::report::html::{Html, Piece, Reader, Report, Section, doubt};
use crate::report::safe;
use crate::web::exchange::Fields;

/// The shares of a criterion that one click gives.
const LEVELS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

#[derive(Template)]
#[template(path = "web/desk/templates/student.html")]
struct Screen<'a> {
    view: &'a View<'a>,
    /// Where its forms go.
    action: String,
    report: Report,
    /// The exercises that have criteria and no program, and the criteria of the others.
    rubrics: Vec<Section>,
    criteria: Vec<Html>,
    total: Html,
    members: Vec<Member>,
    /// When the work came, and the extension as its field writes it.
    lateness: Option<(String, String)>,
    /// The label, the key and the address of each way out.
    moves: Vec<(&'static str, char, Option<String>)>,
    position: String,
    remarks: Vec<Recorded>,
}

struct Member {
    name: String,
    controls: Html,
    decisions: Vec<Piece>,
}

#[derive(Template)]
#[template(path = "web/desk/templates/mark.html")]
struct MarkForm<'a> {
    view: &'a View<'a>,
    exercise: &'a str,
    check: &'a str,
    member: &'a str,
    /// What it marks, for those who cannot see the page.
    name: &'a str,
    max: f64,
    mark: String,
    comment: String,
    /// A criterion has them, and a key.
    levels: Vec<String>,
    /// A check's form is folded away until it is used.
    is_folded: bool,
}

#[derive(Template)]
#[template(
    source = r#"<button type="button" data-do="pick" data-exercise="{{ exercise }}" data-path="{{ path }}">{{ words }}</button>"#,
    ext = "html"
)]
struct PickButton<'a> {
    exercise: &'a str,
    path: &'a str,
    words: String,
}

struct Forms<'a> {
    view: &'a View<'a>,
    /// The team's and each member's.
    applied: Vec<&'a Decision>,
}

impl<'a> Forms<'a> {
    fn at(&self, [exercise, check, member]: [&'a str; 3], name: &'a str, max: f64) -> MarkForm<'a> {
        let is_here = |one: &&&Decision| {
            let place = [&one.exercise, &one.check, &one.member];
            one.is_mark()
                && place.map(|part| part.as_deref().unwrap_or_default())
                    == [exercise, check, member]
        };
        let decision = self.applied.iter().find(is_here);
        MarkForm {
            view: self.view,
            exercise,
            check,
            member,
            name,
            max,
            mark: decision
                .map(|one| one.mark.written(self.view.lang))
                .unwrap_or_default(),
            comment: decision.map(|one| one.comment.clone()).unwrap_or_default(),
            levels: Vec::new(),
            is_folded: false,
        }
    }

    fn fill(&self, section: &mut Section) {
        let (exercise, lang) = (&*section.id, self.view.lang);
        let max_of = |id: &str| {
            let column = self.view.desk.heading.column(exercise);
            column
                .and_then(|column| column.check(id))
                .map_or(0.0, |check| check.max)
        };
        for check in section.checks.iter_mut().chain(&mut section.passed) {
            let form = self.at([exercise, &check.id, ""], &check.name, max_of(&check.id));
            check.controls = Html::of(&MarkForm {
                is_folded: true,
                ..form
            });
        }
        for check in &mut section.criteria {
            let form = self.at([exercise, &check.id, ""], &check.name, max_of(&check.id));
            let levels = LEVELS.map(|share| lang.points(share * form.max)).to_vec();
            check.controls = Html::of(&MarkForm { levels, ..form });
        }
        for candidate in &mut section.candidates {
            if !self.applied.iter().any(|one| {
                one.pick.as_ref() == Some(&candidate.path)
                    && one.exercise.as_deref() == Some(exercise)
            }) {
                let words = say!(lang, "desk-pick");
                candidate.controls = Html::of(&PickButton {
                    exercise,
                    path: &candidate.path,
                    words,
                });
            }
        }
        let form = self.at([exercise, "", ""], &section.name, section.verdict.max);
        let column = self.view.desk.heading.column(exercise);
        let is_folded = column.is_some_and(Column::is_only_a_rubric);
        section.controls = Html::of(&MarkForm { is_folded, ..form });
    }
}

pub fn page(view: &View, query: &Fields) -> Result<String> {
    let (desk, lang) = (view.desk, view.lang);
    let place = places(desk, query.all("student"))?[0];
    let (row, settled) = (&desk.overview.rows[place], desk.student(place)?);
    let student = &settled.student;
    let mut report = Report::of_student(settled.subject(&desk.heading), Reader::Marker, lang);
    if view.hides_names {
        (report.title, report.subtitle) = (view.link(row).name, String::new());
    }
    let forms = Forms {
        view,
        applied: student.overrides.iter().collect(),
    };
    report
        .sections
        .iter_mut()
        .for_each(|section| forms.fill(section));
    let stands_alone = |section: &mut Section| {
        desk.heading
            .column(&section.id)
            .is_some_and(Column::is_only_a_rubric)
    };
    let rubrics = report.sections.extract_if(.., stands_alone).collect();
    let mut criteria = Vec::new();
    for section in &mut report.sections {
        for mut criterion in section.criteria.drain(..) {
            criterion.name = format!("{} · {}", section.id, criterion.name);
            criteria.push(Html::of(&criterion));
        }
    }
    let rows = view.rows();
    let at = rows
        .iter()
        .position(|other| other.identity.id == row.identity.id);
    let screen = Screen {
        view,
        action: view.href(
            "/decide",
            &format!("&student={}&work={}", key(row), student.digest(None)),
        ),
        rubrics,
        criteria,
        total: Html::of(&forms.at(["", "", ""], &say!(lang, "desk-total"), desk.heading.max())),
        members: team(&forms, &settled),
        lateness: desk.heading.late.map(|_| lateness(view, &settled)),
        moves: moves(view, &rows, at),
        position: at
            .map(|at| format!("{} / {}", at + 1, rows.len()))
            .unwrap_or_default(),
        remarks: desk.history().remarks(),
        report,
    };
    let mut names = vec![&*student.identity.name, &*student.identity.id];
    names.extend(student.members.iter().map(|member| &*member.name));
    Ok(view.without_names(view.page("/student", &screen.report.title, &screen), &names))
}

fn team(forms: &Forms, settled: &Settled) -> Vec<Member> {
    let (view, mut team) = (forms.view, Vec::new());
    for (number, member) in (1..).zip(&settled.student.members) {
        let name = if view.hides_names || member.name.is_empty() {
            say!(view.lang, "desk-member", number = number)
        } else {
            safe::line(&member.name)
        };
        let mut decisions = Vec::new();
        if let Some((_, own)) = settled.members.iter().find(|(who, _)| who.id == member.id) {
            let doubted = own
                .doubted
                .iter()
                .filter(|one| one.decision.member.is_some());
            decisions.extend(doubted.map(|one| doubt(one, Reader::Marker, view.lang)));
        }
        let controls = Html::of(&forms.at(["", "", &member.id], &name, view.desk.heading.max()));
        team.push(Member {
            name,
            controls,
            decisions,
        });
    }
    team
}

fn lateness(view: &View, settled: &Settled) -> (String, String) {
    let handed_in = match settled.student.identity.handed_in {
        Some(time) => say!(view.lang, "desk-handed-in", time = time.to_string()),
        None => say!(view.lang, "desk-no-time"),
    };
    let extension = settled
        .marked
        .applied
        .iter()
        .find_map(|one| one.decision.due);
    (handed_in, extension.map(String::from).unwrap_or_default())
}

fn moves(
    view: &View,
    rows: &[&Row],
    at: Option<usize>,
) -> Vec<(&'static str, char, Option<String>)> {
    let (before, after) = match at {
        Some(at) => (&rows[..at], &rows[at + 1..]),
        None => (&[][..], rows),
    };
    let href = |row: Option<&&Row>| row.map(|row| view.link(row).href);
    let to_do = after.iter().chain(before).find(|row| row.needs_a_person());
    vec![
        ("page-previous", 'p', href(before.last())),
        ("page-next", 'n', href(after.first())),
        ("desk-next-to-do", 't', href(to_do)),
    ]
}
