//! `bareme schema`

use super::{ExitStatus, print};
use crate::model::error::Result;
use crate::model::messages::Lang;
use crate::spec;

/// Print the JSON Schema of assignment.yaml, for an editor
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args, _: Lang) -> Result<ExitStatus> {
    print(&spec::schema()).map(|()| ExitStatus::Success)
}
