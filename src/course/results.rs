//! Writes `results.json`, a student a line.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use super::out_folder::{OutFolder, seal};
use super::report::similar::write_similar;
use crate::model::error::Blame;
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::{Heading, Student};
use crate::model::outcome::similarity::SimilarPair;

pub const RESULTS: &str = "results.json";

/// Who is at fault, if any result is `error`, with the first account of it.
pub type Fault = Option<(Blame, String)>;

pub struct ResultsFile {
    file: BufWriter<File>,
    lang: Lang,
    separator: &'static str,
    fault: Fault,
}

impl ResultsFile {
    pub fn new(out: &OutFolder, heading: &Heading, lang: Lang) -> io::Result<Self> {
        let (mut file, mut opening) = (out.draft_file(RESULTS)?, serde_json::to_string(heading)?);
        opening.pop();
        write!(
            file,
            "{opening},\"lang\":\"{}\",\"students\":[",
            lang.code()
        )?;
        Ok(Self {
            file,
            lang,
            separator: "\n",
            fault: None,
        })
    }

    pub fn add(&mut self, student: &mut Student) -> io::Result<()> {
        student.result.word(self.lang);
        let is_news = |blame: &Blame| {
            self.fault
                .as_ref()
                .is_none_or(|(known, _)| *blame == Blame::Grader && known != blame)
        };
        if let Some(blame) = student.result.blame().filter(is_news) {
            let account = student
                .result
                .fault()
                .map(|finding| finding.message.clone());
            self.fault = Some((
                blame,
                account.unwrap_or_else(|| say!(self.lang, "mark-error")),
            ));
        }
        self.file
            .write_all(std::mem::replace(&mut self.separator, ",\n").as_bytes())?;
        Ok(serde_json::to_writer(&mut self.file, student)?)
    }

    pub fn finish(mut self, similar: &[SimilarPair]) -> io::Result<Fault> {
        self.file.write_all(b"\n],\"similar\":")?;
        write_similar(&mut self.file, similar)?;
        self.file.write_all(b"}\n")?;
        seal(self.file).map(|()| self.fault)
    }
}
