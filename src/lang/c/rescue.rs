//! Builds C strictly and, when that fails, with the fewest allowances that make it build.

use super::compiler::is_c90_flag;
use super::project::Project;
use super::{CGrammar, Dialect, link_errors, wording};
use crate::lang::syntax::{Grammar, Token, find_sequence};
use crate::lang::tool::ToolOutput;
use crate::lang::{Allowance, Build, Recipe, Toolchains};
use crate::model::error::Result;
use crate::model::outcome::{Fact, Finding};
use crate::model::source::{Refusal, Sources, Step};

const WINDOWS_FUNCTIONS: &[&str] = &["scanf_s", "printf_s", "strcpy_s", "strcat_s"];
const WINDOWS_HEADERS: &[&str] = &["conio", "windows", "Windows"];
/// No-break spaces, wide and narrow, in UTF-8, then the one of Windows-1252.
const PASTED_SPACES: &[&[u8]] = &[b"\xc2\xa0", b"\xe2\x80\xaf", b"\xa0"];

pub fn build<'a>(
    tools: &'a Toolchains,
    recipe: &'a Recipe,
    dialect: &'static Dialect,
    sources: &Sources,
) -> Step<Build<'a>> {
    let attempt =
        |allowances: &[Allowance]| build_with(tools, recipe, dialect, sources, allowances);
    let strict = match attempt(&[])? {
        Ok(build) => return Ok(Ok(build)),
        Err(output) => output,
    };
    if let Some(overrun) = strict.overrun() {
        return Ok(Err(Refusal::failed(overrun)));
    }
    let hints = hints(recipe, sources);
    let mut allowances: Vec<Allowance> = hints
        .iter()
        .filter_map(|(allowance, _)| *allowance)
        .collect();
    // C99 allows more than the two things that have a hint.
    if recipe.flags.iter().any(|flag| is_c90_flag(flag)) {
        allowances.push(Allowance::C99);
    }
    allowances.retain(|allowance| recipe.allowances.contains(allowance));
    allowances.sort_by_key(|allowance| *allowance as u8);
    allowances.dedup();

    let failure = wording::build_failure(&strict.text);
    let rescued = if allowances.is_empty() {
        None
    } else {
        attempt(&allowances)?.ok()
    };
    let Some(mut build) = rescued else {
        let mut refusal = Refusal::failed(failure);
        let left_out = link_errors::left_out_file(&strict.text, sources);
        let misspelt = || link_errors::misspelt_call(&strict.text, sources);
        refusal.findings.extend(left_out.or_else(misspelt));
        refusal
            .findings
            .extend(hints.into_iter().map(|(_, hint)| hint));
        return Ok(Err(refusal));
    };
    for needless in allowances.iter().rev() {
        let mut fewer = build.allowances.clone();
        fewer.retain(|allowance| allowance != needless);
        if !fewer.is_empty()
            && let Ok(simpler) = attempt(&fewer)?
        {
            build = simpler;
        }
    }
    let mut findings = vec![failure];
    for (allowance, hint) in hints {
        if allowance.is_some_and(|allowance| build.allowances.contains(&allowance)) {
            findings.push(hint);
        }
    }
    build.findings.splice(0..0, findings);
    Ok(Ok(build))
}

fn build_with<'a>(
    tools: &'a Toolchains,
    recipe: &'a Recipe,
    dialect: &'static Dialect,
    sources: &Sources,
    allowances: &[Allowance],
) -> Result<Result<Build<'a>, ToolOutput>> {
    let mut sources = sources.clone();
    if allowances.contains(&Allowance::Spaces) {
        for (_, content) in &mut sources.files {
            *content = without_pasted_spaces(content).0.into();
        }
    }
    let (project, program) =
        or_refuse!(Project::build(tools, recipe, dialect, sources, allowances)?);
    Ok(Ok(Build {
        findings: wording::warnings(&project.warnings),
        allowances: allowances.to_vec(),
        ..Build::new(program, project.code.clone(), project)
    }))
}

/// The classic causes of a failed build that show in this one, each with its allowance if it has one.
fn hints(recipe: &Recipe, sources: &Sources) -> Vec<(Option<Allowance>, Finding)> {
    let is_c90 = recipe.flags.iter().any(|flag| is_c90_flag(flag));
    let mut hints = Vec::new();
    for (name, content) in sources
        .files
        .iter()
        .filter(|(name, _)| !sources.companions.contains(name))
    {
        let text = String::from_utf8_lossy(content);
        let tokens = CGrammar.tokens(&text);
        let mut hint =
            |allowance, finding: Finding, line| hints.push((allowance, finding.at(name, line)));
        if content.starts_with(b"\xff\xfe") {
            hint(
                None,
                Fact::HintUtf16 {
                    name: name.to_owned(),
                }
                .into(),
                None,
            );
        }
        if let Some(line) = without_pasted_spaces(content).1 {
            hint(
                Some(Allowance::Spaces),
                Fact::HintNoBreakSpace.into(),
                Some(line),
            );
        }
        let is_header =
            |token: &Token| token.in_directive && WINDOWS_HEADERS.contains(&&*token.text);
        if let Some(token) = tokens
            .iter()
            .find(|token| is_header(token) || WINDOWS_FUNCTIONS.contains(&&*token.text))
        {
            let what = if is_header(token) {
                format!("{}.h", token.text)
            } else {
                token.text.clone()
            };
            hint(
                Some(Allowance::Windows),
                Fact::HintWindows {
                    what: what.to_owned(),
                }
                .into(),
                Some(token.line),
            );
        }
        if is_c90 && let Some(line) = first_line_comment(&text, &tokens) {
            hint(
                Some(Allowance::C99),
                Fact::HintLineComment.into(),
                Some(line),
            );
        }
        let declares_in_for = ["int", "unsigned", "long", "short", "char", "size_t"]
            .map(|word| find_sequence(&tokens, &["for", "(", word]));
        if is_c90 && let Some(at) = declares_in_for.into_iter().flatten().min() {
            hint(
                Some(Allowance::C99),
                Fact::HintForDeclaration.into(),
                Some(tokens[at].line),
            );
        }
    }
    hints.truncate(6);
    hints
}

/// The line of the first `//` that is neither in a string nor in a block comment.
fn first_line_comment(text: &str, tokens: &[Token]) -> Option<u32> {
    let starts = [0]
        .into_iter()
        .chain(tokens.iter().map(|token| token.range.end));
    let ends = tokens
        .iter()
        .map(|token| token.range.start)
        .chain([text.len()]);
    let offset = starts.zip(ends).find_map(|(start, end)| {
        let mut at = start;
        loop {
            at += text[at..end].find('/')?;
            match text[at..end].strip_prefix("/*") {
                Some(comment) => at += comment.find("*/")? + 4,
                None => return Some(at),
            }
        }
    })?;
    Some(text[..offset].matches('\n').count() as u32 + 1)
}

/// The source with plain spaces for those pasted between tokens, and the line of the first.
fn without_pasted_spaces(source: &[u8]) -> (Vec<u8>, Option<u32>) {
    let (mut repaired, mut first, mut at) = (Vec::new(), None, 0);
    while at < source.len() {
        let rest = &source[at..];
        if let Some(space) = PASTED_SPACES.iter().find(|space| rest.starts_with(space)) {
            first.get_or_insert_with(|| {
                repaired.iter().filter(|&&byte| byte == b'\n').count() as u32 + 1
            });
            repaired.push(b' ');
            at += space.len();
            continue;
        }
        let through = |end: &[u8]| {
            rest[2..]
                .windows(end.len())
                .position(|bytes| bytes == end)
                .map(|at| at + 2 + end.len())
        };
        let length = match rest {
            [b'/', b'/', ..] => through(b"\n"),
            [b'/', b'*', ..] => through(b"*/"),
            [quote @ (b'"' | b'\''), inside @ ..] => {
                let mut escaped = false;
                let closes = |byte: &u8| {
                    let is_end = !escaped && (byte == quote || *byte == b'\n');
                    escaped = !escaped && *byte == b'\\';
                    is_end
                };
                inside.iter().position(closes).map(|at| at + 2)
            }
            // Keeps whole a letter such as `à`, whose second byte is that of a no-break space.
            [0xc3, _, ..] => Some(2),
            _ => Some(1),
        };
        let length = length.unwrap_or(rest.len());
        repaired.extend(&rest[..length]);
        at += length;
    }
    (repaired, first)
}
