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
