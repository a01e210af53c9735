//! Helps the search for a repair in C.

mod blanks;
mod inventions;
mod places;
mod prints;
mod slips;
mod switched;
mod traced;
mod types;
mod unlikely_edits;
mod vocabulary;

use std::ops::Range;

use tree_sitter::Node;

use crate::lang::repair::{Change, Print, Repairer, Rewording};
use crate::lang::syntax::{Edit, Fault};
use crate::model::launch::Filling;

pub struct CMender;

impl Repairer for CMender {
    fn slips(&self, source: &str) -> Vec<Change> {
        slips::classic(source)
    }

    fn unlikely_edits(&self, source: &str) -> Vec<Change> {
        [unlikely_edits::find(source), types::changes(source)].concat()
    }

    fn places(&self, source: &str) -> Vec<Range<usize>> {
        let places = places::find(source);
        places.into_iter().map(|place| place.range).collect()
    }

    fn traced(&self, source: &str) -> String {
        traced::source(source)
    }

    fn switched(&self, source: &str, changes: &[Change], is_held: &mut [bool]) -> String {
        switched::source(source, changes, is_held)
    }

    fn inventions(&self, source: &str, typed: &str) -> Vec<Change> {
        inventions::find(source, typed)
    }

    fn filled(&self, change: &Change, filling: Filling) -> Change {
        blanks::filled(change, filling)
    }

    fn lenient_flags(&self) -> &'static [&'static str] {
        // A sweep would undo symbols that are bound on first use.
        &["-w", "-Wl,-z,now"]
    }

    fn overflow_flags(&self) -> &'static [&'static str] {
        &["-w", "-fsanitize=signed-integer-overflow"]
    }

    fn prints(&self, source: &str) -> Vec<Print> {
        prints::find(source)
    }

    fn reworded(&self, source: &str, print: &Print, rewording: &Rewording) -> Option<Edit> {
        prints::reworded(source, print, rewording)
    }

    fn with_final_newline(&self, source: &str) -> Option<Edit> {
        prints::with_final_newline(source)
    }
}

fn edit(range: Range<usize>, replacement: impl Into<String>) -> Edit {
    Edit {
        fault: Fault::Statement,
        range,
        replacement: replacement.into(),
    }
}

fn named_children(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    let children = node.named_children(&mut cursor);
    children.filter(|child| child.kind() != "comment").collect()
}
