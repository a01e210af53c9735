//! Collects what a program prints, and tells when that has become a flood.

use std::io;
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::io::Errno;

use super::RunState;
use crate::run::sandbox::Limit;

/// What is kept of a turn that was cut off. Where it was cut depends on timing; its start does not.
const KEPT_WHEN_CUT: usize = 2000;
/// A loop of tiny writes runs out of time before it fills the limit. It is a flood all the same.
const STEADY_FLOOD: usize = 16 * 1024;
const BLANK_FLOOD: usize = 32 * 1024;

pub struct OutputBuffer {
    pub bytes: Vec<u8>,
    limit: usize,
    /// The program's processor time when it last printed.
    last_printed_at: Duration,
    trailing_line_breaks: usize,
}

impl OutputBuffer {
    pub fn new(limit: usize) -> Self {
        Self {
            bytes: Vec::new(),
            limit,
            last_printed_at: Duration::ZERO,
            trailing_line_breaks: 0,
        }
    }

    /// Reads what is available without waiting, up to one byte past the limit.
    pub fn drain(&mut self, source: impl AsFd, cpu: Duration) -> io::Result<()> {
        let mut block = [0; 8 * 1024];
        while !self.is_flood() {
            let room = block.len().min(self.limit + 1 - self.bytes.len());
            match rustix::io::read(&source, &mut block[..room]) {
                Ok(0) | Err(Errno::AGAIN | Errno::IO) => break,
                Ok(count) => self.append(&block[..count], cpu),
                Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    fn append(&mut self, bytes: &[u8], cpu: Duration) {
        for &byte in bytes {
            // Once reached, the count stays, so the verdict does not depend on how the reads fell.
            if self.trailing_line_breaks < BLANK_FLOOD {
                self.trailing_line_breaks = if byte == b'\n' {
                    self.trailing_line_breaks + 1
                } else {
                    0
                };
            }
        }
        self.bytes.extend(bytes);
        self.last_printed_at = cpu;
    }

    pub fn is_flood(&self) -> bool {
        self.bytes.len() > self.limit || self.trailing_line_breaks >= BLANK_FLOOD
    }

    /// The state that a turn really ended in.
    pub fn settle(&mut self, state: RunState, cpu: Duration) -> RunState {
        let out_of_time = state == RunState::Exceeded(Limit::Cpu);
        let still_printing =
            self.bytes.len() >= STEADY_FLOOD && self.last_printed_at >= cpu * 3 / 4;
        let state = if self.is_flood() || (out_of_time && still_printing) {
            RunState::Flooded
        } else {
            state
        };
        if out_of_time || state == RunState::Flooded {
            self.bytes.truncate(KEPT_WHEN_CUT);
        }
        state
    }
}
