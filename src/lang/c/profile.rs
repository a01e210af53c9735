//! What is known of C and C++ without running anything.

use super::{CGrammar, CppGrammar, causes, repairer, runtime};
use crate::lang::files::{Headers, Mention, is_beside, is_header, mentions_in_line};
use crate::lang::repair::Costs;
use crate::lang::{Installation, Junk, Key, Layout, Profile, SelfTest, command};

/// The keys that hold however the program is built, and then those given.
macro_rules! keys {
    ($($more:ident),*) => {
        &[
            Key::MemoryChecks,
            Key::LeakChecks,
            Key::Warnings,
            Key::Rand,
            Key::Driver,
            Key::Functions,
            $(Key::$more),*
        ]
    };
}

const GCC: Installation = Installation {
    test: "echo '#include <stdio.h>' | gcc -E -",
    packages: &["gcc", "libc6-dev"],
    installer: None,
};
const GXX: Installation = Installation {
    test: "command -v g++",
    packages: &["g++"],
    installer: None,
};

const C_HEADERS: Headers = Headers {
    extensions: &["h"],
    mentions,
    forward: |name| format!("#include \"{name}\"\n"),
};

pub const C: Profile = Profile {
    name: "c",
    title: "C",
    keys: keys![Flags, Rescue],
    layout: Layout {
        extensions: &["c"],
        // Visual Studio's name for any new file.
        mistaken_extensions: &["cpp"],
        headers: Some(&C_HEADERS),
        manifest: None,
        is_part: |root, path| is_header(path) || is_beside(root, path),
        junk: Junk {
            folders: &["cmakefiles"],
            extensions: &["o", "obj", "a", "pdb", "ilk", "gch"],
            names: &["tempCodeRunnerFile.c"],
        },
    },
    needs_utf8: false,
    grammar: Some(&CGrammar),
    frameworks: super::frameworks::FOR_C,
    runtime: Some(&runtime::RUNTIME),
    installation: &[GCC],
    commands: &[],
    buffered_prints: &[],
    calls: Some(&super::calls::C),
    only_exception: None,
    sanitizer_flags: &["-fsanitize=address,undefined", "-fno-sanitize-recover=all"],
    known_causes: causes::CAUSES,
    repairer: Some(&repairer::CRepairer),
    recorder: Some(super::recorder::record),
    costs: Costs { build: 40, run: 1 },
    empty_program: "int main(void) { return 0; }\n",
    idle_function: ["void padding(void) {\n", "    return;\n", "}\n"],
};

pub const CPP: Profile = Profile {
    name: "cpp",
    title: "C++",
    keys: keys![Flags, Rescue, Raises],
    layout: Layout {
        extensions: &["cpp", "cc", "cxx"],
        mistaken_extensions: &[],
        headers: Some(&Headers {
            extensions: &["h", "hpp", "hh", "hxx", "tpp", "ipp", "inl"],
            ..C_HEADERS
        }),
        ..C.layout
    },
    grammar: Some(&CppGrammar),
    frameworks: super::frameworks::FOR_CPP,
    calls: Some(&super::calls::CPP),
    installation: &[GXX],
    repairer: Some(&repairer::CppRepairer),
    recorder: None,
    costs: Costs { build: 250, run: 1 },
    ..C
};

/// Under a Makefile, the flags are its own.
pub const MAKE_C: Profile = Profile {
    keys: keys![Commands],
    installation: &[GCC, command::MAKE],
    sanitizer_flags: &[],
    repairer: None,
    recorder: None,
    costs: command::COSTS,
    ..C
};

pub const MAKE_CPP: Profile = Profile {
    keys: keys![Commands, Raises],
    installation: &[GXX, command::MAKE],
    sanitizer_flags: &[],
    costs: command::COSTS,
    ..CPP
};

/// Without an array, the memory check would need no sanitizer.
pub const SELF_TEST: SelfTest = SelfTest {
    language: C.name,
    spec: "version: 1
exercises:
  - {id: probe, points: 1, language: c, memory_checks: true, scenarios: [{id: seed, rand: [7], dialogue: \"[[1]]\\n8\"}]}",
    file: "probe.c",
    source: "#include <stdio.h>\n#include <stdlib.h>
int main(void) { int n[1]; return scanf(\"%d\", n) != 1 || printf(\"%d\", *n + rand()) < 0; }",
};

/// `<time.h>` is likelier the system's than the student's `Time.h`.
fn mentions(source: &str) -> Vec<Mention> {
    let mut found = Vec::new();
    for line in source
        .lines()
        .filter(|line| line.trim_start().starts_with('#'))
    {
        let is_own = !line.contains('<');
        found.extend(mentions_in_line(line).map(|mention| Mention { is_own, ..mention }));
    }
    found
}
