//! A small process that outlives a killed grader just long enough to end its runs and remove its
//! scratch folders. No signal handler could: `SIGKILL` has none.

use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::{NonNull, null, null_mut};
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous, munmap};
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use super::session;

/// The session of each live run; 0 is a free slot, and -1 one that is being filled.
type SessionTable = [AtomicI32; 4096];

pub struct Watchdog {
    table: Arc<SharedTable>,
    pid: Pid,
    /// Never written: the watchdog wakes when the kernel closes it.
    _lifeline: OwnedFd,
}

struct SharedTable(NonNull<SessionTable>);

// SAFETY: the mapping holds only atomics, and lives until the value is dropped.
unsafe impl Send for SharedTable {}
// SAFETY: as above.
unsafe impl Sync for SharedTable {}

impl SharedTable {
    fn new() -> io::Result<Self> {
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: a new mapping, at an address of the kernel's choice, overlaps nothing.
        let mapping = unsafe {
            mmap_anonymous(
                null_mut(),
                size_of::<SessionTable>(),
                access,
                MapFlags::SHARED,
            )
        }?;
        NonNull::new(mapping.cast())
            .map(Self)
            .ok_or_else(|| io::ErrorKind::OutOfMemory.into())
    }

    fn slots(&self) -> &SessionTable {
        // SAFETY: the mapping is aligned, of this size, and zeroed, which is a valid table.
        unsafe { self.0.as_ref() }
    }
}

impl Drop for SharedTable {
    fn drop(&mut self) {
        // SAFETY: every reference into the table borrowed `self`, so none is left.
        unsafe { munmap(self.0.as_ptr().cast(), size_of::<SessionTable>()) }.ok();
    }
}

impl Watchdog {
    pub fn start(scratch: &Path) -> io::Result<Self> {
        let table = Arc::new(SharedTable::new()?);
        let scratch = CString::new(scratch.as_os_str().as_bytes())?;
        let (alarm, lifeline) = pipe_with(PipeFlags::CLOEXEC)?;
        // SAFETY: the child runs only `watch`, which neither allocates nor returns.
        match unsafe { libc::fork() } {
            0 => watch(&alarm, table.slots(), &scratch),
            pid => match Pid::from_raw(pid.max(0)) {
                Some(pid) => Ok(Self {
                    table,
                    pid,
                    _lifeline: lifeline,
                }),
                None => Err(io::Error::last_os_error()),
            },
        }
    }

    pub fn reserve(&self) -> io::Result<WatchSlot> {
        let take = |slot: &AtomicI32| {
            slot.compare_exchange(0, -1, Ordering::SeqCst, Ordering::SeqCst)
                .is_ok()
        };
        let index = self
            .table
            .slots()
            .iter()
            .position(take)
            .ok_or_else(|| io::Error::other("too many programs at once"))?;
        Ok(WatchSlot {
            table: self.table.clone(),
            index,
        })
    }
}

/// Where a child writes its session, for as long as that session is to be killed with the grader.
pub struct WatchSlot {
    table: Arc<SharedTable>,
    index: usize,
}

impl WatchSlot {
    pub fn set(&self, session: i32) {
        self.table.slots()[self.index].store(session, Ordering::SeqCst);
    }
}

impl Drop for WatchSlot {
    fn drop(&mut self) {
        self.set(0);
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        kill_process(self.pid, Signal::KILL).ok();
        waitpid(Some(self.pid), WaitOptions::empty()).ok();
    }
}

fn watch(alarm: &OwnedFd, sessions: &SessionTable, scratch: &CStr) -> ! {
    // SAFETY: these calls are all safe after a `fork`, and every pointer is to live, terminated data.
    unsafe {
        // A session and a name of its own keep it clear of Ctrl-C and of `pkill bareme`.
        libc::setsid();
        libc::prctl(libc::PR_SET_NAME, c"run-watchdog".as_ptr());
        libc::dup2(alarm.as_raw_fd(), 0);
        if libc::syscall(libc::SYS_close_range, 1, u32::MAX, 0) < 0 {
            (1..1024).for_each(|descriptor| _ = libc::close(descriptor));
        }
        while libc::read(0, [0u8].as_mut_ptr().cast(), 1) < 0 {}
        let sessions = sessions.iter().map(|slot| slot.load(Ordering::SeqCst));
        for leader in sessions.filter(|&leader| leader > 1) {
            libc::kill(-leader, libc::SIGKILL);
            // Several times, for a child that leaves its group meanwhile.
            (0..4).for_each(|_| session::for_each_member(leader, session::kill_with_group));
        }
        let arguments = [c"rm".as_ptr(), c"-rf".as_ptr(), scratch.as_ptr(), null()];
        libc::execve(c"/bin/rm".as_ptr(), arguments.as_ptr(), [null()].as_ptr());
        libc::_exit(0)
    }
}
