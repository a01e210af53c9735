//! Confines and limits a process, without privileges: Landlock for files, seccomp for system
//! calls, resource limits and a periodic census for the rest. `docs/sandbox.md` has the threat model.
#![allow(unsafe_code)]

mod census;
mod files;
mod filter;
mod folder;
mod fork_server;
mod kernel;
mod metadata;
mod moves;
mod notify;
mod process;
mod session;
mod spawn;
mod syscalls;
mod task;
mod template;
mod user;
mod watchdog;

use std::ffi::OsString;
use std::fs::{File, Permissions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rustix::process::{Resource, getrlimit, setrlimit};

pub use folder::Folder;
pub use fork_server::ForkServer;
pub use kernel::{Kernel, is_disabled};
pub use notify::Notice;
pub use process::{Process, ProcessEvent};
pub use syscalls::call_name;
pub use task::Task;
pub use template::ForkTemplate;

use files::SystemFiles;
use user::User;
use watchdog::Watchdog;

/// For anything that runs a student's own code.
pub const CLOSE_CENSUS: Duration = Duration::from_millis(20);
pub const MIB: u64 = 1 << 20;
/// Where a child finds [`Command::shared`], clear of those that a program usually opens.
const SHARED_FD: i32 = 63;

/// How much containment is in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SandboxLevel {
    Full,
    /// Only one of Landlock and seccomp.
    Partial,
    None,
}

#[derive(Clone, Copy, Debug)]
pub struct ResourceLimits {
    pub cpu: Duration,
    pub memory: u64,
    /// Whether `memory` also bounds the address space, which sanitizers and compilers reserve lavishly.
    pub bound_address_space: bool,
    /// Processes and threads alive at once.
    pub tasks: usize,
    pub file_size: u64,
    pub disk: u64,
    pub open_files: u64,
    /// How often the totals of time, memory, tasks and disk are added up.
    pub census_period: Duration,
}

impl ResourceLimits {
    /// In seconds. The census enforces the exact figure; this one holds even if the grader is stopped.
    fn cpu_backstop(&self) -> u64 {
        self.cpu.as_secs() + 2
    }
}

/// The limit that a process ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Cpu,
    /// Asleep for good, on something other than input.
    Idle,
    Memory,
    Tasks,
    Disk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
    Exceeded(Limit),
}

#[derive(Clone)]
pub struct Command<'a> {
    pub program: &'a Path,
    /// Starting with the program's own name.
    pub args: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// The working folder. With a graded program's temporary one, it is all that can be written.
    pub folder: &'a Path,
    /// What can be read and run, besides the system's own files.
    pub readable: &'a [PathBuf],
    pub limits: ResourceLimits,
}

/// What a child is connected to.
pub struct Wiring<'a> {
    pub stdio: [BorrowedFd<'a>; 3],
    /// The path of standard input, when it is a terminal. Reads of it then raise a [`Notice`].
    pub terminal: Option<&'a Path>,
    /// Inherited by a graded program, whose `getrandom` then raises a [`Notice`]. A tool has none.
    pub shared: Option<BorrowedFd<'a>>,
}

pub struct Sandbox {
    kernel: Kernel,
    confined: bool,
    /// Each folder's processes run as a user of their own.
    separates_users: bool,
    system_files: SystemFiles,
    moves_library: Option<PathBuf>,
    folders_made: AtomicU64,
    root: tempfile::TempDir,
    watchdog: Watchdog,
}

impl Sandbox {
    /// Without `confined`, processes are still limited and ended, but may touch anything.
    pub fn new(confined: bool) -> io::Result<Self> {
        let parent = std::env::temp_dir().canonicalize()?;
        let root = tempfile::Builder::new()
            .prefix("bareme-")
            .tempdir_in(parent)?;
        // Orphans then become our children, so a run can wait until its last process is gone.
        rustix::process::set_child_subreaper(Some(rustix::process::getpid())).ok();
        // Each core keeps dozens of files open, and the usual allowance of 1,024 is too few for a large machine.
        let mut open_files = getrlimit(Resource::Nofile);
        open_files.current = open_files.maximum;
        setrlimit(Resource::Nofile, open_files).ok();
        let kernel = Kernel::probe();
        let separates_users = confined && kernel.landlock == 0 && User::can_be_others();
        let mode = if separates_users { 0o711 } else { 0o700 };
        std::fs::set_permissions(root.path(), Permissions::from_mode(mode))?;
        Ok(Self {
            kernel,
            moves_library: moves::library(root.path(), &kernel)?,
            confined,
            separates_users,
            system_files: SystemFiles::open(),
            folders_made: AtomicU64::new(0),
            watchdog: Watchdog::start(root.path())?,
            root,
        })
    }

    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// Those that every process may read.
    pub fn system_folders(&self) -> &[PathBuf] {
        &self.system_files.folders
    }

    pub fn level(&self) -> SandboxLevel {
        match (self.confined, self.kernel.landlock > 0, self.kernel.seccomp) {
            (true, true, true) => SandboxLevel::Full,
            (false, ..) | (_, false, false) => SandboxLevel::None,
            _ => SandboxLevel::Partial,
        }
    }

    /// An empty folder, removed when dropped. All have paths of one length, which keeps the
    /// layout of a program's stack the same from run to run.
    pub fn folder(&self) -> io::Result<Folder> {
        let mut number = self.folders_made.fetch_add(1, Ordering::Relaxed);
        if self.separates_users {
            // Other users can enter it, so its name must be unpredictable. The count still picks its user.
            number =
                RandomState::new().hash_one(number) / user::IDS * user::IDS + number % user::IDS;
        }
        let digits = if self.separates_users { 20 } else { 10 };
        Folder::create(self.root.path().join(format!("{number:0digits$}")))
    }

    /// On the same file system as the folders.
    pub fn nameless_file(&self) -> io::Result<File> {
        tempfile::tempfile_in(self.root.path())
    }

    /// Replaces the paths of scratch folders, so that no report depends on them.
    pub fn without_scratch_paths(&self, text: &str) -> String {
        let root = self.root.path().to_string_lossy();
        let mut pieces = text.split(&*root);
        let mut plain = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.strip_prefix('/').unwrap_or(piece);
            let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            plain.extend(match rest.strip_prefix(folder::TEMPORARY) {
                Some(rest) => ["/tmp", rest],
                None => [".", rest],
            });
        }
        plain
    }

    /// Runs a shell that does nothing, which needs no compiler and no terminal.
    pub fn try_starting(&self) -> io::Result<()> {
        let folder = self.folder()?;
        let command = Command {
            program: Path::new("/bin/sh"),
            args: ["sh", "-c", ":"].map(OsString::from).into(),
            env: Vec::new(),
            folder: folder.path(),
            readable: &[],
            limits: ResourceLimits {
                cpu: Duration::from_secs(5),
                memory: 256 * MIB,
                bound_address_space: true,
                tasks: 1,
                file_size: MIB,
                disk: MIB,
                open_files: 64,
                census_period: CLOSE_CENSUS,
            },
        };
        match self.capture(&command)? {
            (Exit::Code(0), _) => Ok(()),
            (exit, output) => Err(io::Error::other(format!("/bin/sh: {exit:?} {output}"))),
        }
    }

    /// A call of a tool that reads nothing of a student's, and so is not confined.
    pub fn trusted(&self, program: &Path) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        if let Some(library) = &self.moves_library {
            command.env("LD_PRELOAD", library);
        }
        command
    }

    /// Runs a tool to its end, and returns the start of what it printed.
    pub fn capture(&self, command: &Command) -> io::Result<(Exit, String)> {
        const KEPT: u64 = 256 * 1024;
        let nothing = File::open("/dev/null")?;
        let mut output = self.nameless_file()?;
        let stdio = [nothing.as_fd(), output.as_fd(), output.as_fd()];
        let (mut command, mut readable) = (command.clone(), command.readable.to_vec());
        if let Some(library) = &self.moves_library {
            command.env.push(("LD_PRELOAD".into(), library.into()));
            readable.push(library.clone());
        }
        command.readable = &readable;
        let mut process = self.spawn(
            &command,
            &Wiring {
                stdio,
                terminal: None,
                shared: None,
            },
        )?;
        let exit = loop {
            if let ProcessEvent::Ended(exit) = process.next_event(&[], Duration::MAX)? {
                break exit;
            }
        };
        let mut bytes = Vec::new();
        output.rewind()?;
        output.take(KEPT).read_to_end(&mut bytes)?;
        Ok((
            exit,
            self.without_scratch_paths(&String::from_utf8_lossy(&bytes)),
        ))
    }
}
