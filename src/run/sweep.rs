//! Plays one input against thousands of variants of a program, in one process. Its other half is
//! `run/preload/variants.c`. It costs a hundredth of real runs, and is only a lead as to what they would do.

use std::time::Duration;

use super::{Input, Launcher, RunState};
use crate::model::launch::{Program, Setup, Variant};
use crate::text::decode;

const END_OF_TURN: char = '\u{1}';
/// Far more than any work that is asked for takes.
const CPU: Duration = Duration::from_secs(3);
const MAX_OUTPUT: usize = 64 << 20;
/// As in the library.
const MAX_REQUEST: usize = 4 << 20;
/// More than the work would pay for.
const MAX_VARIANTS: usize = 150_000;

pub struct Sweep<'a> {
    pub setup: &'a Setup,
    pub inputs: &'a [Input],
    /// In bytes, for each variant.
    pub most_output: usize,
    /// In conditions tested, for all the variants together.
    pub work: usize,
}

/// What a sweep printed: a report for each variant in turn, until the work was spent.
pub struct Swept(Vec<u8>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SweptRun<'a> {
    /// `None` if it crashed, or would not end.
    pub is_waiting: Option<bool>,
    output: &'a [u8],
}

impl Sweep<'_> {
    pub fn run(
        &self,
        launcher: &dyn Launcher,
        program: &Program,
        variants: &[Variant],
    ) -> Option<Swept> {
        // Neither files nor a sanitizer's records would be put back between two variants.
        if !self.setup.files.is_empty() || program.address_sanitizer || variants.is_empty() {
            return None;
        }
        let program = Program {
            variant: Variant::SWEEP,
            watches_heap: false,
            ..program.clone()
        };
        let mut setup = self.setup.clone();
        (setup.limits.cpu, setup.limits.output) = (CPU, MAX_OUTPUT);
        let request = self.request(&variants[..variants.len().min(MAX_VARIANTS)]);
        let request = Some(request).filter(|request| request.len() < MAX_REQUEST)?;
        let record = launcher.pipe(&program, setup, request.into()).ok()?;
        (record.state == RunState::Exited(0)).then_some(Swept(record.raw_output))
    }

    fn request(&self, variants: &[Variant]) -> Vec<u8> {
        let word = |count: usize| u32::try_from(count).unwrap_or(u32::MAX).to_ne_bytes();
        let is_terminal = !matches!(self.inputs, [Input::Piped(_)]);
        let counts = [
            is_terminal.into(),
            self.most_output,
            self.work,
            variants.len(),
            self.inputs.len(),
        ];
        let mut request = counts.map(word).concat();
        request.extend(variants.iter().flat_map(Variant::bytes));
        for bytes in self.inputs.iter().map(Input::as_read) {
            request.extend(word(bytes.len()));
            request.extend(bytes);
        }
        request
    }
}

impl Swept {
    /// Each with the work that it took.
    pub fn runs(&self) -> impl Iterator<Item = (SweptRun<'_>, usize)> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let mut word =
                || Some(u32::from_ne_bytes(*rest.split_off(..4)?.first_chunk()?) as usize);
            let (ending, work, length) = (word()?, word()?, word()?);
            let is_waiting = [false, true].get(ending).copied();
            let output = rest.split_off(..length)?;
            Some((SweptRun { is_waiting, output }, work))
        })
    }
}

impl SweptRun<'_> {
    /// The byte that `putchar(EOF)` writes, which no text holds.
    pub fn prints_eof(&self) -> bool {
        self.output.contains(&u8::MAX)
    }

    pub fn turns(&self) -> Vec<String> {
        let text = decode::output(self.output);
        text.split(END_OF_TURN).map(str::to_owned).collect()
    }
}
