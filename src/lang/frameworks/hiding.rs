//! Makes the copy of a suite that students may have. It starts from the visible tests and keeps what
//! they lead to, so what nobody thought of is left out. Code that can be proved neither needed nor
//! needless stays, since marks come first, and is reported as a doubt.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::data_files::{self, Mentions};
use super::{Framework, Item, ItemKind, Reach, cut};
use crate::lang::syntax::{Token, TokenKind};
use crate::model::source::{folder_of, name_of};

/// With one of these, code can use a name that it does not spell.
#[rustfmt::skip]
const REFLECTION: &[&str] = &[
    "getattr", "globals", "vars", "eval", "exec", "getfixturevalue", "getDeclaredMethod", "getMethod", "##",
];

/// Which checks run a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Visible,
    Hidden,
    Nobody,
}

/// Which checks have a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// Students get it in any case.
    Public,
    VisibleOnly,
    /// Both kinds, and no hidden test can come from it.
    Support,
    /// Both kinds, and a hidden check may pick tests in it.
    Mixed,
    HiddenOnly,
}

pub struct SuiteFile {
    pub path: String,
    pub content: Arc<[u8]>,
    pub sharing: Sharing,
    /// A framework is asked to run it.
    pub is_root: bool,
}

/// What students may have of one file.
pub struct VisibleCopy {
    pub content: Arc<[u8]>,
    /// The first line that may serve hidden tests and could not be taken out. 0 stands for the whole file.
    pub doubt: Option<usize>,
}

/// A file or an item, with the words that are in none of its inner items.
struct Part {
    file: usize,
    item: Item,
    holder: Option<usize>,
    is_leaf: bool,
    words: HashSet<String>,
    strings: Vec<String>,
    /// Of a test.
    audience: Option<Audience>,
    holds_visible: bool,
    holds_hidden: bool,
}

/// The parts that some tests lead to.
struct Closure<'p> {
    has: Vec<bool>,
    /// The words of those parts.
    used: HashSet<&'p str>,
    /// The names that they define, whose other definitions must stay with them.
    defined: HashSet<&'p str>,
}

struct Suite<'f> {
    files: &'f [SuiteFile],
    /// A holder comes before what it holds, and a file's parts follow one another.
    parts: Vec<Part>,
    /// By file: its comments that belong to no test or helper.
    comments: Vec<Vec<Range<usize>>>,
}

/// By path, without the files that students do not get. `audience` takes a file and a test's name.
pub fn visible_copies(
    framework: &dyn Framework,
    files: &[SuiteFile],
    audience: impl Fn(&SuiteFile, &str) -> Audience,
) -> HashMap<String, VisibleCopy> {
    let mut suite = Suite {
        files,
        parts: Vec::new(),
        comments: Vec::new(),
    };
    for at in 0..files.len() {
        suite.read(at, framework, &audience);
    }
    let hidden = suite.hidden_closure();
    let sure = suite.visible_closure(&hidden, false);
    let kept = suite.visible_closure(&hidden, true);
    let mentions = [&kept, &hidden].map(|closure| suite.mentions(closure));

    let secret_names = suite.names_of_hidden_tests();

    let mut copies = HashMap::new();
    for (at, file) in files.iter().enumerate() {
        let copy = match file.sharing {
            Sharing::HiddenOnly => None,
            Sharing::Public => Some(whole(file)),
            _ if suite.is_old_copy(at, &secret_names, &kept) => None,
            _ if suite.parts.iter().any(|part| part.file == at) => {
                suite.copy(at, &hidden, &sure, &kept)
            }
            _ if framework.owns(&file.path) => Some(whole(file)),
            _ => data_files::copy(file, &mentions[0], &mentions[1], &secret_names),
        };
        copies.extend(copy.map(|copy| (file.path.clone(), copy)));
    }
    copies
}

pub(super) fn whole(file: &SuiteFile) -> VisibleCopy {
    VisibleCopy {
        content: file.content.clone(),
        doubt: None,
    }
}

/// What other code calls a file.
fn module_name(path: &str) -> &str {
    match name_of(path).split('.').next().unwrap_or_default() {
        "mod" | "__init__" => name_of(folder_of(path).trim_end_matches('/')),
        stem => stem,
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    pieces.filter(|word| !word.is_empty())
}

impl Part {
    fn new(file: usize, item: Item) -> Self {
        Self {
            file,
            item,
            holder: None,
            is_leaf: true,
            words: HashSet::new(),
            strings: Vec::new(),
            audience: None,
            holds_visible: false,
            holds_hidden: false,
        }
    }

    /// A string may be a name. A sentence is none, though it may format one between braces.
    fn add(&mut self, token: &Token, follows_dot: bool) {
        let text = &token.text;
        let pieces = match token.kind {
            TokenKind::Quoted if text.contains(char::is_whitespace) => {
                let braced = text.split('{').skip(1);
                let braced = braced.filter_map(|rest| rest.split('}').next());
                braced.flat_map(words).collect()
            }
            TokenKind::Quoted => words(text).collect(),
            _ => vec![&**text],
        };
        for word in pieces.into_iter().map(str::to_owned) {
            let is_local = !follows_dot && self.item.locals.contains(&word);
            if !is_local && !self.item.defines.contains(&word) {
                self.words.insert(word);
            }
        }
        if token.kind == TokenKind::Quoted {
            self.strings.push(text.trim_matches(['"', '\'']).to_owned());
        }
    }

    fn is_among(&self, names: &HashSet<&str>) -> bool {
        self.item.defines.iter().any(|name| names.contains(&**name))
    }
}

impl Closure<'_> {
    fn names(&self, part: &Part) -> bool {
        part.is_among(&self.used) || part.is_among(&self.defined)
    }
}

impl Suite<'_> {
    fn read(
        &mut self,
        at: usize,
        framework: &dyn Framework,
        audience: &impl Fn(&SuiteFile, &str) -> Audience,
    ) {
        let (file, first) = (&self.files[at], self.parts.len());
        self.comments.push(Vec::new());
        let Some(language) = crate::lang::of_code(&file.path) else {
            return;
        };
        let source = String::from_utf8_lossy(&file.content);
        let mut items = framework.items(&file.path, &source);
        if items.is_empty() && framework.owns(&file.path) {
            return;
        }
        items.sort_by_key(|item| (item.range.start, usize::MAX - item.range.end));
        let mut own = Item::new("", ItemKind::Group, 0..source.len(), &source, "#");
        if !framework.owns(&file.path) {
            own.defines.push(module_name(&file.path).to_owned());
        }
        self.parts.push(Part::new(at, own));

        let mut open = vec![first];
        for item in items {
            open.retain(|&outer| self.parts[outer].item.holds(&item));
            let mut part = Part::new(at, item);
            part.holder = open.last().copied();
            part.audience = part.item.test().map(|name| audience(file, name));
            // It may inherit tests, whose names start with its own.
            let is_group = part.item.kind == ItemKind::Group && file.is_root;
            let of_group = is_group.then(|| audience(file, &format!("{}::", part.item.name)));
            let only_inherits = part.item.reach == Reach::Unknown;
            part.holds_visible = part.audience == Some(Audience::Visible)
                || (only_inherits && of_group == Some(Audience::Visible));
            part.holds_hidden = part.audience.or(of_group) == Some(Audience::Hidden);
            for &outer in &open {
                let outer = &mut self.parts[outer];
                outer.is_leaf = false;
                outer.holds_visible |= part.holds_visible;
                outer.holds_hidden |= part.holds_hidden;
            }
            open.push(self.parts.len());
            self.parts.push(part);
        }
        self.parts[first].holds_hidden |= file.is_root && audience(file, "") == Audience::Hidden;

        let mut owners = vec![first; source.len()];
        for (index, part) in self.parts.iter().enumerate().skip(first + 1) {
            owners[part.item.range.clone()].fill(index);
        }
        let tokens = language.grammar().map(|grammar| grammar.tokens(&source));
        let (mut gaps, mut end, mut follows_dot) = (Vec::new(), 0, false);
        for token in tokens.iter().flatten() {
            self.parts[owners[token.range.start]].add(token, follows_dot);
            gaps.push(end..token.range.start);
            (end, follows_dot) = (token.range.end, token.text == ".");
        }
        gaps.extend(tokens.is_some().then_some(end..source.len()));
        for gap in gaps {
            let mut start = gap.start;
            for line in source[gap].split_inclusive('\n') {
                let text = line.trim_start();
                let from = start + line.len() - text.len();
                let length = text.trim_end().trim_end_matches('\\').len();
                if length > 0 && self.parts[owners[from]].item.kind == ItemKind::Group {
                    self.comments[at].push(from..from + length);
                }
                start += line.len();
            }
        }
    }

    /// Takes in parts until `takes` accepts no more. A part needs its holder.
    fn close<'p>(&'p self, takes: impl Fn(&Part, &Closure) -> bool) -> Closure<'p> {
        let mut closure = Closure {
            has: vec![false; self.parts.len()],
            used: HashSet::new(),
            defined: HashSet::new(),
        };
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (at, part) in self.parts.iter().enumerate() {
                let is_open = part.holder.is_none_or(|holder| closure.has[holder]);
                // It goes or stays with its test.
                let is_apart = part.item.kind == ItemKind::Registration;
                if closure.has[at] || !is_open || is_apart || !takes(part, &closure) {
                    continue;
                }
                (closure.has[at], has_grown) = (true, true);
                closure.used.extend(part.words.iter().map(String::as_str));
                if part.is_leaf && part.holder.is_some() {
                    let names = part.item.defines.iter();
                    closure.defined.extend(names.map(String::as_str));
                }
            }
        }
        closure
    }

    fn hidden_closure(&self) -> Closure<'_> {
        self.close(|part, closure| {
            let file = &self.files[part.file];
            let is_implied = match part.holder {
                None => file.sharing != Sharing::VisibleOnly,
                Some(_) => part.item.defines.is_empty() && part.item.reach != Reach::ByName,
            };
            match part.audience {
                _ if file.sharing == Sharing::HiddenOnly || part.holds_hidden => true,
                Some(Audience::Visible) => false,
                Some(_) => self.is_inherited(part, closure),
                None => is_implied || closure.names(part),
            }
        })
    }

    /// Whether the class of a test is named, as another's base.
    fn is_inherited(&self, test: &Part, closure: &Closure) -> bool {
        let holder = test.holder.map(|holder| &self.parts[holder]);
        holder.is_some_and(|holder| holder.is_among(&closure.used))
    }

    fn visible_closure(&self, hidden: &Closure, takes_doubts: bool) -> Closure<'_> {
        self.close(|part, closure| {
            let file = &self.files[part.file];
            let is_whole = matches!(file.sharing, Sharing::Public | Sharing::VisibleOnly);
            if file.sharing == Sharing::HiddenOnly || part.audience == Some(Audience::Hidden) {
                return false;
            }
            if part.holds_visible || closure.names(part) || file.sharing == Sharing::Public {
                return true;
            }
            if part.holder.is_none() {
                return match file.is_root {
                    true => !part.holds_hidden,
                    false => !part.is_among(&hidden.used),
                };
            }
            if is_whole || part.holds_hidden {
                return is_whole;
            }
            match part.item.reach {
                // A file that is not run by itself gives its tests other names.
                reach if part.audience.is_some() => {
                    reach != Reach::ByName || !file.is_root || self.is_inherited(part, closure)
                }
                _ if part.is_among(&hidden.used) => false,
                Reach::Implicit => true,
                Reach::Unknown => takes_doubts,
                Reach::ByName => {
                    let reflects = REFLECTION.iter().any(|word| closure.used.contains(word));
                    takes_doubts && reflects && !part.item.defines.is_empty()
                }
            }
        })
    }

    /// Those that no visible test has too, and that are too long to be met by chance.
    fn names_of_hidden_tests(&self) -> HashSet<&str> {
        let names = |audience| {
            let tests = self
                .parts
                .iter()
                .filter(move |part| part.audience == Some(audience));
            tests.map(|test| test.item.name.as_str())
        };
        let mut hidden: HashSet<_> = names(Audience::Hidden).collect();
        names(Audience::Visible).for_each(|name| _ = hidden.remove(name));
        hidden.retain(|name| name.len() >= 8 || name.starts_with("test"));
        hidden
    }

    /// Whether a file that nothing runs or names declares a hidden test again.
    fn is_old_copy(&self, at: usize, secret_names: &HashSet<&str>, kept: &Closure) -> bool {
        let file = &self.files[at];
        let mut tests = self
            .parts
            .iter()
            .filter(|part| part.file == at && part.audience.is_some());
        !file.is_root
            && !kept.used.contains(module_name(&file.path))
            && tests.any(|test| secret_names.contains(&*test.item.name))
    }

    fn mentions<'p>(&'p self, closure: &'p Closure) -> Mentions<'p> {
        let parts = self.parts.iter().zip(&closure.has);
        let parts = parts.filter(|(_, has)| **has);
        let strings = parts.flat_map(|(part, _)| &part.strings);
        Mentions::new(&closure.used, strings.map(String::as_str), self.files)
    }

    fn copy(
        &self,
        at: usize,
        hidden: &Closure,
        sure: &Closure,
        kept: &Closure,
    ) -> Option<VisibleCopy> {
        let file = &self.files[at];
        let mut parts = self.parts.iter().enumerate();
        let (first, _) = parts.find(|(_, part)| part.file == at)?;
        if !kept.has[first] || file.sharing == Sharing::VisibleOnly {
            return kept.has[first].then(|| whole(file));
        }
        let source = String::from_utf8_lossy(&file.content);
        let (mut all, mut gone, mut doubt) = (Vec::new(), Vec::new(), None);
        for (index, part) in parts.take_while(|(_, part)| part.file == at) {
            all.push(part.item.clone());
            if !kept.has[index] && part.item.kind != ItemKind::Registration {
                gone.push(part.item.clone());
            } else if kept.has[index] && self.is_doubt(part, sure.has[index], hidden, sure) {
                doubt.get_or_insert(source[..part.item.range.start].matches('\n').count() + 1);
            }
        }
        if !gone.is_empty() || file.sharing == Sharing::Mixed {
            gone.extend(self.comments[at].iter().map(|range| Item {
                range: range.clone(),
                stub: " ",
                ..Item::new("", ItemKind::Helper, 0..0, "", "#")
            }));
        }
        let text = cut(&source, &all, &Vec::from_iter(&gone));
        Some(VisibleCopy {
            content: text.as_bytes().into(),
            doubt,
        })
    }

    /// For a part that stays.
    fn is_doubt(&self, part: &Part, is_sure: bool, hidden: &Closure, sure: &Closure) -> bool {
        let is_secret = |name: &str| hidden.used.contains(name) && !sure.used.contains(name);
        if is_sure {
            // One statement sets a value of each side.
            let mut names = part.item.defines.iter();
            return part.item.reach != Reach::Implicit
                && part.audience.is_none()
                && part.item.defines.len() > 1
                && names.any(|name| is_secret(name));
        }
        let is_value = |name: &String| {
            let mut parts = self.parts.iter();
            parts.any(|one| one.item.reach != Reach::Implicit && one.item.defines.contains(name))
        };
        self.files[part.file].sharing == Sharing::Mixed
            || part.item.defines.iter().any(|name| is_secret(name))
            || part
                .words
                .iter()
                .any(|word| is_secret(word) && is_value(word))
    }
}
