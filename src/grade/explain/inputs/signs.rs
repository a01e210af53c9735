//! Puts into an input the signs that a program looks out for, and that no test has.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;

const MAX_SIGNS: usize = 4;

static TESTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:[=!]=|case)\s*['"]\\?([[:punct:]])['"]"#)
        .expect("the pattern is a tested constant")
});

static TWO_LETTERS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[A-Za-z]{2}").expect("the pattern is a tested constant"));

/// For each sign, the first input that has a word, by its index, with the sign in that word. It is
/// doubled, or comes before a sign of that input, so that an escape leaves the input well formed.
pub fn with_signs_of(source: &str, inputs: &[String]) -> Vec<(usize, String)> {
    let mut words = inputs.iter().enumerate();
    let Some((index, word)) = words.find_map(|(at, text)| Some((at, TWO_LETTERS.find(text)?)))
    else {
        return Vec::new();
    };
    let (before, after) = inputs[index].split_at(word.start() + 1);
    let signs = TESTED
        .captures_iter(source)
        .map(|found| found[1].to_owned());
    let signs = signs.filter(|sign| !inputs.iter().any(|text| text.contains(sign)));
    let signs = IndexSet::<_>::from_iter(signs).into_iter().take(MAX_SIGNS);
    let typed = inputs[index]
        .matches(|c: char| c.is_ascii_punctuation())
        .next();
    let mut signed = Vec::new();
    for sign in signs {
        for next in [&*sign].into_iter().chain(typed) {
            signed.push((index, format!("{before}{sign}{next}{after}")));
        }
    }
    signed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_counts_if_it_is_tested_for_and_new() {
        let source = r"case '\\': if (c == '-' || c != '#') putchar('*');";
        let inputs = ["12".to_owned(), "3 a-bc".to_owned()];
        let signed = [r"3 a-b\\c", r"3 a-b\-c", "3 a-b##c", "3 a-b#-c"];
        let signed = signed.map(|text| (1, text.to_owned()));
        assert_eq!(with_signs_of(source, &inputs), signed);
        assert_eq!(with_signs_of(source, &inputs[..1]), []);
    }
}
