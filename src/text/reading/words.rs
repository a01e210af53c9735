//! Sorts free replies by the lists of phrases that a spec supplies. The lists carry the meaning; this
//! file knows only the grammar of French and English: clauses, negation and slips of the pen.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use indexmap::IndexMap;

use crate::model::messages::{Message, message};
use crate::text::dialogue::fold;

/// Stands for any number, in a phrase and in a clause.
const NUMBER: &str = "#";
const CLAUSE_MARKS: &str = ".!?:;,()[]\n*=|«»\"“”¡¿";
const CONJUNCTIONS: &[&str] = &["et", "and", "mais", "but", "donc", "so", "alors"];
const NEGATIONS: &[&str] = &[
    "pas", "not", "jamais", "never", "aucun", "aucune", "ni", "nor", "neither", "sans", "cannot",
];
/// These negate the one word after them ("non premier"), and are otherwise an answer ("non plus haut").
const SHORT_NEGATIONS: &[&str] = &["non", "no"];
const NEGATING_PREFIXES: &[&str] = &["in", "im", "un", "non"];
/// What may stand between a negation and the phrase that it negates.
const FILLERS: &[&str] = &[
    "un", "une", "le", "la", "l", "les", "de", "d", "du", "tout", "encore", "tres", "vraiment",
    "ete", "etre", "nombre", "fait", "a", "an", "the", "yet", "very", "really", "quite", "be",
    "been", "number", "at", "all", "-",
];
/// Words that change with a number and say nothing else.
const AGREEING: &[&str] = &[
    "a", "ont", "est", "sont", "etait", "etaient", "was", "were", "is", "are", "has", "have", "er",
    "ere", "e", "eme", "ieme", "st", "nd", "rd", "th", "s", "un", "une", "deux", "trois", "one",
    "two", "three", "seul", "seule",
];
/// The most words that `...` stands for.
const MAX_GAP: usize = 6;
const MAX_GAPS: usize = 2;
/// Only the end of a longer text is read.
const MAX_TEXT: usize = 20_000;

#[derive(Clone, Debug, Default)]
pub struct WordLists {
    lists: IndexMap<String, Vec<Phrase>>,
    /// A word that some list holds is never taken for a slip in another.
    vocabulary: HashSet<String>,
    /// The lists that others name.
    helpers: HashSet<String>,
}

type Phrase = Vec<Slot>;

#[derive(Clone, Debug)]
enum Slot {
    /// A word that ends in `*` stands for all that begin so.
    OneOf(Vec<String>),
    Gap,
    Start,
    End,
}

/// A phrase of one list, found in a clause.
#[derive(Clone, Debug, PartialEq)]
pub struct FoundPhrase {
    pub list: String,
    pub is_negated: bool,
    pub text: String,
    /// The words on each side, as far as the next mention or the end of the clause.
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sorting {
    Into(String),
    /// It says several of the things at once.
    Several(Vec<String>),
    /// It only denies these, which among three lists or more does not say which is meant.
    Denies(Vec<String>),
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Exact,
    Loose,
}

impl WordLists {
    /// A phrase may name the lists that were added before it.
    pub fn add(&mut self, name: &str, phrases: &[&str]) -> Result<(), Message> {
        let mut parsed = Vec::new();
        for phrase in phrases {
            parsed.push(self.parse(phrase.trim())?);
            let named = phrase
                .split([' ', '|'])
                .filter_map(|word| word.strip_prefix('@'));
            self.helpers.extend(named.map(str::to_owned));
        }
        for slot in parsed.iter().flatten() {
            if let Slot::OneOf(words) = slot {
                self.vocabulary.extend(words.iter().cloned());
            }
        }
        self.lists.insert(name.to_owned(), parsed);
        Ok(())
    }

    pub fn names(&self) -> Vec<&str> {
        self.lists.keys().map(String::as_str).collect()
    }

    /// The lists that a reply can belong to: all but those that only serve to write others.
    pub fn meanings(&self) -> Vec<&str> {
        let mut names = self.names();
        names.retain(|name| !self.helpers.contains(*name));
        names
    }

    fn parse(&self, source: &str) -> Result<Phrase, Message> {
        let bad = || message!("words-bad-phrase", phrase = source);
        let mut phrase = Phrase::new();
        for piece in source.split_whitespace() {
            match piece {
                "..." => phrase.push(Slot::Gap),
                "^" => phrase.push(Slot::Start),
                "$" => phrase.push(Slot::End),
                _ if piece.contains(['|', '*', '@']) => {
                    phrase.push(Slot::OneOf(self.choices(piece).ok_or_else(bad)?));
                }
                _ => {
                    let words = words(piece).into_iter().filter(|word| !ends_clause(word));
                    phrase.extend(words.map(|word| Slot::OneOf(vec![word])));
                }
            }
        }
        let gaps = phrase.iter().filter(|slot| matches!(slot, Slot::Gap));
        if gaps.count() > MAX_GAPS || !phrase.iter().any(|slot| matches!(slot, Slot::OneOf(_))) {
            return Err(bad());
        }
        Ok(phrase)
    }

    /// The single words that `a|b*|@list` stands for.
    fn choices(&self, piece: &str) -> Option<Vec<String>> {
        let mut choices = Vec::new();
        for choice in piece.split('|') {
            if let Some(name) = choice.strip_prefix('@') {
                for phrase in self.lists.get(name)? {
                    let [Slot::OneOf(words)] = &phrase[..] else {
                        return None;
                    };
                    choices.extend(words.iter().cloned());
                }
            } else {
                let stem = choice.trim_end_matches('*');
                let [word] = &words(stem)[..] else {
                    return None;
                };
                choices.push(format!("{word}{}", if stem == choice { "" } else { "*" }));
            }
        }
        choices.sort();
        choices.dedup();
        Some(choices)
    }

    /// The phrases of these lists that a text holds, in order. Where two overlap, the longer counts.
    pub fn mentions(&self, text: &str, lists: &[&str]) -> Vec<FoundPhrase> {
        let mut mentions = Vec::new();
        for clause in clauses_of(text) {
            let found = self.find_all(&clause, lists);
            for (index, (range, list, is_prefixed)) in found.iter().enumerate() {
                let from = index.checked_sub(1).map_or(0, |last| found[last].0.end);
                let to = found
                    .get(index + 1)
                    .map_or(clause.len(), |next| next.0.start);
                mentions.push(FoundPhrase {
                    list: (*list).to_owned(),
                    is_negated: *is_prefixed != is_negated(&clause, range),
                    text: clause[range.clone()].join(" "),
                    before: clause[from..range.start].join(" "),
                    after: clause[range.end..to].join(" "),
                });
            }
        }
        mentions
    }

    /// Which one of these lists a text asserts. Of two, to deny one is to assert the other.
    pub fn sort(&self, text: &str, lists: &[&str]) -> Sorting {
        let (mut asserted, mut denied) = (Vec::new(), Vec::new());
        for mention in self.mentions(text, lists) {
            let (side, list) = match (mention.is_negated, lists) {
                (false, _) => (&mut asserted, &*mention.list),
                (true, &[one, other]) if one == mention.list => (&mut asserted, other),
                (true, &[one, _]) => (&mut asserted, one),
                (true, _) => (&mut denied, &*mention.list),
            };
            if !side.iter().any(|known| known == list) {
                side.push(list.to_owned());
            }
        }
        match asserted.len() {
            0 if denied.is_empty() => Sorting::Unknown,
            0 => Sorting::Denies(denied),
            1 => Sorting::Into(asserted.remove(0)),
            _ => Sorting::Several(asserted),
        }
    }

    /// Each place, its list, and whether a prefix negates it, as in "incorrect".
    fn find_all<'a>(
        &self,
        clause: &[String],
        lists: &[&'a str],
    ) -> Vec<(Range<usize>, &'a str, bool)> {
        let mut found = Vec::new();
        let mut start = 0;
        while start < clause.len() {
            let mut longest = self.longest(clause, start, lists);
            let mut is_prefixed = false;
            if longest.is_none() {
                let word = &clause[start];
                let mut stems = NEGATING_PREFIXES.iter().flat_map(|p| word.strip_prefix(p));
                if let Some(stem) =
                    stems.find(|stem| stem.len() > 3 && self.vocabulary.contains(*stem))
                    && !self.vocabulary.contains(word)
                {
                    let alone = self.longest(&[stem.to_owned()], 0, lists);
                    longest = alone.map(|(_, list)| (start + 1, list));
                    is_prefixed = true;
                }
            }
            match longest {
                Some((end, list)) => {
                    found.push((start..end, list, is_prefixed));
                    start = end;
                }
                None => start += 1,
            }
        }
        found
    }

    /// The end of the longest phrase that starts here. Of equals, the well spelt and then the first wins.
    fn longest<'a>(
        &self,
        clause: &[String],
        start: usize,
        lists: &[&'a str],
    ) -> Option<(usize, &'a str)> {
        let mut best = None;
        for spelling in [Spelling::Exact, Spelling::Loose] {
            for &list in lists {
                for phrase in self.lists.get(list).into_iter().flatten() {
                    if let Some(end) = self.fit(phrase, clause, start, spelling)
                        && best.is_none_or(|(longest, _)| end > longest)
                    {
                        best = Some((end, list));
                    }
                }
            }
        }
        best
    }

    fn fit(
        &self,
        phrase: &[Slot],
        clause: &[String],
        at: usize,
        spelling: Spelling,
    ) -> Option<usize> {
        let Some((slot, rest)) = phrase.split_first() else {
            return Some(at);
        };
        let are_ornaments = |words: &[String]| !words.iter().any(|word| is_word(word));
        match slot {
            Slot::Start if are_ornaments(&clause[..at]) => self.fit(rest, clause, at, spelling),
            Slot::End if are_ornaments(&clause[at..]) => self.fit(rest, clause, at, spelling),
            Slot::Start | Slot::End => None,
            Slot::Gap => (at..=clause.len().min(at + MAX_GAP))
                .find_map(|next| self.fit(rest, clause, next, spelling)),
            Slot::OneOf(choices) => {
                let word = clause.get(at)?;
                let may_be_slip = spelling == Spelling::Loose && !self.vocabulary.contains(word);
                let fits = |choice: &String| match choice.strip_suffix('*') {
                    Some(stem) => word.starts_with(stem),
                    None => word == choice || (may_be_slip && is_slip(choice, word)),
                };
                if choices.iter().any(fits) {
                    self.fit(rest, clause, at + 1, spelling)
                } else {
                    None
                }
            }
        }
    }
}

/// One slip from five letters on and two from nine, never in the first: "invalide" is not "valide".
/// An accent in another encoding is no slip at all.
fn is_slip(right: &str, written: &str) -> bool {
    let length = right.chars().count();
    if written.contains(char::REPLACEMENT_CHARACTER) && written.chars().count() == length {
        let mut letters = right.chars().zip(written.chars());
        return letters.all(|(a, b)| a == b || b == char::REPLACEMENT_CHARACTER);
    }
    let allowed = match length {
        0..5 => return false,
        5..9 => 1,
        _ => 2,
    };
    right.chars().next() == written.chars().next()
        && right.len().abs_diff(written.len()) <= allowed
        && strsim::osa_distance(right, written) <= allowed
}

fn is_negated(clause: &[String], phrase: &Range<usize>) -> bool {
    let mut before = clause[..phrase.start].iter().rev().map(String::as_str);
    let previous = before.clone().find(|word| *word != "-");
    if phrase.len() == 1 && previous.is_some_and(|word| SHORT_NEGATIONS.contains(&word)) {
        return true;
    }
    before
        .find(|word| !FILLERS.contains(word))
        .is_some_and(|word| NEGATIONS.contains(&word))
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER
}

fn is_word(word: &str) -> bool {
    word == NUMBER || word.starts_with(is_letter)
}

fn ends_clause(word: &str) -> bool {
    word.starts_with(|c| CLAUSE_MARKS.contains(c))
}

/// Folded words, numbers and runs of one sign. "TropPetit" and "trop_petit" are two words.
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in fold(&spaced).replace("n't", " not").chars() {
        let c = match c {
            '0'..='9' => '#',
            '\'' | '_' => ' ',
            other => other,
        };
        match words.last_mut() {
            _ if c == ' ' || (c == '#' && previous == '#') => {}
            Some(word) if c == previous || (is_letter(c) && is_letter(previous)) => word.push(c),
            _ => words.push(c.to_string()),
        }
        previous = c;
    }
    words
}

fn clauses_of(text: &str) -> Vec<Vec<String>> {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_TEXT))..];
    let words = words(text);
    let mut clauses = vec![Vec::new()];
    for (at, word) in words.iter().enumerate() {
        // "Not so high" is one clause, and so is "between 1 and 10".
        let follows = |list: &[&str]| at > 0 && list.contains(&words[at - 1].as_str());
        let is_range = follows(&[NUMBER]) && words.get(at + 1).is_some_and(|next| next == NUMBER);
        let joins = CONJUNCTIONS.contains(&word.as_str()) && !follows(NEGATIONS) && !is_range;
        match clauses.last_mut() {
            Some(clause) if !joins && !ends_clause(word) => clause.push(word.clone()),
            _ => clauses.push(Vec::new()),
        }
    }
    clauses.retain(|clause| !clause.is_empty());
    clauses
}

/// The clauses of a text, folded, with `#` for each number: what stays the same when only numbers change.
pub fn clauses(text: &str) -> Vec<String> {
    let clauses = clauses_of(text);
    clauses.iter().map(|clause| clause.join(" ")).collect()
}

/// What a text says once its numbers, and all that agrees with them, are gone. Stars and smileys count.
pub fn gist(text: &str) -> String {
    let mut stems = BTreeSet::new();
    for word in words(&text.replace("(s)", "")) {
        if !AGREEING.contains(&word.as_str()) && !word.starts_with(|c| "#,.[]/%-\n".contains(c)) {
            let stem = word.trim_end_matches(['s', 'x']).trim_end_matches("ent");
            stems.insert(stem.trim_end_matches(['e', 'i', 'y']).to_owned());
        }
    }
    Vec::from_iter(stems).join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn lists(source: &[(&str, &[&str])]) -> WordLists {
        let mut lists = WordLists::default();
        for (name, phrases) in source {
            lists.add(name, phrases).unwrap();
        }
        lists
    }

    fn primes() -> WordLists {
        lists(&[
            ("yes", &["premier", "prime", "^ oui|yes $", "correct"]),
            ("no", &["composé", "composite", "^ non|no $"]),
        ])
    }

    #[test]
    fn a_reply_is_sorted_through_negation_and_misspelling() {
        for (text, list) in [
            ("7 est PREMIER.", "yes"),
            ("Oui, 7 est un nombre premeir", "yes"),
            ("8 n'est pas un nombre premier", "no"),
            ("8 isn't a prime", "no"),
            ("Non, 8 n’est pas du tout premier", "no"),
            ("non premier", "no"),
            ("8 is non-prime", "no"),
            ("NotPrime", "no"),
            ("Incorrect", "no"),
            ("8 est compos\u{fffd}", "no"),
            ("7 n'est pas composé", "yes"),
            ("Pas de diviseur : il est premier", "yes"),
            ("il n'a pas de diviseur donc premier", "yes"),
        ] {
            let sorting = primes().sort(text, &["yes", "no"]);
            assert_eq!(sorting, Sorting::Into(list.to_owned()), "{text}");
        }
    }

    #[test]
    fn what_is_not_plain_is_not_sorted() {
        assert_eq!(
            primes().sort("Indivisible !", &["yes", "no"]),
            Sorting::Unknown
        );
        assert_eq!(primes().sort("crime", &["yes", "no"]), Sorting::Unknown);
        let both = primes().sort("premier\npas premier", &["yes", "no"]);
        assert!(matches!(both, Sorting::Several(_)));
        let signs = lists(&[("+", &["positif"]), ("-", &["négatif"]), ("0", &["nul"])]);
        assert_eq!(
            signs.sort("pas positif", &signs.names()),
            Sorting::Denies(vec!["+".to_owned()])
        );
    }

    #[test]
    fn the_longest_phrase_counts_and_a_listed_word_is_no_slip() {
        let lists = lists(&[
            ("size", &["grand*", "big"]),
            ("up", &["pas assez @size", "plus $", "monte"]),
            ("down", &["trop ... @size", "montre"]),
        ]);
        let found = |text| -> Vec<_> {
            let mentions = lists.mentions(text, &["up", "down", "size"]);
            mentions.into_iter().map(|mention| mention.list).collect()
        };
        assert_eq!(found("Pas assez grande"), ["up"]);
        assert_eq!(
            found("trop trop beaucoup grand, c'est plus 🙂"),
            ["down", "up"]
        );
        assert_eq!(found("plus tard"), [""; 0]);
        assert_eq!(lists.mentions("montre", &["up"]), []);
    }

    #[test]
    fn clauses_ignore_numbers_case_and_accents() {
        assert_eq!(
            clauses("Raté, mais c'est entre 10 et 250 !\n--> not so"),
            ["rate", "c est entre # et #", "-- > not so"]
        );
    }

    #[test]
    fn the_gist_ignores_what_agrees_with_a_number() {
        assert_eq!(
            gist("1 essai a suffi, 1st try"),
            gist("12 essais ont suffi, 12th tries")
        );
        assert_ne!(gist("Note : *"), gist("Note : ***"));
        assert_ne!(gist("Bien"), gist("Moyen"));
    }

    #[test]
    fn a_phrase_that_could_never_match_is_refused() {
        for phrase in ["", "...", "@unknown", "a|b-c", "!", "a ... b ... c ... d"] {
            assert!(primes().add("new", &[phrase]).is_err(), "{phrase}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
        #[test]
        fn clauses_read_as_the_text_they_come_from(text in "(pas |non |premier |Prime|[-,#'é\n 0-9]|\\PC){0,20}") {
            let lists = primes();
            let again = clauses(&text).join("\n");
            prop_assert_eq!(lists.sort(&text, &["yes", "no"]), lists.sort(&again, &["yes", "no"]));
        }
    }
}
