//! Adds up the folders of results of a course.

mod outputs;
mod plan;
mod record;
mod roster;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};
use crate::model::outcome::Mark;
use crate::model::outcome::decision::Scale;
use plan::Course;
use roster::Learner;

/// A fall of this share of the points, against the class, is worth a word with the student.
const SLIP: f64 = 0.2;
/// How many of the latest assignments show it.
const RECENT: usize = 2;

pub struct Term {
    course: Course,
    /// Of each assignment.
    titles: Vec<String>,
    /// The assignments' places, in the order of time as far as it is known.
    order: Vec<usize>,
    /// Each assignment's median share, among those who handed it in and await no review.
    medians: Vec<f64>,
    /// By name.
    students: Vec<Transcript>,
    /// A notice for each folder that holds the same work as another.
    copies: Vec<String>,
    lang: Lang,
}

/// One student's term.
struct Transcript {
    who: Learner,
    /// By assignment, the share of the points that is sure, and that which a review could give.
    least: Vec<f64>,
    most: Vec<f64>,
    grade: Option<f64>,
}

impl Transcript {
    fn new(who: Learner, course: &Course) -> Self {
        let shares = |points: fn(Mark) -> f64| -> Vec<f64> {
            let mark = |place| who.in_assignment(place)?.mark.filter(|mark| mark.max > 0.0);
            let places = 0..course.folders.len();
            places
                .map(|place| mark(place).map_or(0.0, |mark| points(mark) / mark.max))
                .collect()
        };
        let (least, most) = (
            shares(|mark| mark.score),
            shares(|mark| mark.score + mark.pending),
        );
        let grade = |shares: &[f64]| {
            let score = course
                .groups
                .iter()
                .map(|group| group.weight * group.share(shares))
                .sum();
            course.scale.grade(Mark {
                score,
                max: 1.0,
                ..Mark::default()
            })
        };
        let is_sure = who.doubt.is_none() && grade(&least) == grade(&most);
        let grade = if is_sure { grade(&least) } else { None };
        Self {
            who,
            least,
            most,
            grade,
        }
    }

    /// None while it awaits review.
    fn share(&self, place: usize) -> Option<f64> {
        (self.least[place] == self.most[place]).then_some(self.least[place])
    }
}

impl Term {
    pub fn read(path: &Path, lang: Lang) -> Result<Self> {
        let course = Course::read(path)?;
        let (mut titles, mut dues, mut records) = (Vec::new(), Vec::new(), Vec::new());
        let (mut activities, mut states, mut copies) = (HashMap::new(), HashMap::new(), Vec::new());
        for (place, (name, folder)) in course.folders.iter().enumerate() {
            let graded = record::read(folder, place, lang)?;
            if let Some(first) = graded.activity.and_then(|one| activities.insert(one, name)) {
                let twice = message!("term-same-activity", first = first, name = name);
                return Err(Error::spec(path.to_string_lossy(), twice));
            }
            if let Some(first) = states.insert(graded.state, name) {
                copies.push(say!(lang, "term-copy", first = first, name = name));
            }
            titles.push(graded.title);
            dues.push(graded.due);
            records.extend(graded.records);
        }
        let folders: Vec<_> = course.folders.iter().map(|(name, _)| &**name).collect();
        let learners = roster::join(records, &course.same, &folders);
        let mut learners = learners.map_err(|cause| Error::spec(path.to_string_lossy(), cause))?;
        learners.sort_by_cached_key(|who| {
            (super::sort_key(who.name()), who.email().map(str::to_owned))
        });
        let students: Vec<_> = learners
            .into_iter()
            .map(|who| Transcript::new(who, &course))
            .collect();
        let mut order: Vec<_> = (0..titles.len()).collect();
        if dues.iter().all(Option::is_some) {
            order.sort_by_key(|&place| dues[place]);
        }
        let median = |place| {
            let present = students
                .iter()
                .filter(|one| one.who.in_assignment(place).is_some());
            let mut shares: Vec<_> = present.filter_map(|one| one.share(place)).collect();
            shares.sort_by(f64::total_cmp);
            shares.get(shares.len() / 2).copied().unwrap_or(0.0)
        };
        let medians = (0..titles.len()).map(median).collect();
        Ok(Self {
            course,
            titles,
            order,
            medians,
            students,
            copies,
            lang,
        })
    }

    fn folders(&self) -> Vec<&str> {
        self.course
            .folders
            .iter()
            .map(|(name, _)| &**name)
            .collect()
    }

    /// The folder's last name, unless two share it.
    fn label(&self, place: usize) -> &str {
        let folders = self.folders();
        let last = crate::model::source::name_of(folders[place]);
        let sharers = folders
            .iter()
            .filter(|name| crate::model::source::name_of(name) == last);
        if sharers.count() == 1 {
            last
        } else {
            folders[place]
        }
    }

    /// With the address or the hand-in that tells them from a namesake.
    fn called(&self, student: &Transcript) -> String {
        let who = &student.who;
        if self
            .students
            .iter()
            .filter(|one| one.who.name() == who.name())
            .count()
            == 1
        {
            return who.name().to_owned();
        }
        format!("{} ({})", who.name(), self.handle(who))
    }

    /// What stands for them under `same`.
    fn handle(&self, who: &Learner) -> String {
        let reference = || roster::reference(&who.records[0], &self.folders());
        who.email().map_or_else(reference, str::to_owned)
    }

    fn is_slipping(&self, student: &Transcript) -> bool {
        let known = self
            .order
            .iter()
            .filter_map(|&place| Some((student.share(place)?, self.medians[place])));
        student.who.doubt.is_none() && is_slipping(&known.collect::<Vec<_>>())
    }

    /// Each mistake with those who made it in several assignments, and which. The most shared first.
    fn recurring(&self) -> Vec<(&str, Vec<String>)> {
        let mut all: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for student in &self.students {
            let mut own: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
            for record in self
                .order
                .iter()
                .filter_map(|&place| student.who.in_assignment(place))
            {
                for mistake in &record.mistakes {
                    own.entry(mistake)
                        .or_default()
                        .push(self.label(record.assignment));
                }
            }
            for (mistake, labels) in own.into_iter().filter(|(_, labels)| labels.len() > 1) {
                all.entry(mistake).or_default().push(format!(
                    "{} ({})",
                    self.called(student),
                    labels.join(", ")
                ));
            }
        }
        let mut all = Vec::from_iter(all);
        all.sort_by_key(|(_, students)| std::cmp::Reverse(students.len()));
        all
    }

    /// Who could not be joined for sure, and whose grade waits for a review.
    fn notices(&self) -> Vec<String> {
        let lang = self.lang;
        let mut doubts: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for Transcript { who, .. } in &self.students {
            if let Some(number) = who.doubt {
                doubts.entry(number).or_default().push(format!(
                    "{} ({})",
                    who.name(),
                    self.handle(who)
                ));
            }
        }
        let mut notices: Vec<_> = doubts
            .values()
            .map(|names| say!(lang, "term-doubt", names = names))
            .collect();
        let sure = || self.students.iter().filter(|one| one.who.doubt.is_none());
        let is_stranger = |who: &Learner| {
            self.titles.len() > 1
                && who.records.len() == 1
                && !who.is_confirmed
                && !who.has_account()
        };
        let is_changed = |who: &Learner| {
            let mut namesakes =
                sure().filter(|one| one.who.name() == who.name() && !std::ptr::eq(&one.who, who));
            !who.is_confirmed
                && namesakes.any(|one| {
                    one.who.records.iter().all(|theirs| {
                        who.records
                            .iter()
                            .all(|own| own.assignment != theirs.assignment)
                    })
                })
        };
        for (code, is_listed) in [
            ("term-once", &is_stranger as &dyn Fn(&Learner) -> bool),
            ("term-other-account", &is_changed),
        ] {
            let listed = sure().filter(|one| is_listed(&one.who));
            let names: Vec<_> = listed
                .map(|one| format!("{} ({})", one.who.name(), self.handle(&one.who)))
                .collect();
            notices.extend((!names.is_empty()).then(|| say!(lang, code, names = names)));
        }
        if !notices.is_empty() {
            notices.push(say!(lang, "term-how-to-settle"));
        }
        notices.extend_from_slice(&self.copies);
        for &place in &self.order {
            let waiting = sure().filter(|one| one.grade.is_none() && one.share(place).is_none());
            let names: Vec<_> = waiting.map(|one| self.called(one)).collect();
            notices.extend((!names.is_empty()).then(|| {
                say!(
                    lang,
                    "term-waiting",
                    path = self.folders()[place],
                    names = names
                )
            }));
        }
        notices
    }

    fn headline(&self) -> String {
        let (lang, count) = (self.lang, self.titles.len());
        let grades: Vec<_> = self.students.iter().filter_map(|one| one.grade).collect();
        let students = super::report::students(self.students.len(), lang);
        if grades.is_empty() {
            return say!(lang, "class-graded-none", students = students);
        }
        let mean = grades.iter().sum::<f64>() / grades.len() as f64;
        let Scale { from, to, .. } = self.course.scale;
        let scale = if from == 0.0 {
            say!(lang, "term-out-of", to = to)
        } else {
            say!(lang, "term-from-to", from = from, to = to)
        };
        say!(
            lang,
            "term-headline",
            students = students,
            count = count,
            mean = mean,
            scale = scale
        )
    }

    /// A line each.
    pub fn summary(&self) -> Vec<String> {
        let slipping = self.students.iter().filter(|one| self.is_slipping(one));
        let names: Vec<_> = slipping.map(|one| self.called(one)).collect();
        let slipping =
            (!names.is_empty()).then(|| say!(self.lang, "term-slipping-names", names = names));
        [self.headline()]
            .into_iter()
            .chain(slipping)
            .chain(self.notices())
            .collect()
    }
}

/// Each of the latest marks is well below the student's earlier ones, and not merely because the class
/// found the work hard. Each mark comes with the class's median.
fn is_slipping(marks: &[(f64, f64)]) -> bool {
    let (earlier, recent) = marks.split_at(marks.len().saturating_sub(RECENT));
    let has_fallen = |measure: fn(&(f64, f64)) -> f64| {
        let usual = earlier.iter().map(measure).sum::<f64>() / earlier.len() as f64;
        recent
            .iter()
            .all(|mark| usual - measure(mark) >= SLIP - 1e-9)
    };
    !earlier.is_empty() && has_fallen(|(own, _)| *own) && has_fallen(|(own, median)| own - median)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slipping_is_two_falls_in_a_row_that_the_class_does_not_share() {
        let slips = |own: &[f64], medians: &[f64]| {
            is_slipping(&Vec::from_iter(
                own.iter().copied().zip(medians.iter().copied()),
            ))
        };
        assert!(slips(&[0.9, 0.9, 0.6, 0.0], &[0.8; 4]));
        assert!(!slips(&[0.9, 0.9, 0.0, 0.9], &[0.8; 4]));
        assert!(!slips(&[0.9, 0.9, 0.5, 0.5], &[0.8, 0.8, 0.4, 0.4]));
        assert!(!slips(&[0.5; 4], &[0.5, 0.5, 1.0, 1.0]));
        assert!(!slips(&[0.9, 0.0], &[0.8; 2]));
    }
}
