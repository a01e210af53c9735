//! What each source file declares and names, and so which files a program is made of. It is read from
//! tokens, since a file that does not compile must still be placed.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::JavaGrammar;
use crate::lang::syntax::{Grammar, Token, TokenKind, find_sequence};
use crate::model::source::{extension_of, folder_of, name_of};

const DECLARING: &[&str] = &["class", "interface", "enum", "record"];

#[derive(Clone, Debug)]
pub struct Unit {
    pub path: String,
    pub text: String,
    /// Empty for the unnamed package.
    pub package: String,
    /// Its `package` statement, which is empty if it has none.
    pub package_range: Range<usize>,
    /// Those at the top level.
    pub types: Vec<Type>,
    pub words: HashSet<String>,
    pub has_main: bool,
    pub is_test: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Type {
    pub name: String,
    pub is_public: bool,
    pub has_main: bool,
    /// The names before a parenthesis among its members, and so those of its methods.
    pub methods: HashSet<String>,
    /// Where its closing brace is.
    pub end: Option<usize>,
}

pub fn is_source(path: &str) -> bool {
    extension_of(path) == "java"
        && !matches!(name_of(path), "module-info.java" | "package-info.java")
}

/// A source that is not in UTF-8 was, as a rule, saved on Windows.
pub fn decoded(content: &[u8]) -> String {
    match str::from_utf8(content) {
        Ok(text) => text.to_owned(),
        Err(_) => encoding_rs::WINDOWS_1252.decode(content).0.into_owned(),
    }
}

impl Unit {
    pub fn read(path: &str, content: &[u8]) -> Self {
        let text = decoded(content).trim_start_matches('\u{feff}').to_owned();
        let tokens = JavaGrammar.tokens(&text);
        let statement = tokens.split_inclusive(|token| token.text == ";").next();
        let (package, package_range) = match statement.unwrap_or_default() {
            [first, name @ .., last] if first.text == "package" => {
                let name = name.iter().map(|token| &*token.text).collect();
                (name, first.range.start..last.range.end)
            }
            _ => (String::new(), 0..0),
        };
        let has = |texts: &[&str]| find_sequence(&tokens, texts).is_some();
        let words = tokens.iter().filter(|token| token.kind == TokenKind::Word);
        let mut words: HashSet<_> = words.map(|token| token.text.clone()).collect();
        // A class that is loaded by its name is named in a string.
        if has(&["Class", ".", "forName", "("]) || has(&["loadClass", "("]) {
            let strings = tokens.iter().filter(|token| token.text.starts_with('"'));
            let names = strings.flat_map(|token| token.text.split(['"', '.', '$']));
            words.extend(names.filter(|name| !name.is_empty()).map(str::to_owned));
        }
        Self {
            path: path.to_owned(),
            types: types(&tokens),
            words,
            has_main: has(&["void", "main", "("]),
            is_test: has(&["org", ".", "junit"]) || has(&["junit", ".", "framework"]),
            package,
            package_range,
            text,
        }
    }

    /// The name that the compiler wants the file to have, without its extension.
    pub fn stem(&self) -> &str {
        let public = self.types.iter().find(|one| one.is_public);
        public
            .or(self.types.first())
            .map_or("Main", |one| &one.name)
    }

    pub fn qualified(&self, name: &str) -> String {
        match &*self.package {
            "" => name.to_owned(),
            package => format!("{package}.{name}"),
        }
    }

    pub fn main_class(&self) -> String {
        let mut mains = self.types.iter().filter(|one| one.has_main);
        let public = mains.clone().find(|one| one.is_public);
        self.qualified(public.or(mains.next()).map_or(self.stem(), |one| &one.name))
    }

    /// The folder that its package's folders start from.
    pub fn source_root(&self) -> &str {
        let folder = folder_of(&self.path);
        let folders = self.package.replace('.', "/") + "/";
        folder.strip_suffix(&folders).unwrap_or(folder)
    }

    /// Whether it can name the types of the other.
    fn sees(&self, other: &Self) -> bool {
        let mut parts = other.package.split('.');
        self.package == other.package || parts.all(|part| self.words.contains(part))
    }

    /// The same file, with the same lines, in another package.
    pub fn moved_to(&self, package: &str) -> Self {
        let mut text = self.text.clone();
        let statement = match package {
            "" => String::new(),
            package => format!("package {package};"),
        };
        text.replace_range(self.package_range.clone(), &statement);
        Self::read(&self.path, text.as_bytes())
    }
}

fn types(tokens: &[Token]) -> Vec<Type> {
    let text = |at: usize| tokens.get(at).map_or("", |token| &*token.text);
    let (mut types, mut depth, mut is_public) = (Vec::<Type>::new(), 0usize, false);
    for (at, token) in tokens.iter().enumerate() {
        match (&*token.text, depth, types.last_mut()) {
            ("{" | "(", ..) => depth += 1,
            ("}", 1, Some(last)) => {
                last.end.get_or_insert(token.range.start);
                (depth, is_public) = (0, false);
            }
            ("}" | ")", ..) => depth = depth.saturating_sub(1),
            ("public", 0, _) => is_public = true,
            (word, 0, _)
                if DECLARING.contains(&word) && text(at + 1).starts_with(char::is_alphabetic) =>
            {
                let name = text(at + 1).to_owned();
                types.push(Type {
                    name,
                    is_public,
                    ..Type::default()
                });
            }
            (word, 1, Some(last)) if token.kind == TokenKind::Word && text(at + 1) == "(" => {
                let before = text(at - 1);
                last.has_main |= (before, word) == ("void", "main");
                if !matches!(before, "." | "=" | "new" | "@") {
                    last.methods.insert(word.to_owned());
                }
            }
            _ => {}
        }
    }
    types
}

/// The indexes of `roots`, then of the files that they lead to. Any other may be a draft or a copy.
pub fn reached(units: &[Unit], roots: &[usize]) -> Vec<usize> {
    let mut declaring = HashMap::<&str, Vec<usize>>::new();
    for (at, unit) in units.iter().enumerate().filter(|(_, unit)| !unit.is_test) {
        for one in &unit.types {
            declaring.entry(&one.name).or_default().push(at);
        }
    }
    let names = |at: usize| {
        units[at]
            .types
            .iter()
            .map(move |one| (&*units[at].package, &*one.name))
    };
    let mut found = roots.to_vec();
    let mut known: HashSet<_> = roots.iter().flat_map(|&root| names(root)).collect();
    let mut next = 0;
    while let Some(user) = found.get(next).map(|&at| &units[at]) {
        next += 1;
        let mut words: Vec<_> = user
            .words
            .iter()
            .filter(|word| declaring.contains_key(word.as_str()))
            .collect();
        words.sort();
        for word in words {
            let mut candidates = declaring[word.as_str()].clone();
            // Of two copies, the one beside its user, and then the one that bears the type's name.
            candidates.sort_by_key(|&at| {
                let Unit { path, .. } = &units[at];
                let shared = folder_of(path)
                    .split('/')
                    .zip(folder_of(&user.path).split('/'));
                let nearness = shared.take_while(|(one, other)| one == other).count();
                (
                    usize::MAX - nearness,
                    name_of(path) != format!("{word}.java"),
                    path.len(),
                )
            });
            for at in candidates {
                if user.sees(&units[at]) && !known.contains(&(&*units[at].package, word.as_str())) {
                    known.extend(names(at));
                    found.push(at);
                }
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reached_from_first(files: &[(&str, &str)]) -> Vec<String> {
        let read = |(path, text): &(&str, &str)| Unit::read(path, text.as_bytes());
        let units: Vec<_> = files.iter().map(read).collect();
        let found = reached(&units, &[0]).into_iter();
        found.map(|at| units[at].path.clone()).collect()
    }

    #[test]
    fn a_program_leaves_out_drafts_copies_and_other_packages() {
        let found = reached_from_first(&[
            (
                "src/app/Main.java",
                "package app; import bank.*; class Main { Account a; Helper h; /* Draft */ }",
            ),
            ("old/app/Helper.java", "package app; class Helper {}"),
            ("src/app/Helper - Copy.java", "package app; class Helper {}"),
            ("src/app/Helper.java", "package app; class Helper {}"),
            ("src/app/Draft.java", "package app; class Draft {"),
            (
                "src/shop/Account.java",
                "package shop; public class Account {}",
            ),
            (
                "src/bank/Account.java",
                "package bank; public class Account { Line l; }",
            ),
            ("src/bank/Lines.java", "package bank; record Line(int n) {}"),
        ]);
        let expected = ["app/Main", "bank/Account", "app/Helper", "bank/Lines"];
        assert_eq!(found, expected.map(|name| format!("src/{name}.java")));
    }

    #[test]
    fn the_main_class_is_the_one_that_has_main() {
        let source = "// class No\npackage a.b;\n@Mark({1}) public class A { }\nclass B { static void main(String[] a) { } }";
        let unit = Unit::read("x/a/b/Any (1).java", source.as_bytes());
        assert_eq!(
            (unit.stem(), &*unit.main_class(), unit.source_root()),
            ("A", "a.b.B", "x/")
        );
        assert_eq!(unit.moved_to("").main_class(), "B");
    }
}
