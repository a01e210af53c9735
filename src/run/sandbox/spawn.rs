//! Starts a confined child.
//!
//! The child borrows the grader's memory until `exec`, as with `vfork`, so starting it costs the
//! same however large the grader is. It borrows the descriptor table too, which is how the seccomp
//! listener that it creates reaches the grader. In return it must not allocate, lock or unwind.

use std::convert::Infallible;
use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

use rustix::fs::Mode;
use rustix::process::{self, Pid, Resource, Rlimit, Signal};

use super::filter::{Filter, FilterRole, Policy, forbid_new_privileges};
use super::notify::Listener;
use super::process::Started;
use super::user::User;
use super::watchdog::WatchSlot;
use super::{Command, MIB, Process, ResourceLimits, SHARED_FD, Sandbox, Wiring, files, folder};

/// Address space for the stack and the C library, on top of what the program may allocate.
const ADDRESS_SPACE_ALLOWANCE: u64 = 16 * MIB;
const STACK: u64 = 8 * MIB;

/// Everything that the child needs, prepared beforehand, and what it reports back.
struct SpawnPlan<'a> {
    role: FilterRole,
    program: CString,
    args: Vec<*const c_char>,
    env: Vec<*const c_char>,
    folder: CString,
    wiring: &'a Wiring<'a>,
    limits: ResourceLimits,
    confined: bool,
    user: Option<User>,
    ruleset: Option<OwnedFd>,
    filter: Option<Filter>,
    listen: bool,
    slot: WatchSlot,
    listener: Option<c_int>,
    own_proc_entry: Option<c_int>,
    error: Option<io::Error>,
}

/// What a child may do.
pub(super) struct Confinement {
    /// Those that it can write in.
    pub folders: Vec<PathBuf>,
    pub user: Option<User>,
    pub policy: Policy,
    pub ruleset: Option<OwnedFd>,
}

impl Sandbox {
    pub fn spawn(&self, command: &Command, wiring: &Wiring) -> io::Result<Process> {
        self.spawn_as(FilterRole::Whole, command, wiring)
    }

    pub(super) fn spawn_as(
        &self,
        role: FilterRole,
        command: &Command,
        wiring: &Wiring,
    ) -> io::Result<Process> {
        let args = command
            .args
            .iter()
            .map(|arg| c_string(arg))
            .collect::<io::Result<Vec<_>>>()?;
        let setting =
            |(name, value): &(_, _)| c_string(&[name, value].map(OsStr::new).join(OsStr::new("=")));
        let env = command
            .env
            .iter()
            .map(setting)
            .collect::<io::Result<Vec<_>>>()?;
        let Confinement {
            folders,
            user,
            policy,
            ruleset,
        } = self.confinement(role, command, wiring)?;
        let (program, folder) = (
            c_string(command.program.as_os_str())?,
            c_string(command.folder.as_os_str())?,
        );
        let mut plan = SpawnPlan {
            role,
            program,
            args: pointers(&args),
            env: pointers(&env),
            folder,
            wiring,
            limits: command.limits,
            confined: self.confined,
            user,
            ruleset,
            filter: (self.kernel.seccomp && role != FilterRole::Server)
                .then(|| Filter::new(&policy)),
            listen: policy.notify,
            slot: self.watchdog.reserve()?,
            listener: None,
            own_proc_entry: None,
            error: None,
        };
        let pid = start(&mut plan)?;
        // SAFETY: the child opened these in our table and left them to us.
        let own = |descriptor| unsafe { OwnedFd::from_raw_fd(descriptor) };
        let started = Started {
            listener: plan.listener.map(own).map(|it| Listener::new(it, user)),
            own_proc_entry: plan.own_proc_entry.map(own),
            slot: plan.slot,
            folders,
            user,
            is_graded: policy.graded,
        };
        let process = Process::new(role, pid, command.limits, started);
        plan.error.map_or(Ok(process), Err)
    }

    pub(super) fn confinement(
        &self,
        role: FilterRole,
        command: &Command,
        wiring: &Wiring,
    ) -> io::Result<Confinement> {
        // A notified call can be interrupted, and only a graded program has the library that retries it.
        let notify = self.kernel.notify && wiring.shared.is_some() && role != FilterRole::Server;
        let mut folders = vec![command.folder.to_owned()];
        folders.extend(wiring.shared.map(|_| folder::temporary_of(command.folder)));
        let writable: Vec<_> = folders.iter().map(|folder| &**folder).collect();
        let user = self.user_for(command, &writable, wiring);
        let policy = Policy {
            role,
            confined: self.confined,
            notify,
            terminal: wiring.terminal.is_some(),
            graded: wiring.shared.is_some(),
            signals_scoped: self.kernel.scopes_signals(),
            own_user: user.is_some(),
        };
        let ruleset = (self.confined && self.kernel.landlock > 0 && role != FilterRole::Server)
            .then(|| {
                self.system_files
                    .ruleset(&self.kernel, command, &writable, wiring)
            })
            .transpose()?;
        Ok(Confinement {
            folders,
            user,
            policy,
            ruleset,
        })
    }

    fn user_for(&self, command: &Command, writable: &[&Path], wiring: &Wiring) -> Option<User> {
        if !self.separates_users {
            return None;
        }
        let readable = command.readable.iter().map(|path| &**path);
        let user = User::take_over(writable, readable.chain([command.program]))?;
        wiring.stdio.iter().for_each(|&it| user.own_stream(it));
        Some(user)
    }
}

fn c_string(text: &OsStr) -> io::Result<CString> {
    Ok(CString::new(text.as_bytes())?)
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings
        .iter()
        .map(|string| string.as_ptr())
        .chain([null()])
        .collect()
}

/// Returns once the child has called `exec`, or failed to.
fn start(plan: &mut SpawnPlan) -> io::Result<Pid> {
    extern "C" fn child(plan: *mut c_void) -> c_int {
        // SAFETY: this is the plan given to `clone`, and its owner is suspended until we exec or exit.
        let plan = unsafe { &mut *plan.cast::<SpawnPlan>() };
        let Err(error) = plan.become_program();
        plan.error = Some(error);
        127
    }
    let mut stack = Box::<[u128]>::new_uninit_slice(4096);
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_FILES | libc::SIGCHLD;
    let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: the stack is aligned and outlives the child's use of it. Signals are blocked
    // meanwhile, so that no handler of ours runs in the child, and both sets are written before use.
    let (pid, error) = unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
        let pid = libc::clone(
            child,
            stack.as_mut_ptr_range().end.cast(),
            flags,
            (&raw mut *plan).cast(),
        );
        let error = io::Error::last_os_error();
        libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), null_mut());
        (pid, error)
    };
    Pid::from_raw(pid.max(0)).ok_or(error)
}

impl SpawnPlan<'_> {
    fn become_program(&mut self) -> io::Result<Infallible> {
        let pid = self.lead_own_session()?;
        process::chdir(&self.folder)?;
        process::umask(Mode::from_raw_mode(0o022));
        fix_address_layout();
        if let Some(user) = self.user {
            user.assume()?;
        }
        // A change of user would undo this. A server outlives the thread that starts it, and ends with its socket.
        if self.role != FilterRole::Server {
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
        }
        forbid_new_privileges()?;
        if self.confined {
            drop_capabilities()?;
        }
        self.restrict_files()?;
        if let Some(filter) = &mut self.filter {
            let listener = filter.install(pid, self.listen)?;
            self.listener = self.listen.then_some(listener);
        }
        self.keep_only_own_descriptors()?;
        self.set_limits()?;
        reset_signals();
        // SAFETY: both lists end in a null, and point to strings that the suspended parent holds.
        unsafe { libc::execve(self.program.as_ptr(), self.args.as_ptr(), self.env.as_ptr()) };
        Err(io::Error::last_os_error())
    }

    fn lead_own_session(&self) -> io::Result<i32> {
        // SAFETY: the call takes nothing. It is not rustix's, which rejects the 0 that gVisor returns.
        if unsafe { libc::setsid() } < 0 {
            return Err(io::Error::last_os_error());
        }
        let pid = process::getpid().as_raw_nonzero().get();
        self.slot.set(pid);
        if self.wiring.terminal.is_some() {
            process::ioctl_tiocsctty(self.wiring.stdio[0])?;
        }
        Ok(pid)
    }

    fn restrict_files(&mut self) -> io::Result<()> {
        let Some(ruleset) = &self.ruleset else {
            return Ok(());
        };
        // The grader keeps this open: the rule would lapse if the kernel forgot the entry.
        // SAFETY: the path is a terminated string.
        let entry = unsafe { libc::open(c"/proc/self".as_ptr(), libc::O_PATH | libc::O_CLOEXEC) };
        self.own_proc_entry = (entry >= 0).then_some(entry);
        files::restrict_self(ruleset.as_raw_fd(), self.own_proc_entry)
    }

    fn keep_only_own_descriptors(&self) -> io::Result<()> {
        let checked = |result: c_int| {
            if result < 0 {
                Err(io::Error::last_os_error())
            } else {
                Ok(())
            }
        };
        // SAFETY: these calls take only numbers, and after the first they act on a private table.
        unsafe {
            // Closing an empty range is the one way to a private table that Docker allows.
            let (none, unshare) = (u32::MAX, libc::CLOSE_RANGE_UNSHARE);
            if libc::syscall(libc::SYS_close_range, none, none, unshare) < 0 {
                checked(libc::unshare(libc::CLONE_FILES))?;
            }
            for (target, source) in (0..).zip(self.wiring.stdio) {
                checked(libc::dup2(source.as_raw_fd(), target))?;
            }
            if let Some(shared) = self.wiring.shared {
                checked(libc::dup2(shared.as_raw_fd(), 3))?;
            }
            let first_unwanted = if self.wiring.shared.is_some() { 4 } else { 3 };
            if libc::syscall(libc::SYS_close_range, first_unwanted, u32::MAX, 0) < 0 {
                (first_unwanted..4096).for_each(|descriptor| _ = libc::close(descriptor));
            }
            if self.wiring.shared.is_some() {
                checked(libc::dup2(3, SHARED_FD))?;
                libc::close(3);
            }
        }
        Ok(())
    }

    fn set_limits(&self) -> io::Result<()> {
        let ResourceLimits {
            memory,
            bound_address_space,
            tasks,
            file_size,
            open_files,
            ..
        } = self.limits;
        let lower_with_reserve = |resource, wanted: u64, reserve: u64| {
            let ceiling = process::getrlimit(resource).maximum.unwrap_or(u64::MAX);
            let limit = Rlimit {
                current: Some(wanted.min(ceiling)),
                maximum: Some((wanted + reserve).min(ceiling)),
            };
            process::setrlimit(resource, limit)
        };
        let lower = |resource, wanted| lower_with_reserve(resource, wanted, 0);
        lower(Resource::Cpu, self.limits.cpu_backstop())?;
        if bound_address_space {
            // The preloaded library draws on the reserve for the stack of each thread.
            let stacks = tasks as u64 * STACK;
            lower_with_reserve(Resource::As, memory + ADDRESS_SPACE_ALLOWANCE, stacks)?;
        }
        lower(Resource::Stack, STACK)?;
        lower(Resource::Fsize, file_size)?;
        lower(Resource::Nofile, open_files)?;
        // One byte, unlike zero, also stops a core dump that is piped to a crash reporter.
        Ok(lower(Resource::Core, 1)?)
    }
}

/// Binds the calling thread. Docker and gVisor refuse it.
pub(super) fn fix_address_layout() -> bool {
    // SAFETY: the call takes only a number.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) >= 0 }
}

/// With `no_new_privs` set, `exec` does not give them back, even to root.
fn drop_capabilities() -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    // Otherwise root's `exec` counts as raising privileges, which makes addresses random again.
    // SAFETY: the call takes only numbers. It fails, to no harm, for an ordinary user.
    unsafe {
        libc::prctl(
            libc::PR_SET_SECUREBITS,
            libc::SECBIT_NOROOT as libc::c_ulong,
        )
    };
    let (header, no_capabilities) = ([VERSION_3, 0], [0u32; 6]);
    // SAFETY: both arrays have the size and layout that this version of the call reads.
    let result =
        unsafe { libc::syscall(libc::SYS_capset, header.as_ptr(), no_capabilities.as_ptr()) };
    if result == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

/// An ignored or blocked signal would be inherited, and Rust ignores `SIGPIPE`.
fn reset_signals() {
    let mut none = MaybeUninit::uninit();
    // SAFETY: the child has its own handler table, and the set is written before it is read.
    unsafe {
        (1..32).for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
        libc::sigemptyset(none.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), null_mut());
    }
}
