//! Finds `rustc`, and where the crates that it builds are kept.

pub(super) mod report;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::crates::CrateCache;
use crate::lang::Toolchains;
use crate::lang::tool::{Tool, ToolOutput, lay_out};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::run::sandbox::{Folder, Sandbox};

pub struct Compiler {
    pub(super) tool: Tool,
    pub version: String,
    pub(super) crates: CrateCache,
    /// Holds the compiled `assets/calls.rs`.
    harness: OnceLock<Result<Folder>>,
    /// Holds the crates when there is no cache folder.
    _temporary: Option<tempfile::TempDir>,
}

impl Toolchains {
    pub(super) fn rust(&self) -> Result<&Compiler> {
        self.of(&super::PROFILE, || Compiler::find(self.cache.as_deref()))
    }
}

impl Compiler {
    fn find(cache: Option<&Path>) -> Result<Self> {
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
            harness: OnceLock::new(),
            _temporary: temporary,
        })
    }

    /// The folder of the crate `bareme_harness`, which is built when first asked for.
    pub(super) fn harness_crate(&self, sandbox: &Sandbox) -> Result<&Path> {
        let built = self.harness.get_or_init(|| {
            let folder = sandbox.folder()?;
            folder.write("bareme_harness.rs", include_bytes!("assets/calls.rs"))?;
            let args = [
                "bareme_harness.rs",
                "--edition=2021",
                "--crate-type=lib",
                "-Ccodegen-units=1",
            ];
            self.tool
                .run(sandbox, &folder, &args)?
                .or_grader_fault(&self.tool)?;
            Ok(folder)
        });
        Ok(built.as_ref().map_err(Error::clone)?.path())
    }

    pub fn build_right_program(&self, sandbox: &Sandbox, flags: &[String]) -> Result<ToolOutput> {
        let source = b"//! Right.\nfn main() {}\n";
        let folder = lay_out(
            sandbox,
            &vec![("right.rs".to_owned(), source[..].into())],
            &Vec::new(),
        )?;
        // With an edition, as every build has: the spec's flags must not name a second.
        let args = ["right.rs", "--edition=2021"].map(str::to_owned);
        self.tool.run(sandbox, &folder, &[&args, flags].concat())
    }
}
