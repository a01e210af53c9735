//! What lies beside the sources and is never one of them.

use crate::model::source::{extension_of, name_of};

const FOLDERS: &[&str] = &[
    "target",
    "__macosx",
    "node_modules",
    "__pycache__",
    "cmakefiles",
    "venv",
];
/// Built files, backups, media, and documents that are zip archives inside.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "o", "obj", "exe", "so", "a", "dll", "pdb", "ilk", "gch", "rlib", "pyc", "class", "jar", "bak", "orig", "swp",
    "old", "save", "tmp", "pdf", "doc", "docx", "odt", "ods", "odp", "xlsx", "pptx", "pages", "png", "jpg", "jpeg",
    "gif", "mp4",
];

pub fn is_junk_folder(name: &str) -> bool {
    name.starts_with('.') || FOLDERS.contains(&&*name.to_lowercase())
}

pub fn is_junk(path: &str) -> bool {
    let name = name_of(path);
    path.rsplit('/').skip(1).any(is_junk_folder)
        || name.starts_with(['.', '#', '~'])
        || name.ends_with('~')
        || name == "tempCodeRunnerFile.c"
        || has_junk_extension(name)
}

pub fn has_junk_extension(path: &str) -> bool {
    EXTENSIONS.contains(&&*extension_of(path))
}

pub fn is_executable(head: &[u8]) -> bool {
    head.starts_with(b"\x7fELF") || head.starts_with(b"\xcf\xfa\xed\xfe")
}
