//! The regular expression of a `{{/.../}}`: how it is run, and how it is told to a beginner.

use std::sync::OnceLock;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::primitives::StateID;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

use super::matching::{Matching, Strict};
use super::words::fold_but;
use crate::model::messages::{Lang, Message, message};
use crate::model::outcome::Placeholder;

type Dfa = dense::DFA<Vec<u32>>;

/// A fixed count up to this is spelt out, as in `‹digit›‹digit›`.
const MAX_SPELT_OUT: u32 = 4;
const MAX_DESCRIPTION: usize = 400;

/// It is stepped a character at a time, so that the matcher learns every place where it can end, in
/// one pass.
#[derive(Debug)]
pub struct Expression {
    written: String,
    exact: Dfa,
    /// By whether letter case counts, then by whether accents do.
    tolerant: [[OnceLock<Option<Dfa>>; 2]; 2],
}

impl Expression {
    pub fn parse(written: &str) -> Result<Self, Message> {
        let refusal = |cause: String| {
            // The `regex` crate points at the mistake.
            let cause = regex::Regex::new(written)
                .err()
                .map_or(cause, |cause| cause.to_string());
            message!("dialogue-bad-regex", regex = written, cause = cause)
        };
        let exact = compile(written, false).map_err(refusal)?;
        let tolerant = compile_tolerant(written, Strict::default()).map_err(refusal)?;
        Ok(Self {
            written: written.to_owned(),
            exact,
            tolerant: [[Some(tolerant).into(), OnceLock::new()], Default::default()],
        })
    }

    pub fn scanner(&self, matching: Matching) -> Option<Scanner<'_>> {
        let strict = matching.strict;
        let automaton = if matching.is_exact() {
            &self.exact
        } else {
            self.tolerant[usize::from(strict.case)][usize::from(strict.accents)]
                .get_or_init(|| compile_tolerant(&self.written, strict).ok())
                .as_ref()?
        };
        let anchored = start::Config::new().anchored(Anchored::Yes);
        Some(Scanner {
            automaton,
            start: automaton.start_state(&anchored).ok()?,
            live: Vec::new(),
        })
    }

    /// The plainest text that it takes, with a placeholder for what may vary: `‹a number› ms`.
    pub fn in_words(&self) -> String {
        let mut words = String::new();
        if let Ok(hir) = regex_syntax::parse(&self.written) {
            describe(&hir, &mut words);
        }
        words
    }
}

fn compile_tolerant(written: &str, strict: Strict) -> Result<Dfa, String> {
    let mut folded = String::new();
    for c in written.chars() {
        // An ASCII capital may be syntax, as in `\S`.
        if c.is_ascii() {
            folded.push(c);
        } else {
            folded += &regex_syntax::escape(&fold_but(&c.to_string(), strict));
        }
    }
    compile(&folded, !strict.case)
}

fn compile(source: &str, any_case: bool) -> Result<Dfa, String> {
    const SIZE_LIMIT: Option<usize> = Some(16 << 20);
    let config = dense::Config::new()
        .match_kind(MatchKind::All)
        .start_kind(StartKind::Anchored)
        .dfa_size_limit(SIZE_LIMIT)
        .determinize_size_limit(SIZE_LIMIT);
    dense::Builder::new()
        .configure(config)
        .thompson(regex_automata::nfa::thompson::Config::new().nfa_size_limit(SIZE_LIMIT))
        .syntax(syntax::Config::new().case_insensitive(any_case))
        .build(source)
        .map_err(|error| error.to_string())
}

pub struct Scanner<'a> {
    automaton: &'a Dfa,
    start: StateID,
    live: Vec<StateID>,
}

impl Scanner<'_> {
    /// Lets a match start here.
    pub fn begin(&mut self) {
        self.live.push(self.start);
    }

    pub fn feed(&mut self, c: char) {
        self.feed_any(&[c.encode_utf8(&mut [0; 4])]);
    }

    /// Goes on with whichever of these texts the expression takes.
    pub fn feed_any(&mut self, texts: &[&str]) {
        let step = |state, byte| self.automaton.next_state(state, byte);
        let mut next = Vec::new();
        for text in texts {
            next.extend(
                self.live
                    .iter()
                    .map(|&state| text.bytes().fold(state, step)),
            );
        }
        next.retain(|&state| !self.automaton.is_dead_state(state));
        next.sort_unstable();
        next.dedup();
        self.live = next;
    }

    pub fn can_end(&self) -> bool {
        self.live.iter().any(|&state| self.is_final(state))
    }

    pub fn takes_empty_text(&self) -> bool {
        self.is_final(self.start)
    }

    fn is_final(&self, state: StateID) -> bool {
        let at_end = self.automaton.next_eoi_state(state);
        self.automaton.is_match_state(at_end)
    }
}

fn describe(hir: &Hir, words: &mut String) {
    if words.len() > MAX_DESCRIPTION {
        return;
    }
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => *words += &String::from_utf8_lossy(&literal.0),
        HirKind::Class(class) => *words += &describe_class(class, false),
        HirKind::Repetition(repetition) => describe_repetition(repetition, words),
        HirKind::Capture(group) => describe(&group.sub, words),
        HirKind::Concat(parts) => parts.iter().for_each(|part| describe(part, words)),
        HirKind::Alternation(options) => describe(&options[0], words),
    }
}

fn describe_repetition(repetition: &Repetition, words: &mut String) {
    let Repetition { min, max, sub, .. } = repetition;
    let is_spelt_out = *max == Some(1) || (*max == Some(*min) && *min <= MAX_SPELT_OUT);
    match sub.kind() {
        HirKind::Class(class) if !is_spelt_out => {
            // `[1-9][0-9]*` is one number, and `[A-Z][a-z]+` one word.
            let first = describe_class(class, false);
            let has_begun = words.ends_with(&first);
            if has_begun {
                words.truncate(words.len() - first.len());
            }
            if has_begun || *min > 0 {
                *words += &describe_class(class, true);
            }
        }
        _ => {
            let mut once = String::new();
            describe(sub, &mut once);
            *words += &once.repeat((*min as usize).min(MAX_DESCRIPTION / once.len().max(1) + 1));
        }
    }
}

/// One character of a class or, with `is_run`, several.
fn describe_class(class: &Class, is_run: bool) -> String {
    let ranges: Vec<_> = match class {
        Class::Unicode(class) => class
            .iter()
            .map(|range| range.start()..=range.end())
            .collect(),
        Class::Bytes(class) => class
            .iter()
            .map(|range| range.start().into()..=range.end().into())
            .collect(),
    };
    let members: Vec<char> = ranges.iter().cloned().flatten().take(5).collect();
    let has = |c: char| ranges.iter().any(|range| range.contains(&c));
    let has_letter = ('a'..='z').chain('A'..='Z').any(has);
    let has_digit = ('0'..='9').any(has);
    let [one, several] = match (has_letter, has_digit) {
        (false, true) => [Placeholder::Digit, Placeholder::Number],
        (false, false) if has(' ') => return " ".to_owned(),
        // A choice such as `[Oo]` or `[.,]` reads as its first member.
        _ if members.len() < 5 => return members.into_iter().take(1).collect(),
        (true, _) if !has(' ') && !has('!') => [Placeholder::Letter, Placeholder::Word],
        _ => [Placeholder::Character, Placeholder::Text],
    };
    if is_run { several } else { one }.say(Lang::En)
}
