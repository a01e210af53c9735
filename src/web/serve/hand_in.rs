//! Opens an archive for the student's set, and packs that set to be handed in.

use serde::Serialize;

use super::BODY_LIMIT;
use super::upload::{StudentForm, WorkFile};
use crate::author::hand_in;
use crate::grade::submission::{Submission, archive, has_archive_extension, is_claimed};
use crate::lang::files::is_code;
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::{Lang, message, say};
use crate::model::source::File;
use crate::spec::Assignment;

const LONGEST_NAME: usize = 100;

#[derive(Serialize)]
pub struct Unpacked {
    files: Vec<WorkFile>,
    problems: Vec<String>,
}

pub fn unpack(assignment: &Assignment, upload: &StudentForm, lang: Lang) -> Result<Unpacked> {
    let submission = upload.submission();
    let (files, others) = opened(assignment, &submission);
    if files
        .iter()
        .map(|(_, content)| content.len())
        .sum::<usize>()
        > BODY_LIMIT
    {
        return Err(Error::call(message!(
            "web-too-large",
            mib = BODY_LIMIT >> 20
        )));
    }
    let mut problems: Vec<_> = submission.unread().map(|why| why.say(lang)).collect();
    if !others.is_empty() {
        let names: Vec<_> = others.iter().take(5).map(|file| &file.path).collect();
        problems.push(say!(lang, "serve-other-archive", names = names));
    }
    let files = files
        .iter()
        .map(|(path, content)| WorkFile::new(path, content));
    Ok(Unpacked {
        files: files.collect(),
        problems,
    })
}

/// The files of the outermost archive that holds code, named from there, and the others. An archive
/// that lies among sources is an earlier state of them.
fn opened<'a>(assignment: &Assignment, submission: &'a Submission) -> (Files, Vec<&'a File>) {
    let all = submission.files.iter();
    let code = all
        .clone()
        .filter(|file| is_code(&file.path) || is_claimed(&file.path, assignment));
    let outermost = code.min_by_key(|file| file.nesting);
    let nesting = outermost.map_or(1, |file| file.nesting);
    let (kept, others): (Vec<_>, Vec<_>) = all.partition(|file| file.nesting == nesting);
    let mut archives: Vec<_> = kept.iter().map(|file| archive_of(file)).collect();
    archives.dedup();
    let named = |file: &File| {
        let path = match archives[..] {
            [only] => file.path[only.len()..].to_owned(),
            // Each becomes a folder, so that their files cannot replace each other.
            _ => file
                .path
                .split_once('/')
                .map_or("", |(_, rest)| rest)
                .to_owned(),
        };
        (path, file.content.clone())
    };
    (kept.into_iter().map(named).collect(), others)
}

/// The start of its path, up to the slash after the innermost archive.
fn archive_of(file: &File) -> &str {
    let mut folders = file
        .path
        .match_indices('/')
        .map(|(at, _)| &file.path[..=at]);
    let outermost = if file.nesting > 0 {
        folders.next()
    } else {
        None
    };
    let mut inner = folders.filter(|folder| has_archive_extension(folder.trim_end_matches('/')));
    let innermost = file
        .nesting
        .checked_sub(2)
        .and_then(|depth| inner.nth(depth));
    innermost.or(outermost).unwrap_or_default()
}

/// The archive's name and bytes. It holds exactly the files that were sent, or those of the one
/// archive that was.
pub fn pack(assignment: &Assignment, upload: &StudentForm) -> Result<(String, Vec<u8>)> {
    let student = upload.name.trim();
    let student = (!student.is_empty() && student.len() <= LONGEST_NAME).then_some(student);
    let name = hand_in::archive_name(assignment, student)
        .map_err(|_| Error::call(message!("serve-needs-name")))?;
    let mut files = Files::new();
    match &upload.files[..] {
        [(path, _)] if has_archive_extension(path) => {
            files = opened(assignment, &upload.submission()).0
        }
        sent => {
            for (path, content) in sent {
                let inner = archive::inner_path(path).filter(|inner| !inner.is_empty());
                let refusal = || Error::call(message!("file-climbs-out", name = path));
                files.push((inner.ok_or_else(refusal)?, content[..].into()));
            }
        }
    }
    files.sort();
    if files.is_empty() {
        return Err(Error::call(message!("serve-no-work")));
    }
    if let Some(twice) = files.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(Error::call(message!("serve-same-name", name = twice[0].0)));
    }
    let folder = assignment
        .archive
        .as_ref()
        .and_then(|archive| archive.folder.as_ref());
    if let Some(folder) = folder.map(|folder| format!("{folder}/"))
        && !files.iter().all(|(path, _)| path.starts_with(&folder))
    {
        files
            .iter_mut()
            .for_each(|(path, _)| path.insert_str(0, &folder));
    }
    let archive = hand_in::archive(&name, &files)?;
    Ok((name, archive))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cm1() -> Assignment {
        Assignment::load("cm1".as_ref()).unwrap()
    }

    fn zip<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Vec<u8> {
        let files = files
            .iter()
            .map(|(name, content)| (name.to_string(), content.as_ref().into()));
        hand_in::archive(".zip", &files.collect()).unwrap()
    }

    fn unpacked(archive: Vec<u8>) -> (Vec<String>, Vec<String>) {
        let found = unpack(&cm1(), &StudentForm::of(&[("work.zip", archive)]), Lang::En).unwrap();
        (
            found.files.into_iter().map(|file| file.path).collect(),
            found.problems,
        )
    }

    #[test]
    fn the_archive_holds_every_file_byte_for_byte_whether_or_not_it_is_graded() {
        let sent: [(_, &[u8]); 3] = [
            ("deep/er/notes.txt", b"\xe9\r\n"),
            ("exo1.c", b""),
            ("main.c", b"int main;"),
        ];
        let (name, archive) = pack(&cm1(), &StudentForm::of(&sent)).unwrap();
        let received = StudentForm::of(&[(&*name, archive)]).submission().files;
        let received: Vec<_> = received
            .iter()
            .map(|file| (file.path.clone(), &*file.content))
            .collect();
        assert_eq!(
            received,
            sent.map(|(path, content)| (format!("Zoé_CM1.tar.gz/CM1/{path}"), content))
        );
    }

    #[test]
    fn a_set_that_no_archive_can_hold_is_refused() {
        for names in [["../exo1.c", "a.c"], ["exo1.c", "./exo1.c"], ["/", "a.c"]] {
            assert!(
                pack(&cm1(), &StudentForm::of(&names.map(|name| (name, "x")))).is_err(),
                "{names:?}"
            );
        }
    }

    #[test]
    fn the_outermost_code_is_taken_and_the_rest_is_named() {
        let old = zip(&[("exo1.c", "old")]);
        let (files, problems) = unpacked(zip(&[("tp/exo1.c", &b"new"[..]), ("tp/old.zip", &old)]));
        assert_eq!(files, ["tp/exo1.c"]);
        assert!(
            problems[0].contains("work.zip/tp/old.zip/exo1.c"),
            "{problems:?}"
        );
        assert_eq!(
            unpacked(zip(&[("tp/inner.zip", &old)])),
            (vec!["exo1.c".into()], vec![])
        );
        assert_eq!(
            unpacked(zip(&[("a.zip", &old), ("b.zip", &old)])).0,
            ["a.zip/exo1.c", "b.zip/exo1.c"]
        );
    }
}
