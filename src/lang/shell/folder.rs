//! Which of the student's files a script finds around it. It works in the folder that holds it, where `ls` or
//! `*.txt` must not meet their drafts, their notes or the files that they tried it on.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::grammar::computes_a_command;
use crate::lang::Recipe;
use crate::model::launch::Files;

/// As in `$language.txt`.
static COMPUTED_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\$[\w{}]+"?\.(\w+)"#).expect("the pattern is a tested constant")
});

/// The code, and what it or the teacher's files may name.
pub fn needed_files(recipe: &Recipe, files: &Files, code: &[(String, String)]) -> Files {
    if recipe.has_drivers || code.iter().any(|(_, text)| computes_a_command(text)) {
        return files.clone();
    }
    let (mut needed, mut others): (Files, Files) = files
        .iter()
        .cloned()
        .partition(|(path, _)| code.iter().any(|(name, _)| name == path));
    let mut names = NamedFiles::default();
    names.read(&recipe.provided);
    names.read(&needed);
    loop {
        let named: Files = others
            .extract_if(.., |(path, _)| names.lead_to(path))
            .collect();
        if named.is_empty() {
            return needed;
        }
        names.read(&named);
        needed.extend(named);
    }
}

#[derive(Default)]
struct NamedFiles {
    words: HashSet<String>,
    extensions: HashSet<String>,
}

impl NamedFiles {
    fn read(&mut self, files: &Files) {
        for (_, content) in files {
            let text = String::from_utf8_lossy(content).to_lowercase();
            for line in text
                .lines()
                .filter(|line| !line.trim_start().starts_with('#'))
            {
                self.words.extend(words(line).map(str::to_owned));
                let computed = COMPUTED_NAME.captures_iter(line);
                self.extensions
                    .extend(computed.map(|found| found[1].to_owned()));
            }
        }
    }

    /// To a file itself, or to a folder that holds it.
    fn lead_to(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        let is_named = |name: &str| words(name).all(|word| self.words.contains(word));
        path.split('/').any(is_named)
            || path
                .rsplit_once('.')
                .is_some_and(|(_, extension)| self.extensions.contains(extension))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"._".contains(c))
        .filter(|word| !word.is_empty())
}
