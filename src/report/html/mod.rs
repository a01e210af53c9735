//! Pages that work offline. The templates escape every value, and the pages' policy forbids loading anything.

mod piece;

use askama::Template;

pub use piece::Piece;

use super::story::{self, Block};
use super::{Context, safe};
use crate::messages::{Lang, say};
use crate::outcome::class::{Source, Standing, Student};
use crate::outcome::{CheckOutcome, ExerciseOutcome, Outcome};

#[derive(Template)]
#[template(path = "submission.html")]
struct Page {
    lang: Lang,
    title: String,
    subtitle: String,
    /// Whether it lies among the class's pages.
    links_back: bool,
    verdict: Verdict,
    pieces: Vec<Piece>,
    exercises: Vec<Section>,
}

struct Verdict {
    status: &'static str,
    symbol: &'static str,
    word: String,
    points: String,
}

struct Section {
    id: String,
    name: String,
    verdict: Verdict,
    opening: Vec<Piece>,
    checks: Vec<Check>,
    closing: Vec<Piece>,
    /// Each file's name and lines.
    sources: Vec<(String, Vec<String>)>,
}

struct Check {
    name: String,
    verdict: Verdict,
    pieces: Vec<Piece>,
    /// The whole run, folded away.
    dialogue: Vec<Piece>,
}

/// One submission's report, as a page that needs no other file.
pub fn render(outcome: &Outcome, context: &Context) -> String {
    Page::new(outcome, None, context).to_string()
}

/// All that is known of a student's work.
pub fn for_teacher(student: &Student, lang: Lang) -> String {
    let page = Page::new(
        &student.result,
        Some(student),
        &Context { lang, play: None },
    );
    Page {
        links_back: true,
        ..page
    }
    .to_string()
}

/// The same, without what the spec hides.
pub fn for_student(student: &Student, lang: Lang) -> String {
    Page::new(
        &student.result.for_student(),
        Some(student),
        &Context { lang, play: None },
    )
    .to_string()
}

impl Page {
    fn new(outcome: &Outcome, student: Option<&Student>, context: &Context) -> Self {
        let lang = context.lang;
        let standing = student.map_or(
            Standing {
                mark: outcome.mark,
                automatic: None,
            },
            Student::standing,
        );
        let status = standing.mark.status;
        let mut pieces = teachers_word(student, None, standing, lang);
        pieces.extend(
            status
                .is_pending()
                .then(|| Piece::Note(say!(lang, format!("mark-{}", status.name())))),
        );
        pieces.extend(
            outcome
                .findings
                .iter()
                .flat_map(|note| Piece::all(&story::blocks(note, lang), lang)),
        );
        let assignment = safe::line(outcome.title.get(lang));
        let (title, subtitle) = match student.map(|student| &student.identity) {
            Some(who) if who.id == who.name => (safe::line(&who.name), assignment),
            Some(who) => (
                safe::line(&who.name),
                format!("{assignment} · {}", safe::line(&who.id)),
            ),
            None => (assignment, String::new()),
        };
        let exercises = outcome
            .exercises
            .iter()
            .map(|one| Section::new(one, student, context))
            .collect();
        let verdict = Verdict::new(standing.mark, lang);
        Self {
            lang,
            title,
            subtitle,
            links_back: false,
            verdict,
            pieces,
            exercises,
        }
    }
}

impl Verdict {
    fn new(mark: crate::outcome::Mark, lang: Lang) -> Self {
        Self {
            status: mark.status.name(),
            symbol: story::symbol(mark.status),
            word: story::status(mark.status, lang),
            points: if mark.max > 0.0 {
                story::points(mark, lang)
            } else {
                String::new()
            },
        }
    }
}

impl Section {
    fn new(exercise: &ExerciseOutcome, student: Option<&Student>, context: &Context) -> Self {
        let lang = context.lang;
        let automatic = Standing {
            mark: exercise.mark,
            automatic: None,
        };
        let standing = student.map_or(automatic, |student| student.standing_in(exercise));
        let story = story::tell(exercise, context);
        let mut opening = teachers_word(student, Some(&exercise.id), standing, lang);
        let mut verdict = Verdict::new(standing.mark, lang);
        if exercise.counts() || standing.automatic.is_some() {
            opening.extend(Piece::all(&story.opening, lang));
        } else {
            opening.extend(
                exercise
                    .findings
                    .iter()
                    .map(|note| Piece::Note(safe::line(&note.say(lang)))),
            );
            (verdict.status, verdict.symbol) = ("skipped", "–");
        }
        let name = exercise.name(lang);
        let work = student.and_then(|student| student.work.get(&exercise.id));
        let listing = |Source { name, text }: &Source| {
            (
                safe::line(name),
                text.trim_start_matches('\u{feff}')
                    .lines()
                    .map(safe::text)
                    .collect(),
            )
        };
        Self {
            id: exercise.id.clone(),
            name: safe::line(&if exercise.bonus {
                say!(lang, "bonus-exercise", name = name)
            } else {
                name
            }),
            verdict,
            opening,
            checks: story
                .checks
                .iter()
                .map(|(check, blocks)| Check::new(check, blocks, lang))
                .collect(),
            closing: Piece::all(&story.closing, lang),
            sources: work
                .iter()
                .flat_map(|work| &work.sources)
                .map(listing)
                .collect(),
        }
    }
}

impl Check {
    fn new(check: &CheckOutcome, blocks: &[Block], lang: Lang) -> Self {
        let mut name = check.name(lang).to_owned();
        if let Some(cases) = check
            .cases
            .as_ref()
            .filter(|cases| cases.passed < cases.total)
        {
            name = say!(
                lang,
                "with-cases",
                name = name,
                passed = cases.passed,
                total = cases.total
            );
        }
        let whole = Block::Dialogue {
            entries: &check.transcript,
            cut: false,
        };
        Self {
            name: safe::line(&name),
            verdict: Verdict::new(check.mark, lang),
            pieces: Piece::all(blocks, lang),
            dialogue: if check.transcript.is_empty() {
                Vec::new()
            } else {
                Piece::all(&[whole], lang)
            },
        }
    }
}

fn teachers_word(
    student: Option<&Student>,
    exercise: Option<&str>,
    standing: Standing,
    lang: Lang,
) -> Vec<Piece> {
    let both = standing
        .automatic
        .map(|mark| say!(lang, "page-overridden", mark = story::points(mark, lang)));
    let comment = student
        .and_then(|student| student.override_of(exercise))
        .map(|one| safe::text(&one.comment));
    both.into_iter()
        .chain(comment)
        .filter(|text| !text.is_empty())
        .map(Piece::Teacher)
        .collect()
}

/// A message without blanks, for the templates.
pub fn label(lang: &Lang, code: &str) -> String {
    say!(*lang, code)
}
