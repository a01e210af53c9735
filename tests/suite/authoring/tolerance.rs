//! `verify` warns when matching forgives what a scenario is about.

use super::{codes, lab, spec, verify};

#[test]
fn each_warning_goes_with_its_remedy() {
    for (scenario, warning, remedy) in [
        ("input: hi, output: HI", "echo", "strict: case"),
        (
            "dialogue: 'Text? [[Été]]Result: Ete'",
            "echo",
            "strict: accents",
        ),
        ("input: 'a   b', output: a b", "echo", "strict: spaces"),
        ("output: \" *\\n***\"", "picture", "match: exact"),
        ("output: '0.0004'", "number", "tolerance: 1e-9"),
        ("output: '5040'", "number", "tolerance: 0"),
    ] {
        let warnings = |keys: &str| {
            let desk = lab(&spec("tolerance: 1e-3", &[&format!("{{id: a, {keys}}}")]));
            let report = verify(&desk, "lab");
            let codes = codes(&report, "warning").into_iter();
            let kinds = codes.filter_map(|code| code.strip_prefix("lint-forgives-"));
            kinds.collect::<String>()
        };
        assert_eq!(warnings(scenario), warning, "{scenario}");
        assert_eq!(warnings(&format!("{scenario}, {remedy}")), "", "{scenario}");
    }
}

#[test]
fn a_generated_scenario_is_judged_by_what_the_reference_prints() {
    let drawn = "{id: a, generate: {values: {word: [BIG, 7]}, type: '{{word}}'}}";
    let desk = lab(&spec("", &[drawn]));
    desk.write(
        "lab/reference/size.c",
        crate::programs::c_program("getchar(); puts(\"big\");"),
    );
    assert!(codes(&verify(&desk, "lab"), "warning").contains(&"lint-forgives-echo"));
}
