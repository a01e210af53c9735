//! `bareme review`

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::{ExitStatus, print, warn};
use crate::course::Desk;
use crate::model::error::Result;
use crate::model::messages::{Lang, say};
use crate::web::{Server, desk};

/// Mark a graded class in the browser: rubric, comments on lines, reviews and lateness
#[derive(clap::Args)]
pub struct Args {
    /// The folder of results that `bareme grade` wrote
    #[arg(value_name = "DIR")]
    results: PathBuf,
    /// The port on this machine; 0 means any free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// The name that your decisions are kept under [default: your login]
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    marker: Option<String>,
    /// Print the address, and start no browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let login = std::env::var("USER").ok().filter(|login| !login.is_empty());
    let marker = args
        .marker
        .clone()
        .or(login)
        .unwrap_or("teacher".to_owned());
    let opened = Desk::open(&args.results, &marker, lang)?;
    let address = SocketAddr::from((Ipv4Addr::LOCALHOST, args.port));
    let server = Server::bind(address, desk::BODY_LIMIT, lang)?;
    print(&format!("{}\n", server.url()))?;
    warn(&say!(lang, "desk-started", marker = marker));
    if !args.no_open {
        open_browser(desk::one_time_address(&server, lang)?);
    }
    desk::run(server, opened, move |error| {
        warn(&say!(lang, "error", cause = error.say(lang)))
    })?;
    Ok(ExitStatus::Success)
}

/// The address is printed, so nothing is lost if neither is there. `wslview` is for Windows.
fn open_browser(url: String) {
    std::thread::spawn(move || {
        ["wslview", "xdg-open"].into_iter().any(|opener| {
            let mut command = Command::new(opener);
            command
                .arg(&url)
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            command.status().is_ok_and(|status| status.success())
        })
    });
}
