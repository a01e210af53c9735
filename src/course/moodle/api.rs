//! The web services that are used, and the part of each reply that matters.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::site::MoodleClient;
use crate::model::error::{Error, Result};
use crate::model::messages::message;

#[derive(Deserialize)]
pub struct Assignment {
    pub id: u64,
    pub name: String,
    /// In seconds since 1970, and 0 for none, like every time here.
    pub duedate: i64,
    /// The maximum. It is negative for one of Moodle's scales.
    pub grade: f64,
    pub teamsubmission: u8,
    pub markingworkflow: u8,
    #[serde(default)]
    configs: Vec<Value>,
    /// Moodle works the grade out from a rubric or a guide of its own.
    #[serde(skip)]
    pub has_grading_form: bool,
}

impl Assignment {
    pub fn takes_feedback(&self, plugin: &str) -> bool {
        self.configs.iter().any(|one| {
            one["subtype"] == "assignfeedback"
                && one["plugin"] == plugin
                && one["name"] == "enabled"
                && one["value"] == "1"
        })
    }
}

#[derive(Deserialize)]
pub struct User {
    pub id: u64,
    pub fullname: String,
    pub email: Option<String>,
    /// Of the team. The default group has none.
    pub groupid: Option<u64>,
    pub groupname: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Attempt {
    /// 0 for a team's.
    pub userid: u64,
    pub groupid: u64,
    pub attemptnumber: u32,
    pub timemodified: i64,
    pub status: String,
    #[serde(default)]
    plugins: Vec<Plugin>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Plugin {
    r#type: String,
    fileareas: Vec<FileArea>,
    editorfields: Vec<Value>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct FileArea {
    files: Vec<RemoteFile>,
}

#[derive(Clone, Deserialize)]
pub struct RemoteFile {
    pub filepath: String,
    pub filename: String,
    pub filesize: u64,
    pub fileurl: String,
    pub timemodified: i64,
}

impl RemoteFile {
    /// Changes when the file does.
    pub fn version(&self) -> String {
        digest(&[
            &self.fileurl,
            &self.filesize.to_string(),
            &self.timemodified.to_string(),
        ])
    }
}

pub fn digest(parts: &[&str]) -> String {
    blake3::hash(parts.join("\0").as_bytes()).to_hex()[..16].to_owned()
}

fn text_of<'a>(plugins: &'a [Plugin], kind: &str) -> Option<&'a str> {
    let plugin = plugins.iter().find(|plugin| plugin.r#type == kind)?;
    plugin.editorfields.first()?["text"]
        .as_str()
        .filter(|text| !text.trim().is_empty())
}

fn files_of(plugins: &[Plugin]) -> impl Iterator<Item = &RemoteFile> {
    let plugins = plugins.iter().filter(|plugin| plugin.r#type == "file");
    plugins
        .flat_map(|plugin| &plugin.fileareas)
        .flat_map(|area| &area.files)
}

impl Attempt {
    pub fn files(&self) -> impl Iterator<Item = &RemoteFile> {
        files_of(&self.plugins)
    }

    pub fn online_text(&self) -> Option<&str> {
        text_of(&self.plugins, "onlinetext")
    }

    pub fn has_work(&self) -> bool {
        self.files().next().is_some() || self.online_text().is_some()
    }

    /// Changes when the student hands in again.
    pub fn version(&self) -> String {
        let mut files: Vec<_> = self.files().map(RemoteFile::version).collect();
        files.sort();
        let state = format!(
            "{} {} {}",
            self.attemptnumber, self.timemodified, self.status
        );
        digest(&[
            &state,
            &files.join(" "),
            self.online_text().unwrap_or_default(),
        ])
    }
}

#[derive(Default, Deserialize)]
pub struct Flags {
    userid: u64,
    pub extensionduedate: i64,
    pub workflowstate: Option<String>,
}

/// A student's grade as Moodle has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub value: Option<f64>,
    /// When it or its feedback was last saved.
    pub time: i64,
}

impl Grade {
    /// Moodle keeps five decimals.
    pub fn is(self, value: Option<f64>) -> bool {
        let kept = |value: f64| (value * 1e5).round();
        self.value.map(kept) == value.map(kept)
    }
}

/// What a student has beside their grade. A save replaces all of it.
pub struct Feedback {
    /// As HTML.
    pub comment: Option<String>,
    /// Their names.
    pub files: Vec<String>,
}

/// What a save gives one student.
pub struct Save<'a> {
    pub user: u64,
    pub grade: f64,
    /// As HTML.
    pub comment: &'a str,
    /// The number of an upload.
    pub file: Option<u64>,
    pub workflow_state: &'a str,
}

impl MoodleClient {
    /// By the number in its address.
    pub(super) fn assignment(&self, module: u64) -> Result<Assignment> {
        let reply: Value = self.call(
            "core_course_get_course_module",
            &[("cmid", &module.to_string())],
        )?;
        let activity = &reply["cm"];
        let fault = |code: &str| Error::call(message!(code, site = self.site.root()));
        if activity["modname"] != "assign" {
            return Err(fault("moodle-no-assignment"));
        }
        let course = activity["course"].to_string();
        let reply: Value = self.call("mod_assign_get_assignments", &[("courseids[0]", &course)])?;
        let mut all = items(&reply["courses"]).flat_map(|course| items(&course["assignments"]));
        let own = all.find(|one| one["id"] == activity["instance"]);
        let mut assignment: Assignment =
            self.decode(own.ok_or_else(|| fault("moodle-not-a-teacher"))?)?;
        assignment.has_grading_form = items(&activity["advancedgrading"])
            .any(|area| area["method"].as_str().is_some_and(|name| !name.is_empty()));
        if assignment.grade <= 0.0 {
            return Err(fault("moodle-not-points"));
        }
        Ok(assignment)
    }

    pub(super) fn users(&self, assignment: u64) -> Result<Vec<User>> {
        let id = assignment.to_string();
        self.call(
            "mod_assign_list_participants",
            &[
                ("assignid", &id),
                ("groupid", "0"),
                ("filter", ""),
                ("includeenrolments", "0"),
            ],
        )
    }

    /// The last of each student or team.
    pub(super) fn attempts(&self, assignment: u64) -> Result<Vec<Attempt>> {
        self.list("mod_assign_get_submissions", assignment, "submissions")
    }

    /// The latest attempt before the present one that holds any work.
    pub(super) fn earlier_attempt(&self, assignment: u64, user: u64) -> Result<Option<Attempt>> {
        let status = self.about("mod_assign_get_submission_status", assignment, user)?;
        let attempts = items(&status["previousattempts"]).filter_map(|one| one.get("submission"));
        let attempts: Vec<Attempt> = attempts
            .map(|one| self.decode(one))
            .collect::<Result<_>>()?;
        Ok(attempts
            .into_iter()
            .filter(Attempt::has_work)
            .max_by_key(|one| one.attemptnumber))
    }

    /// With the override of the user or of their group, which shows nowhere else.
    pub(super) fn due_date(&self, assignment: u64, user: u64) -> Result<i64> {
        let participant = self.about("mod_assign_get_participant", assignment, user)?;
        Ok(participant["duedate"].as_i64().unwrap_or(0))
    }

    pub(super) fn flags(&self, assignment: u64) -> Result<BTreeMap<u64, Flags>> {
        let flags: Vec<Flags> = self.list("mod_assign_get_user_flags", assignment, "userflags")?;
        Ok(flags.into_iter().map(|one| (one.userid, one)).collect())
    }

    /// By user, for their last attempt that has one. The `unlisted` are asked for one by one.
    pub(super) fn grades(&self, assignment: u64, unlisted: &[u64]) -> Result<BTreeMap<u64, Grade>> {
        #[derive(Deserialize)]
        struct Row {
            userid: u64,
            attemptnumber: u32,
            timemodified: i64,
            /// Text such as `17.50000`, and -1 for none.
            grade: Value,
        }
        let mut rows: Vec<Row> = self.list("mod_assign_get_grades", assignment, "grades")?;
        for &user in unlisted {
            let status = self.about("mod_assign_get_submission_status", assignment, user)?;
            let row: Option<Row> = self.decode(&status["feedback"]["grade"])?;
            rows.extend(row);
        }
        rows.sort_by_key(|row| row.attemptnumber);
        let read = |row: Row| {
            let value = row
                .grade
                .as_f64()
                .or_else(|| row.grade.as_str()?.parse().ok());
            (
                row.userid,
                Grade {
                    value: value.filter(|value| *value >= 0.0),
                    time: row.timemodified,
                },
            )
        };
        Ok(rows.into_iter().map(read).collect())
    }

    pub(super) fn feedback(&self, assignment: u64, user: u64) -> Result<Feedback> {
        let status = self.about("mod_assign_get_submission_status", assignment, user)?;
        let plugins: Option<Vec<Plugin>> = self.decode(&status["feedback"]["plugins"])?;
        let plugins = plugins.unwrap_or_default();
        Ok(Feedback {
            comment: text_of(&plugins, "comments").map(str::to_owned),
            files: files_of(&plugins)
                .map(|file| file.filename.clone())
                .collect(),
        })
    }

    /// Moodle answers the same when it drops the grade: read it back.
    pub(super) fn save(&self, assignment: u64, save: &Save) -> Result<()> {
        let [id, user, grade] = [
            assignment.to_string(),
            save.user.to_string(),
            save.grade.to_string(),
        ];
        let file = save.file.map(|file| file.to_string());
        let mut arguments = vec![
            ("assignmentid", &*id),
            // Each member of a team is saved alone, since their marks may differ.
            ("applytoall", "0"),
            ("grades[0][userid]", &user),
            ("grades[0][grade]", &grade),
            ("grades[0][attemptnumber]", "-1"),
            ("grades[0][addattempt]", "0"),
            ("grades[0][workflowstate]", save.workflow_state),
            (
                "grades[0][plugindata][assignfeedbackcomments_editor][text]",
                save.comment,
            ),
            (
                "grades[0][plugindata][assignfeedbackcomments_editor][format]",
                "1",
            ),
        ];
        arguments.extend(
            file.as_deref()
                .map(|file| ("grades[0][plugindata][files_filemanager]", file)),
        );
        self.call::<Value>("mod_assign_save_grades", &arguments)
            .map(drop)
    }

    fn about(&self, function: &str, assignment: u64, user: u64) -> Result<Value> {
        self.call(
            function,
            &[
                ("assignid", &assignment.to_string()),
                ("userid", &user.to_string()),
            ],
        )
    }

    /// A user without the right gets an empty list, and a warning of code 1.
    fn list<T: DeserializeOwned>(
        &self,
        function: &str,
        assignment: u64,
        key: &str,
    ) -> Result<Vec<T>> {
        let reply: Value = self.call(function, &[("assignmentids[0]", &assignment.to_string())])?;
        if items(&reply["warnings"]).any(|warning| warning["warningcode"] == "1") {
            return Err(Error::call(message!(
                "moodle-not-a-teacher",
                site = self.site.root()
            )));
        }
        items(&reply["assignments"][0][key])
            .map(|one| self.decode(one))
            .collect()
    }

    fn decode<T: DeserializeOwned>(&self, value: &Value) -> Result<T> {
        T::deserialize(value).map_err(|cause| {
            Error::grader(message!(
                "moodle-odd-reply",
                site = self.site.root(),
                cause = self.scrub(&cause.to_string())
            ))
        })
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The id of a student's hand-in, or of their team's.
pub fn hand_in_id(assignment: &Assignment, user: &User) -> String {
    match assignment.teamsubmission {
        0 => user.id.to_string(),
        _ => format!("team-{}", user.groupid.unwrap_or(0)),
    }
}

/// Moodle's list of grades leaves out a team's member who has no attempt of their own.
pub fn unlisted(assignment: &Assignment, users: &[User], attempts: &[Attempt]) -> Vec<u64> {
    let has_none = |user: &u64| attempts.iter().all(|one| one.userid != *user);
    let ids = users.iter().map(|user| user.id);
    ids.filter(|user| assignment.teamsubmission != 0 && has_none(user))
        .collect()
}

/// By the id of the hand-in. In a team, each member also has an attempt, which is empty.
pub fn by_hand_in(
    assignment: &Assignment,
    mut attempts: Vec<Attempt>,
) -> BTreeMap<String, Attempt> {
    attempts.sort_by_key(|one| one.attemptnumber);
    let keyed = |attempt: Attempt| match (assignment.teamsubmission, attempt.userid) {
        (0, user) => Some((user.to_string(), attempt)),
        (_, 0) => Some((format!("team-{}", attempt.groupid), attempt)),
        _ => None,
    };
    attempts.into_iter().filter_map(keyed).collect()
}
