//! Turns a run into the transcript that a report shows.

use std::ops::Range;

use crate::model::outcome::{Entry, Evidence, Replay, Speaker, excerpt};
use crate::run::{Input, Record, Turn};
use crate::spec::Scenario;
use crate::text::dialogue::as_seen;

const MAX_TURNS: usize = 80;
/// Turns kept at the start of a transcript whose middle is left out.
const FIRST_TURNS: usize = 4;
const ENTRY_LIMIT: usize = 1200;
const LINE_LIMIT: usize = 160;
const TRANSCRIPT_LIMIT: usize = 5000;

impl Evidence {
    /// `fault` is the index of the first wrong turn. A run under a driver cannot be played by hand.
    pub fn of(record: &Record, fault: Option<usize>, playable: bool) -> Self {
        let turns = &record.turns;
        let focus = fault
            .unwrap_or(usize::MAX)
            .min(turns.len().saturating_sub(1));
        let cost = |turn: &Turn| turn.output.len().min(ENTRY_LIMIT) + TRANSCRIPT_LIMIT / MAX_TURNS;
        let (mut kept, mut spent) = (focus..focus, 0);
        // Back from the wrong turn first, then on from it.
        for index in (0..turns.len().min(focus + 1))
            .rev()
            .chain(focus + 1..turns.len())
        {
            spent += cost(&turns[index]);
            if spent > 2 * TRANSCRIPT_LIMIT || kept.len() == MAX_TURNS {
                break;
            }
            kept = kept.start.min(index)..kept.end.max(index + 1);
        }
        let part = |range: Range<usize>| transcript(turns.get(range).unwrap_or_default());
        let mut entries = part(0..kept.start.min(FIRST_TURNS));
        if kept.start > FIRST_TURNS {
            entries.push(Entry {
                from: Speaker::Program,
                text: "\n[…]\n".to_owned(),
            });
        }
        entries.extend(part(kept.start..focus + 1));
        let fault_at = fault.map(|_| entries.len());
        entries.extend(part(focus + 1..kept.end));

        let setup = &record.setup;
        let words = record.program.args.iter().chain(&setup.args);
        let command = if setup.args.is_empty() {
            None
        } else {
            shlex::try_join(words.map(String::as_str)).ok()
        };
        Self {
            transcript: entries,
            fault_at,
            command: command.map(|command| excerpt(&command, ENTRY_LIMIT)),
            replay: if playable && setup.files.is_empty() {
                replay(record, None)
            } else {
                None
            },
        }
    }

    /// `bareme play --scenario` lays out a scenario's files, though not those of any one case.
    pub fn of_scenario(record: &Record, fault: Option<usize>, scenario: &Scenario) -> Self {
        let playable = scenario.driver.is_none();
        let mut evidence = Self::of(record, fault, playable);
        if playable && !scenario.files.is_empty() && record.setup.files == scenario.files {
            evidence.replay = replay(record, Some(scenario.check.id.clone()));
        }
        evidence
    }
}

/// `None` for a piped run, which nobody plays by hand.
fn replay(record: &Record, scenario: Option<String>) -> Option<Replay> {
    if let Some(Input::Piped(_)) = record.turns.first()?.input {
        return None;
    }
    // Nor does `play` set variables or lay out folders.
    if !record.setup.env.is_empty() || !record.setup.tree.is_empty() {
        return None;
    }
    Some(Replay {
        scenario,
        seed: record.setup.seed,
        rand: record.setup.rand.clone(),
        args: record.setup.args.clone(),
    })
}

pub fn transcript(turns: &[Turn]) -> Vec<Entry> {
    let entries = |turn: &Turn| {
        let typed = turn.input.as_ref().map(|input| match input {
            Input::Line(line) => format!("{line}\n"),
            Input::Keys(keys) => keys.clone(),
            Input::End => "^D".to_owned(),
            Input::Interrupt => "^C".to_owned(),
            Input::Piped(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        });
        [
            (Speaker::User, typed.unwrap_or_default()),
            (Speaker::Program, as_seen(&turn.output)),
        ]
    };
    let spoken = turns
        .iter()
        .flat_map(entries)
        .filter(|(_, text)| !text.is_empty());
    spoken
        .map(|(from, text)| Entry {
            from,
            text: shortened(&text),
        })
        .collect()
}

/// A loop that prints for ever may never end its line.
fn shortened(text: &str) -> String {
    if text.len() <= ENTRY_LIMIT {
        return text.to_owned();
    }
    let lines = text.split_inclusive('\n');
    let lines = lines.map(|line| excerpt(line, LINE_LIMIT));
    excerpt(&lines.collect::<String>(), ENTRY_LIMIT)
}
