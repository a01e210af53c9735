//! Tests that are data, one named test a case. See the README beside this file.

mod corpus;
mod manual;
mod released;
mod small;

#[allow(dead_code, reason = "the suite uses the rest")]
#[path = "../suite/programs.rs"]
mod programs;
#[allow(dead_code, reason = "the suite uses the rest")]
#[path = "../suite/support.rs"]
mod support;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

/// The binary under test: this build's, unless `BAREME_BINARY` names another.
fn binary() -> String {
    std::env::var("BAREME_BINARY").unwrap_or_else(|_| support::BAREME.to_owned())
}

/// That binary at a desk, with these words split as a shell would.
fn bareme(desk: &support::Desk, words: &str) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::from_std(desk.command(&binary()));
    command.args(shlex::split(words).unwrap());
    command
}

/// A test that fails by panicking, as `#[test]` functions do.
fn test(name: String, body: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        body();
        Ok(())
    })
}

fn main() -> ExitCode {
    let mut tests = small::tests();
    tests.extend(manual::tests());
    tests.extend(released::tests());
    tests.extend(corpus::tests());
    libtest_mimic::run(&Arguments::from_args(), tests).exit_code()
}
