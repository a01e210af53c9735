//! Tells which name a file should bear, when it has none that the spec asks for.

use crate::lang::files::is_mistaken_for;
use crate::model::source::{extension_of, is_pattern, name_of};
use crate::text::dialogue::fold;

/// The name to give a file that was plainly meant as `source`. `ex1.c`, `Exo 1.c`, `exo1.c.txt` and
/// `exo1/Source.c` are all meant as `exo1.c`; `exo2.c` is not.
pub fn meant_name(path: &str, source: &str) -> Option<String> {
    let (found, wanted) = (stem(name_of(path)), stem(name_of(source)));
    if is_pattern(source) {
        // Only the extension is asked for, and only that can be wrong.
        let (own, extension) = (name_of(path).split('.').next()?, extension_of(source));
        let is_free = name_of(source) == format!("*.{extension}") && !is_pattern(&extension);
        let name = source.replace("**/", "").replace('*', own);
        let is_wrong = is_of_type(path, source) && extension_of(path) != extension;
        return (is_free && is_wrong && !is_pattern(&name)).then_some(name);
    }
    let resembles = match number(&wanted) {
        Some(wanted) => number(&found) == Some(wanted),
        None => strsim::jaro_winkler(&found, &wanted) > 0.85,
    };
    // A project of its own, as Visual Studio makes, bears the name in its folder.
    let is_in_its_folder = path
        .rsplit('/')
        .nth(1)
        .is_some_and(|folder| fold(folder) == wanted);
    let is_alike = resembles || found.contains(&wanted) || is_in_its_folder;
    (found == wanted || (is_alike && is_of_type(path, source))).then(|| source.to_owned())
}

/// `source`, if the file is of its type.
pub fn possible_name(path: &str, source: &str) -> Option<String> {
    (!is_pattern(source) && is_of_type(path, source)).then(|| source.to_owned())
}

/// Any of its extensions counts: Windows hides the last one.
fn is_of_type(path: &str, source: &str) -> bool {
    let mut extensions = name_of(path).split('.').skip(1);
    extensions.any(|found| is_mistaken_for(&found.to_lowercase(), &extension_of(source)))
}

fn stem(name: &str) -> String {
    fold(name.split('.').next().unwrap_or(name))
}

fn number(stem: &str) -> Option<u32> {
    let mut runs = stem.split(|c: char| !c.is_ascii_digit());
    runs.find_map(|digits| digits.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::meant_name;

    #[test]
    fn a_name_is_proposed_only_for_a_file_that_resembles_it() {
        for path in [
            "ex1.c",
            "tp/Exo 1.c",
            "exercice01.c",
            "exo1.c.txt",
            "exo1.cpp",
            "Exo1/Source.c",
        ] {
            assert_eq!(
                meant_name(path, "exo1.c").as_deref(),
                Some("exo1.c"),
                "{path}"
            );
        }
        for path in [
            "exo2.c",
            "main.c",
            "notes1.txt",
            "exo1/notes.txt",
            "exo2/Source.c",
        ] {
            assert_eq!(meant_name(path, "exo1.c"), None, "{path}");
        }
    }

    #[test]
    fn under_a_pattern_the_file_keeps_its_stem() {
        assert_eq!(
            meant_name("tp/Source.cpp", "*.c").as_deref(),
            Some("Source.c")
        );
        assert_eq!(
            meant_name("jeu.c.txt", "src/*.c").as_deref(),
            Some("src/jeu.c")
        );
        assert_eq!(meant_name("jeu.c", "*.c"), None);
        assert_eq!(meant_name("jeu.cpp", "tp?.c"), None);
    }
}
