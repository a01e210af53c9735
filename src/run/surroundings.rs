//! What a run finds around it: its variables, its user, and a `/tmp` of its own. The preloaded library
//! stands in for those that the sandbox closes (`run/preload/paths.c`, `users.c`).

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::sandbox::{Folder, Sandbox};
use crate::model::launch::{Program, SYSTEM_PATH, Setup};

const LIBRARY: &str = "preload.so";
/// Commands that beginners call for their effect on a Windows console.
const SILENT_COMMANDS: &[&str] = &[
    "pause", "cls", "clear", "color", "chcp", "title", "PAUSE", "CLS",
];
/// Those that the library replaces.
const SHARED_FOLDERS: &[&str] = &["/tmp", "/var/tmp", "/dev/shm"];

/// Holds what all runs share: the preloaded library, the silent commands and the lists of accounts.
pub struct Surroundings(Folder);

impl Surroundings {
    pub fn new(sandbox: &Sandbox) -> io::Result<Self> {
        let folder = sandbox.folder()?;
        let library = include_bytes!(concat!(env!("OUT_DIR"), "/preload.so"));
        folder.write(LIBRARY, library)?;
        for command in SILENT_COMMANDS {
            folder.write_executable(command, b"#!/bin/sh\n")?;
        }
        // For programs that read them as text, so they are the same on every machine.
        let users =
            "root:x:0:0:root:/root:/bin/sh\nstudent:x:1000:1000:student:/home/student:/bin/sh\n";
        folder.write("passwd", users.as_bytes())?;
        folder.write("group", b"root:x:0:\nstudent:x:1000:\n")?;
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The spec's variables come last, and so replace ours.
    pub fn environment(
        &self,
        program: &Program,
        setup: &Setup,
        folder: &Folder,
    ) -> Vec<(OsString, OsString)> {
        let fixed = [
            ("USER", "student"),
            ("LOGNAME", "student"),
            ("LANG", "C.UTF-8"),
            ("TZ", "UTC"),
            ("TERM", "xterm"),
            // Each further arena would reserve 64 MiB of the address-space limit.
            ("MALLOC_ARENA_MAX", "1"),
        ];
        let mut path = self.path().as_os_str().to_owned();
        path.push(format!(":{SYSTEM_PATH}"));
        let mut env = IndexMap::<_, OsString>::from([
            ("HOME", folder.path().into()),
            ("TMPDIR", folder.temporary().into()),
            ("PATH", path),
        ]);
        env.extend(fixed.map(|(name, value)| (name, value.into())));
        let chosen = program.env.iter().chain(&setup.env);
        env.extend(chosen.map(|(name, value)| (&**name, value.into())));
        // A runtime still needs its own folders.
        for (name, ours) in program
            .env
            .iter()
            .filter(|(name, _)| name.ends_with("PATH"))
        {
            if let Some((_, theirs)) = setup.env.iter().find(|(other, _)| other == name) {
                env.insert(name, format!("{ours}:{theirs}").into());
            }
        }
        env.insert("LD_PRELOAD", self.path().join(LIBRARY).into());
        let pairs = env.into_iter();
        pairs.map(|(name, value)| (name.into(), value)).collect()
    }

    /// As `paths` in `run/preload/page.h`.
    pub fn paths(&self, program: &Program, folder: &Folder) -> Vec<u8> {
        let scratch = self.path().parent().unwrap_or(self.path());
        let reachable = program.readable.iter().chain([&program.path]);
        let reachable = reachable.map(PathBuf::as_path).chain([scratch]);
        let kept: BTreeSet<_> = reachable.filter_map(shared_entry).collect();
        let (temporary, library) = (folder.temporary(), self.path().join(LIBRARY));
        let paths = [scratch, folder.path(), &temporary, &library];
        let paths = paths.into_iter().chain(kept.iter().map(PathBuf::as_path));
        paths
            .flat_map(|path| path.as_os_str().as_bytes().iter().chain(&[0]))
            .copied()
            .collect()
    }
}

/// The entry of the real `/tmp`, or of its like, that a path lies in.
fn shared_entry(path: &Path) -> Option<PathBuf> {
    SHARED_FOLDERS.iter().find_map(|shared| {
        let entry = path.strip_prefix(shared).ok()?.iter().take(1);
        Some([shared.as_ref()].into_iter().chain(entry).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_name_under_a_shared_folder_is_kept() {
        let entry = |path| shared_entry(Path::new(path));
        assert_eq!(entry("/tmp/a/b/c"), Some("/tmp/a".into()));
        assert_eq!(entry("/var/tmp/a"), Some("/var/tmp/a".into()));
        assert_eq!(entry("/tmp"), Some("/tmp".into()));
        assert_eq!(entry("/tmpfs/a"), None);
    }
}
