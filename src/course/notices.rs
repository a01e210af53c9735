//! What the teacher should know of the inputs: who is on one side only, and what could not be told.

use std::collections::HashSet;

use super::lateness;
use super::marking::Marking;
use crate::course::report::called;
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::{Heading, Identity, Row};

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
    let has_no_group_number = |place, who: &Identity| match who.moodle {
        Some(_) => who.id.parse::<u64>().is_err(),
        None => listed(place).any(|row| !row.group.is_empty()),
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
    lists.push(("class-drafts", those(&|_, who| who.timing.draft)));
    if let Some(worksheet) = worksheet {
        lists.push((
            "class-only-submitted",
            those(&|place, _| listed(place).next().is_none()),
        ));
        let absent = worksheet
            .without_submission()
            .map(|one| called(&one.name, &one.number));
        lists.push(("class-only-listed", absent.collect()));
    }
    lists.retain(|(_, names)| !names.is_empty());
    let mut notices: Vec<_> = lists
        .into_iter()
        .map(|(code, names)| say!(lang, code, names = names))
        .collect();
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
