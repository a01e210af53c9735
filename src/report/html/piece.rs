//! The blocks of a story, made ready for a template.

use askama::Template;

use crate::messages::{Lang, say};
use crate::outcome::{Diff, Span, Speaker};
use crate::report::safe;
use crate::report::story::{self, Block};

#[derive(Template)]
#[template(path = "piece.html")]
pub enum Piece {
    Problem(String),
    Note(String),
    /// A comment, or the account of an override.
    Teacher(String),
    Preformatted(String),
    /// What was typed is `changed`.
    Dialogue(Vec<Span>),
    Diff([Side; 2]),
}

pub struct Side {
    class: &'static str,
    label: String,
    spans: Vec<Span>,
}

impl askama::filters::HtmlSafe for Piece {}

impl Piece {
    pub fn all(blocks: &[Block], lang: Lang) -> Vec<Self> {
        blocks.iter().map(|block| Self::new(block, lang)).collect()
    }

    pub fn new(block: &Block, lang: Lang) -> Self {
        match block {
            Block::Problem(text) => Self::Problem(safe::line(text)),
            Block::Note(text) => Self::Note(safe::line(text)),
            Block::Preformatted(text) => Self::Preformatted(safe::text(text)),
            Block::Command(command) => {
                Self::Note(safe::line(&say!(lang, "replay", command = command)))
            }
            Block::Dialogue { entries, cut } => {
                let turns = entries.iter().map(|entry| match entry.from {
                    Speaker::User => Span {
                        text: safe::text(&entry.text).replace('\n', "⏎\n"),
                        changed: true,
                    },
                    Speaker::Program => Span {
                        text: safe::text(&entry.text),
                        changed: false,
                    },
                });
                let gap = cut.then(|| Span {
                    text: "[…]\n".to_owned(),
                    changed: false,
                });
                Self::Dialogue(gap.into_iter().chain(turns).collect())
            }
            Block::Diff(diff) => Self::Diff([
                Side::new("expected", &diff.worded(lang).expected, diff, lang),
                Side::new("actual", &diff.actual, diff, lang),
            ]),
        }
    }
}

impl Side {
    fn new(class: &'static str, spans: &[Span], diff: &Diff, lang: Lang) -> Self {
        let shown = |span: &Span| {
            let show = if story::shows_spaces(span, diff.spaces) {
                safe::with_spaces_shown
            } else {
                safe::text
            };
            Span {
                text: show(&span.text),
                changed: span.changed,
            }
        };
        let nothing = spans.is_empty().then(|| Span {
            text: say!(lang, "nothing"),
            changed: false,
        });
        Self {
            class,
            label: say!(lang, class),
            spans: spans.iter().map(shown).chain(nothing).collect(),
        }
    }
}
