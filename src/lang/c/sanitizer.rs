//! Reads a sanitizer's report, and keeps the one sentence that a beginner can use.

use super::CGrammar;
use super::places::{self, CodeLocation};
use super::project::Project;
use crate::lang::syntax::{Grammar, TokenKind};
use crate::lang::{Checking, SanitizerReport, crash};
use crate::model::outcome::Fact;
use crate::run::Record;

/// Addresses below this are a null pointer, or a small value taken for a pointer.
const FIRST_PAGES: u64 = 0x10000;

pub const RACE: &str = "WARNING: ThreadSanitizer: data race";

/// The compiler's option for a checked build.
pub fn flag(checking: Checking) -> &'static str {
    match checking {
        Checking::Races => "-fsanitize=thread",
        Checking::Addresses | Checking::Crashes => "-fsanitize=address",
    }
}

pub enum Diagnosis<'a> {
    Index {
        file: &'a str,
        line: u32,
        column: usize,
        index: i64,
    },
    Address {
        fact: Fact,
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
pub fn parse(output: &str) -> Option<Diagnosis<'_>> {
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
        return Some(Diagnosis::Index {
            file,
            line,
            column,
            index,
        });
    }
    if let Some((_, report)) = output.split_once(RACE) {
        let (fact, stack) = (Fact::DataRace, first_stack(report));
        return Some(Diagnosis::Address { fact, stack });
    }
    let report = output
        .split_once("ERROR: AddressSanitizer")?
        .1
        .trim_start_matches([':', ' ']);
    let variable = report
        .lines()
        .find(|line| line.contains("<==") || line.contains("global variable"));
    let variable = variable.and_then(|line| between(line, "'", "'"));
    let fact = match (report.split([' ', ':', '\n']).next()?, variable) {
        ("SEGV", _)
            if address(report.lines().next()?.split(" (pc").next()?)
                .is_some_and(|address| address < FIRST_PAGES) =>
        {
            Fact::MemoryNull
        }
        ("SEGV" | "BUS", _) => Fact::MemoryBadAddress,
        ("FPE", _) => Fact::CrashDivision,
        ("ABRT", _) => Fact::CrashAbort,
        ("stack-overflow", _) => Fact::CrashStackOverflow,
        ("heap-use-after-free", _) => Fact::MemoryAfterFree,
        ("attempting" | "alloc-dealloc-mismatch" | "new-delete-type-mismatch", _) => {
            Fact::MemoryBadFree
        }
        ("stack-use-after-scope" | "stack-use-after-return", _) => Fact::MemoryAfterScope,
        ("heap-buffer-overflow", _) => Fact::MemoryOutsideBlock,
        (kind, Some(name)) if kind.contains("-buffer-") && is_identifier(name) => {
            Fact::MemoryOutsideVariable {
                name: name.to_owned(),
            }
        }
        (kind, _) if kind.contains("-buffer-") || kind == "unknown-crash" => {
            Fact::MemoryOutsideArray
        }
        _ => return None,
    };
    let stack = first_stack(report);
    Some(Diagnosis::Address { fact, stack })
}

fn first_stack(report: &str) -> Vec<u64> {
    let frames = report
        .lines()
        .map(str::trim_start)
        .skip_while(|line| !line.starts_with("#0"))
        .take_while(|line| line.starts_with('#'));
    frames.take(30).filter_map(address).collect()
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl Diagnosis<'_> {
    /// Without what only the source can tell.
    pub fn fact(self) -> Fact {
        match self {
            Self::Address { fact, .. } => fact,
            Self::Index { index, .. } => Fact::MemoryIndexUnnamed { index },
        }
    }
}

/// The report that ended a run or one of its children, if a sanitizer did.
pub fn read(project: &Project, record: &Record) -> Option<SanitizerReport> {
    if record.program.crash_signs.is_empty() {
        return None;
    }
    let printed = record.turns.last().map_or("", |turn| &turn.output);
    let mut starts = vec!["AddressSanitizer:DEADLYSIGNAL".to_owned(), "=".repeat(65)];
    starts.push(format!("{}\n{RACE}", "=".repeat(18)));
    let own = record.died().then(|| parse(record.last_words()));
    let diagnosis = own
        .flatten()
        .or_else(|| parse(&record.observed.child_report));
    let finding = match diagnosis? {
        Diagnosis::Address { mut fact, stack } => {
            if fact == Fact::CrashAbort {
                fact = crash::explain(record, |_| None).fact;
            }
            match places::of(project, &record.program, &stack) {
                CodeLocation::Own(file, line) => fact.at(&file, Some(line)),
                _ => fact.into(),
            }
        }
        Diagnosis::Index {
            file,
            line,
            column,
            index,
        } => {
            // The report starts where the program's own output stopped, maybe in mid-line.
            let own = project
                .code
                .iter()
                .filter(|(name, _)| file.ends_with(name.as_str()));
            match own.max_by_key(|(name, _)| name.len()) {
                Some((file, text)) => {
                    starts.push(format!("{file}:{line}:{column}: runtime error"));
                    let text = text.lines().nth(line.saturating_sub(1) as usize);
                    let fact = match text.and_then(|text| array_at(text, column)) {
                        Some(name) => Fact::MemoryIndex { index, name },
                        None => Fact::MemoryIndexUnnamed { index },
                    };
                    fact.at(file, Some(line))
                }
                None => Fact::MemoryIndexUnnamed { index }.into(),
            }
        }
    };
    let end = starts.iter().filter_map(|start| printed.find(start)).min();
    Some(SanitizerReport {
        finding,
        own_output: printed[..end.unwrap_or(printed.len())].to_owned(),
    })
}

/// The array that is indexed at a column: gcc points at a bracket, and clang at the start of the expression.
fn array_at(line: &str, column: usize) -> Option<String> {
    let tokens = CGrammar.tokens(line);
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
