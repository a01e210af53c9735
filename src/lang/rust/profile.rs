//! What is known of Rust without running anything.

use super::{RustGrammar, causes, repairer, runtime};
use crate::lang::repair::Costs;
use crate::lang::{Installation, Installer, Junk, Key, Layout, Profile};
use crate::model::source::folder_of;

/// rustc calls it to link.
const LINKER: Installation = Installation {
    test: "echo '#include <stdio.h>' | gcc -E -",
    packages: &["gcc", "libc6-dev"],
    installer: None,
};
const RUSTUP: Installation = Installation {
    test: "command -v cargo",
    packages: &["ca-certificates", "curl"],
    installer: Some(Installer {
        address: "https://rustup.rs",
        script: r#"curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal --no-modify-path
# Submissions are graded with another PATH than this script's.
ln -sf "$(dirname "$("$HOME/.cargo/bin/rustup" which rustc)")"/{rustc,cargo} /usr/local/bin/"#,
        image: "rust:1-bookworm",
    }),
};

pub static PROFILE: Profile = Profile {
    name: "rust",
    title: "Rust",
    keys: &[
        Key::Flags,
        Key::Crates,
        Key::Driver,
        Key::Functions,
        Key::Raises,
        Key::Warnings,
    ],
    layout: Layout {
        extensions: &["rs"],
        mistaken_extensions: &[],
        headers: None,
        manifest: Some("Cargo.toml"),
        is_part,
        junk: Junk {
            folders: &["target"],
            extensions: &["rlib"],
            names: &[],
        },
    },
    needs_utf8: true,
    grammar: Some(&RustGrammar),
    frameworks: &[&super::libtest::Libtest],
    runtime: Some(&runtime::RUNTIME),
    installation: &[RUSTUP, LINKER],
    // rustup's stand-ins for them need the home folder, which is closed.
    commands: &["rustc", "cargo", "clippy-driver", "rustfmt"],
    buffered_prints: &["print!", "write!"],
    calls: Some(&super::calls::RustCalls),
    only_exception: Some("panic"),
    sanitizer_flags: &[],
    known_causes: causes::CAUSES,
    repairer: Some(&repairer::RustRepairer),
    recorder: None,
    costs: Costs { build: 150, run: 1 },
    empty_program: "fn main() {}\n",
    idle_function: ["fn padding() {\n", "    return;\n", "}\n"],
};

/// The package's other programs are under `bin/`.
fn is_part(root: &str, path: &str) -> bool {
    let below = path.strip_prefix(folder_of(root));
    below.is_some_and(|below| !below.starts_with("bin/"))
}
