//! An interpreter that has loaded a harness, to fork runs from. Its other half is `run/preload/fork_server.c`.
//!
//! The server is given nothing of a student's, and so is not confined. Each fork is: it gets its own
//! session, folder, Landlock rules and filter, as a fresh start does, before it returns to the harness.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::PollFlags;
use rustix::process::{
    self, Pid, PidfdFlags, PidfdGetfdFlags, WaitId, WaitIdOptions, pidfd_getfd, pidfd_open,
};

use super::filter::{Filter, FilterRole};
use super::notify::Listener;
use super::process::Started;
use super::{Command, Process, ProcessEvent, ResourceLimits, Sandbox, SandboxLevel, Wiring};

/// For all its forks together, each of which costs it a millisecond or two.
const SERVER_TIME: Duration = Duration::from_secs(24 * 3600);
/// For an answer that is due at once.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct ForkServer {
    requests: UnixStream,
    _process: Process,
}

impl Sandbox {
    /// A fork's listener is fetched with a call that Docker refuses.
    pub fn can_serve_forks(&self) -> bool {
        let can_fetch = || {
            let own = pidfd_open(process::getpid(), PidfdFlags::empty())?;
            pidfd_getfd(&own, own.as_raw_fd(), PidfdGetfdFlags::empty())
        };
        self.level() == SandboxLevel::Full && self.kernel.forks && can_fetch().is_ok()
    }

    /// `None` if the program did not stop where it should, or printed something that belongs in every run.
    pub fn start_fork_server(
        &self,
        command: &Command,
        page: BorrowedFd,
    ) -> io::Result<Option<ForkServer>> {
        let (mut requests, theirs) = UnixStream::pair()?;
        let command = Command {
            limits: ResourceLimits {
                cpu: SERVER_TIME,
                ..command.limits
            },
            ..command.clone()
        };
        let wiring = Wiring {
            stdio: [theirs.as_fd(); 3],
            terminal: None,
            shared: Some(page),
        };
        let mut process = self.spawn_as(FilterRole::Server, &command, &wiring)?;
        requests.set_nonblocking(true)?;
        let mut said = [1; 2];
        let length = loop {
            let watched = [(requests.as_fd(), PollFlags::IN)];
            if let ProcessEvent::Ended(_) = process.next_event(&watched, Duration::MAX)? {
                return Ok(None);
            }
            match requests.read(&mut said) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                length => break length?,
            }
        };
        Ok((said[..length] == [0]).then_some(ForkServer {
            requests,
            _process: process,
        }))
    }

    /// As [`Self::spawn`], for a command that differs from the server's only by its folder and its time.
    /// After an error, nothing of the harness has run.
    pub fn fork_from(
        &self,
        server: &ForkServer,
        command: &Command,
        wiring: &Wiring,
    ) -> io::Result<Process> {
        let (mut link, theirs) = UnixStream::pair()?;
        link.set_read_timeout(Some(PATIENCE))?;
        let slot = self.watchdog.reserve()?;
        send(&server.requests, &[0], [theirs.as_fd()])?;
        drop(theirs);
        let id = read_number(&mut link)?;
        let pid = Pid::from_raw(id.max(0)).ok_or(io::ErrorKind::InvalidData)?;
        // It has to be our child. If not, it ends as the link closes.
        let at_once = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        process::waitid(WaitId::Pid(pid), at_once)?;
        slot.set(id);
        let mut started = Started {
            listener: None,
            own_proc_entry: None,
            slot,
            folders: Vec::new(),
            user: None,
            is_graded: true,
        };
        let confined = self.confine_fork(pid, &mut link, command, wiring, &mut started);
        let process = Process::new(FilterRole::Whole, pid, command.limits, started);
        confined.and_then(|()| link.write_all(&[0]))?;
        Ok(process)
    }

    fn confine_fork(
        &self,
        pid: Pid,
        link: &mut UnixStream,
        command: &Command,
        wiring: &Wiring,
        started: &mut Started,
    ) -> io::Result<()> {
        let id = pid.as_raw_nonzero().get();
        let own_entry = PathBuf::from(format!("/proc/{id}"));
        started.own_proc_entry = Some(File::open(&own_entry)?.into());
        let command = Command {
            readable: &[command.readable, &[own_entry]].concat(),
            ..command.clone()
        };
        let confinement = self.confinement(FilterRole::Whole, &command, wiring)?;
        let (Some(ruleset), Some(page), None) =
            (&confinement.ruleset, wiring.shared, confinement.user)
        else {
            return Err(io::ErrorKind::Unsupported.into());
        };
        let filter = Filter::new(&confinement.policy).bytes_for(id);
        let header = [command.limits.cpu_backstop(), filter.len() as u64 / 8];
        let order = [header.map(u64::to_ne_bytes).as_flattened(), &filter].concat();
        let folder = File::open(command.folder)?;
        let [input, output, errors] = wiring.stdio;
        send(
            link,
            &order,
            [input, output, errors, page, folder.as_fd(), ruleset.as_fd()],
        )?;
        let (number, handle) = (read_number(link)?, pidfd_open(pid, PidfdFlags::empty())?);
        let listener = pidfd_getfd(handle, number, PidfdGetfdFlags::empty())?;
        started.listener = Some(Listener::new(listener, None));
        started.folders = confinement.folders;
        Ok(())
    }
}

fn read_number(link: &mut UnixStream) -> io::Result<i32> {
    let mut bytes = [0; 4];
    link.read_exact(&mut bytes)?;
    Ok(i32::from_ne_bytes(bytes))
}

/// Sends one message with `N` descriptors.
fn send<const N: usize>(
    socket: &UnixStream,
    data: &[u8],
    descriptors: [BorrowedFd; N],
) -> io::Result<()> {
    #[repr(C)]
    struct Control<const N: usize>(libc::cmsghdr, [RawFd; N]);
    // SAFETY: both structures hold only numbers and pointers, for which zero is a valid value.
    let (mut header, mut message): (libc::cmsghdr, libc::msghdr) = unsafe { std::mem::zeroed() };
    header.cmsg_len = (size_of::<libc::cmsghdr>() + size_of::<[RawFd; N]>()) as _;
    (header.cmsg_level, header.cmsg_type) = (libc::SOL_SOCKET, libc::SCM_RIGHTS);
    let mut control = Control(header, descriptors.map(|it| it.as_raw_fd()));
    let mut part = io::IoSlice::new(data);
    (message.msg_iov, message.msg_iovlen) = ((&raw mut part).cast(), 1);
    message.msg_control = (&raw mut control).cast();
    message.msg_controllen = size_of::<Control<N>>() as _;
    // SAFETY: the message points to `part`, which has the layout of an `iovec`, and to `control`. Both outlive the call.
    let sent = unsafe { libc::sendmsg(socket.as_raw_fd(), &message, libc::MSG_NOSIGNAL) };
    match usize::try_from(sent) {
        Ok(sent) if sent == data.len() => Ok(()),
        Ok(_) => Err(io::ErrorKind::WriteZero.into()),
        Err(_) => Err(io::Error::last_os_error()),
    }
}
