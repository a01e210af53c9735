//! What `verify` found, as data, and how it reads.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::author::mutate::Mutants;
use crate::model::error::Blame;
use crate::model::messages::{Args, Lang, Message, say};
use crate::model::outcome::{ExerciseOutcome, Status};
use crate::report::{Context, safe, story, terminal};

#[derive(Serialize)]
pub struct Verification {
    pub version: u32,
    pub assignment: String,
    /// `passed` or `failed`.
    pub status: ProofStatus,
    pub seeds: Vec<u64>,
    pub proofs: Vec<Proof>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutants: Option<Mutants>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ProofStatus {
    Passed,
    Skipped,
    Warning,
    Failed,
}

/// One claim about a spec, and whether it holds.
#[derive(Serialize)]
pub struct Proof {
    pub status: ProofStatus,
    pub code: String,
    pub args: Args,
    /// Empty until the verification is worded.
    message: String,
    /// The results that contradict the claim.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    evidence: Vec<ExerciseOutcome>,
}

impl ProofStatus {
    pub fn since(self, Message { code, args }: Message) -> Proof {
        Proof {
            status: self,
            code,
            args,
            message: String::new(),
            evidence: Vec::new(),
        }
    }

    fn symbol(self) -> String {
        let (symbol, style) = match self {
            Self::Passed => ("✔", AnsiColor::Green.on_default()),
            Self::Skipped => ("–", Style::new().dimmed()),
            Self::Warning => ("!", AnsiColor::Yellow.on_default()),
            Self::Failed => ("✘", AnsiColor::Red.on_default()),
        };
        format!("{style}{symbol}{style:#}")
    }
}

impl Proof {
    pub fn shown_by(self, evidence: Vec<ExerciseOutcome>) -> Self {
        Self { evidence, ..self }
    }
}

impl Verification {
    /// Who is at fault when something could not be judged at all.
    pub fn blame(&self) -> Option<Blame> {
        let evidence = self.proofs.iter().flat_map(|proof| &proof.evidence);
        let blames = evidence
            .flat_map(ExerciseOutcome::all_findings)
            .filter_map(|finding| finding.blame);
        blames.max_by_key(|&blame| blame == Blame::Grader)
    }

    pub fn word(&mut self, lang: Lang) {
        for proof in &mut self.proofs {
            proof.message = lang.word(&proof.code, &proof.args);
            for exercise in &mut proof.evidence {
                let of_checks = exercise
                    .checks
                    .iter_mut()
                    .flat_map(|check| &mut check.findings);
                for finding in exercise.findings.iter_mut().chain(of_checks) {
                    finding.message = finding.say(lang);
                }
            }
        }
    }

    pub fn text(&self, lang: Lang) -> String {
        let bold = Style::new().bold();
        let mut text = format!("{bold}{}{bold:#}\n", safe::line(&self.assignment));
        for proof in &self.proofs {
            let sentence = safe::line(&lang.word(&proof.code, &proof.args));
            writeln!(text, "  {} {sentence}", proof.status.symbol()).ok();
            proof
                .evidence
                .iter()
                .for_each(|exercise| text += &indent(&account(exercise, lang), 6));
        }
        for survivor in self.mutants.iter().flat_map(|mutants| &mutants.survivors) {
            text += &format!("\n{}", indent(&safe::text(&survivor.diff), 4));
            if let Some(scenario) = &survivor.scenario {
                text += &indent(&say!(lang, "mutant-scenario"), 4);
                text += &indent(&safe::text(scenario), 6);
            }
        }
        let count = |status| {
            self.proofs
                .iter()
                .filter(|proof| proof.status == status)
                .count()
        };
        let conclusion = match (count(ProofStatus::Failed), count(ProofStatus::Warning)) {
            (0, 0) => say!(lang, "verify-sound"),
            (0, warnings) => say!(lang, "verify-sound-but", count = warnings),
            (failures, _) => say!(lang, "verify-unsound", count = failures),
        };
        format!("{text}\n{bold}{conclusion}{bold:#}\n")
    }
}

/// What went wrong in an exercise, under the ids that its spec uses.
fn account(exercise: &ExerciseOutcome, lang: Lang) -> String {
    let story = story::tell(exercise, &Context { lang, play: None });
    let mut text = indent(&terminal::plain(&story.opening, lang), 0);
    for (check, blocks) in story
        .checks
        .iter()
        .filter(|(check, _)| check.mark.status > Status::Passed)
    {
        writeln!(
            text,
            "{} {} > {}",
            story::symbol(check.mark.status),
            exercise.id,
            check.id
        )
        .ok();
        text += &indent(&terminal::plain(blocks, lang), 4);
    }
    text + indent(&terminal::plain(&story.closing, lang), 0).as_str()
}

fn indent(text: &str, width: usize) -> String {
    text.lines()
        .map(|line| format!("{:width$}{line}\n", ""))
        .collect()
}
