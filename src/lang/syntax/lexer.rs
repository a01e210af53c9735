//! Cuts source into tokens. Unlike a parser's leaves, these are the same whether or not the code
//! compiles, and reach inside preprocessor lines.

use std::ops::Range;

use crate::text::stray_byte;

/// How a language writes its words, comments, strings and values.
pub struct Lexicon {
    pub keywords: &'static [&'static str],
    /// The keywords by which a program makes a choice or loops.
    pub choices: &'static [&'static str],
    pub phrasing: Phrasing,
    /// The tokens that start a line which only names other code.
    pub imports: &'static [&'static [&'static str]],
    pub line_comment: &'static str,
    pub block_comment: Option<BlockComment>,
    /// What starts a line for the preprocessor.
    pub directive: Option<char>,
    /// Whether a line that is not indented ends all blocks.
    pub indents_blocks: bool,
    pub strings_span_lines: bool,
    /// Tried first: the length and the kind of a token that only this language has, such as a raw string.
    pub own_token: fn(&str) -> Option<(usize, TokenKind)>,
    pub definitions: Definitions,
}

/// What tells two spellings of one statement from two statements, in the search for copies.
#[derive(Clone, Copy)]
pub struct Phrasing {
    /// The tokens that lie between statements, with the keywords of loops: one loop is as good as another.
    pub separators: &'static [&'static str],
    pub lines_end_statements: bool,
    /// Those that can be added or left out with no thought. Negation is one, since branches can be swapped.
    pub fillers: &'static [&'static str],
    /// What comes before a variable's name inside a string.
    pub interpolations: &'static [&'static str],
    /// Whether a type may follow a name after `:`, or a function after `->`.
    pub annotates_types: bool,
}

/// The tokens that show a name being defined.
#[derive(Clone, Copy)]
pub struct Definitions {
    /// Before a name that can be called and is no function.
    pub naming: &'static [&'static str],
    /// What may follow a function's parameters where it is defined.
    pub after_parameters: &'static [&'static str],
    /// Those by which a program can make up names that its source does not spell.
    pub name_makers: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub struct BlockComment {
    pub start: &'static str,
    pub end: &'static str,
    pub nests: bool,
}

impl Lexicon {
    pub fn is_keyword(&self, word: &str) -> bool {
        self.keywords.contains(&word) || self.choices.contains(&word)
    }

    /// Drops the lines that only name other code.
    pub fn without_imports(&self, tokens: Vec<Token>) -> Vec<Token> {
        let is_import = |line: &[Token]| {
            let starts_it = |start: &&[&str]| find_sequence(line, start) == Some(0);
            self.imports.iter().any(starts_it)
        };
        let lines = tokens.chunk_by(|one, next| one.line == next.line);
        lines
            .filter(|line| !is_import(line))
            .flatten()
            .cloned()
            .collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Number,
    /// A string or a character.
    Quoted,
    Punctuation,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub text: String,
    pub line: u32,
    pub range: Range<usize>,
    /// Part of a line for the preprocessor.
    pub in_directive: bool,
    /// It begins a line that is not indented, where that ends a block.
    pub ends_blocks: bool,
}

/// Whether these texts follow one another somewhere, and where first.
pub fn find_sequence(tokens: &[Token], texts: &[&str]) -> Option<usize> {
    tokens.windows(texts.len()).position(|window| {
        window
            .iter()
            .map(|token| &*token.text)
            .eq(texts.iter().copied())
    })
}

#[rustfmt::skip]
const OPERATORS: &[&str] = &[
    "<<=", ">>=", "...", "..=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "##", "::", "=>", "..",
];

pub fn lex(source: &str, lexicon: &Lexicon) -> Vec<Token> {
    let mut tokens = Vec::new();
    let (mut at, mut line) = (0, 1);
    let (mut starts_line, mut in_directive) = (true, false);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let (length, kind) = next(rest, first, lexicon);
        if first == '\n' {
            (starts_line, in_directive) = (true, false);
        }
        if let Some(kind) = kind {
            in_directive |= starts_line && lexicon.directive == Some(first);
            starts_line = false;
            // A no-break space pasted into a message is still that message.
            let text = rest[..length].replace('\u{a0}', " ");
            tokens.push(Token {
                kind,
                text,
                line,
                range: at..at + length,
                in_directive,
                ends_blocks: lexicon.indents_blocks && source[..at].ends_with('\n'),
            });
        }
        line += rest[..length].matches('\n').count() as u32;
        at += length;
    }
    tokens
}

/// The length of what comes first, and its kind unless it is layout or a comment.
fn next(rest: &str, first: char, lexicon: &Lexicon) -> (usize, Option<TokenKind>) {
    let until = |stop: &dyn Fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
    let is_word_char = |c: char| c.is_alphanumeric() || c == '_';
    if let Some(splice) = ["\\\n", "\\\r\n"]
        .iter()
        .find(|splice| rest.starts_with(**splice))
    {
        return (splice.len(), None);
    }
    if let Some((length, kind)) = (lexicon.own_token)(rest) {
        return (length, Some(kind));
    }
    if let Some(comment) = lexicon.block_comment
        && rest.starts_with(comment.start)
    {
        return (block_comment(rest, comment), None);
    }
    match first {
        // Outside strings and comments, a byte that is not UTF-8 is a Windows no-break space.
        _ if first.is_whitespace()
            || matches!(first, '\u{feff}' | '\u{fffd}')
            || stray_byte::of_tag(first).is_some() =>
        {
            (first.len_utf8(), None)
        }
        _ if rest.starts_with(lexicon.line_comment) => (until(&|c| c == '\n'), None),
        '"' | '\'' => (quoted(rest, first, lexicon), Some(TokenKind::Quoted)),
        _ if first.is_ascii_digit() => (number(rest), Some(TokenKind::Number)),
        _ if is_word_char(first) => (until(&|c| !is_word_char(c)), Some(TokenKind::Word)),
        _ => {
            let operator = OPERATORS
                .iter()
                .find(|operator| rest.starts_with(**operator));
            (
                operator.map_or(first.len_utf8(), |operator| operator.len()),
                Some(TokenKind::Punctuation),
            )
        }
    }
}

fn block_comment(rest: &str, BlockComment { start, end, nests }: BlockComment) -> usize {
    let (mut depth, mut at) = (1, start.len());
    while depth > 0 && at < rest.len() {
        let ahead = &rest.as_bytes()[at..];
        if ahead.starts_with(end.as_bytes()) {
            (depth, at) = (depth - 1, at + end.len());
        } else if nests && ahead.starts_with(start.as_bytes()) {
            (depth, at) = (depth + 1, at + start.len());
        } else {
            at += 1;
        }
    }
    at
}

/// For [`Lexicon::own_token`]: a string that runs from one `fence` to the next, over any lines.
pub fn fenced(rest: &str, fence: &str) -> Option<(usize, TokenKind)> {
    let end = rest.strip_prefix(fence)?.find(fence);
    Some((
        end.map_or(rest.len(), |end| end + 2 * fence.len()),
        TokenKind::Quoted,
    ))
}

fn quoted(rest: &str, quote: char, lexicon: &Lexicon) -> usize {
    let mut chars = rest.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '\n' if !lexicon.strings_span_lines => return at,
            _ if c == quote => return at + 1,
            _ => {}
        }
    }
    rest.len()
}

fn number(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'.' => bytes
            .get(at + 1)
            .is_none_or(|next| *next != b'.' && (!next.is_ascii_alphabetic() || *next == b'f')),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (0..bytes.len())
        .find(|&at| !continues(at))
        .unwrap_or(bytes.len())
}
