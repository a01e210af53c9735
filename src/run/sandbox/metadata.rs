//! Changes modes and dates on a program's behalf. Landlock does not cover these calls, so the grader opens
//! the file itself, checks that it lies in the run's folders, and changes the file that it holds: the
//! program cannot swap a name or a link in between.

use std::ffi::OsStr;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags, Timespec, Timestamps, UTIME_NOW};
use rustix::io::{Errno, Result};

use super::Notice;

/// A file that was found to lie in given folders.
pub struct Held(OwnedFd);

impl Held {
    /// `None` if the path leads elsewhere.
    pub fn open(path: &Path, follows_link: bool, folders: &[&Path]) -> Result<Option<Self>> {
        let mut flags = OFlags::PATH | OFlags::CLOEXEC;
        flags.set(OFlags::NOFOLLOW, !follows_link);
        let held = Self(rustix::fs::open(path, flags, Mode::empty())?);
        let place = held.path().read_link().unwrap_or_default();
        let is_inside = folders.iter().any(|folder| place.starts_with(folder));
        Ok(is_inside.then_some(held))
    }

    /// Leads to this very file, and no further if it is a link.
    fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.0.as_raw_fd()).into()
    }

    pub fn mode_of_folder(&self) -> Option<u32> {
        let mode = rustix::fs::fstat(&self.0).ok()?.st_mode;
        (FileType::from_raw_mode(mode) == FileType::Directory).then_some(mode)
    }

    pub fn set_mode(&self, mode: u32) -> Result<()> {
        if FileType::from_raw_mode(rustix::fs::fstat(&self.0)?.st_mode) == FileType::Symlink {
            return Err(Errno::NOTSUP);
        }
        rustix::fs::chmod(self.path(), Mode::from_raw_mode(mode & 0o7777))
    }
}

enum MetadataChange {
    Mode(u64),
    Owner(u64, u64),
    /// The address of two times, or 0 for the present.
    Times(u64),
}

/// Carries out one of [`super::syscalls::METADATA`]. False if its file is not the run's own.
pub fn change(notice: &Notice, folders: &[&Path]) -> Result<bool> {
    const HERE: u64 = libc::AT_FDCWD as u64;
    let [a, b, c, d, e, _] = notice.arguments;
    let (folder, name, flags, change) = match notice.call {
        libc::SYS_fchmod => (a, 0, 0, MetadataChange::Mode(b)),
        libc::SYS_fchmodat => (a, b, 0, MetadataChange::Mode(c)),
        libc::SYS_fchown => (a, 0, 0, MetadataChange::Owner(b, c)),
        libc::SYS_fchownat => (a, b, e, MetadataChange::Owner(c, d)),
        libc::SYS_utimensat => (a, b, d, MetadataChange::Times(c)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chmod => (HERE, a, 0, MetadataChange::Mode(b)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chown => (HERE, a, 0, MetadataChange::Owner(b, c)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_lchown => (
            HERE,
            a,
            libc::AT_SYMLINK_NOFOLLOW as u64,
            MetadataChange::Owner(b, c),
        ),
        _ => return Err(Errno::NOSYS),
    };
    let (task, flags) = (notice.task(), flags as i32);
    let name = match name {
        0 => None,
        address => Some(task.string_at(address).ok_or(Errno::FAULT)?),
    };
    let name = name.filter(|name| !name.is_empty() || flags & libc::AT_EMPTY_PATH == 0);
    let start = task.path(&match folder as i32 {
        folder if folder == HERE as i32 => "cwd".to_owned(),
        descriptor => format!("fd/{descriptor}"),
    });
    let held = match name.as_deref().map(OsStr::from_bytes).map(Path::new) {
        None => Held::open(start.as_ref(), true, folders).map_err(|_| Errno::BADF)?,
        Some(name) if name.as_os_str().is_empty() => return Err(Errno::NOENT),
        Some(name) => {
            // The C library goes through there for a file that it holds.
            let path = match name.strip_prefix("/proc/self") {
                Ok(rest) => Path::new(&task.path("")).join(rest),
                Err(_) => Path::new(&start).join(name),
            };
            Held::open(&path, flags & libc::AT_SYMLINK_NOFOLLOW == 0, folders)?
        }
    };
    let Some(held) = held else { return Ok(false) };
    match change {
        MetadataChange::Mode(mode) => held.set_mode(mode as u32)?,
        // As for an ordinary user, a file can be given only to its owner.
        MetadataChange::Owner(user, group) => {
            let file = rustix::fs::fstat(&held.0)?;
            let stays = |wanted: u64, own| [u32::MAX, own].contains(&(wanted as u32));
            if !stays(user, file.st_uid) || !stays(group, file.st_gid) {
                return Err(Errno::PERM);
            }
        }
        MetadataChange::Times(address) => {
            let mut words = [0, UTIME_NOW, 0, UTIME_NOW].map(i64::to_ne_bytes);
            if address != 0 && !task.read(address, words.as_flattened_mut()) {
                return Err(Errno::FAULT);
            }
            let time = |at: usize| Timespec {
                tv_sec: i64::from_ne_bytes(words[at]),
                tv_nsec: i64::from_ne_bytes(words[at + 1]),
            };
            let times = Timestamps {
                last_access: time(0),
                last_modification: time(2),
            };
            rustix::fs::utimensat(CWD, held.path(), &times, AtFlags::empty())?;
        }
    }
    Ok(true)
}
