//! An autograder for programming courses: it builds a student's program, tests it and explains what is wrong.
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

// The lower folders hold some items that only the command uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
compile_error!(
    "bareme runs on Linux (x86-64 or AArch64). On macOS or Windows, use its container or WSL 2."
);

mod api;
#[cfg(feature = "cli")]
mod author;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod course;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[path = "../fuzz/targets.rs"]
mod fuzz;
mod grade;
mod lang;
mod model;
mod report;
mod run;
mod spec;
mod text;
#[cfg(feature = "cli")]
mod web;

pub use api::{Check, Finding, Report};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use model::error::Error;
pub use model::messages::Lang;
pub use model::outcome::{Kind, Status};
