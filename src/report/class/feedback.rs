//! `feedback.zip`: a page a student, under the names that Moodle's feedback upload reads.

use std::collections::HashSet;
use std::io::{self, Seek, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::messages::Lang;
use crate::outcome::class::Student;
use crate::report::html;

pub struct Feedback<W: Write + Seek> {
    zip: ZipWriter<W>,
    names: HashSet<String>,
}

impl<W: Write + Seek> Feedback<W> {
    pub fn new(out: W) -> Self {
        Self {
            zip: ZipWriter::new(out),
            names: HashSet::new(),
        }
    }

    /// `recipients` are the numbers and names of the worksheet's rows that get this student's mark.
    pub fn add(
        &mut self,
        student: &Student,
        slug: &str,
        recipients: &[(&str, &str)],
        lang: Lang,
    ) -> io::Result<()> {
        let (who, page) = (&student.identity, html::for_student(student, lang));
        // Moodle passes over what starts with a dot, and `results.json` may have been edited.
        let is_plain = |prefix: &&String| {
            !prefix.starts_with(['.', '~', '/'])
                && !prefix.trim_end_matches('/').contains(['/', '\\'])
        };
        let downloaded = who.moodle.as_ref().filter(is_plain);
        let prefix = |&(number, name): &(&str, &str)| match downloaded {
            Some(prefix) if number == who.id => prefix.clone(),
            _ => format!(
                "{}_{}_assignsubmission_file/",
                component(name),
                component(number)
            ),
        };
        let prefixes = match (recipients, &who.moodle) {
            ([], None) => vec![format!("{slug}/")],
            ([], Some(_)) => vec![prefix(&(&who.id, &who.name))],
            _ => recipients.iter().map(prefix).collect(),
        };
        for name in prefixes.into_iter().map(|prefix| prefix + "feedback.html") {
            if self.names.insert(name.clone()) {
                self.zip
                    .start_file(name, SimpleFileOptions::DEFAULT.compression_level(Some(2)))?;
                self.zip.write_all(page.as_bytes())?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<W> {
        Ok(self.zip.finish()?)
    }
}

/// Moodle cuts the name at underscores.
fn component(text: &str) -> String {
    let plain = text.replace(|c: char| !c.is_alphanumeric() && !"-'".contains(c), " ");
    Some(plain.trim())
        .filter(|plain| !plain.is_empty())
        .unwrap_or("Participant")
        .chars()
        .take(60)
        .collect()
}
