//! `bareme list`

use super::{Exit, print};
use crate::model::error::Result;
use crate::model::messages::{Lang, say};
use crate::spec::{Assignment, Exercise, SpecFolder, bundled_names};

pub fn run(lang: Lang) -> Result<Exit> {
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
    Ok(Exit::Success)
}

fn worth(exercise: &Exercise, lang: Lang) -> String {
    let points = say!(lang, "worth", points = exercise.points);
    if exercise.bonus {
        say!(lang, "bonus-exercise", name = points)
    } else {
        points
    }
}
