//! Two markers, each with a copy of the folder, take random steps. A plain model says what each
//! folder must then hold.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Desk, Viewed};
use crate::course::decisions::samples::{heading, place, student};
use crate::course::decisions::{Action, DecisionForm, DeskCommand, Log, standing, store};
use crate::course::{MarkingFiles, OutFolder, Regrade, Spool, publish_shard};
use crate::model::messages::Lang;
use crate::model::outcome::class::Heading;
use crate::model::outcome::decision::{Amount, Doubt, LoggedDecision};

const STUDENTS: [&str; 3] = ["a", "b", "c"];

/// Something that a person did, as the model knows it. Its number is in its comment.
#[derive(Clone)]
struct Deed {
    student: usize,
    place: String,
    /// Of the maximum, where it sets a mark.
    share: Option<f64>,
    /// The deeds that it takes away.
    ends: BTreeSet<usize>,
    is_decision: bool,
    /// The deed that it undoes.
    undoes: Option<usize>,
}

struct Marker {
    name: &'static str,
    folder: PathBuf,
    desk: Desk,
    /// The deeds whose lines are in the folder.
    knows: BTreeSet<usize>,
    /// Their own, with the id of each one's action.
    did: Vec<(usize, String)>,
    /// The rows of their `overrides.csv`: the deed, and the text.
    rows: Vec<(usize, String)>,
}

struct World {
    random: ChaCha8Rng,
    heading: Heading,
    /// Each student's version of their program, and its share of the points.
    work: [(u32, f64); 3],
    deeds: Vec<Deed>,
    markers: Vec<Marker>,
}

/// As `grade` does, for these students.
fn grade(folder: &Path, heading: &Heading, work: &[(u32, f64)], graded: &[usize], commits: bool) {
    let (mut heading, mut spool) = (heading.clone(), Spool::new().unwrap());
    for &index in graded {
        let (version, share) = work[index];
        let text = format!("{}int main;\n", "// more\n".repeat(version as usize));
        spool
            .add(&student(&heading, STUDENTS[index], &text, share))
            .unwrap();
    }
    let out = OutFolder::open(folder).unwrap();
    let regrade = Regrade::begin(
        folder,
        &heading,
        &spool.identities(),
        MarkingFiles::default(),
    );
    let (spool, _) = regrade.unwrap().finish(&mut heading, spool).unwrap();
    if commits {
        publish_shard(&out, &heading, &spool, Lang::En).unwrap();
    }
}

fn numbers(one: &LoggedDecision) -> impl Iterator<Item = usize> {
    one.decision
        .comment
        .lines()
        .map(|line| line.parse().unwrap())
}

impl World {
    fn new(seed: u64, root: &Path) -> Self {
        let (heading, work) = (heading(6.0, "names", 4.0), [(0, 0.5); 3]);
        let marker = |name| {
            let folder = root.join(name);
            grade(&folder, &heading, &work, &[0, 1, 2], true);
            Marker {
                name,
                desk: Desk::open(&folder, name, Lang::En).unwrap(),
                folder,
                knows: BTreeSet::new(),
                did: Vec::new(),
                rows: Vec::new(),
            }
        };
        Self {
            random: ChaCha8Rng::seed_from_u64(seed),
            markers: vec![marker("alpha"), marker("beta")],
            heading,
            work,
            deeds: Vec::new(),
        }
    }

    fn is_undone(&self, who: usize, deed: usize) -> bool {
        let mut known = self.markers[who].knows.iter();
        known.any(|&other| self.deeds[other].undoes == Some(deed) && !self.is_undone(who, other))
    }

    /// The decisions that must be in this marker's folder.
    fn expected(&self, who: usize) -> BTreeSet<usize> {
        let known = self.markers[who].knows.iter().copied();
        let live: Vec<_> = known.filter(|&deed| !self.is_undone(who, deed)).collect();
        let is_ended = |deed: &usize| {
            live.iter()
                .any(|&other| self.deeds[other].ends.contains(deed))
        };
        let decisions = live
            .iter()
            .copied()
            .filter(|&deed| self.deeds[deed].is_decision);
        decisions.filter(|deed| !is_ended(deed)).collect()
    }

    /// These deeds, and those that they had ended.
    fn with_ancestors(&self, deeds: impl Iterator<Item = usize>) -> BTreeSet<usize> {
        deeds
            .flat_map(|deed| self.deeds[deed].ends.iter().copied().chain([deed]))
            .collect()
    }

    fn record(&mut self, who: usize, deed: Deed) -> usize {
        self.deeds.push(deed);
        self.markers[who].knows.insert(self.deeds.len() - 1);
        self.deeds.len() - 1
    }

    fn record_own(&mut self, who: usize, deed: Deed) {
        let number = self.record(who, deed);
        let marker = &mut self.markers[who];
        let id = marker.desk.log().actions().last().unwrap().id.clone();
        marker.did.push((number, id));
    }

    fn undoing(&self, deed: usize) -> Deed {
        Deed {
            ends: BTreeSet::new(),
            is_decision: false,
            undoes: Some(deed),
            ..self.deeds[deed].clone()
        }
    }

    /// A mark for some student on some place, and its points as they are typed.
    fn draw(&mut self) -> (Deed, String) {
        let [code, style] = [0, 1].map(|index| &self.heading.exercises[index]);
        let places = [
            (String::new(), self.heading.max()),
            ("code".to_owned(), code.max),
            ("code/runs".to_owned(), code.max),
            (format!("style/{}", style.checks[0].id), style.max),
        ];
        let (place, max) = places.choose(&mut self.random).unwrap().clone();
        let share = f64::from(self.random.random_range(0..=4)) / 4.0;
        let deed = Deed {
            student: self.random.random_range(0..STUDENTS.len()),
            place,
            share: Some(share),
            ends: BTreeSet::new(),
            is_decision: true,
            undoes: None,
        };
        (deed, (share * max).to_string())
    }

    /// With `is_behind`, the colleague's files arrive after the page was opened.
    fn mark(&mut self, who: usize, is_behind: bool) {
        let (mut deed, mark) = self.draw();
        let viewed = Viewed {
            students: vec![deed.student],
            revision: Some(self.markers[who].desk.revision()),
            ..Viewed::default()
        };
        let seen = self.expected(who);
        if is_behind {
            self.receive(who);
        }
        let is_here = |&other: &usize| {
            let other = &self.deeds[other];
            (other.student, &other.place) == (deed.student, &deed.place)
        };
        let standing = self.expected(who).into_iter();
        let replaced = standing
            .filter(is_here)
            .filter(|other| seen.contains(other));
        deed.ends = self.with_ancestors(replaced);
        let form = DecisionForm {
            mark: &mark,
            comment: &format!("{:04}", self.deeds.len()),
            ..place(&deed.place)
        };
        let command = DeskCommand::Mark {
            form,
            sets_mark: true,
            sets_comment: true,
        };
        self.markers[who].desk.decide(&viewed, &command).unwrap();
        self.record_own(who, deed);
    }

    fn comment(&mut self, who: usize) {
        let (mut deed, _) = self.draw();
        (deed.place, deed.share) = ("a line".to_owned(), None);
        let form = DecisionForm {
            line: &(self.work[deed.student].0 + 1).to_string(),
            mark: ["-1", "+3", "-50%"].choose(&mut self.random).unwrap(),
            comment: &format!("{:04}", self.deeds.len()),
            ..place("code")
        };
        let viewed = Viewed {
            students: vec![deed.student],
            ..Viewed::default()
        };
        self.markers[who].desk.comment(&viewed, form, None).unwrap();
        self.record_own(who, deed);
    }

    fn remove(&mut self, who: usize) {
        let (mut deed, _) = self.draw();
        let decisions = self.decisions(who, deed.student, self.markers[who].desk.log());
        let Some(one) = decisions.choose(&mut self.random) else {
            return;
        };
        (deed.ends, deed.is_decision) = (self.with_ancestors(numbers(one)), false);
        let viewed = Viewed {
            students: vec![deed.student],
            ..Viewed::default()
        };
        self.markers[who]
            .desk
            .decide(&viewed, &DeskCommand::Remove(one.clone()))
            .unwrap();
        self.record_own(who, deed);
    }

    fn undo(&mut self, who: usize) {
        let did = self.markers[who].did.iter().rev();
        let mut last = did.filter(|(deed, _)| self.deeds[*deed].undoes.is_none());
        let Some((deed, id)) = last.find(|(deed, _)| !self.is_undone(who, *deed)).cloned() else {
            assert!(self.markers[who].desk.undo(None, None).is_err());
            return;
        };
        assert_eq!(self.markers[who].desk.undo(None, None).unwrap().id, id);
        self.record_own(who, self.undoing(deed));
        if self.random.random_bool(0.4) {
            assert_eq!(self.markers[who].desk.redo(None).unwrap().id, id);
            self.record_own(who, self.undoing(self.deeds.len() - 1));
        }
    }

    /// Adds a row to the marker's overrides, or takes the oldest out.
    fn edit_rows(&mut self, who: usize) {
        let (deed, mark) = self.draw();
        let rows = &self.markers[who].rows;
        let is_taken = |(row, _): &(usize, String)| {
            (self.deeds[*row].student, &self.deeds[*row].place) == (deed.student, &deed.place)
        };
        if rows.len() > 2 || rows.iter().any(is_taken) {
            let (row, _) = self.markers[who].rows.remove(0);
            self.record(who, self.undoing(row));
        } else {
            let DecisionForm {
                exercise, check, ..
            } = place(&deed.place);
            let (student, number) = (STUDENTS[deed.student], self.deeds.len());
            let text = format!("{student};{exercise};{check};{mark};{number:04}\n");
            self.markers[who].rows.push((number, text));
            self.record(who, deed);
        }
        let marker = &self.markers[who];
        let rows: String = marker.rows.iter().map(|(_, text)| &**text).collect();
        let table = format!("student;exercise;check;mark;comment\n{rows}");
        fs::write(marker.folder.join("overrides.csv"), table).unwrap();
        self.regrade(&[0]);
    }

    fn regrade(&mut self, graded: &[usize]) {
        let is_killed_first = self.random.random_bool(0.3);
        for marker in &mut self.markers {
            if is_killed_first {
                grade(&marker.folder, &self.heading, &self.work, graded, false);
            }
            grade(&marker.folder, &self.heading, &self.work, graded, true);
            marker.desk.refresh().unwrap();
        }
    }

    /// Copies all the colleague's files over this marker's, an old copy of their own included.
    fn receive(&mut self, who: usize) {
        let to = self.markers[who].folder.join("decisions");
        fs::create_dir_all(&to).unwrap();
        for file in store::files(&self.markers[1 - who].folder).unwrap() {
            fs::copy(&file, to.join(file.file_name().unwrap())).unwrap();
        }
        let theirs = self.markers[1 - who].knows.clone();
        let marker = &mut self.markers[who];
        marker.knows.extend(theirs);
        marker.desk.refresh().unwrap();
    }

    /// In the middle of a line.
    fn kill(&mut self, who: usize) {
        let marker = &mut self.markers[who];
        let path = marker
            .folder
            .join(format!("decisions/{}.jsonl", marker.name));
        if let Ok(mut file) = fs::OpenOptions::new().append(true).open(path) {
            let line = br#"{"version":2,"id":"cut","marker":"alpha","undoes":"0"}"#;
            let length = self.random.random_range(0..line.len());
            file.write_all(&[b"\n", &line[..length]].concat()).unwrap();
        }
        marker.desk = Desk::open(&marker.folder, marker.name, Lang::En).unwrap();
    }

    fn step(&mut self) {
        let (who, student) = (
            self.random.random_range(0..2),
            self.random.random_range(0..3),
        );
        match self.random.random_range(0..15) {
            0..=2 => self.mark(who, false),
            3 | 4 => self.mark(who, true),
            5 => self.comment(who),
            6 => self.remove(who),
            7 | 8 => self.undo(who),
            9 => self.edit_rows(who),
            10 => self.receive(who),
            11 => self.kill(who),
            12 => {
                self.work[student] = (self.work[student].0 + 1, self.random.random());
                self.regrade(&[student]);
            }
            _ => {
                let [code, style] = [(); 2].map(|()| f64::from(self.random.random_range(1..9)));
                let criterion = ["names", "words"].choose(&mut self.random).unwrap();
                self.heading = heading(code, criterion, style);
                self.regrade(&[0, 1, 2][student..]);
            }
        }
    }

    fn decisions(&self, who: usize, student: usize, log: &Log) -> Vec<LoggedDecision> {
        let desk = &self.markers[who].desk;
        standing(log, &desk.heading, &desk.spool.student(student).unwrap())
    }

    fn check(&mut self, who: usize) {
        let desk = &self.markers[who].desk;
        let mut actions: Vec<Action> = desk.log().actions().to_vec();
        actions.shuffle(&mut self.random);
        let (shuffled, mut found) = (Log::from_iter(actions), BTreeMap::new());
        for student in 0..STUDENTS.len() {
            let decisions = self.decisions(who, student, desk.log());
            assert_eq!(decisions, self.decisions(who, student, &shuffled));
            let outcome = desk.student(student).unwrap().marked.outcome;
            let exercises = outcome.exercises.iter();
            let checks = exercises
                .clone()
                .flat_map(|one| &one.checks)
                .map(|one| one.mark);
            for mark in checks
                .chain(exercises.map(|one| one.mark))
                .chain([outcome.mark])
            {
                assert!(
                    (0.0..=mark.max + 1e-6).contains(&(mark.score + mark.pending)),
                    "{mark:?}"
                );
            }
            assert_eq!(outcome.mark.max, self.heading.max());
            for one in decisions {
                let is_orphan = one.doubt == Some(Doubt::Orphaned);
                assert!(!is_orphan || outcome.mark.status.is_pending());
                found.extend(numbers(&one).map(|deed| (deed, one.clone())));
            }
        }
        assert_eq!(
            BTreeSet::from_iter(found.keys().copied()),
            self.expected(who)
        );
        for (deed, one) in found {
            if let Some((share, max)) = self.deeds[deed]
                .share
                .zip(self.heading.max_of(&one.decision))
            {
                assert!(
                    one.decision.mark.is_close_to(Amount::Points(share * max)),
                    "{one:?}"
                );
            }
        }
    }
}

#[test]
fn no_decision_vanishes_or_changes_its_share_whatever_two_markers_do() {
    let seeds = std::env::var("BAREME_MODEL_SEEDS").map_or(12, |count| count.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        // In memory where possible, since each decision waits for the disk.
        let root = tempfile::tempdir_in("/dev/shm")
            .or_else(|_| tempfile::tempdir())
            .unwrap();
        let mut world = World::new(seed, root.path());
        for _ in 0..40 {
            world.step();
            world.check(0);
            world.check(1);
        }
        world.receive(0);
        world.receive(1);
        for student in 0..STUDENTS.len() {
            let of = |who: usize| world.decisions(who, student, world.markers[who].desk.log());
            assert_eq!(of(0), of(1));
        }
    }
}
