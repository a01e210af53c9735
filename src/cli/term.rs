//! `bareme term`

use std::path::PathBuf;

use super::ExitStatus;
use super::pull::print_lines;
use crate::course::term::Term;
use crate::model::error::Result;
use crate::model::messages::{Lang, say};

/// Add up the results of several assignments into the term's grades
#[derive(clap::Args)]
pub struct Args {
    /// A course.yaml, which lists the folders of results and their weights
    course: PathBuf,
    /// The folder for the term's grades and page
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let term = Term::read(&args.course, lang)?;
    term.write(&args.out)?;
    let mut lines = term.summary();
    lines.push(say!(
        lang,
        "class-open",
        path = args.out.join("index.html").to_string_lossy()
    ));
    print_lines(&lines)?;
    Ok(ExitStatus::Success)
}
