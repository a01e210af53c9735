//! `bareme serve`

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use super::{ExitStatus, print, warn};
use crate::grade::{DEFAULT_SEED, Machine, Options};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};
use crate::model::outcome::Containment;
use crate::spec::Assignment;
use crate::web::Server;
use crate::web::serve::{BODY_LIMIT, Service};

/// Not an option, since other users can read a command line.
const TOKEN_VARIABLE: &str = "BAREME_TOKEN";

/// Give students a page on which to check their work, with nothing to install
#[derive(clap::Args)]
pub struct Args {
    /// A bundled assignment, or the path of an assignment.yaml or of its folder
    #[arg(required = true, value_name = "ASSIGNMENT")]
    assignments: Vec<PathBuf>,
    /// The port on this machine; 0 means any free one
    #[arg(long, value_name = "N", default_value_t = 8000)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    listen: IpAddr,
    /// The name under which a reverse proxy passes requests on
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// Fixes the clocks and every random draw
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Do not search failing programs for a small repair
    #[arg(long)]
    no_explain: bool,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let mut assignments = Vec::new();
    for path in &args.assignments {
        let assignment = Assignment::load(path)?;
        super::warn_of_spec(&assignment, lang);
        assignments.push(assignment);
    }
    let machine = Machine::new(true)?;
    if machine.containment() != Containment::Full {
        if !args.listen.is_loopback() || args.host.is_some() {
            return Err(Error::grader(message!("serve-unconfined")));
        }
        warn(&say!(lang, "sandbox-warning"));
    }
    let options = Options {
        seed: args.seed,
        explain: !args.no_explain && !crate::run::sandbox::is_disabled("repair"),
        ..Options::default()
    };
    let service = Service::new(machine, &assignments, options, lang, warn)?;
    let mut server = Server::bind(SocketAddr::new(args.listen, args.port), BODY_LIMIT, lang)?;
    if let Some(name) = &args.host {
        server.answer_to(name);
    }
    if let Some(token) = std::env::var_os(TOKEN_VARIABLE) {
        server.set_token(&token.to_string_lossy())?;
    }
    print(&format!("{}\n", server.url()))?;
    if args.listen.is_unspecified() {
        warn(&say!(
            lang,
            "serve-everywhere",
            address = args.listen.to_string()
        ));
    } else if args.listen.is_loopback() && args.host.is_none() {
        warn(&say!(lang, "serve-only-here"));
    }
    service.run(server)?;
    Ok(ExitStatus::Success)
}
