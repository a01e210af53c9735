//! Holds a folder that a program wrote against the one that it had to.

use super::files::first_difference;
use crate::model::outcome::{Fact, Finding};
use crate::model::tree::{Node, Tree};

/// The first difference, with what is missing or wrong before what is in excess. `root` is the folder's name.
pub fn fault_in(root: &str, expected: &Tree, actual: Option<&Tree>) -> Option<Finding> {
    let Some(actual) = actual else {
        let name = root.to_owned();
        return Some(Fact::FolderNotMade { name }.into());
    };
    let named = |name| format!("{root}/{name}");
    let mut entries = expected.iter();
    let wrong = entries.find_map(|(name, node)| difference(named(name), node, actual.get(name)));
    wrong.or_else(|| {
        let name = named(actual.keys().find(|name| !expected.contains_key(*name))?);
        Some(Fact::FileNotAskedFor { name }.into())
    })
}

fn difference(name: String, expected: &Node, actual: Option<&Node>) -> Option<Finding> {
    let fact = match (expected, actual) {
        _ if Some(expected) == actual => return None,
        (Node::Folder, _) => Fact::FolderNotMade { name },
        (Node::Link(target), actual) => {
            let expected = target.clone();
            match actual {
                Some(Node::Link(actual)) => {
                    let actual = actual.clone();
                    Fact::WrongLinkTarget {
                        name,
                        expected,
                        actual,
                    }
                }
                _ => Fact::LinkNotMade { name, expected },
            }
        }
        (
            Node::File {
                content,
                is_executable,
            },
            Some(Node::File { content: found, .. }),
        ) => {
            if content != found {
                let (offset, diff) = first_difference(content, found);
                let (expected, actual) = (content.len(), found.len());
                return Some(
                    Fact::WrongFileBytes {
                        name,
                        offset,
                        expected,
                        actual,
                    }
                    .with_diff(diff),
                );
            } else if *is_executable {
                Fact::FileNotExecutable { name }
            } else {
                Fact::FileExecutable { name }
            }
        }
        (_, None) => Fact::FileNotWritten { name },
        (_, Some(_)) => Fact::FileNotPlain { name },
    };
    Some(fact.into())
}
