//! Helps the search for a repair in C.

mod places;
mod prints;
mod slips;

use std::ops::Range;

use tree_sitter::Node;

use crate::lang::mending::{Change, Mender, Print, Rewording};
use crate::lang::syntax::{Edit, Fault};
use crate::launch::Program;

pub struct CMender;

impl Mender for CMender {
    fn slips(&self, source: &str) -> Vec<Change> {
        slips::classic(source)
    }

    fn long_shots(&self, source: &str) -> Vec<Change> {
        slips::long_shots(source)
    }

    fn places(&self, source: &str) -> Vec<Range<usize>> {
        let places = places::find(source);
        places.into_iter().map(|place| place.range).collect()
    }

    fn traced(&self, source: &str) -> String {
        places::traced(source)
    }

    fn switched(&self, source: &str, edits: &[(usize, &Edit)]) -> String {
        places::switched(source, edits)
    }

    fn variant(&self, switched: &Program, number: usize) -> Program {
        // Its name is the one thing about a run that a beginner's program does not read.
        Program {
            args: vec![number.to_string()],
            ..switched.clone()
        }
    }

    fn lenient_flags(&self) -> &'static [&'static str] {
        &["-w"]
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
