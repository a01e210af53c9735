//! One spelling for each type.

use super::{Language, tokens};

/// Words that leave a variable's type what it is.
const IGNORED: &[&str] = &["const", "volatile", "register", "auto", "static"];
const INTEGER_WORDS: &[&str] = &["signed", "unsigned", "short", "long", "int"];

/// `short`, `signed short int` and `const int short` are all `short`.
pub fn canonical_type(spelling: &str, language: Language) -> String {
    let mut words: Vec<String> = tokens(spelling, language)
        .into_iter()
        .map(|token| token.text)
        .collect();
    if language == Language::Rust || words.is_empty() {
        return words.join(" ");
    }
    words.retain(|word| !IGNORED.contains(&&**word));
    let stars = words.extract_if(.., |word| word == "*").count();
    if words.iter().all(|word| INTEGER_WORDS.contains(&&**word)) {
        words.retain(|word| word != "signed" && word != "int");
        words.push("int".to_owned());
    }
    words.sort();
    words.join(" ") + "*".repeat(stars).as_str()
}
