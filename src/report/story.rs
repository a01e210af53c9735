//! Decides what is said of each exercise and check, and in what order. Every format tells the same story.

use std::collections::HashMap;

use super::Context;
use crate::model::messages::{Lang, say};
use crate::model::outcome::{
    Adjustment, AdjustmentKind, CheckOutcome, Diff, Entry, Event, ExerciseOutcome, Fact, Finding,
    FindingKey, Kind, Mark, Recording, Span, Speaker, Status,
};

/// Entries of a dialogue shown before its first wrong turn.
const DIALOGUE_ENTRIES: usize = 24;

/// Text is worded, and not yet made safe for any format.
#[derive(Clone, Debug)]
pub enum Block<'a> {
    Problem(String),
    /// Something that costs nothing: a hint, a warning, a remark.
    Note(String),
    Preformatted(&'a str),
    /// `cut` says that earlier turns are left out.
    Dialogue {
        entries: &'a [Entry],
        cut: bool,
    },
    Diff(&'a Diff),
    Command(String),
    Recording(&'a Recording),
}

pub struct Story<'a> {
    /// What concerns the whole exercise and comes first: a missing file, a failed build.
    pub opening: Vec<Block<'a>>,
    /// Empty when the exercise was never run: the opening says why, once.
    pub checks: Vec<(&'a CheckOutcome, Vec<Block<'a>>)>,
    /// Caps, hints and warnings.
    pub closing: Vec<Block<'a>>,
}

pub fn tell<'a>(exercise: &'a ExerciseOutcome, context: &Context) -> Story<'a> {
    let lang = context.lang;
    let automatic = || exercise.checks.iter().filter(|check| !check.is_by_hand());
    let never_ran = exercise.findings.iter().any(Finding::costs)
        && automatic()
            .flat_map(|check| &check.findings)
            .all(|finding| finding.kind == Kind::NotRun)
        && automatic().all(|check| check.mark.status > Status::Passed);
    let (first, last): (Vec<_>, Vec<_>) = exercise
        .findings
        .iter()
        .partition(|finding| finding.costs() || finding.fact.is_explanation() || never_ran);
    let mut told = HashMap::new();
    let ran = if never_ran { &[] } else { &exercise.checks[..] };
    let checks = ran
        .iter()
        .map(|check| (check, tell_check(exercise, check, context, &mut told)));
    let adjustments = exercise
        .adjustments
        .iter()
        .filter_map(|adjustment| tell_adjustment(exercise, adjustment, lang));
    Story {
        opening: first
            .into_iter()
            .flat_map(|finding| blocks(finding, lang))
            .collect(),
        checks: checks.collect(),
        closing: adjustments
            .chain(last.into_iter().flat_map(|finding| blocks(finding, lang)))
            .collect(),
    }
}

/// The whole account of one check, for formats that show each apart from the others.
pub fn tell_alone<'a>(
    exercise: &'a ExerciseOutcome,
    check: &'a CheckOutcome,
    context: &Context,
) -> Vec<Block<'a>> {
    tell_check(exercise, check, context, &mut HashMap::new())
}

/// A finding that an earlier check has shown.
struct Told<'a> {
    check: &'a str,
    finding: &'a Finding,
    lead_up: &'a [Entry],
}

/// `told` holds, by cause, what earlier checks have shown.
fn tell_check<'a>(
    exercise: &ExerciseOutcome,
    check: &'a CheckOutcome,
    context: &Context,
    told: &mut HashMap<FindingKey, Vec<Told<'a>>>,
) -> Vec<Block<'a>> {
    let lang = context.lang;
    let mut story = Vec::new();
    let mut shows_run = false;
    for (index, finding) in check.findings.iter().enumerate() {
        let lead_up = match check.fault_at {
            Some(end) if index == 0 && finding.costs() => {
                &check.transcript[..end.min(check.transcript.len())]
            }
            _ => &finding.transcript,
        };
        let (mut blocks, mut shown) = (blocks(finding, lang), lead_up);
        let earlier = told.entry(finding.identity()).or_default();
        let is_always_told = matches!(finding.fact, Fact::Advice(_) | Fact::HiddenDetails)
            || finding.kind == Kind::NotRun
            || check.mark.status == Status::Skipped;
        if !is_always_told {
            let same_cause =
                |told: &Told| Block::Problem(say!(lang, "same-cause", check = told.check));
            if let Some(told) = earlier
                .iter()
                .find(|told| told.shows_all_of(finding, lead_up))
            {
                if index == 0 && finding.costs() {
                    story.push(same_cause(told));
                }
                continue;
            }
            // One line of the source is one cause, whatever input leads there.
            if finding.costs()
                && finding.line.is_some()
                && let Some(told) = earlier.first()
            {
                blocks[0] = same_cause(told);
                // A runtime's account of the crash has been read once.
                if let [before @ .., last] = lead_up
                    && finding.kind == Kind::Crash
                    && last.from == Speaker::Program
                    && last.text.trim().contains('\n')
                    && told.lead_up.last() == Some(last)
                {
                    shown = before;
                }
            }
        }
        earlier.push(Told {
            check: check.name(lang),
            finding,
            lead_up,
        });
        shows_run |= index == 0 && finding.costs() && check.fault_at.is_some();
        if let Some(dialogue) = dialogue(finding, shown) {
            blocks.insert(1 + usize::from(finding.command.is_some()), dialogue);
        }
        story.extend(blocks);
    }
    if let (true, Some(replay), Some(play)) = (shows_run, &check.replay, &context.play) {
        let mut words = [&["bareme".to_owned(), "play".to_owned()], &play[..]].concat();
        words.extend([
            "--exercise".to_owned(),
            exercise.id.clone(),
            "--seed".to_owned(),
            replay.seed.to_string(),
        ]);
        if let Some(scenario) = &replay.scenario {
            words.extend(["--scenario".to_owned(), scenario.clone()]);
        }
        if !replay.rand.is_empty() {
            words.extend([
                "--rand".to_owned(),
                replay
                    .rand
                    .iter()
                    .map(u32::to_string)
                    .collect::<Vec<_>>()
                    .join(","),
            ]);
        }
        words.extend(
            (!replay.args.is_empty())
                .then(|| "--".to_owned())
                .into_iter()
                .chain(replay.args.clone()),
        );
        story.extend(shlex::try_join(words.iter().map(String::as_str)).map(Block::Command));
    }
    story
}

impl Told<'_> {
    /// Whether a finding of the same cause has no input, no diff and no other evidence of its own.
    fn shows_all_of(&self, finding: &Finding, lead_up: &[Entry]) -> bool {
        let told = self.finding;
        (&told.diff, &told.detail, &told.command, self.lead_up)
            == (&finding.diff, &finding.detail, &finding.command, lead_up)
    }
}

fn dialogue<'a>(finding: &Finding, lead_up: &'a [Entry]) -> Option<Block<'a>> {
    // The diff shows the wrong turn, so the dialogue stops short of it.
    let entries = match lead_up {
        [before @ .., last] if finding.diff.is_some() && last.from == Speaker::Program => before,
        all => all,
    };
    let start = entries.len().saturating_sub(DIALOGUE_ENTRIES);
    (!entries.is_empty()).then(|| Block::Dialogue {
        entries: &entries[start..],
        cut: start > 0,
    })
}

pub fn blocks(finding: &Finding, lang: Lang) -> Vec<Block<'_>> {
    let mut sentence = finding.say(lang);
    let quoted_input = match &finding.fact {
        Fact::WrongReply { input, .. } | Fact::WantsInputNoReply { input, .. } => Some(input),
        _ => None,
    };
    if let Some(case) = &finding.case
        && Some(case) != quoted_input
    {
        sentence = say!(lang, "in-case", case = case, cause = sentence);
    }
    let mut blocks = vec![if finding.costs() {
        Block::Problem(sentence)
    } else {
        Block::Note(sentence)
    }];
    if let Some(command) = &finding.command {
        blocks.push(Block::Note(say!(lang, "started-as", command = command)));
    }
    blocks.extend(finding.diff.as_ref().map(Block::Diff));
    blocks.extend(finding.detail.as_deref().map(Block::Preformatted));
    if finding.alike > 0 && finding.kind != Kind::NotRun && !finding.alike_cases.is_empty() {
        let more = if finding.alike > finding.alike_cases.len() {
            " …"
        } else {
            ""
        };
        blocks.push(Block::Note(say!(
            lang,
            "alike-cases",
            count = finding.alike,
            cases = finding.alike_cases.join("  ") + more
        )));
    }
    blocks.extend(finding.recording.as_deref().map(Block::Recording));
    blocks
}

/// What happens at the step of a recording that is shown first.
pub fn event(event: Event, lang: Lang) -> String {
    match event {
        Event::WrongOutput => say!(lang, "recording-wrong-output"),
        Event::Reply => say!(lang, "recording-reply"),
        Event::Crash => say!(lang, "recording-crash"),
        Event::Wait => say!(lang, "recording-wait"),
        Event::End => say!(lang, "recording-end"),
        Event::Cut => say!(lang, "recording-cut"),
    }
}

fn tell_adjustment<'a>(
    exercise: &ExerciseOutcome,
    adjustment: &Adjustment,
    lang: Lang,
) -> Option<Block<'a>> {
    let percent = adjustment.rate * 100.0;
    match adjustment.kind {
        AdjustmentKind::Cap if adjustment.applied => {
            let check = exercise
                .checks
                .iter()
                .find(|check| adjustment.cause.contains(&check.id))?;
            Some(Block::Problem(say!(
                lang,
                "capped",
                check = check.name(lang),
                limit = adjustment.limit
            )))
        }
        AdjustmentKind::Cap => None,
        AdjustmentKind::Rescue => {
            let repairs: Vec<_> = adjustment
                .cause
                .iter()
                .map(|repair| say!(lang, format!("repair-{repair}")))
                .collect();
            let sentence = say!(lang, "rescued", repairs = repairs, percent = percent);
            Some(if adjustment.rate < 1.0 {
                Block::Problem(sentence)
            } else {
                Block::Note(sentence)
            })
        }
    }
}

/// `3 / 5`, with the points that await a teacher.
pub fn points(mark: Mark, lang: Lang) -> String {
    // A bonus on its own is out of nothing.
    let confirmed = if mark.max == 0.0 && mark.score > 0.0 {
        format!("+{}", lang.points(mark.score))
    } else {
        format!(
            "{} / {}",
            lang.points(mark.rounded()),
            lang.points(mark.max)
        )
    };
    if mark.pending > 0.0 {
        say!(
            lang,
            "with-pending",
            mark = confirmed,
            pending = mark.pending
        )
    } else {
        confirmed
    }
}

pub fn status(status: Status, lang: Lang) -> String {
    say!(lang, format!("status-{}", status.name()))
}

pub fn symbol(status: Status) -> &'static str {
    match status {
        Status::Passed => "✔",
        Status::Failed | Status::Missing => "✘",
        Status::Review => "?",
        Status::Error => "!",
        Status::Skipped => "–",
    }
}

/// Whether a span's spaces are part of the difference, and so must be made visible.
pub fn shows_spaces(span: &Span, all_count: bool) -> bool {
    all_count
        || (span.changed
            && (span.text.starts_with(char::is_whitespace)
                || span.text.ends_with(char::is_whitespace)
                || span.text.contains("  ")))
}

/// A check's name, with how many of its cases passed if not all did.
pub fn name_with_cases(check: &CheckOutcome, lang: Lang) -> String {
    let name = check.name(lang);
    match &check.cases {
        Some(cases) if cases.passed < cases.total => say!(
            lang,
            "with-cases",
            name = name,
            passed = cases.passed,
            total = cases.total
        ),
        _ => name.to_owned(),
    }
}
