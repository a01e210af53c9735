//! Turns a form into the edits that it asks for.

use super::view::places;
use crate::course::decisions::Draft;
use crate::course::{Desk, Edit};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::decision::{Amount, Decision};
use crate::web::exchange::Fields;

pub fn apply(desk: &mut Desk, query: &Fields, form: &Fields) -> Result<()> {
    let edits = match form.get("do") {
        "undo" => return desk.undo(form.all("id").next()),
        "reword" => vec![reword(desk, form)?],
        _ => on_students(desk, query, form)?,
    };
    desk.decide(edits)
}

fn draft(form: &Fields) -> Draft<'_> {
    Draft {
        exercise: form.get("exercise"),
        check: form.get("check"),
        file: form.get("file"),
        line: form.get("line"),
        mark: form.get("mark"),
        comment: form.get("comment"),
        due: form.get("due"),
        member: form.all("member").find(|member| !member.is_empty()),
    }
}

/// The student of the page, or those ticked in a group.
fn on_students(desk: &Desk, query: &Fields, form: &Fields) -> Result<Vec<Edit>> {
    let students = places(desk, query.all("student").chain(form.all("student")))?;
    if let Some(seen) = query.all("work").next()
        && desk.student(students[0])?.student.digest(None) != seen
    {
        return Err(Error::call(message!("desk-work-changed")));
    }
    let (draft, mut edits) = (draft(form), Vec::new());
    let mut decision = draft.decision(&desk.heading).map_err(Error::call)?;
    let mut removes = false;
    // For a group, a reusable comment adds to what each student has, where a mark would replace it.
    let verb = match form.get("do") {
        "group" if decision.mark.is_absolute() => "mark",
        "group" => "comment",
        verb => verb,
    };
    match verb {
        "mark" => removes = decision.mark == Amount::Kept && decision.comment.is_empty(),
        "comment" => decision.remark = Some(remark(desk, form, &mut decision, &mut edits)?),
        "pick" => decision.pick = Some(form.get("path").to_owned()),
        "extend" => {
            let due = draft.extension(&desk.heading).map_err(Error::call)?;
            removes = due.is_none();
            decision.due = due.or(desk.heading.late.map(|late| late.due));
        }
        "keep" | "remove" => {
            let standing = desk
                .history()
                .of(&desk.overview.rows[students[0]].identity.id);
            let found = standing.into_iter().find(|one| one.id == form.get("id"));
            decision = found.ok_or_else(gone)?.decision;
            removes = verb == "remove";
        }
        _ => return Err(gone()),
    }
    for student in students {
        edits.push(Edit {
            student: Some(student),
            decision: decision.clone(),
            removes,
        });
    }
    Ok(edits)
}

fn gone() -> Error {
    Error::call(message!("desk-gone"))
}

/// The id of the reusable comment that was chosen, or that has these words and points, or else of a
/// new one. The words and points move from `decision` to it.
fn remark(
    desk: &Desk,
    form: &Fields,
    decision: &mut Decision,
    edits: &mut Vec<Edit>,
) -> Result<String> {
    let (comment, mark) = (
        std::mem::take(&mut decision.comment),
        std::mem::take(&mut decision.mark),
    );
    let is_meant = |known: &Decision| match form.all("remark").next() {
        Some(chosen) => known.remark.as_deref() == Some(chosen),
        None => known.comment == comment && known.mark == mark,
    };
    let mut known = desk.history().remarks().into_iter().map(|one| one.decision);
    if let Some(id) = known.find(is_meant).and_then(|known| known.remark) {
        return Ok(id);
    }
    let id = Desk::new_id()?;
    edits.push(define(&id, comment, mark)?);
    Ok(id)
}

fn reword(desk: &Desk, form: &Fields) -> Result<Edit> {
    let Decision { comment, mark, .. } =
        draft(form).decision(&desk.heading).map_err(Error::call)?;
    define(form.get("remark"), comment, mark)
}

fn define(id: &str, comment: String, mark: Amount) -> Result<Edit> {
    if comment.is_empty() || mark.is_absolute() {
        return Err(Error::call(message!("desk-bad-comment")));
    }
    let decision = Decision {
        remark: Some(id.to_owned()),
        comment,
        mark,
        ..Decision::default()
    };
    Ok(Edit {
        student: None,
        decision,
        removes: false,
    })
}
