//! What lies beside the sources and is never one of them.

use crate::lang::files::junk;
use crate::model::source::{extension_of, name_of};

/// Programs, backups, media, and documents that are zip archives inside. Each language adds its own.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "exe", "so", "dll", "bak", "orig", "swp", "old", "save", "tmp", "pdf", "doc", "docx", "odt", "ods", "odp", "xlsx",
    "pptx", "pages", "png", "jpg", "jpeg", "gif", "mp4",
];

/// In lower case. Any hidden folder is junk too.
pub fn folders() -> impl Iterator<Item = &'static str> {
    junk()
        .flat_map(|junk| junk.folders)
        .copied()
        .chain(["__macosx"])
}

pub fn names() -> impl Iterator<Item = &'static str> {
    junk().flat_map(|junk| junk.names).copied()
}

pub fn extensions() -> impl Iterator<Item = &'static str> {
    junk()
        .flat_map(|junk| junk.extensions)
        .chain(EXTENSIONS)
        .copied()
}

pub fn is_junk_folder(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with('.') || folders().any(|folder| folder == name)
}

pub fn is_junk(path: &str) -> bool {
    let name = name_of(path);
    path.rsplit('/').skip(1).any(is_junk_folder)
        || name.starts_with(['.', '#', '~'])
        || name.ends_with('~')
        || names().any(|junk| junk == name)
        || has_junk_extension(name)
}

pub fn has_junk_extension(path: &str) -> bool {
    let extension = extension_of(path);
    extensions().any(|junk| junk == extension)
}

pub fn is_executable(head: &[u8]) -> bool {
    head.starts_with(b"\x7fELF") || head.starts_with(b"\xcf\xfa\xed\xfe")
}
