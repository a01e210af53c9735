//! What the page's script is told, so that it knows no assignment, no language and no wording by itself.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::upload::{MOST_PARTS, WorkFile};
use super::{BODY_LIMIT, Served};
use crate::grade::submission::{ARCHIVE_EXTENSIONS, MAX_FILE, junk};
use crate::lang::{Profile, profiles};
use crate::model::messages::{Lang, say};

/// Read for its names alone.
const WORDS: &str = include_str!("../../model/messages/en/workspace.ftl");
/// Parts of a form that are not files, with room to spare.
const OTHER_PARTS: usize = 10;

/// As `Config` in `assets/config.js`.
pub fn config(served: &Served, token: &str, lang: Lang) -> Value {
    let exercises = served.assignment.exercises.iter();
    let starter = served
        .starter
        .iter()
        .map(|(path, content)| WorkFile::new(path, content));
    json!({
        "id": served.assignment.id,
        "address": served.address,
        "token": token,
        "lang": lang.code(),
        "words": words(lang),
        "limits": {"uploadBytes": BODY_LIMIT, "fileBytes": MAX_FILE, "files": MOST_PARTS - OTHER_PARTS},
        "starter": starter.collect::<Vec<_>>(),
        "wanted": exercises.flat_map(|exercise| &exercise.sources).collect::<Vec<_>>(),
        "kinds": {
            "folders": junk::folders().collect::<Vec<_>>(),
            "names": junk::names().collect::<Vec<_>>(),
            "extensions": junk::extensions().collect::<Vec<_>>(),
            "archives": ARCHIVE_EXTENSIONS,
        },
        "syntaxes": profiles().filter_map(syntax).collect::<Vec<_>>(),
    })
}

/// A blank that is not filled reads `{$name}`, and the script fills it.
fn words(lang: Lang) -> BTreeMap<&'static str, String> {
    let codes = WORDS
        .lines()
        .filter_map(|line| Some(line.split_once(" = ")?.0));
    codes.map(|code| (code, say!(lang, code))).collect()
}

fn syntax(profile: &Profile) -> Option<Value> {
    let lexicon = profile.grammar?.lexicon();
    let headers = profile.layout.headers.map(|headers| headers.extensions);
    Some(json!({
        "extensions": ([profile.layout.extensions, headers.unwrap_or_default()].concat()),
        "keywords": ([lexicon.keywords, lexicon.choices].concat()),
        "lineComment": lexicon.line_comment,
        "blockComment": lexicon.block_comment.map_or(Vec::new(), |block| vec![block.start, block.end]),
        "hasDirectives": lexicon.directive.is_some(),
        "blockOpener": if lexicon.indents_blocks { ":" } else { "{" },
    }))
}

#[cfg(test)]
mod tests {
    use regex::Regex;

    use super::*;

    #[test]
    fn the_script_has_every_word_that_it_says() {
        let (said, words) = (Regex::new(r#"\bsay\("([\w-]+)""#).unwrap(), words(Lang::Fr));
        for script in crate::web::assets::PUBLIC.files() {
            for found in said.captures_iter(script.contents_utf8().unwrap()) {
                assert!(
                    words.contains_key(&*format!("work-{}", &found[1])),
                    "{}",
                    &found[1]
                );
            }
        }
        assert_eq!(words["work-rename-to"], "Renommer en {$name}");
    }
}
