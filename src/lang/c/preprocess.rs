//! Expands a project's macros, so that rules see what the compiler sees.

use super::CGrammar;
use super::expansion::Expansion;
use super::project::Project;
use crate::lang::syntax::{Grammar, TokenKind};
use crate::lang::tool::{PRODUCTS, argument};
use crate::model::outcome::{Fact, Status};
use crate::model::source::{Refusal, Step};

/// Of all that the preprocessor writes for a program, the system's headers included.
const MAX_OUTPUT: u64 = 16 << 20;
/// Functions that the system's headers define as macros. Expanded, they would lose their names, and
/// some would bring a loop that the student did not write.
#[rustfmt::skip]
const KEPT_AS_WRITTEN: &[(&str, &[&str])] = &[
    ("assert.h", &["assert"]),
    ("ctype.h", &[
        "isalnum", "isalpha", "isblank", "iscntrl", "isdigit", "isgraph", "islower", "isprint", "ispunct",
        "isspace", "isupper", "isxdigit", "isascii", "tolower", "toupper",
    ]),
    ("sys/wait.h", &[
        "WIFEXITED", "WEXITSTATUS", "WIFSIGNALED", "WTERMSIG", "WIFSTOPPED", "WSTOPSIG", "WIFCONTINUED", "WCOREDUMP",
    ]),
    ("sys/stat.h", &["S_ISREG", "S_ISDIR", "S_ISLNK", "S_ISFIFO", "S_ISCHR", "S_ISBLK", "S_ISSOCK"]),
    ("sys/select.h", &["FD_ZERO", "FD_SET", "FD_CLR", "FD_ISSET"]),
    ("sys/time.h", &["timeradd", "timersub", "timerclear", "timerisset"]),
    ("sys/sysmacros.h", &["major", "minor", "makedev"]),
    ("sys/param.h", &["MIN", "MAX"]),
    ("setjmp.h", &["setjmp", "sigsetjmp"]),
    ("pthread.h", &["pthread_cleanup_push", "pthread_cleanup_pop"]),
    ("netinet/in.h", &["htons", "htonl", "ntohs", "ntohl"]),
];

impl Project<'_> {
    pub(super) fn preprocess(&self) -> Step<Expansion> {
        let unreadable = |fact: Fact| Ok(Err(Refusal::new(Status::Review, fact)));
        if let Some((name, _)) = self.code.iter().find(|(_, text)| disguises_its_lines(text)) {
            return unreadable(Fact::SourceDisguised { name: name.clone() });
        }
        for (header, names) in KEPT_AS_WRITTEN {
            let mut wrapper = format!("#include_next <{header}>\n");
            for name in *names {
                wrapper +=
                    &format!("#ifdef {name}\n#undef {name}\n#define {name} {name}\n#endif\n");
            }
            self.folder
                .write(&format!("{PRODUCTS}/rules/{header}"), wrapper.as_bytes())?;
        }
        let mut text = String::new();
        for unit in self.units.iter().filter(|unit| !self.recipe.provides(unit)) {
            let (output, wrappers) = (self.product("i"), format!("-isystem{PRODUCTS}/rules"));
            let mut args = self.compile_flags(None);
            args.extend(
                [
                    "-w",
                    "-E",
                    "-dD",
                    &wrappers,
                    "-o",
                    &output,
                    "-x",
                    self.dialect.compiler_language,
                    &argument(unit),
                ]
                .map(str::to_owned),
            );
            if !self.run(&self.folder, &args)?.succeeded() {
                self.tools.try_machine()?;
                return unreadable(Fact::SourceTooLarge);
            }
            if text.len() as u64 + self.folder.path().join(&output).metadata()?.len() > MAX_OUTPUT {
                return unreadable(Fact::SourceTooLarge);
            }
            text += &String::from_utf8_lossy(&self.folder.read(&output).unwrap_or_default());
        }
        Ok(Ok(Expansion::parse(&text, |file| {
            self.recipe.provides(file)
        })))
    }
}

/// Whether a source tells the preprocessor that some of its lines are another file's, or the system's.
fn disguises_its_lines(source: &str) -> bool {
    let plain = source.replace("\\\r\n", "").replace("\\\n", "");
    let tokens = CGrammar.tokens(&plain.replace("%:", "#").replace("??=", "#"));
    tokens.windows(2).any(|pair| {
        let is_marker =
            pair[0].text == "#" && (pair[1].text == "line" || pair[1].kind == TokenKind::Number);
        let is_first_on_line = pair[0].in_directive && pair[0].line == pair[1].line;
        (is_marker && is_first_on_line) || pair[1].text.contains("system_header")
    })
}
