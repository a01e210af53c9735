//! A teacher's Rhai scripts, with their imports and constants. They are compiled when the spec loads,
//! so that a mistake in one is found before any student is judged.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::{AST, Dynamic, Engine, EvalAltResult, Module, ModuleResolver, Position, Scope};

use super::written::Settings;
use crate::model::error::{Error, Result};
use crate::model::messages::message;

const MAX_OPERATIONS: u64 = 20_000_000;
/// Above the largest output that a run can be allowed.
pub const MAX_TEXT: usize = 48 << 20;
const MAX_ITEMS: usize = 1_100_000;
const MAX_IMPORTS: usize = 50;

type Constants = BTreeMap<String, Dynamic>;

#[derive(Debug)]
pub struct Scripts {
    /// Each name and source, to be run as one.
    files: Vec<(String, String)>,
    /// The source of each file that is imported, directly or not.
    imports: BTreeMap<String, String>,
    /// The name of each function, and how many parameters it has.
    functions: Vec<(String, usize)>,
    pub settings: Settings,
}

impl Scripts {
    pub fn load(
        names: &[String],
        settings: Settings,
        read: impl Fn(&str) -> Result<String>,
    ) -> Result<Self> {
        let mut scripts = Self {
            files: Vec::new(),
            imports: BTreeMap::new(),
            functions: Vec::new(),
            settings,
        };
        for name in names {
            scripts.files.push((name.clone(), read(name)?));
        }
        let mut unread: Vec<Option<String>> = vec![None];
        while let Some(importer) = unread.pop() {
            let importer = importer.as_deref();
            for name in scripts.imported_by(importer)? {
                if scripts.imports.contains_key(&name) {
                    continue;
                }
                let is_inside = name.split('/').all(|part| !matches!(part, "" | "." | ".."));
                if !is_inside || scripts.imports.len() == MAX_IMPORTS {
                    let cause = message!("referee-bad-import", name = name, most = MAX_IMPORTS);
                    return Err(Error::spec(importer.unwrap_or(scripts.name()), cause));
                }
                scripts.imports.insert(name.clone(), read(&name)?);
                unread.push(Some(name));
            }
        }
        for function in scripts.compile(&mut Engine::new_raw())?.iter_functions() {
            let signature = (function.name.to_owned(), function.params.len());
            scripts.functions.push(signature);
        }
        Ok(scripts)
    }

    pub fn require_function(&self, name: &str, count: usize) -> Result<()> {
        if self.functions.contains(&(name.to_owned(), count)) {
            return Ok(());
        }
        let cause = message!("referee-needs-function", name = name, count = count);
        Err(Error::spec(self.name(), cause))
    }

    /// The name of the first file.
    pub fn name(&self) -> &str {
        self.files.first().map_or("", |(name, _)| name)
    }

    /// Gives an engine its bounds, the constants and the imports, and returns the script to run on it.
    /// A compiled script cannot cross threads, so each thread compiles its own.
    pub fn compile(&self, engine: &mut Engine) -> Result<AST> {
        confine(engine);
        let constants = self.constants(engine)?;
        let mut known = Scope::new();
        for name in constants.keys() {
            known.push(name, ());
        }
        engine.set_strict_variables(true);
        let main = self.parse(engine, &known, None)?;
        let mut importer = ModuleLoader::default();
        for name in self.imports.keys() {
            let module = self.parse(engine, &known, Some(name))?;
            importer.unloaded.get_mut().insert(name.clone(), module);
        }
        engine.set_module_resolver(importer);
        // Rhai's functions see no outer name, constants included. It marks this hook as volatile.
        #[allow(deprecated)]
        engine.on_var(move |name, _, mut context| {
            if let Some(value) = constants.get(name)
                && !context.scope().contains(name)
            {
                context
                    .scope_mut()
                    .push_constant_dynamic(name, value.clone());
            }
            Ok(None)
        });
        Ok(main)
    }

    /// A script's error as a fault of the spec, with its file and line.
    pub fn fault(&self, mut error: EvalAltResult) -> Error {
        let (mut import, mut position) = (None, Position::NONE);
        let mut entered = None;
        let cause = loop {
            let own = error.take_position();
            if !own.is_none() {
                (import, position) = (entered.clone(), own);
            }
            match error {
                EvalAltResult::ErrorInFunctionCall(_, file, inner, _)
                | EvalAltResult::ErrorInModule(file, inner, _) => {
                    entered = Some(file).filter(|file| self.imports.contains_key(file));
                    error = *inner;
                }
                innermost => break innermost.to_string(),
            }
        };
        self.error_at(import.as_deref(), position, &cause)
    }

    /// The settings, in capitals, and each top-level `const` whose value is written out.
    fn constants(&self, engine: &Engine) -> Result<Constants> {
        let mut constants = Constants::new();
        for (name, value) in &self.settings {
            constants.insert(name.to_uppercase().replace('-', "_"), setting(value));
        }
        let mut owners = BTreeMap::new();
        let imports = self.imports.keys().map(|name| Some(name.as_str()));
        for import in imports.chain([None]) {
            let script = self.parse(engine, &Scope::new(), import)?;
            for (name, _, value) in script.iter_literal_variables(true, false) {
                if *owners.entry(name.to_owned()).or_insert(import) != import {
                    let cause = message!("referee-constant-twice", name = name);
                    return Err(Error::spec(import.unwrap_or(self.name()), cause));
                }
                constants.insert(name.to_owned(), value);
            }
        }
        Ok(constants)
    }

    fn imported_by(&self, import: Option<&str>) -> Result<Vec<String>> {
        let names = Rc::new(RefCell::new(Vec::new()));
        let mut engine = Engine::new_raw();
        confine(&mut engine);
        engine.set_module_resolver(ImportLister(names.clone()));
        self.parse(&engine, &Scope::new(), import)?;
        engine
            .compile_into_self_contained(&Scope::new(), self.source(import))
            .map_err(|error| self.fault(*error))?;
        Ok(names.take())
    }

    /// That of an imported file, or with `None` that of the files that are run as one.
    fn source(&self, import: Option<&str>) -> String {
        if let Some(name) = import {
            return self.imports.get(name).cloned().unwrap_or_default();
        }
        let sources: Vec<_> = self.files.iter().map(|(_, source)| &**source).collect();
        sources.join("\n")
    }

    fn parse(&self, engine: &Engine, known: &Scope, import: Option<&str>) -> Result<AST> {
        let mut script = engine
            .compile_with_scope(known, self.source(import))
            .map_err(|error| self.error_at(import, error.1, &error.0.to_string()))?;
        if let Some(name) = import {
            script.set_source(name);
        }
        Ok(script)
    }

    fn error_at(&self, import: Option<&str>, position: Position, cause: &str) -> Error {
        let cause = message!("referee-error", cause = cause);
        let Some(mut line) = position.line() else {
            return Error::spec(import.unwrap_or(self.name()), cause);
        };
        let mut file = import.unwrap_or_default();
        if import.is_none() {
            for (index, (name, source)) in self.files.iter().enumerate() {
                let length = source.split('\n').count();
                file = name;
                if line <= length || index + 1 == self.files.len() {
                    break;
                }
                line -= length;
            }
        }
        Error::spec(format!("{file}:{line}"), cause)
    }
}

/// A value of the spec as a script sees it: an integer if it is one, else a string.
pub fn setting(text: &str) -> Dynamic {
    match text.parse::<i64>() {
        Ok(integer) => integer.into(),
        Err(_) => text.into(),
    }
}

fn confine(engine: &mut Engine) {
    engine
        .set_max_operations(MAX_OPERATIONS)
        .set_max_call_levels(32)
        .set_max_expr_depths(64, 64)
        .set_max_string_size(MAX_TEXT)
        .set_max_array_size(MAX_ITEMS)
        .set_max_map_size(MAX_ITEMS)
        .set_max_variables(1000)
        .disable_symbol("eval");
}

fn file_of(import: &str) -> String {
    format!("{}.rhai", import.trim_end_matches(".rhai"))
}

type Resolved = Result<Rc<Module>, Box<EvalAltResult>>;

/// Notes what a script imports, and runs none of it.
struct ImportLister(Rc<RefCell<Vec<String>>>);

impl ModuleResolver for ImportLister {
    fn resolve(&self, _: &Engine, _: Option<&str>, path: &str, _: Position) -> Resolved {
        self.0.borrow_mut().push(file_of(path));
        Ok(Rc::default())
    }
}

/// Runs each import once. A file that is being loaded is in neither map, so a circle ends in an error.
#[derive(Default)]
struct ModuleLoader {
    unloaded: RefCell<BTreeMap<String, AST>>,
    loaded: RefCell<BTreeMap<String, Rc<Module>>>,
}

impl ModuleResolver for ModuleLoader {
    fn resolve(&self, engine: &Engine, _: Option<&str>, path: &str, at: Position) -> Resolved {
        let file = file_of(path);
        if let Some(module) = self.loaded.borrow().get(&file) {
            return Ok(module.clone());
        }
        let Some(script) = self.unloaded.borrow_mut().remove(&file) else {
            let cause = format!("{file} imports itself, or its name is not written out");
            return Err(EvalAltResult::ErrorRuntime(cause.into(), at).into());
        };
        let module = Module::eval_ast_as_new(Scope::new(), &script, engine)
            .map_err(|error| EvalAltResult::ErrorInModule(file.clone(), error, at))?;
        let module = Rc::new(module);
        self.loaded.borrow_mut().insert(file, module.clone());
        Ok(module)
    }
}
