//! The pages that bareme serves. Routes read forms and fill templates; the rules are elsewhere.

mod assets;
pub mod desk;
mod exchange;
pub mod serve;
mod server;

pub use server::Server;
