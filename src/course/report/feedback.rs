//! `feedback.zip`: a page a student, under the names that Moodle's feedback upload reads.

use std::collections::HashSet;
use std::io::{self, Seek, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::model::outcome::class::Identity;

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

    /// `participant` is the number and name of the student's own row of the worksheet.
    pub fn add(
        &mut self,
        who: &Identity,
        page: &str,
        slug: &str,
        participant: Option<(&str, &str)>,
    ) -> io::Result<()> {
        // Moodle passes over what starts with a dot, and `results.json` may have been edited.
        let is_plain = |prefix: &&String| {
            !prefix.starts_with(['.', '~', '/'])
                && !prefix.trim_end_matches('/').contains(['/', '\\'])
        };
        let numbered = |(number, name): (&str, &str)| {
            format!(
                "{}_{}_assignsubmission_file/",
                component(name),
                component(number)
            )
        };
        // For a team, Moodle reads the number as its group's, which only the download gives.
        let prefix = match (&who.moodle, participant) {
            (Some(prefix), _) if is_plain(&prefix) => prefix.clone(),
            (Some(_), _) => numbered((&who.id, &who.name)),
            (None, Some(participant)) => numbered(participant),
            (None, None) => format!("{slug}/"),
        };
        let name = prefix + "feedback.html";
        if self.names.insert(name.clone()) {
            let options = SimpleFileOptions::DEFAULT.compression_level(Some(2));
            self.zip.start_file(name, options)?;
            self.zip.write_all(page.as_bytes())?;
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
