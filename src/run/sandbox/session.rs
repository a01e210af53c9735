//! The processes of a run. All stay in the session that its first process leads, whatever groups they form.

use std::mem::MaybeUninit;

use rustix::fs::{Mode, OFlags, RawDir};

/// The session of a process, or a negative number if it is gone.
pub fn session_of(pid: i32) -> i32 {
    // SAFETY: the call takes only a number. It is not rustix's, which rejects the 0 of kernel threads.
    unsafe { libc::getsid(pid) }
}

pub fn group_of(pid: i32) -> i32 {
    // SAFETY: as above.
    unsafe { libc::getpgid(pid) }
}

/// It looks at every process of the machine, so callers ask sparingly. Allocates nothing, for the watchdog.
pub fn for_each_member(session: i32, mut visit: impl FnMut(i32)) {
    let flags = OFlags::DIRECTORY | OFlags::CLOEXEC;
    let Ok(processes) = rustix::fs::open(c"/proc", flags, Mode::empty()) else {
        return;
    };
    let mut buffer = [MaybeUninit::uninit(); 8192];
    let mut entries = RawDir::new(processes, &mut buffer);
    while let Some(Ok(entry)) = entries.next() {
        let pid = entry.file_name().to_str().unwrap_or_default().parse();
        match pid {
            Ok(pid) if session_of(pid) == session => visit(pid),
            _ => {}
        }
    }
}

pub fn members(session: i32) -> Vec<i32> {
    let mut members = Vec::new();
    for_each_member(session, |pid| members.push(pid));
    members
}

/// Kills a process with its group, which takes in a child that it is starting. Allocates nothing.
pub fn kill_with_group(pid: i32) {
    let group = group_of(pid);
    // SAFETY: the calls take only numbers, and neither is 0 or -1, which would mean other processes.
    unsafe {
        if group > 1 {
            libc::kill(-group, libc::SIGKILL);
        }
        if pid > 1 {
            libc::kill(pid, libc::SIGKILL);
        }
    }
}
