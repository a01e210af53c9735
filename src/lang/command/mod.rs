//! Any other language: the spec's own commands build and start the program.

mod installed;

use std::path::{Path, PathBuf};

use super::syntax::Grammar;
use super::tool::{PRODUCTS, Tool, argument, contents, installation_of, lay_out};
use super::{
    Build, Commands, Key, Language, Project, Recipe, Support, Toolchains, crash, diagnostics,
};
use crate::model::error::{Error, Result};
use crate::model::launch::Program;
use crate::model::messages::message;
use crate::model::outcome::{Fact, Finding};
use crate::model::source::{File, Refusal, Sources, Step, extension_of};
use crate::run::Record;
use crate::run::sandbox::{CLOSE_CENSUS, Exit, Folder};

const SOURCE: &str = "{{source}}";
const COMMAND_NOT_FOUND: i32 = 127;

pub struct ByCommands;

impl Language for ByCommands {
    fn name(&self) -> &'static str {
        "run"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn support(&self, key: Key, sources: &[String]) -> Support {
        // Each runtime that we know has a generator of its own, and never calls the C library's.
        let has_runtime =
            |source: &String| !crash::signs_of_extension(&extension_of(source)).is_empty();
        match key {
            Key::Rand if sources.first().is_some_and(has_runtime) => Support::Ignored,
            Key::Commands | Key::Rand => Support::Honoured,
            _ => Support::Refused,
        }
    }

    fn grammar(&self) -> Option<&'static dyn Grammar> {
        None
    }

    fn anchors<'f>(&self, _units: &[&File], around: &[&'f File]) -> Vec<&'f File> {
        let mut makefiles = around.to_vec();
        makefiles.retain(|file| file.name().eq_ignore_ascii_case("Makefile"));
        makefiles
    }

    fn probe(&self, tools: &Toolchains) -> Result<String> {
        tools.try_machine().map(|()| "sh".to_owned())
    }

    fn tools_identity(&self, tools: &Toolchains, recipe: &Recipe) -> Option<String> {
        let commands = recipe.commands.as_ref()?;
        tools.identified_once(format!("{commands:?}"), || {
            let built_by = programs_named(commands.build.as_deref().unwrap_or_default());
            let run_by = commands.run.first().map(String::as_str);
            let is_installed = |name: &&str| name.starts_with('/') || !name.contains('/');
            let mut folders = tools.sandbox().system_folders().to_vec();
            for name in built_by.chain(run_by.filter(is_installed)) {
                folders.extend(
                    find(tools, name)
                        .iter()
                        .flat_map(|path| installation_of(path)),
                );
            }
            installed::fingerprint(&folders, &commands.readable)
        })
    }

    /// Only the reference can try commands that we know nothing of.
    fn try_recipe(&self, _tools: &Toolchains, _recipe: &Recipe) -> Result<()> {
        Ok(())
    }

    fn build<'a>(
        &self,
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        sources: Sources,
    ) -> Step<Build<'a>> {
        let folder = lay_out(tools.sandbox(), &sources.files, &recipe.provided)?;
        let program = or_refuse!(build(
            tools,
            recipe,
            &shell(tools, recipe),
            &folder,
            &sources
        )?);
        let text = |name: &String| (name.clone(), sources.text(name).unwrap_or_default());
        let code = sources.units.iter().map(text).collect();
        let files = sources
            .files
            .iter()
            .map(|(name, _)| (name.clone(), String::new()))
            .collect();
        Ok(Ok(Build::new(
            program,
            code,
            Built {
                files,
                _folder: folder,
            },
        )))
    }
}

struct Built {
    /// All of the student's, by name alone.
    files: Vec<(String, String)>,
    _folder: Folder,
}

impl Project for Built {
    fn crash(&self, record: &Record) -> Finding {
        crash::explain(record, crash::among(&self.files))
    }
}

/// The shell that runs the build command, with leave to run each program that the command names.
pub fn shell(tools: &Toolchains, recipe: &Recipe) -> Tool {
    let mut shell = Tool {
        reserves_memory: true,
        census_period: CLOSE_CENSUS,
        ..Tool::new("/bin/sh".into())
    };
    if let Some(commands) = &recipe.commands {
        shell.readable.extend_from_slice(&commands.readable);
        for program in programs_named(commands.build.as_deref().unwrap_or_default())
            .flat_map(|name| find(tools, name))
        {
            shell.readable.extend(installation_of(&program));
            shell
                .search_folders
                .extend(program.parent().map(Path::to_owned));
        }
    }
    shell
}

/// Runs the build command in a folder that holds the sources, and finds what `run` then starts.
pub fn build(
    tools: &Toolchains,
    recipe: &Recipe,
    shell: &Tool,
    folder: &Folder,
    sources: &Sources,
) -> Step<Program> {
    let commands = recipe
        .commands
        .as_ref()
        .ok_or_else(|| Error::grader(message!("internal-error")))?;
    let Some(command) = &commands.build else {
        return program(tools, commands, folder, sources);
    };
    // The student chooses the file's name, so it reaches the shell as a parameter, never as code.
    let script = command.replace(SOURCE, "\"$1\"");
    let args = ["-c", &script, "sh", &argument(sources.main())];
    let Err(output) = shell.run(tools.sandbox(), folder, &args)?.into_result() else {
        return program(tools, commands, folder, sources);
    };
    if output.exit == Exit::Code(COMMAND_NOT_FOUND) {
        for name in programs_named(command) {
            find(tools, name)?;
        }
    }
    let failure = output
        .overrun()
        .unwrap_or_else(|| diagnostics::c_failure(&output.text));
    Ok(Err(Refusal::failed(failure)))
}

/// The program that starts each part of a command line.
fn programs_named(command: &str) -> impl Iterator<Item = &str> {
    const SHELL_WORDS: &[&str] = &[
        "cd", "export", "set", "exit", "exec", "if", "then", "else", "elif", "fi", "for", "while",
        "do", "done", "case", "esac",
    ];
    let is_plain = |c: char| c.is_alphanumeric() || "+-_.".contains(c);
    command
        .split(['&', '|', ';', '\n'])
        .filter_map(|part| part.split_whitespace().next())
        .filter(move |name| name.starts_with(char::is_alphabetic) && name.chars().all(is_plain))
        .filter(|name| !SHELL_WORDS.contains(name))
}

fn program(
    tools: &Toolchains,
    commands: &Commands,
    folder: &Folder,
    sources: &Sources,
) -> Step<Program> {
    let main = argument(sources.main());
    let mut program = Program {
        args: commands
            .run
            .iter()
            .map(|word| word.replace(SOURCE, &main))
            .collect(),
        files: contents(folder),
        readable: commands.readable.clone(),
        crash_signs: crash::signs_of_extension(&extension_of(&main)),
        reserves_memory: true,
        ..Program::default()
    };
    program
        .files
        .retain(|(name, _)| !name.starts_with(PRODUCTS));
    let name = program.args.first().cloned().unwrap_or_default();
    if name.contains('/') && !name.starts_with('/') {
        let content = folder.read(&name).unwrap_or_default();
        if !content.starts_with(b"\x7fELF") && !content.starts_with(b"#!") {
            return Ok(Err(Refusal::failed(Fact::BuildLeftNoProgram { name })));
        }
        program
            .crash_signs
            .extend(crash::signs_of_executable(&content));
        program.address_sanitizer = crash::has_address_sanitizer(&content);
        program.path = name.into();
    } else {
        program
            .crash_signs
            .extend(crash::signs_of_interpreter(name.as_bytes()));
        program.path = find(tools, &name)?;
        program.readable.extend(installation_of(&program.path));
    }
    Ok(Ok(program))
}

fn find(tools: &Toolchains, name: &str) -> Result<PathBuf> {
    // rustup's stand-ins need the home folder, which is closed.
    if matches!(name, "rustc" | "cargo") {
        return Ok(tools.rust()?.tool.path.with_file_name(name));
    }
    super::tool::find(name)
}
