//! What the teacher should know of the inputs: who is on one side only, and what could not be told.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::lateness;
use super::marking::Marking;
use crate::course::report::called;
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::{Heading, Identity, Row};
use crate::report::html::summary;

pub fn of_inputs(heading: &Heading, rows: &[Row], marking: &Marking, lang: Lang) -> Vec<String> {
    let worksheet = marking.worksheet.as_deref();
    let listed = |place| {
        worksheet
            .into_iter()
            .flat_map(move |sheet| sheet.participants_of(place))
    };
    let those = |is_meant: &dyn Fn(usize, &Identity) -> bool| -> Vec<String> {
        let class = rows.iter().map(|row| &row.identity).enumerate();
        let meant = class.filter(|(place, who)| is_meant(*place, who));
        meant.map(|(_, who)| called(&who.name, &who.id)).collect()
    };
    // `push` sends the feedback of a class that was pulled, which has no worksheet to speak of.
    let is_pulled = worksheet.is_some_and(|sheet| sheet.manifest().is_some());
    let has_no_group_number = |place, who: &Identity| match who.moodle {
        Some(_) => who.id.parse::<u64>().is_err(),
        None => !is_pulled && listed(place).any(|row| !row.group.is_empty()),
    };
    let kept: HashSet<_> = heading.kept.iter().collect();
    let mut lists = vec![
        ("class-ignored", heading.ignored.clone()),
        ("class-kept", those(&|_, who| kept.contains(&who.id))),
        (
            "class-last-attempt",
            those(&|_, who| who.earlier_attempts > 0),
        ),
        ("class-no-group-number", those(&has_no_group_number)),
    ];
    let is_dated_apart = |_, who: &Identity| who.timing.other_hand_in.is_some();
    lists.push(("class-other-hand-in", those(&is_dated_apart)));
    lists.push(("class-drafts", those(&|_, who| who.timing.draft)));
    if let Some(worksheet) = worksheet {
        let [only_submitted, only_listed] = if is_pulled {
            ["pull-only-graded", "pull-absent"]
        } else {
            ["class-only-submitted", "class-only-listed"]
        };
        let unlisted = those(&|place, _| listed(place).next().is_none());
        lists.push((only_submitted, unlisted));
        let absent = worksheet
            .without_submission()
            .map(|one| called(&one.name, &one.number));
        lists.push((only_listed, absent.collect()));
    }
    lists.retain(|(_, names)| !names.is_empty());
    let mut notices = withdrawals(rows, marking, lang);
    notices.extend(marking.notices.iter().map(|notice| notice.say(lang)));
    let word = |(code, names)| say!(lang, code, names = names);
    notices.extend(lists.into_iter().map(word));
    notices.extend(lateness::notices(heading, rows, lang));
    if let Some(highest) = heading.scale.map(|scale| scale.highest())
        && let Some(row) = (0..rows.len())
            .flat_map(listed)
            .find(|row| row.maximum != highest)
    {
        notices.push(say!(
            lang,
            "class-other-maximum",
            maximum = row.maximum,
            highest = highest
        ));
    }
    notices
}

/// A sentence for each overrides file that has lost rows, with all that they decided.
fn withdrawals(rows: &[Row], marking: &Marking, lang: Lang) -> Vec<String> {
    let class = rows.iter().map(|row| &row.identity);
    let names: HashMap<_, _> = class.map(|who| (&who.id, &*who.name)).collect();
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let withdrawn = marking.withdrawn.iter();
    for action in withdrawn.filter_map(|id| marking.log.action(id)) {
        for change in &action.changes {
            // Two copies of a file may each have brought the row, and then only one is dropped.
            let standing = marking.log.standing_on(&change.student, &change.decision);
            if standing
                .iter()
                .any(|one| one.change.decision == change.decision)
            {
                continue;
            }
            let name = names.get(&change.student).unwrap_or(&"");
            let (who, what) = (
                called(name, &change.student),
                summary(&change.decision, lang),
            );
            let row = say!(lang, "located", place = who, cause = what);
            files.entry(&action.marker).or_default().push(row);
        }
    }
    let word = |(file, mut rows): (_, Vec<String>)| {
        rows.sort();
        let count = rows.len();
        say!(
            lang,
            "class-withdrawn",
            file = file,
            count = count,
            rows = rows.join("; ")
        )
    };
    files.into_iter().map(word).collect()
}
