//! Scenarios that leave the wording free and ask one thing of the output: `answer`, `reply` and `draw`.

use std::sync::Arc;

use indexmap::IndexMap;

use super::kind::Lowering;
use super::reader::SpecReader;
use super::written::{self, Many, items};
use super::{Play, cases};
use crate::model::error::Result;
use crate::model::launch::check_line;
use crate::model::messages::message;
use crate::text::dialogue::{CaseValues, DialogueTemplate, numbers};
use crate::text::reading::answer::Answer;
use crate::text::reading::words::WordLists;

/// Each takes up to thousands of runs.
const MAX_DRAWS: usize = 20;
const MAX_DECIMALS: u8 = 15;

#[derive(Debug)]
pub struct Question {
    pub name: String,
    pub args: Vec<String>,
    /// The lines to type first.
    pub input: Vec<String>,
    pub expects: Expectation,
}

#[derive(Debug)]
pub enum Expectation {
    Answer { answer: Answer, may_estimate: bool },
    Reply { lists: Arc<WordLists>, list: String },
    Draw { low: i64, high: i64 },
}

pub fn word_lists(
    reader: &SpecReader,
    written: &Option<IndexMap<String, Many>>,
) -> Result<WordLists> {
    let mut lists = WordLists::default();
    for (name, items) in written.iter().flatten() {
        let pieces = items.0.iter().flat_map(|item| item.split([',', '\n']));
        let phrases: Vec<_> = pieces.filter(|piece| !piece.trim().is_empty()).collect();
        reader.require(!phrases.is_empty(), "words", message!("spec-empty-list"))?;
        reader
            .under("words")
            .blame(name, lists.add(name, &phrases))?;
    }
    Ok(lists)
}

/// One question a row of the scenario's table.
pub fn lower(scenario: &Lowering) -> Result<Play> {
    let Lowering {
        reader, written, ..
    } = scenario;
    let rows = &cases::rows(reader, written)?;
    let lists = Arc::new(word_lists(reader, &written.words)?);
    let mut questions = Vec::new();
    for row in rows {
        let fill = |key: &str, text: &str| reader.blame(key, DialogueTemplate::text(text, row));
        let mut args = Vec::new();
        for arg in items(&written.args) {
            args.push(fill("args", arg)?.replace('\0', ""));
        }
        let mut input = Vec::new();
        for line in fill("input", written.input.as_deref().unwrap_or_default())?.lines() {
            reader.blame("input", check_line(line))?;
            input.push(line.to_owned());
        }
        let expects = if let Some(answer) = &written.answer {
            let asked = [args.join(" "), input.join(" ")].join(" ");
            expect_answer(reader, answer, row, &asked)?
        } else if let Some(draw) = &written.draw {
            let most = message!("spec-too-many-cases", most = MAX_DRAWS);
            reader.require(rows.len() <= MAX_DRAWS, "draw", most)?;
            expect_draw(reader, &fill("draw", &draw.from)?, &fill("draw", &draw.to)?)?
        } else {
            let list = fill("reply", written.reply.as_deref().unwrap_or_default())?;
            let valid = lists.meanings();
            reader.require(valid.len() > 1, "reply", message!("reply-needs-words"))?;
            let unknown = message!("spec-bad-choice", value = list, valid = valid);
            reader.require(valid.contains(&list.as_str()), "reply", unknown)?;
            let lists = lists.clone();
            Expectation::Reply { lists, list }
        };
        questions.push(Question {
            name: row.values().next().cloned().unwrap_or_default(),
            args,
            input,
            expects,
        });
    }
    Ok(Play::Questions(questions))
}

/// The numbers that the program is `asked` are among those that it may repeat.
fn expect_answer(
    reader: &SpecReader,
    written: &written::Answer,
    row: &CaseValues,
    asked: &str,
) -> Result<Expectation> {
    let fill = |text: &str| reader.blame("answer", DialogueTemplate::text(text, row));
    let mut answer = reader.blame("answer", Answer::parse(&fill(&written.value)?))?;
    if let Some(forms) = &written.forms {
        reader.require(!forms.is_empty(), "answer", message!("spec-empty-list"))?;
        answer.forms = forms.clone();
    }
    if let Some(decimals) = written.decimals {
        let too_many = message!("spec-bad-choice", value = decimals, valid = "0..15");
        reader.require(decimals <= MAX_DECIMALS, "answer", too_many)?;
        answer.decimals = decimals;
    }
    let given = format!("{asked} {}", fill(&items(&written.given).join(" "))?);
    answer.given = numbers(&given).iter().map(|number| number.value).collect();
    answer.about = items(&written.about).to_vec();
    Ok(Expectation::Answer {
        answer,
        may_estimate: written.estimate.unwrap_or(true),
    })
}

fn expect_draw(reader: &SpecReader, from: &str, to: &str) -> Result<Expectation> {
    match (from.trim().parse(), to.trim().parse()) {
        (Ok(low), Ok(high)) if low <= high => Ok(Expectation::Draw { low, high }),
        _ => Err(reader.error("draw", message!("draw-bad-bounds", from = from, to = to))),
    }
}
