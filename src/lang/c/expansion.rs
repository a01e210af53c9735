//! Reads what `cc -E -dD` prints: the student's own code once macros are expanded and dead
//! branches are gone, without the system's headers.

use std::collections::HashSet;

use crate::lang::syntax::{Preprocessed, Token, find_sequence};

#[derive(Debug, Default)]
pub struct Expansion {
    code: String,
    /// The file and line that each line of `code` comes from.
    origins: Vec<(String, u32)>,
    /// Lines that the preprocessor kept, directives included.
    kept: HashSet<(String, u32)>,
    /// Each `#define` and `#undef` of the student's, in order.
    macros: Vec<MacroChange>,
}

#[derive(Debug)]
struct MacroChange {
    name: String,
    defined: bool,
    /// How many lines of `code` come before it.
    position: usize,
}

impl Expansion {
    /// `is_teachers` tells the files that are no more the student's than the system's are.
    pub fn parse(output: &str, is_teachers: impl Fn(&str) -> bool) -> Self {
        let mut result = Self::default();
        let (mut file, mut line, mut in_system_code) = (String::new(), 0u32, true);
        for text in output.lines() {
            if let Some((number, name, flags)) = line_marker(text) {
                // A system macro expanded in the student's file keeps that file's name.
                if name != file {
                    in_system_code =
                        flags.contains('3') || name.starts_with('<') || is_teachers(&name);
                }
                (file, line) = (name, number);
                continue;
            }
            if !in_system_code && !text.trim().is_empty() {
                result.keep(text, &file, line);
            }
            line = line.saturating_add(1);
        }
        result
    }

    fn keep(&mut self, text: &str, file: &str, line: u32) {
        let origin = (file.trim_start_matches("./").to_owned(), line);
        self.kept.insert(origin.clone());
        let Some(directive) = text.trim_start().strip_prefix('#') else {
            self.code.extend([text, "\n"]);
            return self.origins.push(origin);
        };
        if let [verb @ ("define" | "undef"), name] =
            directive.split([' ', '(']).take(2).collect::<Vec<_>>()[..]
        {
            let position = self.origins.len();
            self.macros.push(MacroChange {
                name: name.to_owned(),
                defined: verb == "define",
                position,
            });
        }
    }
}

impl Preprocessed for Expansion {
    fn code(&self) -> &str {
        &self.code
    }

    fn origin(&self, line: u32) -> Option<&(String, u32)> {
        self.origins.get((line as usize).checked_sub(1)?)
    }

    fn live_tokens(&self, file: &str, tokens: Vec<Token>) -> Vec<Token> {
        let is_conditional = |at: usize| {
            tokens[at].text == "#"
                && tokens.get(at + 1).is_some_and(|verb| {
                    ["if", "el", "endif"]
                        .iter()
                        .any(|start| verb.text.starts_with(start))
                })
        };
        let mut starts: Vec<usize> = (0..tokens.len())
            .filter(|&at| at == 0 || is_conditional(at))
            .collect();
        starts.push(tokens.len());
        let is_live = |stretch: &&[Token]| {
            stretch
                .iter()
                .any(|token| self.kept.contains(&(file.to_owned(), token.line)))
        };
        starts
            .windows(2)
            .map(|pair| &tokens[pair[0]..pair[1]])
            .filter(is_live)
            .flatten()
            .cloned()
            .collect()
    }

    fn redefines(&self, file: &str, word: &Token, given: &[Token]) -> bool {
        if !self.macros.iter().any(|change| change.name == word.text)
            || find_sequence(given, &["#", "define", &word.text]).is_some()
        {
            return false;
        }
        let position = self
            .origins
            .iter()
            .position(|(name, line)| name == file && *line >= word.line);
        let mut earlier = self
            .macros
            .iter()
            .filter(|change| position.is_none_or(|position| change.position <= position));
        earlier
            .rfind(|change| change.name == word.text)
            .is_some_and(|change| change.defined)
    }
}

/// `# 12 "name" flags`
fn line_marker(text: &str) -> Option<(u32, String, &str)> {
    let (number, rest) = text.strip_prefix("# ")?.split_once(" \"")?;
    let (name, flags) = rest.rsplit_once('"')?;
    Some((number.parse().ok()?, unescape(name), flags))
}

/// Compilers write a backslash before a quote, and clang writes an accent in octal.
fn unescape(name: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), name.as_bytes());
    loop {
        let (byte, after) = match rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [
                b'\\',
                a @ b'0'..=b'3',
                b @ b'0'..=b'7',
                c @ b'0'..=b'7',
                after @ ..,
            ] => ((a & 7) << 6 | (b & 7) << 3 | c & 7, after),
            [b'\\', byte, after @ ..] | [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}
