//! Calls the linker itself. The compiler and its `collect2` take a third of a link only to work out the
//! linker's arguments, which are the same for a whole class.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::lang::tool::Tool;
use crate::model::error::Result;
use crate::run::sandbox::{Folder, Sandbox};

/// A short link spends much of its time faulting its heap in, a small page at a time.
const LARGE_PAGES: &str = "glibc.malloc.top_pad=16777216:glibc.malloc.hugetlb=1";

/// The linker's arguments, by the compiler's. `None` where the compiler has more to do than link.
type Plans = HashMap<Vec<String>, Option<Vec<String>>>;

#[derive(Debug)]
pub struct Gold {
    tool: Tool,
    plans: Mutex<Plans>,
}

impl Gold {
    pub fn beside(compiler: &Tool) -> Option<Self> {
        let path = compiler.path.with_file_name("ld.gold");
        path.is_file().then(|| Self {
            tool: Tool {
                path,
                env: vec![("GLIBC_TUNABLES".to_owned(), LARGE_PAGES.to_owned())],
                ..compiler.clone()
            },
            plans: Mutex::default(),
        })
    }

    /// Does what `compiler` would with these arguments, and tells whether that succeeded.
    pub fn link(
        &self,
        compiler: &Tool,
        sandbox: &Sandbox,
        folder: &Folder,
        args: &[String],
    ) -> Result<bool> {
        let known = self.plans().get(args).cloned();
        let plan = match known {
            Some(plan) => plan,
            None => {
                let rehearsal = [args, &["-###".to_owned()]].concat();
                let plan = plan_in(&compiler.run(sandbox, folder, &rehearsal)?.text);
                self.plans().insert(args.to_vec(), plan.clone());
                plan
            }
        };
        let output = match plan {
            Some(plan) => self.tool.run(sandbox, folder, &plan)?,
            None => compiler.run(sandbox, folder, args)?,
        };
        Ok(output.succeeded())
    }

    fn plans(&self) -> MutexGuard<'_, Plans> {
        self.plans.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Under `-###`, gcc and clang print each command that they would run on an indented line.
fn plan_in(rehearsal: &str) -> Option<Vec<String>> {
    let commands: Vec<_> = rehearsal
        .lines()
        .filter(|line| line.starts_with(' '))
        .collect();
    let [command] = commands[..] else {
        return None;
    };
    let words = shlex::split(command)?;
    let (program, args) = words.split_first()?;
    let name = Path::new(program).file_name()?.to_str()?;
    let for_linker = args.iter().filter(|arg| !arg.starts_with("-fuse-ld="));
    (name == "collect2" || name.ends_with("gold")).then(|| for_linker.cloned().collect())
}

#[cfg(test)]
mod tests {
    use super::plan_in;

    #[test]
    fn only_a_lone_link_becomes_a_plan() {
        let gcc = "Target: x86_64\n /usr/lib/gcc/collect2 \"-fuse-ld=gold\" -o a.exe \"my a.o\"\nCOLLECT=1";
        let clang = "clang version 14\n \"/usr/bin/ld.gold\" \"-o\" \"a.exe\" \"my a.o\"";
        for rehearsal in [gcc, clang] {
            assert_eq!(plan_in(rehearsal).unwrap(), ["-o", "a.exe", "my a.o"]);
        }
        assert_eq!(plan_in(&format!(" as -o b.o b.s\n{gcc}")), None);
        assert_eq!(plan_in(" /usr/bin/ld.lld -o a.exe a.o"), None);
        assert_eq!(plan_in("gcc: error: unrecognized option"), None);
    }
}
