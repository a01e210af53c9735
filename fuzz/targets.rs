//! What libFuzzer drives: a target for each parser of our own. This is a private module of the
//! library, built only for its tests and by `fuzz/run`. See the README beside it.

use std::io::Write;
use std::sync::LazyLock;

use crate::course::Intake;
use crate::course::table::Table;
use crate::lang;
use crate::model::outcome::Moment;
use crate::model::outcome::decision::number;
use crate::spec::{Assignment, SpecFolder};
use crate::text::dialogue::{
    CaseValues, DialogueTemplate, Matching, Mode, Pattern, Strict, as_seen, compare_figure, escape,
    numbers,
};

type Target = fn(&[u8]);

const TARGETS: [(&str, Target); 6] = [
    ("dialogue", dialogue),
    ("matcher", matcher),
    ("lexer", lexer),
    ("downloads", downloads),
    ("table", table),
    ("spec", spec),
];

/// libFuzzer's entry. `BAREME_FUZZ` names the target.
///
/// # Safety
///
/// `data` must point to `size` bytes.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
    static CHOSEN: LazyLock<Target> = LazyLock::new(|| {
        let name = std::env::var("BAREME_FUZZ").unwrap_or_default();
        let target = TARGETS.iter().find(|(known, _)| *known == name);
        target.expect("BAREME_FUZZ names a target").1
    });
    // SAFETY: libFuzzer lends `size` bytes for the length of this call, at an address that is never null.
    CHOSEN(unsafe { std::slice::from_raw_parts(data, size) });
    0
}

/// Any text parses or is refused, and stands for itself once it is escaped.
fn dialogue(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let variables = CaseValues::from([("n".into(), "1/3".into()), ("s".into(), "]]{{".into())]);
    _ = DialogueTemplate::parse(&text).and_then(|template| template.fill(&variables));
    assert_eq!(
        DialogueTemplate::text(&escape(&text), &variables),
        Ok(text.into())
    );
}

/// A byte of options, a pattern, `~`, then the output.
fn matcher(data: &[u8]) {
    let Some((options, data)) = data.split_first() else {
        return;
    };
    let text = String::from_utf8_lossy(data);
    let (source, output) = text.split_once('~').unwrap_or((&text, ""));
    let has = |bit: u8| options >> bit & 1 == 1;
    let matching = Matching {
        mode: if has(0) { Mode::Exact } else { Mode::Tolerant },
        strict: Strict {
            case: has(1),
            accents: has(2),
            spaces: has(3),
        },
        tolerance: has(4).then_some(0.01),
        any_order: has(5),
    };
    if let Ok(pattern) = DialogueTemplate::pattern(source, &CaseValues::new()) {
        pattern.matches(output, matching);
        pattern.compare(output, matching);
        pattern.split_prompt();
    }
    compare_figure(source, output);
    for number in numbers(output) {
        assert!(output.get(number.range).is_some());
    }
    // A generated scenario expects what the reference printed, so the reference must pass.
    let expected = if has(0) {
        output.to_owned()
    } else {
        as_seen(output)
    };
    let own = Pattern::of_text(&expected);
    assert!(own.matches(output, matching), "{output:?} {matching:?}");
    assert!(
        own.compare(output, matching).changes.is_empty(),
        "{output:?} {matching:?}"
    );
}

/// Tokens are in order, on the right lines, and never empty.
fn lexer(data: &[u8]) {
    let source = String::from_utf8_lossy(data);
    for grammar in lang::NAMED.iter().flat_map(|language| language.grammar()) {
        let (mut end, mut line) = (0, 1);
        for token in grammar.tokens(&source) {
            line += source[end..token.range.start].matches('\n').count();
            assert_eq!(token.line as usize, line);
            assert!(!token.range.is_empty());
            line += source[token.range.clone()].matches('\n').count();
            end = token.range.end;
        }
    }
}

/// Each line is a path in a class's archive. No two students share an id.
fn downloads(data: &[u8]) {
    static ASSIGNMENT: LazyLock<Assignment> = LazyLock::new(|| {
        let exercise = "{id: a, points: 0, language: c, source: main.c}";
        let spec = format!("version: 1\nexercises: [{exercise}]");
        Assignment::draft(SpecFolder::Bundled(String::new()), &spec).unwrap()
    });
    let mut zip = zip::ZipWriter::new(tempfile::NamedTempFile::new().unwrap());
    let stored = zip::write::SimpleFileOptions::DEFAULT;
    let stored = stored.compression_method(zip::CompressionMethod::Stored);
    for path in String::from_utf8_lossy(data).lines() {
        if zip.start_file(path, stored).is_ok() {
            zip.write_all(path.as_bytes()).unwrap();
        }
    }
    let archive = zip.finish().unwrap();
    let Ok(intake) = Intake::open(archive.path(), &[], &ASSIGNMENT) else {
        return;
    };
    let mut ids = std::collections::HashSet::new();
    for hand_in in &intake.hand_ins {
        assert!(ids.insert(&hand_in.identity.id));
        let submission = intake.load(hand_in);
        _ = submission.sources(&ASSIGNMENT.exercises[0], &ASSIGNMENT, true);
    }
}

/// A worksheet or a file of overrides, with its numbers and dates.
fn table(data: &[u8]) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(data).unwrap();
    let Ok(Some(table)) = Table::read(file.path(), &[&["student"], &["mark"]]) else {
        return;
    };
    let mut line = table.header.line;
    for row in &table.rows {
        assert!(row.line >= line);
        line = row.line;
        for cell in &row.cells {
            assert!(number(cell).is_none_or(|number| number >= 0.0));
            Moment::parse(cell);
        }
    }
}

/// A spec loads, or is refused. It is given no folder, so it can read no file.
fn spec(data: &[u8]) {
    let nowhere = SpecFolder::Bundled("nowhere".to_owned());
    _ = Assignment::draft(nowhere, &String::from_utf8_lossy(data));
}

#[test]
fn every_seed_and_past_finding_holds() {
    for (name, target) in TARGETS {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/inputs");
        for entry in folder.join(name).read_dir().unwrap() {
            let path = entry.unwrap().path();
            println!("{}", path.display());
            target(&std::fs::read(path).unwrap());
        }
    }
}
