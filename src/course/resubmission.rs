//! Tells a student's new work from their old, and which of the two a worksheet dates.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::decisions::{Log, standing};
use crate::model::outcome::Moment;
use crate::model::outcome::class::{Heading, Student, Versions, Work};
use crate::model::outcome::decision::Doubt;

/// The most that two clocks differ by, and the least, in minutes.
const MOST_APART: i64 = 26 * 60;
const ZONE_STEP: i64 = 15;

/// In the exercises that were asked for both times.
pub fn has_other_work(student: &Student, earlier: &Student) -> bool {
    let was_asked = |id: &String| earlier.result.exercises.iter().any(|one| one.id == *id);
    let has_changed = |id: &String| {
        let [now, before] = [student, earlier].map(|one| one.work.get(id));
        let [now, before] = [now, before].map(|work| work.map(|work| (&work.sources, &work.whole)));
        was_asked(id) && now != before
    };
    let mut exercises = student.result.exercises.iter();
    exercises.any(|one| has_changed(&one.id)) || student.unopened != earlier.unopened
}

/// Whether an older download is bringing back what a resubmission has replaced. It is the student who
/// went back if the resubmission came from this same `input`, or if the platform now gives a later `time`.
pub fn is_superseded(
    student: &Student,
    earlier: &Student,
    input: &str,
    time: Option<Moment>,
) -> bool {
    let is_later = time.zip(earlier.identity.handed_in);
    let is_later = is_later.is_some_and(|(now, before)| now > before);
    let versions = &earlier.versions;
    versions.replaced.contains(&student.versions.present) && versions.input != input && !is_later
}

/// For results that have no digest of the hand-in: whether each source that is graded was before.
fn has_no_new_source(student: &Student, earlier: &Student) -> bool {
    let is_known = |work: &Work| {
        let mut known = earlier.work.values();
        known.any(|one| one.sources == work.sources && one.whole == work.whole)
    };
    // A file that is gone must have gone with its exercise.
    let lacking = |one: &Student| one.result.exercises.len().saturating_sub(one.work.len());
    student.work.values().all(is_known) && lacking(student) <= lacking(earlier)
}

/// Carries over what is known of the `earlier` hand-ins.
pub fn remember_versions(student: &mut Student, earlier: &Student, input: &str) {
    let Versions {
        present: last,
        mut replaced,
        mut aliases,
        ..
    } = earlier.versions.clone();
    let present = student.versions.present.clone();
    let is_same = if last.is_empty() {
        has_no_new_source(student, earlier)
    } else {
        present == last
    };
    if is_same && !has_other_work(student, earlier) {
        // Renaming or removing an exercise changes the digest of all the work, and not the work.
        let digest = earlier.digest(None);
        if digest != student.digest(None) && !aliases.contains(&digest) {
            aliases.push(digest);
        }
    } else {
        aliases.clear();
        replaced.push(last);
        replaced.retain(|one| *one != present && !one.is_empty());
    }
    let input = if replaced.is_empty() { "" } else { input };
    student.versions = Versions {
        present,
        replaced,
        input: input.to_owned(),
        aliases,
    };
}

/// Keeps the sources that a resubmission replaces, so that the desk can show what changed.
pub fn remember_work(student: &mut Student, before: Student, log: &Log, heading: &Heading) {
    let decisions = standing(log, heading, &before);
    let mut doubts = decisions.iter().filter_map(|one| one.doubt);
    // After two resubmissions, what matters is the work that was marked.
    let awaits_a_look = doubts.any(|doubt| matches!(doubt, Doubt::OtherWork | Doubt::LineGone));
    if student.earlier_work.is_empty() {
        student.earlier_work = before.earlier_work;
    }
    for (id, work) in before.work {
        let now = student.work.get(&id).map(|now| &now.sources);
        let is_held = awaits_a_look && student.earlier_work.contains_key(&id);
        if now != Some(&work.sources) && !is_held {
            student.earlier_work.insert(id, work.sources);
        }
    }
    let Student {
        work,
        earlier_work,
        result,
        ..
    } = student;
    earlier_work.retain(|id, sources| {
        let is_asked = result.exercises.iter().any(|one| one.id == *id);
        is_asked && work.get(id).is_none_or(|now| now.sources != *sources)
    });
}

/// By how many minutes a worksheet's clock is ahead of the last one's: the commonest of the `gaps`
/// between two times of one student that another zone would explain.
pub fn clock_shift(gaps: impl Iterator<Item = i64>) -> i64 {
    let mut counts = BTreeMap::new();
    for gap in gaps.filter(|gap| gap % ZONE_STEP == 0 && gap.abs() <= MOST_APART) {
        *counts.entry(gap).or_insert(0) += 1;
    }
    let commonest = counts.into_iter();
    let commonest = commonest.max_by_key(|&(gap, count)| (count, Reverse(gap.abs())));
    commonest.map_or(0, |(gap, _)| gap)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::decisions::samples::{heading, student, work};

    #[test]
    fn results_with_no_digest_of_the_hand_in_are_compared_by_their_sources() {
        let mut earlier = student(&heading(6.0, "names", 4.0), "a", "one", 1.0);
        earlier.work.insert("style".into(), work("two"));
        let holds = |text: Option<&str>| {
            let mut now = earlier.clone();
            now.result.exercises[1].id = "about".into();
            now.work.remove("style");
            now.work
                .extend(text.map(|text| ("about".into(), work(text))));
            now.versions.present = "digest".into();
            remember_versions(&mut now, &earlier, "");
            now.has_work(None, &earlier.digest(None))
        };
        assert_eq!(
            [Some("two"), Some("new"), None].map(holds),
            [true, false, false]
        );
    }

    #[test]
    fn a_clock_is_another_only_if_most_times_move_alike() {
        let shift = |gaps: &[i64]| clock_shift(gaps.iter().copied());
        assert_eq!(shift(&[480, 480, 0, 5760]), 480);
        assert_eq!(shift(&[0, 480]), 0);
        assert_eq!(shift(&[5760]), 0);
        assert_eq!(shift(&[7]), 0);
    }
}
