//! Gathers, one student at a time, what is to be said of the class as a whole.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::Slugs;
use super::alarms::Alarms;
use crate::messages::Lang;
use crate::outcome::class::{Cause, Heading, LookAlike, Overview, PassRate, Row, Student, Symptom};
use crate::outcome::{ExerciseOutcome, Finding, Kind, Status};

/// A group of look-alikes is common past this many students and a quarter of the class.
const MOST_COPIES: usize = 5;

pub struct Tally {
    lang: Lang,
    slugs: Slugs,
    alarms: Alarms,
    rows: Vec<Row>,
    checks: IndexMap<(String, String), PassRate>,
    /// Each with its students, by exercise and a digest of what makes two findings alike.
    symptoms: IndexMap<(String, blake3::Hash), (Symptom, Vec<usize>)>,
    /// The students, by exercise and shape.
    shapes: BTreeMap<(String, String), Vec<usize>>,
}

impl Tally {
    pub fn new(lang: Lang) -> Self {
        let (checks, symptoms) = (IndexMap::new(), IndexMap::new());
        Self {
            lang,
            slugs: Slugs::default(),
            alarms: Alarms::default(),
            rows: Vec::new(),
            checks,
            symptoms,
            shapes: BTreeMap::new(),
        }
    }

    /// Returns the student's slug.
    pub fn add(&mut self, student: &Student) -> String {
        let (place, who, exercises) = (
            self.rows.len(),
            &student.identity,
            &student.result.exercises,
        );
        for exercise in exercises.iter().filter(|exercise| exercise.counts()) {
            self.alarms.count(exercise);
            self.count_checks(exercise);
            self.count_causes(exercise, place);
        }
        for (exercise, work) in &student.work {
            if let Some(shape) = &work.shape {
                self.shapes
                    .entry((exercise.clone(), shape.clone()))
                    .or_default()
                    .push(place);
            }
        }
        let slug = self.slugs.next(&if who.id == who.name {
            who.id.clone()
        } else {
            format!("{} {}", who.name, who.id)
        });
        let comments = student
            .overrides
            .iter()
            .filter(|one| !one.comment.is_empty())
            .map(|one| match &one.exercise {
                Some(exercise) => {
                    crate::messages::say!(
                        self.lang,
                        "located",
                        place = exercise,
                        cause = one.comment
                    )
                }
                None => one.comment.clone(),
            });
        self.rows.push(Row {
            identity: who.clone(),
            slug: slug.clone(),
            total: student.standing(),
            exercises: exercises
                .iter()
                .map(|exercise| student.standing_in(exercise))
                .collect(),
            comments: comments.collect(),
            reviews: reviews(student, self.lang),
        });
        slug
    }

    fn count_checks(&mut self, exercise: &ExerciseOutcome) {
        for check in &exercise.checks {
            let rate = self
                .checks
                .entry((exercise.id.clone(), check.id.clone()))
                .or_insert_with(|| PassRate {
                    exercise: exercise.id.clone(),
                    check: check.name(self.lang).to_owned(),
                    passed: 0,
                    judged: 0,
                });
            if exercise.mark.status != Status::Missing {
                rate.passed += usize::from(check.mark.status == Status::Passed);
                rate.judged +=
                    usize::from(matches!(check.mark.status, Status::Passed | Status::Failed));
            }
        }
    }

    fn count_causes(&mut self, exercise: &ExerciseOutcome, student: usize) {
        // The grader's hints name what lies behind a symptom, such as a failed build.
        let is_cause = |finding: &&Finding| match finding.kind {
            Kind::Note => {
                matches!(exercise.mark.status, Status::Failed | Status::Missing)
                    && finding.fact.is_hint()
            }
            Kind::NotRun | Kind::Unclear => false,
            _ => true,
        };
        let of_exercise = exercise
            .findings
            .iter()
            .filter(is_cause)
            .map(|finding| (None, finding));
        let failed = exercise
            .checks
            .iter()
            .filter(|check| check.mark.status == Status::Failed);
        let of_checks =
            failed.filter_map(|check| Some((Some(check), check.findings.iter().find(is_cause)?)));
        for (check, finding) in of_exercise.chain(of_checks) {
            let check = check.filter(|_| !speaks_for_itself(finding));
            let symptom = || Symptom {
                check: check.map(|check| check.name(self.lang).to_owned()),
                sentence: Finding {
                    file: None,
                    line: None,
                    ..finding.clone()
                }
                .say(self.lang),
                diff: finding.diff.clone(),
            };
            // Where it lies in the source differs from one student to the next.
            let alike = check.map(|check| {
                (
                    &check.id,
                    Finding {
                        file: None,
                        line: None,
                        ..finding.clone()
                    }
                    .pattern(),
                )
            });
            let key = (
                exercise.id.clone(),
                blake3::hash(format!("{:?}", (finding.fact.message().code, alike)).as_bytes()),
            );
            let (_, students) = self
                .symptoms
                .entry(key)
                .or_insert_with(|| (symptom(), Vec::new()));
            if students.last() != Some(&student) {
                students.push(student);
            }
        }
    }

    /// `teams` lists the students who hand in the same work by right.
    pub fn finish(self, heading: &Heading, teams: &[Vec<usize>], notices: Vec<String>) -> Overview {
        let order = |id: &String| heading.exercises.iter().position(|column| column.id == *id);
        let mut checks: Vec<_> = self
            .checks
            .into_values()
            .filter(|rate| rate.judged > 0)
            .collect();
        checks.sort_by_key(|rate| order(&rate.exercise));
        // One mistake often fails several checks, and then always for the same students.
        let mut causes: IndexMap<_, Vec<_>> = IndexMap::new();
        for ((exercise, _), (symptom, students)) in self.symptoms {
            causes
                .entry((exercise, students))
                .or_default()
                .push(symptom);
        }
        let cause = |((exercise, students), symptoms)| Cause {
            exercise,
            students,
            symptoms,
        };
        let mut causes: Vec<_> = causes.into_iter().map(cause).collect();
        causes.sort_by_key(|cause| {
            (
                std::cmp::Reverse(cause.students.len()),
                order(&cause.exercise),
            )
        });

        let is_one_team = |students: &Vec<usize>| {
            let holds_all = |team: &Vec<usize>| students.iter().all(|one| team.contains(one));
            teams.iter().any(holds_all)
        };
        let mut groups: BTreeMap<Vec<usize>, Vec<String>> = BTreeMap::new();
        for ((exercise, _), students) in self
            .shapes
            .into_iter()
            .filter(|(_, students)| students.len() > 1 && !is_one_team(students))
        {
            groups.entry(students).or_default().push(exercise);
        }
        let most = MOST_COPIES.max(self.rows.len() / 4);
        let group = |(students, exercises): (Vec<_>, _)| LookAlike {
            is_common: students.len() > most,
            exercises,
            students,
        };
        let mut look_alikes: Vec<_> = groups.into_iter().map(group).collect();
        look_alikes
            .sort_by_key(|group| (group.is_common, std::cmp::Reverse(group.exercises.len())));
        Overview {
            alarms: self.alarms.say(&checks, self.lang),
            rows: self.rows,
            checks,
            causes,
            look_alikes,
            notices,
        }
    }
}

/// A crash or a limit is one cause whichever check meets it, and so is a referee's named objection.
fn speaks_for_itself(finding: &Finding) -> bool {
    finding.fact.is_named_objection()
        || !matches!(finding.kind, Kind::WrongOutput | Kind::SourceRule)
}

fn reviews(student: &Student, lang: Lang) -> Vec<(Vec<String>, String)> {
    let mut reasons: IndexMap<String, Vec<String>> = IndexMap::new();
    let is_open =
        |exercise: &&ExerciseOutcome| student.standing_in(exercise).mark.status.is_pending();
    for exercise in student.result.exercises.iter().filter(is_open) {
        let pending = exercise
            .checks
            .iter()
            .filter(|check| check.mark.status.is_pending());
        let findings = exercise
            .findings
            .iter()
            .chain(pending.flat_map(|check| &check.findings));
        let reason = findings
            .min_by_key(|finding| (finding.kind != Kind::Unclear, finding.kind >= Kind::NotRun));
        reasons
            .entry(reason.map(|finding| finding.say(lang)).unwrap_or_default())
            .or_default()
            .push(exercise.id.clone());
    }
    reasons
        .into_iter()
        .map(|(reason, exercises)| (exercises, reason))
        .collect()
}
