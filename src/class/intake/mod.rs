//! Reads a class's folder or archive into a list of students, and loads one submission at a time.

mod layout;
mod listing;

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use crate::error::{Error, Result};
use crate::messages::message;
use crate::outcome::Fact;
use crate::outcome::class::Identity;
use crate::spec::Assignment;
use crate::submission::{Collector, Submission, is_claimed};
use listing::{Item, Place};

pub struct Intake {
    /// By name.
    pub hand_ins: Vec<HandIn>,
    /// What belongs to nobody.
    pub ignored: Vec<String>,
    /// The content of a class archive, end to end. No entry is ever written under its own name.
    unpacked: File,
}

pub struct HandIn {
    pub identity: Identity,
    /// With paths from the top of the submission.
    items: Vec<Item>,
}

impl Intake {
    /// `own` names the command's other files, which may lie in the same folder.
    pub fn open(path: &Path, own: &[&Path], assignment: &Assignment) -> Result<Self> {
        let unpacked = tempfile::tempfile()?;
        let items = listing::list(path, own, &unpacked)?;
        let (hand_ins, ignored) = layout::sort_out(items, &|name| is_claimed(name, assignment))
            .map_err(|name| {
                Error::call(message!(
                    "class-one-submission",
                    path = path.to_string_lossy(),
                    name = name
                ))
            })?;
        if hand_ins.is_empty() {
            return Err(Error::call(message!(
                "class-nobody",
                path = path.to_string_lossy()
            )));
        }
        Ok(Self {
            hand_ins,
            ignored,
            unpacked,
        })
    }

    pub fn identities(&self) -> Vec<&Identity> {
        self.hand_ins
            .iter()
            .map(|hand_in| &hand_in.identity)
            .collect()
    }

    pub fn load(&self, hand_in: &HandIn) -> Submission {
        let mut collector = Collector::default();
        for Item { path, place } in &hand_in.items {
            match *place {
                Place::Folder => {}
                Place::Disk(ref file) => collector.add_file(path, file),
                Place::Unpacked { at, kept, size, .. } => {
                    collector.add(path, size, &mut Slice::new(&self.unpacked, at, kept));
                }
                Place::Link => collector.leave_out_link(path),
                Place::Unreadable => collector.note_unreadable(path),
                Place::Outside => collector.leave_out_climber(path),
            }
        }
        let mut submission = collector.finish();
        // A failed upload is for the teacher to judge, where an absent exercise is simply missing.
        if submission.is_empty() {
            submission.problems.push(Fact::SubmissionEmpty.into());
        }
        submission
    }
}

fn head_of(content: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    content
        .take(crate::submission::archive::HEAD_SIZE)
        .read_to_end(&mut head)
        .map(|_| head)
}

/// Part of a file that several threads read at once.
struct Slice<'a> {
    file: &'a File,
    at: u64,
    end: u64,
}

impl<'a> Slice<'a> {
    fn new(file: &'a File, at: u64, length: u64) -> Self {
        Self {
            file,
            at,
            end: at + length,
        }
    }
}

impl Read for Slice<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = buffer.len().min((self.end - self.at) as usize);
        let count = self.file.read_at(&mut buffer[..wanted], self.at)?;
        self.at += count as u64;
        Ok(count)
    }
}
