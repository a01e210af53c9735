//! One check or criterion on a page.

use askama::Template;

use super::{Html, Piece, Subject, Viewer, decided, label};
use crate::model::messages::Lang;
use crate::model::outcome::{CheckOutcome, Mark, Status};
use crate::report::safe;
use crate::report::story::{self, Block};

#[derive(Template)]
#[template(path = "report/html/templates/check.html")]
pub struct CheckView {
    lang: Lang,
    /// The spec's own, even for a hidden check. No student's page shows it.
    pub id: String,
    /// What a class's report links to.
    anchor: Option<String>,
    pub name: String,
    pub verdict: Badge,
    pub(super) pieces: Vec<Piece>,
    /// The whole run, folded away.
    dialogue: Option<Piece>,
    pub controls: Html,
}

impl askama::filters::HtmlSafe for CheckView {}

pub struct Badge {
    pub status: &'static str,
    pub symbol: &'static str,
    pub word: String,
    pub points: String,
    pub max: f64,
}

impl Badge {
    pub fn new(mark: Mark, lang: Lang) -> Self {
        Self {
            status: mark.status.name(),
            symbol: story::symbol(mark.status),
            word: story::status(mark.status, lang),
            points: if mark.max > 0.0 {
                story::points(mark, lang)
            } else {
                String::new()
            },
            max: mark.max,
        }
    }

    /// For what a person marks, where less than full marks is no failure.
    pub(super) fn soften(&mut self, mark: Mark, lang: Lang) {
        if mark.status == Status::Failed && mark.score > 0.0 {
            (self.status, self.symbol) = ("quiet", "•");
            self.word = label(&lang, "standing-graded");
        }
    }
}

impl CheckView {
    pub(super) fn new(check: &CheckOutcome, lang: Lang) -> Self {
        let name = story::name_with_cases(check, lang);
        let whole = Block::Dialogue {
            entries: &check.transcript,
            cut: false,
        };
        Self {
            lang,
            id: check.id.clone(),
            anchor: None,
            name: safe::line(&name),
            verdict: Badge::new(check.mark, lang),
            pieces: Vec::new(),
            dialogue: (!check.transcript.is_empty()).then(|| Piece::new(&whole, lang)),
            controls: Html::default(),
        }
    }

    /// By its place, since a student's page has renamed the hidden checks.
    pub(super) fn tell_decisions(
        &mut self,
        subject: Subject,
        exercise: &str,
        place: usize,
        reader: Viewer,
    ) {
        let Some(check) = subject
            .automatic(exercise)
            .and_then(|one| one.checks.get(place))
        else {
            return;
        };
        self.id.clone_from(&check.id);
        if reader != Viewer::Student {
            self.anchor = Some(format!("{exercise}.check{place}"));
        }
        self.pieces = decided::at(
            subject,
            Some(exercise),
            Some(&check.id),
            check.mark,
            reader,
            self.lang,
        );
    }
}
