//! What to start, and under which conditions: the terms that specs, builds and runs have in common.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::model::messages::{Message, message};
use crate::model::tree::Tree;

pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// The most draws of `rand()` that can be pinned, as in `run/preload/page.h`.
pub const MAX_PINNED: usize = 500;
/// A terminal holds this many bytes of a line, and drops the rest.
const MAX_LINE: usize = 4095;

/// In a program's own arguments, the limit on its memory, in bytes. No real argument has a null byte.
pub const MEMORY_LIMIT: &str = "\0memory";

/// Files by relative name.
pub type Files = Vec<(String, Arc<[u8]>)>;

/// Refuses a line that a terminal would cut, or would take in part for a command.
pub fn check_line(line: &str) -> Result<(), Message> {
    match line {
        _ if line.len() > MAX_LINE => Err(message!(
            "typed-too-long",
            length = line.len(),
            most = MAX_LINE
        )),
        _ if line.contains(|c: char| c.is_ascii_control() && c != '\t') => {
            Err(message!("typed-control-character"))
        }
        _ => Ok(()),
    }
}

/// Something that can be started.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub path: PathBuf,
    /// Starting with the program's own name.
    pub args: Vec<String>,
    pub readable: Vec<PathBuf>,
    /// Copied into the folder of each run, as executables.
    pub files: Files,
    /// Likewise, but the same for a whole class. A program that has these reads nothing else of its
    /// folder until it says that it is ready, as `run/preload/fork_server.c` describes.
    pub harness: Files,
    pub address_sanitizer: bool,
    pub crash_signs: Vec<CrashSign>,
    /// The variables that its runtime needs.
    pub env: Vec<(String, String)>,
    /// Each evens out its output, as by taking out what its runtime changes from run to run.
    pub filters: Vec<fn(String) -> String>,
    /// New blocks of the heap hold a pattern, and not what chance left there.
    pub fills_heap: bool,
    /// Each run tells which blocks it never freed.
    pub watches_heap: bool,
    /// Its runtime reserves far more address space than it uses.
    pub reserves_memory: bool,
    pub overhead: Overhead,
    pub variant: Variant,
}

/// What a runtime takes for itself, and so gets on top of the limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overhead {
    pub cpu: Duration,
    pub memory: u64,
}

/// What goes in the blanks of a change.
pub type Filling = [u8; 8];

/// Which of its changes runs, in a program that holds several. By default, none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub slot: u32,
    pub filling: Filling,
}

impl Variant {
    /// All those that its input names, one after the other.
    pub const SWEEP: Self = Self {
        slot: u32::MAX,
        filling: [0; 8],
    };

    /// As `struct variant` in `run/preload/page.h`.
    pub fn bytes(&self) -> impl Iterator<Item = u8> + use<> {
        self.slot.to_ne_bytes().into_iter().chain(self.filling)
    }
}

/// How a program's runtime says that it crashed, when it ends with a status and not on a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CrashSign {
    pub status: i32,
    pub words: &'static str,
    pub proof: CrashProof,
}

/// What tells that crash from a program's own exit with the same status. Where the preloaded library
/// cannot see how a program ends, only the words are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrashProof {
    Words,
    /// The runtime's `main` returned, and nothing called `exit`.
    Return,
    /// As `Return`, after the first thread unwound its stack.
    UnwoundReturn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    pub cpu: Duration,
    pub memory: u64,
    pub output: usize,
}

/// The conditions of one run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Setup {
    pub seed: u64,
    /// What the first calls of C's `rand()` return.
    pub rand: Vec<u32>,
    pub args: Vec<String>,
    pub files: Files,
    /// Whole folders, beside `files`.
    pub tree: Tree,
    /// More variables, which come after the program's own.
    pub env: Vec<(String, String)>,
    /// The turns that end with Ctrl-C, and so need not end in a wait for input. The first is 0.
    pub interrupts: Vec<usize>,
    /// The turn after which nothing is typed, if that is known. An alarm can then end a wait for input.
    pub last_turn: Option<usize>,
    pub limits: Limits,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            cpu: Duration::from_secs(1),
            memory: 256 << 20,
            output: 1 << 20,
        }
    }
}
