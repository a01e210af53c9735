//! Compiles once for many small changes of a program, one of which is chosen for each run.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::repair::{RepairStep, Switcher};
use super::{Build, Driver, Project, Recipe, Toolchains, crash};
use crate::model::launch::{Program, Variant};
use crate::model::outcome::Finding;
use crate::model::source::{Sources, Step};
use crate::run::Record;
use crate::run::sandbox::is_disabled;

/// Builds, as the changes that do not compile are taken out.
const ATTEMPTS: usize = 8;
/// A slot is two numbers of this many bits.
const SLOT_BITS: u32 = u16::BITS;

pub struct Variants<'a> {
    switcher: &'static dyn Switcher,
    switched: Build<'a>,
    /// One outside a function, say, is not held.
    is_held: Vec<bool>,
    /// Each driver is built once for all the variants.
    linked: Mutex<HashMap<Driver, Step<Program>>>,
}

impl<'a> Variants<'a> {
    /// The changes are all of one `file` among the sources, and `recipe` is a [`Recipe::lenient`] one.
    pub fn build(
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        sources: &Sources,
        file: &str,
        changes: &[RepairStep],
    ) -> Option<Self> {
        let switcher = recipe.language.repairer()?.switcher()?;
        if is_disabled("variants") || changes.len() >> SLOT_BITS > 0 {
            return None;
        }
        let source = sources.text_with_bytes(file)?;
        let mut is_held = vec![true; changes.len()];
        for _ in 0..ATTEMPTS {
            let text = switcher.switched(&source, changes, &mut is_held);
            let edited = sources.with_text(file, &text);
            let errors = match recipe.language.build(tools, recipe, edited).ok()? {
                Ok(switched) => {
                    return Some(Self {
                        switcher,
                        switched,
                        is_held,
                        linked: Mutex::default(),
                    });
                }
                Err(refusal) => refusal.findings,
            };
            let mut has_dropped = false;
            for at in switcher.at_fault(&text, &errors) {
                has_dropped |= is_held.get_mut(at).is_some_and(std::mem::take);
            }
            if !has_dropped {
                break;
            }
        }
        None
    }

    /// The variant for the change at this index, if it is held.
    pub fn of(&self, at: usize) -> Option<Variant> {
        self.is_held.get(at)?.then(|| Variant {
            slot: at as u32 + 1,
            ..Variant::default()
        })
    }

    /// For a sweep: two changes at once. The second has one edit, in a place that the first leaves alone.
    pub fn both(first: Variant, second: Variant) -> Variant {
        Variant {
            slot: first.slot | second.slot << SLOT_BITS,
            ..first
        }
    }

    /// The indexes of the changes that a variant makes.
    pub fn changes_of(variant: Variant) -> impl Iterator<Item = usize> {
        let halves = [variant.slot as u16, (variant.slot >> SLOT_BITS) as u16];
        halves
            .into_iter()
            .filter_map(|half| usize::from(half).checked_sub(1))
    }

    /// It has no source, so only its own runs can be judged.
    pub fn get(&self, variant: Variant) -> Build<'static> {
        let program = self.choosing(self.switched.program.clone(), variant);
        Build::new(program, Vec::new(), Sourceless)
    }

    /// For function tests, which look for the functions in the student's own `code`.
    pub fn with_drivers(&self, variant: Variant, code: &[(String, String)]) -> Build<'_> {
        let chosen = Chosen {
            variants: self,
            variant,
        };
        Build::new(self.get(variant).program, code.to_vec(), chosen)
    }

    fn choosing(&self, mut program: Program, variant: Variant) -> Program {
        self.switcher.choose(&mut program, variant);
        program
    }
}

struct Sourceless;

impl Project for Sourceless {
    fn crash(&self, record: &Record) -> Finding {
        crash::explain(record, |_| None)
    }
}

struct Chosen<'a> {
    variants: &'a Variants<'a>,
    variant: Variant,
}

impl Project for Chosen<'_> {
    fn with_driver(&self, driver: &Driver) -> Step<Program> {
        let Self { variants, variant } = *self;
        let linked = variants.linked.lock();
        let mut linked = linked.unwrap_or_else(PoisonError::into_inner);
        let link = || variants.switched.project.with_driver(driver);
        let program = linked.entry(driver.clone()).or_insert_with(link).clone()?;
        Ok(program.map(|program| variants.choosing(program, variant)))
    }

    fn crash(&self, record: &Record) -> Finding {
        Sourceless.crash(record)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::syntax::{Edit, MutationKind};
    use crate::model::launch::Setup;
    use crate::run::{Input, Runner, Sweep};

    const SOURCE: &str = "#include <stdio.h>\n#include <stdlib.h>\nint a = 1;
        int f(int n) { return n ? 2 + f(n - 1) : 0; }
        int main(void) { int n; scanf(\"%d\", &n); while (0) {} printf(\"%d\", a++ + f(n + 3)); getchar(); getchar(); }";

    fn with_variants(edits: &[(&str, &str)], test: impl FnOnce(&Runner, &Variants)) {
        let change = |&(old, new): &(&str, &str)| {
            let at = SOURCE.find(old).unwrap();
            RepairStep::from(Edit {
                fault: MutationKind::Constant,
                range: at..at + 1,
                replacement: new.to_owned(),
            })
        };
        let sources = Sources {
            units: vec!["m.c".to_owned()],
            files: vec![("m.c".to_owned(), SOURCE.as_bytes().into())],
            ..Sources::default()
        };
        let tools = Toolchains::new(Runner::new(true).unwrap(), None);
        let recipe = Recipe::plain(crate::lang::named("c").unwrap()).lenient();
        let changes: Vec<_> = edits.iter().map(change).collect();
        test(
            &tools.runner,
            &Variants::build(&tools, &recipe, &sources, "m.c", &changes).unwrap(),
        );
    }

    #[test]
    fn one_build_runs_each_edit_that_is_inside_a_function_and_compiles() {
        with_variants(
            &[("1", "5"), ("2", "10"), ("3", "nothing"), ("3", "4")],
            |runner, variants| {
                let printed = [0, 1, 2, 3].map(|at| {
                    let program = variants.get(variants.of(at)?).program;
                    let record = runner.pipe(&program, Setup::default(), b"0"[..].into());
                    Some(record.unwrap().turns.remove(0).output)
                });
                assert_eq!(
                    printed.each_ref().map(Option::as_deref),
                    [None, Some("31"), None, Some("9")]
                );
            },
        );
    }

    #[test]
    fn a_sweep_outlives_each_way_to_end_and_starts_each_variant_anew() {
        let edits = [
            ("3", "4"),
            ("3", "*(volatile int *)0"),
            ("0) {}", "1"),
            ("3", "-9"),
            ("3", "(exit(0), 0)"),
            ("3", "4"),
        ];
        with_variants(&edits, |runner, variants| {
            let all: Vec<_> = (0..edits.len()).flat_map(|at| variants.of(at)).collect();
            let sweep = Sweep {
                setup: &Setup::default(),
                inputs: &[Input::Line("1".to_owned())],
                most_output: 100,
                work: 1_000_000,
            };
            let swept = sweep
                .run(runner, &variants.get(all[0]).program, &all)
                .unwrap();
            let seen = swept
                .runs()
                .map(|(run, _)| (run.is_waiting, run.turns().join("|")));
            let (right, died) = ((Some(true), "|11".to_owned()), (None, "|".to_owned()));
            let left = (Some(false), "|".to_owned());
            assert_eq!(
                Vec::from_iter(seen),
                [right.clone(), died.clone(), died.clone(), died, left, right]
            );
        });
    }
}
