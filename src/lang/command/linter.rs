//! Runs a course's own linter on a student's code, and reads its remarks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::{SOURCE, find, installed, programs_named};
use crate::lang::tool::{Tool, argument, installation_of, lay_out};
use crate::lang::{Build, NAMED, Recipe, Toolchains};
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::message;
use crate::model::outcome::{Status, excerpt};
use crate::model::source::{Refusal, Step};
use crate::run::sandbox::CLOSE_CENSUS;

/// `FILE:LINE[:COLUMN]: MESSAGE`, perhaps after a `[LEVEL]`; or an arrow to a place, under its message.
static REMARK: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"^(?:\[\w+\] +|(?<arrow> *--> ))?(?<file>[^\s:|][^:]*):(?<line>\d+)(?::\d+)?(?:$|[: ] *(?<text>.*))").ok()
});

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remark {
    pub file: String,
    pub line: u32,
    pub text: String,
}

impl Toolchains {
    /// The remarks on the student's own files, in the order of their lines.
    pub fn lint(
        &self,
        command: &str,
        recipe: &Recipe,
        main: &str,
        build: &Build,
    ) -> Step<Vec<Remark>> {
        // Code alone, since a student's settings file could turn the linter off.
        let file = |(name, text): &(String, String)| (name.clone(), text.as_bytes().into());
        let code: Files = build.code.iter().map(file).collect();
        let folder = lay_out(self.sandbox(), &code, &recipe.provided)?;
        // The student chooses the file's name, so it reaches the shell as a parameter, never as code.
        let script = command.replace(SOURCE, "\"$1\"");
        let args = ["-c", &script, "sh", &argument(main)];
        let output = self.linter(command)?.run(self.sandbox(), &folder, &args)?;
        if let Some(overrun) = output.overrun() {
            return Ok(Err(Refusal::new(Status::Review, overrun)));
        }
        let text = anstream::adapter::strip_str(&output.text).to_string();
        let names: Vec<_> = code
            .iter()
            .chain(&recipe.provided)
            .map(|(name, _)| &**name)
            .collect();
        let mut remarks = remarks(&text, &names);
        if remarks.is_empty() && !output.succeeded() {
            let cause = message!("linter-failed", cause = excerpt(text.trim(), 300));
            return Err(Error::spec("lint", cause));
        }
        remarks.retain(|remark| !recipe.provides(&remark.file));
        Ok(Ok(remarks))
    }

    /// Changes when the linter may have. `None` if we cannot tell.
    pub fn linter_identity(&self, command: &str) -> Option<String> {
        self.identified_once(format!("lint {command}"), || {
            let installed = [
                self.sandbox().system_folders(),
                &self.linter(command).ok()?.readable,
            ]
            .concat();
            installed::fingerprint(&installed, &[])
        })
    }

    /// A shell that may run each program of the command.
    fn linter(&self, command: &str) -> Result<Tool> {
        let mut shell = Tool {
            reserves_memory: true,
            census_period: CLOSE_CENSUS,
            search_folders: Vec::new(),
            // A file's name may have an accent.
            env: vec![("LC_ALL".to_owned(), "C.UTF-8".to_owned())],
            ..Tool::new("/bin/sh".into())
        };
        let absolute = command
            .split_whitespace()
            .next()
            .filter(|word| word.starts_with('/'));
        for name in programs_named(command).chain(absolute) {
            let program = self.find_linter(name)?;
            shell.readable.extend(needs_of(&program));
            shell
                .search_folders
                .extend(program.parent().map(Path::to_owned));
        }
        Ok(shell)
    }

    /// The one that the teacher's shell would run, unless it comes with a compiler.
    fn find_linter(&self, name: &str) -> Result<PathBuf> {
        let comes_with_compiler = NAMED
            .iter()
            .any(|language| language.profile().commands.contains(&name));
        match which::which(name) {
            Ok(path) if !comes_with_compiler => Ok(path),
            _ => find(self, name),
        }
    }
}

/// Linters are often scripts, installed for one user.
fn needs_of(program: &Path) -> Vec<PathBuf> {
    let mut needs = installation_of(program);
    // A version manager's stand-in calls the manager, and then any version that it holds.
    if let Some(shims) = program.parent().filter(|folder| folder.ends_with("shims")) {
        needs.extend(shims.parent().map(Path::to_owned));
    }
    needs.extend(
        interpreter_of(program)
            .iter()
            .flat_map(|path| installation_of(path)),
    );
    needs
}

fn interpreter_of(script: &Path) -> Option<PathBuf> {
    use std::io::{BufRead, BufReader, Read};
    let mut first = String::new();
    let head = std::fs::File::open(script).ok()?.take(512);
    BufReader::new(head).read_line(&mut first).ok()?;
    Some(first.strip_prefix("#!")?.split_whitespace().next()?.into())
}

/// Those about one of these files.
fn remarks(output: &str, files: &[&str]) -> Vec<Remark> {
    let mut remarks = BTreeSet::new();
    let mut above = "";
    for line in output.lines() {
        remarks.extend(remark(line, above, files));
        above = line;
    }
    remarks.into_iter().collect()
}

fn remark(line: &str, above: &str, files: &[&str]) -> Option<Remark> {
    let found = REMARK.as_ref()?.captures(line)?;
    let path = Path::new(&found["file"]);
    let is_meant = |name: &&&str| match path.strip_prefix(".") {
        _ if path.is_absolute() => path.ends_with(name),
        Ok(inner) => inner == Path::new(name),
        Err(_) => path == Path::new(name),
    };
    let file = files
        .iter()
        .filter(is_meant)
        .max_by_key(|name| name.len())?;
    let text = match found.name("arrow") {
        Some(_) => above,
        None => found.name("text")?.as_str(),
    };
    Some(Remark {
        file: (*file).to_owned(),
        // Line 0 stands for the whole file.
        line: found["line"].parse::<u32>().ok()?.max(1),
        text: text.trim().to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_form_of_remark_is_read_and_nothing_else() {
        let output = "\
./my lab.x:12:5: W1 long line
lib/a.x:3: unused: b
[WARN] /scratch/lib/a.x:1:2: no comment
lib/a.x:7:1 spaces
warning: needless return
  --> my lab.x:2:9
   |
 2 | say(\"a.x:9: quoted\")
a.x:0:0: empty file
a.x:0:0: empty file
/usr/include/other.x:4:1: not the student's
Found 6 problems in a.x: 2 can be fixed";
        let read: Vec<_> = remarks(output, &["a.x", "lib/a.x", "my lab.x"])
            .iter()
            .map(|Remark { file, line, text }| format!("{file} {line} {text}"))
            .collect();
        assert_eq!(
            read,
            [
                "a.x 1 empty file",
                "lib/a.x 1 no comment",
                "lib/a.x 3 unused: b",
                "lib/a.x 7 spaces",
                "my lab.x 2 warning: needless return",
                "my lab.x 12 W1 long line",
            ]
        );
    }
}
