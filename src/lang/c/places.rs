//! Turns addresses in a program into lines of the student's source, for crashes and for leaks.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, PoisonError};

use super::project::Project;
use crate::lang::crash;
use crate::lang::tool::Tool;
use crate::model::launch::Program;
use crate::model::outcome::{Fact, Finding};
use crate::run::Record;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CodeLocation {
    /// The first of the addresses that is in the student's code.
    Own(String, u32),
    /// All are in the teacher's code, or a library's.
    Foreign,
    /// The program or the machine cannot tell.
    Unknown,
}

/// What has been looked up, by program and addresses.
#[derive(Default)]
pub struct Places(Mutex<HashMap<String, CodeLocation>>);

pub fn of(project: &Project, program: &Program, addresses: &[u64]) -> CodeLocation {
    let key = format!(
        "{:?}",
        (
            &program.path,
            &program.crash_signs,
            program.files.first().map(|(_, file)| file.as_ptr()),
            addresses
        )
    );
    let mut known = project
        .places
        .0
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    let place = known
        .entry(key)
        .or_insert_with(|| look_up(project, program, addresses).unwrap_or(CodeLocation::Unknown));
    place.clone()
}

fn look_up(project: &Project, program: &Program, addresses: &[u64]) -> Option<CodeLocation> {
    // A program that a Makefile built travels among the files of its runs.
    let carried = program.files.iter().find(|(name, _)| {
        program
            .path
            .strip_prefix(".")
            .is_ok_and(|path| path.as_os_str() == &**name)
    });
    let executable = match carried {
        Some((_, content)) => project
            .folder
            .write(
                &format!("{}/looked-up", crate::lang::tool::PRODUCTS),
                content,
            )
            .ok()?,
        None => program.path.clone(),
    };
    let mut args = vec![
        "-i".to_owned(),
        "-e".to_owned(),
        executable.to_string_lossy().into_owned(),
    ];
    args.extend(addresses.iter().map(|address| format!("{address:#x}")));
    if addresses.is_empty() {
        return None;
    }
    let mut tool = Tool::new(which::which("addr2line").ok()?);
    tool.readable.push(executable);
    let output = tool
        .run(project.tools.sandbox(), &project.folder, &args)
        .ok()?;
    let (own_file, mut place) = (crash::among(&project.code), CodeLocation::Unknown);
    for line in output.text.lines() {
        let (file, number) = line.split(" (discriminator").next()?.rsplit_once(':')?;
        match (own_file(file), number.parse()) {
            (Some(file), Ok(number)) => return Some(CodeLocation::Own(file, number)),
            (None, Ok(1..)) => place = CodeLocation::Foreign,
            _ => {}
        }
    }
    Some(place)
}

/// One finding for each line whose blocks a run never freed.
pub fn leaks(project: &Project, record: &Record) -> Vec<Finding> {
    let mut counts = BTreeMap::<(CodeLocation, bool), u32>::new();
    for unfreed in &record.observed.unfreed {
        let count = counts
            .entry((
                of(project, &record.program, &unfreed.calls),
                unfreed.are_files,
            ))
            .or_default();
        *count = count.saturating_add(unfreed.blocks);
    }
    let mut leaks = Vec::new();
    for ((place, are_files), blocks) in counts {
        leaks.push(match (place, are_files) {
            (CodeLocation::Own(file, line), false) => {
                Fact::LeakHere { blocks }.at(&file, Some(line))
            }
            (CodeLocation::Own(file, line), true) => Fact::FileLeftOpenHere.at(&file, Some(line)),
            (CodeLocation::Unknown, false) => Fact::Leak { blocks }.into(),
            (CodeLocation::Unknown, true) => Fact::FileLeftOpen.into(),
            (CodeLocation::Foreign, _) => continue,
        });
    }
    leaks
}
