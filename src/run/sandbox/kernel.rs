//! What this kernel offers. Containers and emulators withhold features one by one.

use std::ptr::null;

use super::{filter, spawn};

#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    /// The Landlock ABI version, or 0.
    pub landlock: i64,
    pub seccomp: bool,
    /// Seccomp can hand a system call over to us, and let it continue.
    pub notify: bool,
    /// `/proc/PID/syscall` tells which call a process is blocked in.
    pub proc_syscall: bool,
    /// A program can be given the same addresses at each run.
    pub fixed_addresses: bool,
    /// Runs can be forked from a loaded program, and be handed descriptors.
    pub forks: bool,
}

/// Whether `BAREME_DISABLE` lists a feature, which is how the fallbacks are tested.
pub fn is_disabled(feature: &str) -> bool {
    std::env::var("BAREME_DISABLE")
        .is_ok_and(|list| list.split(',').any(|name| name.trim() == feature))
}

impl Kernel {
    pub(super) fn probe() -> Self {
        const ASK_VERSION: u32 = 1;
        // SAFETY: with this flag the call reads no memory and only returns a number.
        let abi = unsafe {
            libc::syscall(
                libc::SYS_landlock_create_ruleset,
                null::<u8>(),
                0,
                ASK_VERSION,
            )
        };
        let newest = if is_disabled("renames") {
            1
        } else if is_disabled("signal-scope") {
            5
        } else {
            i64::MAX
        };
        // A filter binds only the thread that installs it, so a throwaway thread can try one.
        let accepts = |listen| {
            std::thread::spawn(move || filter::can_install(listen))
                .join()
                .unwrap_or(false)
        };
        let notify = !is_disabled("seccomp")
            && !is_disabled("notify")
            && release() >= (5, 5)
            && accepts(true);
        Self {
            landlock: if is_disabled("landlock") {
                0
            } else {
                abi.clamp(0, newest)
            },
            seccomp: notify || (!is_disabled("seccomp") && accepts(false)),
            notify,
            forks: notify && !is_disabled("forks") && release() >= (5, 9),
            proc_syscall: !is_disabled("proc-syscall")
                && std::fs::read("/proc/self/syscall").is_ok(),
            fixed_addresses: std::thread::spawn(spawn::fix_address_layout)
                .join()
                .unwrap_or(false),
        }
    }

    pub fn scopes_signals(&self) -> bool {
        self.landlock >= 6
    }
}

/// Letting a notified call continue came in Linux 5.5, and cannot be probed.
fn release() -> (u32, u32) {
    let release = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    let mut numbers = release
        .split(|c: char| !c.is_ascii_digit())
        .map(|part| part.parse().unwrap_or(0));
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}
