//! Shell scripts, run by the shell that their first line names, or else by bash. To build one is to check
//! its syntax.

mod causes;
mod folder;
mod grammar;
mod lexicon;
mod profile;

use super::tool::{self, Tool, ToolOutput, installation_of, lay_out};
use super::{
    Build, Draft, FileRole, Language, Profile, Project, Recipe, Toolchain, Toolchains, crash,
    diagnostics, draft, files,
};
use crate::model::error::Result;
use crate::model::launch::{Files, Program};
use crate::model::outcome::{Fact, Finding, excerpt};
use crate::model::source::{File, Refusal, Sources, Step, name_of};
use crate::run::Record;
use crate::text::dialogue::as_seen;
use grammar::ShellGrammar;
use profile::PROFILE;

const DEFAULT: &str = "bash";
const SHELLS: &[&str] = &[DEFAULT, "sh", "dash", "ksh", "zsh"];
const MAX_COMPLAINT: usize = 200;

pub struct Shell;

impl Language for Shell {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn rank(&self, file: &File) -> u8 {
        2 * u8::from(!file.name().starts_with("test")) + u8::from(file.text().starts_with("#!"))
    }

    fn anchors<'f>(&self, _units: &[&File], _around: &[&'f File]) -> Vec<&'f File> {
        Vec::new()
    }

    fn parts<'f>(&self, _units: &[&File], near: &[&'f File]) -> Vec<(&'f File, FileRole)> {
        files::all_needed(near)
    }

    fn drafts<'f>(&self, solution: &'f [File], _stand_ins: &Files) -> Vec<Draft<'f>> {
        let extensions = PROFILE.layout.extensions.iter();
        extensions
            .flat_map(|extension| draft::scripts(solution, extension, &["source ", ". "]))
            .collect()
    }

    fn toolchain(&self, tools: &Toolchains) -> Result<Toolchain> {
        let find = || {
            let path = tool::find(DEFAULT)?;
            let banner = Tool::ask(&path, &["--version"]).unwrap_or_default();
            let version = banner.lines().next().unwrap_or_default().to_owned();
            Ok(Toolchain { path, version })
        };
        tools.of(&PROFILE, find).cloned()
    }

    fn probe(&self, tools: &Toolchains) -> Result<()> {
        self.toolchain(tools)?;
        tools.try_machine()
    }

    /// A script may call any of the system's programs.
    fn tools_identity(&self, tools: &Toolchains, _recipe: &Recipe) -> Option<String> {
        let folders = tools.sandbox().system_folders();
        tools.identified_once(PROFILE.name.to_owned(), || {
            super::command::fingerprint(folders, &[])
        })
    }

    fn try_recipe(&self, tools: &Toolchains, _recipe: &Recipe) -> Result<()> {
        self.probe(tools)
    }

    fn build<'a>(
        &self,
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        sources: Sources,
    ) -> Step<Build<'a>> {
        let code = own_code(recipe, &sources);
        let (name, options) = interpreter(code.first().map_or("", |(_, text)| text));
        let shell = Tool::new(tool::find(name)?).timed_for(recipe);
        let needed = folder::needed_files(recipe, &sources.files, &code);
        let folder = lay_out(tools.sandbox(), &needed, &recipe.provided)?;
        let script = format!("./{}", sources.main());
        // A script that turns those patterns on does so only as it runs.
        let patterns: &[&str] = if name == DEFAULT {
            &["-O", "extglob"]
        } else {
            &[]
        };
        let checked = shell.run(
            tools.sandbox(),
            &folder,
            &[patterns, &["-n", &script]].concat(),
        )?;
        if !checked.succeeded() {
            return Ok(Err(Refusal::failed(failure(&checked, &code))));
        }
        let program = Program {
            readable: installation_of(&shell.path),
            path: shell.path.clone(),
            args: [name]
                .into_iter()
                .chain(options)
                .chain([&*script])
                .map(str::to_owned)
                .collect(),
            files: tool::contents(&folder),
            reserves_memory: true,
            ..Program::default()
        };
        let program = crash::on_unknown_runtime(program, "", &[]);
        Ok(Ok(Build::new(program, code.clone(), ShellProject { code })))
    }

    fn with_commands(&self) -> &'static dyn Language {
        super::BY_COMMANDS
    }
}

struct ShellProject {
    code: Vec<(String, String)>,
}

impl ShellProject {
    /// Whether a file was missing or closed on a line that tests for failure, which is then no mistake.
    fn is_handled(&self, &(file, line, cause): &(&str, u32, &str)) -> bool {
        const ABOUT_A_FILE: &[&str] = &[
            "No such file",
            "Not a directory",
            "Permission denied",
            "can't cd",
            "cannot open",
        ];
        let text = self.code.iter().find(|(name, _)| name == file);
        let line = text.and_then(|(_, text)| text.lines().nth(line as usize - 1));
        let tests = |line: &str| {
            line.contains("||")
                || matches!(
                    line.split_whitespace().next(),
                    Some("if" | "elif" | "until")
                )
        };
        line.is_some_and(tests) && ABOUT_A_FILE.iter().any(|words| cause.contains(words))
    }
}

impl Project for ShellProject {
    fn crash(&self, record: &Record) -> Finding {
        crash::explain(record, |_| None)
    }

    fn complaint(&self, record: &Record) -> Option<Finding> {
        let turns = record.turns.iter().map(|turn| &turn.output);
        [&record.errors].into_iter().chain(turns).find_map(|said| {
            let said = as_seen(said);
            let (file, line, cause) = said
                .lines()
                .filter_map(|line| placed(line, &self.code))
                .find(|complaint| !self.is_handled(complaint))?;
            let cause = excerpt(cause, MAX_COMPLAINT);
            Some(Fact::LineFailed { cause }.at(file, Some(line)))
        })
    }
}

/// The shell that a first line names, and its options.
fn interpreter(script: &str) -> (&str, Vec<&str>) {
    let line = script
        .strip_prefix("#!")
        .and_then(|rest| rest.lines().next());
    let mut words = line.unwrap_or_default().split_whitespace();
    let name = words
        .find(|word| name_of(word) != "env" && !word.starts_with('-'))
        .map(name_of);
    match name.filter(|name| SHELLS.contains(name)) {
        Some(name) => (
            name,
            words.take_while(|word| !word.starts_with('#')).collect(),
        ),
        None => (DEFAULT, Vec::new()),
    }
}

/// The files that the spec asks for, and the scripts that they name. Any other may be a draft.
fn own_code(recipe: &Recipe, sources: &Sources) -> Vec<(String, String)> {
    let read = |name: &String| (name.clone(), sources.text(name).unwrap_or_default());
    let mut code: Vec<_> = sources.units.iter().map(read).collect();
    let is_script = |(path, content): &&(String, std::sync::Arc<[u8]>)| {
        let is_shells =
            super::of_file(path).is_some_and(|language| language.name() == PROFILE.name);
        (is_shells || content.starts_with(b"#!"))
            && !sources.units.contains(path)
            && !recipe.provides(path)
    };
    let mut others: Vec<_> = sources
        .files
        .iter()
        .filter(is_script)
        .map(|(path, _)| path)
        .collect();
    let mut next = 0;
    while let Some((_, text)) = code.get(next) {
        let lines: Vec<_> = text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'))
            .collect();
        let is_named = |path: &mut &String| {
            let mut words = lines.iter().flat_map(|line| {
                line.split(|c: char| c.is_whitespace() || "/\"';()`|&<>".contains(c))
            });
            words.any(|word| word == name_of(path))
        };
        let named: Vec<_> = others.extract_if(.., is_named).map(read).collect();
        code.extend(named);
        next += 1;
    }
    code
}

/// Reads `./name: line 3: words` from bash, and `./name: 3: words` from dash. A prompt may come before.
fn placed<'a>(said: &'a str, code: &'a [(String, String)]) -> Option<(&'a str, u32, &'a str)> {
    code.iter().find_map(|(file, text)| {
        let rest = said.split_once(&format!("{}: ", name_of(file)))?.1;
        let (line, words) = rest
            .strip_prefix("line ")
            .unwrap_or(rest)
            .split_once(": ")?;
        let line: u32 = line.parse().ok()?;
        // At the end of a file, a shell counts one line more.
        Some((
            &**file,
            line.clamp(1, text.lines().count().max(1) as u32),
            words,
        ))
    })
}

fn failure(output: &ToolOutput, code: &[(String, String)]) -> Finding {
    let mut errors = output
        .text
        .lines()
        .filter(|line| !line.contains(": warning: "));
    let place = errors.find_map(|line| placed(line, code));
    output
        .overrun()
        .unwrap_or_else(|| diagnostics::failure(&output.text, place))
}

#[cfg(test)]
mod tests {
    use super::interpreter;

    #[test]
    fn the_first_line_picks_the_shell() {
        for (line, name, options) in [
            ("#!/bin/sh", "sh", ""),
            ("#! /usr/local/bin/bash -eu # strict", "bash", "-eu"),
            ("#!/usr/bin/env -S dash -e", "dash", "-e"),
            ("# !/bin/sh", "bash", ""),
            ("#!/bin/bsah", "bash", ""),
            ("echo", "bash", ""),
        ] {
            let (found, own) = interpreter(line);
            assert_eq!((found, &*own.join(" ")), (name, options), "{line}");
        }
    }
}
