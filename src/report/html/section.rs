//! One exercise on a page: what to mend first, then the rest, then the sources.

use std::collections::HashSet;

use askama::Template;

use super::check::{Badge, CheckView};
use super::{About, Html, Listing, Piece, Subject, decided};
use crate::model::messages::{Lang, say};
use crate::model::outcome::decision::Decision;
use crate::model::outcome::{ExerciseOutcome, Fact, Finding, Status};
use crate::report::story::{self, Block};
use crate::report::{Context, rows, safe};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Viewer {
    Student,
    Teacher,
    /// A teacher at the desk, who can change things.
    Marker,
}

#[derive(Template)]
#[template(path = "report/html/templates/section.html")]
pub struct Section {
    lang: Lang,
    pub id: String,
    pub name: String,
    pub verdict: Badge,
    opening: Vec<Piece>,
    /// Those with something to say.
    pub checks: Vec<CheckView>,
    pub passed: Vec<CheckView>,
    pub criteria: Vec<CheckView>,
    closing: Vec<Piece>,
    pub sources: Vec<Listing>,
    pub candidates: Vec<CandidateView>,
    /// The desk's forms.
    pub controls: Html,
}

pub struct CandidateView {
    pub path: String,
    heading: String,
    sources: Vec<Listing>,
    pub controls: Html,
}

impl askama::filters::HtmlSafe for Section {}

/// The sentence of each finding that lies on a line, with that line's anchor and number.
type Links = Vec<(String, String, u32)>;

impl Section {
    pub(super) fn new(
        exercise: &ExerciseOutcome,
        about: About,
        reader: Viewer,
        context: &Context,
    ) -> Self {
        let lang = context.lang;
        let mut section = Self {
            lang,
            id: exercise.id.clone(),
            name: rows::exercise_name(exercise, lang),
            verdict: Badge::new(rows::shown_mark(exercise), lang),
            opening: Vec::new(),
            checks: Vec::new(),
            passed: Vec::new(),
            criteria: Vec::new(),
            closing: Vec::new(),
            sources: Vec::new(),
            candidates: Vec::new(),
            controls: Html::default(),
        };
        let mut subject = None;
        match about {
            About::Outcome => {}
            About::Sources(all) => {
                let sources = all.get(&exercise.id).map(Vec::as_slice).unwrap_or_default();
                section.sources = Listing::all(sources, &exercise.id, false);
            }
            About::Student(student) => {
                section.list_sources(exercise, student, reader);
                subject = Some(student);
            }
        }
        let mut automatic = exercise.checks.iter().filter(|check| !check.is_by_hand());
        let has_criteria = exercise.checks.iter().any(|check| check.is_by_hand());
        if has_criteria && automatic.all(|check| check.mark.status <= Status::Passed) {
            section.verdict.soften(exercise.mark, lang);
        }
        let links = section.mark_faults(exercise);
        if let Some(subject) = subject {
            section.tell_decisions(exercise, subject, reader);
        }
        if exercise.counts() {
            section.tell(exercise, subject, reader, &links, context);
        } else {
            let notes = exercise
                .findings
                .iter()
                .map(|finding| Piece::note(&finding.say(lang)));
            section.opening.extend(notes);
        }
        section
    }

    fn list_sources(&mut self, exercise: &ExerciseOutcome, subject: Subject, reader: Viewer) {
        let is_open = match reader {
            Viewer::Student => false,
            Viewer::Teacher => exercise.mark.status != Status::Passed,
            Viewer::Marker => true,
        };
        let work = subject.marked.work.get(&exercise.id);
        if let Some(work) = work {
            self.sources = Listing::all(&work.sources, &self.id, is_open);
        }
        if reader == Viewer::Student && work.is_some() {
            return;
        }
        let candidates = subject
            .student
            .candidates
            .get(&exercise.id)
            .into_iter()
            .flatten();
        for (index, candidate) in candidates.enumerate() {
            let (path, mark) = (
                &candidate.path,
                story::points(candidate.result.mark, self.lang),
            );
            let heading = match reader {
                Viewer::Student => say!(self.lang, "page-not-graded", path = path),
                _ => say!(self.lang, "page-candidate", path = path, mark = mark),
            };
            let anchor = format!("{}.c{index}", self.id);
            self.candidates.push(CandidateView {
                path: path.clone(),
                heading: safe::line(&heading),
                sources: Listing::all(&candidate.work.sources, &anchor, is_open && work.is_none()),
                controls: Html::default(),
            });
        }
    }

    fn mark_faults(&mut self, exercise: &ExerciseOutcome) -> Links {
        let (mut links, mut told) = (Links::new(), HashSet::new());
        for finding in exercise
            .all_findings()
            .filter(|finding| finding.blame.is_none())
        {
            let sentence = finding.say(self.lang);
            let Some(line) = finding.line else {
                continue;
            };
            if !told.insert(sentence.clone()) {
                continue;
            }
            let cause = Finding {
                file: None,
                line: None,
                ..finding.clone()
            }
            .say(self.lang);
            let note = if finding.costs() {
                Piece::problem(&cause)
            } else {
                Piece::note(&cause)
            };
            let file = finding.file.as_deref();
            let is_faulty = !matches!(finding.fact, Fact::CompilerWarning { .. });
            if let Ok(anchor) = Listing::annotate(&mut self.sources, file, line, note, is_faulty) {
                links.push((sentence, anchor, line));
            }
        }
        links
    }

    fn tell_decisions(&mut self, exercise: &ExerciseOutcome, subject: Subject, reader: Viewer) {
        let (lang, id) = (self.lang, Some(&*exercise.id));
        let automatic = subject
            .automatic(&exercise.id)
            .map_or(exercise.mark, |one| one.mark);
        self.opening = decided::at(subject, id, None, automatic, reader, lang);
        for one in &subject.marked.applied {
            let decision = &one.decision;
            if decision.exercise.as_deref() != id || !decision.is_on_source() {
                continue;
            }
            let (words, lines) = (
                decided::words(one, reader, lang),
                decided::lines(decision, lang),
            );
            let beneath = match (&lines, decision.last_line) {
                (Some(lines), Some(_)) => say!(lang, "located", place = lines, cause = words),
                _ => words.clone(),
            };
            let note = Piece::decision(&beneath, one, reader, lang);
            let (file, line) = (
                decision.file.as_deref(),
                decision.last_line.or(decision.line),
            );
            match Listing::annotate(&mut self.sources, file, line.unwrap_or(0), note, false) {
                Ok(_) if reader == Viewer::Marker => {}
                Ok(anchor) => {
                    let mut piece = Piece::decision(&words, one, reader, lang);
                    piece.link_to(anchor, lines.unwrap_or_default());
                    self.opening.push(piece);
                }
                Err(_) => {
                    let told = Decision {
                        check: None,
                        mark: one.counted(),
                        ..decision.clone()
                    };
                    let words = decided::summary(&told, lang);
                    self.opening
                        .push(Piece::decision(&words, one, reader, lang));
                }
            }
        }
    }

    fn tell(
        &mut self,
        exercise: &ExerciseOutcome,
        subject: Option<Subject>,
        reader: Viewer,
        links: &Links,
        context: &Context,
    ) {
        let lang = self.lang;
        let mut automatic_part = exercise.clone();
        automatic_part.checks.retain(|check| !check.is_by_hand());
        // A hint names the mistake, where the checks only show its effects.
        let is_cause = |finding: &mut Finding| finding.fact.is_hint() && !exercise.files.is_empty();
        let hints: Vec<_> = automatic_part.findings.extract_if(.., is_cause).collect();
        let story = story::tell(&automatic_part, context);
        // They follow the sentence that says what went wrong, and precede the compiler's own words.
        let lead = usize::from(matches!(story.opening.first(), Some(Block::Problem(_))));
        let (lead, rest) = story.opening.split_at(lead);
        self.opening.extend(pieces(lead, links, lang));
        for hint in &hints {
            self.opening
                .extend(pieces(&story::blocks(hint, lang), links, lang));
        }
        self.opening.extend(pieces(rest, links, lang));
        self.closing = pieces(&story.closing, links, lang);

        for (place, outcome) in exercise.checks.iter().enumerate() {
            let told = story.checks.iter().find(|(one, _)| one.id == outcome.id);
            let mut check = CheckView::new(outcome, lang);
            if let Some(subject) = subject {
                check.tell_decisions(subject, &exercise.id, place, reader);
            }
            let is_decided = !check.pieces.is_empty();
            if let Some((_, blocks)) = told {
                check.pieces.extend(pieces(blocks, links, lang));
            }
            if outcome.is_by_hand() {
                check.verdict.soften(outcome.mark, lang);
                if subject.is_none() {
                    check.pieces.extend(
                        outcome
                            .findings
                            .iter()
                            .map(|why| Piece::note(&why.say(lang))),
                    );
                }
                self.criteria.push(check);
            } else if outcome.mark.status == Status::Passed && check.pieces.is_empty() {
                self.passed.push(check);
            } else if told.is_some() || is_decided {
                self.checks.push(check);
            }
        }
        // A check that passes with a remark is no place to start.
        self.checks
            .sort_by_key(|check| check.verdict.status == Status::Passed.name());
    }

    fn count_passed(&self) -> String {
        say!(self.lang, "page-passed", count = self.passed.len())
    }
}

fn pieces(blocks: &[Block], links: &Links, lang: Lang) -> Vec<Piece> {
    let mut pieces = Piece::all(blocks, lang);
    for (piece, block) in pieces.iter_mut().zip(blocks) {
        if let Block::Problem(text) | Block::Note(text) = block
            && let Some((_, anchor, line)) = links.iter().find(|link| text.contains(&link.0))
        {
            piece.link_to(anchor.clone(), say!(lang, "page-line", line = line));
        }
    }
    pieces
}
