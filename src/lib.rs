//! An autograder for interactive C and Rust programs.
//!
//! The `bareme` command is the main way to use it. This library lets a Rust course run the same
//! check from `cargo test`: set up a [`Check`], run it, and assert on its [`Report`].
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let course = tempfile::tempdir()?;
//! # std::env::set_current_dir(course.path())?;
//! std::fs::write("double.yaml", r#"
//! version: 1
//! exercises:
//!   - id: double
//!     points: 2
//!     language: rust
//!     source: "*.rs"
//!     scenarios:
//!       - {id: small, dialogue: "[[21]]\n42"}
//! "#)?;
//! std::fs::write("main.rs", r#"fn main() {
//!     let line = std::io::stdin().lines().next().unwrap().unwrap();
//!     println!("{}", 2 * line.parse::<i32>().unwrap());
//! }"#)?;
//!
//! let report = bareme::Check::new("double.yaml").submission("main.rs").cache(false).run()?;
//! report.assert_passed();
//! assert_eq!(report.score(), 2.0);
//! # Ok(())
//! # }
//! ```

#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
compile_error!(
    "bareme runs on Linux (x86-64 or AArch64). On macOS or Windows, use its container or WSL 2."
);

mod api;
mod author;
mod cache;
mod class;
mod cli;
mod decode;
mod dialogue;
mod error;
mod explain;
#[cfg(any(test, fuzzing))]
#[path = "../fuzz/targets.rs"]
mod fuzz;
mod grade;
mod judge;
mod lang;
mod launch;
mod marking;
mod messages;
mod outcome;
mod output;
mod pipeline;
mod reading;
mod report;
mod run;
mod sandbox;
mod source;
mod spec;
mod submission;
mod web;

pub use api::{Check, Report};
#[doc(hidden)]
pub use cli::main;
pub use error::Error;
pub use messages::Lang;
pub use outcome::Status;
