//! Receives the system calls that the filter hands over, and answers them.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::io::Errno;

use super::Task;
use super::syscalls::{FORKS, READS};
use super::user::User;

pub struct Listener(OwnedFd, Option<User>);

/// A system call, suspended until it is answered.
#[derive(Debug)]
pub struct Notice {
    id: u64,
    pub(super) thread: i32,
    pub(super) call: libc::c_long,
    pub(super) arguments: [u64; 6],
    user: Option<User>,
}

pub(super) enum SyscallReply {
    Proceed,
    Return(i64),
    Fail(Errno),
}

impl Notice {
    pub fn is_read(&self) -> bool {
        READS.contains(&self.call)
    }

    /// Only a fork's are noticed.
    pub fn is_stat(&self) -> bool {
        [libc::SYS_fstat, libc::SYS_newfstatat].contains(&self.call)
    }

    pub fn is_getrandom(&self) -> bool {
        self.call == libc::SYS_getrandom
    }

    pub fn starts_task(&self) -> bool {
        self.call == libc::SYS_clone || FORKS.contains(&self.call)
    }

    pub(super) fn starts_thread(&self) -> bool {
        self.call == libc::SYS_clone && self.arguments[0] & libc::CLONE_THREAD as u64 != 0
    }

    pub(super) fn is_fork_of_template(&self) -> bool {
        let flags = libc::CLONE_PARENT | libc::SIGCHLD;
        self.call == libc::SYS_clone && self.arguments[0] == flags as u64
    }

    pub fn task(&self) -> Task {
        Task::new(self.thread, self.thread, self.user)
    }

    /// How many bytes a `getrandom` or a `read` asks for.
    pub fn length(&self) -> usize {
        self.arguments[self.buffer_argument() + 1] as usize
    }

    fn buffer_argument(&self) -> usize {
        match self.call {
            libc::SYS_getrandom => 0,
            libc::SYS_newfstatat => 2,
            _ => 1,
        }
    }

    /// Copies these bytes to the start of the call's buffer.
    pub(super) fn fill(&self, bytes: &[u8]) -> bool {
        let buffer = self.arguments[self.buffer_argument()];
        self.task().write(buffer, bytes)
    }

    /// Fills the buffer of a `stat` as for this file.
    pub(super) fn fill_as_for(&self, file: BorrowedFd) -> bool {
        let mut status = [0u8; size_of::<libc::stat>()];
        // SAFETY: the buffer has the size of the structure that the kernel writes, at any alignment.
        let result =
            unsafe { libc::syscall(libc::SYS_fstat, file.as_raw_fd(), status.as_mut_ptr()) };
        result == 0 && self.fill(&status)
    }
}

impl Listener {
    pub fn new(descriptor: OwnedFd, user: Option<User>) -> Self {
        const SYNC_WAKE_UP: libc::c_ulong = 1;
        // SAFETY: the request takes a number. It asks for both sides to share a processor, which
        // makes a turn cheaper; kernels before 6.6 refuse it, to no harm.
        unsafe {
            libc::ioctl(
                descriptor.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS,
                SYNC_WAKE_UP,
            )
        };
        Self(descriptor, user)
    }

    /// `None` when the caller was killed or interrupted in the meantime.
    pub fn receive(&self) -> io::Result<Option<Notice>> {
        // SAFETY: the structure is plain numbers, and the kernel wants it zeroed.
        let mut raw: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: `raw` is the structure that this request writes.
        if unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut raw) } < 0
        {
            let error = io::Error::last_os_error();
            return if matches!(error.raw_os_error(), Some(libc::ENOENT | libc::EINTR)) {
                Ok(None)
            } else {
                Err(error)
            };
        }
        Ok(Some(Notice {
            id: raw.id,
            thread: raw.pid as i32,
            call: raw.data.nr.into(),
            arguments: raw.data.args,
            user: self.1,
        }))
    }

    /// Puts one of our descriptors in the table of a suspended caller, as number `target`.
    pub(super) fn hand_over(&self, notice: &Notice, source: BorrowedFd, target: u32) -> bool {
        let request = libc::seccomp_notif_addfd {
            id: notice.id,
            flags: libc::SECCOMP_ADDFD_FLAG_SETFD as u32,
            srcfd: source.as_raw_fd() as u32,
            newfd: target,
            newfd_flags: 0,
        };
        // SAFETY: `request` is the structure that this request reads.
        unsafe {
            libc::ioctl(
                self.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_ADDFD,
                &request,
            ) >= 0
        }
    }

    /// False if the caller is no longer waiting. An interrupted one makes its call again.
    pub(super) fn answer(&self, notice: Notice, answer: SyscallReply) -> bool {
        let (val, error, flags) = match answer {
            SyscallReply::Proceed => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            SyscallReply::Return(value) => (value, 0, 0),
            SyscallReply::Fail(error) => (0, -error.raw_os_error(), 0),
        };
        let mut response = libc::seccomp_notif_resp {
            id: notice.id,
            val,
            error,
            flags,
        };
        // SAFETY: `response` is the structure that this request reads.
        unsafe {
            libc::ioctl(
                self.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &mut response,
            ) >= 0
        }
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
