//! Makes a division by zero crash on AArch64 as it does on x86-64, where the processor sees to it.
//!
//! The compiler can check each division, but gcc 12 has one trap for all its checks, and this one must
//! not pass for an index out of bounds. So there both checks call a function, which is given here.

use std::io;

use crate::lang::Checking;
use crate::run::sandbox::{Folder, Sandbox};

pub const NEEDS_CHECK: bool = cfg!(target_arch = "aarch64");
pub const CHECK: &str = "-fsanitize=integer-divide-by-zero";

/// The two functions, in assembly.
#[derive(Debug)]
pub struct Handlers(pub Folder);

impl Handlers {
    /// `None` where the processor needs none.
    pub fn write(sandbox: &Sandbox) -> io::Result<Option<Self>> {
        if !NEEDS_CHECK {
            return Ok(None);
        }
        let folder = sandbox.folder()?;
        let raise = format!("mov w0, #{}\nb raise", libc::SIGFPE);
        folder.write("division.s", handler("divrem_overflow", &raise).as_bytes())?;
        folder.write("index.s", handler("out_of_bounds", "brk #1000").as_bytes())?;
        Ok(Some(Self(folder)))
    }

    pub fn to_link(&self, checking: Option<Checking>) -> Vec<String> {
        let path = |name| self.0.path().join(name).to_string_lossy().into_owned();
        if checking == Some(Checking::Crashes) {
            // The sanitizer's own handler says which index it was.
            vec![path("division.s")]
        } else {
            vec![path("division.s"), path("index.s")]
        }
    }
}

fn handler(check: &str, body: &str) -> String {
    let mut text = ".section .note.GNU-stack,\"\",%progbits\n.text\n.balign 4\n".to_owned();
    for ending in ["", "_abort"] {
        let name = format!("__ubsan_handle_{check}{ending}");
        text += &format!(".globl {name}\n.hidden {name}\n{name}:\n");
    }
    format!("{text}{body}\n")
}
