//! What a spec says about building an exercise.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Language;
use super::recorder::Recorder;
use crate::model::launch::Files;
use crate::model::source::name_of;

/// How sources become a program.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub language: &'static dyn Language,
    pub flags: Vec<String>,
    /// The teacher's files, put beside the student's.
    pub provided: Files,
    pub crates: BTreeMap<String, Crate>,
    /// The requirements that its interpreter must meet.
    pub packages: Vec<String>,
    /// What may be tried when the build fails.
    pub allowances: Vec<Allowance>,
    pub commands: Option<Commands>,
    /// Whether an index out of bounds stops the program.
    pub traps: bool,
    /// Whether a leak must be traced to its line.
    pub finds_leaks: bool,
    /// Whether a driver or a function test may call what the program itself never does.
    pub has_drivers: bool,
    /// The teacher's code that calls the student's: drivers, calls and files of tests.
    pub callers: Arc<[String]>,
    /// False when the exercise asks only for functions, which drivers call.
    pub needs_main: bool,
    /// Whether a build that fails gives a finding for each error, since no person will read them.
    pub lists_errors: bool,
    /// What the program is told that it is called.
    pub program_name: String,
    /// The processor time of each step of the build.
    pub build_time: Duration,
}

/// The spec's own way to build and start a program.
#[derive(Clone, Debug)]
pub struct Commands {
    pub build: Option<String>,
    pub run: Vec<String>,
    pub readable: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub enum Crate {
    Registry(semver::VersionReq),
    /// The source of a crate that the teacher supplies.
    StandIn(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Allowance {
    /// Replace no-break spaces outside strings.
    Spaces,
    /// Allow `//` comments and declarations in `for`.
    C99,
    /// Supply `scanf_s`, `conio.h` and `windows.h`.
    Windows,
}

/// A key of the spec that only some languages have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Flags,
    Rescue,
    MemoryChecks,
    Crates,
    Packages,
    Commands,
    Driver,
    Rand,
    LeakChecks,
    Warnings,
    /// `calls` and `tests`.
    Functions,
    Raises,
}

impl Crate {
    /// Whether a value of `crates` names a file, and not a version.
    pub fn is_file(value: &str) -> bool {
        super::of_file(value).is_some()
    }
}

impl Recipe {
    /// With none of the spec's options.
    pub fn plain(language: &'static dyn Language) -> Self {
        Self {
            language,
            flags: Vec::new(),
            provided: Files::new(),
            crates: BTreeMap::new(),
            packages: Vec::new(),
            allowances: Vec::new(),
            commands: None,
            traps: false,
            finds_leaks: false,
            has_drivers: false,
            callers: Arc::default(),
            needs_main: true,
            lists_errors: false,
            program_name: "program".to_owned(),
            build_time: super::tool::DEFAULT_TIME,
        }
    }

    /// For edited copies of a program: with more flags, and no rescue to hide an edit that does not build.
    pub fn with_flags(&self, flags: &[&str]) -> Self {
        let mut recipe = self.clone();
        recipe.allowances.clear();
        recipe
            .flags
            .extend(flags.iter().map(|&flag| flag.to_owned()));
        recipe
    }

    /// For a traced or switched source, which is not held to the spec's warnings.
    pub fn lenient(&self) -> Self {
        let repairer = self.language.repairer();
        Self {
            lists_errors: true,
            ..self.with_flags(repairer.map_or(&[], |repairer| repairer.lenient_flags()))
        }
    }

    /// The language's own, also where `run` only hands the `main` file to its interpreter.
    pub(crate) fn recorder(&self, main: &str) -> Option<Recorder> {
        if let Some(commands) = &self.commands
            && let (None, [interpreter, source]) = (&commands.build, &commands.run[..])
            && source == super::command::SOURCE
            && let Some(profile) = super::of_file(main).map(|language| language.profile())
            && interpreter.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
                == profile.name
        {
            return profile.recorder;
        }
        self.language.profile().recorder
    }

    /// Whether one of the teacher's files has this name, in whichever folder.
    pub fn provides(&self, path: &str) -> bool {
        self.provided.iter().any(|(name, _)| name == name_of(path))
    }

    /// Whether this is the student's copy of a file or a crate that the spec supplies.
    pub fn supplies(&self, path: &str) -> bool {
        let mut folders = path.rsplit('/').skip(1);
        self.provides(path) || folders.any(|folder| self.crates.contains_key(folder))
    }
}
