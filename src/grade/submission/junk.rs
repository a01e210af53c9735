//! What lies beside the sources and is never one of them.

use crate::lang::files::junk;
use crate::model::source::{extension_of, name_of};

/// Programs, backups, media, and documents that are zip archives inside. Each language adds its own.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "exe", "so", "dll", "bak", "orig", "swp", "old", "save", "tmp", "pdf", "doc", "docx", "odt", "ods", "odp", "xlsx",
    "pptx", "pages", "png", "jpg", "jpeg", "gif", "mp4",
];

pub fn is_junk_folder(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with('.') || name == "__macosx" || junk().any(|junk| junk.folders.contains(&&*name))
}

pub fn is_junk(path: &str) -> bool {
    let name = name_of(path);
    path.rsplit('/').skip(1).any(is_junk_folder)
        || name.starts_with(['.', '#', '~'])
        || name.ends_with('~')
        || junk().any(|junk| junk.names.contains(&name))
        || has_junk_extension(name)
}

pub fn has_junk_extension(path: &str) -> bool {
    let extension = &*extension_of(path);
    EXTENSIONS.contains(&extension) || junk().any(|junk| junk.extensions.contains(&extension))
}

pub fn is_executable(head: &[u8]) -> bool {
    head.starts_with(b"\x7fELF") || head.starts_with(b"\xcf\xfa\xed\xfe")
}
