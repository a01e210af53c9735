//! Finds how the printing statements would have to be worded to give the expected text. A trace says
//! which statement printed what, so each wording is tried on that record, with no build and no run.

use std::collections::BTreeMap;

use super::evaluator::Evaluator;
use super::targets::RepairTarget;
use super::trace::{Chunk, Trace};
use crate::lang::repair::{NumberFormat, Print, RepairStep, Rewording};
use crate::model::outcome::Cause;
use crate::text::dialogue::fold;

const MAX_ROUNDS: usize = 24;
const MAX_PRINTS: usize = 24;
/// Pieces of the expected text that are tried in the place of the student's.
const MAX_PIECES: usize = 30;
const MAX_PIECE: usize = 80;
/// Chunks replayed, over all the wordings tried.
const BUDGET: usize = 1_500_000;
const SPACES: [&str; 3] = ["\n", " ", "\t"];

pub struct Fit {
    /// The same change to several statements is one step.
    pub steps: Vec<RepairStep>,
    /// How far the reworded output would still be from the expected one.
    pub distance: usize,
}

#[derive(Clone)]
struct Wording {
    rewording: Rewording,
    /// The known cause behind each change made, if it has one.
    causes: Vec<Option<Cause>>,
}

struct Fitter<'a, 'w> {
    evaluator: &'a Evaluator<'w>,
    trace: &'a Trace,
    source: &'a str,
    prints: BTreeMap<usize, Print>,
    wordings: BTreeMap<usize, Wording>,
    /// All that is expected, folded.
    expected: String,
    pieces: Vec<String>,
    /// The program prints something, and never ends on the newline that all that is expected ends on.
    lacks_newline: bool,
    work: usize,
}

/// With `only_sure`, it keeps to changes that are right whatever else is wrong with the program.
pub fn fit(evaluator: &Evaluator, source: &str, trace: &Trace, only_sure: bool) -> Option<Fit> {
    let tracer = evaluator.tracer?;
    let chunks = || trace.outputs.iter().flatten().flatten();
    let has_run = |print: &Print| chunks().any(|chunk| chunk.place == Some(print.place));
    let (mut prints, unreached): (Vec<_>, Vec<_>) =
        tracer.prints(source).into_iter().partition(has_run);
    prints.truncate(MAX_PRINTS);
    let texts = evaluator.targets.iter().flat_map(|target| &target.expected);
    let texts: Vec<_> = texts.map(|(_, text)| text.as_str()).collect();
    let mut fitter = Fitter {
        evaluator,
        trace,
        source,
        prints: prints
            .into_iter()
            .map(|print| (print.place, print))
            .collect(),
        wordings: BTreeMap::new(),
        expected: fold(&texts.join("\n")),
        pieces: pieces_of(&texts),
        lacks_newline: false,
        work: 0,
    };
    fitter.lacks_newline = texts
        .iter()
        .all(|text| text.ends_with('\n') || text.is_empty())
        && chunks().any(|chunk| !chunk.text.is_empty())
        && !fitter.ever_ends_in_newline()
        && !evaluator.hit_a_limit;
    let mut distance = fitter.distance("");
    for _ in 0..MAX_ROUNDS {
        match fitter.improve(distance, only_sure) {
            Some(nearer) => distance = nearer,
            None => break,
        }
    }
    for print in unreached {
        fitter.word_as_its_twins(print);
    }
    let mut steps = fitter.steps()?;
    let may_add_newline = (fitter.lacks_newline || !only_sure) && !fitter.ever_ends_in_newline();
    if may_add_newline && fitter.distance("\n") < distance {
        distance = fitter.distance("\n");
        steps.push(RepairStep::of(
            vec![tracer.with_final_newline(source)?],
            Some(Cause::MissingNewline),
        ));
    }
    (!steps.is_empty()).then_some(Fit { steps, distance })
}

/// The stretches between the numbers of the expected text, whole and line by line. None holds a digit,
/// so no wording can stand in for a computation.
fn pieces_of(texts: &[&str]) -> Vec<String> {
    let mut pieces = vec![String::new()];
    pieces.extend(SPACES.map(str::to_owned));
    for text in texts {
        for stretch in text.split(|c: char| c.is_ascii_digit()).take(MAX_PIECES) {
            for piece in [stretch]
                .into_iter()
                .chain(stretch.split_inclusive('\n').take(3))
            {
                if piece.len() <= MAX_PIECE && !pieces.iter().any(|known| known == piece) {
                    pieces.push(piece.to_owned());
                }
            }
        }
    }
    pieces.truncate(MAX_PIECES);
    pieces
}

/// The values in what a statement printed.
fn values<'t>(text: &'t str, pieces: &[String]) -> Option<Vec<&'t str>> {
    let (first, others) = pieces.split_first()?;
    let mut rest = text.strip_prefix(first.as_str())?;
    let mut values = Vec::new();
    if let Some((last, between)) = others.split_last() {
        rest = rest.strip_suffix(last.as_str())?;
        for piece in between {
            // A value has a character at least, which may well be that of the next piece.
            let start = rest.ceil_char_boundary(1);
            let end = start + rest[start..].find(piece.as_str())?;
            values.push(&rest[..end]);
            rest = &rest[end + piece.len()..];
        }
        values.push(rest);
    } else if !rest.is_empty() {
        return None;
    }
    Some(values)
}

fn formatted(value: &str, format: NumberFormat) -> String {
    let bare = value.trim();
    let changed = match format {
        NumberFormat::Same => None,
        NumberFormat::Bare => Some(
            bare.parse::<i64>()
                .map_or(bare.to_owned(), |integer| integer.to_string()),
        ),
        NumberFormat::Zeros(width) => bare
            .parse::<i64>()
            .ok()
            .map(|integer| format!("{integer:0width$}")),
        NumberFormat::Decimals(count) => bare
            .parse::<f64>()
            .ok()
            .map(|real| format!("{real:.count$}")),
    };
    changed.unwrap_or_else(|| value.to_owned())
}

impl Fitter<'_, '_> {
    fn replayed(&self, chunks: &[Chunk]) -> String {
        let mut output = String::new();
        for (at, chunk) in chunks.iter().enumerate() {
            let changed = chunk.place.and_then(|place| {
                let values = values(&chunk.text, &self.prints.get(&place)?.pieces);
                Some((&self.wordings.get(&place)?.rewording, values))
            });
            match changed {
                Some((rewording, _)) if rewording.is_dropped => {}
                Some((rewording, Some(values))) => {
                    for ((piece, value), format) in
                        rewording.pieces.iter().zip(values).zip(&rewording.formats)
                    {
                        output += piece;
                        output += &formatted(value, *format);
                    }
                    let goes_on = chunks
                        .get(at + 1)
                        .is_some_and(|next| !next.text.starts_with('\n'));
                    let (kept, separator) = rewording.ending();
                    output += kept;
                    if goes_on || !rewording.separates {
                        output += separator;
                    }
                }
                _ => output += &chunk.text,
            }
        }
        output
    }

    fn distance(&mut self, ending: &str) -> usize {
        let mut total = 0;
        for (target, turns) in self.evaluator.targets.iter().zip(&self.trace.outputs) {
            let mut outputs: Vec<_> = turns.iter().map(|chunks| self.replayed(chunks)).collect();
            if let Some(last) = outputs.last_mut() {
                *last += ending;
            }
            total += target.distance_of_text(&outputs);
            self.work += turns.iter().map(|chunks| chunks.len() + 20).sum::<usize>();
        }
        total
    }

    fn ever_ends_in_newline(&self) -> bool {
        let mut last_turns = self.trace.outputs.iter().filter_map(|turns| turns.last());
        last_turns.any(|chunks| self.replayed(chunks).ends_with('\n'))
    }

    /// Makes the one change that brings the output nearest. Of equals, the plainest.
    fn improve(&mut self, mut distance: usize, only_sure: bool) -> Option<usize> {
        let mut best = None;
        for print in self.prints.clone().values() {
            let current = self.wordings.get(&print.place).cloned();
            for wording in self.neighbours(print, current.as_ref(), only_sure) {
                if distance == 0 || self.work > BUDGET {
                    break;
                }
                self.wordings.insert(print.place, wording.clone());
                let nearer = self.distance("");
                if nearer < distance
                    && self
                        .evaluator
                        .tracer?
                        .reworded(self.source, print, &wording.rewording)
                        .is_some()
                {
                    (distance, best) = (nearer, Some((print.place, wording)));
                }
            }
            match current {
                Some(current) => self.wordings.insert(print.place, current),
                None => self.wordings.remove(&print.place),
            };
        }
        let (place, wording) = best?;
        self.wordings.insert(place, wording);
        Some(distance)
    }

    /// Whether expected text may take the place of a piece. A statement that runs whatever the input can be
    /// given a label, but never an answer. If it prints no value, a wildcard may be taking it as a prompt.
    fn may_write(&self, print: &Print, old: &str, new: &str) -> bool {
        let (old, new) = (fold(old.trim()), fold(new.trim()));
        let is_spelling = strsim::normalized_levenshtein(&old, &new) > 0.5;
        if new.is_empty() || is_spelling || !self.always_runs(print) {
            return true;
        }
        let targets = &self.evaluator.targets;
        if print.pieces.len() == 1 && targets.iter().any(RepairTarget::has_holes) {
            return false;
        }
        let expected = |target: &RepairTarget| {
            fold(&String::from_iter(
                target.expected.iter().map(|(_, text)| &**text),
            ))
        };
        let is_label = targets
            .iter()
            .map(expected)
            .all(|text| text.contains(&new) && text.trim() != new);
        is_label || !self.evaluator.takes_input()
    }

    fn always_runs(&self, print: &Print) -> bool {
        let is_its = |chunk: &Chunk| chunk.place == Some(print.place);
        (self.trace.outputs.iter()).all(|turns| turns.iter().flatten().any(is_its))
    }

    fn expects_leading_zero(&self) -> bool {
        let mut numbers = self
            .expected
            .split(|c: char| !c.is_ascii_digit() && c != '.');
        numbers.any(|number| number.len() == 2 && number.starts_with('0'))
    }

    /// Words that no expected text holds.
    fn is_unwanted(&self, piece: &str) -> bool {
        let folded = fold(piece);
        let mut words = folded
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| word.len() > 1)
            .peekable();
        words.peek().is_some() && words.all(|word| !self.evaluator.expected_words().contains(word))
    }

    fn neighbours(
        &self,
        print: &Print,
        current: Option<&Wording>,
        only_sure: bool,
    ) -> Vec<Wording> {
        let current = current.cloned().unwrap_or_else(|| Wording {
            rewording: Rewording::of(&print.pieces),
            causes: Vec::new(),
        });
        let mut neighbours = Vec::new();
        let mut offer = |cause: Option<Cause>, change: &dyn Fn(&mut Rewording)| {
            let mut wording = current.clone();
            change(&mut wording.rewording);
            wording.causes.push(cause);
            if wording.rewording != current.rewording && !(only_sure && cause.is_none()) {
                neighbours.push(wording);
            }
        };
        let (pieces, last) = (&current.rewording.pieces, print.pieces.len() - 1);
        // Words that only some inputs get are an answer, and the fault is in the test that leads there.
        let is_prompt = last == 0 && self.is_unwanted(&pieces[0]) && self.always_runs(print);
        offer(is_prompt.then_some(Cause::UnwantedText), &|new| {
            new.is_dropped = true
        });
        if !pieces[last].ends_with('\n') {
            let cause = (self.lacks_newline || !only_sure).then_some(Cause::MissingNewline);
            offer(cause, &|new| new.pieces[last].push('\n'));
        }
        let (_, separator) = current.rewording.ending();
        if !separator.is_empty() && !separator.contains(|c: char| c.is_alphanumeric() || c == '\n')
        {
            // A statement that prints only spaces may as well be padding.
            let is_expected = self.expected.contains(&fold(separator))
                && (last > 0 || !pieces[0].trim().is_empty());
            offer(is_expected.then_some(Cause::TrailingSeparator), &|new| {
                new.separates = true
            });
        }
        for format in [
            NumberFormat::Bare,
            NumberFormat::Zeros(2),
            NumberFormat::Zeros(3),
        ]
        .into_iter()
        .chain((0..=6).map(NumberFormat::Decimals))
        {
            let is_sure = match format {
                NumberFormat::Decimals(1..) => self.expected.contains('.'),
                NumberFormat::Zeros(2) => self.expects_leading_zero(),
                _ => false,
            };
            offer(is_sure.then_some(Cause::NumberFormat), &|new| {
                new.formats.fill(format)
            });
            if last > 1 {
                for at in 0..last {
                    offer(None, &|new| new.formats[at] = format);
                }
            }
        }
        if last > 2 {
            for between in self
                .pieces
                .iter()
                .filter(|other| self.may_write(print, "", other))
            {
                offer(None, &|new| new.pieces[1..last].fill(between.clone()));
            }
        }
        for (at, piece) in pieces.iter().enumerate().rev() {
            if last > 0 && self.is_unwanted(piece) {
                let kept = if at > 0 && piece.contains('\n') {
                    "\n"
                } else {
                    ""
                };
                offer(Some(Cause::UnwantedText), &|new| {
                    new.pieces[at] = kept.to_owned()
                });
            }
            let mut others = vec![
                piece.trim_start().to_owned(),
                piece.trim_end().to_owned(),
                piece.replace(' ', ""),
            ];
            others.extend(
                SPACES
                    .iter()
                    .flat_map(|space| [format!("{piece}{space}"), format!("{space}{piece}")]),
            );
            let expected = self
                .pieces
                .iter()
                .filter(|other| self.may_write(print, piece, other));
            for other in others.iter().chain(expected) {
                offer(None, &|new| new.pieces[at] = other.clone());
            }
        }
        if !pieces[last].ends_with(char::is_whitespace) {
            for space in SPACES {
                offer(None, &|new| {
                    new.pieces[last] += space;
                    new.separates = true;
                });
            }
        }
        neighbours
    }

    /// A branch that no test reaches has the same slip as those that print the same text.
    fn word_as_its_twins(&mut self, print: Print) -> Option<()> {
        let twins = self
            .prints
            .values()
            .filter(|twin| twin.pieces == print.pieces);
        let mut wordings = twins.map(|twin| self.wordings.get(&twin.place));
        let first = wordings.next()??.clone();
        let agree =
            wordings.all(|other| other.is_some_and(|other| other.rewording == first.rewording));
        self.evaluator
            .tracer?
            .reworded(self.source, &print, &first.rewording)?;
        if agree && !first.rewording.is_dropped {
            self.wordings.insert(print.place, first);
            self.prints.insert(print.place, print);
        }
        Some(())
    }

    fn steps(&self) -> Option<Vec<RepairStep>> {
        let tracer = self.evaluator.tracer?;
        let mut steps: Vec<(StepKind, RepairStep)> = Vec::new();
        for (place, Wording { rewording, causes }) in &self.wordings {
            let print = &self.prints[place];
            let edit = tracer.reworded(self.source, print, rewording)?;
            let is_one_cause = causes.iter().all(|cause| *cause == causes[0]);
            let cause = if is_one_cause { *causes.first()? } else { None };
            let bare = |pieces: &[String]| pieces.concat().replace(char::is_whitespace, "");
            let kind = match cause {
                Some(cause) => StepKind::Cause(cause),
                None if bare(&print.pieces) == bare(&rewording.pieces) => StepKind::Spacing,
                None => StepKind::Text(rewording),
            };
            match steps.iter_mut().find(|(known, _)| *known == kind) {
                Some((_, step)) => step.edits.push(edit),
                None => steps.push((kind, RepairStep::of(vec![edit], cause))),
            }
        }
        Some(steps.into_iter().map(|(_, step)| step).collect())
    }
}

/// The statements that are reworded in one of these ways make one step.
#[derive(PartialEq)]
enum StepKind<'a> {
    Cause(Cause),
    Spacing,
    Text(&'a Rewording),
}
