//! Builds one file of tests with a student's crate. Tests that name the crate are a crate of their
//! own, as under `cargo test`. Any others are a module of the student's, and see its private items.

use std::sync::PoisonError;

use super::{COMPARISON, MODULE, crates};
use crate::lang::frameworks::{
    FailedComparison, TESTS_FOLDER, TestFiles, misfits, rewrite_comparisons,
};
use crate::lang::rust::project::Project;
use crate::lang::rust::{RustGrammar, defines_main};
use crate::lang::syntax::{Grammar, Token, find_sequence};
use crate::lang::tool::{PRODUCTS, Tool, contents, lay_out, make_executable, native};
use crate::lang::{Crate, Driver};
use crate::model::error::{Error, Result};
use crate::model::launch::{Files, Program};
use crate::model::messages::message;
use crate::model::source::{Refusal, Step, extension_of};
use crate::run::sandbox::Folder;

const RUNTIME: &str = include_str!("../assets/libtest.rs");

impl Project<'_> {
    pub(in crate::lang::rust) fn under_tests(
        &self,
        driver: &Driver,
        tests: &TestFiles,
    ) -> Step<Program> {
        let folder = lay_out(self.sandbox, &contents(&self.folder), &Files::new())?;
        let (mut tokens, mut data) = (Vec::new(), Files::new());
        for (path, content) in &tests.files {
            let name = format!("{TESTS_FOLDER}{path}");
            if extension_of(path) != "rs" {
                folder.write(&name, content)?;
                data.push((path.clone(), content.clone()));
            } else if *path == driver.name || !tests.roots.contains(path) {
                let text = String::from_utf8_lossy(content);
                tokens.extend(RustGrammar.tokens(&text));
                folder.write(&name, with_both_values(&text).as_bytes())?;
            }
        }
        let (mut tool, mut args) = (self.tool.clone(), self.args.clone());
        let name = self.add_crates(&tokens, &mut tool, &mut args)?;
        args.push("--cap-lints=allow".to_owned());

        let (main, file) = (
            self.sources.main(),
            format!("{TESTS_FOLDER}{}", driver.name),
        );
        let library = self.args.iter().find_map(|arg| {
            let path = arg.strip_prefix(&format!("--extern={}=", self.library_name.as_ref()?))?;
            Some(path.to_owned())
        });
        let is_library =
            library.is_some() || !defines_main(&self.sources.text(main).unwrap_or_default());
        let root = match name {
            Some(name) if is_library && !imports_its_parent(&tokens) => {
                let path = format!("{PRODUCTS}/lib{name}.rlib");
                if library.is_none() {
                    let kind = [
                        "--crate-type=lib".to_owned(),
                        format!("--crate-name={name}"),
                    ];
                    let report =
                        self.rustc_with(&tool, &folder, main, &path, &[&args[..], &kind].concat())?;
                    if let Err(report) = report.into_result() {
                        return Ok(Err(self.refusal(&report, false)));
                    }
                }
                args.retain(|arg| !arg.starts_with(&format!("--extern={name}=")));
                args.push(format!("--extern={name}={}", library.unwrap_or(path)));
                append(&folder, &file, RUNTIME)?;
                &file
            }
            name => {
                self.add_as_module(&folder, &file, name)?;
                main
            }
        };
        let executable = format!("{PRODUCTS}/tests");
        args.extend(["--test", "--crate-name=bareme_program"].map(str::to_owned));
        let report = self.rustc_with(&tool, &folder, root, &executable, &args)?;
        if let Err(report) = report.into_result() {
            self.tools.try_machine()?;
            let overrun = report.output.overrun().map(Refusal::failed);
            return Ok(Err(overrun.unwrap_or_else(|| {
                misfits(
                    &report.errors_by_line(),
                    driver,
                    crate::lang::rust::UNKNOWN_NAME,
                )
            })));
        }
        let program = Program {
            files: data,
            ..native(make_executable(&folder, &executable)?, self.recipe)
        };
        self.driver_folders
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(folder);
        Ok(Ok(crate::lang::rust::runtime::RUNTIME.carry(program)))
    }

    /// Adds the spec's crates that only the tests use, and returns their name for the student's.
    fn add_crates<'t>(
        &self,
        tokens: &'t [Token],
        tool: &mut Tool,
        args: &mut Vec<String>,
    ) -> Result<Option<&'t str>> {
        let [mut imported, mut others] = crates::named_in(tokens);
        for (package, source) in &self.recipe.crates {
            let alias = package.replace('-', "_");
            let is_named = imported.remove(&*alias) | others.remove(&*alias);
            if !is_named
                || args
                    .iter()
                    .any(|arg| arg.starts_with(&format!("--extern={alias}=")))
            {
                continue;
            }
            let library = match source {
                Crate::StandIn(source) => {
                    self.compiler
                        .crates
                        .stand_in(self.sandbox, package, source)?
                }
                Crate::Registry(versions) => {
                    let found = self.compiler.crates.registry(
                        self.sandbox,
                        package,
                        &versions.to_string(),
                        &[],
                    )?;
                    found.map_err(|cause| {
                        Error::spec(
                            "crates",
                            message!("crate-unavailable", name = package, cause = cause),
                        )
                    })?
                }
            };
            tool.readable.extend(library.folders);
            args.extend(
                library
                    .files
                    .iter()
                    .map(|file| format!("--extern={alias}={}", file.display())),
            );
        }
        let own = RustGrammar.tokens(&self.sources.text(self.sources.main()).unwrap_or_default());
        let package = self.library_name.as_deref();
        let is_unknown = |name: &&str| {
            let is_dependency = args
                .iter()
                .any(|arg| arg.starts_with(&format!("--extern={name}=")));
            find_sequence(&own, &["mod", name]).is_none()
                && (!is_dependency || package == Some(name))
        };
        imported.retain(is_unknown);
        if imported.len() > 1 {
            let names = Vec::from_iter(imported);
            return Err(Error::spec(
                "crates",
                message!("spec-tests-crates", names = names),
            ));
        }
        others.retain(is_unknown);
        let by_package = others.iter().find(|name| package == Some(name));
        Ok(imported.first().or(by_package).or(others.first()).copied())
    }

    /// The student's own tests are switched off: they may not even build.
    fn add_as_module(&self, folder: &Folder, file: &str, crate_name: Option<&str>) -> Result<()> {
        for (name, _) in self
            .sources
            .files
            .iter()
            .filter(|(name, _)| extension_of(name) == "rs")
        {
            let mut text =
                String::from_utf8_lossy(&folder.read(name).unwrap_or_default()).into_owned();
            for window in RustGrammar.tokens(&text.clone()).windows(3).rev() {
                let replacement = match (&*window[0].text, &*window[1].text, &*window[2].text) {
                    ("[", "test", "]") => "cfg(any())",
                    ("(", "test", ")")
                        if text[..window[0].range.start].trim_end().ends_with("cfg") =>
                    {
                        "any()"
                    }
                    ("(", "test", ")") if text[..window[0].range.start].ends_with("cfg(not") => {
                        "any()"
                    }
                    _ => continue,
                };
                text.replace_range(window[1].range.clone(), replacement);
            }
            folder.write(name, text.as_bytes())?;
        }
        let main = self.sources.main();
        let mut tail = self.library_import.clone();
        if let Some(name) = crate_name.filter(|name| self.library_name.as_deref() != Some(name)) {
            tail += &format!("extern crate self as {name};\n");
        }
        let path = "../".repeat(main.matches('/').count()) + file;
        append(
            folder,
            main,
            &format!("{tail}#[path = {path:?}]\nmod {MODULE};\n{RUNTIME}"),
        )?;
        append(folder, file, "use super::*;")
    }
}

fn append(folder: &Folder, name: &str, text: &str) -> Result<()> {
    let content = folder.read(name).unwrap_or_default();
    folder.write(name, &[&content, &b"\n"[..], text.as_bytes()].concat())?;
    Ok(())
}

/// Whether `use super` stands outside any module.
fn imports_its_parent(tokens: &[Token]) -> bool {
    let mut depth = 0;
    tokens.windows(2).any(|pair| {
        depth += i32::from(pair[0].text == "{") - i32::from(pair[0].text == "}");
        depth == 0 && pair[0].text == "use" && pair[1].text == "super"
    })
}

/// Makes `assert!(a == b)` show both sides, and each assertion the standard library's, whatever
/// macros the student defines.
fn with_both_values(source: &str) -> String {
    let write = |FailedComparison {
                     text,
                     left,
                     sign,
                     right,
                     ..
                 }: &FailedComparison| {
        let show = |side| format!("(&crate::bareme_libtest::Operand({side})).bareme_show()");
        format!(
            "match (&({left}), &({right})) {{ (left, right) => if !(*left {sign} *right) {{ \
             use crate::bareme_libtest::{{ByDebug, ByName}}; \
             ::std::panic!(\"{COMPARISON}{{}}\\n  left: {{}}\\n right: {{}}\", {text:?}, {}, {}) }} }}",
            show("left"),
            show("right")
        )
    };
    let mut text = rewrite_comparisons(source, &RustGrammar, &["assert", "!", "("], write);
    let is_imported =
        source.contains("pretty_assertions") || source.contains("macro_rules! assert_eq ");
    for window in RustGrammar.tokens(&text.clone()).windows(3).rev() {
        let is_assertion = matches!(
            &*window[1].text,
            "assert" | "assert_eq" | "assert_ne" | "panic" | "matches"
        );
        if is_assertion && window[2].text == "!" && window[0].text != "::" && !is_imported {
            text.insert_str(window[1].range.start, "::std::");
        }
    }
    text
}
