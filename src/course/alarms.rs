//! What a whole class fails, which says more of the spec than of the students.

use indexmap::IndexMap;

use crate::model::messages::{Lang, say};
use crate::model::outcome::class::PassRate;
use crate::model::outcome::{ExerciseOutcome, Kind, Status};

/// One student's failure is that student's own.
const FEWEST_STUDENTS: usize = 2;

/// By exercise.
#[derive(Default)]
pub struct Alarms(IndexMap<String, Counts>);

#[derive(Default)]
struct Counts {
    missing: usize,
    unbuilt: usize,
    built: usize,
    /// Under review or in error before any build, so they say nothing either way.
    unknown: usize,
}

impl Alarms {
    pub fn count(&mut self, exercise: &ExerciseOutcome) {
        let counts = self.0.entry(exercise.id.clone()).or_default();
        let has = |kind| exercise.findings.iter().any(|finding| finding.kind == kind);
        if exercise.mark.status == Status::Missing {
            counts.missing += 1;
        } else if has(Kind::BuildFailed) {
            counts.unbuilt += 1;
        } else if exercise.mark.status.is_pending() && exercise.mark.score == 0.0 {
            counts.unknown += 1;
        } else {
            counts.built += 1;
        }
    }

    pub fn say(&self, rates: &[PassRate], lang: Lang) -> Vec<String> {
        let mut alarms = Vec::new();
        for (id, counts) in &self.0 {
            let unpassed: Vec<_> = rates
                .iter()
                .filter(|rate| rate.exercise == *id)
                .filter(|rate| rate.passed == 0 && rate.judged >= FEWEST_STUDENTS)
                .map(|rate| say!(lang, "alarm-check", name = rate.check))
                .collect();
            let most_lack_it = counts.missing >= FEWEST_STUDENTS && counts.missing > counts.unknown;
            if counts.built + counts.unbuilt == 0 && most_lack_it {
                alarms.push(say!(lang, "alarm-nobody-hands-in", exercise = id));
            } else if counts.built == 0 && counts.unbuilt >= FEWEST_STUDENTS {
                let count = counts.unbuilt;
                alarms.push(say!(
                    lang,
                    "alarm-nobody-builds",
                    exercise = id,
                    count = count
                ));
            } else if !unpassed.is_empty() {
                alarms.push(say!(
                    lang,
                    "alarm-nobody-passes",
                    exercise = id,
                    checks = unpassed
                ));
            }
        }
        if !alarms.is_empty() {
            alarms.push(say!(lang, "alarm-remedy"));
        }
        alarms
    }
}
