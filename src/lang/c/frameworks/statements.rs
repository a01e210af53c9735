//! Cuts C or C++ into its top-level statements. A parser would not do: tests are made of macros.

use std::ops::Range;

use crate::lang::c::CppGrammar;
use crate::lang::syntax::{Grammar, Token, TokenKind};

pub struct TopLevel {
    /// Without the preprocessor's lines. Never empty.
    pub tokens: Vec<Token>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemForm {
    Function,
    /// A prototype, or an `extern` variable.
    Declaration,
    Variable,
    Type,
}

pub fn statements(source: &str) -> Vec<TopLevel> {
    let mut all = Vec::new();
    let (mut tokens, mut depth) = (Vec::<Token>::new(), 0usize);
    for token in CppGrammar.tokens(source) {
        if token.in_directive {
            continue;
        }
        let first = tokens.first().map_or("", |first| &*first.text);
        let is_scope = first == "namespace" || (first == "extern" && tokens.len() == 2);
        // A macro with no semicolon must not swallow the test that follows it.
        let follows_macro = tokens.last().is_some_and(|last| last.text == ")")
            && (token.text.contains("TEST") || token.text == "SCENARIO");
        if depth == 0 && (follows_macro || token.text == "}" || (token.text == "{" && is_scope)) {
            tokens.clear();
            if !follows_macro {
                continue;
            }
        }
        match &*token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        let (is_semicolon, is_brace) = (token.text == ";", token.text == "}");
        tokens.push(token);
        if depth == 0 && (is_semicolon || is_brace) {
            let statement = TopLevel { tokens };
            if is_semicolon || statement.form() == ItemForm::Function {
                all.push(statement);
                tokens = Vec::new();
            } else {
                tokens = statement.tokens;
            }
        }
    }
    all
}

impl TopLevel {
    pub fn range(&self) -> Range<usize> {
        self.tokens[0].range.start..self.tokens[self.tokens.len() - 1].range.end
    }

    pub fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.text)
    }

    /// Where the name of what it declares ends.
    fn head(&self) -> usize {
        let is_end = |at: &usize| match self.word(*at) {
            "(" => !(0..*at)
                .rev()
                .take(2)
                .any(|before| self.word(before) == "__attribute__"),
            "=" | "[" => *at == 0 || self.word(at - 1) != "operator",
            word => matches!(word, "{" | ";" | ":"),
        };
        (0..self.tokens.len()).find(is_end).unwrap_or(0)
    }

    /// Whether a word stands before its name.
    pub fn is(&self, word: &str) -> bool {
        (0..self.head()).any(|at| self.word(at) == word)
    }

    pub fn form(&self) -> ItemForm {
        let has_body = self.tokens.iter().any(|token| token.text == "{");
        let is_composite = ["struct", "class", "enum", "union"]
            .iter()
            .any(|word| self.is(word));
        match self.word(self.head()) {
            _ if self.is("typedef") || self.is("using") => ItemForm::Type,
            "(" if self.word(self.tokens.len() - 1) == "}" && has_body => ItemForm::Function,
            "(" => ItemForm::Declaration,
            "{" | ":" if is_composite => ItemForm::Type,
            _ if self.is("extern") => ItemForm::Declaration,
            _ => ItemForm::Variable,
        }
    }

    /// Empty for an operator or a member, which nothing calls by that name alone.
    pub fn name(&self) -> &str {
        let at = if self.is("typedef") {
            self.tokens.len() - 1
        } else {
            self.head()
        };
        match at.checked_sub(1).map(|at| &self.tokens[at]) {
            Some(token) if token.kind == TokenKind::Word && !self.is("operator") => {
                let is_member = at > 1 && self.word(at - 2) == "::";
                if is_member { "" } else { &token.text }
            }
            _ => "",
        }
    }

    /// What stands between its first brackets, parted at the commas.
    pub fn arguments(&self) -> Vec<&[Token]> {
        let rest = self.tokens.get(self.head() + 1..).unwrap_or_default();
        let end = rest.iter().position(|token| token.text == ")").unwrap_or(0);
        rest[..end].split(|token| token.text == ",").collect()
    }

    /// A function called `test…` that takes nothing.
    pub fn is_test_function(&self, start: &str) -> bool {
        let takes_nothing = match self.arguments()[..] {
            [[]] => true,
            [[only]] => only.text == "void",
            _ => false,
        };
        self.form() == ItemForm::Function && self.name().starts_with(start) && takes_nothing
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_statement_has_its_name() {
        let source = "#include <a.h>\nnamespace { typedef struct { int x; } point;
            static int all[] = {1, 2}; int f(int);
            struct Base : Test { void g() {} };
            bool operator==(A a, A b) { return 1; } }
            REGISTER(x) TEST(A, b) { if (1) {} } void Base::h() {}";
        let found = statements(source);
        let names: Vec<_> = found.iter().map(TopLevel::name).collect();
        assert_eq!(names, ["point", "all", "f", "Base", "", "TEST", ""]);
    }
}
