//! `bareme man`

use std::path::PathBuf;

use clap::Command;
use clap_mangen::Man;

use super::{ExitStatus, help, print};
use crate::model::atomic_file;
use crate::model::error::Result;
use crate::model::messages::Lang;

/// Print the manual page
#[derive(clap::Args)]
pub struct Args {
    /// Write it to this folder instead, with one more page for each command
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let root = help::command(lang);
    let Some(out) = &args.out else {
        let mut page = Vec::new();
        manual(&root).render(&mut page)?;
        return print(&String::from_utf8_lossy(&page)).map(|()| ExitStatus::Success);
    };
    for page in [&root]
        .into_iter()
        .chain(root.get_subcommands())
        .map(manual)
    {
        atomic_file::replace_with(&out.join(page.get_filename()), |file| page.render(file))?;
    }
    Ok(ExitStatus::Success)
}

fn manual(command: &Command) -> Man {
    Man::new(command.clone()).source(concat!("bareme ", env!("CARGO_PKG_VERSION")))
}
