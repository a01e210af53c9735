//! Which of a suite's data files students may have. Tests name such a file, or find it by a pattern.

use std::collections::HashSet;

use super::hiding::{Sharing, SuiteFile, VisibleCopy, whole};
use super::mentions;
use crate::model::source::{folder_of, name_of};

/// The functions that list a folder.
#[rustfmt::skip]
const LISTING: &[&str] = &[
    "glob", "iglob", "rglob", "listdir", "scandir", "iterdir", "walk", "read_dir", "opendir", "listFiles",
    "directory_iterator", "recursive_directory_iterator", "newDirectoryStream",
];

/// What the code of some tests says about files.
pub struct Mentions<'a> {
    /// The strings that hold a file's whole name.
    exact: Vec<&'a str>,
    others: Vec<&'a str>,
    lists_folders: bool,
}

impl<'a> Mentions<'a> {
    pub fn new(
        words: &HashSet<&str>,
        strings: impl Iterator<Item = &'a str>,
        files: &[SuiteFile],
    ) -> Self {
        let names: HashSet<_> = files.iter().map(|file| name_of(&file.path)).collect();
        let (exact, others) = strings.partition(|text| names.contains(name_of(text)));
        Self {
            exact,
            others,
            lists_folders: LISTING.iter().any(|word| words.contains(word)),
        }
    }

    /// Two folders may each have a file of one name, so a folder that is written must be its own.
    fn names(&self, path: &str) -> bool {
        let is_it = |text: &&str| {
            let folder = name_of(folder_of(text).trim_end_matches('/'));
            let is_plain = folder.starts_with(char::is_alphanumeric) && !folder.contains('}');
            name_of(text) == name_of(path) && (!is_plain || folders(path).any(|own| own == folder))
        };
        self.exact.iter().any(is_it)
    }

    fn names_folder(&self, folder: &str) -> bool {
        let is_it = |text: &&str| text.split('/').any(|part| part == folder);
        self.others.iter().any(is_it)
    }

    fn names_stem(&self, path: &str) -> bool {
        let name = name_of(path);
        let stem = name.split('.').next().unwrap_or(name);
        self.others.iter().any(|text| name_of(text) == stem)
    }

    fn may_find(&self, path: &str) -> bool {
        let name = name_of(path);
        let start = name.split(|c: char| !c.is_alphabetic()).next();
        let start = start.filter(|start| start.len() > 1).unwrap_or(name);
        let extension = name.rfind('.').map(|at| &name[at..]);
        let is_like = |text: &&str| {
            name_of(text).starts_with(start)
                || extension.is_some_and(|extension| text.ends_with(extension))
                || mentions(text, name)
        };
        self.lists_folders
            || self.others.iter().any(is_like)
            || folders(path).any(|folder| self.names_folder(folder))
            // A plugin finds these by the name of their test.
            || path.contains("snap")
    }
}

/// From the innermost.
fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit('/').skip(1)
}

/// The most exact sign that tells the two kinds of tests apart decides. `None` keeps the file from students.
pub fn copy(
    file: &SuiteFile,
    visible: &Mentions,
    hidden: &Mentions,
    secret_names: &HashSet<&str>,
) -> Option<VisibleCopy> {
    let path = &file.path;
    let doubtful = || VisibleCopy {
        doubt: Some(0),
        ..whole(file)
    };
    // A backup, a log or a snapshot of the hidden tests.
    let text = String::from_utf8_lossy(&file.content);
    if secret_names.iter().any(|name| mentions(&text, name)) {
        return (visible.names(path) || visible.may_find(path)).then(doubtful);
    }
    let ask = |sign: &dyn Fn(&Mentions) -> bool| (sign(visible), sign(hidden));
    let mut signs = vec![ask(&|tests| tests.names(path))];
    if file.sharing != Sharing::VisibleOnly {
        signs.push(ask(&|tests| tests.names_stem(path)));
        signs.extend(folders(path).map(|own| ask(&|tests| tests.names_folder(own))));
        signs.push(ask(&|tests| tests.may_find(path)));
    }
    let first = signs
        .into_iter()
        .enumerate()
        .find(|(_, sign)| *sign != (false, false));
    match first {
        Some((_, (false, true))) => None,
        Some((2.., (true, true))) => Some(doubtful()),
        _ => Some(whole(file)),
    }
}
