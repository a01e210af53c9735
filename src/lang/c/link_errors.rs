//! Finds the function that the linker missed: in a file that was left out, or under another spelling.

use super::CGrammar;
use crate::lang::syntax::{Grammar, Token};
use crate::model::outcome::{Cause, Fact, Finding};
use crate::model::source::Sources;

#[rustfmt::skip]
const LIBRARY: &[&str] = &[
    "printf", "scanf", "puts", "putchar", "getchar", "fgets", "fputs", "fprintf", "fscanf", "sprintf", "sscanf", "fopen",
    "fclose", "fflush", "malloc", "calloc", "realloc", "free", "rand", "srand", "exit", "atoi", "strlen", "strcmp",
    "strcpy", "strncpy", "strcat", "memcpy", "memset", "toupper", "tolower", "isdigit", "isalpha", "sqrt",
];

fn missed(output: &str) -> Option<&str> {
    let quoted = output.split_once("undefined reference to ")?.1.get(1..)?;
    quoted.split(['\'', '(']).next()
}

/// The call of a name that is one letter away from a function of the file's, or of the library's.
pub fn misspelt_call(output: &str, sources: &Sources) -> Option<Finding> {
    let name = missed(output).filter(|name| name.len() > 2 && !LIBRARY.contains(name))?;
    sources.units.iter().find_map(|file| {
        let tokens = CGrammar.tokens(&sources.text(file)?);
        let before_parenthesis = tokens.windows(2).filter(|pair| pair[1].text == "(");
        let called = Vec::from_iter(before_parenthesis.map(|pair| &pair[0]));
        let line = called.iter().rfind(|token| token.text == name)?.line;
        let is_near = |other: &&str| {
            strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase()) <= 1 && *other != name
        };
        let own = called
            .iter()
            .map(|token| &*token.text)
            .filter(is_near)
            .find(|other| defines(&tokens, other));
        let meant = own.or_else(|| LIBRARY.iter().copied().find(is_near))?;
        Some(Cause::MisspeltName.about(name, meant).at(file, Some(line)))
    })
}

pub fn left_out_file(output: &str, sources: &Sources) -> Option<Finding> {
    let name = missed(output)?;
    let mut unused = sources.unused.iter();
    let (found, _) = unused
        .find(|(_, content)| defines(&CGrammar.tokens(&String::from_utf8_lossy(content)), name))?;
    let fact = Fact::HintLeftOut {
        found: found.clone(),
        name: name.to_owned(),
        built: sources.units.clone(),
    };
    Some(fact.into())
}

/// The name, at the top level, before a body or a value.
fn defines(tokens: &[Token], name: &str) -> bool {
    let (mut depth, mut is_named) = (0usize, false);
    for token in tokens.iter().filter(|token| !token.in_directive) {
        match &*token.text {
            "{" | "=" if depth == 0 && is_named => return true,
            "{" | "(" => depth += 1,
            "}" | ")" => depth = depth.saturating_sub(1),
            ";" => is_named = false,
            word => is_named |= depth == 0 && word == name,
        }
    }
    false
}
