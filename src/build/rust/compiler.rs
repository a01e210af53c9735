//! Finds `rustc`, and where the crates that it builds are kept.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::crates::CrateCache;
use crate::build::tool::{Tool, lay_out};
use crate::error::{Error, Result};
use crate::messages::message;
use crate::sandbox::Sandbox;

pub struct RustCompiler {
    pub(super) tool: Tool,
    pub version: String,
    pub(super) crates: CrateCache,
    /// Holds the crates when there is no cache folder.
    _temporary: Option<tempfile::TempDir>,
    self_test: OnceLock<Result<()>>,
}

impl RustCompiler {
    pub fn find(cache: Option<&Path>) -> Result<Self> {
        let missing = || Error::grader(message!("no-rust-compiler"));
        // Through rustup's stand-in, each call would need the home folder.
        let sysroot = PathBuf::from(
            Tool::ask(Path::new("rustc"), &["--print", "sysroot"]).ok_or_else(missing)?,
        );
        let rustc = Some(sysroot.join("bin/rustc"))
            .filter(|path| path.is_file())
            .or(which::which("rustc").ok())
            .ok_or_else(missing)?;
        let version = Tool::ask(&rustc, &["--version"]).ok_or_else(missing)?;
        let cache = cache.filter(|cache| std::fs::create_dir_all(cache).is_ok());
        let temporary = if cache.is_none() {
            Some(tempfile::tempdir()?)
        } else {
            None
        };
        let root = cache
            .or(temporary.as_ref().map(tempfile::TempDir::path))
            .ok_or_else(missing)?;
        let folder = root.join(format!(
            "crates/{:.16}",
            blake3::hash(version.as_bytes()).to_hex()
        ));
        let tool = Tool {
            reserves_memory: true,
            ..Tool::new(rustc.clone())
        };
        Ok(Self {
            tool,
            version,
            crates: CrateCache { folder, rustc },
            _temporary: temporary,
            self_test: OnceLock::new(),
        })
    }

    /// Builds a right program. When that fails, no student is to blame.
    pub fn self_test(&self, sandbox: &Sandbox, afresh: bool) -> Result<()> {
        let test = || {
            let folder = lay_out(
                sandbox,
                &vec![("test.rs".to_owned(), b"fn main() {}"[..].into())],
                &Vec::new(),
            )?;
            self.tool
                .run(sandbox, &folder, &["test.rs"])?
                .or_grader_fault(&self.tool)
        };
        if afresh {
            test()
        } else {
            self.self_test.get_or_init(test).clone()
        }
    }
}
