//! Most of a C++ compile is spent on the same standard headers, so gcc precompiles each set of them
//! that a class keeps using. They hold nothing of a student's, and last as long as the grader.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::opening::{Opening, Reach};
use super::project::Project;
use crate::lang::tool::{PRODUCTS, Tool, ToolOutput};
use crate::model::error::Result;
use crate::run::sandbox::{Folder, MIB, Sandbox, is_disabled};

/// To precompile a set costs about what this many compiles then save.
const USES_THAT_PAY: usize = 3;
/// Of 10 to 100 MB each.
const MAX_KEPT: usize = 12;
const MAX_COUNTED: usize = 1000;
/// A full disk would stop the marking.
const ROOM_LEFT: u64 = 2048 * MIB;
const FILE: &str = "headers.h";

/// The compiler's flags, and the headers.
type Key = (Vec<String>, BTreeSet<String>);

#[derive(Default)]
pub struct PrecompiledHeaders(Mutex<Sets>);

#[derive(Default)]
struct Sets {
    uses: HashMap<Key, usize>,
    kept: Vec<(Key, Folder)>,
}

impl PrecompiledHeaders {
    fn sets(&self) -> MutexGuard<'_, Sets> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The folder of the largest set that has no header but these.
    fn within(&self, key: &Key, compiler: &Tool, sandbox: &Sandbox) -> Option<PathBuf> {
        if self.count_use(key) == USES_THAT_PAY
            && let Some(folder) = precompile(key, compiler, sandbox)
        {
            self.sets().kept.push((key.clone(), folder));
        }
        let sets = self.sets();
        let kept = sets.kept.iter();
        let usable =
            kept.filter(|((flags, headers), _)| *flags == key.0 && headers.is_subset(&key.1));
        let (_, folder) = usable.max_by_key(|((_, headers), _)| headers.len())?;
        Some(folder.path().to_owned())
    }

    fn count_use(&self, key: &Key) -> usize {
        let mut sets = self.sets();
        if sets.kept.len() >= MAX_KEPT {
            return 0;
        }
        if sets.uses.len() >= MAX_COUNTED {
            sets.uses.clear();
        }
        let uses = sets.uses.entry(key.clone()).or_default();
        *uses += 1;
        *uses
    }
}

fn precompile((flags, headers): &Key, compiler: &Tool, sandbox: &Sandbox) -> Option<Folder> {
    let folder = sandbox.folder().ok()?;
    let disk = rustix::fs::statvfs(folder.path()).ok()?;
    if disk.f_bavail.saturating_mul(disk.f_frsize) < ROOM_LEFT {
        return None;
    }
    folder.write(FILE, including(headers).as_bytes()).ok()?;
    let args = [flags, &["-x", "c++-header", FILE].map(str::to_owned)[..]].concat();
    let said = compiler
        .run(sandbox, &folder, &args)
        .ok()?
        .into_result()
        .ok()?;
    // A warning about a header belongs in each compile.
    said.is_empty().then_some(folder)
}

fn including(headers: &BTreeSet<String>) -> String {
    let lines = headers.iter().map(|name| format!("#include <{name}>\n"));
    lines.collect()
}

impl Project<'_> {
    /// `flags` say how to compile, and `words` what: they end with the file.
    pub(super) fn run_compile(
        &self,
        folder: &Folder,
        flags: &[String],
        words: &[&str],
        reach: Reach,
    ) -> Result<ToolOutput> {
        let words: Vec<_> = words.iter().map(|&word| word.to_owned()).collect();
        let mut compiler = self.compiler.tool.timed_for(self.recipe);
        let (sandbox, mut first) = (self.tools.sandbox(), Vec::new());
        if let Some(file) = words.last()
            && let Some(shared_flags) = self.flags_to_precompile(flags, &words)
        {
            let quoted = flags.iter().filter_map(|flag| flag.strip_prefix("-iquote"));
            let opening = Opening::of(file, reach, &Vec::from_iter(quoted), &|path| {
                folder.read(path)
            });
            let key = (shared_flags, opening.headers);
            if !key.1.is_empty()
                && let Some(path) = self.compiler.precompiled.within(&key, &compiler, sandbox)
            {
                first.push(format!("-include{}", path.join(FILE).display()));
                compiler.readable.push(path);
            }
            // Whether or not they are precompiled yet, so that every student's code is read alike.
            if opening.is_reordered {
                let name = self.product("h");
                folder.write(&name, including(&key.1).as_bytes())?;
                first.push(format!("-include{name}"));
            }
        }
        if !first.is_empty() {
            let output = compiler.run(sandbox, folder, &[&first, flags, &words].concat())?;
            // The plain compile has the last word, so that this one changes no verdict and no message.
            let is_about_headers =
                |line: &str| line.starts_with('/') || line.contains("<command-line>");
            if output.succeeded() && !output.text.lines().any(is_about_headers) {
                return Ok(output);
            }
        }
        self.run(folder, &[flags, &words].concat())
    }

    /// `None` unless `<name>` is sure to mean the system's header, in C++ and to gcc.
    fn flags_to_precompile(&self, flags: &[String], words: &[String]) -> Option<Vec<String>> {
        let mut shared = flags.to_vec();
        shared.retain(|flag| {
            !(flag.starts_with("-iquote./")
                || flag.starts_with("-idirafter./")
                || *flag == format!("-I{PRODUCTS}/provided"))
        });
        let is_plain = |flag: &String| {
            let starts = [
                "-D", "-U", "-O", "-W", "-f", "-g", "-m", "-p", "-w", "-std=", "-ansi",
            ];
            starts.iter().any(|start| flag.starts_with(start)) && !flag.starts_with("-Wp,")
        };
        let mut provided = self.recipe.provided.iter();
        let can_share = words.iter().any(|word| word == "c++")
            && !self.compiler.is_clang
            && !is_disabled("precompiled-headers")
            && shared.iter().all(is_plain)
            && !provided.any(|(name, _)| Path::new("/usr/include").join(name).is_file());
        can_share.then_some(shared)
    }
}
