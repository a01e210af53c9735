//! What is known of Python without running anything.

use super::{PythonGrammar, causes, repairer, runtime};
use crate::lang::files::is_beside;
use crate::lang::repair::Costs;
use crate::lang::{Installation, Junk, Key, Layout, Profile};

pub static PROFILE: Profile = Profile {
    name: "python",
    title: "Python",
    keys: &[
        Key::Flags,
        Key::Packages,
        Key::Driver,
        Key::Functions,
        Key::Raises,
        Key::Warnings,
    ],
    layout: Layout {
        extensions: &["py"],
        mistaken_extensions: &[],
        headers: None,
        manifest: None,
        is_part: is_beside,
        junk: Junk {
            folders: &["__pycache__", "venv"],
            extensions: &["pyc"],
            names: &[],
        },
    },
    needs_utf8: false,
    grammar: Some(&PythonGrammar),
    frameworks: &[&super::pytest::Pytest],
    runtime: Some(&runtime::RUNTIME),
    installation: &[Installation {
        test: "command -v python3",
        packages: &["python3"],
        installer: None,
    }],
    commands: &[],
    buffered_prints: &[],
    calls: Some(&super::calls::PythonCalls),
    only_exception: None,
    sanitizer_flags: &[],
    known_causes: causes::CAUSES,
    repairer: Some(&repairer::PythonRepairer),
    recorder: Some(super::recorder::record),
    costs: Costs { build: 30, run: 20 },
    empty_program: "\n",
    idle_function: ["def padding():\n", "    return\n", ""],
};
