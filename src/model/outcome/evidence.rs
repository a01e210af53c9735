//! What a finding shows: dialogues and differences, cut to a size that a person can read.

use serde::{Deserialize, Serialize};

const DIFF_SIDE_LIMIT: usize = 1500;

/// Keeps the start and the end of a text that is longer than `limit` bytes.
pub fn excerpt(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let (head, tail) = (
        text.floor_char_boundary(limit * 3 / 4),
        text.ceil_char_boundary(text.len() - limit / 4),
    );
    format!("{}[…]{}", &text[..head], &text[tail..])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Program,
    User,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub from: Speaker,
    pub text: String,
}

/// What `bareme play` needs to start a run again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replay {
    /// The one whose files to lay out, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    pub seed: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rand: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub text: String,
    pub changed: bool,
}

impl Span {
    pub fn push(spans: &mut Vec<Self>, text: &str, changed: bool) {
        match spans.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.changed == changed => last.text.push_str(text),
            _ => spans.push(Self {
                text: text.to_owned(),
                changed,
            }),
        }
    }
}

/// Two texts, with the parts that differ marked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diff {
    pub expected: Vec<Span>,
    pub actual: Vec<Span>,
    /// Every space counts, so all are to be shown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub spaces: bool,
}

impl Diff {
    pub fn new(expected: Vec<Span>, actual: Vec<Span>) -> Self {
        Self {
            expected: shorten(expected),
            actual: shorten(actual),
            spaces: false,
        }
    }

    /// The marked text of each side, which tells one mistake from another.
    pub fn marked(&self) -> [String; 2] {
        let marked = |spans: &[Span]| {
            spans
                .iter()
                .filter(|span| span.changed)
                .map(|span| &*span.text)
                .collect()
        };
        [marked(&self.expected), marked(&self.actual)]
    }
}

fn shorten(spans: Vec<Span>) -> Vec<Span> {
    // A span weighs more in a report than its text does.
    const OVERHEAD: usize = 16;
    let (mut kept, mut room) = (Vec::new(), DIFF_SIDE_LIMIT);
    for span in spans {
        if room == 0 {
            Span::push(&mut kept, "[…]", false);
            break;
        }
        let text = excerpt(&span.text, DIFF_SIDE_LIMIT / 2);
        room = room.saturating_sub(text.len() + OVERHEAD);
        kept.push(Span { text, ..span });
    }
    kept
}
