//! The blocks of a story, made ready for a template.

use askama::Template;

use super::Viewer;
use super::stepper::Stepper;
use crate::model::messages::{Lang, say};
use crate::model::outcome::decision::LoggedDecision;
use crate::model::outcome::{Diff, Span, Speaker};
use crate::report::safe;
use crate::report::story::{self, Block};

/// A longer text keeps its start and its end, or a runaway output would fill the page.
const MOST_LINES: usize = 40;
const LAST_LINES: usize = 5;

#[derive(Template)]
#[template(path = "report/html/templates/piece.html")]
pub enum Piece {
    Said(Said),
    Preformatted(String),
    /// What was typed is `changed`.
    Dialogue(Vec<Span>),
    Diff([Side; 2]),
    /// `None` for a stored recording that was damaged.
    Stepper(Option<Box<Stepper>>),
}

pub struct Said {
    class: &'static str,
    sentence: Sentence,
    /// The anchor of the line that it speaks of, and the link's words.
    link: Option<(String, String)>,
    /// At the desk: what each does, to which decision, and its words.
    buttons: Vec<(&'static str, String, String)>,
}

/// Text in which what stands between backticks is code.
#[derive(Template)]
#[template(
    source = "{% for span in spans %}{% if span.changed %}<code>{{ span.text }}</code>{% else %}{{ span.text }}{% endif %}{% endfor %}",
    ext = "html"
)]
pub struct Sentence {
    spans: Vec<Span>,
}

pub struct Side {
    class: &'static str,
    label: String,
    spans: Vec<Span>,
}

impl askama::filters::HtmlSafe for Piece {}
impl askama::filters::HtmlSafe for Sentence {}

impl Sentence {
    pub fn new(text: &str) -> Self {
        let (text, mut spans) = (safe::text(text), Vec::new());
        let mut rest = &*text;
        while let Some((before, after)) = rest.split_once('`')
            && let Some((code, after)) = after.split_once('`')
        {
            Span::push(&mut spans, before, false);
            if code.is_empty() {
                Span::push(&mut spans, "``", false);
            }
            Span::push(&mut spans, code, true);
            rest = after;
        }
        Span::push(&mut spans, rest, false);
        Self { spans }
    }
}

impl Piece {
    fn said(class: &'static str, text: &str, buttons: Vec<(&'static str, String, String)>) -> Self {
        Self::Said(Said {
            class,
            sentence: Sentence::new(text),
            link: None,
            buttons,
        })
    }

    pub fn problem(text: &str) -> Self {
        Self::said("problem", &safe::line(text), Vec::new())
    }

    pub fn note(text: &str) -> Self {
        Self::said("note", &safe::line(text), Vec::new())
    }

    pub fn teacher(text: &str) -> Self {
        Self::said("teacher", text, Vec::new())
    }

    /// A person's words, which the desk can take away.
    pub fn decision(text: &str, one: &LoggedDecision, reader: Viewer, lang: Lang) -> Self {
        Self::said("teacher", text, buttons(one, None, reader, lang))
    }

    /// `keep` is the message on the button that makes it count, if one can.
    pub fn doubt(
        text: &str,
        one: &LoggedDecision,
        keep: Option<&str>,
        reader: Viewer,
        lang: Lang,
    ) -> Self {
        Self::said("doubt", text, buttons(one, keep, reader, lang))
    }

    pub fn link_to(&mut self, anchor: String, words: String) {
        if let Self::Said(said) = self {
            said.link = Some((anchor, words));
        }
    }

    pub fn all(blocks: &[Block], lang: Lang) -> Vec<Self> {
        blocks.iter().map(|block| Self::new(block, lang)).collect()
    }

    pub fn new(block: &Block, lang: Lang) -> Self {
        match block {
            Block::Problem(text) => Self::problem(text),
            Block::Note(text) => Self::note(text),
            Block::Preformatted(text) => Self::Preformatted(shortened(safe::text(text))),
            Block::Command(command) => Self::note(&say!(lang, "replay", command = command)),
            Block::Dialogue { entries, cut } => {
                let mut spans = Vec::new();
                if *cut {
                    Span::push(&mut spans, "[…]\n", false);
                }
                for entry in *entries {
                    let text = shortened(safe::text(&entry.text));
                    match entry.from {
                        Speaker::User => {
                            let typed = text.replace('\n', "⏎\n");
                            Span::push(
                                &mut spans,
                                &format!("{}\n", typed.trim_end_matches('\n')),
                                true,
                            );
                        }
                        Speaker::Program => Span::push(&mut spans, &text, false),
                    }
                }
                Self::Dialogue(spans)
            }
            Block::Recording(recording) => {
                Self::Stepper(Stepper::new(recording, lang).map(Box::new))
            }
            Block::Diff(diff) => Self::Diff([
                Side::new("expected", &diff.expected, diff, lang),
                Side::new("actual", &diff.actual, diff, lang),
            ]),
        }
    }
}

fn buttons(
    one: &LoggedDecision,
    keep: Option<&str>,
    reader: Viewer,
    lang: Lang,
) -> Vec<(&'static str, String, String)> {
    let (Viewer::Marker, Some(id)) = (reader, one.ids.first()) else {
        return Vec::new();
    };
    let verbs = keep
        .map(|code| ("keep", code))
        .into_iter()
        .chain([("remove", "desk-remove")]);
    verbs
        .map(|(verb, code)| (verb, id.clone(), say!(lang, code)))
        .collect()
}

fn shortened(text: String) -> String {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    if lines.len() <= MOST_LINES {
        return text;
    }
    let (start, end) = (&lines[..MOST_LINES / 2], &lines[lines.len() - LAST_LINES..]);
    format!("{}[…]\n{}", start.concat(), end.concat())
}

impl Side {
    fn new(class: &'static str, spans: &[Span], diff: &Diff, lang: Lang) -> Self {
        let mut shown = Vec::new();
        for span in spans {
            let text = if story::shows_spaces(span, diff.spaces) {
                safe::with_spaces_shown(&span.text)
            } else {
                safe::text(&span.text)
            };
            Span::push(&mut shown, &shortened(text), span.changed);
        }
        if shown.is_empty() {
            Span::push(&mut shown, &say!(lang, "nothing"), false);
        }
        Self {
            class,
            label: say!(lang, class),
            spans: shown,
        }
    }
}
