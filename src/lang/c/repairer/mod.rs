//! Helps the search for a repair in C.

mod blanks;
mod first_values;
mod inventions;
mod loops;
mod mends;
mod places;
mod prints;
mod reading;
mod slips;
mod switched;
mod traced;
mod types;
mod unlikely_edits;
mod vocabulary;

use std::ops::Range;

use crate::lang::repair::common::named_children;
use crate::lang::repair::{
    Mend, Print, RepairStep, Repairer, Rewording, Suspect, Switcher, Tracer, edit, edited,
};
use crate::lang::syntax::Edit;
use crate::model::launch::Filling;

pub struct CRepairer;
/// C++ has only the mends, which put its warnings to the test.
pub struct CppRepairer;

impl Repairer for CRepairer {
    fn slips(&self, source: &str) -> Vec<RepairStep> {
        slips::classic(source)
    }

    fn unlikely_edits(&self, source: &str) -> Vec<RepairStep> {
        [unlikely_edits::find(source), types::changes(source)].concat()
    }

    fn inventions(&self, source: &str, typed: &str) -> Vec<RepairStep> {
        inventions::find(source, typed)
    }

    fn mends(&self, source: &str, suspect: &Suspect) -> Vec<Mend> {
        mends::find(source, suspect)
    }

    fn loop_exits(&self, source: &str) -> Vec<Edit> {
        loops::exits(source)
    }

    fn lenient_flags(&self) -> &'static [&'static str] {
        // A sweep would undo symbols that are bound on first use.
        &["-w", "-Wl,-z,now"]
    }

    fn switcher(&self) -> Option<&'static dyn Switcher> {
        Some(&switched::CSwitcher)
    }

    fn tracer(&self) -> Option<&'static dyn Tracer> {
        Some(&Self)
    }
}

impl Repairer for CppRepairer {
    /// A build is dear, and a reference parameter or a stream can set what looks unset.
    fn slips(&self, _source: &str) -> Vec<RepairStep> {
        Vec::new()
    }

    fn unlikely_edits(&self, _source: &str) -> Vec<RepairStep> {
        Vec::new()
    }

    fn mends(&self, source: &str, suspect: &Suspect) -> Vec<Mend> {
        mends::find(source, suspect)
    }

    fn loop_exits(&self, _source: &str) -> Vec<Edit> {
        Vec::new()
    }

    fn lenient_flags(&self) -> &'static [&'static str] {
        &["-w"]
    }
}

impl Tracer for CRepairer {
    fn places(&self, source: &str) -> Vec<Range<usize>> {
        let places = places::find(source);
        places.into_iter().map(|place| place.range).collect()
    }

    fn traced(&self, source: &str) -> String {
        traced::source(source)
    }

    fn filled(&self, change: &RepairStep, filling: Filling) -> RepairStep {
        blanks::filled(change, filling)
    }

    fn with_locals_set(&self, source: &str) -> Vec<String> {
        // Fresh memory holds a negative pattern, so these are the two other signs.
        let edits = [" = 0", " = 77"].map(|value| mends::initialised(source, None, value));
        let edits = edits.iter().filter(|edits| !edits.is_empty());
        edits.map(|edits| edited(source, edits)).collect()
    }

    fn overflow_flags(&self) -> &'static [&'static str] {
        &["-w", "-fsanitize=signed-integer-overflow"]
    }

    fn overflow<'s>(&self, said: &'s str) -> Option<(u32, &'s str)> {
        let (place, report) = said.split_once(": runtime error: ")?;
        let (line, report) = (
            place.rsplit(':').nth(1)?.parse().ok()?,
            report.lines().next()?,
        );
        // Such an operand is the filler of a variable that was never set, which is another cause.
        let is_unset = ["-16843010", "-1431655766"]
            .iter()
            .any(|filler| report.contains(filler));
        (!is_unset).then_some((line, report))
    }

    fn prints(&self, source: &str) -> Vec<Print> {
        prints::find(source)
    }

    fn reworded(&self, source: &str, print: &Print, rewording: &Rewording) -> Option<Edit> {
        prints::reworded(source, print, rewording)
    }

    fn with_final_newline(&self, source: &str) -> Option<Edit> {
        prints::with_final_newline(source)
    }
}
