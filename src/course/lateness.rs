//! What handing in late costs.

use crate::model::outcome::class::{Heading, Identity};
use crate::model::outcome::decision::Lateness;
use crate::model::outcome::{Mark, Moment, Status, tidy};

/// Takes the cost of lateness out of `mark`. `extension` is the date that the teacher granted.
pub fn charge(
    who: &Identity,
    heading: &Heading,
    extension: Option<Moment>,
    mark: &mut Mark,
) -> Option<Lateness> {
    let late = heading.late?;
    let due = extension.map_or(late.due, |extension| extension.max(late.due));
    let days = who.handed_in?.days_after(due);
    if days == 0 {
        return None;
    }
    let share = tidy(days as f64 * late.per_day).min(late.at_most);
    let points = tidy(mark.score * share);
    if share > 0.0 {
        mark.score = tidy(mark.score - points);
        mark.pending = tidy(mark.pending * (1.0 - share));
        mark.status = mark.status.max(Status::Failed);
    }
    Some(Lateness {
        days,
        due,
        share,
        points,
    })
}
