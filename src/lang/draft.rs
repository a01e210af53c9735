//! Finds the programs of a solution, and the keys of a spec that would build each.

use regex::Regex;

use super::{NAMED, c, of_file};
use crate::model::launch::Files;
use crate::model::source::{File, extension_of};

/// What runs a script, by its extension.
const INTERPRETERS: [(&str, &str); 5] = [
    ("py", "python3"),
    ("sh", "sh"),
    ("js", "node"),
    ("rb", "ruby"),
    ("pl", "perl"),
];

/// One program of a solution.
pub struct Draft<'f> {
    pub root: &'f File,
    pub language: Option<&'static str>,
    /// Whether it is the only one, so that a file of any name will do.
    pub is_alone: bool,
    /// Other keys of the exercise, as lines of YAML.
    pub keys: Vec<String>,
    /// Files that those keys name.
    pub files: Files,
}

/// `stand_ins` are the libraries that we have a copy of.
pub fn drafts<'f>(solution: &'f [File], stand_ins: &Files) -> Vec<Draft<'f>> {
    if let Some(draft) = by_makefile(solution) {
        return vec![draft];
    }
    let mut drafts = Vec::new();
    for language in NAMED {
        for root in solution {
            if language.extensions().contains(&&*extension_of(&root.path))
                && language.is_program(root)
            {
                let mut draft = Draft {
                    language: Some(language.name()),
                    ..Draft::of(root)
                };
                language.complete_draft(&mut draft, solution, stand_ins);
                drafts.push(draft);
            }
        }
    }
    if let [only] = &mut drafts[..] {
        only.is_alone = true;
    }
    if drafts.is_empty() {
        return scripts(solution);
    }
    drafts
}

impl<'f> Draft<'f> {
    fn of(root: &'f File) -> Self {
        Self {
            root,
            language: None,
            is_alone: false,
            keys: Vec::new(),
            files: Files::new(),
        }
    }
}

fn by_makefile(solution: &[File]) -> Option<Draft<'_>> {
    let is_main = |file: &&File| {
        matches!(&*extension_of(&file.path), "c" | "cpp") && c::defines_main(&file.text())
    };
    let [main] = solution.iter().filter(is_main).collect::<Vec<_>>()[..] else {
        return None;
    };
    let run = format!("run: ./{}", make_target(solution)?);
    Some(Draft {
        language: of_file(&main.path).map(|language| language.name()),
        keys: vec![
            "build: make".to_owned(),
            run,
            "memory_checks: true".to_owned(),
        ],
        ..Draft::of(main)
    })
}

fn scripts(solution: &[File]) -> Vec<Draft<'_>> {
    let mut drafts = Vec::new();
    for (extension, interpreter) in INTERPRETERS {
        let scripts: Vec<_> = solution
            .iter()
            .filter(|file| extension_of(&file.path) == extension)
            .collect();
        for script in &scripts {
            if scripts.len() == 1 || !is_imported(script, &scripts) {
                let mut draft = Draft::of(script);
                draft.is_alone = scripts.len() == 1;
                draft.language = of_file(&script.path).map(|language| language.name());
                if draft.language.is_none() {
                    draft
                        .keys
                        .push(format!("run: {interpreter} {{{{source}}}}"));
                }
                drafts.push(draft);
            }
        }
    }
    drafts
}

fn is_imported(module: &File, scripts: &[&File]) -> bool {
    let stem = module.name().split('.').next().unwrap_or_default();
    let imports =
        |line: &str| (line.contains("import") || line.contains("require")) && line.contains(stem);
    scripts
        .iter()
        .any(|script| script.text().lines().any(imports))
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
