//! `bareme pull`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use super::grade::progress_bar;
use super::{ExitStatus, print};
use crate::course::moodle::{self, MoodleClient, Site};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};
use crate::report::safe;

/// Fetch a Moodle assignment's hand-ins, for `bareme grade`
#[derive(clap::Args)]
pub struct Args {
    /// The address of the assignment's page. The token is $MOODLE_TOKEN, or else you are asked to log in
    url: String,
    /// The folder of the class
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let (site, module) = Site::of_assignment(&args.url)?;
    let session = connect(site, lang)?;
    let pulled = with_progress(|progress| moodle::pull(&session, module, &args.out, progress))?;
    let mut lines = pulled.summary(lang);
    let path = args.out.to_string_lossy();
    lines.push(say!(
        lang,
        "pull-next",
        path = shlex::try_quote(&path).unwrap_or_default()
    ));
    print_lines(&lines)?;
    Ok(if pulled.is_whole() {
        ExitStatus::Success
    } else {
        ExitStatus::NotPassed
    })
}

pub fn connect(site: Site, lang: Lang) -> Result<MoodleClient> {
    let token = std::env::var("MOODLE_TOKEN").unwrap_or_default();
    if !token.trim().is_empty() {
        return Ok(MoodleClient::new(site, &token));
    }
    if !io::stdin().is_terminal() {
        return Err(Error::call(message!("moodle-no-token")));
    }
    let user = ask(&say!(lang, "moodle-user", site = site.root()))?;
    let password = rpassword::prompt_password(say!(lang, "moodle-password") + " ")?;
    MoodleClient::log_in(site, &user, &password)
}

pub fn ask(question: &str) -> Result<String> {
    write!(io::stderr(), "{} ", safe::line(question))?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(answer.trim().to_owned())
}

pub fn with_progress<T>(work: impl FnOnce(&dyn Fn(usize, usize)) -> T) -> T {
    let bar = progress_bar();
    work(&|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    })
}

pub fn print_lines(lines: &[String]) -> Result<()> {
    print(&String::from_iter(
        lines.iter().map(|line| safe::line(line) + "\n"),
    ))
}
