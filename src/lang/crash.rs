//! Reads a crash from its signal, or from what the program's runtime said of it. Which runtime to
//! believe is settled by the build, so that no program crashes merely by printing another's words.

use super::{command, profiles};
use crate::model::launch::{CrashProof, CrashSign, Program};
use crate::model::outcome::{Fact, Finding};
use crate::model::source::{extension_of, name_of};
use crate::run::{Record, RunState};
use crate::text::dialogue::as_seen;

const MAX_FILE_NAME: usize = 200;

/// What runs beneath a program's own code, and speaks when that crashes.
pub struct Runtime {
    /// Of the sources that run on it.
    pub extensions: &'static [&'static str],
    /// How the names of the commands that start it begin.
    pub interpreters: &'static [&'static str],
    /// An executable that is linked with it holds one of these.
    pub symbols: &'static [&'static str],
    pub crash_signs: &'static [CrashSign],
    /// Variables that make it behave the same everywhere.
    pub env: &'static [(&'static str, &'static str)],
    /// Takes out of a program's output what the runtime changes from run to run.
    pub steady: Option<fn(String) -> String>,
    /// Makes the crash of a program that a spec's command starts on it show in how it ends.
    pub watch: Option<fn(Program) -> Program>,
    /// Reads the last words of a run, if they are its own.
    pub read: for<'a> fn(&Record, &'a str) -> Option<CrashReport<'a>>,
}

/// What a runtime says: the cause, and the places on the stack, the innermost first.
pub struct CrashReport<'a> {
    pub fact: Fact,
    pub places: Vec<(&'a str, &'a str)>,
}

impl From<Fact> for CrashReport<'_> {
    fn from(fact: Fact) -> Self {
        let places = Vec::new();
        Self { fact, places }
    }
}

impl Runtime {
    /// Tells a program that it runs on this.
    pub fn carry(&self, mut program: Program) -> Program {
        program.crash_signs.extend(self.crash_signs);
        self.prepare(&mut program);
        program
    }

    fn prepare(&self, program: &mut Program) {
        program.env.extend(
            self.env
                .iter()
                .map(|&(name, value)| (name.to_owned(), value.to_owned())),
        );
        program.env.sort();
        program.env.dedup();
        program.filters.extend(self.steady);
    }

    pub fn is_started_by(&self, command: &str) -> bool {
        let mut names = self.interpreters.iter();
        names.any(|name| name_of(command).starts_with(name))
    }

    /// Whether an executable is linked with it, or a script's first line names it.
    fn is_beneath(&self, content: &[u8]) -> bool {
        match content.strip_prefix(b"#!") {
            Some(script) => {
                let line = script.split(|byte| *byte == b'\n').next();
                let line = String::from_utf8_lossy(line.unwrap_or_default());
                line.split_whitespace().any(|word| self.is_started_by(word))
            }
            None => self.symbols.iter().any(|symbol| holds(content, symbol)),
        }
    }
}

fn runtimes() -> impl DoubleEndedIterator<Item = &'static Runtime> {
    let mut all: Vec<_> = profiles().filter_map(|profile| profile.runtime).collect();
    all.dedup_by(|one, other| std::ptr::eq(*one, *other));
    all.into_iter().chain(command::RUNTIMES)
}

pub fn runtime_of(source: &str) -> Option<&'static Runtime> {
    runtimes().find(|runtime| runtime.extensions.contains(&&*extension_of(source)))
}

pub fn holds(content: &[u8], text: &str) -> bool {
    content
        .windows(text.len())
        .any(|bytes| bytes == text.as_bytes())
}

/// For a program that we did not build. It may start any runtime, and crashes only by the signs of
/// those that its `source`, its command or its `executable` shows.
pub fn on_unknown_runtime(mut program: Program, source: &str, executable: &[u8]) -> Program {
    for runtime in runtimes() {
        let is_command =
            executable.is_empty() && runtime.is_started_by(&program.path.to_string_lossy());
        if is_command || runtime.is_beneath(executable) {
            program.crash_signs.extend(runtime.crash_signs);
            if is_command && let Some(watch) = runtime.watch {
                program = watch(program);
            }
        } else if runtime.extensions.contains(&&*extension_of(source)) {
            // Behind a script, the way that it ends is not seen.
            let proof = CrashProof::Words;
            let signs = runtime.crash_signs.iter();
            (program.crash_signs).extend(signs.map(|&sign| CrashSign { proof, ..sign }));
        }
        runtime.prepare(&mut program);
    }
    program.address_sanitizer = has_address_sanitizer(executable);
    program
}

/// A program that was built with it, in whichever language, names its entry point.
/// Or the thread sanitizer, which needs as much room.
pub fn has_address_sanitizer(executable: &[u8]) -> bool {
    holds(executable, "__asan_init") || holds(executable, "__tsan_init")
}

/// Whether the build gave a run this sign, and the run shows it.
pub fn shows(record: &Record, words: &str, sign: CrashSign) -> bool {
    let mut signs = record.program.crash_signs.iter();
    signs.any(|own| (own.status, own.words) == (sign.status, sign.words))
        && words.contains(sign.words)
}

/// Whether a run that crashed did so by this sign, whatever it printed.
pub fn ended_by(record: &Record, sign: CrashSign) -> bool {
    record.program.crash_signs.contains(&sign) && record.state == RunState::Exited(sign.status)
}

/// `own_file` gives the name of the student's file that a runtime means, if it is one of theirs.
pub fn explain(record: &Record, own_file: impl Fn(&str) -> Option<String>) -> Finding {
    let words = as_seen(record.last_words());
    let CrashReport { fact, places } = account(record, &words);
    for (file, line) in places {
        let file =
            own_file(file.trim_start_matches("./")).filter(|file| file.len() < MAX_FILE_NAME);
        if let (Some(file), Ok(line)) = (file, line.parse()) {
            return fact.at(&file, Some(line));
        }
    }
    fact.into()
}

/// For [`explain`]: a runtime may name a file by less than its path.
pub fn among(code: &[(String, String)]) -> impl Fn(&str) -> Option<String> {
    move |file| {
        let file = file
            .rsplit("../")
            .next()
            .unwrap_or(file)
            .trim_start_matches("./");
        let mut names = code.iter().map(|(name, _)| name);
        let is_meant = |name: &&String| *name == file || name.ends_with(&format!("/{file}"));
        names.find(is_meant).cloned()
    }
}

fn account<'a>(record: &Record, words: &'a str) -> CrashReport<'a> {
    // The first runtime lies beneath all others, and so has the last word.
    let told = runtimes()
        .rev()
        .find_map(|runtime| (runtime.read)(record, words));
    told.unwrap_or_else(|| {
        CrashReport::from(match record.state {
            RunState::Killed(libc::SIGSEGV | libc::SIGBUS) => Fact::CrashSegfault,
            RunState::Killed(libc::SIGFPE) => Fact::CrashDivision,
            RunState::Killed(signal) => Fact::CrashSignal { signal },
            _ => said(words.trim_end().lines().last()),
        })
    })
}

pub fn said(cause: Option<&str>) -> Fact {
    let cause = cause.unwrap_or_default().trim().to_owned();
    Fact::CrashPanic { cause }
}

/// `file:line`, with anything after a further colon.
pub fn place(text: &str) -> Option<(&str, &str)> {
    let mut parts = text.split(':');
    parts.next().zip(parts.next())
}
