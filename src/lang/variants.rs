//! Compiles once for many small edits of a program, one of which is chosen for each run.

use super::syntax::Edit;
use super::{Build, Project, Recipe, Toolchains, crash};
use crate::error::Result;
use crate::launch::Program;
use crate::outcome::Finding;
use crate::run::Record;
use crate::sandbox::is_disabled;
use crate::source::Sources;

pub struct Variants<'a> {
    merged: Build<'a>,
    /// Edits are counted from 1. One outside a function, say, is not held.
    pub held: Vec<u32>,
}

pub enum Merged<'a> {
    Built(Box<Variants<'a>>),
    /// One of the edits may be to blame.
    NotCompiled,
    /// Not in this language, or not this source.
    Impossible,
}

impl<'a> Variants<'a> {
    /// The edits are all of one `file` among the sources.
    pub fn build(
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        sources: &Sources,
        file: &str,
        edits: &[Edit],
    ) -> Result<Merged<'a>> {
        // Where a warning stops a build, only the edited source itself can tell whether it builds.
        let is_strict = |flag: &String| flag.starts_with("-Werror") || flag == "-pedantic-errors";
        if is_disabled("variants") || !recipe.needs_main || recipe.flags.iter().any(is_strict) {
            return Ok(Merged::Impossible);
        }
        let merge = || {
            recipe
                .language
                .grammar()?
                .merge(&sources.text(file)?, edits)
        };
        let Some((text, held)) = merge().filter(|(_, held)| !held.is_empty()) else {
            return Ok(Merged::Impossible);
        };
        let mut sources = sources.clone();
        for (_, content) in sources.files.iter_mut().filter(|(name, _)| name == file) {
            *content = text.as_bytes().into();
        }
        Ok(match recipe.language.build(tools, recipe, sources)? {
            Ok(merged) if merged.repairs.is_empty() => {
                Merged::Built(Box::new(Self { merged, held }))
            }
            _ => Merged::NotCompiled,
        })
    }

    /// The program under one edit, or under none for 0. It has no source, so only its runs can be judged.
    pub fn get(&self, number: u32) -> Build<'_> {
        let program = Program {
            variant: number,
            ..self.merged.program.clone()
        };
        Build::new(program, Vec::new(), Variant)
    }
}

struct Variant;

impl Project for Variant {
    fn crash(&self, record: &Record) -> Finding {
        crash::explain(record, |_| None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::syntax::Fault;
    use crate::launch::Setup;
    use crate::run::Runner;

    #[test]
    fn one_build_runs_each_edit_that_is_inside_a_function() {
        let source = "#include <stdio.h>\nint a = 1;\nint f(int n) { return n ? 2 + f(n - 1) : 0; }
            int main(void) { printf(\"%d\", a + f(3)); }";
        let edits = [("1", "5"), ("2", "10"), ("3", "4")].map(|(old, new)| {
            let at = source.find(old).unwrap();
            Edit {
                fault: Fault::Constant,
                range: at..at + 1,
                replacement: new.to_owned(),
            }
        });
        let sources = Sources {
            units: vec!["m.c".to_owned()],
            files: vec![("m.c".to_owned(), source.as_bytes().into())],
            ..Sources::default()
        };
        let tools = Toolchains::new(Runner::new(true).unwrap(), None);
        let recipe = Recipe::plain(crate::lang::named("c").unwrap());
        let Ok(Merged::Built(variants)) = Variants::build(&tools, &recipe, &sources, "m.c", &edits)
        else {
            panic!("it did not build");
        };
        assert_eq!(variants.held, [2, 3]);
        let printed = [0, 2, 3, 0].map(|number| {
            let record =
                tools
                    .runner
                    .pipe(&variants.get(number).program, Setup::default(), [].into());
            record.unwrap().turns.remove(0).output
        });
        assert_eq!(printed, ["7", "31", "9", "7"]);
    }
}
