//! Cuts source into tokens. Unlike a parser's leaves, these are the same whether or not the code
//! compiles, and reach inside preprocessor lines.

use std::ops::Range;

/// How a language writes comments, strings and directives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexicon {
    C,
    Rust,
    Python,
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
    /// Part of a C preprocessor line.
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

pub fn lex(source: &str, lexicon: Lexicon) -> Vec<Token> {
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
            in_directive |= starts_line && first == '#' && lexicon == Lexicon::C;
            starts_line = false;
            // A no-break space pasted into a message is still that message.
            let text = rest[..length].replace('\u{a0}', " ");
            tokens.push(Token {
                kind,
                text,
                line,
                range: at..at + length,
                in_directive,
                ends_blocks: lexicon == Lexicon::Python && source[..at].ends_with('\n'),
            });
        }
        line += rest[..length].matches('\n').count() as u32;
        at += length;
    }
    tokens
}

/// The length of what comes first, and its kind unless it is layout or a comment.
fn next(rest: &str, first: char, lexicon: Lexicon) -> (usize, Option<TokenKind>) {
    let until = |stop: &dyn Fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
    let is_word_char = |c: char| c.is_alphanumeric() || c == '_';
    if let Some(splice) = ["\\\n", "\\\r\n"]
        .iter()
        .find(|splice| rest.starts_with(**splice))
    {
        return (splice.len(), None);
    }
    match first {
        // Outside strings and comments, a byte that is not UTF-8 is a Windows no-break space.
        _ if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{fffd}') => {
            (first.len_utf8(), None)
        }
        '#' if lexicon == Lexicon::Python => (until(&|c| c == '\n'), None),
        '/' if lexicon == Lexicon::Python => (1, Some(TokenKind::Punctuation)),
        '"' | '\''
            if lexicon == Lexicon::Python && rest.as_bytes().starts_with(&[first as u8; 3]) =>
        {
            let length = rest[3..].find(&rest[..3]).map_or(rest.len(), |end| end + 6);
            (length, Some(TokenKind::Quoted))
        }
        '/' if rest.starts_with("//") => (until(&|c| c == '\n'), None),
        '/' if rest.starts_with("/*") => (block_comment(rest, lexicon), None),
        '\'' if lexicon == Lexicon::Rust && is_lifetime(rest) => (1, Some(TokenKind::Punctuation)),
        '"' | '\'' => (quoted(rest, first, lexicon), Some(TokenKind::Quoted)),
        _ if first.is_ascii_digit() => (number(rest), Some(TokenKind::Number)),
        _ if is_word_char(first) => match raw_string(rest).filter(|_| lexicon == Lexicon::Rust) {
            Some(length) => (length, Some(TokenKind::Quoted)),
            None => (until(&|c| !is_word_char(c)), Some(TokenKind::Word)),
        },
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

fn block_comment(rest: &str, lexicon: Lexicon) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < rest.len() {
        match &rest.as_bytes()[at..] {
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            [b'/', b'*', ..] if lexicon == Lexicon::Rust => (depth, at) = (depth + 1, at + 2),
            _ => at += 1,
        }
    }
    at
}

fn is_lifetime(rest: &str) -> bool {
    let mut after = rest.chars().skip(1);
    after.next() != Some('\\') && after.next() != Some('\'')
}

fn quoted(rest: &str, quote: char, lexicon: Lexicon) -> usize {
    let mut chars = rest.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '\n' if lexicon != Lexicon::Rust => return at,
            _ if c == quote => return at + 1,
            _ => {}
        }
    }
    rest.len()
}

fn raw_string(rest: &str) -> Option<usize> {
    let fenced = rest.strip_prefix('r').or(rest.strip_prefix("br"))?;
    let body = fenced.trim_start_matches('#').strip_prefix('"')?;
    let closing = format!("\"{}", &fenced[..fenced.len() - body.len() - 1]);
    Some(body.find(&closing).map_or(rest.len(), |end| {
        rest.len() - body.len() + end + closing.len()
    }))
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
