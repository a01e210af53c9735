//! `bareme merge`

use std::path::PathBuf;

use super::Exit;
use super::grade::{OutputArgs, conclude};
use crate::class::{self, OutFolder};
use crate::error::Result;
use crate::messages::Lang;

/// Join the shards of `bareme grade --shard` into a class's marks, feedback and report
#[derive(clap::Args)]
pub struct Args {
    /// Each shard's folder or results.json
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    outputs: OutputArgs,
}

pub fn run(args: &Args, lang: Lang) -> Result<Exit> {
    let Some((first, others)) = args.shards.split_first() else {
        return Ok(Exit::WrongCallOrSpec);
    };
    let (heading, roll) = class::merge(first, others)?;
    let out = OutFolder::open(&args.outputs.out)?;
    for folder in args.shards.iter().filter(|path| path.is_dir()) {
        class::carry_decisions(folder, &args.outputs.out)?;
    }
    let teacher = args.outputs.teacher(&out, &heading, &roll.identities())?;
    conclude(&out, &heading, &roll, teacher, lang)
}
