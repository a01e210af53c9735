//! An autograder for interactive C and Rust programs.

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("bareme runs on Linux (x86-64 or AArch64). On macOS or Windows, use its container or WSL 2.");

mod author;
mod build;
mod cache;
mod class;
mod cli;
mod dialogue;
mod error;
mod grade;
mod judge;
mod messages;
mod outcome;
mod output;
mod pipeline;
mod report;
mod run;
mod sandbox;
mod score;
mod spec;
mod submission;
mod syntax;

#[doc(hidden)]
pub use cli::main;
pub use error::Error;
