//! Which files a confined process can reach, as a Landlock ruleset.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope, make_bitflags,
};

use super::{Command, Kernel, Wiring};

/// Not the whole of `/usr`: container images keep projects, and so answers, under `/usr/src`.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include",
    "/usr/share/locale", "/usr/share/terminfo", "/usr/share/zoneinfo", "/usr/local/bin", "/usr/local/lib",
    "/usr/local/libexec", "/usr/local/include", "/nix/store", "/etc/ld.so.cache", "/dev/zero", "/dev/urandom",
    "/dev/random", "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies",
    "/usr/share/crypto-policies",
];
/// Distributions keep part of a language's runtime in these folders, under its name and any version.
const RUNTIME_FOLDERS: &[&str] = &["/etc", "/usr/share"];
#[rustfmt::skip]
const RUNTIMES: &[&str] = &[
    "java", "javazi", "nodejs", "node_modules", "python", "perl", "ruby", "rubygems", "gems", "lua", "tcltk",
    "tcl", "guile", "racket", "mono", "dotnet", "go", "ghc", "R", "octave", "icu", "cmake", "fpc",
];
const DEVICES: &[&str] = &["/dev/null", "/dev/tty"];

const READ: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | ReadDir | Execute});
const DEVICE: BitFlags<AccessFs> =
    make_bitflags!(AccessFs::{ReadFile | WriteFile | Truncate | IoctlDev});
/// A build makes no links or pipes, since the grader goes on writing in its folder, with its own rights.
const SCRATCH: BitFlags<AccessFs> = make_bitflags!(AccessFs::{
    ReadFile | ReadDir | Execute | WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer
});

/// A run may. A link opens nothing, as Landlock judges the file that it leads to.
const LINKS_AND_PIPES: BitFlags<AccessFs> = make_bitflags!(AccessFs::{MakeSym | MakeFifo});

/// The system's paths, opened once for all runs.
pub struct SystemFiles {
    rules: Vec<(PathFd, BitFlags<AccessFs>)>,
    pub folders: Vec<PathBuf>,
}

impl SystemFiles {
    pub fn open() -> Self {
        // Where `/bin` and `/lib` are links into `/usr`, their targets are in the list already.
        let distinct = SYSTEM
            .iter()
            .filter(|path| !(Path::new(path).is_symlink() && is_covered(path)));
        let readable: Vec<_> = distinct.map(PathBuf::from).chain(runtimes()).collect();
        let devices = DEVICES.iter().map(|path| (Path::new(path), DEVICE));
        let wanted = readable.iter().map(|path| (&**path, READ)).chain(devices);
        Self {
            rules: wanted
                .filter_map(|(path, access)| Some((PathFd::new(path).ok()?, access)))
                .collect(),
            folders: readable.into_iter().filter(|path| path.is_dir()).collect(),
        }
    }

    pub fn ruleset(
        &self,
        kernel: &Kernel,
        command: &Command,
        writable: &[&Path],
        wiring: &Wiring,
    ) -> io::Result<OwnedFd> {
        let access = match wiring.shared {
            Some(_) => SCRATCH | LINKS_AND_PIPES,
            None => SCRATCH,
        };
        let mut own: Vec<_> = writable.iter().map(|&path| (path, access)).collect();
        own.extend(command.readable.iter().map(|path| (path.as_path(), READ)));
        own.extend(wiring.terminal.map(|path| (path, DEVICE)));
        let own: Vec<_> = own
            .iter()
            .filter_map(|(path, access)| Some((PathFd::new(path).ok()?, *access)))
            .collect();

        let known = AccessFs::from_all(ABI::from(kernel.landlock.min(5) as i32));
        let mut ruleset = Ruleset::default()
            .handle_access(known)
            .map_err(io::Error::other)?;
        if kernel.scopes_signals() {
            ruleset = ruleset
                .scope(Scope::from_all(ABI::V6))
                .map_err(io::Error::other)?;
        }
        let mut ruleset = ruleset.create().map_err(io::Error::other)?;
        for (path, access) in self.rules.iter().chain(&own) {
            ruleset = ruleset
                .add_rule(PathBeneath::new(path.as_fd(), *access & known))
                .map_err(io::Error::other)?;
        }
        // The crate makes do in silence without Landlock; we were told that it is there.
        Option::from(ruleset).ok_or_else(|| io::Error::other("Landlock refused the ruleset"))
    }
}

fn runtimes() -> impl Iterator<Item = PathBuf> {
    let entries = RUNTIME_FOLDERS.iter().flat_map(std::fs::read_dir).flatten();
    entries
        .flatten()
        .filter(|entry| is_runtime(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
}

/// As `perl`, `python3.11` or `java-17-openjdk`, and not `google-chrome`.
fn is_runtime(name: &str) -> bool {
    let unversioned = name.split(|c: char| c.is_ascii_digit()).next();
    RUNTIMES.contains(&unversioned.unwrap_or(name).trim_end_matches('-'))
}

fn is_covered(link: &str) -> bool {
    Path::new(link)
        .canonicalize()
        .is_ok_and(|target| SYSTEM.iter().any(|path| target == Path::new(path)))
}

/// Confines the calling process, which may also read its own `/proc` entry: sanitizers and Rust's
/// stack guard need it. Allocates nothing, so a child may call it before `exec`.
pub fn restrict_self(ruleset: i32, own_proc_entry: Option<i32>) -> io::Result<()> {
    #[repr(C, packed)]
    struct PathRule {
        access: u64,
        path: i32,
    }
    const PATH_BENEATH: u32 = 1;
    if let Some(path) = own_proc_entry {
        let rule = PathRule {
            access: (AccessFs::ReadFile | AccessFs::ReadDir).bits(),
            path,
        };
        // SAFETY: `rule` has the kernel's layout and outlives the call.
        unsafe { libc::syscall(libc::SYS_landlock_add_rule, ruleset, PATH_BENEATH, &rule, 0) };
    }
    // SAFETY: the call takes only numbers.
    let result = unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) };
    if result == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}
