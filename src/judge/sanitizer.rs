//! Reads a sanitizer's report, and keeps the one sentence that a beginner can use.

use crate::build::Build;
use crate::launch::Program;
use crate::outcome::{Fact, Finding};
use crate::syntax::{Language, TokenKind, tokens};

/// Addresses below this are a null pointer, or a small value taken for a pointer.
const FIRST_PAGES: u64 = 0x10000;

pub enum Report<'a> {
    Index {
        file: &'a str,
        line: u32,
        column: usize,
        index: i64,
    },
    Address {
        finding: Box<Finding>,
        stack: Vec<u64>,
    },
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}

fn address(text: &str) -> Option<u64> {
    u64::from_str_radix(
        text.split_once("0x")?
            .1
            .split(|c: char| !c.is_ascii_hexdigit())
            .next()?,
        16,
    )
    .ok()
}

/// `None` also when the sanitizer itself failed to start.
pub fn parse(output: &str) -> Option<Report<'_>> {
    if let Some((before, after)) = output.split_once(": runtime error: index ") {
        let mut place = before.rsplit('\n').next()?.rsplitn(3, ':');
        let (column, line, file) = (
            place.next()?.parse().ok()?,
            place.next()?.parse().ok()?,
            place.next()?,
        );
        // An unsigned index that went below zero is still, to its author, -1.
        let index = after.split(' ').next()?.parse::<i128>().ok()?;
        let index = u32::try_from(index).map_or(index as i64, |index| (index as i32).into());
        return Some(Report::Index {
            file,
            line,
            column,
            index,
        });
    }
    let report = output
        .split_once("ERROR: AddressSanitizer")?
        .1
        .trim_start_matches([':', ' ']);
    let variable = report
        .lines()
        .find(|line| line.contains("<==") || line.contains("global variable"));
    let variable = variable.and_then(|line| between(line, "'", "'"));
    let finding = match (report.split([' ', ':', '\n']).next()?, variable) {
        ("SEGV", _)
            if address(report.lines().next()?.split(" (pc").next()?)
                .is_some_and(|address| address < FIRST_PAGES) =>
        {
            Fact::MemoryNull.into()
        }
        ("SEGV" | "BUS", _) => Fact::MemoryBadAddress.into(),
        ("FPE", _) => Fact::CrashDivision.into(),
        ("ABRT", _) => Fact::CrashAbort.into(),
        ("stack-overflow", _) => Fact::CrashStackOverflow.into(),
        ("heap-use-after-free", _) => Fact::MemoryAfterFree.into(),
        ("attempting", _) => Fact::MemoryBadFree.into(),
        ("stack-use-after-scope" | "stack-use-after-return", _) => Fact::MemoryAfterScope.into(),
        ("heap-buffer-overflow", _) => Fact::MemoryOutsideBlock.into(),
        (kind, Some(name)) if kind.contains("-buffer-") && is_identifier(name) => {
            Fact::MemoryOutsideVariable {
                name: name.to_owned(),
            }
            .into()
        }
        (kind, _) if kind.contains("-buffer-") || kind == "unknown-crash" => {
            Fact::MemoryOutsideArray.into()
        }
        _ => return None,
    };
    let frames = report
        .lines()
        .map(str::trim_start)
        .skip_while(|line| !line.starts_with("#0"))
        .take_while(|line| line.starts_with('#'));
    Some(Report::Address {
        finding: Box::new(finding),
        stack: frames.take(30).filter_map(address).collect(),
    })
}

/// Where the program's own output ends.
pub fn start_of_report(output: &str) -> usize {
    let rule = "=".repeat(65);
    ["AddressSanitizer:DEADLYSIGNAL", &rule]
        .iter()
        .filter_map(|start| output.find(start))
        .min()
        .unwrap_or(output.len())
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl Report<'_> {
    pub fn finding(self, build: &Build, program: &Program) -> Finding {
        match self {
            Self::Address { finding, stack } => match build.source_line(program, &stack) {
                Some((file, line)) => finding.at(&file, Some(line)),
                None => *finding,
            },
            Self::Index {
                file,
                line,
                column,
                index,
            } => {
                // The report starts where the program's own output stopped, maybe in mid-line.
                let code = build
                    .code()
                    .into_iter()
                    .filter(|(name, _)| file.ends_with(name.as_str()))
                    .max_by_key(|(name, _)| name.len());
                let array = code.as_ref().and_then(|(_, text)| {
                    array_at(text.lines().nth(line.checked_sub(1)? as usize)?, column)
                });
                let finding: Finding = match array {
                    Some(name) => Fact::MemoryIndex {
                        index,
                        name: name.to_owned(),
                    }
                    .into(),
                    None => Fact::MemoryIndexUnnamed { index }.into(),
                };
                code.map_or(finding.clone(), |(file, _)| finding.at(&file, Some(line)))
            }
        }
    }
}

/// The array that is indexed at a column: gcc points at a bracket, and clang at the start of the expression.
fn array_at(line: &str, column: usize) -> Option<String> {
    let tokens = tokens(line, Language::C);
    let mut at = tokens.iter().position(|token| token.range.end >= column)?;
    if tokens[at].text != "[" {
        at += tokens[at..].iter().position(|token| token.text == "[")?;
    }
    let mut depth = 0;
    for token in tokens[..at].iter().rev() {
        match &*token.text {
            "]" => depth += 1,
            "[" => depth -= 1,
            _ if depth == 0 => return (token.kind == TokenKind::Word).then(|| token.text.clone()),
            _ => {}
        }
    }
    None
}
