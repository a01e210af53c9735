//! A pseudo-terminal of fixed size, which neither echoes nor rewrites.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, OutputModes, Winsize};

use super::Input;
use crate::run::sandbox::Wiring;

pub const CTRL_C: u8 = 3;
const CTRL_D: u8 = 4;

/// What takes the keys that are typed.
#[derive(Clone, Copy)]
pub enum KeyReader {
    Plain,
    /// The program handles each key itself, down to Enter.
    LineEditor,
}

pub struct Terminal {
    pub ours: OwnedFd,
    pub theirs: OwnedFd,
    path: PathBuf,
    /// Its device number.
    pub device: u64,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        pty::unlockpt(&ours)?;
        rustix::io::ioctl_fionbio(&ours, true)?;
        let path = PathBuf::from(OsStr::from_bytes(
            pty::ptsname(&ours, Vec::new())?.as_bytes(),
        ));
        let theirs = rustix::fs::open(
            &path,
            OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
            Mode::empty(),
        )?;
        termios::tcsetwinsize(
            &theirs,
            Winsize {
                ws_row: 24,
                ws_col: 80,
                ws_xpixel: 0,
                ws_ypixel: 0,
            },
        )?;

        let mut settings = termios::tcgetattr(&theirs)?;
        settings.output_modes.remove(OutputModes::OPOST);
        settings.input_modes.remove(InputModes::IXON);
        settings.local_modes.remove(LocalModes::ECHO);
        termios::tcsetattr(&theirs, OptionalActions::Now, &settings)?;
        Ok(Self {
            ours,
            device: rustix::fs::fstat(&theirs)?.st_rdev,
            theirs,
            path,
        })
    }

    pub fn wiring(&self) -> Wiring<'_> {
        Wiring {
            stdio: [self.theirs.as_fd(); 3],
            terminal: Some(&self.path),
            shared: None,
        }
    }

    pub fn has_unread_input(&self) -> io::Result<bool> {
        is_readable(&self.theirs)
    }

    pub fn enter(&self, input: &Input) -> io::Result<KeyReader> {
        let mut settings = termios::tcgetattr(&self.theirs)?;
        // The transcript records what is typed; a program that turns echo on would double it.
        if settings
            .local_modes
            .intersects(LocalModes::ECHO | LocalModes::ECHONL)
        {
            settings
                .local_modes
                .remove(LocalModes::ECHO | LocalModes::ECHONL);
            termios::tcsetattr(&self.theirs, OptionalActions::Now, &settings)?;
        }
        let by_line = settings.local_modes.contains(LocalModes::ICANON);
        let bytes = match input {
            Input::Line(text) => [text.as_bytes(), b"\n"].concat(),
            Input::Keys(text) if by_line => [text.as_bytes(), &[CTRL_D]].concat(),
            Input::Keys(text) => text.as_bytes().to_vec(),
            Input::End | Input::Piped(_) => vec![CTRL_D],
            Input::Interrupt => vec![CTRL_C],
        };
        let mut rest = &bytes[..];
        while !rest.is_empty() {
            rest = &rest[rustix::io::retry_on_intr(|| rustix::io::write(&self.ours, rest))?..];
        }
        if *input == Input::Interrupt {
            // Has the kernel take the key, and so send its signal, before the program goes on.
            self.has_unread_input()?;
        }
        if by_line || settings.input_modes.contains(InputModes::ICRNL) {
            Ok(KeyReader::Plain)
        } else {
            Ok(KeyReader::LineEditor)
        }
    }
}

/// What the forks of one program print to, and the terminal that they take it for.
pub struct ForkOutput {
    pub terminal: Terminal,
    pub ours: OwnedFd,
    theirs: OwnedFd,
}

impl ForkOutput {
    pub fn open() -> io::Result<Self> {
        let (ours, theirs) = pipe_with(PipeFlags::CLOEXEC)?;
        rustix::io::ioctl_fionbio(&ours, true)?;
        Ok(Self {
            terminal: Terminal::open()?,
            ours,
            theirs,
        })
    }

    pub fn wiring(&self) -> Wiring<'_> {
        let mut wiring = self.terminal.wiring();
        wiring.stdio[1..].fill(self.theirs.as_fd());
        wiring
    }

    /// Drops what has not been read, and tells whether there was any.
    pub fn wipe(&self) -> bool {
        let reads = std::iter::repeat_with(|| rustix::io::read(&self.ours, &mut [0; 4096]));
        reads.take_while(|count| matches!(count, Ok(1..))).count() > 0
    }
}

/// Polling, unlike asking for a count, first lets through what is still in the kernel's queue.
fn is_readable(end: &OwnedFd) -> io::Result<bool> {
    let mut descriptors = [PollFd::new(end, PollFlags::IN)];
    Ok(rustix::io::retry_on_intr(|| poll(&mut descriptors, Some(&Timespec::default())))? > 0)
}
