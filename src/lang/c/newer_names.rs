//! Lets a program define a function that only newer C libraries declare, as the older ones did.

use std::io;

use super::CGrammar;
use crate::lang::syntax::{Grammar, Token};
use crate::lang::tool::PRODUCTS;
use crate::model::source::Sources;
use crate::run::sandbox::Folder;

/// What glibc declares by default from 2.38, by header.
#[rustfmt::skip]
const NAMES: &[(&str, &[&str])] = &[
    ("string.h", &["strlcpy", "strlcat", "strchrnul", "strcasestr", "memmem", "mempcpy"]),
    ("wchar.h", &["wcslcpy", "wcslcat"]),
    ("stdio.h", &["asprintf", "vasprintf"]),
];
const FOLDER: &str = "older";

/// Writes headers that hide the names which the sources define.
pub fn hide(folder: &Folder, sources: &Sources) -> io::Result<()> {
    for (header, names) in NAMES {
        let mut own = names.to_vec();
        own.retain(|name| {
            sources
                .files
                .iter()
                .any(|(path, content)| defines(path, content, name))
        });
        if own.is_empty() {
            continue;
        }
        let mut wrapper = String::new();
        wrapper.extend(
            own.iter()
                .map(|name| format!("#define {name} __library_{name}\n")),
        );
        wrapper += &format!("#include_next <{header}>\n");
        wrapper.extend(own.iter().map(|name| format!("#undef {name}\n")));
        folder.write(&format!("{PRODUCTS}/{FOLDER}/{header}"), wrapper.as_bytes())?;
    }
    Ok(())
}

/// Where those headers are, if there is any.
pub fn folder_in(folder: &Folder) -> Option<String> {
    let name = format!("{PRODUCTS}/{FOLDER}");
    folder.path().join(&name).is_dir().then_some(name)
}

/// In C alone: C++ has overloads, and its library takes these names for granted.
fn defines(path: &str, content: &[u8], name: &str) -> bool {
    if !super::C.is_unit(path) || !crate::lang::crash::holds(content, name) {
        return false;
    }
    let tokens = CGrammar.tokens(&String::from_utf8_lossy(content));
    let has_body = |rest: &[Token]| {
        let end = rest.iter().find(|token| matches!(&*token.text, "{" | ";"));
        rest.get(1).is_some_and(|next| next.text == "(") && end.is_some_and(|end| end.text == "{")
    };
    let mut depth = 0usize;
    tokens.iter().enumerate().any(|(at, token)| {
        match &*token.text {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && token.text == name && has_body(&tokens[at..])
    })
}

#[cfg(test)]
mod tests {
    use super::defines;

    #[test]
    fn only_a_definition_hides_the_librarys() {
        let defines = |source: &str| defines("m.c", source.as_bytes(), "strlcpy");
        assert!(defines("int strlcpy(char *d) { return 0; }"));
        assert!(!defines("int strlcpy(char *d); int f(void) { return 0; }"));
        assert!(!defines("void f(void) { if (strlcpy(a, b, 1)) { g(); } }"));
    }
}
