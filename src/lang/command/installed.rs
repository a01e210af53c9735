//! Tells when the software that a spec's own commands may use has changed, so that their results can
//! be cached. Which part of it they use is unknown, so it is all looked at, by dates alone.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Installing a package changes the date of a folder this far down, as `lib/python3.11/site-packages`.
const PACKAGE_DEPTH: usize = 2;
/// These change with every package, wherever its files go.
const PACKAGE_LISTS: &[&str] = &[
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/var/lib/pacman/local",
];
/// Past this, looking would cost more than the cache saves.
const MAX_ENTRIES: usize = 100_000;

/// Packages come and go in the `installed` folders; any file of the `edited` ones may be rewritten.
pub fn fingerprint(installed: &[PathBuf], edited: &[PathBuf]) -> Option<String> {
    let lists = PACKAGE_LISTS.iter().map(|path| (Path::new(path), 0));
    let shallow = installed.iter().map(|path| (&**path, PACKAGE_DEPTH));
    let whole = edited.iter().map(|path| (&**path, usize::MAX));
    let (mut hasher, mut count) = (blake3::Hasher::new(), 0);
    for (root, depth) in lists.chain(shallow).chain(whole) {
        let is_whole = depth == usize::MAX;
        let walk = WalkDir::new(root).max_depth(depth).follow_links(is_whole);
        for entry in walk.sort_by_file_name().into_iter().flatten() {
            count += 1;
            if count > MAX_ENTRIES {
                return None;
            }
            if is_whole || entry.depth() == 0 || entry.file_type().is_dir() {
                let file = entry.path().metadata().ok();
                let state = file.map(|file| (file.len(), file.ctime(), file.ctime_nsec()));
                hasher.update(format!("{:?}", (entry.path(), state)).as_bytes());
            }
        }
    }
    Some(hasher.finalize().to_string())
}
