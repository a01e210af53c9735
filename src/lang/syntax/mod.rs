//! Source as tokens and as syntax, in any language that has a [`Grammar`], so that no rule ever
//! looks at raw text.

mod constructs;
mod edits;
mod lexer;
mod outline;
mod tree;

pub use constructs::{Construct, Usage};
pub use edits::{Edit, MutationKind, MutationSite, edits};
pub use lexer::{
    BlockComment, Definitions, Lexicon, Phrasing, Token, TokenKind, fenced, find_sequence, lex,
};
pub use outline::{Callee, Function, Outline};
pub use tree::{Ancestor, descendants, line_of, parse, text_of, walk};

/// What rules and mutation need to know of a language's source.
pub trait Grammar: Sync {
    fn parser(&self) -> tree_sitter::Language;

    fn lexicon(&self) -> &'static Lexicon;

    /// Notes a source's functions, constructs and uses of names. `None` if it is too costly to parse.
    fn outline(&self, source: &str, outline: &mut Outline) -> Option<()>;

    /// What kind of small fault can be made at a node.
    fn site(&self, node: tree_sitter::Node, parent: tree_sitter::Node) -> Option<MutationSite>;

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

/// The student's own code once macros are expanded and dead branches are gone.
pub trait Preprocessed {
    fn code(&self) -> &str;

    /// The file and line that a line of that code comes from.
    fn origin(&self, line: u32) -> Option<&(String, u32)>;

    /// Drops the tokens of a file that lie in a branch from which nothing was kept.
    fn live_tokens(&self, file: &str, tokens: Vec<Token>) -> Vec<Token>;

    /// Whether a word, at its place in a file, is a macro of the student's and not of the `given` code.
    fn redefines(&self, file: &str, word: &Token, given: &[Token]) -> bool;
}
