//! The parts of a file of tests, so that some can be left out: those that are hidden from students,
//! and those that a student's code does not build with.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// What other code calls it. May be empty, or several names parted by commas.
    pub name: String,
    pub kind: ItemKind,
    pub range: Range<usize>,
    /// What must stand in its place for the file to stay valid.
    pub stub: &'static str,
    pub reach: Reach,
    /// The names by which other code can need it.
    pub defines: Vec<String>,
    /// Its own variables, which hide those of the file.
    pub locals: Vec<String>,
}

/// How a test can come to depend on an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Only by naming it. For a test: it runs under its own name only.
    ByName,
    /// Also without naming it, as with a set-up or an operator.
    Implicit,
    /// It may do anything, and even make tests.
    Unknown,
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
    /// Adds to values that are defined before it. Without it they would be wrong, and not just missing.
    Filler,
    /// May be kept from students, but is never left out to make a file build.
    Detail,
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
            reach: Reach::Implicit,
            defines: Vec::from_iter((!name.is_empty()).then(|| name.to_owned())),
            locals: Vec::new(),
        }
    }

    pub fn reached<'n>(self, reach: Reach, names: impl IntoIterator<Item = &'n str>) -> Self {
        let names = names.into_iter().filter(|name| !name.is_empty());
        Self {
            reach,
            defines: names.map(str::to_owned).collect(),
            ..self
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
            copied = item.range.end;
            if item.kind == ItemKind::Import {
                copied += drop_a_comma(&mut text, &source[copied..]);
            }
            text.extend(source[item.range.clone()].matches('\n'));
        }
    }
    text + &source[copied..]
}

/// For a name that leaves a list. Returns how much of what follows it to skip.
fn drop_a_comma(before: &mut String, after: &str) -> usize {
    if let Some(rest) = after.trim_start_matches(' ').strip_prefix(',') {
        return after.len() - rest.len();
    }
    let end = before.trim_end_matches([' ', '\t', '\r', '\n', '\\']).len();
    if before[..end].ends_with(',') {
        let lines = before[end..].matches('\n').count();
        before.replace_range(end - 1.., &"\n".repeat(lines));
    }
    0
}

/// Whether a name stands in a text as a whole word.
pub fn mentions(text: &str, name: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    !name.is_empty()
        && text.match_indices(name).any(|(at, _)| {
            !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word)
        })
}
