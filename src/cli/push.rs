//! `bareme push`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::pull::{ask, connect, print_lines, with_progress};
use super::{ExitStatus, print};
use crate::course::moodle::{Outbox, PushPlan, Site};
use crate::model::error::Result;
use crate::model::messages::{Lang, say};

/// Send the marks, comments and feedback pages of a pulled class back to Moodle
#[derive(clap::Args)]
pub struct Args {
    /// The folder of results that `bareme grade` wrote
    results: PathBuf,
    /// Send without asking
    #[arg(short, long)]
    yes: bool,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let outbox = Outbox::open(&args.results, lang)?;
    let session = connect(Site::new(&outbox.manifest.site)?, lang)?;
    let mut plan = PushPlan::new(&session, &outbox)?;
    let count = plan.count_to_send();
    print_lines(&plan.changes(lang))?;
    if count == 0 || !args.yes {
        print_lines(&plan.outcomes(lang))?;
    }
    if count == 0 {
        print_lines(&[say!(lang, "push-nothing")])?;
    } else if args.yes || agrees(&say!(lang, "push-ask", count = count))? {
        let sent = with_progress(|progress| plan.send(progress));
        // What was sent before a failure is said too.
        print("\n")?;
        print_lines(&plan.outcomes(lang))?;
        sent?;
    } else {
        print_lines(&[say!(lang, "push-not-sent")])?;
        return Ok(ExitStatus::Success);
    }
    Ok(if plan.has_refusals() {
        ExitStatus::NotPassed
    } else {
        ExitStatus::Success
    })
}

fn agrees(question: &str) -> Result<bool> {
    Ok(io::stdin().is_terminal()
        && ["y", "yes", "o", "oui"].contains(&&*ask(question)?.to_lowercase()))
}
