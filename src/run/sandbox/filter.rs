//! Compiles the policy of [`super::syscalls`] to a seccomp filter.
//!
//! It is assembled here, not by a general compiler, because it needs several different actions and is
//! installed anew for every run: a bitmap keeps it short, and so quick to install.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_IMM, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_LDX,
    BPF_LSH, BPF_MEM, BPF_RET, BPF_RSH, BPF_ST, BPF_W, BPF_X, c_long, sock_filter,
};

use super::syscalls::{self, ALLOWED, ALLOWED_LEGACY};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
const REFUSE: u32 = libc::SECCOMP_RET_ERRNO | libc::EPERM as u32;
const UNKNOWN: u32 = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;
const UNSUPPORTED: u32 = libc::SECCOMP_RET_ERRNO | libc::EOPNOTSUPP as u32;
/// Reports success and does nothing.
const PRETEND: u32 = libc::SECCOMP_RET_ERRNO;
/// Stands for the child's id, which only the child knows.
const OWN_PID: u32 = 0x7fff_fff1;
// Values pass between the two registers through memory: gVisor swaps the instructions that copy them.
const SAVE_A: u32 = BPF_ST;
const RESTORE_A: u32 = BPF_LD | BPF_MEM;
const RESTORE_X: u32 = BPF_LDX | BPF_MEM;

#[derive(Clone, Copy, PartialEq)]
pub enum FilterRole {
    /// Started for one run.
    Whole,
    /// Stopped once loaded, to be forked.
    Template,
    /// Forked from a template, for one run.
    Fork,
    /// Has loaded a harness, and forks whole runs. It is not confined, since they are.
    Server,
}

pub struct Policy {
    pub role: FilterRole,
    pub confined: bool,
    pub notify: bool,
    pub terminal: bool,
    /// A graded program, as opposed to a compiler.
    pub graded: bool,
    /// Landlock keeps signals inside the sandbox.
    pub signals_scoped: bool,
    /// It runs as a user who owns nothing outside the run.
    pub own_user: bool,
}

impl Policy {
    /// Hands a call to the grader where that is possible, to be judged or at least named.
    fn ask_or_refuse(&self) -> u32 {
        if self.notify {
            libc::SECCOMP_RET_USER_NOTIF
        } else {
            REFUSE
        }
    }
}

pub struct Filter(Vec<sock_filter>);

impl Filter {
    pub fn new(policy: &Policy) -> Self {
        // The kernel dry-runs a new filter on every call, to cache the constant answers. It cannot
        // follow our bitmap, so the first load, of an argument, makes it give up at once.
        let mut filter = Self(vec![
            argument(0),
            load(4),
            jump(BPF_JEQ, ARCHITECTURE, 1, 0),
            give(UNKNOWN),
            load(0),
        ]);
        let watched = if policy.notify {
            libc::SECCOMP_RET_USER_NOTIF
        } else {
            ALLOW
        };
        if policy.terminal {
            for &call in syscalls::READS {
                filter.on(call, &argument_in(0, &[0], watched, ALLOW));
            }
        }
        if policy.graded {
            filter.on(libc::SYS_getrandom, &[give(watched)]);
        }
        // Every process stays in the session that is killed at the end, and a tool's in its group.
        filter.on(libc::SYS_setsid, &[give(PRETEND)]);
        if !policy.graded {
            filter.on(libc::SYS_setpgid, &[give(PRETEND)]);
        }
        filter.on_each(syscalls::FORKS, watched);
        // The flags of `clone3` are out of a filter's sight; C libraries fall back on `clone`.
        filter.on(libc::SYS_clone3, &[give(UNKNOWN)]);
        let mut escapes = libc::CLONE_NEWUSER | libc::CLONE_PARENT;
        if policy.role == FilterRole::Template {
            // Both wait for the grader's leave, which only the template gets.
            escapes &= !libc::CLONE_PARENT;
            filter.on(libc::SYS_seccomp, &[give(libc::SECCOMP_RET_USER_NOTIF)]);
            // A fork prints to a pipe, which the grader passes off as its terminal.
            for call in [libc::SYS_fstat, libc::SYS_newfstatat] {
                filter.on(call, &argument_in(0, &[1, 2], watched, ALLOW));
            }
        }
        let unless_escaping = jump(BPF_JSET, escapes as u32, 0, 1);
        filter.on(
            libc::SYS_clone,
            &[argument(0), unless_escaping, give(REFUSE), give(watched)],
        );
        if policy.confined {
            filter.confine(policy);
        } else {
            filter.0.push(give(ALLOW));
        }
        filter
    }

    fn confine(&mut self, policy: &Policy) {
        let reported = policy.ask_or_refuse();
        // Before its third version, Landlock lets a read-only `open` truncate.
        for &(call, flags) in syscalls::OPENS {
            let mask = (libc::O_ACCMODE | libc::O_TRUNC) as u32;
            self.on(
                call,
                &masked_argument_is(flags, mask, libc::O_TRUNC as u32, reported, ALLOW),
            );
        }
        let otherwise = argument_in(1, syscalls::REPORTED_IOCTLS, reported, REFUSE);
        self.on(
            libc::SYS_ioctl,
            &allow_if_in(1, syscalls::IOCTLS, otherwise),
        );
        self.on(
            libc::SYS_fcntl,
            &argument_in(1, syscalls::HOSTILE_FCNTLS, reported, ALLOW),
        );
        self.on(libc::SYS_prlimit64, &argument_in(0, &[0], ALLOW, reported));
        let own_settings = [libc::PR_SET_NAME, libc::PR_GET_NAME, libc::PR_SET_PDEATHSIG];
        self.on(
            libc::SYS_prctl,
            &argument_in(0, &own_settings.map(|it| it as u32), ALLOW, REFUSE),
        );
        self.on(
            libc::SYS_unshare,
            &argument_in(0, &[libc::CLONE_FILES as u32], ALLOW, reported),
        );
        // Its other modes reserve room that the limit on a file's size does not see.
        self.on(libc::SYS_fallocate, &argument_in(1, &[0], ALLOW, reported));
        // Only for itself: 0 also stands for its group, or for all that its user runs.
        let for_itself = argument_in(1, &[0], ALLOW, reported);
        let of_a_process = [argument(0), jump(BPF_JEQ, 0, 1, 0), give(reported)];
        self.on(
            libc::SYS_setpriority,
            &[&of_a_process, &*for_itself].concat(),
        );
        // A pair of datagram sockets could still send to any address; streams and packets cannot.
        self.on(
            libc::SYS_socketpair,
            &masked_argument_is(1, 0b1011, libc::SOCK_STREAM as u32, ALLOW, reported),
        );
        let is_scoped = policy.signals_scoped || policy.own_user;
        for &call in syscalls::KILLS {
            if is_scoped {
                self.on(call, &[give(ALLOW)]);
            } else {
                self.on(call, &argument_in(0, &[0, OWN_PID], ALLOW, reported));
            }
        }
        // The C library tries such sockets by itself, to look up a name.
        let lookup = libc::SOCK_STREAM | libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK;
        let local = [
            argument(0),
            jump(BPF_JEQ, libc::AF_UNIX as u32, 1, 0),
            give(reported),
        ];
        let unless_lookup = argument_in(1, &[lookup as u32], REFUSE, reported);
        self.on(libc::SYS_socket, &[&local, &*unless_lookup].concat());

        let metadata = match policy {
            // Linkers mark their output executable and give up if they cannot; we do it for them.
            Policy { graded: false, .. } => PRETEND,
            Policy { own_user: true, .. } => ALLOW,
            _ => reported,
        };
        let in_runs = if policy.graded { ALLOW } else { UNKNOWN };
        let named: Vec<_> = syscalls::REPORTED.iter().map(|&(call, _)| call).collect();
        self.on_sets(&[
            (ALLOWED, ALLOW),
            (ALLOWED_LEGACY, ALLOW),
            (syscalls::ALLOWED_IN_RUNS, in_runs),
            (syscalls::METADATA, metadata),
            (syscalls::WITHOUT_EFFECT, PRETEND),
            (syscalls::ATTRIBUTES, UNSUPPORTED),
            (&named, reported),
        ]);
    }

    /// `body` must end in a return on every path.
    fn on(&mut self, call: c_long, body: &[sock_filter]) {
        self.0.push(jump(BPF_JEQ, call as u32, 0, body.len() as u8));
        self.0.extend(body);
    }

    fn on_each(&mut self, calls: &[c_long], action: u32) {
        calls
            .iter()
            .for_each(|&call| self.on(call, &[give(action)]));
    }

    /// Gives each set of calls its action, and ends the filter: any other call is unknown.
    fn on_sets(&mut self, sets: &[(&[c_long], u32)]) {
        let mut words = BTreeMap::<c_long, BTreeMap<u32, u32>>::new();
        for &(calls, action) in sets {
            for call in calls {
                let by_action = words.entry(call / 32).or_default();
                *by_action.entry(action).or_default() |= 1 << (call % 32);
            }
        }
        // Saves 1 << (call % 32), then leaves call / 32 in A.
        self.0.extend([
            step(BPF_ALU | BPF_AND | BPF_K, 31),
            step(SAVE_A, 0),
            step(RESTORE_X, 0),
            step(BPF_LD | BPF_IMM, 1),
            step(BPF_ALU | BPF_LSH | BPF_X, 0),
            step(SAVE_A, 0),
            load(0),
            step(BPF_ALU | BPF_RSH | BPF_K, 5),
        ]);
        for (word, by_action) in words {
            let mut body = vec![step(RESTORE_A, 0)];
            for (action, bits) in by_action {
                body.extend([jump(BPF_JSET, bits, 0, 1), give(action)]);
            }
            body.push(give(UNKNOWN));
            self.on(word, &body);
        }
        self.0.push(give(UNKNOWN));
    }

    fn set_own_pid(&mut self, pid: i32) {
        for instruction in &mut self.0 {
            if instruction.k == OWN_PID {
                instruction.k = pid as u32;
            }
        }
    }

    /// As the kernel reads it, for another process to install.
    pub fn bytes_for(mut self, pid: i32) -> Vec<u8> {
        self.set_own_pid(pid);
        let mut bytes = Vec::new();
        for instruction in self.0 {
            bytes.extend(instruction.code.to_ne_bytes());
            bytes.extend([instruction.jt, instruction.jf]);
            bytes.extend(instruction.k.to_ne_bytes());
        }
        bytes
    }

    /// Binds the calling thread, and returns the listener's descriptor if one is asked for.
    /// Allocates nothing, so a child may call it before `exec`.
    pub fn install(&mut self, pid: i32, listen: bool) -> io::Result<i32> {
        self.set_own_pid(pid);
        let program = libc::sock_fprog {
            len: self.0.len() as u16,
            filter: self.0.as_mut_ptr(),
        };
        let listener = if listen {
            libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
        } else {
            0
        };
        // SAFETY: `program` points to instructions that outlive the call, and the kernel copies them.
        let result = unsafe {
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                listener,
                &program,
            )
        };
        if result < 0 {
            Err(io::Error::last_os_error())
        } else {
            Ok(result as i32)
        }
    }
}

/// Tries a filter that allows everything on the calling thread.
pub fn can_install(listen: bool) -> bool {
    let installed =
        forbid_new_privileges().and_then(|()| Filter(vec![give(ALLOW)]).install(0, listen));
    if let (Ok(listener), true) = (&installed, listen) {
        // SAFETY: the kernel has just returned this descriptor, and nothing else owns it.
        drop(unsafe { OwnedFd::from_raw_fd(*listener) });
    }
    installed.is_ok()
}

pub fn forbid_new_privileges() -> io::Result<()> {
    // SAFETY: this `prctl` takes only numbers.
    let result = unsafe { libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1u64, 0u64, 0u64, 0u64) };
    if result == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

fn argument_in(index: u32, values: &[u32], then: u32, otherwise: u32) -> Vec<sock_filter> {
    let tests = values
        .iter()
        .enumerate()
        .map(|(at, &value)| jump(BPF_JEQ, value, (values.len() - at) as u8, 0));
    [argument(index)]
        .into_iter()
        .chain(tests)
        .chain([give(otherwise), give(then)])
        .collect()
}

fn allow_if_in(index: u32, values: &[u32], otherwise: Vec<sock_filter>) -> Vec<sock_filter> {
    let mut body = argument_in(index, values, ALLOW, REFUSE);
    // In place of the refusal, a jump over the last instruction.
    let refusal = body.len() - 2;
    body[refusal] = jump(BPF_JEQ, 0, 1, 1);
    body.extend(otherwise);
    body
}

fn masked_argument_is(
    index: u32,
    mask: u32,
    value: u32,
    then: u32,
    otherwise: u32,
) -> Vec<sock_filter> {
    let mut body = argument_in(index, &[value], then, otherwise);
    body.insert(1, step(BPF_ALU | BPF_AND | BPF_K, mask));
    body
}

/// Loads the low half of an argument, which is all that the kernel reads of those tested here.
fn argument(index: u32) -> sock_filter {
    load(16 + 8 * index)
}

fn load(offset: u32) -> sock_filter {
    step(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn give(action: u32) -> sock_filter {
    step(BPF_RET | BPF_K, action)
}

fn step(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}

fn jump(test: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter {
        code: (BPF_JMP | test | BPF_K) as u16,
        jt,
        jf,
        k,
    }
}
