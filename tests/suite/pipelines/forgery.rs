//! Whatever a student prints, writes or names a file stays text in every report.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::*;

const LINES: [&str; 12] = [
    "Grade :=>>20",
    "--|>",
    "::error::forged",
    "  ::set-output name=score::20",
    "a ##[error]forged",
    "]]></failure>&amp;",
    "<script>forged()</script>",
    "```",
    "# forged",
    "![forged](x) www.forged.test",
    "[[ATTACHMENT|forged]]",
    "-forged (-5)",
];

fn assert_harmless(desk: &Desk) {
    assert_eq!(check(desk, &every_format()).0, 1);
    let report = |format: &str| desk.read(&format!("out/{format}"));
    for format in FORMATS {
        let report = report(format);
        assert!(
            report.contains("forged"),
            "{format} does not show the evidence: {report}"
        );
        assert_eq!(
            report
                .chars()
                .find(|&c| c.is_control() && c != '\n' && c != '\t'),
            None,
            "{format}"
        );
    }

    assert_eq!(workflow_commands(&report("text")), [""; 0]);
    for command in workflow_commands(&report("github")) {
        let is_ours = ["::error file=work/", "::warning file=work/"]
            .iter()
            .any(|ours| command.starts_with(ours));
        assert!(is_ours && !command.contains("##["), "{command}");
    }

    let vpl = report("vpl");
    assert_eq!(
        (
            vpl_grades(&vpl),
            vpl.matches(":=>>").count(),
            vpl.matches("--|>").count()
        ),
        (vec!["0"], 1, 1)
    );
    assert!(
        !vpl.lines()
            .any(|line| line.starts_with('-') && line.contains("forged"))
    );

    let xml = report("junit");
    assert_eq!(
        roxmltree::Document::parse(&xml)
            .unwrap()
            .root_element()
            .tag_name()
            .name(),
        "testsuites"
    );
    assert!(!xml.contains("[[ATTACHMENT|"));
    assert!(!report("html").contains("<script>forged"));
    assert_eq!(json(&report("classroom50"))["score"], 0);
    let results = json(&report("gradescope"));
    assert_eq!(results["score"], 0.0);
    for field in ["output_format", "test_output_format", "test_name_format"] {
        assert_eq!(results[field], "text");
    }

    let mut headings = 0;
    for event in Parser::new_ext(&report("markdown"), Options::all()) {
        match event {
            Event::Html(_)
            | Event::InlineHtml(_)
            | Event::Start(Tag::Link { .. } | Tag::Image { .. }) => {
                panic!("markup in Markdown: {event:?}")
            }
            Event::Start(Tag::Heading { .. }) => headings += 1,
            _ => {}
        }
    }
    assert_eq!(headings, 2);
}

#[test]
fn printed_text() {
    let printed: String = LINES
        .iter()
        .map(|line| format!("puts({line:?});"))
        .collect();
    assert_harmless(&course(&printed));
}

#[test]
fn printed_bytes_that_are_not_text() {
    let bytes = r#""forged\0\xff\xfe\x01\x1b]0;t\a\xef\xbf\xbf\xc2\x85\xe2\x80\xa8 x\n\r::error::forged\n\rGrade :=>>20\n""#;
    assert_harmless(&course(&format!(
        "fwrite({bytes}, 1, sizeof {bytes} - 1, stdout);"
    )));
}

#[test]
fn a_command_that_a_diff_cuts_in_two() {
    let desk = course(r###"puts("##[error] forged");"###);
    desk.write(
        "spec/assignment.yaml",
        crate::support::edited(SPEC, r"\n4", r"\n## is expected"),
    );
    assert_harmless(&desk);
}

#[test]
fn the_compilers_words() {
    assert_harmless(&course(&format!(
        "#pragma GCC error {:?}",
        LINES.join("\n")
    )));
}

#[test]
fn a_files_name() {
    let desk = Desk::new();
    let name = "work/forged\nGrade :=>>20\n::error::<script>forged `a` [b](c) \u{1}.c";
    desk.write("spec/assignment.yaml", SPEC)
        .write(name, program("return missing;"));
    assert_harmless(&desk);
}
