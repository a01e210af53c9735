//! Finds a built library for each crate that a program uses: the spec's, the registry's or the student's own.

use semver::Version;

use super::RustGrammar;
use super::compiler::report::Report;
use super::crates::{Library, Series};
use super::manifest::{Dependency, Package};
use super::project::{OLDER_SERIES, Project, not_allowed};
use crate::lang::Crate;
use crate::lang::diagnostics;
use crate::lang::syntax::{Grammar, find_sequence};
use crate::lang::tool::PRODUCTS;
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::source::{Refusal, Step, extension_of};

/// Keywords that have no use yet, each with the edition that reserved it.
const RESERVED_SINCE: [(&str, &str); 2] = [("try", "2018"), ("gen", "2024")];

const MAX_LOCAL_CRATES: usize = 8;
/// Debian 12's, and the oldest that was tried.
const OLDEST_RUSTC: Version = Version::new(1, 63, 0);
/// Ubuntu 24.04's. Before it, methods that beginners use today were missing, or had other names.
const SETTLED_RUSTC: Version = Version::new(1, 75, 0);
/// What is unstable in this one is taken to be unstable for the student too.
const RECENT_RUSTC: Version = Version::new(1, 95, 0);
const FIRST_WITH_EDITION_2024: Version = Version::new(1, 85, 0);

impl Project<'_> {
    pub(super) fn arguments(
        &mut self,
        package: Option<&Package>,
        lone_edition: &str,
    ) -> Step<Vec<String>> {
        let Some(package) = package else {
            let code: String = self.code.iter().map(|(_, text)| text.as_str()).collect();
            let mentioned = self
                .recipe
                .crates
                .keys()
                .map(|name| Dependency::named(name));
            let tokens = RustGrammar.tokens(&code);
            let mentioned: Vec<_> = mentioned
                .filter(|dependency| find_sequence(&tokens, &[&dependency.alias]).is_some())
                .collect();
            return self.against(&mentioned, lone_edition);
        };
        let settings = [
            ("NAME", &*package.name),
            ("VERSION", &package.version),
            ("AUTHORS", ""),
            ("DESCRIPTION", ""),
        ];
        self.tool.env = settings
            .map(|(name, value)| (format!("CARGO_PKG_{name}"), value.replace('\0', "")))
            .into();
        let mut args = or_refuse!(self.against(&package.dependencies, &package.edition)?);
        if let Some((name, root)) = package
            .library
            .as_ref()
            .filter(|(_, root)| root != self.sources.main())
        {
            args.push(format!(
                "--extern={name}={}",
                or_refuse!(self.local_library(name, root, &args)?)
            ));
        }
        Ok(Ok(args))
    }

    /// The arguments that compile a crate of this edition against these dependencies.
    fn against(&mut self, dependencies: &[Dependency], edition: &str) -> Step<Vec<String>> {
        self.require_rustc_for(edition)?;
        let mut args = vec![format!("--edition={edition}")];
        for dependency in dependencies {
            let files = match self.recipe.crates.get(&dependency.package) {
                Some(Crate::StandIn(source)) => {
                    self.unreserve(source, edition)?;
                    self.admit(self.compiler.crates.stand_in(
                        self.sandbox,
                        &dependency.package,
                        source,
                    )?)
                }
                Some(Crate::Registry(versions)) => {
                    let library =
                        or_refuse!(self.registry_library(dependency, &versions.to_string())?);
                    if !versions.matches(&library.version) {
                        return Ok(Err(not_allowed(
                            &format!("{} {}", dependency.package, library.version),
                            self.recipe,
                        )));
                    }
                    self.admit(library)
                }
                None => vec![or_refuse!(self.path_dependency(dependency)?)],
            };
            for file in files {
                args.push(format!("--extern={}={file}", dependency.alias));
            }
        }
        Ok(Ok(args))
    }

    /// A compiler that is too old for the work is the machine's fault.
    fn require_rustc_for(&self, edition: &str) -> Result<()> {
        let needed = if edition == "2024" {
            FIRST_WITH_EDITION_2024
        } else {
            OLDEST_RUSTC
        };
        match self.rustc_version() {
            Some(found) if found < needed => Err(Error::grader(message!(
                "rustc-too-old",
                found = found.to_string(),
                needed = needed.to_string()
            ))),
            _ => Ok(()),
        }
    }

    /// A build that failed for want of something that a later Rust may have is not held against anyone.
    pub(super) fn require_rustc_after(&self, report: &Report) -> Result<()> {
        let has = |code| report.has_error(code);
        let Some(found) = self.rustc_version() else {
            return Ok(());
        };
        let is_unstable = has("E0658") && found < RECENT_RUSTC;
        let is_unknown = (has("E0599") || has("E0425")) && found < SETTLED_RUSTC;
        if is_unstable || is_unknown {
            let found = found.to_string();
            return Err(Error::grader(message!(
                "rustc-maybe-too-old",
                found = found
            )));
        }
        Ok(())
    }

    fn rustc_version(&self) -> Option<Version> {
        self.compiler.version.split([' ', '-']).nth(1)?.parse().ok()
    }

    fn registry_library(&mut self, dependency: &Dependency, any_version: &str) -> Step<Library> {
        let fetch = |requirement: &str| {
            self.compiler.crates.registry(
                self.sandbox,
                &dependency.package,
                requirement,
                &dependency.features,
            )
        };
        let asked = Series::asked_by(dependency);
        let mut library = fetch(&asked.map_or(any_version.to_owned(), Series::requirement))?;
        if let (None, Ok(newest)) = (asked, &library) {
            let series = std::iter::successors(Some(Series::of(&newest.version)), |series| {
                series.previous()
            });
            if let Some(older) = series.take(self.steps_back + 1).skip(1).last() {
                library = fetch(&older.requirement())?.or(library);
            }
            self.has_open_version = true;
        }
        Ok(library.map_err(|cause| Refusal::failed(diagnostics::failure(&cause, None))))
    }

    /// Lets the compiler read a built crate, and those that it needs in turn.
    fn admit(&mut self, library: Library) -> Vec<String> {
        for folder in library.folders {
            if !self.tool.readable.contains(&folder) {
                self.tool.readable.push(folder);
            }
        }
        let files = library.files.iter();
        files
            .map(|file| file.to_string_lossy().into_owned())
            .collect()
    }

    /// Another package of the student's own.
    fn path_dependency(&mut self, dependency: &Dependency) -> Step<String> {
        self.local_crates += 1;
        let has_room = self.local_crates <= MAX_LOCAL_CRATES * (OLDER_SERIES + 1);
        let folder = if has_room {
            dependency.folder.as_ref()
        } else {
            None
        };
        let package = or_refuse!(
            folder
                .map(|folder| Package::holding(&self.sources, folder))
                .transpose()
        );
        let Some(Package {
            library: Some((name, root)),
            dependencies,
            edition,
            ..
        }) = package
            .flatten()
            .filter(|package| package.name == dependency.package)
        else {
            return Ok(Err(not_allowed(&dependency.package, self.recipe)));
        };
        let args = or_refuse!(self.against(&dependencies, &edition)?);
        self.local_library(&name, &root, &args)
    }

    fn local_library(&mut self, name: &str, root: &str, args: &[String]) -> Step<String> {
        let output = format!("{PRODUCTS}/lib{}.rlib", name.replace('/', "_"));
        let report = self.rustc(
            &self.folder,
            root,
            &output,
            &[
                args,
                &[
                    "--crate-type=lib".to_owned(),
                    format!("--crate-name={name}"),
                ],
            ]
            .concat(),
        )?;
        if report.output.succeeded() {
            self.library_warnings.extend(report.warnings());
            return Ok(Ok(output));
        }
        self.require_rustc_after(&report)?;
        Ok(Err(self.refusal(&report, false)))
    }

    /// A library may have used a name long before an edition reserved it. A stand-in that writes such a
    /// name as `r#name` asks that students may go on writing it bare.
    fn unreserve(&self, stand_in: &str, edition: &str) -> Result<()> {
        for (word, since) in RESERVED_SINCE {
            if edition >= since && stand_in.contains(&format!("r#{word}")) {
                self.make_raw(word)?;
            }
        }
        Ok(())
    }

    fn make_raw(&self, word: &str) -> Result<()> {
        for name in self
            .sources
            .files
            .iter()
            .map(|(name, _)| name)
            .filter(|name| extension_of(name) == "rs")
        {
            let mut text = self.sources.text(name).unwrap_or_default();
            for pair in RustGrammar.tokens(&text).windows(2).rev() {
                if pair[1].text == word && !matches!(&*pair[0].text, "." | "#") {
                    text.insert_str(pair[1].range.start, "r#");
                }
            }
            self.folder.write(name, text.as_bytes())?;
        }
        Ok(())
    }
}
