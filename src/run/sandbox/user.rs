//! Without Landlock, a grader that is root confines each process as a user who owns nothing but its folder.

use std::fs;
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::Path;

use rustix::fs::{FileType, Gid, Uid};

/// The ids that systemd sets aside for passing users, so that no account has them.
const FIRST_ID: u32 = 61184;
pub const IDS: u64 = 4096;

/// A user, and the group of the same number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct User(u32);

impl User {
    const ROOT: Self = Self(0);

    /// Whether the grader can start processes as other users, end them, and clear up after them.
    pub fn can_be_others() -> bool {
        // CHOWN, DAC_OVERRIDE, FOWNER, KILL, SETGID and SETUID.
        const NEEDED: u64 = 0b1110_1011;
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let held = status.lines().find_map(|line| line.strip_prefix("CapEff:"));
        let held = held.and_then(|held| u64::from_str_radix(held.trim(), 16).ok());
        // A container may know only a few ids. The change binds only the thread that tries it.
        let last = Self(FIRST_ID + IDS as u32 - 1);
        held.is_some_and(|held| held & NEEDED == NEEDED)
            && std::thread::spawn(move || last.assume().is_ok())
                .join()
                .unwrap_or(false)
    }

    /// Hands `folders` to a user of their own. `None` if that user could not reach all of `needed`, as with
    /// a toolchain in root's home: the process then stays root, with no capability.
    pub fn take_over<'a>(
        folders: &[&Path],
        mut needed: impl Iterator<Item = &'a Path>,
    ) -> Option<Self> {
        let name = folders.first()?.file_name()?.to_str()?;
        let own = Self(FIRST_ID + (name.parse::<u64>().ok()? % IDS) as u32);
        let user = (is_public(folders[0]) && needed.all(is_public)).then_some(own);
        let Self(id) = user.unwrap_or(Self::ROOT);
        let entries = folders.iter().flat_map(walkdir::WalkDir::new).flatten();
        for entry in entries {
            // A file of several names may be one from outside.
            if entry
                .path()
                .symlink_metadata()
                .is_ok_and(|it| it.is_dir() || it.nlink() == 1)
            {
                lchown(entry.path(), Some(id), Some(id)).ok();
            }
        }
        user
    }

    /// Lets the user open a pipe or a terminal again, as `/dev/stdin` does.
    pub fn own_stream(self, stream: BorrowedFd) {
        let is_pipe = rustix::fs::fstat(stream)
            .is_ok_and(|file| FileType::from_raw_mode(file.st_mode) == FileType::Fifo);
        if is_pipe || rustix::termios::isatty(stream) {
            let (user, group) = (Uid::from_raw(self.0), Gid::from_raw(self.0));
            rustix::fs::fchown(stream, Some(user), Some(group)).ok();
        }
    }

    /// Binds the calling thread alone, for good. Allocates nothing, so a child may call it before `exec`.
    pub fn assume(self) -> io::Result<()> {
        let id = libc::c_long::from(self.0);
        // SAFETY: the calls take only numbers, and an empty list. The C library's would bind every thread.
        let failed = unsafe {
            libc::syscall(libc::SYS_setgroups, 0usize, 0usize) < 0
                || libc::syscall(libc::SYS_setresgid, id, id, id) < 0
                || libc::syscall(libc::SYS_setresuid, id, id, id) < 0
        };
        if failed {
            Err(io::Error::last_os_error())
        } else {
            Ok(())
        }
    }

    fn open_files_as(self) {
        // SAFETY: the calls take only numbers, and bind only this thread.
        unsafe {
            libc::setfsgid(self.0);
            libc::setfsuid(self.0);
        }
    }
}

/// Looks into `/proc` as a process's own user: in a container, root may not look into another's.
pub fn as_user<T>(user: Option<User>, look: impl FnOnce() -> T) -> T {
    let Some(user) = user else { return look() };
    user.open_files_as();
    let seen = look();
    User::ROOT.open_files_as();
    seen
}

/// Whether anyone may reach and read it. What does not exist, or is relative, is no obstacle.
fn is_public(path: &Path) -> bool {
    let Some(path) = path
        .is_absolute()
        .then(|| path.canonicalize().ok())
        .flatten()
    else {
        return true;
    };
    let allows = |path: &Path, right| path.metadata().is_ok_and(|it| it.mode() & right != 0);
    allows(&path, 0o004) && path.ancestors().skip(1).all(|above| allows(above, 0o001))
}
