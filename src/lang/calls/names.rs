//! Which functions a case calls and a program defines, so that no library answers in the student's place.

use std::collections::HashSet;

use crate::lang::syntax::{Definitions, Grammar, Token, TokenKind};

/// The names that a program defines.
#[derive(Default)]
pub struct Defined {
    /// Certainly functions, outside any type.
    functions: HashSet<String>,
    /// Methods, macros, types and aliases too.
    callables: HashSet<String>,
    /// Its macros can make up any name.
    may_hide_names: bool,
}

/// The place of each token that calls a function by its bare name.
pub fn callees(tokens: &[Token]) -> impl Iterator<Item = usize> {
    (0..tokens.len().saturating_sub(1)).filter(|&at| {
        let before = at.checked_sub(1).map(|before| &tokens[before]);
        tokens[at].kind == TokenKind::Word
            && tokens[at + 1].text == "("
            && !before.is_some_and(|before| matches!(&*before.text, "." | "->" | "::" | "~"))
    })
}

impl Defined {
    /// `keyword` is the word before a function's name, in a language that has one.
    pub fn in_code<'a>(
        sources: impl IntoIterator<Item = &'a str>,
        grammar: &dyn Grammar,
        keyword: Option<&str>,
    ) -> Self {
        let mut defined = Self::default();
        for source in sources {
            defined.read(
                source,
                &grammar.tokens(source),
                &grammar.lexicon().definitions,
                keyword,
            );
        }
        defined
    }

    fn read(&mut self, source: &str, tokens: &[Token], words: &Definitions, keyword: Option<&str>) {
        let text = |at: usize| tokens.get(at).map_or("", |token| &*token.text);
        let is_indented: Vec<_> = source
            .split('\n')
            .map(|line| line.starts_with([' ', '\t']))
            .collect();
        let closings = closings(tokens);
        let mut depth = 0usize;
        for (at, token) in tokens.iter().enumerate() {
            depth += usize::from(token.text == "{");
            depth = depth.saturating_sub(usize::from(token.text == "}"));
            self.may_hide_names |= words.name_makers.contains(&&*token.text);
            if token.kind != TokenKind::Word {
                continue;
            }
            let before = text(at.wrapping_sub(1));
            let is_at_top = depth == 0 && is_indented.get(token.line as usize - 1) == Some(&false);
            let is_function = match (keyword, closings.get(at + 1).copied().flatten()) {
                (Some(keyword), _) => before == keyword,
                // The second is a definition from before prototypes.
                (None, Some(end)) => {
                    words.after_parameters.contains(&text(end + 1))
                        || (is_at_top && text(end + 1).starts_with(char::is_alphabetic))
                }
                (None, None) => false,
            };
            let is_alias = is_at_top
                && matches!(text(at + 1), "=" | ":")
                && text(at + 2).starts_with(|c: char| c.is_alphabetic() || "_[(".contains(c));
            if is_function
                && is_at_top
                && !matches!(before, "::" | ":" | ",")
                && !token.in_directive
            {
                self.functions.insert(token.text.clone());
            }
            if is_function || is_alias || words.naming.contains(&before) {
                self.callables.insert(token.text.clone());
            }
        }
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.functions.contains(name)
    }

    /// Whether nothing of the program's could answer a call of this name.
    pub fn lacks(&self, name: &str) -> bool {
        !self.may_hide_names && !self.callables.contains(name)
    }
}

/// For each opening parenthesis, the place of the one that closes it.
fn closings(tokens: &[Token]) -> Vec<Option<usize>> {
    let (mut closings, mut open) = (vec![None; tokens.len()], Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        if token.text == "(" {
            open.push(at);
        } else if token.text == ")"
            && let Some(opening) = open.pop()
        {
            closings[opening] = Some(at);
        }
    }
    closings
}
