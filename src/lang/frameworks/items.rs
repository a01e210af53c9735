//! The parts of a file of tests, so that some can be left out: those that are hidden from students,
//! and those that a student's code does not build with.

use std::ops::Range;

use super::Framework;
use crate::model::launch::Files;
use crate::model::source::name_of;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// What other code calls it. May be empty, or several names parted by commas.
    pub name: String,
    pub kind: ItemKind,
    pub range: Range<usize>,
    /// What must stand in its place for the file to stay valid.
    pub stub: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// With its name in the framework's report.
    Test(String),
    /// A line that registers or calls the test of its name, and goes with it.
    Registration,
    /// One name of a list that is imported.
    Import,
    /// A class or a module.
    Group,
    Helper,
}

impl Item {
    /// With the comments just above it, which may say as much as it does.
    pub fn new(
        name: &str,
        kind: ItemKind,
        range: Range<usize>,
        source: &str,
        comment: &str,
    ) -> Self {
        let line_start = |at: usize| source[..at].rfind('\n').map_or(0, |end| end + 1);
        let mut start = range.start;
        while source[line_start(start)..start].trim().is_empty() && line_start(start) > 0 {
            let above = &source[line_start(line_start(start) - 1)..start];
            let text = above.trim_start();
            let is_block =
                comment == "//" && text.starts_with("/*") && text.trim_end().ends_with("*/");
            let is_blank = above
                .lines()
                .next()
                .is_none_or(|line| line.trim().is_empty());
            if is_blank || !(text.starts_with(comment) || is_block) {
                break;
            }
            let is_aligned = above.len() - text.len() == start - line_start(start);
            if !is_aligned {
                break;
            }
            start -= text.len();
        }
        let rest = source[range.end..].lines().next().unwrap_or_default();
        let has_remark = rest.trim_start().starts_with(comment);
        Self {
            name: name.to_owned(),
            kind,
            range: start..range.end + if has_remark { rest.len() } else { 0 },
            stub: "",
        }
    }

    pub fn test(&self) -> Option<&str> {
        match &self.kind {
            ItemKind::Test(name) => Some(name),
            _ => None,
        }
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.range.start <= other.range.start && other.range.end <= self.range.end
    }
}

/// The source without these items and their registrations. Every other line keeps its number.
pub fn cut(source: &str, all: &[Item], gone: &[&Item]) -> String {
    let goes_along = |item: &&Item| {
        let is_its_test = |test: &&Item| test.test().is_some() && test.name == item.name;
        item.kind == ItemKind::Registration && gone.iter().any(is_its_test)
    };
    let mut gone: Vec<_> = all
        .iter()
        .filter(goes_along)
        .chain(gone.iter().copied())
        .collect();
    gone.sort_by_key(|item| (item.range.start, usize::MAX - item.range.end));
    let (mut text, mut copied) = (String::new(), 0);
    for item in gone {
        if item.range.start >= copied {
            text.extend([&source[copied..item.range.start], item.stub]);
            text.extend(source[item.range.clone()].matches('\n'));
            copied = item.range.end;
        }
    }
    text + &source[copied..]
}

/// The files without the tests that `is_hidden` picks by file and name, nor the helpers, values and
/// files that only those tests name.
pub fn without_tests(
    framework: &dyn Framework,
    files: &Files,
    is_hidden: impl Fn(&str, &str) -> bool,
) -> Files {
    let mut files = files.clone();
    let mut removed = String::new();
    loop {
        let texts: Vec<_> = files
            .iter()
            .map(|(_, content)| String::from_utf8_lossy(content).into_owned())
            .collect();
        let (mut kept, known) = (Files::new(), removed.len());
        for ((path, content), source) in files.iter().zip(&texts) {
            let mut others = files
                .iter()
                .zip(&texts)
                .filter(|((other, _), _)| other != path);
            let others: Vec<_> = others.by_ref().map(|(_, text)| text.as_str()).collect();
            let is_named_in =
                |text: &str, names: &str| names.split(',').any(|name| mentions(text, name));
            let is_orphan = |names: &str| {
                is_named_in(&removed[..known], names)
                    && !others.iter().any(|text| is_named_in(text, names))
            };
            let items = framework.items(path, source);
            let is_gone = |item: &Item| item.test().is_some_and(|test| is_hidden(path, test));
            let tests = || items.iter().filter(|item| item.test().is_some());
            // What is declared, defined and filled in several places stays or goes as one.
            let without_helper = |name: &str| {
                let is_part = |item: &&Item| {
                    item.name == name
                        && matches!(item.kind, ItemKind::Group | ItemKind::Helper)
                        && !tests().any(|test| item.holds(test))
                };
                let parts: Vec<_> = items.iter().filter(is_part).collect();
                cut(source, &[], &parts)
            };
            let gone = items.iter().filter(|item| {
                let rest = [&source[..item.range.start], &source[item.range.end..]];
                let mut inner = tests().filter(|test| item.holds(test)).peekable();
                match item.kind {
                    ItemKind::Group if inner.peek().is_some() => {
                        inner.all(is_gone) && !rest.iter().any(|text| mentions(text, &item.name))
                    }
                    ItemKind::Group | ItemKind::Helper => {
                        is_orphan(&item.name)
                            && !is_named_in(&without_helper(&item.name), &item.name)
                    }
                    _ => is_gone(item),
                }
            });
            let gone: Vec<_> = gone.collect();
            let stem = name_of(path).split('.').next().unwrap_or_default();
            let is_needless = match tests().next() {
                Some(_) => tests().all(is_gone),
                None => !framework.owns(path) && is_orphan(stem),
            };
            let mut cut_out = String::new();
            if is_needless {
                cut_out.extend([source, "\n"]);
            } else if gone.is_empty() {
                kept.push((path.clone(), content.clone()));
            } else {
                cut_out.extend(
                    gone.iter()
                        .flat_map(|item| [&source[item.range.clone()], "\n"]),
                );
                kept.push((path.clone(), cut(source, &items, &gone).as_bytes().into()));
            }
            removed += &cut_out;
        }
        if removed.len() == known {
            return files;
        }
        files = kept;
    }
}

/// Whether a name stands in a text as a whole word.
pub fn mentions(text: &str, name: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    !name.is_empty()
        && text.match_indices(name).any(|(at, _)| {
            !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word)
        })
}
