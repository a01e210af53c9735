//! Runs a compiler, or any other tool that reads a student's files, inside the sandbox.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::launch::{Files, SYSTEM_PATH};
use crate::messages::message;
use crate::outcome::{Fact, Finding};
use crate::sandbox::{Command, Exit, Folder, Limits, MIB, Sandbox};

const CPU_SECONDS: u64 = 20;
const MEMORY_MIB: u64 = 1024;
/// A compiler runs none of the student's code, and is usually done before it would be counted.
const COMPILER_CENSUS: Duration = Duration::from_millis(200);
/// Where a build leaves its products. No student's file has this name, since hidden files are junk.
pub const PRODUCTS: &str = ".bareme";

#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    pub readable: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    /// It reserves far more address space than it uses.
    pub reserves_memory: bool,
    pub census_period: Duration,
}

pub struct Report {
    pub exit: Exit,
    pub output: String,
}

impl Tool {
    pub fn new(path: PathBuf) -> Self {
        Self {
            readable: installation_of(&path),
            path,
            env: Vec::new(),
            reserves_memory: false,
            census_period: COMPILER_CENSUS,
        }
    }

    pub fn run(
        &self,
        sandbox: &Sandbox,
        folder: &Folder,
        args: &[impl AsRef<OsStr>],
    ) -> Result<Report> {
        let mut search_path = self
            .path
            .parent()
            .unwrap_or(Path::new("/bin"))
            .as_os_str()
            .to_owned();
        search_path.push(format!(":{SYSTEM_PATH}"));
        let fixed = [
            ("LC_ALL", "C"),
            ("TMPDIR", "."),
            ("HOME", "."),
            ("CCACHE_DISABLE", "1"),
            ("SOURCE_DATE_EPOCH", "1700000000"),
        ];
        let settings = fixed
            .into_iter()
            .chain(self.env.iter().map(|(name, value)| (&**name, &**value)));
        let command = Command {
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
            limits: Limits {
                cpu: Duration::from_secs(CPU_SECONDS),
                memory: MEMORY_MIB * MIB,
                bound_address_space: !self.reserves_memory,
                tasks: 512,
                file_size: 128 * MIB,
                disk: 512 * MIB,
                open_files: 1024,
                census_period: self.census_period,
            },
        };
        let (exit, output) = sandbox.capture(&command)?;
        Ok(Report { exit, output })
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

impl Report {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0)
    }

    /// The finding for a build that was stopped, rather than refused.
    pub fn overrun(&self) -> Option<Finding> {
        // A limit that one of its own children met reaches us only in the compiler's words.
        let signs = ["out of memory", "memory exhausted", "limit exceeded signal"];
        let child_overran =
            !self.succeeded() && signs.iter().any(|sign| self.output.contains(sign));
        (matches!(self.exit, Exit::Exceeded(_)) || child_overran).then(|| {
            Fact::BuildLimit {
                seconds: CPU_SECONDS,
                mib: MEMORY_MIB,
            }
            .into()
        })
    }

    /// For a call that no student's code can have spoilt.
    pub fn or_grader_fault(self, tool: &Tool) -> Result<()> {
        let cause = self.output.lines().take(5).collect::<Vec<_>>().join("\n");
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

    /// Passing trouble with the machine, which an earlier self-test would not have seen.
    pub fn smells_of_machine(&self) -> bool {
        [
            "No space left",
            "Disk quota exceeded",
            "Resource temporarily unavailable",
        ]
        .iter()
        .any(|sign| self.output.contains(sign))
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

/// A folder with the student's files, the teacher's over them, and room for the products.
pub fn lay_out(sandbox: &Sandbox, files: &Files, provided: &Files) -> io::Result<Folder> {
    let folder = sandbox.folder()?;
    fs::create_dir(folder.path().join(PRODUCTS))?;
    for (name, content) in files.iter().chain(provided) {
        match folder.write(name, content) {
            // An archive can hold both `a` and `a/b`; the compiler will say if one is missed.
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory
                ) => {}
            written => _ = written?,
        }
    }
    Ok(folder)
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
