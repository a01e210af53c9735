//! Any other language: the spec's own commands build and start the program.

mod installed;
mod linter;
mod profile;
mod runtimes;

use std::path::{Path, PathBuf};

pub use installed::fingerprint;
pub use linter::Remark;
pub use profile::{COSTS, MAKE};
pub use runtimes::RUNTIMES;

use super::tool::{PRODUCTS, Tool, argument, contents, installation_of, lay_out};
use super::{
    Build, Commands, Draft, FileRole, Language, NAMED, Profile, Project, Recipe, Toolchain,
    Toolchains, crash, draft, files,
};
use crate::model::error::{Error, Result};
use crate::model::launch::{Files, Program};
use crate::model::messages::message;
use crate::model::outcome::{Fact, Finding};
use crate::model::source::{File, Refusal, Sources, Step, extension_of, folder_of, name_of};
use crate::run::Record;
use crate::run::sandbox::{CLOSE_CENSUS, Exit, Folder};

pub(super) const SOURCE: &str = "{{source}}";
/// Where CMake keeps objects, and the programs with which it tries the compiler.
pub const CMAKE_SCRATCH: &str = "CMakeFiles/";
const COMMAND_NOT_FOUND: i32 = 127;
/// What runs a script, by its extension.
const INTERPRETERS: [(&str, &str); 3] = [("js", "node"), ("rb", "ruby"), ("pl", "perl")];

pub struct ByCommands;

impl Language for ByCommands {
    fn profile(&self) -> &'static Profile {
        &profile::PROFILE
    }

    fn rank(&self, _file: &File) -> u8 {
        0
    }

    fn anchors<'f>(&self, _units: &[&File], around: &[&'f File]) -> Vec<&'f File> {
        let mut makefiles = around.to_vec();
        makefiles.retain(|file| {
            file.name().eq_ignore_ascii_case("Makefile") || file.name() == "CMakeLists.txt"
        });
        makefiles
    }

    fn parts<'f>(&self, _units: &[&File], near: &[&'f File]) -> Vec<(&'f File, FileRole)> {
        files::all_needed(near)
    }

    fn drafts<'f>(&self, solution: &'f [File], _stand_ins: &Files) -> Vec<Draft<'f>> {
        let mut drafts = Vec::new();
        for (extension, interpreter) in INTERPRETERS {
            for mut draft in draft::scripts(solution, extension, &["import", "require"]) {
                draft.keys.push(format!("run: {interpreter} {SOURCE}"));
                drafts.push(draft);
            }
        }
        drafts
    }

    fn toolchain(&self, _tools: &Toolchains) -> Result<Toolchain> {
        Ok(Toolchain {
            path: "/bin/sh".into(),
            version: String::new(),
        })
    }

    fn probe(&self, tools: &Toolchains) -> Result<()> {
        tools.try_machine()
    }

    fn tools_identity(&self, tools: &Toolchains, recipe: &Recipe) -> Option<String> {
        let commands = recipe.commands.as_ref()?;
        tools.identified_once(format!("{commands:?}"), || {
            let is_installed = |name: &&str| name.starts_with('/') || !name.contains('/');
            let mut folders = tools.sandbox().system_folders().to_vec();
            for name in programs_of(commands).filter(is_installed) {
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

    fn with_commands(&self) -> &'static dyn Language {
        super::BY_COMMANDS
    }
}

pub fn is_makefile(path: &str) -> bool {
    name_of(path).to_lowercase().ends_with("makefile") || extension_of(path) == "mk"
}

/// The programs that build, and the one that runs.
pub fn programs_of(commands: &Commands) -> impl Iterator<Item = &str> {
    let built_by = programs_named(commands.build.as_deref().unwrap_or_default());
    built_by.chain(commands.run.first().map(String::as_str))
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
        time: recipe.build_time,
        reserves_memory: true,
        census_period: CLOSE_CENSUS,
        // Some compilers read a source in the locale's encoding.
        env: vec![("LC_ALL".to_owned(), "C.UTF-8".to_owned())],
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
        .unwrap_or_else(|| super::build_failure(&output.text.replace(['‘', '’'], "'")));
    Ok(Err(Refusal::failed(failure)))
}

/// The program that starts each part of a command line.
pub fn programs_named(command: &str) -> impl Iterator<Item = &str> {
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
        reserves_memory: true,
        ..Program::default()
    };
    program
        .files
        .retain(|(name, _)| !name.starts_with(PRODUCTS) && !name.contains(CMAKE_SCRATCH));
    // A program names its own libraries by the folder of the build, which no run can read.
    let libraries = program
        .files
        .iter()
        .filter(|(name, _)| extension_of(name) == "so");
    let mut folders: Vec<_> = libraries
        .map(|(name, _)| format!("./{}", folder_of(name)))
        .collect();
    folders.dedup();
    if !folders.is_empty() {
        program
            .env
            .push(("LD_LIBRARY_PATH".to_owned(), folders.join(":")));
    }
    let name = program.args.first().cloned().unwrap_or_default();
    if name.contains('/') && !name.starts_with('/') {
        let content = folder.read(&name).unwrap_or_default();
        if !content.starts_with(b"\x7fELF") && !content.starts_with(b"#!") {
            return Ok(Err(Refusal::failed(Fact::BuildLeftNoProgram { name })));
        }
        program.path = name.into();
        return Ok(Ok(crash::on_unknown_runtime(program, &main, &content)));
    }
    program.path = find(tools, &name)?;
    program.readable.extend(installation_of(&program.path));
    Ok(Ok(crash::on_unknown_runtime(program, &main, &[])))
}

fn find(tools: &Toolchains, name: &str) -> Result<PathBuf> {
    let mut languages = NAMED.iter();
    match languages.find(|language| language.profile().commands.contains(&name)) {
        Some(language) => Ok(language.toolchain(tools)?.path.with_file_name(name)),
        None => super::tool::find(name),
    }
}
