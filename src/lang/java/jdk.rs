//! Finds the JDK, calls its compiler and says how to start its virtual machine.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::server::CompileServers;
use super::{PROFILE, runtime};
use crate::lang::Toolchains;
use crate::lang::tool::{Tool, installation_of};
use crate::model::error::{Error, Result};
use crate::model::launch::{MEMORY_LIMIT, Overhead, Program};
use crate::model::messages::message;
use crate::run::sandbox::MIB;

const OLDEST: u32 = 17;
/// A short run is over before a second compiler or a collector's threads would pay.
const QUICK_START: [&str; 4] = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xshare:auto",
];
/// What the virtual machine takes for itself, with `Scanner` and `printf` loaded.
const OVERHEAD: Overhead = Overhead {
    cpu: Duration::from_secs(1),
    memory: 128 * MIB,
};

pub struct Jdk {
    pub javac: Tool,
    pub version: String,
    pub servers: CompileServers,
}

impl Toolchains {
    pub(super) fn jdk(&self) -> Result<&Jdk> {
        self.of(&PROFILE, Jdk::find)
    }
}

impl Jdk {
    fn find() -> Result<Self> {
        let missing = || Error::grader(message!("no-jdk", oldest = OLDEST));
        let chosen = std::env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin/javac"));
        let found = chosen
            .filter(|path| path.is_file())
            .or_else(|| which::which("javac").ok());
        let found = found.ok_or_else(missing)?;
        let path = found.canonicalize()?;
        let home = path.ancestors().nth(2).ok_or_else(missing)?;
        let release = std::fs::read_to_string(home.join("release")).unwrap_or_default();
        let mut lines = release.lines();
        let version = lines.find_map(|line| line.strip_prefix("JAVA_VERSION="));
        let version = version.ok_or_else(missing)?.trim_matches('"');
        let major = version
            .split(['.', '-'])
            .next()
            .and_then(|major| major.parse::<u32>().ok());
        if major < Some(OLDEST) {
            return Err(missing());
        }
        let mut readable = installation_of(&found);
        readable.push(home.to_owned());
        Ok(Self {
            version: format!("JDK {version}"),
            servers: CompileServers::default(),
            javac: Tool {
                readable,
                // In any other locale, a file cannot have an accent in its name.
                env: vec![("LC_ALL".to_owned(), "C.UTF-8".to_owned())],
                reserves_memory: true,
                ..Tool::new(path.clone())
            },
        })
    }

    /// Ours come first, so that the spec's have the last word.
    pub fn compile_flags(spec: &[String]) -> Vec<String> {
        let for_machine = QUICK_START
            .iter()
            .chain(&["-Xmx700m", "-Xms32m", "-Duser.language=en"]);
        let mut flags: Vec<_> = for_machine.map(|flag| format!("-J{flag}")).collect();
        // With `-g`, the message of a null reference names the variable.
        flags.extend(
            ["-g", "-encoding", "UTF-8", "-proc:none", "-implicit:none"].map(str::to_owned),
        );
        if !spec.iter().any(|flag| flag == "-Werror") {
            flags.push("-Xlint:divzero,empty,fallthrough,finally,overrides,unchecked".to_owned());
        }
        flags.extend_from_slice(spec);
        flags
    }

    /// `words` follow the class path: options, then a class and its arguments.
    pub fn program(&self, class_path: Vec<PathBuf>, words: Vec<String>) -> Program {
        let fixed = [
            "java",
            "-enableassertions",
            "-Xss8m",
            // A heap that starts large fills with garbage, which would count as memory in use.
            "-Xms4m",
            &format!("-Xmx{MEMORY_LIMIT}"),
            "-XX:+DisableAttachMechanism",
            "-Dfile.encoding=UTF-8",
            "-Djava.awt.headless=true",
        ];
        let mut args: Vec<_> = fixed
            .iter()
            .chain(&QUICK_START)
            .map(|&flag| flag.to_owned())
            .collect();
        args.extend(["-cp".to_owned(), joined(&class_path)]);
        args.extend(words);
        runtime::RUNTIME.carry(Program {
            path: self.javac.path.with_file_name("java"),
            args,
            readable: [self.javac.readable.clone(), class_path].concat(),
            reserves_memory: true,
            overhead: OVERHEAD,
            ..Program::default()
        })
    }
}

pub fn joined(class_path: &[PathBuf]) -> String {
    let paths: Vec<_> = class_path
        .iter()
        .map(|path| path.to_string_lossy())
        .collect();
    paths.join(":")
}
