//! Finds the students whose programs are too alike. It changes no mark, and no student sees it.
//!
//! A program is cut into [`statements`], less the given ones ([`code`]), and described by a set of
//! [`features`]. [`scores`] weighs those by their rarity in the class, and [`passages`] shows where.

pub mod against;
mod code;
mod features;
mod passages;
mod scores;
mod spelling;
mod statements;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::decisions::{Log, digest};
use super::marking::Settled;
use super::worksheet::Worksheet;
use crate::model::outcome::class::{Column, Heading, Source, Work};
use crate::model::outcome::similarity::{Author, Match, SimilarPair};
use crate::model::outcome::{Diff, ExerciseOutcome, Kind, Outcome};
use code::{CodeReader, OwnCode};
pub use passages::Passage;
use scores::{FeatureIndex, Fingerprint};

/// What the key of a match begins with, among the keys that the log dismisses.
pub const KEY_PREFIX: &str = "similar-";

/// What is compared of someone's work on an exercise.
#[derive(Serialize, Deserialize)]
pub struct Submitted {
    pub sources: Vec<Source>,
    /// A digest of all of them.
    wrong_answers: Option<String>,
}

impl Submitted {
    /// By exercise.
    fn all(work: &BTreeMap<String, Work>, outcome: &Outcome) -> BTreeMap<String, Self> {
        let submitted = |exercise: &ExerciseOutcome| {
            let one = Self {
                sources: work.get(&exercise.id)?.sources.clone(),
                wrong_answers: wrong_answers(exercise),
            };
            Some((exercise.id.clone(), one))
        };
        outcome.exercises.iter().filter_map(submitted).collect()
    }
}

fn wrong_answers(exercise: &ExerciseOutcome) -> Option<String> {
    let mut answers = Vec::new();
    for check in &exercise.checks {
        for finding in check
            .findings
            .iter()
            .filter(|one| one.kind == Kind::WrongOutput)
        {
            let marked = finding.diff.as_ref().map(Diff::marked);
            answers.push((
                &check.id,
                &finding.case,
                finding.fact.message().args,
                marked,
            ));
        }
    }
    (!answers.is_empty()).then(|| digest(&answers))
}

/// The fingerprints of a class, gathered one student at a time.
pub struct Corpus<'a> {
    exercises: Vec<ExerciseCorpus<'a>>,
    authors: Vec<Author>,
    /// Of each student's whole work.
    digests: Vec<String>,
}

/// Those of one exercise.
struct ExerciseCorpus<'a> {
    id: &'a str,
    reader: CodeReader<'a>,
    fingerprints: Vec<Fingerprint>,
    /// For each fingerprint, the place of its author and a digest of its sources.
    origins: Vec<(usize, String)>,
}

impl<'a> Corpus<'a> {
    pub fn new(heading: &'a Heading) -> Self {
        let programs = |column: &'a Column| ExerciseCorpus {
            id: &column.id,
            reader: CodeReader::new(column),
            fingerprints: Vec::new(),
            origins: Vec::new(),
        };
        Self {
            exercises: heading.exercises.iter().map(programs).collect(),
            authors: Vec::new(),
            digests: Vec::new(),
        }
    }

    /// In the order of the class.
    pub fn add(
        &mut self,
        Settled {
            student, marked, ..
        }: &Settled,
    ) {
        let author = Author {
            id: student.identity.id.clone(),
            name: student.identity.name.clone(),
            place: self.authors.len(),
            origin: None,
        };
        self.digests.push(student.digest(None));
        self.add_work(author, Submitted::all(&marked.work, &student.result));
    }

    fn add_work(&mut self, author: Author, mut work: BTreeMap<String, Submitted>) {
        for programs in &mut self.exercises {
            if let Some(Submitted {
                sources,
                wrong_answers,
            }) = work.remove(programs.id)
            {
                let OwnCode {
                    features,
                    is_trivial,
                    ..
                } = programs.reader.read(&sources);
                programs.fingerprints.push(Fingerprint {
                    features,
                    is_trivial,
                    wrong_answers,
                });
                programs
                    .origins
                    .push((self.authors.len(), digest(&sources)));
            }
        }
        self.authors.push(author);
    }

    fn add_earlier(&mut self, folder: &Path) -> io::Result<()> {
        let mut ids: HashSet<_> = self.authors.iter().map(|one| one.id.clone()).collect();
        for (place, earlier) in against::all(folder).enumerate() {
            let earlier = earlier?;
            let mut id = earlier.id;
            // Platforms number each year afresh, and an id must not point at someone else.
            while !ids.insert(id.clone()) {
                id = format!("{}/{id}", earlier.origin);
            }
            let author = Author {
                id,
                name: earlier.name,
                place,
                origin: Some(earlier.origin),
            };
            self.add_work(author, earlier.work);
        }
        Ok(())
    }

    /// By student, the number of their team. A group whose members hand in different work is a
    /// classroom, where a copy is still a copy.
    fn teams(&self, worksheet: Option<&Worksheet>) -> HashMap<usize, usize> {
        let mut teams = HashMap::new();
        for (number, group) in worksheet.iter().flat_map(|one| one.groups()).enumerate() {
            if group
                .iter()
                .all(|&one| self.digests[one] == self.digests[group[0]])
            {
                teams.extend(group.iter().map(|&member| (member, number)));
            }
        }
        teams
    }

    /// The most alike first. `folder` is that of the results, which may keep earlier work.
    pub fn pairs(
        mut self,
        folder: &Path,
        worksheet: Option<&Worksheet>,
    ) -> io::Result<Vec<SimilarPair>> {
        let (students, teams) = (self.authors.len(), self.teams(worksheet));
        self.add_earlier(folder)?;
        let mut matches: BTreeMap<_, Vec<Match>> = BTreeMap::new();
        for ExerciseCorpus {
            id,
            fingerprints,
            origins,
            ..
        } in &self.exercises
        {
            let may_pair = |one: usize, other: usize| {
                let (a, b) = (origins[one].0, origins[other].0);
                a.min(b) < students && teams.get(&a).is_none_or(|team| teams.get(&b) != Some(team))
            };
            for ((one, other), score) in FeatureIndex::new(fingerprints).pairs(may_pair) {
                let [(a, _), (b, _)] = [&origins[one], &origins[other]];
                // Earlier work is known by its code alone, since its folder may get another name.
                let side = |(place, code): &(usize, String)| {
                    let id = (*place < students).then_some(&self.authors[*place].id);
                    digest(&(id, code))
                };
                let mut sides = [&origins[one], &origins[other]].map(side);
                sides.sort();
                matches.entry([*a, *b]).or_default().push(Match {
                    exercise: (*id).to_owned(),
                    score: score.value,
                    wrong_answers: score.wrong_answers,
                    key: format!("{KEY_PREFIX}{}", digest(&(id, sides))),
                });
            }
        }
        let pair = |(places, matches): ([usize; 2], _)| SimilarPair {
            authors: places.map(|place| self.authors[place].clone()),
            matches,
        };
        let mut pairs: Vec<_> = matches.into_iter().map(pair).collect();
        pairs.sort_by(|one, other| other.strength().total_cmp(&one.strength()));
        Ok(pairs)
    }
}

/// The id of an action that dismisses the pair. Changed work, or a further exercise, brings it back.
pub fn dismissal<'a>(pair: &SimilarPair, log: &'a Log) -> Option<&'a str> {
    let all = pair.matches.iter().map(|one| log.dismissal(&one.key));
    all.collect::<Option<Vec<_>>>()?.pop()
}

/// The work of each of a pair's authors, by exercise. `student` gives the one at a place of the class.
pub fn works<E: From<io::Error>>(
    pair: &SimilarPair,
    folder: &Path,
    student: impl Fn(usize) -> Result<Settled, E>,
) -> Result<[BTreeMap<String, Submitted>; 2], E> {
    let work = |author: &Author| -> Result<_, E> {
        if author.origin.is_some() {
            return Ok(against::read(folder, author.place)?.work);
        }
        let settled = student(author.place)?;
        Ok(Submitted::all(
            &settled.marked.work,
            &settled.student.result,
        ))
    };
    Ok([work(&pair.authors[0])?, work(&pair.authors[1])?])
}

pub fn passages(column: &Column, sides: [&[Source]; 2]) -> Vec<Passage> {
    let reader = CodeReader::new(column);
    passages::passages(&sides.map(|sources| reader.read(sources)))
}
