//! A program that is loaded once and stopped before its own code, to fork runs from. Its other half is
//! `run/preload/forks.c`.
//!
//! The template is confined as any run is, and its forks inherit that. It waits in a `clone` that the
//! filter hands to us, so letting that call continue is all it takes to start a run.

use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use super::filter::FilterRole;
use super::{Command, Notice, Process, ProcessEvent, Sandbox, Wiring};

/// The template's own processor time counts against the limit of one run, so it is not kept for ever.
const MAX_FORKS: usize = 500;

pub struct ForkTemplate {
    process: Process,
    /// The `clone` that it waits in.
    next_fork: Option<Notice>,
    forks: usize,
    /// The length of each `getrandom` that loading made.
    pub early_draws: Vec<usize>,
}

impl Sandbox {
    /// `None` if the program did not stop where it should.
    pub fn load(&self, command: &Command, wiring: &Wiring) -> io::Result<Option<ForkTemplate>> {
        let mut process = self.spawn_as(FilterRole::Template, command, wiring)?;
        let (mut early_draws, mut is_narrowed) = (Vec::new(), false);
        loop {
            let notice = match process.next_event(&[], Duration::MAX)? {
                ProcessEvent::Call(notice) => notice,
                ProcessEvent::Nothing => continue,
                ProcessEvent::Ended(_) => return Ok(None),
            };
            if notice.is_fork_of_template() && is_narrowed {
                return Ok(Some(ForkTemplate {
                    process,
                    next_fork: Some(notice),
                    forks: 0,
                    early_draws,
                }));
            }
            match notice.call {
                libc::SYS_seccomp if !is_narrowed => {
                    is_narrowed = true;
                    process.proceed(notice);
                }
                libc::SYS_getrandom if notice.length() <= 256 => {
                    early_draws.push(notice.length());
                    let bytes = vec![0x5a; notice.length()];
                    process.supply(notice, &bytes);
                }
                _ => return Ok(None),
            }
        }
    }
}

impl ForkTemplate {
    /// Starts a run, on the template's own terminal unless `stdio` replaces it. `None` if the
    /// template can serve no more. The run must end before the next one starts.
    pub fn fork(&mut self, stdio: Option<[BorrowedFd; 3]>) -> io::Result<Option<Process>> {
        let (Some(fork), ..MAX_FORKS) = (self.next_fork.take(), self.forks) else {
            return Ok(None);
        };
        self.forks += 1;
        self.process.forgive_idleness();
        self.process.proceed(fork);
        // The child's greeting and the template's next `clone` come in either order.
        let mut greeting = None;
        while greeting.is_none() || self.next_fork.is_none() {
            match self.process.next_event(&[], Duration::MAX)? {
                ProcessEvent::Call(notice) if !self.process.made(&notice) => {
                    greeting = Some(notice)
                }
                ProcessEvent::Call(notice) if notice.is_fork_of_template() => {
                    self.next_fork = Some(notice)
                }
                ProcessEvent::Nothing => {}
                ProcessEvent::Call(_) | ProcessEvent::Ended(_) => return Ok(None),
            }
        }
        Ok(greeting.and_then(|greeting| self.process.release_fork(greeting, stdio)))
    }
}
