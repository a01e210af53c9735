//! Finds an exercise's sources in a submission, wherever they lie, or says why it cannot.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, PoisonError};

use globset::{GlobBuilder, GlobMatcher};

use super::prepare::prepare;
use super::{Submission, meant_name};
use crate::lang::{FileRole, Language};
use crate::model::outcome::{Fact, Finding, Status};
use crate::model::source::{File, Refusal, Sources, extension_of, folder_of, is_pattern, name_of};
use crate::spec::{Assignment, Exercise};

/// A source's name or pattern. Letter case and the folders above it are free.
struct SourcePattern<'a> {
    written: &'a str,
    anywhere: Option<GlobMatcher>,
    by_name: Option<GlobMatcher>,
}

/// Compiling a pattern takes longer than all the rest of a cached result.
static COMPILED: Mutex<BTreeMap<String, Option<GlobMatcher>>> = Mutex::new(BTreeMap::new());

fn compile(pattern: &str) -> Option<GlobMatcher> {
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    let matcher = compiled.entry(pattern.to_owned()).or_insert_with(|| {
        // `*.cpp` stands for any source of that language.
        let widened = match (pattern.rsplit_once("*."), crate::lang::of_file(pattern)) {
            (Some((start, end)), Some(language)) if language.extensions().first() == Some(&end) => {
                format!("{start}*.{{{}}}", language.extensions().join(","))
            }
            _ => pattern.to_owned(),
        };
        let glob = GlobBuilder::new(&format!("**/{widened}"))
            .case_insensitive(true)
            .literal_separator(true)
            .build();
        glob.ok().map(|glob| glob.compile_matcher())
    });
    matcher.clone()
}

impl<'a> SourcePattern<'a> {
    fn new(written: &'a str) -> Self {
        let by_name = written
            .contains('/')
            .then(|| compile(name_of(written)))
            .flatten();
        Self {
            written,
            anywhere: compile(written),
            by_name,
        }
    }

    fn matches(&self, path: &str) -> bool {
        self.anywhere
            .as_ref()
            .is_some_and(|glob| glob.is_match(path))
    }

    fn matches_name(&self, path: &str) -> bool {
        self.by_name
            .as_ref()
            .map_or_else(|| self.matches(path), |glob| glob.is_match(path))
    }
}

/// Whether some exercise asks for this file by its very name.
pub fn is_claimed(path: &str, assignment: &Assignment) -> bool {
    let mut sources = assignment
        .exercises
        .iter()
        .flat_map(|exercise| &exercise.sources);
    sources.any(|source| !is_pattern(source) && name_of(source).eq_ignore_ascii_case(name_of(path)))
}

impl Submission {
    /// `alone` says that no other exercise is being graded.
    pub fn sources(
        &self,
        exercise: &Exercise,
        assignment: &Assignment,
        alone: bool,
    ) -> Result<Sources, Refusal> {
        let (mut units, mut notes) = (Vec::<&File>::new(), Vec::new());
        for written in &exercise.sources {
            let wanted = SourcePattern::new(written);
            let candidates = self.candidates(&wanted, exercise, assignment, units.first().copied());
            match (&candidates[..], &self.files[..]) {
                ([only], _) => units.push(only),
                ([], [lone])
                    if self.is_lone_file
                        && alone
                        && !is_claimed(&lone.path, assignment)
                        && extension_of(&lone.path) == extension_of(written) =>
                {
                    notes.push(
                        Fact::GradedUnderOtherName {
                            found: lone.path.to_owned(),
                            name: written.to_owned(),
                        }
                        .into(),
                    );
                    units.push(lone);
                }
                ([], _) => return Err(self.explain_absence(&wanted, assignment)),
                (several, _) => {
                    let files: Vec<_> = several
                        .iter()
                        .take(6)
                        .map(|file| file.path.clone())
                        .collect();
                    return Err(Refusal::new(
                        Status::Review,
                        Fact::SeveralCandidates { files },
                    ));
                }
            }
        }
        let found = self.gather(&units, exercise, assignment);
        prepare(Sources { notes, ..found }, exercise)
    }

    fn candidates(
        &self,
        wanted: &SourcePattern,
        exercise: &Exercise,
        assignment: &Assignment,
        main: Option<&File>,
    ) -> Vec<&File> {
        let mut found: Vec<&File> = self
            .files
            .iter()
            .filter(|file| wanted.matches_name(&file.path))
            .collect();
        if is_pattern(wanted.written) {
            found.retain(|file| {
                !is_claimed(&file.path, assignment) && !exercise.recipe.supplies(&file.path)
            });
            if found.len() > 1 {
                let ranks: Vec<_> = found
                    .iter()
                    .map(|file| exercise.recipe.language.rank(file))
                    .collect();
                let (best, mut ranks) = (ranks.iter().max(), ranks.iter());
                found.retain(|_| ranks.next() == best);
            }
        }
        prefer(&mut found, |file| wanted.matches(&file.path));
        prefer(&mut found, |file| {
            main.is_some_and(|main| file.path.starts_with(folder_of(&main.path)))
        });
        // A folder beside its own archive is the working copy.
        let least_nesting = found.iter().map(|file| file.nesting).min();
        found.retain(|file| Some(file.nesting) == least_nesting);
        found.sort_by_key(|file| file.path.matches('/').count());
        // Where files find each other by name, any will do as the first. Those of one name are copies.
        let names: HashSet<_> = found.iter().map(|file| file.name()).collect();
        let roles = exercise.recipe.language.parts(&[], &found);
        let has_root = exercise.recipe.needs_main
            || roles.is_empty()
            || roles.iter().any(|(_, role)| *role != FileRole::Reachable);
        let are_parts = !has_root && names.len() == found.len();
        if wanted.written == "*"
            || are_parts
            || found.iter().all(|file| file.content == found[0].content)
        {
            found.truncate(1);
        }
        found
    }

    fn explain_absence(&self, wanted: &SourcePattern, assignment: &Assignment) -> Refusal {
        // When nothing at all was read, a link or a large file may be the whole work.
        let may_hold_it =
            |(path, _): &&(String, Finding)| self.files.is_empty() || wanted.matches_name(path);
        let left_out = self
            .left_out
            .iter()
            .filter(may_hold_it)
            .map(|(_, reason)| reason);
        let findings: Vec<_> = left_out.chain(&self.problems).take(3).cloned().collect();
        if !findings.is_empty() {
            return Refusal {
                status: Status::Review,
                findings,
            };
        }
        let name = wanted.written.to_owned();
        let absence = if is_pattern(wanted.written) {
            Fact::MissingAnyFile { name }
        } else {
            Fact::MissingFile { name }
        };
        let mut refusal = Refusal::new(Status::Missing, absence);
        let mut files = self.files.iter();
        let hint = files.find_map(|file| {
            let name = meant_name(&file.path, wanted.written)?;
            let found = file.path.clone();
            (!is_claimed(&found, assignment)).then_some(Fact::HintMisnamed { found, name })
        });
        refusal.findings.extend(hint.map(Finding::from));
        refusal
    }

    fn gather(&self, units: &[&File], exercise: &Exercise, assignment: &Assignment) -> Sources {
        let recipe = &exercise.recipe;
        let folder = self.project_folder(units, recipe.language);
        let entry = |file: &File| (file.path[folder.len()..].to_owned(), file.content.clone());
        let mut sources = Sources {
            folder: folder.to_owned(),
            files: units.iter().map(|unit| entry(unit)).collect(),
            ..Sources::default()
        };
        sources.units = sources.files.iter().map(|(name, _)| name.clone()).collect();
        let mut near: Vec<_> = self.files.iter().collect();
        near.retain(|file| {
            file.path.starts_with(folder) && units.iter().all(|unit| unit.path != file.path)
        });
        let takes_companions = exercise.sources.iter().any(|source| is_pattern(source));
        for (file, role) in recipe.language.parts(units, &near) {
            match role {
                FileRole::Needed => sources.files.push(entry(file)),
                FileRole::Reachable => {
                    if is_claimed(&file.path, assignment) {
                        sources.claimed.push(entry(file).0);
                    } else if takes_companions {
                        sources.companions.push(entry(file).0);
                    }
                    sources.files.push(entry(file));
                }
                FileRole::Companion
                    if is_claimed(&file.path, assignment) || recipe.supplies(&file.path) => {}
                FileRole::Companion if takes_companions => {
                    sources.companions.push(entry(file).0);
                    sources.files.push(entry(file));
                }
                FileRole::Companion => sources.unused.push(entry(file)),
            }
        }
        sources.files.sort();
        sources
    }

    /// The innermost folder that holds the whole program.
    fn project_folder<'a>(&'a self, units: &[&'a File], language: &dyn Language) -> &'a str {
        let nesting = units.first().map(|main| main.nesting);
        let around: Vec<_> = self
            .files
            .iter()
            .filter(|file| Some(file.nesting) == nesting)
            .collect();
        let members = [units, &language.anchors(units, &around)].concat();
        let mut folder = units.first().map_or("", |main| folder_of(&main.path));
        while !members.iter().all(|file| file.path.starts_with(folder)) {
            folder = folder_of(folder.trim_end_matches('/'));
        }
        folder
    }
}

/// Narrows the list, unless nothing would be left.
fn prefer(files: &mut Vec<&File>, is_better: impl Fn(&File) -> bool) {
    if files.len() > 1 && files.iter().any(|file| is_better(file)) {
        files.retain(|file| is_better(file));
    }
}

#[cfg(test)]
mod tests {
    use super::super::Collector;
    use super::*;

    const MAIN: &str = "int main(void) { return 0; }";

    /// The root of the first exercise's program, or the status and the codes of the refusal.
    fn locate(id: &str, files: &[(&str, &str)]) -> String {
        let (assignment, mut collector) =
            (Assignment::load(id.as_ref()).unwrap(), Collector::default());
        for (path, content) in files {
            collector.add(path, content.len() as u64, &mut content.as_bytes());
        }
        match collector
            .finish()
            .sources(&assignment.exercises[0], &assignment, false)
        {
            Ok(sources) => format!("{}{}", sources.folder, sources.main()),
            Err(refusal) => {
                let codes = refusal
                    .findings
                    .iter()
                    .map(|finding| finding.fact.message().code);
                format!(
                    "{:?}: {}",
                    refusal.status,
                    codes.collect::<Vec<_>>().join(" ")
                )
            }
        }
    }

    #[test]
    fn a_source_is_found_in_any_folder_and_letter_case() {
        assert_eq!(
            locate("cm1", &[("a/b/EXO1.C", MAIN), ("exo2.c", "")]),
            "a/b/EXO1.C"
        );
        assert_eq!(
            locate("cm1", &[("copy/exo1.c", MAIN), ("exo1.c", MAIN)]),
            "exo1.c"
        );
        assert_eq!(locate("devine", &[("a.c", "int f;"), ("b.c", MAIN)]), "b.c");
    }

    #[test]
    fn no_file_is_chosen_by_chance() {
        assert_eq!(
            locate("cm1", &[("a/exo1.c", MAIN), ("b/exo1.c", "")]),
            "Review: several-candidates"
        );
        assert_eq!(
            locate("cm1", &[("ex1.c", MAIN)]),
            "Missing: missing-file hint-misnamed"
        );
        assert_eq!(
            locate("cm1", &[("work.rar", "Rar!")]),
            "Review: archive-unsupported"
        );
    }
}
