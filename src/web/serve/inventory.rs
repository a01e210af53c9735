//! What a set of files is to the grader, found with no build: which file serves which exercise, what is
//! lacking, and which files bear the wrong name.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Served;
use crate::grade::submission::{Submission, is_claimed, meant_name, possible_name};
use crate::model::messages::{Lang, say};
use crate::model::outcome::Fact;
use crate::model::source::{File, is_pattern, name_of};
use crate::report::safe;
use crate::spec::{Assignment, Exercise};

const MOST_STRAYS: usize = 12;

#[derive(Serialize)]
pub struct Inventory {
    pub slots: Vec<ExerciseFiles>,
    strays: Vec<Stray>,
    /// The starter's programs for which the student has brought their own, under another name.
    superseded: Vec<String>,
}

/// What one exercise finds.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ExerciseFiles {
    id: String,
    pub name: String,
    is_bonus: bool,
    /// Those that it would build, the program's root first.
    files: Vec<String>,
    /// Why it cannot be checked.
    pub lacks: Vec<String>,
    /// Names under which to create its files.
    absent: Vec<String>,
    /// Files of which only one can be its source.
    rivals: Vec<String>,
}

/// A file that no exercise uses.
#[derive(Serialize)]
struct Stray {
    path: String,
    /// The expected names that its own resembles.
    meant: Vec<String>,
    /// Those of its type.
    possible: Vec<String>,
}

impl Inventory {
    pub fn new(served: &Served, submission: &Submission, lang: Lang) -> Self {
        let assignment = &served.assignment;
        let exercises = assignment.exercises.iter();
        let slots: Vec<_> = exercises
            .clone()
            .map(|exercise| ExerciseFiles::new(exercise, assignment, submission, lang))
            .collect();
        let used: BTreeSet<_> = slots
            .iter()
            .flat_map(|slot| slot.files.iter().chain(&slot.rivals))
            .collect();
        let unused = submission
            .files
            .iter()
            .filter(|file| !used.contains(&file.path) && !is_claimed(&file.path, assignment));
        let strays = unused
            .filter(|file| !is_starter(file, served))
            .filter_map(|file| Stray::new(file, assignment));
        Self {
            strays: strays.take(MOST_STRAYS).collect(),
            superseded: exercises
                .filter_map(|exercise| superseded(exercise, served, submission))
                .collect(),
            slots,
        }
    }
}

impl ExerciseFiles {
    fn new(
        exercise: &Exercise,
        assignment: &Assignment,
        submission: &Submission,
        lang: Lang,
    ) -> Self {
        let mut name = exercise.id.clone();
        if let Some(title) = &exercise.title {
            name = format!("{name} · {}", title.get(lang));
        }
        if exercise.bonus {
            name = say!(lang, "bonus-exercise", name = name);
        }
        let mut slot = Self {
            id: exercise.id.clone(),
            name,
            is_bonus: exercise.bonus,
            ..Self::default()
        };
        match submission.sources(exercise, assignment, false) {
            Ok(sources) => {
                let others = sources
                    .files
                    .iter()
                    .map(|(name, _)| name)
                    .filter(|name| !sources.units.contains(name) && !is_copy(name, assignment));
                let names = sources.units.iter().chain(others);
                slot.files = names
                    .map(|name| format!("{}{name}", sources.folder))
                    .collect();
            }
            Err(refusal) => {
                for finding in refusal.findings.iter().filter(|finding| finding.costs()) {
                    slot.lacks.push(safe::line(&finding.say(lang)));
                    match &finding.fact {
                        Fact::SeveralCandidates { files } => slot.rivals.clone_from(files),
                        Fact::MissingFile { name } | Fact::MissingAnyFile { name } => {
                            slot.absent.extend(example_of(name));
                        }
                        _ => {}
                    }
                }
            }
        }
        slot
    }
}

/// Such as `sum (1).py` or `sum copy.py`. It may lie beside the program, which cannot import it.
fn is_copy(path: &str, assignment: &Assignment) -> bool {
    let name = name_of(path).to_lowercase();
    let exercises = assignment.exercises.iter();
    let mut sources = exercises.flat_map(|exercise| &exercise.sources);
    (name.contains('(') || name.contains(" cop"))
        && sources.any(|source| meant_name(path, source).is_some())
}

/// A name that a spec's `source` accepts.
fn example_of(source: &str) -> Option<String> {
    let name = source.replace("**/", "").replace('*', "main");
    (!is_pattern(&name)).then_some(name)
}

impl Stray {
    fn new(file: &File, assignment: &Assignment) -> Option<Self> {
        let names = |name_for: fn(&str, &str) -> Option<String>| {
            let sources = assignment
                .exercises
                .iter()
                .flat_map(|exercise| &exercise.sources);
            let names: BTreeSet<_> = sources
                .filter_map(|source| name_for(&file.path, source))
                .collect();
            Vec::from_iter(names)
        };
        let (meant, possible) = (names(meant_name), names(possible_name));
        (!meant.is_empty() || !possible.is_empty()).then(|| Self {
            path: file.path.clone(),
            meant,
            possible,
        })
    }
}

fn is_starter(file: &File, served: &Served) -> bool {
    let mut starter = served.starter.iter();
    starter.any(|(path, content)| *path == file.path && *content == file.content)
}

/// Where any name will do, the starter's program would be graded in place of the student's, or tie with it.
fn superseded(exercise: &Exercise, served: &Served, submission: &Submission) -> Option<String> {
    if !is_pattern(exercise.sources.first()?) {
        return None;
    }
    let root_among = |starter: bool| {
        let mut part = submission.clone();
        part.files
            .retain(|file| is_starter(file, served) == starter);
        let sources = part.sources(exercise, &served.assignment, false).ok()?;
        let path = format!("{}{}", sources.folder, sources.main());
        part.files.into_iter().find(|file| file.path == path)
    };
    let (starter, own) = (root_among(true)?, root_among(false)?);
    // Under the same name, so that the code alone decides: a helper module replaces no program.
    let own = File {
        path: starter.path.clone(),
        ..own
    };
    let rank = |file| exercise.recipe.language.rank(file);
    (rank(&own) >= rank(&starter).max(1)).then(|| starter.path.clone())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::upload::StudentForm;
    use super::*;

    const PROGRAM: &str = "int main(void) { return 0; }";
    const STARTER: &str = "int main(void) { return 1; }";

    fn inventory(id: &str, files: &[(&str, &str)]) -> Value {
        let served = Served {
            assignment: Assignment::load(id.as_ref()).unwrap(),
            address: String::new(),
            starter: vec![("devine.c".to_owned(), STARTER.as_bytes().into())],
            starter_zip: None,
        };
        json!(Inventory::new(
            &served,
            &StudentForm::of(files).submission(),
            Lang::En
        ))
    }

    #[test]
    fn a_misnamed_file_is_offered_the_names_that_it_could_take() {
        let found = inventory(
            "cm1",
            &[
                ("exo2.c", ""),
                ("exo1/Source.c", ""),
                ("main.c", ""),
                ("notes.txt", ""),
            ],
        );
        let all = ["exo1.c", "exo2.c", "exo3.c", "exo4.c", "exo5.c"];
        assert_eq!(
            found["strays"],
            json!([
                {"path": "exo1/Source.c", "meant": ["exo1.c"], "possible": all},
                {"path": "main.c", "meant": [], "possible": all},
            ])
        );
        assert_eq!(found["slots"][0]["absent"], json!(["exo1.c"]));
        assert_eq!(found["slots"][1]["files"], json!(["exo2.c"]));
    }

    #[test]
    fn a_pattern_becomes_a_name() {
        let found = inventory("devine", &[("Source.cpp", PROGRAM)]);
        assert_eq!(found["slots"][0]["absent"], json!(["main.c"]));
        assert_eq!(found["strays"][0]["meant"], json!(["Source.c"]));
    }

    #[test]
    fn only_a_program_of_the_student_s_supersedes_only_an_untouched_starter() {
        let superseded = |starter, own| {
            inventory("devine", &[("devine.c", starter), ("jeu.c", own)])["superseded"].clone()
        };
        assert_eq!(superseded(STARTER, PROGRAM), json!(["devine.c"]));
        assert_eq!(
            superseded(STARTER, "int helper(void) { return 0; }"),
            json!([])
        );
        assert_eq!(
            superseded("int main(void) { return 2; }", PROGRAM),
            json!([])
        );
    }
}
