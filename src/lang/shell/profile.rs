//! What is known of shell scripts without running anything.

use super::{ShellGrammar, causes};
use crate::lang::files::is_beside;
use crate::lang::repair::Costs;
use crate::lang::{Installation, Junk, Layout, Profile};

pub static PROFILE: Profile = Profile {
    name: "shell",
    title: "Shell",
    keys: &[],
    layout: Layout {
        extensions: &["sh", "bash"],
        mistaken_extensions: &[],
        headers: None,
        manifest: None,
        is_part: is_beside,
        junk: Junk {
            folders: &[],
            extensions: &[],
            names: &[],
        },
    },
    needs_utf8: false,
    grammar: Some(&ShellGrammar),
    frameworks: &[],
    runtime: None,
    installation: &[Installation {
        test: "command -v bash",
        packages: &["bash"],
        installer: None,
    }],
    commands: &[],
    buffered_prints: &[],
    calls: None,
    only_exception: None,
    sanitizer_flags: &[],
    known_causes: causes::CAUSES,
    repairer: None,
    recorder: None,
    costs: Costs { build: 3, run: 5 },
    empty_program: "\n",
    idle_function: ["padding() {\n", "    return\n", "}\n"],
};
