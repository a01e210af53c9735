//! Reads the statement that students are given.

use super::reader::SpecReader;
use crate::model::error::Result;
use crate::model::launch::Files;
use crate::model::messages::Text;
use crate::model::source::name_of;

#[derive(Debug)]
pub struct ProblemStatement {
    /// Markdown.
    pub text: Text,
    /// Under the names that they have in a student's folder.
    pub files: Files,
}

/// `paths` names one file, or one a language.
pub fn lower(reader: &SpecReader, paths: &Text) -> Result<ProblemStatement> {
    let read = |path: &str| reader.text("statement", path);
    let file = |name: &str, text: &str| (name.to_owned(), text.as_bytes().into());
    Ok(match paths {
        Text::Both { fr, en } if fr != en => {
            let mut names = [fr, en].map(|path| name_of(path).to_owned());
            // As with `fr/index.md` and `en/index.md`.
            if names[0] == names[1] {
                names = ["fr", "en"].map(|code| format!("{code}.{}", name_of(fr)));
            }
            let (fr, en) = (read(fr)?, read(en)?);
            ProblemStatement {
                files: vec![file(&names[0], &fr), file(&names[1], &en)],
                text: Text::Both { fr, en },
            }
        }
        Text::Single(path) | Text::Both { fr: path, .. } => {
            let text = read(path)?;
            ProblemStatement {
                files: vec![file(name_of(path), &text)],
                text: Text::Single(text),
            }
        }
    })
}
