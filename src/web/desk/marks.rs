//! The forms that set marks, put into the sections of a student's report.

use askama::Template;

use super::view::View;
use crate::model::messages::say;
use crate::model::outcome::class::{CheckScheme, Column};
use crate::model::outcome::decision::Decision;
use crate::model::outcome::tidy;
use crate::report::html::{Html, Section};

/// What one click gives of a criterion that has no levels.
const QUARTERS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

#[derive(Template)]
#[template(path = "web/desk/templates/mark.html")]
pub struct MarkForm<'a> {
    view: &'a View<'a>,
    exercise: &'a str,
    check: &'a str,
    member: &'a str,
    /// What it marks, for those who cannot see the page.
    name: &'a str,
    max: f64,
    mark: String,
    comment: String,
    /// The points and the words of a criterion's levels.
    levels: Vec<(String, &'a str)>,
    /// The points that a criterion without levels offers.
    quarters: Vec<String>,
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

pub struct MarkForms<'a> {
    pub view: &'a View<'a>,
    /// The team's and each member's.
    pub applied: &'a [Decision],
}

impl<'a> MarkForms<'a> {
    pub fn at(
        &self,
        [exercise, check, member]: [&'a str; 3],
        name: &'a str,
        max: f64,
    ) -> MarkForm<'a> {
        let is_here = |one: &&Decision| {
            let place = [&one.exercise, &one.check, &one.member];
            let place = place.map(|part| part.as_deref().unwrap_or_default());
            one.is_mark() && place == [exercise, check, member]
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
                .map(|one| self.view.written(&one.mark))
                .unwrap_or_default(),
            comment: decision.map(|one| one.comment.clone()).unwrap_or_default(),
            levels: Vec::new(),
            quarters: Vec::new(),
            is_folded: false,
        }
    }

    fn criterion(&self, exercise: &'a str, scheme: &'a CheckScheme, name: &'a str) -> MarkForm<'a> {
        let lang = self.view.lang;
        let mut form = self.at([exercise, &scheme.id, ""], name, scheme.max);
        let points = |share: f64| lang.points(tidy(share * scheme.max));
        let levels = scheme.levels.iter();
        form.levels = levels
            .map(|level| (points(level.share), level.words.get(lang)))
            .collect();
        if form.levels.is_empty() {
            form.quarters = QUARTERS.map(points).to_vec();
        }
        form
    }

    pub fn fill(&self, section: &mut Section) {
        let exercise = &*section.id;
        let column = self.view.desk.heading.column(exercise);
        let scheme = |id: &str| column.and_then(|column| column.check(id));
        for check in section.checks.iter_mut().chain(&mut section.passed) {
            let max = scheme(&check.id).map_or(0.0, |scheme| scheme.max);
            let form = self.at([exercise, &check.id, ""], &check.name, max);
            check.controls = Html::of(&MarkForm {
                is_folded: true,
                ..form
            });
        }
        for check in &mut section.criteria {
            if let Some(scheme) = scheme(&check.id) {
                check.controls = Html::of(&self.criterion(exercise, scheme, &check.name));
            }
        }
        let mut own = self
            .applied
            .iter()
            .filter(|one| one.exercise.as_deref() == Some(exercise));
        let picked = own.find_map(|one| one.pick.as_ref());
        for candidate in &mut section.candidates {
            if picked != Some(&candidate.path) {
                candidate.controls = Html::of(&PickButton {
                    exercise,
                    path: &candidate.path,
                    words: say!(self.view.lang, "desk-pick"),
                });
            }
        }
        let form = self.at([exercise, "", ""], &section.name, section.verdict.max);
        let is_folded = column.is_some_and(Column::is_only_a_rubric);
        section.controls = Html::of(&MarkForm { is_folded, ..form });
    }
}
