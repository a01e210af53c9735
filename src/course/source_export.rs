//! Lays the sources out for JPlag (a folder a submission) and for Dolos (an `info.csv` of files).

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::Slugs;
use crate::course::report::spreadsheet_text;
use crate::model::outcome::class::{Heading, Identity, Source, Work};
use crate::model::source::extension_of;

/// JPlag aborts on base code of under 12 of its tokens. A run of returns adds enough, and is like
/// nothing that a student writes.
const PADDING_LINES: usize = 16;

pub struct SourceExport {
    /// Each exercise's id, folder and list of files, and whether that list has given code.
    exercises: Vec<(String, PathBuf, csv::Writer<fs::File>, bool)>,
}

impl SourceExport {
    pub fn new(root: &Path, heading: &Heading) -> io::Result<Self> {
        let (mut slugs, mut exercises) = (Slugs::default(), Vec::new());
        for column in &heading.exercises {
            let slug = slugs.next(&column.id);
            let folder = root.join(&slug);
            fs::create_dir(&folder)?;
            let mut list = csv::Writer::from_path(folder.join("info.csv"))?;
            match write_given(&folder.with_extension("given"), &column.given)? {
                Some(name) => {
                    list.write_record(["filename", "full_name", "ignored"])?;
                    list.write_record([&*format!("../{slug}.given/{name}"), "", "true"])?;
                }
                None => list.write_record(["filename", "full_name"])?,
            }
            exercises.push((column.id.clone(), folder, list, !column.given.is_empty()));
        }
        Ok(Self { exercises })
    }

    pub fn add(
        &mut self,
        who: &Identity,
        work: &BTreeMap<String, Work>,
        slug: &str,
    ) -> io::Result<()> {
        for (id, folder, list, has_given) in &mut self.exercises {
            let Some(work) = work.get(id) else {
                continue;
            };
            for name in write_sources(&folder.join(slug), &work.sources)? {
                let mut row = vec![format!("{slug}/{name}"), spreadsheet_text(&who.name)];
                if *has_given {
                    row.push("false".to_owned());
                }
                list.write_record(row)?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.exercises
            .iter_mut()
            .try_for_each(|(_, _, list, _)| list.flush())
    }
}

/// All in one file, since Dolos takes only one. Returns its name.
fn write_given(folder: &Path, given: &[Source]) -> io::Result<Option<String>> {
    let Some(first) = given.first() else {
        return Ok(None);
    };
    let texts: Vec<_> = given.iter().map(|source| &*source.text).collect();
    let mut sources = vec![Source {
        name: first.name.clone(),
        text: texts.join("\n"),
    }];
    let extension = extension_of(&first.name);
    if let Some(language) = crate::lang::of_file(&format!("given.{extension}")) {
        sources.push(Source {
            name: format!("padding.{extension}"),
            text: language.profile().idle_function(PADDING_LINES),
        });
    }
    Ok(write_sources(folder, &sources)?.into_iter().next())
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
