//! Holds a finished run against what its case expects, and lists what was wrong with it.

use super::{closing, fault};
use crate::dialogue::{Comparison, Dialogue, Mode, Pattern, as_seen, compare_figure};
use crate::outcome::{Fact, Finding, Kind};
use crate::run::{Input, Record, State};
use crate::spec::Scenario;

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
            Input::Piped(_) => None,
        }
    }

    fn object_to_text(&mut self, turn: usize, expected: &Pattern, output: &str, mode: Mode) {
        let comparison = expected.compare(output, mode);
        let finding: Finding = match self.typed_before(turn) {
            Some(input) => Fact::WrongReply {
                turn,
                input: input.to_owned(),
            }
            .into(),
            None => Fact::WrongOutput { turn }.into(),
        };
        self.objections.push(Objection {
            finding: finding.with_diff(comparison.diff.clone()),
            turn,
            comparison: Some(comparison),
        });
    }

    pub fn compare_dialogue(
        &mut self,
        dialogue: &Dialogue,
        turns: usize,
        mode: Mode,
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
            let is_last = turn == dialogue.steps.len();
            let expected = std::mem::take(&mut owed).followed_by(pattern);
            let late = possible
                .take()
                .map(|prompt: Pattern| prompt.followed_by(pattern));
            let fits = |output: &str| {
                expected.matches(output, mode)
                    || late.as_ref().is_some_and(|late| late.matches(output, mode))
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
                && mode == Mode::Tolerant
                && !is_last
                && (output.is_empty() || output.ends_with('\n'))
            {
                let (lines, prompt) = expected.split_prompt();
                if is_right {
                    possible = prompt.literal().is_none().then_some(prompt);
                } else if lines.matches(&output, mode) {
                    (is_right, owed) = (true, prompt);
                    self.notes.push(Fact::HintFlush.into());
                }
            }
            if is_right {
                self.right_turns.push(turn)
            } else {
                self.object_to_text(turn, &expected, &output, mode)
            }
        }
    }

    pub fn compare_piped(&mut self, expected: &Pattern, bytes: Option<&[u8]>, mode: Mode) {
        let output = self.record.turns[0].output.clone();
        match bytes.filter(|_| mode == Mode::Exact) {
            Some(bytes) if bytes == self.record.raw_output => self.right_turns.push(0),
            None if expected.matches(&output, mode) => self.right_turns.push(0),
            _ => self.object_to_text(0, expected, &output, mode),
        }
    }

    pub fn compare_figure(&mut self, figure: &str, ending: Ending) {
        let output = &self.record.turns[0].output;
        let mut found = compare_figure(figure, output);
        if let Some(answer) = closing::without_prompt(output, ending == Ending::AfterEnter)
            .filter(|_| found.wrong_lines > 0)
        {
            found = std::cmp::min_by_key(found, compare_figure(figure, &answer), |found| {
                found.wrong_lines
            });
        }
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
                0,
            );
        }
    }

    pub fn judge_ending(
        &mut self,
        scenario: &Scenario,
        expected_turns: usize,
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
            _ if last + 1 < expected_turns => {
                self.object(Fact::EndedEarly { turn: last }.into(), last)
            }
            (_, _, State::Exited(status)) => {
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
                self.compare_files(scenario, last);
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
        match self.record.refused_call.map(|call| {
            Fact::RefusedCall {
                call: call.to_owned(),
            }
            .into()
        }) {
            Some(refusal) if failed => {
                self.object(Finding::counted_as(refusal, Kind::Forbidden), last)
            }
            refusal => self.notes.extend(refusal),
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

    fn compare_files(&mut self, scenario: &Scenario, turn: usize) {
        for (name, expected) in &scenario.writes {
            let written = self
                .record
                .folder
                .as_ref()
                .and_then(|folder| folder.read(name));
            match written.map(|bytes| {
                String::from_utf8_lossy(
                    &bytes[..bytes.len().min(self.record.setup.limits.output + 1)],
                )
                .into_owned()
            }) {
                None => self.object(
                    Fact::FileNotWritten {
                        name: name.to_owned(),
                    }
                    .into(),
                    turn,
                ),
                Some(text) if expected.matches(&text, scenario.mode) => {}
                Some(text) => {
                    let diff = expected.compare(&text, scenario.mode).diff;
                    self.object(
                        Fact::WrongFile {
                            name: name.to_owned(),
                        }
                        .with_diff(diff),
                        turn,
                    );
                }
            }
        }
    }
}
