//! Where a spec and its files live: inside the binary, or on disk.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

use super::{FILE_NAME, tree};
use crate::model::error::{Error, Result};
use crate::model::messages::{Message, message};
use crate::text::decode;

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/specs");
const MAX_FILE_SIZE: u64 = 16 << 20;
const MAX_LISTED: usize = 100_000;

#[derive(Clone, Debug)]
pub enum SpecFolder {
    Bundled(String),
    /// The path of the spec itself.
    Disk(PathBuf),
}

pub fn bundled_names() -> Vec<String> {
    BUNDLED
        .dirs()
        .map(|folder| folder.path().to_string_lossy().into_owned())
        .collect()
}

impl SpecFolder {
    /// A bundled name wins over a folder of that name, which is likelier to be the student's work.
    pub fn find(name: &Path) -> Result<Self> {
        let names = bundled_names();
        if let Some(name) = names
            .iter()
            .find(|known| name.as_os_str() == known.as_str())
        {
            return Ok(Self::Bundled(name.clone()));
        }
        let spec = if name.is_dir() {
            name.join(FILE_NAME)
        } else {
            name.to_owned()
        };
        // A source file here means that the assignment's name was left out.
        let is_yaml = spec.extension().is_some_and(|extension| {
            ["yaml", "yml"]
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
        });
        if is_yaml && spec.is_file() {
            return Ok(Self::Disk(spec));
        }
        Err(Error::call(message!(
            "unknown-assignment",
            name = name.to_string_lossy(),
            bundled = names
        )))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Bundled(name) => name.clone(),
            Self::Disk(spec) => {
                let spec = spec.canonicalize().unwrap_or_else(|_| spec.clone());
                let named = if spec.ends_with(FILE_NAME) {
                    spec.parent()
                } else {
                    Some(spec.as_path())
                };
                named
                    .and_then(Path::file_stem)
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned()
            }
        }
    }

    pub fn spec_label(&self) -> String {
        match self {
            Self::Bundled(name) => format!("{name}/{FILE_NAME}"),
            Self::Disk(spec) => spec.to_string_lossy().into_owned(),
        }
    }

    pub fn spec_text(&self) -> Result<String> {
        let bytes = match self {
            Self::Bundled(_) => self.read(FILE_NAME),
            Self::Disk(spec) => read_bounded(spec),
        };
        let fault = |cause| Error::spec(self.spec_label(), cause);
        let bytes =
            bytes.map_err(|cause| fault(message!("system-error", cause = cause.to_string())))?;
        decode::text(&bytes).ok_or_else(|| fault(message!("not-utf8")))
    }

    /// The path on disk of something that the spec names.
    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        match self {
            Self::Bundled(_) => None,
            Self::Disk(spec) => Some(Path::new(".").join(spec).parent()?.join(name)),
        }
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        match self {
            Self::Bundled(folder) => Ok(BUNDLED
                .get_file(Path::new(folder).join(name))
                .ok_or(io::ErrorKind::NotFound)?
                .contents()
                .to_vec()),
            Self::Disk(_) if name.ends_with(tree::OUTLINE) => {
                tree::outline(self, name.trim_end_matches(tree::OUTLINE))
            }
            Self::Disk(_) => read_bounded(&self.path_of(name).ok_or(io::ErrorKind::NotFound)?),
        }
    }

    /// The files that a pattern names, sorted.
    pub fn matching(&self, pattern: &str) -> Result<Vec<String>, Message> {
        let pattern = pattern.trim_start_matches("./");
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        let glob = glob
            .map_err(|_| message!("spec-bad-pattern", value = pattern))?
            .compile_matcher();
        let fixed_part = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
        let mut names = self.list(fixed_part.rsplit_once('/').map_or("", |(folder, _)| folder));
        names.retain(|name| {
            glob.is_match(name)
                && !name
                    .rsplit('/')
                    .next()
                    .is_some_and(|file| file.starts_with('.'))
        });
        Ok(names)
    }

    /// The files under one of its folders, sorted, each named from the spec's folder.
    pub fn list(&self, under: &str) -> Vec<String> {
        let mut names = Vec::new();
        if let Self::Bundled(folder) = self {
            let mut folders: Vec<_> = BUNDLED
                .get_dir(Path::new(folder).join(under))
                .into_iter()
                .collect();
            while let Some(next) = folders.pop() {
                folders.extend(next.dirs());
                names.extend(
                    next.files()
                        .flat_map(|file| file.path().strip_prefix(folder))
                        .map(Path::to_owned),
                );
            }
        } else if let Some(root) = self.path_of(under) {
            let entries = WalkDir::new(&root)
                .follow_links(true)
                .into_iter()
                .take(MAX_LISTED)
                .flatten();
            let files = entries.filter(|entry| entry.file_type().is_file());
            names.extend(files.filter_map(|file| {
                Some(Path::new(under).join(file.path().strip_prefix(&root).ok()?))
            }));
        }
        names.sort();
        names
            .iter()
            .map(|name| name.to_string_lossy().into_owned())
            .collect()
    }
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    match fs::metadata(path)? {
        file if !file.is_file() => Err(io::ErrorKind::IsADirectory.into()),
        file if file.len() > MAX_FILE_SIZE => Err(io::Error::other("over 16 MiB")),
        _ => fs::read(path),
    }
}
