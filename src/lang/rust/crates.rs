//! Builds each crate that a spec allows once, into a cache that students' code can only read.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use semver::{Op, Version};
use serde::{Deserialize, Serialize};

use super::manifest::Dependency;
use crate::lang::diagnostics;
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::run::sandbox::Sandbox;

pub struct CrateCache {
    pub folder: PathBuf,
    pub rustc: PathBuf,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Library {
    /// Its code, and its metadata where cargo keeps that apart.
    pub files: Vec<PathBuf>,
    /// Where it and the crates that it needs are: one folder for all, or from cargo 1.100 one each.
    pub folders: BTreeSet<PathBuf>,
    pub version: Version,
}

/// The releases that are compatible with one another: `0.8` or `1`.
#[derive(Clone, Copy, Debug)]
pub struct Series(u64, u64);

impl Series {
    pub fn of(version: &Version) -> Self {
        Self(version.major, version.minor)
    }

    /// The series that a dependency is tied to, unless it leaves the choice open.
    pub fn asked_by(dependency: &Dependency) -> Option<Self> {
        let asked = || match &dependency.requirement.comparators[..] {
            [only] if matches!(only.op, Op::Caret | Op::Tilde | Op::Exact | Op::Wildcard) => Some(
                Self(only.major, only.minor.or((only.major > 0).then_some(0))?),
            ),
            _ => None,
        };
        dependency.locked.as_ref().map(Self::of).or_else(asked)
    }

    pub fn previous(self) -> Option<Self> {
        match self {
            Self(0, minor) => minor.checked_sub(1).map(|minor| Self(0, minor)),
            Self(major, _) => (major > 1).then(|| Self(major - 1, 0)),
        }
    }

    pub fn requirement(self) -> String {
        if self.0 == 0 {
            format!("0.{}", self.1)
        } else {
            self.0.to_string()
        }
    }
}

impl CrateCache {
    /// A crate from the registry, or `Err` with cargo's words if no such version or feature exists.
    pub fn registry(
        &self,
        sandbox: &Sandbox,
        name: &str,
        requirement: &str,
        features: &[String],
    ) -> Result<Result<Library, String>> {
        let dependency = toml::toml! { version = requirement features = (features.to_vec()) };
        let dependencies = toml::Table::from_iter([(name.to_owned(), dependency.into())]);
        let manifest = toml::toml! {
            dependencies = dependencies
            [package]
            name = "bareme-crates"
            version = "0.0.0"
            edition = "2021"
            [lib]
            path = "lib.rs"
            [workspace]
        };
        self.cached(name, &manifest.to_string(), |folder| {
            fs::write(folder.join("Cargo.toml"), manifest.to_string())?;
            fs::write(folder.join("lib.rs"), "")?;
            // Offline first: that is quicker, and enough on a machine that has built it before.
            let output = match self.cargo(sandbox, folder, &["--offline"])? {
                output if output.status.success() => output,
                _ => {
                    fs::remove_file(folder.join("Cargo.lock")).ok();
                    self.cargo(sandbox, folder, &[])?
                }
            };
            let complaint = String::from_utf8_lossy(&output.stderr);
            let cause = complaint
                .lines()
                .skip_while(|line| !line.starts_with("error"))
                .take(3)
                .collect::<Vec<_>>()
                .join(" ");
            match artifact(&String::from_utf8_lossy(&output.stdout), name) {
                Some(library) if output.status.success() => Ok(Ok(library)),
                _ if cause.contains("failed to select a version")
                    && !complaint.contains("offline") =>
                {
                    Ok(Err(complaint
                        .lines()
                        .find(|line| line.starts_with("error"))
                        .unwrap_or_default()
                        .to_owned()))
                }
                _ => Err(Error::grader(message!(
                    "crate-unavailable",
                    name = name,
                    cause = cause
                ))),
            }
        })
    }

    /// The teacher's own single-file crate.
    pub fn stand_in(&self, sandbox: &Sandbox, name: &str, source: &str) -> Result<Library> {
        let crate_name = name.replace('-', "_");
        let built = self.cached(name, source, |folder| {
            let root = format!("{crate_name}.rs");
            fs::write(folder.join(&root), source)?;
            let flags = [
                "--crate-type=lib",
                "--edition=2021",
                "--out-dir=out",
                "-Awarnings",
                &root,
            ];
            let output = sandbox
                .trusted(&self.rustc)
                .args(flags)
                .current_dir(folder)
                .output()?;
            let library = Library {
                files: vec![folder.join(format!("out/lib{crate_name}.rlib"))],
                folders: [folder.join("out")].into(),
                version: Version::new(0, 0, 0),
            };
            Ok(if output.status.success() {
                Ok(library)
            } else {
                Err(String::from_utf8_lossy(&output.stderr).into_owned())
            })
        })?;
        built.map_err(|cause| {
            Error::spec(
                name,
                message!(
                    "spec-bad-stand-in",
                    cause = diagnostics::first_error(&cause)
                ),
            )
        })
    }

    fn cached(
        &self,
        name: &str,
        recipe: &str,
        build: impl FnOnce(&Path) -> Result<Result<Library, String>>,
    ) -> Result<Result<Library, String>> {
        let folder = self.folder.join(format!(
            "{name}-{:.16}",
            blake3::hash(recipe.as_bytes()).to_hex()
        ));
        let record = folder.join("library.json");
        let recorded = || {
            serde_json::from_slice(&fs::read(&record).ok()?)
                .ok()
                .filter(|library: &Library| library.files.iter().all(|file| file.is_file()))
        };
        if let Some(library) = recorded() {
            return Ok(Ok(library));
        }
        let unwritable = |cause| Error::unwritable(&folder, cause);
        fs::create_dir_all(&folder).map_err(unwritable)?;
        // Other threads and other graders wait here, then find the work done.
        let lock = File::create(folder.join("lock")).map_err(unwritable)?;
        lock.lock()?;
        let built = recorded().map_or_else(|| build(&folder), |library| Ok(Ok(library)))?;
        if let Ok(library) = &built {
            fs::write(
                &record,
                serde_json::to_vec(library).map_err(std::io::Error::other)?,
            )
            .map_err(unwritable)?;
        }
        Ok(built)
    }

    fn cargo(
        &self,
        sandbox: &Sandbox,
        folder: &Path,
        extra: &[&str],
    ) -> Result<std::process::Output> {
        let beside = Some(self.rustc.with_file_name("cargo")).filter(|path| path.is_file());
        let mut command = sandbox.trusted(&beside.unwrap_or("cargo".into()));
        command
            .args([
                "build",
                "--release",
                "--message-format=json",
                "--color=never",
                "--target-dir=target",
            ])
            .args(extra);
        for setting in [
            "RUSTFLAGS",
            "CARGO_ENCODED_RUSTFLAGS",
            "CARGO_BUILD_TARGET",
            "RUSTC_WRAPPER",
            "CARGO_MAKEFLAGS",
        ] {
            command.env_remove(setting);
        }
        let output = command
            .env("RUSTC", &self.rustc)
            // Not the folder that the user's own builds may share.
            .env("CARGO_BUILD_BUILD_DIR", folder.join("target"))
            // Prefers versions that this rustc can build. Unlike a key of the manifest, this
            // is no error before cargo 1.84.
            .env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback")
            .current_dir(folder)
            .output();
        output.map_err(|_| Error::grader(message!("no-command", name = "cargo")))
    }
}

/// One of cargo's messages, about something that it has built.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    filenames: Vec<PathBuf>,
}

impl Artifact {
    /// The name and version in `source#name@version`, or before cargo 1.77 in `name version (source)`.
    fn package(&self) -> Option<(&str, Version)> {
        let (name, version) = match self.package_id.split_once(" (") {
            Some((package, _)) => package.split_once(' ')?,
            None => self.package_id.rsplit_once('#')?.1.split_once('@')?,
        };
        Some((name, version.parse().ok()?))
    }

    fn library_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.filenames.iter().filter(|file| {
            let extension = file.extension().and_then(|extension| extension.to_str());
            matches!(extension, Some("rlib" | "rmeta" | "so"))
        })
    }
}

/// The library of that name among cargo's messages. The last, since a crate may need an older self.
fn artifact(messages: &str, name: &str) -> Option<Library> {
    let libraries: Vec<Artifact> = messages
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .filter(|artifact: &Artifact| artifact.library_files().next().is_some())
        .collect();
    let folders = libraries
        .iter()
        .flat_map(Artifact::library_files)
        .filter_map(|file| Some(file.parent()?.to_owned()))
        .collect();
    let (wanted, version) = libraries.iter().rev().find_map(|library| {
        let (package, version) = library.package()?;
        (package == name).then_some((library, version))
    })?;
    Some(Library {
        files: wanted.library_files().cloned().collect(),
        folders,
        version,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_is_found_under_each_form_of_package_id() {
        for id in ["registry+index#dice@0.8.5", "dice 0.8.5 (registry+index)"] {
            let messages = [
                serde_json::json!({"package_id": "index#core@1.0.0", "filenames": ["/a/libcore.rlib"]}),
                serde_json::json!({"package_id": id, "filenames": ["/b/build-script"]}),
                serde_json::json!({"package_id": id, "filenames": ["/c/libdice.rlib", "/c/libdice.rmeta"]}),
                serde_json::json!({"reason": "build-finished"}),
            ];
            let library =
                artifact(&messages.map(|line| format!("{line}\n")).concat(), "dice").unwrap();
            assert_eq!(library.version, Version::new(0, 8, 5));
            assert_eq!(library.files.len(), 2);
            assert_eq!(library.folders, ["/a", "/c"].map(PathBuf::from).into());
        }
    }
}
