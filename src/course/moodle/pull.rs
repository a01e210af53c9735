//! Brings an assignment's hand-ins into a folder. All that is new is fetched aside first, so a pull that
//! is cut off leaves the earlier class whole, and the next one resumes.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::api::{self, Assignment, Attempt, User};
use super::manifest::{Download, MANIFEST, Manifest, Person, VERSION};
use super::site::MoodleClient;
use crate::course::report::called;
use crate::grade::submission::archive::inner_path;
use crate::model::atomic_file;
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};

const STAGING: &str = ".bareme-pull";

pub struct Pulled {
    manifest: Manifest,
    /// The ids of the hand-ins that are new or changed.
    changed: Vec<String>,
    /// Those of which an earlier attempt was taken.
    reopened: Vec<String>,
}

/// `progress` is told how many hand-ins are done, and out of how many.
pub fn pull(
    session: &MoodleClient,
    module: u64,
    folder: &Path,
    progress: &dyn Fn(usize, usize),
) -> Result<Pulled> {
    let unwritable = |cause| Error::unwritable(folder, cause);
    let mut before = earlier_pull(session, module, folder)?;
    let assignment = session.assignment(module)?;
    let users = session.users(assignment.id)?;
    let attempts = session.attempts(assignment.id)?;
    let unlisted = api::unlisted(&assignment, &users, &attempts);
    let mut attempts = api::by_hand_in(&assignment, attempts);
    let mut teams: BTreeMap<String, &User> = BTreeMap::new();
    for user in &users {
        teams
            .entry(api::hand_in_id(&assignment, user))
            .or_insert(user);
    }
    // Those who have left the course still have theirs.
    attempts.retain(|id, _| teams.contains_key(id));

    let _lock = lock(folder)?;
    if !before.complete {
        write(folder, &before)?;
    }
    let (mut hand_ins, mut texts, mut reopened) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (done, (id, last)) in attempts.iter().enumerate() {
        progress(done, attempts.len());
        let user = teams[id];
        let earlier = if last.attemptnumber > 0 && !last.has_work() {
            session.earlier_attempt(assignment.id, user.id)?
        } else {
            None
        };
        reopened.extend(earlier.is_some().then(|| id.clone()));
        let attempt = earlier.as_ref().unwrap_or(last);
        if !attempt.has_work() && attempt.status != "submitted" {
            continue;
        }
        let (name, known) = (name_of(&assignment, user), before.hand_ins.get(id));
        let mut download = Download {
            folder: known.map_or_else(|| folder_name(&name, id), |known| known.folder.clone()),
            name,
            time: attempt.timemodified,
            draft: attempt.status != "submitted",
            version: last.version(),
            ..Download::default()
        };
        fetch(session, attempt, &mut download, known, folder)?;
        texts.extend(
            attempt
                .online_text()
                .map(|text| (download.online_text(), text.to_owned())),
        );
        hand_ins.insert(id.clone(), download);
    }
    let mut manifest = Manifest {
        title: plain(&assignment.name),
        maximum: assignment.grade,
        due: date(assignment.duedate),
        complete: true,
        people: people(session, &assignment, &users, &unlisted, &hand_ins)?,
        hand_ins,
        ..before.clone()
    };

    before.complete = false;
    write(folder, &before)?;
    move_in(folder, &before, &mut manifest).map_err(unwritable)?;
    for (name, text) in texts {
        fs::write(folder.join(name), text).map_err(unwritable)?;
    }
    write(folder, &manifest)?;
    fs::remove_dir_all(folder.join(STAGING)).map_err(unwritable)?;
    let is_changed = |(id, now): &(&String, &Download)| {
        before
            .hand_ins
            .get(*id)
            .is_none_or(|known| (&known.version, &known.files) != (&now.version, &now.files))
    };
    let changed = manifest
        .hand_ins
        .iter()
        .filter(is_changed)
        .map(|(id, _)| id.clone())
        .collect();
    Ok(Pulled {
        manifest,
        changed,
        reopened,
    })
}

/// What the folder holds of this assignment. One that holds anything else is refused.
fn earlier_pull(session: &MoodleClient, module: u64, folder: &Path) -> Result<Manifest> {
    let (site, path) = (session.site.root(), folder.to_string_lossy());
    if folder.join(MANIFEST).exists() {
        let known = Manifest::read_unfinished(&folder.join(MANIFEST))?;
        if (&*known.site, known.module) != (site, module) {
            return Err(Error::call(message!(
                "pull-other-assignment",
                path = path,
                title = known.title
            )));
        }
        // Files are removed by these names.
        let is_inside = |name: &String| {
            inner_path(name).is_some_and(|inner| inner == *name && !inner.is_empty())
        };
        if !known
            .hand_ins
            .values()
            .all(|one| is_inside(&one.folder) && one.files.keys().all(is_inside))
        {
            return Err(Error::call(message!("pull-not-empty", path = path)));
        }
        return Ok(known);
    }
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    if entries.any(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        return Err(Error::call(message!("pull-not-empty", path = path)));
    }
    Ok(Manifest {
        version: VERSION,
        site: site.to_owned(),
        module,
        ..Manifest::default()
    })
}

fn lock(folder: &Path) -> Result<File> {
    let opened = fs::create_dir_all(folder.join(STAGING)).and_then(|()| File::open(folder));
    let handle = opened.map_err(|cause| Error::unwritable(folder, cause))?;
    if let Err(TryLockError::WouldBlock) = handle.try_lock() {
        return Err(Error::call(message!(
            "class-out-busy",
            path = folder.to_string_lossy()
        )));
    }
    Ok(handle)
}

fn write(folder: &Path, manifest: &Manifest) -> Result<()> {
    atomic_file::replace_with(&folder.join(MANIFEST), |out| {
        Ok(serde_json::to_writer_pretty(out, manifest)?)
    })
}

/// Puts aside, under its version, each file that the folder does not have yet.
fn fetch(
    session: &MoodleClient,
    attempt: &Attempt,
    download: &mut Download,
    known: Option<&Download>,
    folder: &Path,
) -> Result<()> {
    for file in attempt.files() {
        let name: String = format!("{}{}", file.filepath.trim_start_matches('/'), file.filename)
            .nfc()
            .collect();
        let Some(path) = inner_path(&name).filter(|path| !path.is_empty()) else {
            download.missing.push(name);
            continue;
        };
        let (version, own) = (file.version(), folder.join(&download.folder).join(&path));
        let staged = folder.join(STAGING).join(&version);
        let is_kept =
            known.is_some_and(|known| known.files.get(&path) == Some(&version)) && own.is_file();
        if !is_kept && !staged.exists() {
            let Some(content) = session.download(&file.fileurl, file.filesize)? else {
                download.missing.push(path);
                continue;
            };
            atomic_file::replace(&staged, &content)?;
        }
        download.files.insert(path, version);
    }
    Ok(())
}

/// Removes only what an earlier pull wrote, so that a file of the teacher's own stays.
fn move_in(folder: &Path, before: &Manifest, now: &mut Manifest) -> io::Result<()> {
    for (id, known) in &before.hand_ins {
        let is_gone = |path: &&String| {
            now.hand_ins
                .get(id)
                .is_none_or(|one| !one.files.contains_key(*path))
        };
        for path in known.files.keys().filter(is_gone) {
            let file = folder.join(&known.folder).join(path);
            fs::remove_file(&file).ok();
            for parent in file.ancestors().skip(1).take(path.split('/').count()) {
                fs::remove_dir(parent).ok();
            }
        }
        fs::remove_file(folder.join(known.online_text())).ok();
    }
    for Download {
        folder: own,
        files,
        missing,
        ..
    } in now.hand_ins.values_mut()
    {
        fs::create_dir_all(folder.join(&*own))?;
        files.retain(|path, version| {
            let (staged, file) = (
                folder.join(STAGING).join(&*version),
                folder.join(&*own).join(path),
            );
            // A name that this file system refuses is one student's trouble.
            let move_it = || {
                fs::create_dir_all(file.parent().unwrap_or(folder))
                    .and_then(|()| fs::rename(&staged, &file))
            };
            let is_there = if staged.exists() {
                move_it().is_ok()
            } else {
                file.is_file()
            };
            missing.extend((!is_there).then(|| path.clone()));
            is_there
        });
    }
    Ok(())
}

fn people(
    session: &MoodleClient,
    assignment: &Assignment,
    users: &[User],
    unlisted: &[u64],
    hand_ins: &BTreeMap<String, Download>,
) -> Result<Vec<Person>> {
    let (flags, grades) = (
        session.flags(assignment.id)?,
        session.grades(assignment.id, unlisted)?,
    );
    let person = |user: &User| {
        let hand_in = api::hand_in_id(assignment, user);
        let extension = flags
            .get(&user.id)
            .and_then(|flags| date(flags.extensionduedate));
        let due = if hand_ins.contains_key(&hand_in) {
            session.due_date(assignment.id, user.id)?
        } else {
            assignment.duedate
        };
        Ok(Person {
            user: user.id,
            name: plain(&user.fullname),
            email: user
                .email
                .as_ref()
                .filter(|email| email.contains('@'))
                .map(|email| email.to_lowercase()),
            hand_in,
            due: extension.max(date(due)),
            grade: grades.get(&user.id).copied().unwrap_or_default(),
        })
    };
    users.iter().map(person).collect()
}

fn date(seconds: i64) -> Option<i64> {
    (seconds > 0).then_some(seconds)
}

/// Moodle escapes names as HTML.
fn plain(name: &str) -> String {
    html_escape::decode_html_entities(name.trim())
        .nfc()
        .collect()
}

fn name_of(assignment: &Assignment, user: &User) -> String {
    match (assignment.teamsubmission, &user.groupname) {
        (0, _) => plain(&user.fullname),
        (_, Some(team)) => plain(team),
        (_, None) => "Default group".to_owned(),
    }
}

fn folder_name(name: &str, id: &str) -> String {
    let is_odd = |c: char| !c.is_alphanumeric() && !"-'".contains(c);
    let words: Vec<_> = name.split(is_odd).filter(|word| !word.is_empty()).collect();
    let short: String = words.join(" ").chars().take(50).collect();
    format!("{short} ({id})")
        .trim_start_matches(['-', ' '])
        .to_owned()
}

impl Pulled {
    pub fn is_whole(&self) -> bool {
        self.manifest
            .hand_ins
            .values()
            .all(|one| one.missing.is_empty())
    }

    /// A line each.
    pub fn summary(&self, lang: Lang) -> Vec<String> {
        let Manifest {
            title,
            people,
            hand_ins,
            due,
            ..
        } = &self.manifest;
        let hand_ins_where = |is_meant: &dyn Fn(&String, &Download) -> bool| -> Vec<_> {
            let meant = hand_ins.iter().filter(|(id, one)| is_meant(id, one));
            meant.map(|(id, one)| called(&one.name, id)).collect()
        };
        let people_where = |is_meant: &dyn Fn(&Person) -> bool| -> Vec<_> {
            people
                .iter()
                .filter(|one| is_meant(one))
                .map(|one| one.name.clone())
                .collect()
        };
        let lists = [
            ("pull-own-dates", people_where(&|one| one.due != *due)),
            ("pull-drafts", hand_ins_where(&|_, one| one.draft)),
            (
                "pull-reopened",
                hand_ins_where(&|id, _| self.reopened.contains(id)),
            ),
            (
                "pull-absent",
                people_where(&|one| !hand_ins.contains_key(&one.hand_in)),
            ),
            (
                "pull-missing",
                hand_ins_where(&|_, one| !one.missing.is_empty()),
            ),
        ];
        let mut lines = vec![say!(
            lang,
            "pull-done",
            title = title,
            count = hand_ins.len(),
            changed = self.changed.len()
        )];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        lines.extend(lists.map(|(code, names)| say!(lang, code, names = names)));
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_one_plain_folder() {
        assert_eq!(
            folder_name("L'équipe_\"B\"", "team-8"),
            "L'équipe B (team-8)"
        );
        assert_eq!(folder_name("../../x", "3"), "x (3)");
        assert_eq!(folder_name("…", "3"), "(3)");
    }
}
