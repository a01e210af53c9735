//! Grades every student of an intake, on all the threads of a pool.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::ThreadPool;

use super::candidates;
use super::intake::{HandIn, Intake};
use super::spool::Spool;
use crate::grade::Grader;
use crate::grade::points::{rubric, total};
use crate::grade::submission::Submission;
use crate::lang::files;
use crate::model::error::{Error, Result};
use crate::model::outcome::class::{
    CheckScheme, Column, Final, Heading, Shard, Source, Student, Versions, Work,
};
use crate::model::outcome::{FORMAT_VERSION, excerpt, tidy};
use crate::model::source::{extension_of, name_of};
use crate::spec::{Assignment, Check, Exercise, Given};

/// What is kept of one exercise's sources, to be shown and exported.
const MAX_SOURCES: usize = 30;
const MAX_SOURCE_BYTES: usize = 64 * 1024;

pub fn heading(
    assignment: &Assignment,
    intake: &Intake,
    seed: u64,
    shard: Option<Shard>,
) -> Heading {
    let digest =
        |parts: Vec<String>| blake3::hash(parts.join("\0").as_bytes()).to_hex()[..16].to_owned();
    Heading {
        version: FORMAT_VERSION,
        assignment: assignment.id.clone(),
        title: assignment.title.clone(),
        seed,
        spec: digest(
            assignment
                .exercises
                .iter()
                .map(|exercise| exercise.fingerprint.to_string())
                .collect(),
        ),
        roster: digest(
            intake
                .identities()
                .iter()
                .map(|who| who.id.clone())
                .collect(),
        ),
        shard,
        exercises: columns(assignment),
        late: assignment.late,
        scale: assignment.scale,
        ignored: intake.ignored.clone(),
        kept: Vec::new(),
        latecomers: Vec::new(),
    }
}

fn columns(assignment: &Assignment) -> Vec<Column> {
    let mut columns: Vec<_> = assignment
        .exercises
        .iter()
        .map(|one| column(one, assignment))
        .collect();
    for rubric in &assignment.rubrics {
        if rubric.stands_alone {
            let column = Column {
                id: rubric.exercise.clone(),
                bonus: rubric.bonus,
                ..Column::default()
            };
            columns.insert(rubric.place, column);
        }
        let column = &mut columns[rubric.place];
        column.max = tidy(column.max + rubric.points());
        for criterion in &rubric.criteria {
            let (id, max) = (criterion.id.clone(), tidy(criterion.points));
            column.checks.push(CheckScheme {
                id,
                max,
                cap: None,
                by_hand: true,
                levels: criterion.levels.clone(),
            });
        }
    }
    columns
}

fn column(exercise: &Exercise, assignment: &Assignment) -> Column {
    let extension = exercise
        .recipe
        .language
        .extensions()
        .first()
        .unwrap_or(&"txt");
    let given = exercise.given().zip(1..).map(|(code, number)| Source {
        name: format!("given{number}.{extension}"),
        text: with_holes_filled(code),
    });
    let checks = exercise.checks();
    let unit = exercise.points / checks.iter().map(|check| check.weight).sum::<f64>();
    let scheme = |check: &Check| CheckScheme {
        id: check.id.clone(),
        max: tidy(check.weight * unit),
        cap: check.cap,
        ..CheckScheme::default()
    };
    Column {
        id: exercise.id.clone(),
        max: exercise.points,
        bonus: exercise.bonus,
        language: Some(exercise.recipe.language.name().to_owned()),
        given: given.collect(),
        starter: starter(exercise, assignment),
        sources: exercise.sources.clone(),
        checks: checks.into_iter().map(scheme).collect(),
        checks_digest: Some(exercise.checks_fingerprint.to_hex()[..16].to_owned()),
    }
}

/// The starter's code in this exercise's language, but for the other exercises' own files.
fn starter(exercise: &Exercise, assignment: &Assignment) -> Vec<Source> {
    let Some(under) = &assignment.folders.starter else {
        return Vec::new();
    };
    let names = |one: &Exercise, path: &str| {
        one.sources
            .iter()
            .any(|name| name_of(name) == name_of(path))
    };
    let is_its = |path: &String| {
        let extensions = exercise.recipe.language.extensions();
        let is_code = extensions.contains(&&*extension_of(path)) || files::is_header(path);
        names(exercise, path)
            || (is_code && !assignment.exercises.iter().any(|other| names(other, path)))
    };
    let read = |path: String| {
        let text = encoding_rs::UTF_8
            .decode(&assignment.folder.read(&path).ok()?)
            .0
            .into_owned();
        Some(Source {
            name: name_of(&path).to_owned(),
            text: excerpt(&text, MAX_SOURCE_BYTES),
        })
    };
    let paths = assignment.folder.list(under).into_iter().filter(is_its);
    paths.filter_map(read).take(MAX_SOURCES).collect()
}

/// Other tools must be able to parse it.
fn with_holes_filled(given: &Given) -> String {
    let mut text = given.text.clone();
    for hole in &given.holes {
        let filling = hole.types.first().map_or("int", String::as_str);
        text = text.replace(&format!("{{{{{}}}}}", hole.check.id), filling);
    }
    text
}

/// `progress` is told how many students are done, and out of how many.
pub fn grade(
    grader: &Grader,
    intake: &Intake,
    heading: &Heading,
    pool: &ThreadPool,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Spool> {
    let Shard { index, count } = heading.shard.unwrap_or(Shard { index: 1, count: 1 });
    let queue: Vec<_> = intake
        .hand_ins
        .iter()
        .skip(index - 1)
        .step_by(count)
        .collect();
    let (spool, taken, done) = (
        Mutex::new(Spool::new()?),
        AtomicUsize::new(0),
        AtomicUsize::new(0),
    );
    progress(0, queue.len());
    // Not a parallel iterator: a thread that waits on one student's exercises would then take up
    // further students, and hold all their files.
    let worked = pool.broadcast(|_| {
        while let Some(hand_in) = queue.get(taken.fetch_add(1, Ordering::Relaxed)) {
            let student = grade_one(grader, intake, heading, hand_in);
            spool
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .add(&student)?;
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, queue.len());
        }
        Ok(())
    });
    let worked: std::io::Result<()> = worked.into_iter().collect();
    worked.map_err(|cause| Error::unwritable(&std::env::temp_dir(), cause))?;
    let mut spool = spool.into_inner().unwrap_or_else(PoisonError::into_inner);
    spool.sort();
    Ok(spool)
}

fn grade_one(grader: &Grader, intake: &Intake, heading: &Heading, hand_in: &HandIn) -> Student {
    // An editor may have mangled the code, or the text may be a mere note: neither is a firm zero.
    let typed = intake.load_online_text(hand_in);
    let typed = typed.map(|text| (grader.grade(&text), text));
    let (mut result, submission) = typed
        .filter(|(result, _)| result.mark.score > 0.0)
        .unwrap_or_else(|| {
            let submission = intake.load(hand_in);
            (grader.grade(&submission), submission)
        });
    let work = |exercise: &&Exercise| {
        Some((
            exercise.id.clone(),
            work(grader.assignment, exercise, &submission)?,
        ))
    };
    let mut candidates =
        candidates::of(grader, &result, &submission, || intake.load_aside(hand_in));
    let picks = candidates.values_mut().flatten().map(|one| &mut one.result);
    for exercise in result.exercises.iter_mut().chain(picks) {
        if let Some(column) = heading.column(&exercise.id) {
            rubric::open(exercise, column);
        }
    }
    result.mark = total(&result.exercises);
    Student {
        identity: hand_in.identity.clone(),
        mark: Final {
            mark: result.mark,
            ..Final::default()
        },
        candidates,
        result,
        overrides: Vec::new(),
        members: Vec::new(),
        earlier_work: Default::default(),
        versions: Versions {
            present: intake.version(hand_in, &submission),
            ..Versions::default()
        },
        unopened: (!submission.problems.is_empty()).then(|| intake.digest(hand_in)),
        work: grader.exercises.iter().filter_map(work).collect(),
    }
}

pub fn work(assignment: &Assignment, exercise: &Exercise, submission: &Submission) -> Option<Work> {
    let found = submission
        .sources(exercise, assignment, assignment.exercises.len() == 1)
        .ok()?;
    let is_part = |name: &&String| {
        files::is_part(exercise.recipe.language, found.main(), name) && !found.units.contains(name)
    };
    let names = found
        .units
        .iter()
        .chain(found.files.iter().map(|(name, _)| name).filter(is_part));
    let (mut sources, mut whole, mut is_shortened) = (Vec::new(), blake3::Hasher::new(), false);
    for (name, text) in names.filter_map(|name| Some((name, found.text(name)?))) {
        whole.update(text.as_bytes()).update(&[0]);
        is_shortened |= text.len() > MAX_SOURCE_BYTES || sources.len() == MAX_SOURCES;
        if sources.len() < MAX_SOURCES {
            sources.push(Source {
                name: name.clone(),
                text: excerpt(&text, MAX_SOURCE_BYTES),
            });
        }
    }
    Some(Work {
        whole: is_shortened.then(|| whole.finalize().to_hex()[..16].to_owned()),
        sources,
    })
}
