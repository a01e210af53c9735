//! Builds the preloaded libraries, and fingerprints the grader for its result cache.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const PRELOADED: &[&str] = &[
    "start.c",
    "forks.c",
    "fork_server.c",
    "clocks.c",
    "dates.c",
    "endings.c",
    "waits.c",
    "timers.c",
    "entropy.c",
    "processes.c",
    "commands.c",
    "paths.c",
    "named.c",
    "sockets.c",
    "users.c",
    "text.c",
    "memory.c",
    "blocks.c",
    "moves.c",
    "variants.c",
];

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    build_library(&out.join("preload.so"), PRELOADED, &[])?;
    build_library(&out.join("moves.so"), &["moves.c"], &["-DSTANDS_ALONE"])?;

    let mut hasher = DefaultHasher::new();
    hash_tree(Path::new("src"), &mut hasher)?;
    println!("cargo::rustc-env=BAREME_BUILD={:016x}", hasher.finish());
    for folder in ["src", "specs"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    Ok(())
}

fn build_library(output: &Path, sources: &[&str], flags: &[&str]) -> Result<(), Box<dyn Error>> {
    // The library is loaded into other programs, so it takes none of the grader's own flags, such as
    // static linking. `-nostdlib` leaves it free of glibc version requirements.
    let compiler = cc::Build::new().cargo_metadata(false).try_get_compiler()?;
    let status = std::process::Command::new(compiler.path())
        .args(["-std=gnu11", "-O2", "-Wall", "-Wextra"])
        .args(["-fno-stack-protector", "-fno-stack-clash-protection"])
        .args(["-fno-builtin", "-U_FORTIFY_SOURCE"])
        .args(["-shared", "-fPIC", "-nostdlib", "-s"])
        .args(flags)
        .args(sources.iter().map(|name| format!("src/run/preload/{name}")))
        // Fewer mappings and lookups at each start of a program.
        .arg("-Wl,-z,noseparate-code,-z,norelro,-Bsymbolic-functions")
        // `dlsym` is there before glibc 2.34.
        .args(["-Wl,--no-as-needed", "-l:libdl.so.2", "-lgcc", "-o"])
        .arg(output)
        .status()?;
    if status.success() {
        Ok(())
    } else {
        Err("src/run/preload did not compile".into())
    }
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries
        .iter()
        .try_for_each(|entry| hash_tree(entry, hasher))
}
