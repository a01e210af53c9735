//! Python, run by the teacher's `python3`. To build a program is to compile each of its files.

mod calls;
mod causes;
mod grammar;
mod harness;
mod interpreter;
mod lexicon;
mod profile;
mod pytest;
mod recorder;
mod repairer;
mod runtime;

pub use grammar::PythonGrammar;

use super::tool::{PRODUCTS, Tool, ToolOutput, argument, lay_out};
use super::{
    Build, Draft, Driver, FileRole, Language, Profile, Project, Recipe, Toolchain, Toolchains,
    crash, diagnostics, draft, files,
};
use crate::model::error::{Error, Result};
use crate::model::launch::{Files, Program};
use crate::model::messages::message;
use crate::model::outcome::{Fact, Finding};
use crate::model::source::{File, Refusal, Sources, Step, extension_of, name_of};
use crate::run::Record;
use interpreter::interpreter;
use profile::PROFILE;

const RUNNER: &str = include_str!("assets/runner.py");
/// Compiles the files that it is given, and runs none.
const COMPILE: &str = "import sys
if sys.version_info < (3, 9): sys.exit('Python 3.9 or later is needed')
for name in sys.argv[1:]: compile(open(name, 'rb').read(), name, 'exec')";

pub struct Python;

impl Language for Python {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn rank(&self, file: &File) -> u8 {
        let is_test = file.name().starts_with("test") || file.name().starts_with("__init__");
        let text = file.text();
        4 * u8::from(!is_test)
            + 2 * u8::from(text.contains("__main__") || file.name() == "main.py")
            + u8::from(text.contains("input("))
    }

    fn anchors<'f>(&self, _units: &[&File], _around: &[&'f File]) -> Vec<&'f File> {
        Vec::new()
    }

    fn parts<'f>(&self, _units: &[&File], near: &[&'f File]) -> Vec<(&'f File, FileRole)> {
        files::all_needed(near)
    }

    fn drafts<'f>(&self, solution: &'f [File], _stand_ins: &Files) -> Vec<Draft<'f>> {
        draft::scripts(solution, "py", &["import"])
    }

    fn toolchain(&self, tools: &Toolchains) -> Result<Toolchain> {
        let path = interpreter(tools, &[])?.path;
        let version =
            tools.identified_once(format!("{path:?}"), || Tool::ask(&path, &["--version"]));
        Ok(Toolchain {
            path,
            version: version.unwrap_or_default(),
        })
    }

    fn probe(&self, tools: &Toolchains) -> Result<()> {
        compile(tools, &Recipe::plain(&Python), &Sources::default(), &[])?
            .or_grader_fault(&interpreter(tools, &[])?)
    }

    fn tools_identity(&self, tools: &Toolchains, recipe: &Recipe) -> Option<String> {
        Some(interpreter::identity(
            &interpreter(tools, &recipe.packages).ok()?,
        ))
    }

    fn try_recipe(&self, tools: &Toolchains, recipe: &Recipe) -> Result<()> {
        let mut provided: Vec<_> = recipe
            .provided
            .iter()
            .map(|(name, _)| name.clone())
            .collect();
        provided.retain(|name| extension_of(name) == "py");
        if let Err(output) = compile(tools, recipe, &Sources::default(), &[])?.into_result() {
            self.probe(tools)?;
            return Err(Error::spec(
                "flags",
                message!("spec-bad-flags", cause = output.text.trim()),
            ));
        }
        if let Err(output) = compile(tools, recipe, &Sources::default(), &provided)?.into_result() {
            return Err(Error::spec(
                "provided",
                message!("spec-bad-provided", cause = complaint(&output.text)),
            ));
        }
        Ok(())
    }

    fn build<'a>(
        &self,
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        sources: Sources,
    ) -> Step<Build<'a>> {
        let code = own_code(recipe, &sources);
        let names: Vec<_> = code.iter().map(|(name, _)| argument(name)).collect();
        let said = match compile(tools, recipe, &sources, &names)?.into_result() {
            Ok(said) => said,
            Err(output) => return Ok(Err(Refusal::failed(failure(&output)))),
        };
        let project = PythonProject {
            tools,
            recipe,
            interpreter: interpreter(tools, &recipe.packages)?.timed_for(recipe),
            files: with_provided(recipe, &sources.files),
            root: argument(sources.main()),
            code: code.clone(),
            sources,
        };
        Ok(Ok(Build {
            findings: warnings(&said),
            ..Build::new(
                runtime::aborting(project.program(&[&project.root]), &recipe.flags),
                code,
                project,
            )
        }))
    }

    fn with_commands(&self) -> &'static dyn Language {
        super::BY_COMMANDS
    }
}

struct PythonProject<'a> {
    tools: &'a Toolchains,
    recipe: &'a Recipe,
    interpreter: Tool,
    sources: Sources,
    files: Files,
    root: String,
    code: Vec<(String, String)>,
}

impl PythonProject<'_> {
    fn program(&self, words: &[&str]) -> Program {
        self.run_by(&self.interpreter, words)
    }

    fn run_by(&self, python: &Tool, words: &[&str]) -> Program {
        // Python finds its environment from the name that it is started under.
        let mut args = vec![python.path.to_string_lossy().into_owned(), "-B".to_owned()];
        args.extend(self.recipe.flags.iter().cloned());
        args.extend(words.iter().map(|word| (*word).to_owned()));
        runtime::RUNTIME.carry(Program {
            readable: python.readable.clone(),
            path: python.path.clone(),
            args,
            files: self.files.clone(),
            reserves_memory: true,
            ..Program::default()
        })
    }
}

impl Project for PythonProject<'_> {
    fn with_driver(&self, driver: &Driver) -> Step<Program> {
        if let Some(tests) = &driver.tests {
            let requirements =
                [&self.recipe.packages[..], &[pytest::REQUIREMENT.to_owned()]].concat();
            let python = self.run_by(&interpreter(self.tools, &requirements)?, &[]);
            return Ok(Ok(pytest::around(
                python,
                &self.sources,
                self.recipe,
                &driver.name,
                tests,
            )));
        }
        if driver.runs_calls() {
            let settings = serde_json::json!({"root": self.root, "calls": *driver.source});
            return Ok(Ok(harness::running(
                self.program(&[]),
                self.recipe,
                calls::SCRIPTS,
                &settings,
            )));
        }
        let (runner, teachers) = (format!("{PRODUCTS}/runner.py"), format!("{PRODUCTS}/test"));
        let mut program = self.program(&[&runner, &self.root, "driver", &teachers]);
        program.files.extend([
            (runner.clone(), RUNNER.as_bytes().into()),
            (
                format!("{PRODUCTS}/{}", calls::LOADER.0),
                calls::LOADER.1.as_bytes().into(),
            ),
            (teachers.clone(), driver.source.as_bytes().into()),
        ]);
        let folder = lay_out(self.tools.sandbox(), &program.files, &Files::new())?;
        let args = ["-I", "-S", &runner, &self.root, "link", &teachers].map(str::to_owned);
        let linked = self.interpreter.run(self.tools.sandbox(), &folder, &args)?;
        if let Err(output) = linked.into_result() {
            self.tools.try_machine()?;
            let cause = output.text.lines().last().unwrap_or_default().to_owned();
            return Ok(Err(Refusal::failed(Fact::DriverMismatch { cause })));
        }
        Ok(Ok(program))
    }

    fn crash(&self, record: &Record) -> Finding {
        crash::explain(record, crash::among(&self.code))
    }
}

fn compile(
    tools: &Toolchains,
    recipe: &Recipe,
    sources: &Sources,
    names: &[String],
) -> Result<ToolOutput> {
    let mut files = sources.files.clone();
    files.retain(|(name, _)| names.contains(&argument(name)));
    let folder = lay_out(tools.sandbox(), &files, &recipe.provided)?;
    // Isolated, so that no file of the student's can stand in for a module of the system's.
    let args = [
        &recipe.flags,
        &["-I", "-S", "-c", COMPILE].map(str::to_owned)[..],
        names,
    ]
    .concat();
    interpreter(tools, &[])?
        .timed_for(recipe)
        .run(tools.sandbox(), &folder, &args)
}

/// The files that the spec asks for, and the modules that they lead to. Any other may be a draft.
fn own_code(recipe: &Recipe, sources: &Sources) -> Vec<(String, String)> {
    let mut modules = std::collections::HashMap::new();
    for (path, _) in &sources.files {
        if let Some(stem) = name_of(path).strip_suffix(".py")
            && !sources.units.contains(path)
            && !recipe.provides(path)
        {
            modules.entry(stem).or_insert(path);
        }
    }
    let mut pending: Vec<_> = sources
        .units
        .iter()
        .rev()
        .filter(|unit| extension_of(unit) == "py")
        .collect();
    let mut code = Vec::new();
    while let Some(name) = pending.pop() {
        let text = sources.text(name).unwrap_or_default();
        for line in text.lines().filter(|line| line.contains("import")) {
            let words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            pending.extend(words.filter_map(|word| modules.remove(word)));
        }
        code.push((name.clone(), text));
    }
    code
}

fn with_provided(recipe: &Recipe, own: &Files) -> Files {
    let mut files = own.clone();
    for (path, content) in &mut files {
        if let Some((_, teachers)) = recipe
            .provided
            .iter()
            .find(|(name, _)| name == name_of(path))
        {
            content.clone_from(teachers);
        }
    }
    files.extend(recipe.provided.iter().cloned());
    files
}

/// From the student's file on: the traceback before it is that of our own call.
fn complaint(output: &str) -> &str {
    output
        .rfind(runtime::TRACEBACK.words)
        .map_or(output, |at| &output[at..])
}

fn failure(output: &ToolOutput) -> Finding {
    let shown = complaint(&output.text);
    let place = shown
        .strip_prefix(runtime::TRACEBACK.words)
        .and_then(|rest| {
            let (file, rest) = rest.split_once("\", line ")?;
            let line = rest.split([',', '\n']).next()?.parse().ok()?;
            (!file.starts_with('<')).then_some((file.trim_start_matches("./"), line, ""))
        });
    output
        .overrun()
        .unwrap_or_else(|| diagnostics::failure(shown, place))
}

fn warnings(said: &str) -> Vec<Finding> {
    let placed = said
        .lines()
        .filter_map(diagnostics::place)
        .take(diagnostics::MAX_WARNINGS);
    let warning = |(file, line, text): (&str, u32, &str)| {
        Fact::CompilerWarning {
            text: text.to_owned(),
        }
        .at(file, Some(line))
    };
    placed.map(warning).collect()
}
