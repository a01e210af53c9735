//! Lays the sources out for JPlag (a folder a submission) and for Dolos (an `info.csv` of files).

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::Slugs;
use crate::outcome::class::{Heading, Source, Student};
use crate::report::class::spreadsheet_text;
use crate::submission::extension_of;

pub struct Export {
    /// Each exercise's id, folder and list of files.
    exercises: Vec<(String, PathBuf, csv::Writer<fs::File>)>,
}

impl Export {
    pub fn new(root: &Path, heading: &Heading) -> io::Result<Self> {
        let (mut slugs, mut exercises) = (Slugs::default(), Vec::new());
        for column in &heading.exercises {
            let folder = root.join(slugs.next(&column.id));
            fs::create_dir(&folder)?;
            if !column.given.is_empty() {
                write_sources(&folder.with_extension("given"), &column.given)?;
            }
            let mut list = csv::Writer::from_path(folder.join("info.csv"))?;
            list.write_record(["filename", "full_name"])?;
            exercises.push((column.id.clone(), folder, list));
        }
        Ok(Self { exercises })
    }

    pub fn add(&mut self, student: &Student, slug: &str) -> io::Result<()> {
        for (id, folder, list) in &mut self.exercises {
            let Some(work) = student.work.get(id) else {
                continue;
            };
            for name in write_sources(&folder.join(slug), &work.sources)? {
                list.write_record([
                    format!("{slug}/{name}"),
                    spreadsheet_text(&student.identity.name),
                ])?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.exercises
            .iter_mut()
            .try_for_each(|(_, _, list)| list.flush())
    }
}

/// Under names of our own making, which it returns.
fn write_sources(folder: &Path, sources: &[Source]) -> io::Result<Vec<String>> {
    fs::create_dir(folder)?;
    let mut slugs = Slugs::default();
    let write = |Source { name, text }: &Source| {
        let stem = name.rsplit_once('.').map_or(&**name, |(stem, _)| stem);
        let name = format!(
            "{}.{}",
            slugs.next(stem),
            Slugs::default().next(&extension_of(name))
        );
        fs::write(folder.join(&name), text).map(|()| name)
    };
    sources.iter().map(write).collect()
}
