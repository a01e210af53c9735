//! Links the student's code under the teacher's: a driver, or the harness of `calls`.

use std::sync::PoisonError;

use super::includes;
use super::opening::Reach;
use super::project::{Compiled, Project, new_folder};
use crate::lang::tool::PRODUCTS;
use crate::lang::{Checking, Driver, diagnostics};
use crate::model::error::Error;
use crate::model::launch::Program;
use crate::model::messages::message;
use crate::run::sandbox::Folder;

impl Project<'_> {
    pub(super) fn under_driver(
        &self,
        objects: &[String],
        driver: &Driver,
        checking: Option<Checking>,
    ) -> Compiled<Program> {
        let folder = new_folder(
            self.tools,
            self.recipe,
            &self.sources,
            self.needs_windows_headers,
        )?;
        for object in objects {
            folder.write(object, &self.folder.read(object).unwrap_or_default())?;
        }
        let file = format!("{PRODUCTS}-driver");
        let (source, others) = match objects {
            [_root, others @ ..] if driver.runs_calls() => (String::new(), others),
            all => (driver.source.to_string(), all),
        };
        folder.write(&file, source.as_bytes())?;
        let stands_alone =
            !driver.is_harness && includes::stands_alone(&driver.source, self.recipe);
        let compile = || self.compile_driver(&folder, &file, driver, checking, &[]);
        // A student's header could stand in for the teacher's.
        let mut files = self.sources.files.iter();
        let has_only_units =
            files.all(|(name, _)| self.dialect.is_unit(name) && !self.recipe.provides(name));
        let compiled = if driver.runs_calls() {
            self.compile_calls(&folder, driver, checking)?
        } else if stands_alone && has_only_units {
            self.once_for_all(&folder, (driver, checking), compile)?
        } else {
            compile()?
        };
        let object = match compiled {
            Ok(object) => object,
            Err(output) if stands_alone => {
                self.tools.try_machine()?;
                let cause = diagnostics::first_error(&output.text);
                return Err(Error::spec(
                    &driver.name,
                    message!("spec-bad-driver", cause = cause),
                ));
            }
            Err(output) => return Ok(Err(output)),
        };
        // Of two functions of one name the first is taken, and so the driver's `main`.
        let args = [
            &[object],
            others,
            &["-Wl,-z,muldefs,--gc-sections".to_owned()],
        ]
        .concat();
        let linked = self.link(&folder, args, checking);
        let mut kept = self
            .driver_folders
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        kept.push(folder);
        linked
    }

    /// Puts in the folder an object that holds none of the student's code, and so serves the whole class.
    fn once_for_all(
        &self,
        folder: &Folder,
        what: (&Driver, Option<Checking>),
        compile: impl FnOnce() -> Compiled<String>,
    ) -> Compiled<String> {
        let key = format!(
            "{what:?} {:?} {:?}",
            self.recipe,
            self.compile_flags(what.1)
        );
        let known = self.tools.shared_objects().get(&key).cloned();
        if let Some(content) = known {
            let object = self.product("o");
            folder.write(&object, &content)?;
            return Ok(Ok(object));
        }
        let object = or_refuse!(compile()?);
        let content = folder.read(&object).map(|content| (key, content.into()));
        self.tools.shared_objects().extend(content);
        Ok(Ok(object))
    }

    pub(super) fn compile_driver(
        &self,
        folder: &Folder,
        file: &str,
        driver: &Driver,
        checking: Option<Checking>,
        extra: &[String],
    ) -> Compiled<String> {
        let object = self.product("o");
        let mut args = [&self.compile_flags(checking), extra].concat();
        // The teacher's code is not held to the standard of the student's. A harness keeps some warnings, as errors.
        args.retain(|flag| {
            flag.starts_with("-Wno-") || !(flag.starts_with("-W") || flag.starts_with("-pedantic"))
        });
        if !driver.is_harness {
            args.push("-w".to_owned());
        } else if args.iter().any(|flag| {
            ["++98", "++03", "++11", "++0x"]
                .iter()
                .any(|old| flag.ends_with(old))
        }) {
            args.push("-std=gnu++14".to_owned());
        }
        args.push("-ffunction-sections".to_owned());
        let words = [
            "-c",
            "-o",
            &object,
            "-x",
            self.dialect.compiler_language,
            file,
        ];
        let output = self.run_compile(folder, &args, &words, Reach::PastDeclarations)?;
        Ok(output.into_result().map(|_| object))
    }
}
