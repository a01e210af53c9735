//! Holds a finished run against what its case expects, and lists what was wrong with it.

use std::collections::BTreeSet;

use super::remarks::after_prompt;
use super::{closing, fault, files, trees};
use crate::model::outcome::{Fact, Finding};
use crate::run::{Input, Record, RunState};
use crate::spec::{Case, Figure, Scenario};
use crate::text::decode;
use crate::text::dialogue::{Comparison, Dialogue, Matching, Pattern, as_seen, compare_figure};

/// What a figure with a slip keeps, and the most that any other wrong figure does.
const SLIP_CREDIT: f64 = 0.75;
const WRONG_FIGURE_CREDIT: f64 = 0.45;

pub struct Objection {
    pub finding: Finding,
    pub turn: usize,
    /// Set for a turn whose text differs, which a behaviour may take charge of.
    pub comparison: Option<Comparison>,
}

pub struct Attempt {
    pub record: Record,
    /// In the order of the turns.
    pub objections: Vec<Objection>,
    pub notes: Vec<Finding>,
    /// The turns that were as expected.
    pub right_turns: Vec<usize>,
    /// What it earns in spite of its objections.
    pub credit: f64,
}

/// How a run under a terminal stood when its dialogue was over.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Over,
    AfterEnter,
    WantsMore,
}

impl Attempt {
    pub fn new(record: Record, notes: Vec<Finding>) -> Self {
        Self {
            record,
            objections: Vec::new(),
            notes,
            right_turns: Vec::new(),
            credit: 0.0,
        }
    }

    fn object(&mut self, finding: Finding, turn: usize) {
        self.objections.push(Objection {
            finding,
            turn,
            comparison: None,
        });
    }

    fn typed_before(&self, turn: usize) -> Option<&str> {
        match self.record.turns.get(turn)?.input.as_ref()? {
            Input::Line(text) | Input::Keys(text) => Some(text),
            Input::End => Some("^D"),
            Input::Interrupt => Some("^C"),
            Input::Piped(_) => None,
        }
    }

    fn object_to_text(
        &mut self,
        turn: usize,
        expected: &Pattern,
        output: &str,
        matching: Matching,
    ) {
        let comparison = expected.compare(output, matching);
        let fact = match self.typed_before(turn) {
            _ if matching.any_order => Fact::WrongLines,
            _ if expected.is_reordered_in(output, matching) => Fact::WrongOrder { turn },
            Some(input) => Fact::WrongReply {
                turn,
                input: input.to_owned(),
            },
            None => Fact::WrongOutput { turn },
        };
        self.objections.push(Objection {
            finding: fact.with_diff(comparison.diff.clone()),
            turn,
            comparison: Some(comparison),
        });
    }

    pub fn compare_dialogue(
        &mut self,
        dialogue: &Dialogue,
        turns: usize,
        matching: Matching,
        ending: Ending,
        may_flush_late: bool,
    ) {
        let patterns = [&dialogue.opening]
            .into_iter()
            .chain(dialogue.steps.iter().map(|(_, pattern)| pattern));
        // A prompt still in the program's buffer: one that is owed, or one of free wording that may be.
        let (mut owed, mut possible) = (Pattern::default(), None);
        for (turn, pattern) in patterns.enumerate().take(turns) {
            let mut output = self.record.turns[turn].output.clone();
            let is_last = turn == dialogue.steps.len() && !dialogue.ends_waiting;
            let expected = std::mem::take(&mut owed).followed_by(pattern);
            let late = possible
                .take()
                .map(|prompt: Pattern| prompt.followed_by(pattern));
            let fits = |output: &str| {
                expected.matches(output, matching)
                    || late
                        .as_ref()
                        .is_some_and(|late| late.matches(output, matching))
            };
            let mut is_right = fits(&output);
            if let Some(answer) = (is_last && !is_right)
                .then(|| closing::without_prompt(&output, ending == Ending::AfterEnter))
                .flatten()
            {
                (is_right, output) = (fits(&answer), answer);
                self.notes.push(Fact::ClosingWait.into());
            }
            if may_flush_late
                && !matching.is_exact()
                && !is_last
                && (output.is_empty() || output.ends_with('\n'))
            {
                let (lines, prompt) = expected.split_prompt();
                if is_right {
                    possible = prompt.literal().is_none().then_some(prompt);
                } else if lines.matches(&output, matching) {
                    (is_right, owed) = (true, prompt);
                    self.notes.push(Fact::HintFlush.into());
                }
            }
            if is_right {
                self.right_turns.push(turn)
            } else {
                self.object_to_text(turn, &expected, &output, matching)
            }
        }
    }

    /// `bytes` is the expected output when it comes from a file, or from the reference.
    pub fn compare_piped(&mut self, expected: &Pattern, bytes: Option<&[u8]>, matching: Matching) {
        let output = self.record.turns[0].output.clone();
        let is_bytewise =
            matching.is_exact() && matching.tolerance.is_none() && !matching.any_order;
        let bytes = if is_bytewise { bytes } else { None };
        match bytes {
            Some(bytes) if bytes == self.record.raw_output => self.right_turns.push(0),
            Some(bytes) if decode::readable_text(bytes).is_none() => {
                let (offset, diff) = files::first_difference(bytes, &self.record.raw_output);
                let fact = Fact::WrongOutputBytes {
                    offset,
                    expected: bytes.len(),
                    actual: self.record.raw_output.len(),
                };
                self.object(fact.with_diff(diff), 0);
            }
            None if expected.matches(&output, matching) => self.right_turns.push(0),
            _ => self.object_to_text(0, expected, &output, matching),
        }
    }

    fn compare_errors(&mut self, expected: &Pattern, mut matching: Matching) {
        // `order` is about the output alone.
        matching.any_order = false;
        if !expected.matches(&self.record.errors, matching) {
            let diff = expected.compare(&self.record.errors, matching).diff;
            self.object(Fact::WrongErrors.with_diff(diff), 0);
        }
    }

    /// The figure may follow the last line typed, or the first, or take in the prompts too.
    pub fn compare_figure(
        &mut self,
        figure: &Figure,
        turns: usize,
        ending: Ending,
        may_flush_late: bool,
    ) {
        let last = figure.typed.len();
        let mut outputs = Vec::new();
        for first in BTreeSet::from([0, last.min(1), last]).into_iter().rev() {
            let printed = self.record.turns[first..turns].iter();
            let output: String = printed.map(|turn| &*turn.output).collect();
            let answer = closing::without_prompt(&output, ending == Ending::AfterEnter);
            if may_flush_late && first > 0 {
                outputs.extend(after_prompt(&output).map(str::to_owned));
            }
            outputs.push(output);
            outputs.extend(answer);
        }
        let found = outputs
            .iter()
            .map(|output| compare_figure(&figure.picture, output));
        let Some(found) = found.min_by_key(|found| found.wrong_lines) else {
            return;
        };
        if found.wrong_lines > 0 {
            let right_share = 1.0 - (found.wrong_lines as f64 / found.lines as f64).min(1.0);
            self.credit = if found.is_slip {
                SLIP_CREDIT
            } else {
                WRONG_FIGURE_CREDIT * right_share
            };
            self.object(
                Fact::WrongFigure {
                    lines: found.wrong_lines,
                }
                .with_diff(found.diff),
                last,
            );
        }
    }

    pub fn judge_ending(
        &mut self,
        scenario: &Scenario,
        case: &Case,
        ending: Ending,
        death: Option<Finding>,
    ) {
        let (last, text_objections) = (
            self.record.turns.len().saturating_sub(1),
            self.objections.len(),
        );
        match (ending, death, self.record.state) {
            (Ending::WantsMore, ..) => self.object_to_waiting(last.saturating_sub(1)),
            (_, Some(death), _) => self.object(death, last),
            _ if last + 1 < case.script.turn_count() => {
                self.object(Fact::EndedEarly { turn: last }.into(), last)
            }
            (_, _, RunState::Exited(_)) if case.script.ends_waiting() => {
                self.object(Fact::EndedNotWaiting { turn: last }.into(), last)
            }
            (_, _, RunState::Exited(status)) => {
                self.notes
                    .extend((ending == Ending::AfterEnter).then(|| Fact::ClosingWait.into()));
                if let Some(expected) = scenario.exit.filter(|&expected| expected != status) {
                    self.object(
                        Fact::ExitStatus {
                            expected,
                            actual: status,
                        }
                        .into(),
                        last,
                    );
                }
                if let Some(expected) = &case.errors {
                    self.compare_errors(expected, scenario.matching);
                }
                for expected in scenario.trees.iter().chain(&case.trees) {
                    let folder = self.record.folder.as_ref();
                    let actual = folder.and_then(|folder| folder.read_tree(&expected.name));
                    if let Some(fault) =
                        trees::fault_in(&expected.name, &expected.tree, actual.as_ref())
                    {
                        self.object(fault, last);
                    }
                }
                let wanted: Vec<_> = scenario.writes.iter().chain(&case.writes).collect();
                for expected in &wanted {
                    if let Some(fault) =
                        files::fault_in(&self.record, expected, &wanted, scenario.matching)
                    {
                        self.object(fault, last);
                    }
                }
            }
            _ => {}
        }
        if self.objections.len() > text_objections {
            self.credit = 0.0;
        }
        let failed = !self.objections.is_empty();
        if failed && self.record.observed.allocation_failed && !self.record.died() {
            self.object(fault::out_of_memory(&self.record), last);
        }
    }

    /// A program that is one input behind fell silent earlier: that turn is the one to show.
    fn object_to_waiting(&mut self, last: usize) {
        let is_silent = |turn: usize| as_seen(&self.record.turns[turn].output).trim().is_empty();
        let stall = self
            .objections
            .first()
            .filter(|first| is_silent(first.turn))
            .map(|first| (first.turn, first.finding.diff.clone()));
        let (turn, diff) = stall
            .inspect(|_| self.objections.clear())
            .unwrap_or((last, None));
        let finding = match self.typed_before(turn) {
            Some(input) if diff.is_some() => Fact::WantsInputNoReply {
                turn,
                input: input.to_owned(),
            }
            .into(),
            _ => Fact::WantsInput { turn }.into(),
        };
        self.object(Finding { diff, ..finding }, turn);
    }
}
