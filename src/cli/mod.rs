//! The command line: one file a command.

mod by_hand;
mod check;
mod completions;
mod destination;
mod doctor;
mod export;
mod grade;
mod help;
mod list;
mod man;
mod merge;
mod new;
mod pack;
mod play;
mod pull;
mod push;
mod record;
mod review;
mod schema;
mod serve;
mod term;
mod verify;
mod watch;
mod wrong_call;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::grade::{DEFAULT_SEED, Options};
use crate::model::error::{Blame, Result};
use crate::model::messages::{Lang, say};
use crate::model::outcome::{Outcome, Status};
use crate::report::safe;

/// Builds a student's program, plays scenarios against it and explains the difference.
#[derive(Parser)]
#[command(name = "bareme", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The language of messages [default: the locale's]
    #[arg(
        long,
        global = true,
        ignore_case = true,
        value_name = "fr|en",
        hide_possible_values = true
    )]
    lang: Option<Lang>,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Play(play::Args),
    Grade(grade::Args),
    Merge(merge::Args),
    Review(review::Args),
    Pull(pull::Args),
    Push(push::Args),
    Term(term::Args),
    Serve(serve::Args),
    Verify(verify::Args),
    New(new::Args),
    Record(record::Args),
    Pack(pack::Args),
    Schema(schema::Args),
    Export(export::Args),
    Completions(completions::Args),
    Man(man::Args),
    /// List the bundled assignments
    List,
    /// Report what this machine offers, and how to mend what it lacks
    Doctor,
}

/// The options of every command that grades.
#[derive(clap::Args)]
struct GradingArgs {
    /// Fixes the clocks and every random draw
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Neither read nor keep results in the cache
    #[arg(long)]
    no_cache: bool,
    /// Do not search failing programs for a small repair
    #[arg(long)]
    no_explain: bool,
    /// Let programs read and write anything that you can
    #[arg(long)]
    no_sandbox: bool,
}

impl GradingArgs {
    fn options(&self) -> Options {
        Options {
            seed: self.seed,
            sandbox: !self.no_sandbox,
            cache: !self.no_cache,
            explain: !self.no_explain && !crate::run::sandbox::is_disabled("repair"),
            ..Options::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum ExitStatus {
    Success = 0,
    /// Something failed, is missing or needs review.
    NotPassed = 1,
    WrongCallOrSpec = 2,
    GraderFault = 3,
}

impl From<Blame> for ExitStatus {
    fn from(blame: Blame) -> Self {
        if blame == Blame::Grader {
            Self::GraderFault
        } else {
            Self::WrongCallOrSpec
        }
    }
}

impl From<&Outcome> for ExitStatus {
    fn from(outcome: &Outcome) -> Self {
        let verdict = if outcome.mark.status <= Status::Passed {
            Self::Success
        } else {
            Self::NotPassed
        };
        outcome.blame().map_or(verdict, Self::from)
    }
}

/// Runs the `bareme` command.
pub fn main() -> ExitCode {
    crate::model::messages::load_in_background();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(refusal) => return answer(refusal),
    };
    let lang = cli.lang.unwrap_or_else(Lang::from_locale);
    let result = match cli.command {
        Command::Check(args) => check::run(&args, lang),
        Command::Play(args) => play::run(&args, lang),
        Command::Grade(args) => grade::run(&args, lang),
        Command::Merge(args) => merge::run(&args, lang),
        Command::Review(args) => review::run(&args, lang),
        Command::Pull(args) => pull::run(&args, lang),
        Command::Push(args) => push::run(&args, lang),
        Command::Term(args) => term::run(&args, lang),
        Command::Serve(args) => serve::run(&args, lang),
        Command::Verify(args) => verify::run(&args, lang),
        Command::New(args) => new::run(&args, lang),
        Command::Record(args) => record::run(&args, lang),
        Command::Pack(args) => pack::run(&args, lang),
        Command::Schema(args) => schema::run(&args, lang),
        Command::Export(args) => export::run(&args, lang),
        Command::Completions(args) => completions::run(&args, lang),
        Command::Man(args) => man::run(&args, lang),
        Command::List => list::run(lang),
        Command::Doctor => doctor::run(lang),
    };
    let exit = result.unwrap_or_else(|error| {
        warn(&say!(lang, "error", cause = error.say(lang)));
        error.blame().into()
    });
    ExitCode::from(exit as u8)
}

/// A call that runs nothing: a wrong one, or one for help, which is only worded now.
fn answer(plain: clap::Error) -> ExitCode {
    let lang = help::asked_lang();
    let (Lang::Fr, Some(french)) = (lang, wrong_call::in_french(&plain)) else {
        help::command(lang)
            .try_get_matches()
            .err()
            .unwrap_or(plain)
            .exit()
    };
    warn(&french);
    ExitCode::from(ExitStatus::WrongCallOrSpec as u8)
}

/// Writes to standard output, in colour if that is a terminal which wants it.
fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        // The reader has seen enough, as `head` does.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

/// Writes a line of progress or an error to standard error.
fn warn_of_spec(assignment: &crate::spec::Assignment, lang: Lang) {
    for warning in &assignment.warnings {
        warn(&say!(lang, "warning", cause = warning.say(lang)));
    }
}

fn warn(text: &str) {
    writeln!(io::stderr(), "{}", safe::text(text).replace('\n', "\n│ ")).ok();
}
