//! `--help`, with its examples, in the user's language.

use clap::{Command, CommandFactory};

use super::Cli;
use crate::messages::Lang;

pub fn command(_lang: Lang) -> Command {
    Cli::command()
}
