//! The Python that the teacher's shell would run, with the packages that an exercise needs.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;

use super::profile::PROFILE;
use crate::lang::Toolchains;
use crate::lang::tool::{self, Tool};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::run::sandbox::Folder;

const NAME: &str = "python3";

/// What `assets/environment.py` prints.
#[derive(Deserialize)]
struct Environment {
    executable: PathBuf,
    readable: Vec<PathBuf>,
}

struct Interpreters {
    by_requirements: Mutex<HashMap<Vec<String>, Result<Tool>>>,
    /// Holds the packages when there is no cache.
    scratch: Folder,
}

/// What it lacks is installed once, into the cache. The teacher's own packages are never changed.
pub fn interpreter(tools: &Toolchains, requirements: &[String]) -> Result<Tool> {
    let known = tools.of(&PROFILE, || {
        Ok(Interpreters {
            by_requirements: Mutex::default(),
            scratch: tools.sandbox().folder()?,
        })
    })?;
    let find = || {
        let cache = tools
            .cache
            .as_deref()
            .filter(|cache| std::fs::create_dir_all(cache).is_ok());
        let cache = cache.unwrap_or(known.scratch.path()).join("python");
        // A version manager's stand-in may have no version to start.
        let on_path = which::which(NAME)
            .ok()
            .map(|path| environment(&path, &cache, requirements));
        match on_path {
            Some(Ok(tool)) => Ok(tool),
            Some(Err(error)) if !requirements.is_empty() => Err(error),
            _ => environment(&tool::find(NAME)?, &cache, requirements),
        }
    };
    let mut found = known
        .by_requirements
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    found
        .entry(requirements.to_vec())
        .or_insert_with(find)
        .clone()
}

fn environment(python: &Path, cache: &Path, requirements: &[String]) -> Result<Tool> {
    // Not from the current folder, where a student's file could stand in for a module. PYTHONPATH
    // never reaches the sandbox, so what it leads to does not count.
    let output = std::process::Command::new(std::path::absolute(python)?)
        .args(["-c", include_str!("assets/environment.py")])
        .arg(cache)
        .args(requirements)
        .env_remove("PYTHONPATH")
        .current_dir("/")
        .output()?;
    let Ok(Environment {
        executable,
        readable,
    }) = serde_json::from_slice(&output.stdout)
    else {
        let errors = String::from_utf8_lossy(&output.stderr);
        let cause = errors.trim_end().lines().last().unwrap_or_default();
        let python = python.to_string_lossy();
        return Err(Error::grader(match requirements {
            [] => message!("compiler-broken", compiler = python, cause = cause),
            _ => message!(
                "packages-unavailable",
                names = requirements.join(" "),
                python = python,
                cause = cause
            ),
        }));
    };
    let mut tool = Tool::new(executable);
    tool.readable.extend(readable);
    tool.reserves_memory = true;
    Ok(tool)
}

/// Changes with the interpreter, and when a package comes or goes.
pub fn identity(python: &Tool) -> String {
    let changed = |path: &PathBuf| {
        path.metadata()
            .ok()
            .map(|folder| (folder.ctime(), folder.ctime_nsec()))
    };
    let packages = python
        .readable
        .iter()
        .filter(|path| path.to_string_lossy().ends_with("-packages"));
    python.identity(&format!("{:?}", packages.map(changed).collect::<Vec<_>>()))
}
