//! `bareme new`

use super::Exit;
use crate::error::Result;
use crate::messages::Lang;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args, _: Lang) -> Result<Exit> {
    Ok(Exit::WrongCallOrSpec)
}
