//! What is known of Java without running anything.

use super::{JavaGrammar, calls, causes, junit, runtime};
use crate::lang::repair::Costs;
use crate::lang::{Installation, Junk, Key, Layout, Profile};

pub static PROFILE: Profile = Profile {
    name: "java",
    title: "Java",
    keys: &[
        Key::Flags,
        Key::Driver,
        Key::Functions,
        Key::Raises,
        Key::Warnings,
    ],
    layout: Layout {
        extensions: &["java"],
        mistaken_extensions: &[],
        headers: None,
        manifest: Some("pom.xml"),
        is_part: |_, _| true,
        junk: Junk {
            folders: &[],
            extensions: &["class", "jar", "iml", "ctxt"],
            names: &[],
        },
    },
    needs_utf8: false,
    grammar: Some(&JavaGrammar),
    frameworks: &[&junit::JUnit],
    runtime: Some(&runtime::RUNTIME),
    installation: &[Installation {
        test: "command -v javac",
        packages: &["default-jdk-headless"],
        installer: None,
    }],
    commands: &[],
    buffered_prints: &[],
    calls: Some(&calls::JavaCalls),
    only_exception: None,
    sanitizer_flags: &[],
    known_causes: causes::CAUSES,
    repairer: None,
    recorder: None,
    costs: Costs {
        build: 500,
        run: 60,
    },
    empty_program: "class Empty { public static void main(String[] words) { } }\n",
    idle_function: [
        "class Padding { void padding() {\n",
        "    hashCode();\n",
        "} }\n",
    ],
};
