//! Source as tokens and as syntax, in any language that has a [`Grammar`], so that no rule ever
//! looks at raw text.

mod constructs;
mod edits;
mod lexer;
mod outline;
mod preprocessed;
mod tree;

pub use constructs::{Construct, Usage};
pub use edits::{Edit, Fault, Site, edits};
pub use lexer::{Lexicon, Token, TokenKind, find_sequence, lex};
pub use outline::{Callee, Function, Outline};
pub use preprocessed::Preprocessed;
pub use tree::{Ancestor, descendants, line_of, parse, text_of, walk};

/// What rules and mutation need to know of a language's source.
pub trait Grammar: Sync {
    fn parser(&self) -> tree_sitter::Language;

    fn lexicon(&self) -> Lexicon;

    /// Notes a source's functions, constructs and uses of names. `None` if it is too costly to parse.
    fn outline(&self, source: &str, outline: &mut Outline) -> Option<()>;

    /// What kind of small fault can be made at a node.
    fn site(&self, node: tree_sitter::Node, parent: tree_sitter::Node) -> Option<Site>;

    /// A regular expression for the parts of a string literal that are not its words.
    fn string_syntax(&self) -> &'static str;

    /// One spelling for each type.
    fn canonical_type(&self, spelling: &str) -> String {
        let words: Vec<_> = self
            .tokens(spelling)
            .into_iter()
            .map(|token| token.text)
            .collect();
        words.join(" ")
    }

    /// Without comments or layout.
    fn tokens(&self, source: &str) -> Vec<Token> {
        lex(source, self.lexicon())
    }
}
