//! `bareme list`

use super::{ExitStatus, print};
use crate::model::error::Result;
use crate::model::messages::{Lang, say};
use crate::spec::{Assignment, Exercise, SpecFolder, bundled_names};

pub fn run(lang: Lang) -> Result<ExitStatus> {
    for name in bundled_names() {
        let assignment = Assignment::read(SpecFolder::Bundled(name))?;
        print(&format!(
            "{}  {}\n",
            assignment.id,
            assignment.title.get(lang)
        ))?;
        for exercise in &assignment.exercises {
            print(&format!(
                "  {:<9} {:<20} {}\n",
                exercise.id,
                exercise.sources.join(" "),
                worth(exercise, lang)
            ))?;
        }
    }
    Ok(ExitStatus::Success)
}

fn worth(exercise: &Exercise, lang: Lang) -> String {
    let points = say!(lang, "worth", points = exercise.points);
    if exercise.bonus {
        say!(lang, "bonus-exercise", name = points)
    } else {
        points
    }
}
