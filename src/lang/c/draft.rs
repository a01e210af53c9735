//! The programs of a solution, and the Makefile that may build one.

use regex::Regex;

use super::{C, CPP, Dialect, defines_main};
use crate::lang::Draft;
use crate::lang::draft::{Certainty, programs};
use crate::model::source::File;

pub fn drafts<'f>(dialect: &Dialect, solution: &'f [File]) -> Vec<Draft<'f>> {
    let mains = |dialect: &Dialect| {
        programs(solution, dialect.profile.layout.extensions, |file| {
            defines_main(&file.text())
        })
    };
    let mut drafts = mains(dialect);
    if let [only] = &mut drafts[..]
        && mains(&C).len() + mains(&CPP).len() == 1
        && let Some(target) = make_target(solution)
    {
        only.evidence = Certainty::Built;
        only.keys = vec!["build: make".to_owned(), format!("run: ./{target}")];
    }
    for draft in &mut drafts {
        draft.keys.push("memory_checks: true".to_owned());
    }
    drafts
}

/// The program that a Makefile's first rule makes, or that its `all` asks for.
fn make_target(solution: &[File]) -> Option<String> {
    let makefile = solution
        .iter()
        .find(|file| file.name().eq_ignore_ascii_case("Makefile"))?
        .text();
    let rule = Regex::new(r"(?m)^([\w$(){}-]+) *: *([^=\s]\S*)?(?:\s|$)")
        .ok()?
        .captures(&makefile)?;
    let target = if &rule[1] == "all" {
        rule.get(2)?.as_str()
    } else {
        &rule[1]
    };
    let Some(variable) = target.strip_prefix('$') else {
        return Some(target.to_owned());
    };
    let name = regex::escape(variable.trim_matches(['(', ')', '{', '}']));
    Some(
        Regex::new(&format!(r"(?m)^{name} *[:?]?= *(\S+)"))
            .ok()?
            .captures(&makefile)?[1]
            .to_owned(),
    )
}
