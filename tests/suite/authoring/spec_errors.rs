//! A bad spec is refused with its line and its remedy, however it was saved.

use super::{BIG, SOLUTION, lab, spec};

/// Each line stands at line 10, as the last of a sound scenario.
const BAD_LINES: &[(&str, &str)] = &[
    ("        wieght: 2", "Did you mean `weight`?"),
    ("        weight: -1", "not a number from 0"),
    ("        cap: 50", "such as 50%"),
    ("        hidden: yes", "true, details, false"),
    ("        match: Exact", "Did you mean `exact`?"),
    ("        exit: 300", "0..255"),
    ("        rand: 5", "a list is expected"),
    ("        title: Part 1: input", "in quotes"),
    ("        seed: soon", "a whole number"),
    ("        io: *.in", "put the value of `io` in quotes"),
    ("        input: [[5]]", "put the value of `input` in quotes"),
    ("        io: tests/*.in", "cannot be used with `dialogue`"),
    ("        each: {n: 9..1}", "lower end first"),
    ("        each: {n: 1..99999}", "10000"),
    ("        limits: {memory: 64}", "Give its unit"),
    ("        files: {../up: x}", "inside the program's folder"),
    ("        driver: absent.c", "cannot read absent.c"),
    ("\tweight: 2", "tab"),
    ("\u{a0}       weight: 2", "no-break space"),
    ("```", "Markdown"),
    ("        strict: [case, commas]", "case, accents, spaces"),
    ("        tolerance: small", "such as 1e-6"),
    ("        order: any", "cannot be used with `dialogue`"),
    ("        ends: wait", "Did you mean `waiting`?"),
    ("        files: {a: '{{n}}.txt'}", "{{n}} is not a name"),
    ("    bonus: yes", "true or false"),
    ("    memory_checks: index", "indexes"),
    ("    build: make", "cannot be used with `language: c`"),
    ("    rules: [{id: r, require: loops}]", "recursion"),
    ("archive: {name: work.rar}", ".tar.gz or .zip"),
];

#[track_caller]
fn refusal(text: impl AsRef<[u8]>) -> String {
    let desk = lab("");
    let output = desk
        .write("lab/assignment.yaml", text)
        .bareme("check lab lab/reference")
        .output()
        .unwrap();
    assert_eq!(
        (output.status.code(), &output.stdout[..]),
        (Some(2), &b""[..])
    );
    String::from_utf8(output.stderr).unwrap()
}

fn as_windows_saves(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn each_mistake_gets_its_line_and_its_remedy() {
    for (line, remedy) in BAD_LINES {
        let text = format!(
            "{}{line}\n",
            spec("", &["id: s\n        dialogue: 'hello'"])
        );
        let said = refusal(&text);
        assert!(
            said.contains("assignment.yaml:10") && said.contains(remedy),
            "{line}: {said}"
        );
        assert_eq!(refusal(as_windows_saves(&text)), said);
    }
}

#[test]
fn a_line_is_the_parsers_and_never_that_of_a_lookalike() {
    let lookalike = "id: a\n        dialogue: |\n          - id: b\n          cap: 1\n          {id: b, cap: 1}";
    for later in [
        "{id: b, output: '',\n          cap: lots} # here",
        "{output: '', cap: lots, # here\n          id: b}",
        "{id: 007, output: '', \"cap\": lots} # here",
        "{id: a, output: '', cap: lots} # here",
        "id: b\n        runs:\n          - {output: a}\n          - {output: '{{'} # here",
        "id: b\n        output: '{{id}}'\n        cases:\n          - {id: 1}\n          - {id: 1,5} # here",
        "id: b\n        seed: 1\n        generate:\n          pipe: a\n          values: {seed: 2..1} # here",
        "id: b\n        output: a\n        limits:\n          output: lots # here",
    ] {
        let text = spec("# id: b, cap: 1", &[lookalike, later]);
        let line = 1 + text
            .lines()
            .position(|line| line.ends_with("# here"))
            .unwrap();
        let said = refusal(&text);
        assert!(said.contains(&format!("yaml:{line} ")), "{text}{said}");
    }
}

#[test]
fn nesting_and_aliases_are_bounded() {
    let mut swelling = format!("a0: &a0 {}\n", "x".repeat(1000));
    for level in 1..10 {
        let items = vec![format!("*a{}", level - 1); 10].join(", ");
        swelling += &format!("a{level}: &a{level} [{items}]\n");
    }
    for (text, cause) in [
        (format!("title: {}", "[".repeat(1_000_000)), "nested"),
        (
            format!("title: {}{}", "{a: ".repeat(40), "}".repeat(40)),
            "nested",
        ),
        (format!("title:\n{}", "- ".repeat(100_000)), "nested"),
        ("title: &own [*own]".to_owned(), "nested"),
        (swelling, "aliases"),
    ] {
        let said = refusal(format!("version: 1\n{text}\n"));
        assert!(said.contains(cause), "{said}");
    }
    let shared = [
        "{id: a, dialogue: &big 'Number? [[10]]big'}",
        "{id: b, dialogue: *big}",
    ];
    lab(&spec("", &shared))
        .check("lab lab/reference")
        .assert_status("passed");
}

#[test]
fn mistakes_of_structure_are_named() {
    let dialogue = |text: &str| spec("", &[&format!("{{id: s, dialogue: '{text}'}}")]);
    for (text, cause) in [
        (String::new(), "`version` is missing"),
        ("version: 2\nnovelty: true".to_owned(), "only `version: 1`"),
        (spec("points: 3", &[BIG]), "`points` is given twice"),
        (spec("", &[BIG, BIG]), "`big` is used twice"),
        (spec("", &[]), "weight is above zero"),
        (spec("", &["{id: s}"]), "one of these keys is needed"),
        (
            spec("", &[BIG]).replace("language: c", "language: javascript"),
            "run: node",
        ),
        (
            spec("", &["id: s\n        dialogue: |\n        hello"]),
            "indentation",
        ),
        (spec("title:\u{a0}Sizes", &[BIG]), "no-break space"),
        (
            spec("", &["{id: s, dialogue: [[5]]}"]),
            "value of `dialogue` in quotes",
        ),
        (spec("", &["{id: s, io: *.in}"]), "value of `io` in quotes"),
        (dialogue("[[5"), "never closed"),
        (dialogue("{{n}}"), "{{n}} is not a name"),
        (dialogue("[[{{*}}]]"), "wildcard"),
        (
            dialogue(&format!("[[{}]]", "9".repeat(5000))),
            "cannot be typed",
        ),
    ] {
        let said = refusal(text);
        assert!(said.contains(cause), "{cause}: {said}");
    }
    assert!(refusal(b"version: 1\ntitle: Contr\xf4le\n").contains("not in UTF-8"));
}

#[test]
fn a_spec_and_its_files_saved_on_windows_give_the_same_result() {
    let dialogue = "id: typed\n        dialogue: |\n          Number? [[10]]\n          big";
    let files = [
        (
            "lab/assignment.yaml",
            &*spec(
                "match: exact\nrules: [{id: g, given: given.c}]",
                &[dialogue, "{id: piped, io: '*.in'}"],
            ),
        ),
        ("lab/a.in", "10\n"),
        ("lab/a.out", "Number? big\n"),
        ("lab/given.c", SOLUTION),
    ];
    let [clean, windows] = [str::to_owned, as_windows_saves].map(|save| {
        let desk = lab("");
        files
            .iter()
            .for_each(|(name, text)| _ = desk.write(name, save(text)));
        desk.check("lab lab/reference")
    });
    assert_eq!(clean.assert_status("passed").json, windows.json);
}
