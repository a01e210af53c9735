//! Finds the C compiler, and the flags that make gcc and clang, old and new, accept the same programs.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Dialect;
use super::division::{self, Handlers};
use super::precompiled::PrecompiledHeaders;
use crate::lang::tool::{Tool, ToolOutput};
use crate::lang::{Checking, Toolchains};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::run::sandbox::{Exit, Folder, Sandbox};

/// Turns back into warnings what gcc 12 only warns of.
pub const CLANG_LENIENCE: &[&str] = &[
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=implicit-int",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=return-type",
    "-Wno-error=incompatible-function-pointer-types",
    "-Wno-newline-eof",
    "-Wno-invalid-source-encoding",
];
/// What a program may load from beside its compiler.
const LIBRARIES: &[&str] = &[
    "libstdc++.so.6",
    "libc++.so.1",
    "libgcc_s.so.1",
    "libasan.so",
];
/// What clang only warns of under `-ansi -pedantic`, and gcc refuses. Their warning groups also
/// hold things that gcc accepts, so `-Werror=` would be too strict.
const REFUSED_BY_GCC: &[&str] = &[
    "// comments are not allowed",
    "declaration in for loop",
    "declarations in for loop",
];
const UNICODE_SPACE: &str = "treating Unicode character as whitespace";
pub const MATH_LIBRARY: &str = "-lm";
pub const ALLOW_UNUSED_FUNCTIONS: &str = "-Wno-unused-function";

pub struct Compiler {
    dialect: &'static Dialect,
    pub(super) tool: Tool,
    /// The first line of `--version`.
    pub version: String,
    pub(super) is_clang: bool,
    major: u32,
    /// Holds the script that stands in for it under a Makefile.
    stand_in: OnceLock<Result<Folder>>,
    handlers: Option<Handlers>,
    pub(super) precompiled: PrecompiledHeaders,
    /// The folders of its own libraries, where those are not the system's.
    pub(super) libraries: Vec<PathBuf>,
}

impl Toolchains {
    pub(super) fn c(&self, dialect: &Dialect) -> Result<&Compiler> {
        self.of(dialect.profile, || {
            Compiler::find(dialect.as_static(), self.sandbox())
        })
    }
}

impl Compiler {
    fn find(dialect: &'static Dialect, sandbox: &Sandbox) -> Result<Self> {
        let chosen = std::env::var(dialect.compiler_variable)
            .ok()
            .filter(|name| !name.is_empty());
        let names = chosen
            .as_deref()
            .map_or(dialect.compilers.to_vec(), |name| vec![name]);
        let missing = || {
            Error::grader(message!(
                "no-c-compiler",
                names = names,
                variable = dialect.compiler_variable
            ))
        };
        let path = std::path::absolute(
            names
                .iter()
                .find_map(|name| which::which(name).ok())
                .ok_or_else(missing)?,
        )?;
        let banner = Tool::ask(&path, &["--version"]).ok_or_else(missing)?;
        let version = banner.lines().next().unwrap_or_default().to_owned();
        let is_clang = version.contains("clang");
        let numbers = version
            .split_once(if is_clang { "version " } else { ") " })
            .map_or("", |(_, rest)| rest);
        let major = numbers
            .split('.')
            .next()
            .and_then(|major| major.parse().ok())
            .unwrap_or(0);
        let (mut tool, handlers) = (Tool::new(path), Handlers::write(sandbox)?);
        if let Some(Handlers(folder)) = &handlers {
            tool.readable.push(folder.path().to_owned());
        }
        Ok(Self {
            libraries: own_libraries(&tool.path),
            stand_in: OnceLock::new(),
            precompiled: PrecompiledHeaders::default(),
            tool,
            handlers,
            dialect,
            version,
            is_clang,
            major,
        })
    }

    /// Written once: a script that is still open for writing, in any thread's child, cannot be run.
    pub(super) fn stand_in(&self, sandbox: &Sandbox) -> Result<PathBuf> {
        let written = self.stand_in.get_or_init(|| {
            let folder = sandbox.folder()?;
            folder.write_executable("compiler", include_bytes!("assets/compiler.sh"))?;
            Ok(folder)
        });
        Ok(written
            .as_ref()
            .map_err(Error::clone)?
            .path()
            .join("compiler"))
    }

    /// Ours come first, so that the spec's have the last word.
    pub(super) fn compile_flags(
        &self,
        spec: &[String],
        checking: Option<Checking>,
        traps: bool,
    ) -> Vec<String> {
        let mut flags = vec!["-pipe", "-fno-pie", "-fcommon", "-fdiagnostics-color=never"];
        // What AArch64 does otherwise than x86-64.
        flags.extend(["-fsigned-char", "-ffp-contract=off"]);
        if division::NEEDS_CHECK {
            flags.push(division::CHECK);
        }
        flags.push(if self.is_clang {
            "-ferror-limit=5"
        } else {
            "-fmax-errors=5"
        });
        if !spec
            .iter()
            .any(|flag| flag == "-ansi" || flag.starts_with("-std="))
        {
            flags.push(self.dialect.standard);
        }
        flags.extend(self.dialect.flags);
        // As with gcc 12, a function that lacks its `return` goes back to its caller.
        match (self.dialect.is_cpp, self.is_clang) {
            (true, true) => flags.push("-fno-strict-return"),
            (true, false) if self.major >= 13 => flags.push("-fno-unreachable-traps"),
            _ => {}
        }
        if self.major >= if self.is_clang { 8 } else { 12 } {
            flags.push("-ftrivial-auto-var-init=pattern");
        }
        let bounds = if self.is_clang {
            "-fsanitize=array-bounds"
        } else {
            "-fsanitize=bounds-strict"
        };
        if traps {
            flags.push(bounds);
            if checking == Some(Checking::Crashes) || division::NEEDS_CHECK {
                flags.push("-fno-sanitize-recover=all");
            } else {
                flags.push("-fsanitize-undefined-trap-on-error");
            }
        }
        if let Some(checking) = checking {
            // A common symbol gets no guard zone.
            flags.extend([
                super::sanitizer::flag(checking),
                "-U__SANITIZE_THREAD__",
                "-fno-omit-frame-pointer",
                "-fno-common",
                "-gdwarf-4",
                "-g1",
                // The code that is checked is the code that ran.
                "-U__SANITIZE_ADDRESS__",
            ]);
        }
        let mut flags: Vec<String> = flags.into_iter().map(str::to_owned).collect();
        if !is_strict(spec) {
            flags.extend(["-Wall", "-Wno-unknown-pragmas"].map(str::to_owned));
            if self.is_clang {
                flags.extend(CLANG_LENIENCE.iter().map(|&flag| flag.to_owned()));
            } else if self.major >= 14 && !self.dialect.is_cpp {
                flags.push("-fpermissive".to_owned());
            }
        }
        flags.extend(spec.iter().filter(|flag| !is_for_linker(flag)).cloned());
        if checking.is_some() {
            flags.push("-w".to_owned());
        }
        flags
    }

    /// To follow the objects, as libraries must.
    pub(super) fn link_flags(&self, spec: &[String], checking: Option<Checking>) -> Vec<String> {
        let ours: &[&str] = match checking {
            None => &[],
            Some(Checking::Addresses) => &["-fsanitize=address"],
            Some(Checking::Races) => &["-fsanitize=thread"],
            Some(Checking::Crashes) => &["-fsanitize=address,undefined"],
        };
        let needed = spec
            .iter()
            .filter(|flag| is_for_linker(flag) || *flag == "-pthread" || flag.starts_with("-f"));
        let fixed = ["-no-pie", "-Wl,--as-needed"];
        let handlers = self
            .handlers
            .iter()
            .flat_map(|handlers| handlers.to_link(checking));
        let flags = ours
            .iter()
            .copied()
            .chain(needed.map(String::as_str))
            .chain(fixed);
        let libraries = self
            .libraries
            .iter()
            .map(|folder| format!("-Wl,-rpath,{}", folder.display()));
        handlers
            .chain(flags.map(str::to_owned))
            .chain(libraries)
            .collect()
    }

    /// Links are half of a small build, so these leave out the libraries that it seldom needs.
    pub(super) fn quick_link_flags(&self, args: &[String], with_math: bool) -> Vec<String> {
        // Such flags have the compiler add libraries of its own.
        let is_plain = !self.dialect.is_cpp
            && !args
                .iter()
                .any(|flag| flag.starts_with("-f") || flag == "-pthread");
        let flags = [
            (!self.is_clang, "-fno-use-linker-plugin"),
            (with_math, MATH_LIBRARY),
            (is_plain, "-nodefaultlibs"),
            (is_plain, "-lc"),
        ];
        flags
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, flag)| flag.to_owned())
            .collect()
    }

    /// Turns into errors the warnings for which gcc would have refused the program.
    pub(super) fn as_strict_as_gcc(&self, mut output: ToolOutput, flags: &[String]) -> ToolOutput {
        let is_c90 = flags.iter().any(|flag| is_c90_flag(flag));
        let is_refused = |line: &str| {
            line.contains(": warning: ")
                && (line.contains(UNICODE_SPACE)
                    || (is_c90 && REFUSED_BY_GCC.iter().any(|text| line.contains(text))))
        };
        if self.is_clang && output.text.lines().any(is_refused) {
            let harden = |line: &str| {
                if is_refused(line) {
                    line.replacen(": warning: ", ": error: ", 1)
                } else {
                    line.to_owned()
                }
            };
            output = ToolOutput {
                exit: Exit::Code(1),
                text: output
                    .text
                    .lines()
                    .map(harden)
                    .collect::<Vec<_>>()
                    .join("\n"),
                ..output
            };
        }
        output
    }
}

/// A program that loaded the system's older copies instead would not start.
fn own_libraries(compiler: &Path) -> Vec<PathBuf> {
    let is_systems = |path: &Path| {
        ["/usr/bin", "/usr/lib", "/usr/lib64", "/lib", "/lib64"]
            .iter()
            .any(|folder| path.starts_with(folder))
    };
    if compiler.canonicalize().is_ok_and(|path| is_systems(&path)) {
        return Vec::new();
    }
    let mut folders = Vec::new();
    for name in LIBRARIES {
        let found = Tool::ask(compiler, &[&format!("-print-file-name={name}")]).map(PathBuf::from);
        if let Some(path) = found.filter(|path| path.is_absolute())
            && let Ok(path) = path.canonicalize()
            && let Some(folder) = path.parent().map(Path::to_owned)
            && !is_systems(&folder)
            && !folders.contains(&folder)
        {
            folders.push(folder);
        }
    }
    folders
}

/// A warning of our asking would then cost points.
fn is_strict(spec: &[String]) -> bool {
    spec.iter()
        .any(|flag| flag == "-Werror" || flag == "-pedantic-errors")
}

/// Whether a build under these flags has all that `-Wall` can say of memory.
pub fn warns_of_all(spec: &[String]) -> bool {
    let silences = |flag: &String| {
        ["-w", "-ffreestanding"].contains(&&**flag)
            || ["-Wno-", "-fno-builtin"]
                .iter()
                .any(|start| flag.starts_with(start))
    };
    let mut flags = spec.iter().filter(|flag| *flag != ALLOW_UNUSED_FUNCTIONS);
    !is_strict(spec) && !flags.any(silences)
}

fn is_for_linker(flag: &str) -> bool {
    ["-l", "-L", "-Wl,"]
        .iter()
        .any(|start| flag.starts_with(start))
}

pub fn is_c90_flag(flag: &str) -> bool {
    ["-ansi", "-std=c89", "-std=c90", "-std=iso9899:1990"].contains(&flag)
}
