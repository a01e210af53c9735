//! What the desk keeps in memory of each student, and what it tells of the class from that: who has
//! the same code, whose decisions have lost their place, and how the pile is shared.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Desk;
use crate::course::Settled;
use crate::course::decisions::{LostPlace, digest};
use crate::model::outcome::class::{Column, Heading};

pub struct StudentSummary {
    /// Changes with the work, the grader's marks and the points on offer.
    pub version: String,
    /// The private note.
    pub note: Option<String>,
    /// By exercise, where there is code.
    codes: Vec<Option<CodeDigests>>,
    lost_places: Vec<LostPlace>,
}

/// Digests.
#[derive(PartialEq, Eq, Hash)]
struct CodeDigests {
    sources: String,
    decisions: String,
}

impl StudentSummary {
    pub fn of(settled: &Settled, heading: &Heading) -> Self {
        let Settled {
            student, marked, ..
        } = settled;
        let checks = student.result.exercises.iter().flat_map(|one| &one.checks);
        let marks: Vec<_> = checks.map(|check| check.mark).collect();
        let work = student.digest(None);
        let note = marked.aside.iter().find(|one| one.decision.private);
        let of_members = settled.members.iter().flat_map(|(_, own)| &own.doubted);
        let doubted = marked.doubted.iter().chain(of_members);
        let mut lost_places: Vec<_> = doubted
            .filter_map(|one| LostPlace::of(one, heading))
            .collect();
        lost_places.sort();
        lost_places.dedup();
        Self {
            version: digest(&(&student.identity.id, work, marks, &heading.exercises)),
            note: note.map(|one| one.decision.comment.clone()),
            codes: heading
                .exercises
                .iter()
                .map(|column| CodeDigests::of(settled, column))
                .collect(),
            lost_places,
        }
    }
}

impl CodeDigests {
    /// Only the ends of lines may differ: a rubric judges names, comments and layout too.
    fn of(settled: &Settled, column: &Column) -> Option<Self> {
        let marked = &settled.marked;
        let is_judged = |id: &String| *id == column.id || column.is_only_a_rubric();
        let mut files = Vec::new();
        for (id, work) in marked.work.iter().filter(|(id, _)| is_judged(id)) {
            for source in &work.sources {
                let lines: Vec<_> = source.text.trim_end().lines().map(str::trim_end).collect();
                files.push((id, &source.name, lines, &work.whole));
            }
        }
        // Data files and makefiles are not among the sources, but show in the verdicts.
        let results = settled
            .student
            .result
            .exercises
            .iter()
            .filter(|one| is_judged(&one.id));
        let marks: Vec<_> = results
            .flat_map(|one| &one.checks)
            .map(|one| one.mark)
            .collect();
        let all = marked.applied.iter().chain(&marked.doubted);
        let decisions = all.filter(|one| one.decision.exercise.as_ref().is_some_and(is_judged));
        let decisions = decisions.map(|one| digest(&(&one.decision, one.doubt.is_some())));
        let mut decisions: Vec<_> = decisions.collect();
        decisions.sort();
        (!files.is_empty() && settled.student.unopened.is_none()).then(|| Self {
            sources: digest(&(files, marks)),
            decisions: digest(&decisions),
        })
    }
}

impl Desk {
    fn code(&self, place: usize, exercise: usize) -> Option<&CodeDigests> {
        self.summaries[place].codes.get(exercise)?.as_ref()
    }

    /// The other students who handed in the same code for this exercise.
    pub fn with_same_code(&self, place: usize, exercise: usize) -> Vec<usize> {
        let sources = |place| self.code(place, exercise).map(|code| &code.sources);
        let others = (0..self.summaries.len()).filter(|&other| other != place);
        others
            .filter(|&other| sources(other).is_some() && sources(other) == sources(place))
            .collect()
    }

    /// Those of them who also have the same decisions, so that one more overwrites nothing unseen.
    pub fn marked_with(&self, place: usize, exercise: usize) -> Vec<usize> {
        let mut others = self.with_same_code(place, exercise);
        others.retain(|&other| self.code(other, exercise) == self.code(place, exercise));
        others
    }

    /// The students whom an earlier one of the class stands for in this exercise.
    pub fn marked_with_another(&self, exercise: usize) -> HashSet<usize> {
        let mut met = HashSet::new();
        let is_repeat = |&place: &usize| {
            self.code(place, exercise)
                .is_some_and(|code| !met.insert(code))
        };
        (0..self.summaries.len()).filter(is_repeat).collect()
    }

    /// With the students who have a decision there.
    pub fn lost_places(&self) -> BTreeMap<LostPlace, Vec<usize>> {
        let mut places = BTreeMap::<_, Vec<_>>::new();
        for (student, summary) in self.summaries.iter().enumerate() {
            for lost in &summary.lost_places {
                places.entry(lost.clone()).or_default().push(student);
            }
        }
        places
    }

    /// The students of share `number`, from 1, of `count`.
    pub fn share(&self, number: usize, count: usize) -> Vec<usize> {
        let ids = self.overview.rows.iter().map(|row| &*row.identity.id);
        deal(
            &ids.collect::<Vec<_>>(),
            &self.heading.latecomers,
            number,
            count,
        )
    }
}

/// Deals the class like cards, in an order that says nothing of names. Latecomers are dealt last, so
/// they move nobody.
fn deal(ids: &[&str], latecomers: &[String], number: usize, count: usize) -> Vec<usize> {
    let arrivals: HashMap<_, _> = latecomers.iter().map(String::as_str).zip(0..).collect();
    let mut order = Vec::from_iter(0..ids.len());
    order.sort_by_cached_key(|&place| (arrivals.get(ids[place]).copied(), digest(&ids[place])));
    let mut share: Vec<_> = order.into_iter().skip(number - 1).step_by(count).collect();
    share.sort_unstable();
    share
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_are_even_and_a_latecomer_moves_nobody() {
        let ids: Vec<_> = (101..116).map(|id| id.to_string()).collect();
        let (late, ids) = (&ids[14..], Vec::from_iter(ids.iter().map(String::as_str)));
        let mut shares = [1, 2, 3].map(|number| deal(&ids[..14], &[], number, 3));
        assert_eq!(shares.each_ref().map(Vec::len), [5, 5, 4]);
        shares[2].push(14);
        assert_eq!([1, 2, 3].map(|number| deal(&ids, late, number, 3)), shares);
    }
}
