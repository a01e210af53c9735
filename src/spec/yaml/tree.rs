//! Builds the tree of a YAML document, within bounds on its depth and on what aliases add to it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use granit_parser::{ErrorKind, Event, Parser, ScanError, StrInput, options};

use super::advice;
use crate::model::messages::{Message, message};

const MAX_DEPTH: usize = 32;
/// What aliases may add to a document, in bytes of text.
const MAX_ALIASED: usize = 16 << 20;
/// What a value weighs beside its text.
const VALUE_SIZE: usize = 32;
/// Each costs one more parse.
const MAX_LONE_DASHES: usize = 200;

#[derive(Clone, Debug)]
pub struct Node {
    pub line: usize,
    pub(super) content: Content,
}

/// An alias shares the content of its anchor.
#[derive(Clone, Debug)]
pub(super) enum Content {
    Scalar(Arc<str>, Style),
    List(Arc<[Node]>),
    Mapping(Arc<[(Node, Node)]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// With no quotes, so that `null` and nothing at all mean no value.
    Plain,
    /// A `>` block, whose lines YAML joins.
    Folded,
    Quoted,
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let mut entries = self.entries().iter();
        let (_, value) = entries.find(|(own, _)| own.text() == Some(key))?;
        Some(value)
    }

    pub(super) fn items(&self) -> &[Node] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    pub(super) fn entries(&self) -> &[(Node, Node)] {
        match &self.content {
            Content::Mapping(entries) => entries,
            _ => &[],
        }
    }
}

enum Failure {
    Syntax(ScanError),
    Refused(usize, Message),
}

/// On failure, a line and what is wrong there.
pub fn parse(source: &str) -> Result<Node, (usize, Message)> {
    let mut source = source.to_owned();
    let mut dashes = 0;
    loop {
        let error = match Builder::new(&source).document() {
            Ok(root) => return Ok(root),
            Err(Failure::Refused(line, cause)) => return Err((line, cause)),
            Err(Failure::Syntax(error)) => error,
        };
        // Strict YAML wants quotes around the dash of `[+, -]`, which no teacher would think of.
        match (error.kind(), error.marker().byte_offset()) {
            (ErrorKind::PlainScalarStartsWithDashFlowIndicator, Some(at))
                if dashes < MAX_LONE_DASHES && source.get(at..=at) == Some("-") =>
            {
                source.replace_range(at..=at, "'-'");
                dashes += 1;
            }
            (ErrorKind::RecursionLimitExceeded, _) => {
                return Err((error.marker().line(), too_deep()));
            }
            _ => return Err(advice::for_syntax(&error, &source)),
        }
    }
}

fn too_deep() -> Message {
    message!("spec-too-deep", most = MAX_DEPTH)
}

struct Builder<'a> {
    events: Parser<'a, StrInput<'a>>,
    /// Each with its size.
    anchors: HashMap<usize, (Content, usize)>,
    /// Of all that was read so far, as if each alias were written out.
    size: usize,
    aliased: usize,
}

impl<'a> Builder<'a> {
    fn new(source: &'a str) -> Self {
        let options = options! { block_scalar_eof_without_line_feed: true };
        Self {
            events: Parser::new_from_str_with_options(source, options),
            anchors: HashMap::new(),
            size: 0,
            aliased: 0,
        }
    }

    fn document(mut self) -> Result<Node, Failure> {
        let empty = Node {
            line: 1,
            content: Content::Scalar("".into(), Style::Plain),
        };
        let root = self.node(0)?.unwrap_or(empty);
        match self.node(0)? {
            Some(more) => Err(Failure::Refused(more.line, message!("spec-yaml-documents"))),
            None => Ok(root),
        }
    }

    /// `None` at the end of a list, of a mapping or of the text.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Failure> {
        while let Some((event, span)) = self.events.next().transpose().map_err(Failure::Syntax)? {
            let (line, size_before) = (span.start.line(), self.size);
            if depth > MAX_DEPTH {
                return Err(Failure::Refused(line, too_deep()));
            }
            let (anchor, content) = match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                Event::Alias { anchor_id, .. } => (0, self.alias(anchor_id, line)?),
                Event::SequenceStart { anchor_id, .. } => (anchor_id, self.list(depth + 1)?),
                Event::MappingStart { anchor_id, .. } => (anchor_id, self.mapping(depth + 1)?),
                Event::Scalar {
                    value,
                    style,
                    anchor_id,
                    tag,
                    ..
                } => {
                    let text = if style.is_omitted() { "" } else { &value };
                    let style = if style.is_folded() {
                        Style::Folded
                    } else if style.is_plain() && tag.is_none() {
                        Style::Plain
                    } else {
                        Style::Quoted
                    };
                    self.size += text.len();
                    (anchor_id, Content::Scalar(text.into(), style))
                }
                _ => continue,
            };
            self.size += VALUE_SIZE;
            if anchor != 0 {
                let size = self.size - size_before;
                self.anchors.insert(anchor, (content.clone(), size));
            }
            return Ok(Some(Node { line, content }));
        }
        Ok(None)
    }

    fn alias(&mut self, anchor: usize, line: usize) -> Result<Content, Failure> {
        // An alias inside its own anchor has no end.
        let endless = || Failure::Refused(line, too_deep());
        let (content, size) = self.anchors.get(&anchor).ok_or_else(endless)?;
        self.size += size;
        self.aliased += size;
        if self.aliased > MAX_ALIASED {
            let cause = message!("spec-too-many-aliases", mib = MAX_ALIASED >> 20);
            return Err(Failure::Refused(line, cause));
        }
        Ok(content.clone())
    }

    fn list(&mut self, depth: usize) -> Result<Content, Failure> {
        let mut items = Vec::new();
        while let Some(item) = self.node(depth)? {
            items.push(item);
        }
        Ok(Content::List(items.into()))
    }

    fn mapping(&mut self, depth: usize) -> Result<Content, Failure> {
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        while let Some(key) = self.node(depth)? {
            // The second would win in silence.
            if let Content::Scalar(name, _) = &key.content
                && !seen.insert(name.clone())
            {
                let cause = message!("spec-repeated-key", key = **name);
                return Err(Failure::Refused(key.line, cause));
            }
            entries.extend(self.node(depth)?.map(|value| (key, value)));
        }
        Ok(Content::Mapping(entries.into()))
    }
}
