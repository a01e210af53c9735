//! Builds one file of tests with a student's code.

use std::collections::{BTreeMap, HashSet};
use std::sync::PoisonError;

use super::rewrite::{Includes, without_clashes};
use super::runtime::{HEADERS, runtime};
use super::statements::{TopLevel, statements};
use super::{FrameworkKind, is_code, is_unit, plain};
use crate::lang::c::opening::Reach;
use crate::lang::c::project::{Compiled, Project, new_folder};
use crate::lang::c::{CppGrammar, defines_main, includes};
use crate::lang::frameworks::{Framework, TESTS_FOLDER, TestFiles, misfits, text_of_file};
use crate::lang::syntax::Grammar;
use crate::lang::tool::{PRODUCTS, ToolOutput};
use crate::lang::{Checking, Driver};
use crate::model::error::Result;
use crate::model::launch::{Files, Program};
use crate::model::outcome::Fact;
use crate::model::source::{Refusal, Step, folder_of, name_of};
use crate::run::sandbox::Folder;

/// The translation unit of a plain file of tests.
const UNIT: &str = ".bareme-unit";
/// A call that does not fit the student's function must not build. C compilers may only warn of it.
const STRICT_CALLS: [&str; 3] = [
    "-Werror=implicit-function-declaration",
    "-Werror=int-conversion",
    "-Werror=incompatible-pointer-types",
];
const OLD_STANDARDS: &[&str] = &["++98", "++03", "++11", "++0x"];

/// One build, in a folder that no compile of the student's own files can read.
struct TestBuild<'p> {
    project: &'p Project<'p>,
    kind: FrameworkKind,
    tests: &'p TestFiles,
    root: &'p str,
    checking: Option<Checking>,
    folder: Folder,
}

impl Project<'_> {
    /// `objects` are those of [`Project::units`], in their order.
    pub(in crate::lang::c) fn under_tests(
        &self,
        objects: &[String],
        driver: &Driver,
        tests: &TestFiles,
        checking: Option<Checking>,
    ) -> Step<Program> {
        let build = TestBuild {
            project: self,
            kind: FrameworkKind::named(tests.framework),
            tests,
            root: &driver.name,
            checking,
            folder: new_folder(
                self.tools,
                self.recipe,
                &self.sources,
                self.needs_windows_headers,
            )?,
        };
        let built = match build.compile_and_link(objects)? {
            Ok(program) => Ok(program),
            Err(output) => {
                self.tools.try_machine()?;
                let overrun = output.overrun().map(Refusal::failed);
                let mut refusal = match build.missing_variable(&output) {
                    Some(name) => Refusal::failed(Fact::FunctionMissing {
                        name: name.to_owned(),
                    }),
                    None => overrun.unwrap_or_else(|| {
                        misfits(&output.text, driver, crate::lang::c::wording::UNKNOWN_NAME)
                    }),
                };
                if !self.dialect.is_cpp || build.missing_variable(&output).is_some() {
                    build.add_other_uses(&mut refusal);
                }
                Err(refusal)
            }
        };
        let mut kept = self
            .driver_folders
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        kept.push(build.folder);
        Ok(built)
    }
}

impl TestBuild<'_> {
    fn compile_and_link(&self, students: &[String]) -> Compiled<Program> {
        let (project, flags) = (self.project, self.flags());
        let mut framework = self.tests.files.clone();
        framework.extend(
            project
                .recipe
                .provided
                .iter()
                .filter(|(name, _)| self.kind.owns(name))
                .cloned(),
        );
        let runtime = runtime(
            self.kind,
            project.tools,
            project.dialect,
            &framework,
            &flags,
        )?;
        let unit = self.lay_out(&framework)?;

        // Of two functions of one name the first is taken, and so the teacher's.
        let mut objects = vec![or_refuse!(self.compile(&unit, &flags)?)];
        let mut broken_helper = None;
        for helper in self.helpers() {
            match self.compile(&format!("{TESTS_FOLDER}{helper}"), &flags)? {
                Ok(object) => objects.push(object),
                Err(output) => broken_helper = Some(output),
            }
        }
        for content in &runtime.objects {
            objects.push(project.product("o"));
            self.folder.write(&objects[objects.len() - 1], content)?;
        }
        for (at, object) in students.iter().enumerate() {
            let name = project.units.get(at).map_or("", |unit| name_of(unit));
            let is_replaced = at > 0 && framework.iter().any(|(path, _)| name_of(path) == name);
            let is_in_unit = at == 0 && self.kind == FrameworkKind::Assert;
            let is_test = at > 0 && self.is_students_test(at);
            if !is_replaced && !is_in_unit && !is_test {
                self.folder
                    .write(object, &project.folder.read(object).unwrap_or_default())?;
                objects.push(object.clone());
            }
        }
        let link = |more: &[&str]| {
            let options = ["-Wl,-z,muldefs,--gc-sections,--wrap=main"].iter();
            let rest = more
                .iter()
                .chain(options)
                .chain(runtime.libraries)
                .map(|word| (*word).to_owned());
            project.link(
                &self.folder,
                objects.iter().cloned().chain(rest).collect(),
                self.checking,
            )
        };
        let linked = match link(&[])? {
            Err(output) => match broken_helper {
                Some(cause) => Err(cause),
                None => self.with_stubs(output, link)?,
            },
            linked => linked,
        };
        let mut files = self.tests.files.clone();
        files.retain(|(path, _)| !is_code(path));
        Ok(linked.map(|program| Program { files, ..program }))
    }

    /// Whether one of the student's other files holds their own tests, whose names could clash.
    fn is_students_test(&self, unit: usize) -> bool {
        let text = self
            .project
            .units
            .get(unit)
            .and_then(|unit| self.project.sources.text(unit));
        self.kind != FrameworkKind::Unity && text.is_some_and(|text| self.kind.recognises(&text))
    }

    /// The teacher's other sources. Only GoogleTest has a use for a `main` of theirs.
    fn helpers(&self) -> impl Iterator<Item = &String> {
        let files = self.tests.files.iter().filter(|(path, content)| {
            let text = String::from_utf8_lossy(content);
            let is_runner = defines_main(&text) || text.contains("CATCH_CONFIG_MAIN");
            let is_included = self.tests.files.iter().any(|(_, other)| {
                String::from_utf8_lossy(other)
                    .lines()
                    .filter_map(includes::named_in_line)
                    .any(|name| name == name_of(path))
            });
            is_unit(path)
                && !self.kind.owns(path)
                && !self.tests.roots.contains(path)
                && !is_included
                && (!is_runner || self.kind == FrameworkKind::GoogleTest)
        });
        files.map(|(path, _)| path)
    }

    /// Writes the teacher's files, and returns the one to compile.
    fn lay_out(&self, files: &Files) -> Result<String> {
        let project = self.project;
        let all = project.recipe.provided.iter().chain(&project.sources.files);
        let all: Vec<_> = all
            .map(|(path, content)| (path.as_str(), &**content))
            .collect();
        let (opening, included) = self.students_part(&all);
        let own = project.code.iter().filter(|(name, _)| match self.kind {
            FrameworkKind::Assert => included.contains(name_of(name)),
            _ => is_unit(name),
        });
        let own: Vec<TopLevel> = own.flat_map(|(_, text)| statements(text)).collect();
        let mut includes = Includes {
            kind: self.kind,
            teachers: files,
            project: all.iter().map(|(path, _)| *path).collect(),
            included,
            shields: Vec::new(),
        };
        for (path, content) in files {
            let mut content = content.to_vec();
            if is_code(path) && !self.kind.owns(path) {
                let text = includes.resolve(path, &String::from_utf8_lossy(&content));
                content = self.adapted(path, text, &own).into_bytes();
            }
            self.folder
                .write(&format!("{TESTS_FOLDER}{path}"), &content)?;
        }
        for (name, text) in &includes.shields {
            self.folder.write(name, text.as_bytes())?;
        }
        for (name, text) in HEADERS {
            self.folder
                .write(&format!("{PRODUCTS}/{name}"), text.as_bytes())?;
        }
        let root = format!("{TESTS_FOLDER}{}", self.root);
        if self.kind != FrameworkKind::Assert {
            return Ok(root);
        }
        let names = own
            .iter()
            .map(|statement| statement.name().to_owned())
            .collect();
        let tests = text_of_file(files, self.root).unwrap_or_default();
        let prelude = plain::prelude(&tests, &names, project.dialect.is_cpp);
        let strict = self.strict_calls().iter().map(|flag| {
            format!(
                "#pragma GCC diagnostic error \"{}\"\n",
                flag.replace("error=", "")
            )
        });
        let unit = format!(
            "{opening}{prelude}{}#include \"{root}\"\n",
            strict.collect::<String>()
        );
        self.folder.write(UNIT, unit.as_bytes())?;
        Ok(UNIT.to_owned())
    }

    /// What a plain file of tests follows: the first of the student's files, and the headers of the
    /// others. Also returns the names of all the files that this includes.
    fn students_part(&self, files: &[(&str, &[u8])]) -> (String, HashSet<String>) {
        let (project, mut included) = (self.project, HashSet::new());
        if self.kind != FrameworkKind::Assert {
            return (String::new(), included);
        }
        let stem = |path: &'_ str| name_of(path).split('.').next().map(str::to_owned);
        let others: Vec<_> = project
            .units
            .iter()
            .skip(1)
            .map(|unit| stem(unit))
            .collect();
        let headers = files.iter().map(|(path, _)| *path).filter(|path| {
            let is_wanted = project.sources.units.iter().any(|unit| unit == path);
            project.dialect.is_header(path) && (is_wanted || others.contains(&stem(path)))
        });
        let mut text =
            format!("#include \"{PRODUCTS}/asserts.h\"\n#define main bareme_students_main\n");
        for name in project
            .units
            .first()
            .map(String::as_str)
            .into_iter()
            .chain(headers)
        {
            if !included.contains(name_of(name)) {
                text += &format!("#include \"{name}\"\n");
                includes::add_with_its_own(name, files, &mut included);
            }
        }
        (text + "#undef main\n", included)
    }

    fn adapted(&self, path: &str, mut text: String, own: &[TopLevel]) -> String {
        if self.kind == FrameworkKind::Assert {
            text = plain::with_assertions(&text);
        }
        if path != self.root {
            return text;
        }
        text = without_clashes(&text, own, self.kind, self.project.dialect.is_cpp);
        match self.kind {
            FrameworkKind::Assert => plain::with_registrations(&text),
            // As the runner that Unity's script would generate.
            FrameworkKind::Unity if !defines_main(&text) => {
                let items = self.kind.items(path, &text);
                let runs = items
                    .iter()
                    .filter_map(|item| Some(format!("RUN_TEST({});", item.test()?)));
                format!(
                    "{text}int main(void) {{ UNITY_BEGIN(); {} return UNITY_END(); }}\n",
                    runs.collect::<String>()
                )
            }
            _ => text,
        }
    }

    fn strict_calls(&self) -> &'static [&'static str] {
        if self.project.dialect.is_cpp {
            &[]
        } else {
            &STRICT_CALLS
        }
    }

    /// The teacher's code is not held to the student's standard, and all its errors are wanted at once.
    fn flags(&self) -> Vec<String> {
        let project = self.project;
        let mut flags = project.compile_flags(self.checking);
        flags.retain(|flag| {
            let is_warning =
                flag.starts_with("-W") || flag.starts_with("-pedantic") || flag == "-w";
            flag.starts_with("-Wno-") || !(is_warning || flag.starts_with("-fmax-errors"))
        });
        if flags.iter().any(|flag| flag.starts_with("-ferror-limit")) {
            flags.push("-ferror-limit=0".to_owned());
        }
        if flags
            .iter()
            .any(|flag| OLD_STANDARDS.iter().any(|old| flag.ends_with(old)))
        {
            flags.push("-std=gnu++14".to_owned());
        }
        if self.kind != FrameworkKind::Assert {
            // A function that is not declared may still be linked, as under the course's own Makefile.
            flags.extend(
                self.strict_calls()
                    .iter()
                    .skip(1)
                    .map(|flag| (*flag).to_owned()),
            );
        }
        let headers = project
            .sources
            .files
            .iter()
            .filter(|(path, _)| project.dialect.is_header(path));
        let folders = headers.flat_map(|(path, _)| {
            [
                folder_of(path),
                folder_of(folder_of(path).trim_end_matches('/')),
            ]
        });
        let folders: std::collections::BTreeSet<_> = folders.take(100).collect();
        flags.extend(folders.iter().map(|folder| format!("-idirafter./{folder}")));
        // Or the compiler would answer for a student's `abs` or `strlen`.
        flags.extend(["-fno-builtin", "-ffunction-sections"].map(str::to_owned));
        flags
    }

    fn compile(&self, file: &str, flags: &[String]) -> Compiled<String> {
        let (object, dialect) = (self.project.product("o"), self.project.dialect);
        let language = if file.ends_with(".c") && !file.ends_with(self.root) {
            "c"
        } else {
            dialect.compiler_language
        };
        let mut args = flags.to_vec();
        if file != UNIT && self.kind == FrameworkKind::Assert {
            args.push(format!("-include{PRODUCTS}/asserts.h"));
        }
        if language != dialect.compiler_language {
            args.retain(|flag| !flag.starts_with("-std="));
        }
        let words = ["-c", "-o", &object, "-x", language, file];
        let output =
            (self.project).run_compile(&self.folder, &args, &words, Reach::PastDeclarations)?;
        Ok(output.into_result().map(|_| object))
    }

    /// Links again, with a function that says so in the place of each that is missing. Only the tests
    /// that reach one then fail.
    fn with_stubs(
        &self,
        output: ToolOutput,
        link: impl Fn(&[&str]) -> Compiled<Program>,
    ) -> Compiled<Program> {
        let names = undefined(&output.text);
        let is_frameworks = |name: &&str| {
            ["testing::", "Catch::", "Unity", "bareme_"]
                .iter()
                .any(|start| name.starts_with(start))
        };
        if names.is_empty()
            || names.iter().any(is_frameworks)
            || self.missing_variable(&output).is_some()
        {
            return Ok(Err(output));
        }
        let mangled = match self.project.dialect.is_cpp {
            true => link(&["-Wl,--no-demangle"])?
                .err()
                .map(|output| output.text),
            false => None,
        };
        let symbols = undefined(mangled.as_ref().unwrap_or(&output.text));
        let stubs: BTreeMap<_, _> = symbols.into_iter().zip(names).collect();
        let mut source = format!("#include \"{PRODUCTS}/channel.h\"\n");
        for (id, (symbol, name)) in stubs.iter().enumerate() {
            let name = name.split(['(', '[']).next().unwrap_or(name);
            source += &format!(
                "void stub{id}(void) __asm__({symbol:?});\nvoid stub{id}(void) {{ bareme_missing({name:?}); }}\n"
            );
        }
        self.folder.write(".bareme-stubs.c", source.as_bytes())?;
        let object = or_refuse!(self.compile(".bareme-stubs.c", &[])?);
        link(&[&object])
    }

    /// No stub can stand for a variable, so the lines that name it are to be left out.
    fn missing_variable<'o>(&self, output: &'o ToolOutput) -> Option<&'o str> {
        let text = text_of_file(&self.tests.files, self.root)?;
        let all = self
            .project
            .code
            .iter()
            .map(|(_, text)| text.as_str())
            .chain([&*text]);
        let provided = self
            .project
            .recipe
            .provided
            .iter()
            .map(|(_, content)| String::from_utf8_lossy(content));
        let all: Vec<_> = all
            .flat_map(statements)
            .chain(provided.flat_map(|text| statements(&text)))
            .collect();
        let is_variable = |name: &&str| {
            all.iter().any(|one| {
                one.name() == *name
                    && one.is("extern")
                    && one.tokens.iter().all(|token| token.text != "(")
            })
        };
        undefined(&output.text).into_iter().find(is_variable)
    }

    /// A linker names no line, and a C compiler only the first that calls an unknown function.
    fn add_other_uses(&self, refusal: &mut Refusal) {
        let Some(missing @ Fact::FunctionMissing { name }) =
            refusal.findings.first().map(|first| &first.fact)
        else {
            return;
        };
        let is_variable = refusal.findings[0].line.is_none();
        let tokens =
            CppGrammar.tokens(&text_of_file(&self.tests.files, self.root).unwrap_or_default());
        let uses = tokens.windows(3).filter(|window| {
            window[1].text == *name
                && !matches!(&*window[0].text, "." | "->")
                && (is_variable || window[2].text == "(")
        });
        let uses: Vec<_> = uses
            .map(|window| missing.clone().at(self.root, Some(window[1].line)))
            .collect();
        refusal.findings.extend(uses);
    }
}

/// Each reference that the linker could not resolve, in its order.
fn undefined(output: &str) -> Vec<&str> {
    let references = output
        .lines()
        .filter_map(|line| line.split_once("undefined reference to "));
    references
        .map(|(_, name)| name.trim_matches(['`', '\'']))
        .collect()
}
