//! Recognises the classic mistakes of Rust.

use std::collections::HashSet;

use super::RustGrammar;
use crate::lang::Symptoms;
use crate::lang::syntax::{Grammar, Token};
use crate::model::outcome::{Fact, Finding};

pub fn find(code: &[(String, String)], symptoms: &Symptoms) -> Vec<Finding> {
    if symptoms.waited_without_prompt {
        for (file, text) in code {
            if let Some(line) = unflushed_prompt(&RustGrammar.tokens(text)) {
                return vec![Fact::HintFlush.at(file, Some(line))];
            }
        }
    }
    Vec::new()
}

/// A `print!` that leaves its line open, with a read before any flush or line end.
fn unflushed_prompt(tokens: &[Token]) -> Option<u32> {
    let is_read = |word: &str| word.starts_with("read") || matches!(word, "stdin" | "lines");
    let functions = tokens.split(|token| token.text == "fn").skip(1);
    let reads_at_once = |body: &&[Token]| {
        body.iter()
            .skip(1)
            .take_while(|token| token.text != "flush")
            .any(|token| is_read(&token.text))
    };
    let readers: HashSet<&str> = functions
        .filter(reads_at_once)
        .filter_map(|body| Some(&*body.first()?.text))
        .collect();
    tokens.iter().enumerate().find_map(|(at, token)| {
        if token.text != "print" {
            return None;
        }
        let format = tokens.get(at + 3)?;
        let mut following = tokens[at + 3..]
            .iter()
            .take(200)
            .take_while(|next| !matches!(&*next.text, "flush" | "println" | "print" | "fn"));
        let reads = following.any(|next| is_read(&next.text) || readers.contains(&*next.text));
        (reads && !format.text.ends_with("\\n\"")).then_some(token.line)
    })
}
