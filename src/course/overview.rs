//! Gathers, one student at a time, what is to be said of the class as a whole.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use indexmap::{IndexMap, IndexSet};
use regex::Regex;

use super::alarms::Alarms;
use super::marking::{Marking, Settled};
use super::row;
use crate::model::messages::Lang;
use crate::model::outcome::class::{
    FailureGroup, Heading, Overview, PassRate, Row, Sighting, Symptom,
};
use crate::model::outcome::similarity::SimilarPair;
use crate::model::outcome::{Diff, ExerciseOutcome, Fact, Finding, Kind, Mark, Status};

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("[0-9]+(?:[.,][0-9]+)?|…").expect("the pattern is a tested constant")
});

pub struct Tally {
    lang: Lang,
    alarms: Alarms,
    rows: Vec<Row>,
    /// What the grader says of a submission as a whole, or of the machine.
    remarks: IndexSet<String>,
    /// The ids of the checks failed or under review, by student and exercise.
    failed: HashMap<(usize, String), Vec<String>>,
    /// The points lost, by student and exercise.
    lost: HashMap<(usize, String), Losses>,
    checks: IndexMap<(String, String), PassRate>,
    /// Each with where it is seen, by exercise and a digest of what makes two findings alike.
    symptoms: IndexMap<(String, blake3::Hash), (Symptom, Vec<Sighting>)>,
}

impl Tally {
    pub fn new(lang: Lang) -> Self {
        let (checks, symptoms) = (IndexMap::new(), IndexMap::new());
        Self {
            lang,
            alarms: Alarms::default(),
            rows: Vec::new(),
            remarks: IndexSet::new(),
            failed: HashMap::new(),
            lost: HashMap::new(),
            checks,
            symptoms,
        }
    }

    pub fn add(&mut self, settled: &Settled, slug: &str) {
        let (place, student) = (self.rows.len(), &settled.student);
        for exercise in student
            .result
            .exercises
            .iter()
            .filter(|exercise| exercise.counts())
        {
            self.alarms.count(exercise);
            self.count_checks(exercise, place);
            self.count_causes(exercise, place);
        }
        let remarks = student.result.findings.iter();
        self.remarks
            .extend(remarks.map(|finding| finding.say(self.lang)));
        self.rows.push(row::of(settled, slug, self.lang));
    }

    fn count_checks(&mut self, exercise: &ExerciseOutcome, student: usize) {
        let checks = exercise.checks.iter().enumerate();
        for (place, check) in checks.filter(|(_, check)| !check.is_by_hand()) {
            let rate = self
                .checks
                .entry((exercise.id.clone(), check.id.clone()))
                .or_insert_with(|| PassRate {
                    exercise: exercise.id.clone(),
                    check: check.name(self.lang).to_owned(),
                    passed: 0,
                    judged: 0,
                    failed_by: Vec::new(),
                });
            if exercise.mark.status != Status::Missing {
                rate.passed += usize::from(check.mark.status == Status::Passed);
                rate.judged +=
                    usize::from(matches!(check.mark.status, Status::Passed | Status::Failed));
                if check.mark.status == Status::Failed {
                    // A check that never ran has no place of its own on the page.
                    let has_run = check.findings.iter().any(|one| one.kind != Kind::NotRun);
                    rate.failed_by.push(Sighting {
                        student,
                        check: has_run.then_some(place),
                    });
                }
            }
        }
    }

    fn count_causes(&mut self, exercise: &ExerciseOutcome, student: usize) {
        // The grader's hints name what lies behind a symptom, such as a failed build.
        let is_cause = |finding: &&Finding| match finding.kind {
            Kind::Note => {
                matches!(exercise.mark.status, Status::Failed | Status::Missing)
                    && (finding.fact.is_hint() || finding.fact.is_explanation())
            }
            Kind::NotRun => false,
            // Files that could not be opened or chosen have only their reason in common.
            Kind::Unclear => finding.blame.is_none() && !exercise.files.is_empty(),
            _ => true,
        };
        let of_exercise = exercise
            .findings
            .iter()
            .filter(is_cause)
            .map(|finding| (None, finding));
        let failed = exercise.checks.iter().enumerate();
        let failed = failed
            .filter(|(_, check)| matches!(check.mark.status, Status::Failed | Status::Review));
        let ids = failed
            .clone()
            .filter(|(_, check)| !check.is_by_hand())
            .map(|(_, check)| check.id.clone());
        self.failed
            .insert((student, exercise.id.clone()), ids.collect());
        self.lost
            .insert((student, exercise.id.clone()), Losses::of(exercise));
        let of_checks = failed.filter_map(|(place, check)| {
            Some((Some(place), check.findings.iter().find(is_cause)?))
        });
        for (place, finding) in of_exercise.chain(of_checks) {
            let check = match place {
                Some(place) if !speaks_for_itself(finding) => exercise.checks.get(place),
                _ => None,
            };
            // Where it lies in the source differs from one student to the next.
            let anywhere = Finding {
                file: None,
                line: None,
                ..finding.clone()
            };
            let sentence = match finding.fact.of_a_class() {
                Some(shared) => shared.say(self.lang),
                None => anywhere.say(self.lang),
            };
            let alike = check.map(|check| (&check.id, anywhere.pattern()));
            // Two repairs that change different numbers are not one mistake.
            let words = if finding.fact.is_explanation() {
                sentence.clone()
            } else {
                NUMBER.replace_all(&sentence, "…").into_owned()
            };
            let alike = (words, alike, unnamed_edits(&finding.fact));
            let digest = blake3::hash(format!("{alike:?}").as_bytes());
            let symptom = Symptom {
                check: check.map(|check| check.name(self.lang).to_owned()),
                sentence: sentence.clone(),
                diff: finding.diff.clone(),
                is_review: finding.kind == Kind::Unclear,
            };
            let entry = self.symptoms.entry((exercise.id.clone(), digest));
            let (shared, sightings) = entry.or_insert((symptom, Vec::new()));
            // What is shown of a group must be true of all its members.
            shared.sentence = without_differing_numbers(&shared.sentence, &sentence);
            if shared.diff.as_ref().map(Diff::marked) != finding.diff.as_ref().map(Diff::marked) {
                shared.diff = None;
            }
            sightings.push(Sighting {
                student,
                check: place,
            });
        }
    }

    pub fn finish(
        self,
        heading: &Heading,
        marking: &Marking,
        similar: Vec<SimilarPair>,
    ) -> Overview {
        let mut notices = Vec::from_iter(self.remarks);
        notices.extend(super::notices::of_inputs(
            heading, &self.rows, marking, self.lang,
        ));
        let failed_by_all = |exercise: &String, students: &[usize]| {
            let fails = |student: &usize, id: &String| {
                self.failed
                    .get(&(*student, exercise.clone()))
                    .is_some_and(|ids| ids.contains(id))
            };
            let checks = self.checks.iter().filter(|((of, _), _)| of == exercise);
            checks
                .filter(|((_, id), _)| students.iter().all(|student| fails(student, id)))
                .map(|((_, id), rate)| (id.clone(), rate.check.clone()))
                .collect()
        };
        let order = |id: &String| heading.exercises.iter().position(|column| column.id == *id);
        let mut checks: Vec<_> = self
            .checks
            .values()
            .filter(|rate| rate.judged > 0)
            .cloned()
            .collect();
        checks.sort_by_key(|rate| order(&rate.exercise));
        // One mistake often fails several checks, and then always for the same students.
        let mut by_students: IndexMap<_, (Vec<Symptom>, Vec<Sighting>)> = IndexMap::new();
        for ((exercise, _), (symptom, seen)) in self.symptoms {
            let mut students: Vec<_> = seen.iter().map(|one| one.student).collect();
            students.dedup();
            let (symptoms, sightings) = by_students.entry((exercise, students)).or_default();
            symptoms.push(symptom);
            sightings.extend(seen);
        }
        let mut causes = Vec::new();
        for ((exercise, students), (symptoms, mut sightings)) in by_students {
            sightings.sort_by_key(|one| one.student);
            let by_student = || sightings.chunk_by(|a, b| a.student == b.student);
            let lost =
                |own: &[Sighting]| self.lost[&(own[0].student, exercise.clone())].through(own);
            causes.push(FailureGroup {
                lost: by_student().map(lost).sum(),
                sightings: by_student().map(|own| own[0]).collect(),
                checks: failed_by_all(&exercise, &students),
                exercise,
                students,
                symptoms,
            });
        }
        causes.sort_by_key(|cause| {
            (
                std::cmp::Reverse(cause.students.len()),
                order(&cause.exercise),
            )
        });
        causes.sort_by(|one, other| other.lost.total_cmp(&one.lost));

        let is_review =
            |cause: &FailureGroup| cause.symptoms.iter().all(|symptom| symptom.is_review);
        let (review_causes, causes) = causes.into_iter().partition(is_review);

        Overview {
            alarms: self.alarms.say(&checks, self.lang),
            rows: self.rows,
            checks,
            causes,
            review_causes,
            similar,
            notices,
        }
    }
}

/// The lines of a repair that has no name, without their spaces. Its sentence fits any mistake.
fn unnamed_edits(fact: &Fact) -> Vec<String> {
    match fact {
        Fact::Repair {
            cause: None,
            shown,
            edits,
            ..
        } if shown != "swap" => {
            let lines = edits.iter().flat_map(|edit| [&edit.before, &edit.after]);
            lines
                .map(|line| line.split_whitespace().collect())
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The points that one student loses in one exercise. Those that await a person are not lost.
struct Losses {
    total: f64,
    /// With what a check's cap takes.
    by_check: Vec<f64>,
}

impl Losses {
    fn of(exercise: &ExerciseOutcome) -> Self {
        let lost = |mark: Mark| (mark.max - mark.score - mark.pending).max(0.0);
        let total = lost(exercise.mark);
        let of_checks: f64 = exercise.checks.iter().map(|check| lost(check.mark)).sum();
        let by_check = exercise.checks.iter().map(|check| {
            let caps = exercise
                .adjustments
                .iter()
                .any(|one| one.applied && one.cause.contains(&check.id));
            lost(check.mark) + if caps { total - of_checks } else { 0.0 }
        });
        Self {
            total,
            by_check: by_check.collect(),
        }
    }

    fn through(&self, sightings: &[Sighting]) -> f64 {
        let checks: Option<BTreeSet<usize>> = sightings.iter().map(|one| one.check).collect();
        checks.map_or(self.total, |checks| {
            checks.into_iter().map(|place| self.by_check[place]).sum()
        })
    }
}

/// A crash or a limit is one cause whichever check meets it, and so is a referee's named objection.
fn speaks_for_itself(finding: &Finding) -> bool {
    finding.fact.is_named_objection()
        || !matches!(finding.kind, Kind::WrongOutput | Kind::SourceRule)
}

/// Of two sentences that differ only in numbers, the one that holds for both.
fn without_differing_numbers(one: &str, other: &str) -> String {
    let mut others = NUMBER.find_iter(other);
    let shared = NUMBER.replace_all(one, |own: &regex::Captures| match others.next() {
        Some(theirs) if theirs.as_str() == &own[0] => own[0].to_owned(),
        _ => "…".to_owned(),
    });
    shared.into_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::course::decisions::samples::{heading, student};

    #[test]
    fn repairs_with_no_name_are_one_cause_only_if_they_change_the_same_code() {
        let (heading, mut tally) = (heading(6.0, "names", 4.0), Tally::new(Lang::En));
        for (place, before) in ["n = 1;", "puts(s);", "n=1;"].into_iter().enumerate() {
            let edits =
                json!([{"file": "main.c", "line": place + 1, "before": before, "after": ""}]);
            let repair = json!({"kind": "note", "code": "repair", "args": {"shown": "line", "before": "",
                "after": "", "cause": "none", "has_input": false, "input": "", "students_get": "line",
                "edits": edits}});
            let mut exercise = student(&heading, "a", "", 0.0).result.exercises.remove(0);
            exercise
                .findings
                .push(serde_json::from_value(repair).unwrap());
            tally.count_causes(&exercise, place);
        }
        let groups = tally
            .symptoms
            .into_values()
            .map(|(_, seen)| Vec::from_iter(seen.iter().map(|one| one.student)));
        assert_eq!(Vec::from_iter(groups), [vec![0, 2], vec![1]]);
    }
}
