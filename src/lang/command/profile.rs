//! The little that is known of a program that the spec's own commands build.

use crate::lang::files::{is_beside, is_header};
use crate::lang::repair::Costs;
use crate::lang::{Installation, Junk, Key, Layout, Profile};

pub const COSTS: Costs = Costs {
    build: 250,
    run: 20,
};
pub const MAKE: Installation = Installation {
    test: "command -v make",
    packages: &["make"],
    installer: None,
};
/// A Makefile may call any of them.
const BUILD_TOOLS: Installation = Installation {
    test: "command -v make && command -v g++",
    packages: &["build-essential"],
    installer: None,
};

pub static PROFILE: Profile = Profile {
    name: "run",
    title: "run",
    keys: &[Key::Commands, Key::Rand],
    layout: Layout {
        extensions: &[],
        mistaken_extensions: &[],
        headers: None,
        manifest: None,
        is_part: |root, path| is_header(path) || is_beside(root, path),
        junk: Junk {
            folders: &["node_modules"],
            extensions: &[],
            names: &[],
        },
    },
    needs_utf8: false,
    grammar: None,
    frameworks: &[],
    runtime: None,
    installation: &[BUILD_TOOLS],
    commands: &[],
    buffered_prints: &[],
    calls: None,
    only_exception: None,
    sanitizer_flags: &[],
    known_causes: &[],
    repairer: None,
    recorder: None,
    costs: COSTS,
    empty_program: "\n",
    idle_function: [""; 3],
};
