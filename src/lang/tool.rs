//! Runs a compiler, or any other tool that reads a student's files, inside the sandbox.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Recipe;
use crate::model::error::{Error, Result};
use crate::model::launch::{Files, Program, SYSTEM_PATH};
use crate::model::messages::message;
use crate::model::outcome::{Fact, Finding};
use crate::model::source::name_of;
use crate::run::sandbox::{Command, Exit, Folder, MIB, ResourceLimits, Sandbox};

/// For one call, unless the spec gives its builds another.
pub const DEFAULT_TIME: Duration = Duration::from_secs(20);
const MEMORY_MIB: u64 = 1024;
/// A compiler runs none of the student's code, and is usually done before it would be counted.
const COMPILER_CENSUS: Duration = Duration::from_millis(200);
/// Where a build leaves its products. No student's file has this name, since hidden files are junk.
pub const PRODUCTS: &str = ".bareme";

#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    pub readable: Vec<PathBuf>,
    /// Where the programs that it calls are looked for, before the system's folders.
    pub search_folders: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    /// It reserves far more address space than it uses.
    pub reserves_memory: bool,
    pub census_period: Duration,
    /// The processor time of one call.
    pub time: Duration,
}

/// How a tool ended, and what it printed.
pub struct ToolOutput {
    pub exit: Exit,
    pub text: String,
    /// The processor time that it was allowed.
    pub time: Duration,
}

impl Tool {
    pub fn new(path: PathBuf) -> Self {
        Self {
            readable: installation_of(&path),
            search_folders: Vec::from_iter(path.parent().map(Path::to_owned)),
            path,
            env: Vec::new(),
            reserves_memory: false,
            census_period: COMPILER_CENSUS,
            time: DEFAULT_TIME,
        }
    }

    /// With the time that the spec gives a build.
    pub fn timed_for(&self, recipe: &Recipe) -> Self {
        Self {
            time: recipe.build_time,
            ..self.clone()
        }
    }

    pub fn run(
        &self,
        sandbox: &Sandbox,
        folder: &Folder,
        args: &[impl AsRef<OsStr>],
    ) -> Result<ToolOutput> {
        let (exit, text) = sandbox.capture(&self.command(folder, args))?;
        Ok(ToolOutput {
            exit,
            text,
            time: self.time,
        })
    }

    pub fn command<'a>(&'a self, folder: &'a Folder, args: &[impl AsRef<OsStr>]) -> Command<'a> {
        let mut search_path = OsString::new();
        for folder in &self.search_folders {
            search_path.extend([folder.as_os_str(), ":".as_ref()]);
        }
        search_path.push(SYSTEM_PATH);
        let fixed = [
            ("LC_ALL", "C"),
            ("TMPDIR", "."),
            ("HOME", "."),
            ("CCACHE_DISABLE", "1"),
            ("SOURCE_DATE_EPOCH", "1700000000"),
        ];
        let settings = fixed
            .into_iter()
            .filter(|(name, _)| self.env.iter().all(|(own, _)| own != name))
            .chain(self.env.iter().map(|(name, value)| (&**name, &**value)));
        Command {
            program: &self.path,
            args: [self.path.as_os_str()]
                .into_iter()
                .chain(args.iter().map(AsRef::as_ref))
                .map(OsString::from)
                .collect(),
            env: settings
                .map(|(name, value)| (name.into(), value.into()))
                .chain([("PATH".into(), search_path)])
                .collect(),
            folder: folder.path(),
            readable: &self.readable,
            limits: ResourceLimits {
                cpu: self.time,
                memory: MEMORY_MIB * MIB,
                bound_address_space: !self.reserves_memory,
                tasks: 512,
                file_size: 128 * MIB,
                disk: 512 * MIB,
                open_files: 1024,
                census_period: self.census_period,
            },
        }
    }

    /// Two compilers may print the same version, so this adds where the file is and when it changed.
    pub fn identity(&self, version: &str) -> String {
        let path = self.path.canonicalize().unwrap_or_default();
        let file = path
            .metadata()
            .ok()
            .map(|file| (file.len(), file.modified().ok()));
        format!("{:?}", (version, &self.path, path, file))
    }

    /// What a trusted call, which reads nothing of the student's, prints.
    pub fn ask(path: &Path, args: &[&str]) -> Option<String> {
        // Not from the current folder, where a `rust-toolchain` file could name any program.
        let answer = std::process::Command::new(path)
            .args(args)
            .env("LC_ALL", "C")
            .current_dir("/")
            .output()
            .ok()?;
        answer
            .status
            .success()
            .then(|| String::from_utf8_lossy(&answer.stdout).trim().to_owned())
    }
}

impl ToolOutput {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0)
    }

    /// What it printed, if it succeeded.
    pub fn into_result(self) -> Result<String, Self> {
        if self.succeeded() {
            Ok(self.text)
        } else {
            Err(self)
        }
    }

    /// The finding for a build that was stopped, rather than refused.
    pub fn overrun(&self) -> Option<Finding> {
        // A limit that one of its own children met reaches us only in the compiler's words. Those
        // about a source, which may quote anything, come after its name and a line, or are indented.
        let is_sign = |line: &str| {
            let signs = ["out of memory", "memory exhausted", "limit exceeded signal"];
            let is_about_source =
                line.starts_with(' ') || super::diagnostics::place(line).is_some();
            !is_about_source && signs.iter().any(|sign| line.contains(sign))
        };
        let child_overran = !self.succeeded() && self.text.lines().any(is_sign);
        let limit = Fact::BuildLimit {
            seconds: self.time.as_secs_f64().ceil() as u64,
            mib: MEMORY_MIB,
        };
        (matches!(self.exit, Exit::Exceeded(_)) || child_overran).then(|| limit.into())
    }

    /// For a call that no student's code can have spoilt.
    pub fn or_grader_fault(self, tool: &Tool) -> Result<()> {
        let cause = self.text.lines().take(5).collect::<Vec<_>>().join("\n");
        let name = tool.path.file_name().unwrap_or_default().to_string_lossy();
        if self.succeeded() {
            Ok(())
        } else {
            Err(Error::grader(message!(
                "compiler-broken",
                compiler = name,
                cause = cause
            )))
        }
    }
}

/// What a program installed outside the system's folders needs to read: not its whole prefix,
/// which may be a home folder.
pub fn installation_of(program: &Path) -> Vec<PathBuf> {
    let mut readable = vec![program.to_owned()];
    for path in [Some(program.to_owned()), program.canonicalize().ok()]
        .into_iter()
        .flatten()
    {
        let Some(prefix) = path
            .ancestors()
            .nth(2)
            .filter(|prefix| !["/", "/usr"].map(Path::new).contains(prefix))
        else {
            continue;
        };
        let is_part = |name: &str| {
            ["bin", "lib", "lib64", "libexec", "include"].contains(&name)
                || name.contains("-linux-")
        };
        let entries = fs::read_dir(prefix).into_iter().flatten().flatten();
        readable.extend(
            entries
                .filter(|entry| is_part(&entry.file_name().to_string_lossy()))
                .map(|entry| entry.path()),
        );
    }
    readable
}

/// A folder with the student's files, the teacher's, and room for the products. The teacher's file
/// also takes the place of each copy that the student keeps.
pub fn lay_out(sandbox: &Sandbox, files: &Files, provided: &Files) -> io::Result<Folder> {
    let folder = sandbox.folder()?;
    fs::create_dir(folder.path().join(PRODUCTS))?;
    for (name, content) in provided {
        folder.write(name, content)?;
    }
    for (path, content) in files {
        let name = name_of(path);
        let written = if provided.iter().any(|(teachers, _)| teachers == name) {
            // One file under two names, which `#pragma once` then knows for the same.
            let copy = folder.path().join(path);
            fs::create_dir_all(copy.parent().unwrap_or(folder.path()))
                .and_then(|()| fs::hard_link(folder.path().join(name), copy))
        } else {
            folder.write(path, content).map(drop)
        };
        // An archive can hold both `a` and `a/b`; the compiler will say if one is missed.
        let clashes = [
            io::ErrorKind::AlreadyExists,
            io::ErrorKind::NotADirectory,
            io::ErrorKind::IsADirectory,
        ];
        match written {
            Err(error) if !clashes.contains(&error.kind()) => return Err(error),
            _ => {}
        }
    }
    Ok(folder)
}

/// An executable that may read nothing of its build but itself.
pub fn native(path: PathBuf, recipe: &Recipe) -> Program {
    Program {
        readable: vec![path.clone()],
        path,
        args: vec![format!("./{}", recipe.program_name)],
        ..Program::default()
    }
}

/// A confined linker cannot change a file's mode.
pub fn make_executable(folder: &Folder, name: &str) -> io::Result<PathBuf> {
    let path = folder.path().join(name);
    if !fs::symlink_metadata(&path)?.is_file() {
        return Err(io::ErrorKind::InvalidData.into());
    }
    fs::set_permissions(&path, Permissions::from_mode(0o755)).map(|()| path)
}

/// A file's name as an argument, never mistaken for an option.
pub fn argument(name: &str) -> String {
    if name.starts_with(['-', '@']) {
        format!("./{name}")
    } else {
        name.to_owned()
    }
}

/// Every file that a build left in its folder.
pub fn contents(folder: &Folder) -> Files {
    let mut files = Files::new();
    for entry in walkdir::WalkDir::new(folder.path())
        .sort_by_file_name()
        .into_iter()
        .flatten()
    {
        if let Some(name) = entry
            .path()
            .strip_prefix(folder.path())
            .ok()
            .and_then(Path::to_str)
            && let Some(content) = folder.read(name)
        {
            files.push((name.to_owned(), content.into()));
        }
    }
    files
}

/// The system's copy first: a version manager's stand-in needs the home folder, which is closed.
pub fn find(name: &str) -> Result<PathBuf> {
    let found =
        which::which_in(name, Some(SYSTEM_PATH), Path::new("/")).or_else(|_| which::which(name));
    found.map_err(|_| Error::grader(message!("no-command", name = name)))
}
