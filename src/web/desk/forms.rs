//! Reads a form, and asks the desk for what it means.

use super::history::describe;
use super::view::{View, places};
use crate::course::decisions::{DecisionForm, DeskCommand, LostPlace, digest};
use crate::course::{Desk, Viewed};
use crate::model::error::{Error, Result};
use crate::model::messages::{message, say};
use crate::web::exchange::Fields;

/// Returns what to tell the marker, where "Saved" would not be enough.
pub fn apply(desk: &mut Desk, query: &Fields, fields: &Fields) -> Result<Option<String>> {
    let (verb, form) = (fields.get("do"), decision_form(fields));
    let revision = fields.get("revision").parse().ok();
    let remark = fields.get("remark");
    match verb {
        "undo" | "redo" => return step(desk, query, fields).map(Some),
        "reword" => desk.reword(revision, remark, form)?,
        "delete" => desk.delete_comment(remark)?,
        "merge" => desk.merge_comments(remark, fields.get("into"))?,
        "dismiss" => desk.dismiss(fields.all("key").map(str::to_owned).collect())?,
        "move" | "drop" => {
            let lost = LostPlace {
                exercise: fields.get("lost-exercise").to_owned(),
                check: filled(fields, "lost-check").map(str::to_owned),
            };
            let to = DecisionForm {
                exercise: fields.get(if lost.check.is_some() {
                    "lost-exercise"
                } else {
                    "exercise"
                }),
                ..form
            };
            desk.adopt(revision, &lost, (verb == "move").then_some(to))?;
        }
        _ => on_students(desk, query, fields)?,
    }
    Ok(None)
}

fn filled<'a>(fields: &'a Fields, name: &str) -> Option<&'a str> {
    fields.all(name).find(|value| !value.is_empty())
}

fn decision_form(fields: &Fields) -> DecisionForm<'_> {
    DecisionForm {
        exercise: fields.get("exercise"),
        check: fields.get("check"),
        file: fields.get("file"),
        line: fields.get("line"),
        mark: fields.get("mark"),
        comment: fields.get("comment"),
        due: fields.get("due"),
        member: filled(fields, "member"),
    }
}

fn step(desk: &mut Desk, query: &Fields, fields: &Fields) -> Result<String> {
    let student = filled(query, "student").map(|key| places(desk, [key].into_iter()));
    let student = student.transpose()?.map(|places| places[0]);
    let (action, code) = match fields.get("do") {
        "undo" => (desk.undo(filled(fields, "id"), student)?, "desk-undone"),
        _ => (desk.redo(student)?, "desk-redone"),
    };
    let (who, what) = describe(&View::new(desk, query), &action);
    let what = who.map_or(what.clone(), |who| format!("{} · {what}", who.name));
    Ok(say!(desk.lang, code, what = what))
}

/// The student of the page, or those ticked in a group.
fn on_students(desk: &mut Desk, query: &Fields, fields: &Fields) -> Result<()> {
    let viewed = Viewed {
        students: places(desk, query.all("student").chain(fields.all("student")))?,
        versions: query.all("work").chain(fields.all("work")).collect(),
        revision: fields.get("revision").parse().ok(),
        with_same_code: View::new(desk, query).marks_same_code(),
    };
    let (form, is_sent) = (decision_form(fields), |name| {
        fields.all(name).next().is_some()
    });
    let chosen = || desk.decision(viewed.students[0], fields.get("id"));
    let ticked = digest(&(form.exercise, &viewed.students));
    let command = match fields.get("do") {
        "comment" => return desk.comment(&viewed, form, filled(fields, "remark")),
        "mark" => DeskCommand::Mark {
            form,
            sets_mark: is_sent("mark"),
            sets_comment: is_sent("comment"),
        },
        "group" => DeskCommand::Group(form, filled(fields, "group").unwrap_or(&ticked)),
        "pick" => DeskCommand::Pick(form, fields.get("path")),
        "extend" => DeskCommand::Extend(form),
        "note" => DeskCommand::Note(form),
        "keep" => DeskCommand::Keep(chosen()?),
        "keep-all" => DeskCommand::KeepAll,
        "remove" => DeskCommand::Remove(chosen()?),
        _ => return Err(Error::call(message!("desk-gone"))),
    };
    desk.decide(&viewed, &command)
}
