//! Any other language: the spec's own commands build and start the program.

use std::path::{Path, PathBuf};

use super::tool::{PRODUCTS, Tool, argument, installation_of, lay_out};
use super::{Build, Project, diagnostics};
use crate::error::{Error, Result};
use crate::launch::{Files, Program, SYSTEM_PATH};
use crate::messages::message;
use crate::outcome::{Fact, Status};
use crate::sandbox::{CLOSE_CENSUS, Exit, Folder, Sandbox};
use crate::spec::Exercise;
use crate::submission::{Refusal, Sources};

const SOURCE: &str = "{{source}}";
const COMMAND_NOT_FOUND: i32 = 127;

pub fn build<'a>(
    sandbox: &Sandbox,
    exercise: &Exercise,
    build: Option<&str>,
    run: &[String],
    readable: &[PathBuf],
    sources: Sources,
) -> Result<Result<Build<'a>, Refusal>> {
    let folder = lay_out(sandbox, &sources.files, &exercise.provided)?;
    let main = argument(sources.main());
    if let Some(command) = build {
        // The student chooses the file's name, so it reaches the shell as a parameter, never as code.
        let script = command.replace(SOURCE, "\"$1\"");
        let mut shell = Tool {
            reserves_memory: true,
            census_period: CLOSE_CENSUS,
            ..Tool::new("/bin/sh".into())
        };
        shell.readable.extend_from_slice(readable);
        let report = shell.run(sandbox, &folder, &["-c", &script, "sh", &main])?;
        if report.exit == Exit::Code(COMMAND_NOT_FOUND) {
            find(
                command
                    .split_whitespace()
                    .next()
                    .filter(|name| !name.contains('/'))
                    .unwrap_or("sh"),
            )?;
        }
        if !report.succeeded() && report.overrun().is_none() && report.smells_of_machine() {
            return Err(Error::grader(message!(
                "system-error",
                cause = diagnostics::first_error(&report.output)
            )));
        }
        if !report.succeeded() {
            let failure = report
                .overrun()
                .unwrap_or_else(|| diagnostics::c_failure(&report.output));
            return Ok(Err(Refusal::new(Status::Failed, failure)));
        }
    }
    let args: Vec<String> = run.iter().map(|word| word.replace(SOURCE, &main)).collect();
    let mut program = Program {
        files: contents(&folder),
        readable: readable.to_vec(),
        reserves_memory: true,
        ..Program::default()
    };
    let name = args.first().map_or("", String::as_str);
    if name.contains('/') && !name.starts_with('/') {
        if !folder
            .read(name)
            .is_some_and(|file| file.starts_with(b"\x7fELF") || file.starts_with(b"#!"))
        {
            return Ok(Err(Refusal::new(
                Status::Failed,
                Fact::BuildLeftNoProgram {
                    name: name.to_owned(),
                }
                .into(),
            )));
        }
        program.path = name.into();
    } else {
        program.path = find(name)?;
        program.readable.extend(installation_of(&program.path));
    }
    program.args = args;
    Ok(Ok(Build::new(
        program,
        sources,
        Vec::new(),
        Project::Fixed { _folder: folder },
    )))
}

/// The system's copy first: a version manager's stand-in needs the home folder, which is closed.
fn find(name: &str) -> Result<PathBuf> {
    let found =
        which::which_in(name, Some(SYSTEM_PATH), Path::new("/")).or_else(|_| which::which(name));
    found.map_err(|_| Error::grader(message!("no-command", name = name)))
}

fn contents(folder: &Folder) -> Files {
    let entries = walkdir::WalkDir::new(folder.path())
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let names = entries.filter_map(|entry| {
        Some(
            entry
                .path()
                .strip_prefix(folder.path())
                .ok()?
                .to_str()?
                .to_owned(),
        )
    });
    names
        .filter(|name| !name.starts_with(PRODUCTS))
        .filter_map(|name| Some((name.clone(), folder.read(&name)?.into())))
        .collect()
}
