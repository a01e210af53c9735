//! Which system calls a confined process may make. Any call not named here fails with `ENOSYS`,
//! so a call that a later kernel adds opens no hole.

use libc::*;

/// Calls that act only on the process itself, or on files as Landlock allows.
#[rustfmt::skip]
pub const ALLOWED: &[c_long] = &[
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev,
    SYS_close, SYS_close_range, SYS_lseek, SYS_dup, SYS_dup3, SYS_pipe2, SYS_flock, SYS_fsync, SYS_fdatasync,
    SYS_ftruncate, SYS_copy_file_range, SYS_splice, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs,
    SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir,
    SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_umask,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier,
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_getcpu, SYS_personality, SYS_restart_syscall,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_setitimer, SYS_getitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep, SYS_times,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_setresuid, SYS_setresgid, SYS_getpriority,
    SYS_getrusage, SYS_uname, SYS_sysinfo, SYS_getrandom,
    SYS_execveat, SYS_tee, SYS_preadv2, SYS_pwritev2, SYS_signalfd4, SYS_timerfd_gettime, SYS_timer_getoverrun,
    SYS_getsockopt, SYS_setsockopt, SYS_getsockname, SYS_getpeername, SYS_setuid, SYS_setgid, SYS_setreuid,
    SYS_setregid, SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_mincore,
];

/// Those that a graded program may make, and a build may not.
#[rustfmt::skip]
pub const ALLOWED_IN_RUNS: &[c_long] = &[
    SYS_setpgid, SYS_symlinkat, SYS_mknodat,
    #[cfg(target_arch = "x86_64")] SYS_symlink,
    #[cfg(target_arch = "x86_64")] SYS_mknod,
];

/// Calls that report success and do nothing, since a program cannot tell.
pub const WITHOUT_EFFECT: &[c_long] = &[
    SYS_sync,
    SYS_syncfs,
    SYS_mlock,
    SYS_munlock,
    SYS_sched_setaffinity,
];

/// They fail as on a file system that has no such attributes, which `cp` and `ls` take in silence.
#[rustfmt::skip]
pub const ATTRIBUTES: &[c_long] = &[
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_listxattr,
    SYS_llistxattr, SYS_flistxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
];

/// Calls that send a signal to their first argument.
pub const KILLS: &[c_long] = &[
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
];

/// The older spellings of allowed calls, which newer architectures never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub const ALLOWED_LEGACY: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir, SYS_rmdir, SYS_unlink,
    SYS_rename, SYS_renameat, SYS_link, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create,
    SYS_epoll_wait, SYS_pause, SYS_alarm, SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl,
    SYS_sendfile, SYS_fadvise64, SYS_signalfd, SYS_eventfd,
];
/// `renameat`, `sendfile`, `getrlimit`, `setrlimit` and `fadvise64`, which libc does not all name here.
#[cfg(target_arch = "aarch64")]
pub const ALLOWED_LEGACY: &[c_long] = &[38, 71, 163, 164, 223];

/// Calls that Landlock does not cover, and that change a file's metadata.
#[rustfmt::skip]
pub const METADATA: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
    #[cfg(target_arch = "x86_64")] SYS_chown,
    #[cfg(target_arch = "x86_64")] SYS_lchown,
];

/// Refused calls that a program makes on purpose. Runtimes try others, and do without.
#[rustfmt::skip]
pub const REPORTED: &[(c_long, &str)] = &[
    (SYS_bind, "bind"), (SYS_connect, "connect"), (SYS_listen, "listen"), (SYS_sendmsg, "sendmsg"),
    (SYS_shmget, "shmget"), (SYS_semget, "semget"), (SYS_msgget, "msgget"), (SYS_mq_open, "mq_open"),
    (SYS_memfd_create, "memfd_create"), (SYS_inotify_init1, "inotify_init"),
    (SYS_sched_setscheduler, "sched_setscheduler"), (SYS_sched_setparam, "sched_setparam"),
    (SYS_ptrace, "ptrace"), (SYS_process_vm_readv, "process_vm_readv"), (SYS_mount, "mount"),
    (SYS_chroot, "chroot"), (SYS_reboot, "reboot"), (SYS_vmsplice, "vmsplice"), (SYS_mlockall, "mlockall"),
    #[cfg(target_arch = "x86_64")] (SYS_inotify_init, "inotify_init"),
];

/// Calls that are refused for some of their arguments.
#[rustfmt::skip]
const PARTLY_REFUSED: &[(c_long, &str)] = &[
    (SYS_socket, "socket"), (SYS_socketpair, "socketpair"), (SYS_ioctl, "ioctl"), (SYS_fcntl, "fcntl"),
    (SYS_prlimit64, "prlimit"), (SYS_setpriority, "setpriority"), (SYS_unshare, "unshare"),
    (SYS_fallocate, "fallocate"), (SYS_utimensat, "utimensat"), (SYS_fchown, "chown"), (SYS_fchownat, "chown"),
    #[cfg(target_arch = "x86_64")] (SYS_chown, "chown"),
    #[cfg(target_arch = "x86_64")] (SYS_lchown, "chown"),
];

/// What a report calls a refused call.
pub fn call_name(call: c_long) -> Option<&'static str> {
    let mut named = REPORTED.iter().chain(PARTLY_REFUSED);
    match named.find(|(known, _)| *known == call) {
        Some((_, name)) => Some(name),
        None if OPENS.iter().any(|&(open, _)| open == call) => Some("open"),
        None if METADATA.contains(&call) => Some("chmod"),
        None => KILLS.contains(&call).then_some("kill"),
    }
}

#[rustfmt::skip]
pub const FORKS: &[c_long] = &[
    #[cfg(target_arch = "x86_64")] SYS_fork,
    #[cfg(target_arch = "x86_64")] SYS_vfork,
];

/// Each call that opens a file, with the index of its flags.
#[rustfmt::skip]
pub const OPENS: &[(c_long, u32)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")] (SYS_open, 1),
];

pub const READS: &[c_long] = &[SYS_read, SYS_readv];

#[rustfmt::skip]
pub const POLLS: &[c_long] = &[SYS_ppoll, #[cfg(target_arch = "x86_64")] SYS_poll];

#[rustfmt::skip]
pub const SELECTS: &[c_long] = &[SYS_pselect6, #[cfg(target_arch = "x86_64")] SYS_select];

/// Calls that wait on the set that their first argument names.
#[rustfmt::skip]
pub const EPOLLS: &[c_long] = &[
    SYS_epoll_pwait,
    #[cfg(target_arch = "x86_64")] SYS_epoll_wait,
];

/// Terminal settings and descriptor flags. Not `TIOCSTI`, `FIOSETOWN` or a file system's own.
#[rustfmt::skip]
pub const IOCTLS: &[u32] = &[
    TCGETS as u32, TCSETS as u32, TCSETSW as u32, TCSETSF as u32, TCGETS2 as u32, TCSETS2 as u32,
    TCSETSW2 as u32, TCSETSF2 as u32, TCFLSH as u32, TCSBRK as u32, TIOCGWINSZ as u32, TIOCGPGRP as u32,
    FIONREAD as u32, FIONBIO as u32, FIOCLEX as u32, FIONCLEX as u32, TIOCSPGRP as u32, TIOCGSID as u32,
];

/// Refused requests that a program makes on purpose.
pub const REPORTED_IOCTLS: &[u32] = &[TIOCSTI as u32, TIOCSWINSZ as u32, TIOCSCTTY as u32];

/// The `fcntl` commands that aim a signal at another process or stall it: the second is `F_SETOWN_EX`.
pub const HOSTILE_FCNTLS: &[u32] = &[F_SETOWN as u32, 15, F_SETLEASE as u32];
