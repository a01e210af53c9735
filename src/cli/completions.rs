//! `bareme completions`

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use clap_complete::Shell;

use super::{ExitStatus, help, print};
use crate::model::error::Result;
use crate::model::messages::Lang;
use crate::spec::bundled_names;

/// Print the script that makes a shell complete bareme's commands
#[derive(clap::Args)]
pub struct Args {
    /// The shell to write for
    shell: Shell,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let mut command = help::command(lang);
    // Only bash offers file names beside a list of words, and an assignment may be a path.
    if args.shell == Shell::Bash {
        command = command.mut_subcommands(|command: Command| command.mut_args(offer_bundled_names));
    }
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "bareme", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(ExitStatus::Success)
}

fn offer_bundled_names(arg: Arg) -> Arg {
    if arg.get_id() == "assignment" {
        arg.value_parser(PossibleValuesParser::new(bundled_names()))
    } else {
        arg
    }
}
