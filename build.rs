//! Builds the preloaded library, and fingerprints the grader for its result cache.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    build_preload(&out.join("preload.so"), &[])?;
    build_preload(&out.join("preload-asan.so"), &["-DUNDER_ASAN"])?;

    let mut hasher = DefaultHasher::new();
    for folder in ["src", "assets"] {
        hash_tree(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=BAREME_BUILD={:016x}", hasher.finish());
    for folder in ["src", "assets", "specs"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    Ok(())
}

fn build_preload(output: &Path, flags: &[&str]) -> Result<(), Box<dyn Error>> {
    // The library is loaded into students' programs, so it is built for the host even when the
    // grader is linked statically. `-nostdlib` leaves it free of glibc version requirements.
    let compiler = cc::Build::new()
        .target(&env::var("HOST")?)
        .cargo_metadata(false)
        .try_get_compiler()?;
    let status = std::process::Command::new(compiler.path())
        .args([
            "-std=gnu11",
            "-O2",
            "-Wall",
            "-Wextra",
            "-shared",
            "-fPIC",
            "-nostdlib",
            "-s",
        ])
        .args([
            "-fno-stack-protector",
            "-fno-builtin",
            "-U_FORTIFY_SOURCE",
            "assets/preload.c",
        ])
        // Fewer mappings at each start of a program.
        .arg("-Wl,-z,noseparate-code,-z,norelro")
        .args(flags)
        .args(["-lgcc", "-o"])
        .arg(output)
        .status()?;
    if status.success() {
        Ok(())
    } else {
        Err("assets/preload.c did not compile".into())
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
