//! What a language offers to the search for a repair, and the table of its known causes.

pub mod common;
pub mod loops;

use std::ops::Range;

use tree_sitter::Node;

use super::syntax::{Edit, MutationKind};
use crate::model::launch::{Filling, Program, Variant};
use crate::model::outcome::{Cause, Finding};

/// A row of a language's table: the words of a compiler or a runtime that raise a [`Cause`].
#[derive(Clone, Copy, Debug)]
pub struct KnownCause {
    pub cause: Cause,
    /// Regular expressions. The groups `name` and `other` fill in the sentence.
    /// `said` is on the diagnostic, or on a crash's code and words. Its groups `file` and `line` place
    /// an error that has no place yet.
    pub said: &'static str,
    /// On the line that it points at. It may hold `$name`.
    pub line: &'static str,
    /// The cause is ruled out if this matches anywhere in the file.
    pub unless: Option<&'static str>,
    /// The tool may notice only on the next line.
    pub may_be_above: bool,
    /// It holds only if the student has a file called `name`, with this ending.
    pub own_file: Option<&'static str>,
    /// The sentence's `other`, where the tool does not give it. It may hold `$name`.
    pub other: Option<&'static str>,
}

impl KnownCause {
    pub const fn new(cause: Cause, said: &'static str) -> Self {
        Self {
            cause,
            said,
            line: "",
            unless: None,
            may_be_above: false,
            own_file: None,
            other: None,
        }
    }

    pub const fn on(self, line: &'static str) -> Self {
        Self { line, ..self }
    }

    pub const fn unless(self, source: &'static str) -> Self {
        Self {
            unless: Some(source),
            ..self
        }
    }

    pub const fn with_own_file(self, ending: &'static str) -> Self {
        Self {
            own_file: Some(ending),
            ..self
        }
    }

    pub const fn naming(self, other: &'static str) -> Self {
        Self {
            other: Some(other),
            ..self
        }
    }

    pub const fn or_above(self) -> Self {
        Self {
            may_be_above: true,
            ..self
        }
    }
}

/// A cause that a warning or a symptom points to, with the blanks of its sentence.
pub struct Suspect<'a> {
    pub cause: Cause,
    pub line: u32,
    pub name: &'a str,
    pub other: &'a str,
}

/// Edits that put a [`Suspect`] to the test.
pub struct Mend {
    pub edits: Vec<Edit>,
    /// They could not alter a right program, so any change in the failure proves the cause.
    pub is_harmless: bool,
}

impl Mend {
    pub fn harmless(edits: Vec<Edit>) -> Self {
        Self {
            edits,
            is_harmless: true,
        }
    }

    /// It may as well spoil a right program, so it has to make the failure smaller.
    pub fn tentative(edits: Vec<Edit>) -> Self {
        Self {
            edits,
            is_harmless: false,
        }
    }
}

/// Stands for a line break in an edit until the source is built, so that each line keeps its number.
pub const NEW_LINE: char = '\u{2028}';

pub fn edit(range: Range<usize>, replacement: impl Into<String>) -> Edit {
    Edit {
        fault: MutationKind::Statement,
        range,
        replacement: replacement.into(),
    }
}

/// One step of a repair. No edit adds or removes a line, other than by [`NEW_LINE`].
#[derive(Clone, Debug)]
pub struct RepairStep {
    pub edits: Vec<Edit>,
    /// The cause that it mends, whose sentence must have no blank.
    pub cause: Option<Cause>,
    pub blanks: Option<Blanks>,
}

/// What can go in the blanks of a change. Only the language reads them.
#[derive(Clone, Debug)]
pub struct Blanks {
    pub terms: Vec<String>,
    /// The same for all the changes of a source.
    pub constants: Vec<String>,
    pub fillings: Vec<Filling>,
}

impl RepairStep {
    pub fn of(edits: Vec<Edit>, cause: Option<Cause>) -> Self {
        Self {
            edits,
            cause,
            blanks: None,
        }
    }

    /// All of them as one step, with the cause of the first.
    pub fn together(steps: &[Self]) -> Option<Self> {
        let edits = steps.iter().flat_map(|step| step.edits.clone());
        Some(Self::of(edits.collect(), steps.first()?.cause))
    }

    pub fn replacing(node: Node, text: impl Into<String>, cause: Option<Cause>) -> Self {
        Self::of(vec![edit(node.byte_range(), text)], cause)
    }
}

impl From<Edit> for RepairStep {
    fn from(edit: Edit) -> Self {
        Self::of(vec![edit], None)
    }
}

/// A statement that prints fixed text around values.
#[derive(Clone, Debug)]
pub struct Print {
    /// Its number among the places of a traced program.
    pub place: usize,
    /// The text before each value, and after the last.
    pub pieces: Vec<String>,
}

/// What a statement should print instead.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rewording {
    pub pieces: Vec<String>,
    /// One for each value.
    pub formats: Vec<NumberFormat>,
    pub is_dropped: bool,
    /// Its last piece goes between the turns of its loop, and not after the last.
    pub separates: bool,
}

impl Rewording {
    pub fn of(pieces: &[String]) -> Self {
        Self {
            pieces: pieces.to_vec(),
            formats: vec![NumberFormat::Same; pieces.len() - 1],
            ..Self::default()
        }
    }

    /// Its last piece: what is always printed of it, and the separator. Text with no value before it, such
    /// as "* ", is an item and then its separator.
    pub fn ending(&self) -> (&str, &str) {
        let last = self.pieces.last().map_or("", String::as_str);
        let is_item =
            self.pieces.len() == 1 && last.trim_end() != last && !last.starts_with([',', ';', ' ']);
        last.split_at(if is_item { last.trim_end().len() } else { 0 })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum NumberFormat {
    #[default]
    Same,
    Bare,
    Zeros(usize),
    Decimals(usize),
}

/// In the output of a traced program, these enclose the number of each place that it reaches. A loop
/// that is stuck adds a space and its variables.
pub const TRACE_MARKS: [char; 2] = ['\u{1}', '\u{2}'];

/// Work is counted in runs of a small native program.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    pub build: usize,
    pub run: usize,
}

/// The edits that a language offers. The search has those of its grammar in any case.
pub trait Repairer: Sync {
    /// Changes that undo the language's classic slips, the likeliest first.
    fn slips(&self, source: &str) -> Vec<RepairStep>;

    /// Less likely changes, which still use only what the program has.
    fn unlikely_edits(&self, source: &str) -> Vec<RepairStep>;

    /// Changes that add a test, a value or a statement, the smallest first. `typed` is a sample of the input.
    fn inventions(&self, _source: &str, _typed: &str) -> Vec<RepairStep> {
        Vec::new()
    }

    /// Without one, a warning or a symptom is never told as the cause.
    fn mends(&self, _source: &str, _suspect: &Suspect) -> Vec<Mend> {
        Vec::new()
    }

    /// For each loop that may be stuck, an edit of its condition that gets out of it only if it is.
    fn loop_exits(&self, source: &str) -> Vec<Edit>;

    /// For an edited source, which is not held to the spec's warnings.
    fn lenient_flags(&self) -> &'static [&'static str] {
        &[]
    }

    /// A program that tries many sources in one run. It reads JSON, `{sources, cases: [{input, setup, call}]}`,
    /// and prints a line for each source: a list with, for each case, `null` if it died, the value of its
    /// call in a list, or else what it printed between its reads.
    fn batch_runner(&self) -> Option<&'static str> {
        None
    }

    /// What a file of tests asserts of the student's `module`, as cases for the batch runner.
    fn assertions(&self, _tests: &str, _module: &str) -> Vec<Assertion> {
        Vec::new()
    }

    fn switcher(&self) -> Option<&'static dyn Switcher> {
        None
    }

    fn tracer(&self) -> Option<&'static dyn Tracer> {
        None
    }
}

/// A test, up to one of its assertions.
#[derive(Debug, PartialEq)]
pub struct Assertion {
    pub test: String,
    /// Statements that run to their end only if it holds.
    pub code: String,
}

/// Rewrites a source to hold many changes in one build, of which [`super::Variants`] picks one for each run.
pub trait Switcher: Sync {
    /// `is_held` says which changes to try, and then which the source holds.
    fn switched(&self, source: &str, changes: &[RepairStep], is_held: &mut [bool]) -> String;

    /// The indexes of the changes that these errors of a switched source lie in.
    fn at_fault(&self, switched: &str, errors: &[Finding]) -> Vec<usize>;

    fn choose(&self, program: &mut Program, variant: Variant);
}

/// Rewrites a source to watch it run, or to reword what it prints. Its language's variants can be swept.
pub trait Tracer: Sync {
    /// The stretches of a source that can be traced or switched, in order. They do not overlap.
    fn places(&self, source: &str) -> Vec<Range<usize>>;

    /// A source that prints [`TRACE_MARKS`] as it runs.
    fn traced(&self, source: &str) -> String;

    fn filled(&self, change: &RepairStep, filling: Filling) -> RepairStep;

    /// Copies of the source in which the variables that have no first value get one, another in each.
    fn with_locals_set(&self, source: &str) -> Vec<String>;

    /// Under these, a program reports an overflow and its operands.
    fn overflow_flags(&self) -> &'static [&'static str];

    /// The line and the words of the first overflow that such a program reported.
    fn overflow<'s>(&self, said: &'s str) -> Option<(u32, &'s str)>;

    fn prints(&self, source: &str) -> Vec<Print>;

    fn reworded(&self, source: &str, print: &Print, rewording: &Rewording) -> Option<Edit>;

    /// Makes the program print a newline as it ends.
    fn with_final_newline(&self, source: &str) -> Option<Edit>;
}

/// The source with these edits made. One that overlaps an earlier one is left out.
pub fn edited<'e>(source: &str, edits: impl IntoIterator<Item = &'e Edit>) -> String {
    let mut edits: Vec<_> = edits.into_iter().collect();
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let (mut result, mut at) = (String::new(), 0);
    for edit in edits {
        if let Some(kept) = source.get(at..edit.range.start) {
            result += kept;
            result += &edit.replacement;
            let lost = source[edit.range.clone()].matches('\n').count();
            let kept_lines = edit.replacement.matches('\n').count();
            result += &"\n".repeat(lost.saturating_sub(kept_lines));
            at = edit.range.end;
        }
    }
    result + &source[at..]
}
