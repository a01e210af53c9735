//! Finds the line of a key in the tree.

use std::collections::VecDeque;

use super::tree::{Content, Node, Style};

/// One step down from a mapping, as validation knows it.
#[derive(Clone, Debug)]
pub enum PathStep {
    /// To the item with this id, in the nearest list that has one. `repeat` skips earlier namesakes.
    Id {
        id: String,
        repeat: usize,
    },
    /// To this key, in the mapping itself or else in the nearest mapping inside it.
    Key(String),
    Item(usize),
}

/// A value, with its key unless it is an item of a list.
type Child<'a> = (Option<&'a Node>, &'a Node);

impl Node {
    /// The line where these steps end, or the last one that can be taken.
    pub fn line_of(&self, steps: &[PathStep]) -> usize {
        let (key, value) = self.follow(steps);
        key.unwrap_or(value).line
    }

    /// Whether the mapping where these steps end has this key, even with no value.
    pub fn has_key(&self, steps: &[PathStep], key: &str) -> bool {
        self.follow(steps).1.get(key).is_some()
    }

    fn follow(&self, steps: &[PathStep]) -> Child<'_> {
        let mut reached: Child = (None, self);
        for step in steps {
            let Some(child) = reached.1.take(step) else {
                break;
            };
            reached = child;
        }
        reached
    }

    /// The lines on which this key has a `>` block.
    pub fn folded_lines(&self, key: &str) -> Vec<usize> {
        let mut lines = Vec::new();
        for (own, value) in self.nearest_first(true) {
            if let (Some(own), Content::Scalar(_, Style::Folded)) = (own, &value.content)
                && own.text() == Some(key)
            {
                lines.push(own.line);
            }
        }
        lines.sort();
        lines
    }

    fn take(&self, step: &PathStep) -> Option<Child<'_>> {
        match step {
            PathStep::Item(index) => Some((None, self.items().get(*index)?)),
            PathStep::Key(key) => self
                .nearest_first(false)
                .find(|(own, _)| own.and_then(Node::text) == Some(key)),
            PathStep::Id { id, repeat } => self
                .nearest_first(true)
                .filter(|(key, item)| {
                    key.is_none() && item.get("id").and_then(Node::text) == Some(id)
                })
                .nth(*repeat),
        }
    }

    /// What lies inside this value, breadth first.
    fn nearest_first(&self, enters_lists: bool) -> impl Iterator<Item = Child<'_>> {
        let mut queue = VecDeque::from([(None, self)]);
        let walk = std::iter::from_fn(move || {
            let (key, value): Child = queue.pop_front()?;
            queue.extend(
                value
                    .entries()
                    .iter()
                    .map(|(key, inner)| (Some(key), inner)),
            );
            // The rows of a table have the teacher's own names, which may well be `id`.
            if enters_lists && key.and_then(Node::text) != Some("cases") {
                queue.extend(value.items().iter().map(|item| (None, item)));
            }
            Some((key, value))
        });
        walk.skip(1)
    }
}
