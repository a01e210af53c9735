//! Makes a fresh call out of a spec's own by its structure: items of its lists are dropped, repeated
//! and reordered, and its texts become others that the calls have.

use std::sync::LazyLock;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use regex::Regex;

const MAX_DEPTH: usize = 12;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[A-Za-z_]\w*|-?\d+(?:\.\d+)?|."#)
        .expect("the pattern is a tested constant")
});

#[derive(Clone)]
enum Piece {
    Word(String),
    /// Between brackets. `is_list` if its items are alike, and not the arguments of a call, an index or a pair.
    Group {
        brackets: [char; 2],
        items: Vec<Vec<Piece>>,
        is_list: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Literal {
    Whole,
    Decimal,
    Character,
    Digits,
    Text,
}

/// The calls of one function.
pub struct Rearranger {
    literals: Vec<(Literal, String)>,
    /// A length may be written elsewhere, so only the items of lists change.
    keeps_lengths: bool,
}

fn literal(word: &str) -> Option<Literal> {
    let inside = word.trim_matches(['"', '\'']);
    Some(match word.chars().next()? {
        '\'' if inside.chars().count() == 1 => Literal::Character,
        '"' | '\'' if word.len() < 2 => return None,
        '"' | '\'' if inside.parse::<f64>().is_ok() => Literal::Digits,
        '"' | '\'' => Literal::Text,
        _ if !word.ends_with(|c: char| c.is_ascii_digit()) => return None,
        _ if word.parse::<i64>().is_ok() => Literal::Whole,
        _ => word.parse::<f64>().map(|_| Literal::Decimal).ok()?,
    })
}

fn parse(text: &str) -> Option<Vec<Piece>> {
    let mut tokens = TOKEN.find_iter(text).map(|token| token.as_str());
    items(&mut tokens, None, 0)?.pop()
}

/// Up to the closing bracket. Outside any, a comma parts nothing.
fn items<'t>(
    tokens: &mut impl Iterator<Item = &'t str>,
    closing: Option<char>,
    depth: usize,
) -> Option<Vec<Vec<Piece>>> {
    let (mut all, mut item) = (Vec::new(), Vec::new());
    while let Some(token) = tokens.next() {
        let brackets = match token {
            "(" => ['(', ')'],
            "[" => ['[', ']'],
            "{" => ['{', '}'],
            "," if closing.is_some() => {
                all.push(std::mem::take(&mut item));
                continue;
            }
            _ if closing.is_some_and(|closing| token.starts_with(closing)) => {
                all.extend((!item.is_empty()).then_some(item));
                return Some(all);
            }
            _ => {
                if !(item.is_empty() && token.trim().is_empty()) {
                    item.push(Piece::Word(token.to_owned()));
                }
                continue;
            }
        };
        let inner = (depth < MAX_DEPTH).then(|| items(tokens, Some(brackets[1]), depth + 1))??;
        let is_applied = match item.last() {
            Some(Piece::Word(word)) => word.ends_with(|c: char| c.is_alphanumeric() || c == '_'),
            Some(Piece::Group { .. }) => brackets[0] != '{',
            None => false,
        };
        item.push(Piece::Group {
            brackets,
            is_list: !is_applied && are_alike(&inner, brackets[0]),
            items: inner,
        });
    }
    closing.is_none().then(|| vec![item])
}

fn are_alike(items: &[Vec<Piece>], opening: char) -> bool {
    let kind = |item: &Vec<Piece>| match item.first() {
        Some(Piece::Word(word)) => literal(word).map(|kind| kind != Literal::Text),
        _ => None,
    };
    let is_pair = opening == '(' && items.len() <= 2 && items.iter().all(|item| item.len() == 1);
    let has_groups = matches!(
        items.first().and_then(|item| item.first()),
        Some(Piece::Group { .. })
    );
    let is_code = |piece: &Piece| matches!(piece, Piece::Word(word) if word == ";" || word == "=");
    items.iter().all(|item| kind(item) == kind(&items[0]))
        && !items.iter().flatten().any(is_code)
        && (opening != '(' || (has_groups && items.len() > 1) || (!is_pair && items.len() > 2))
}

fn written(pieces: &[Piece]) -> String {
    let text = |piece: &Piece| match piece {
        Piece::Word(word) => word.clone(),
        Piece::Group {
            brackets: [open, close],
            items,
            is_list,
        } => {
            let inside = Vec::from_iter(items.iter().map(|item| written(item))).join(", ");
            let is_lone = *is_list && *open == '(' && items.len() == 1;
            format!("{open}{inside}{}{close}", if is_lone { "," } else { "" })
        }
    };
    pieces.iter().map(text).collect()
}

/// The length of each list, and each whole number that is in none.
fn lengths_and_numbers(pieces: &[Piece], found: &mut [Vec<usize>; 2]) {
    for piece in pieces {
        match piece {
            Piece::Word(word) => found[1].extend(word.parse::<usize>()),
            Piece::Group { items, is_list, .. } if *is_list => found[0].push(items.len()),
            Piece::Group { items, .. } => {
                for item in items {
                    lengths_and_numbers(item, found);
                }
            }
        }
    }
}

/// Whether a number among the arguments is the length of a list.
pub fn gives_a_length(call: &str) -> bool {
    let mut found = [Vec::new(), Vec::new()];
    lengths_and_numbers(&parse(call).unwrap_or_default(), &mut found);
    found[0].iter().any(|length| found[1].contains(length))
}

impl Rearranger {
    pub fn of(calls: &[String], keeps_lengths: bool) -> Self {
        let tokens = calls.iter().flat_map(|call| TOKEN.find_iter(call));
        let literals =
            tokens.filter_map(|token| Some((literal(token.as_str())?, token.as_str().to_owned())));
        Self {
            literals: literals.collect(),
            keeps_lengths,
        }
    }

    pub fn rearranged(&self, call: &str, random: &mut ChaCha8Rng) -> Option<String> {
        let mut pieces = parse(call)?;
        self.vary(&mut pieces, false, random);
        Some(written(&pieces))
    }

    fn vary(&self, pieces: &mut [Piece], is_in_list: bool, random: &mut ChaCha8Rng) {
        for piece in pieces {
            match piece {
                Piece::Word(word) => self.vary_literal(word, is_in_list, random),
                Piece::Group { items, is_list, .. } => {
                    let number = |item: &Vec<Piece>| written(item).trim().parse::<f64>().ok();
                    let is_sorted = items.len() > 2
                        && number(&items[0]).is_some()
                        && items.is_sorted_by_key(number);
                    if *is_list {
                        self.vary_list(items, random);
                    }
                    for item in &mut *items {
                        self.vary(item, is_in_list || *is_list, random);
                    }
                    if *is_list && is_sorted {
                        let key = |item: &Vec<Piece>| number(item).unwrap_or_default();
                        items.sort_by(|one, other| key(one).total_cmp(&key(other)));
                    }
                }
            }
        }
    }

    fn vary_literal(&self, word: &mut String, is_in_list: bool, random: &mut ChaCha8Rng) {
        let Some(kind) = literal(word) else { return };
        let is_number = matches!(kind, Literal::Whole | Literal::Decimal);
        if (is_in_list || !(is_number || self.keeps_lengths)) && random.random_ratio(1, 3) {
            let alike = Vec::from_iter(self.literals.iter().filter(|(other, _)| *other == kind));
            if let Some((_, other)) = alike.choose(random) {
                word.clone_from(other);
            }
        }
    }

    fn vary_list(&self, items: &mut Vec<Vec<Piece>>, random: &mut ChaCha8Rng) {
        let Some(one) = items.choose(random).cloned() else {
            return;
        };
        items.shuffle(random);
        match random.random_range(0..4) {
            0 if !self.keeps_lengths => items.truncate(random.random_range(0..items.len())),
            1 if !self.keeps_lengths => items.push(one),
            2 => items[0] = one,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    fn drawn(call: &str, keeps_lengths: bool) -> Vec<String> {
        let rearranger = Rearranger::of(&[call.to_owned()], keeps_lengths);
        let mut random = ChaCha8Rng::seed_from_u64(1);
        Vec::from_iter((0..80).flat_map(|_| rearranger.rearranged(call, &mut random)))
    }

    #[test]
    fn a_list_of_pairs_changes_length_and_each_pair_keeps_its_kinds() {
        let all = drawn(r#"f("1", (("May", "1"), ("June", "2")))"#, false);
        let shape = Regex::new(r#"^f\("\d", \((\("[A-Z]\w+", "\d"\),? ?)*\)\)$"#).unwrap();
        assert!(all.iter().all(|call| shape.is_match(call)), "{all:?}");
        for ending in ["())", "),))"] {
            assert!(all.iter().any(|call| call.ends_with(ending)), "{ending}");
        }
    }

    #[test]
    fn an_array_whose_length_is_written_keeps_it_and_a_sorted_one_stays_sorted() {
        assert!(gives_a_length("sum((int[]){4, 1, 2}, 3)") && !gives_a_length("f([4, 1, 3], 2)"));
        let shape = Regex::new(r"^int a\[3\] = \{(\d), (\d), (\d)\};\nf\(a, 3\)$").unwrap();
        for call in drawn("int a[3] = {1, 5, 9};\nf(a, 3)", true) {
            let (_, items) = shape.captures(&call).expect(&call).extract::<3>();
            assert!(items.is_sorted(), "{call}");
        }
    }

    #[test]
    fn brackets_that_do_not_close_or_nest_too_deep_give_nothing() {
        assert!(drawn("f([1, 2)", false).is_empty() && drawn(&"(".repeat(999), false).is_empty());
    }
}
