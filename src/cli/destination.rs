//! `--format F[=FILE]`: which reports one run writes, and where.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{self, PathBuf};

use clap::builder::{EnumValueParser, PossibleValue, TypedValueParser};
use clap::{Arg, Command, ValueEnum};

use super::print;
use crate::lang;
use crate::model::atomic_file;
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::report::{self, Format};

#[derive(Clone, Debug)]
pub struct Destination {
    pub format: Format,
    /// `None` for standard output.
    file: Option<PathBuf>,
}

#[derive(Clone)]
pub struct DestinationParser;

impl TypedValueParser for DestinationParser {
    type Value = Destination;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Destination, clap::Error> {
        let mut parts = value
            .as_bytes()
            .splitn(2, |&byte| byte == b'=')
            .map(OsStr::from_bytes);
        let format =
            EnumValueParser::new().parse_ref(command, arg, parts.next().unwrap_or_default())?;
        let file = parts.next().filter(|&file| file != "-");
        let file =
            file.map(|file| clap::builder::PathBufValueParser::new().parse_ref(command, arg, file));
        Ok(Destination {
            format,
            file: file.transpose()?,
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(
            Format::value_variants()
                .iter()
                .filter_map(Format::to_possible_value),
        ))
    }
}

/// Those asked for, with the text report on standard output if nothing else goes there.
pub fn complete(asked: &[Destination]) -> Result<Vec<Destination>> {
    let places: Vec<_> = asked
        .iter()
        .map(|to| to.file.as_ref().and_then(|file| path::absolute(file).ok()))
        .collect();
    if let Some((_, shared)) = places
        .iter()
        .enumerate()
        .find(|&(index, place)| places[..index].contains(place))
    {
        return Err(Error::call(match shared {
            Some(file) => message!("formats-share-file", path = file.to_string_lossy()),
            None => message!("formats-share-output"),
        }));
    }
    let is_source =
        |file: &&PathBuf| file.is_file() && lang::of_code(&file.to_string_lossy()).is_some();
    if let Some(source) = places.iter().flatten().find(is_source) {
        return Err(Error::call(message!(
            "format-over-source",
            path = source.to_string_lossy()
        )));
    }
    let text = (!places.contains(&None)).then_some(Destination {
        format: Format::Text,
        file: None,
    });
    Ok(asked.iter().cloned().chain(text).collect())
}

impl Destination {
    pub fn write(&self, report: &str) -> Result<()> {
        let Some(file) = &self.file else {
            return print(report);
        };
        let report = report::without_colour(report);
        // A device or a pipe is written to, and never replaced.
        if file.starts_with("/dev") || fs::metadata(file).is_ok_and(|found| !found.is_file()) {
            return fs::write(file, report).map_err(|cause| Error::unwritable(file, cause));
        }
        atomic_file::replace(file, report.as_bytes())
    }
}
