//! Reads a class's folder or archive into a list of students, and loads one submission at a time.

mod attempts;
mod canvas;
mod commit_time;
mod layout;
mod listing;
pub mod online_text;
mod pulled;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::moodle::{MANIFEST, Manifest};
use crate::grade::submission::{Collector, Submission, is_claimed};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::class::Identity;
use crate::model::outcome::{Fact, Status};
use crate::model::source::{extension_of, name_of};
use crate::spec::Assignment;
use listing::{ListedFile, Storage};

/// How many hand-ins are opened to tell whether the layout was understood.
const SAMPLE: usize = 15;
/// How many bytes of a file tell it from another.
const DIGESTED: u64 = 1 << 20;
/// The name under which online text is kept when it is not graded.
pub const ONLINE_TEXT: &str = "online-text.txt";

pub struct Intake<'a> {
    /// By name.
    pub hand_ins: Vec<HandIn>,
    /// What belongs to nobody.
    pub ignored: Vec<String>,
    /// The path of `pull`'s manifest, which stands for the worksheet.
    pub manifest: Option<PathBuf>,
    assignment: &'a Assignment,
    /// Most hand-ins hold nothing that is asked for, so they may not be students at all.
    is_doubtful: bool,
    /// The content of a class archive, end to end. No entry is ever written under its own name.
    unpacked: File,
}

#[derive(Default)]
pub struct HandIn {
    pub identity: Identity,
    /// With paths from the top of the submission.
    items: Vec<ListedFile>,
    /// The files of earlier attempts, the latest first.
    earlier: Vec<ListedFile>,
    /// What was typed into the platform's editor.
    typed: Option<Storage>,
    /// Blackboard's, which has the student's name.
    receipt: Option<Storage>,
}

impl HandIn {
    /// Where it lies on the disk, if it is a folder with a file in it.
    fn folder(&self) -> Option<&Path> {
        self.items
            .iter()
            .find_map(|item| match &item.place {
                Storage::Disk(file) => file.ancestors().nth(item.path.split('/').count()),
                _ => None,
            })
            // A student who is a file lies in the class's folder, whose commits are the teacher's.
            .filter(|folder| {
                folder
                    .file_name()
                    .is_some_and(|name| name.to_string_lossy().nfc().eq(self.identity.id.chars()))
            })
    }
}

/// A class as it is being sorted out.
#[derive(Default)]
struct SortedClass {
    /// By id.
    hand_ins: BTreeMap<String, HandIn>,
    ignored: BTreeSet<String>,
}

impl SortedClass {
    fn hand_in(&mut self, identity: Identity) -> &mut HandIn {
        self.hand_ins
            .entry(identity.id.clone())
            .or_insert_with(|| HandIn {
                identity,
                ..HandIn::default()
            })
    }
}

impl<'a> Intake<'a> {
    /// `own` names the command's other files, which may lie in the same folder.
    pub fn open(path: &Path, own: &[&Path], assignment: &'a Assignment) -> Result<Self> {
        let unpacked = tempfile::tempfile()?;
        let items = listing::list(path, own, &unpacked)?;
        let shown = path.to_string_lossy();
        let manifest = Some(path.join(MANIFEST)).filter(|manifest| manifest.is_file());
        let (mut hand_ins, ignored) =
            match &manifest {
                Some(manifest) => pulled::sort_out(items, &Manifest::read(manifest)?),
                None => layout::sort_out(items, &|name| is_claimed(name, assignment)).map_err(
                    |name| Error::call(message!("class-one-submission", path = shown, name = name)),
                )?,
            };
        if hand_ins.is_empty() {
            return Err(Error::call(message!("class-nobody", path = shown)));
        }
        let mut intake = Self {
            hand_ins: Vec::new(),
            ignored,
            manifest,
            assignment,
            is_doubtful: false,
            unpacked,
        };
        intake.read_receipts(&mut hand_ins);
        if let Some(late) = assignment.late {
            commit_time::date(&mut hand_ins, late.zone);
        }
        hand_ins.sort_by_cached_key(|hand_in| super::sort_key(&hand_in.identity.name));
        intake.hand_ins = hand_ins;
        intake.is_doubtful = intake.check_layout(&shown)?;
        Ok(intake)
    }

    fn read_receipts(&self, hand_ins: &mut [HandIn]) {
        let mut taken: BTreeSet<_> = hand_ins.iter().map(|one| one.identity.id.clone()).collect();
        for HandIn {
            identity, receipt, ..
        } in hand_ins
        {
            let text = receipt.as_ref().and_then(|place| self.text(place));
            let Some((name, user)) = text.as_deref().and_then(attempts::read_receipt) else {
                continue;
            };
            identity.name = name;
            // What all the user names begin with was taken for part of the title.
            if user.ends_with(&identity.id) && taken.insert(user.clone()) {
                identity.id = user;
            }
        }
    }

    /// Refuses a class where nobody has anything that is asked for, which would all be zeros.
    /// Returns whether most have nothing.
    fn check_layout(&self, path: &str) -> Result<bool> {
        let has_nothing_asked = |hand_in: &HandIn| self.lacks_everything(&self.load(hand_in));
        // What cannot be opened, or is online text, does not speak for the assignment.
        let says_nothing = |hand_in: &HandIn| {
            let submission = self.load(hand_in);
            submission.files.is_empty() || self.lacks_everything(&submission)
        };
        let mut lacking = Vec::new();
        if self.hand_ins.iter().all(says_nothing) {
            lacking.extend(self.hand_ins.iter().filter(|one| has_nothing_asked(one)));
        }
        if let [first, _, ..] = lacking[..]
            && 2 * lacking.len() > self.hand_ins.len()
        {
            let exercises = self.assignment.exercises.iter();
            let wanted: Vec<_> = exercises.flat_map(|one| &one.sources).take(6).collect();
            let submission = self.load(first);
            let found = submission.files.iter().take(3).map(|file| &file.path);
            return Err(Error::call(message!(
                "class-nothing-found",
                path = path,
                wanted = wanted,
                student = first.identity.name,
                found = found.collect::<Vec<_>>()
            )));
        }
        let is_plain = |hand_in: &&HandIn| hand_in.identity.platform.is_none();
        let step = self.hand_ins.len().div_ceil(SAMPLE);
        let sample: Vec<_> = self.hand_ins.iter().step_by(step).collect();
        let strange = sample.iter().copied().filter(is_plain);
        let strange = strange.filter(|one| has_nothing_asked(one)).count();
        Ok(sample.len() > 1 && 2 * strange > sample.len())
    }

    fn lacks_everything(&self, submission: &Submission) -> bool {
        let exercises = &self.assignment.exercises;
        !exercises.is_empty()
            && exercises.iter().all(|exercise| {
                let found = submission.sources(exercise, self.assignment, false);
                found.is_err_and(|refusal| refusal.status == Status::Missing)
            })
    }

    pub fn identities(&self) -> Vec<&Identity> {
        self.hand_ins
            .iter()
            .map(|hand_in| &hand_in.identity)
            .collect()
    }

    pub fn load(&self, hand_in: &HandIn) -> Submission {
        let mut submission = self.collect(&hand_in.items).finish();
        if let ([file], Some(name)) = (&mut submission.files[..], self.only_source()) {
            // In a class of `alpha.c` and `beta.c`, the name is the student's and not the program's.
            let stem = file.path.rsplit_once('.').map(|(stem, _)| stem);
            if stem == Some(&hand_in.identity.id) && extension_of(&file.path) == extension_of(&name)
            {
                file.path = name;
            }
        }
        // A failed upload is for the teacher to judge, where an absent exercise is simply missing.
        if submission.is_empty() && hand_in.typed.is_some() {
            submission.problems.push(Fact::SubmissionOnlineText.into());
        } else if submission.is_empty() {
            submission.problems.push(Fact::SubmissionEmpty.into());
        } else if self.is_doubtful && self.lacks_everything(&submission) {
            submission
                .problems
                .push(Fact::SubmissionUnrecognised.into());
        }
        submission
    }

    /// The online text as the assignment's one source, when no file was handed in.
    pub fn load_online_text(&self, hand_in: &HandIn) -> Option<Submission> {
        let mut collector = Collector::default();
        self.add_online_text(&mut collector, hand_in, &self.only_source()?);
        let submission = collector.finish();
        (hand_in.items.is_empty() && !submission.is_empty()).then_some(submission)
    }

    /// What was handed in and is not graded: online text, and earlier attempts.
    pub fn load_aside(&self, hand_in: &HandIn) -> Submission {
        let mut collector = self.collect(&hand_in.earlier);
        self.add_online_text(&mut collector, hand_in, ONLINE_TEXT);
        collector.finish()
    }

    /// A digest of what a hand-in holds, however it is packed. `submission` is what it gave.
    pub fn version(&self, hand_in: &HandIn, submission: &Submission) -> String {
        let typed = hand_in.typed.as_ref().and_then(|place| self.text(place));
        let unopened = (!submission.problems.is_empty()).then(|| self.digest(hand_in));
        let mut parts = BTreeSet::new();
        for text in typed.iter().chain(&unopened) {
            parts.insert(*blake3::hash(text.as_bytes()).as_bytes());
        }
        for file in &submission.files {
            let mut hasher = blake3::Hasher::new();
            hasher.update(name_of(&file.path).to_lowercase().as_bytes());
            parts.insert(*hasher.update(&file.content).finalize().as_bytes());
        }
        super::decisions::digest(&parts)
    }

    /// Tells one hand-in that cannot be opened from another.
    pub fn digest(&self, hand_in: &HandIn) -> String {
        let mut hasher = blake3::Hasher::new();
        for ListedFile { place, .. } in &hand_in.items {
            let read = match *place {
                Storage::Disk(ref path) => File::open(path)
                    .and_then(|file| io::copy(&mut file.take(DIGESTED), &mut hasher)),
                Storage::Unpacked { at, kept, .. } => io::copy(
                    &mut Slice::new(&self.unpacked, at, kept.min(DIGESTED)),
                    &mut hasher,
                ),
                _ => continue,
            };
            hasher.update(&read.unwrap_or(0).to_le_bytes());
        }
        hasher.finalize().to_hex()[..16].to_owned()
    }

    /// A name for the only file that the assignment requires, if it requires only one.
    fn only_source(&self) -> Option<String> {
        let required = self.assignment.exercises.iter().filter(|one| !one.bonus);
        let sources: BTreeSet<_> = required.flat_map(|one| &one.sources).collect();
        let first = sources.first()?;
        (sources.len() == 1).then(|| name_of(first).replace('*', "main"))
    }

    fn add_online_text(&self, collector: &mut Collector, hand_in: &HandIn, name: &str) {
        if let Some(html) = hand_in.typed.as_ref().and_then(|place| self.text(place)) {
            let text = online_text::of(&html);
            collector.add(name, text.len() as u64, &mut text.as_bytes());
        }
    }

    /// Within the limit on a source's size.
    fn text(&self, place: &Storage) -> Option<String> {
        let mut collector = Collector::default();
        self.add(&mut collector, ONLINE_TEXT, place);
        let submission = collector.finish();
        Some(submission.files.first()?.text())
    }

    fn collect(&self, items: &[ListedFile]) -> Collector {
        let mut collector = Collector::default();
        for ListedFile { path, place } in items {
            self.add(&mut collector, path, place);
        }
        collector
    }

    fn add(&self, collector: &mut Collector, path: &str, place: &Storage) {
        match *place {
            Storage::Folder => {}
            Storage::Disk(ref file) => collector.add_file(path, file),
            Storage::Unpacked { at, kept, size, .. } => {
                collector.add(path, size, &mut Slice::new(&self.unpacked, at, kept));
            }
            Storage::Link => collector.leave_out_link(path),
            Storage::Unreadable => collector.note_unreadable(path),
            Storage::Outside => collector.leave_out_climber(path),
        }
    }
}

fn head_of(content: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    content
        .take(crate::grade::submission::archive::HEAD_SIZE)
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
