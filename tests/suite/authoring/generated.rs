//! Scenarios drawn by the seed, and judged against the reference.

use super::{SOLUTION, lab, spec};
use crate::support::edited;

const TYPED: &str = r#"{id: drawn, generate: {values: {n: -500..5000}, type: "{{n}}"}}"#;

#[test]
fn a_failure_is_shrunk_to_the_smallest_input() {
    for scenario in [TYPED, &edited(TYPED, "type:", "pipe:")] {
        let desk = lab(&spec("", &[scenario]));
        desk.write("wrong.c", edited(SOLUTION, "n >= 10", "n >= 10 && n < 737"));
        assert_eq!(
            desk.check("lab wrong.c").finding("wrong-output")["args"]["case"],
            "n=737"
        );
    }
}

#[test]
fn the_seed_decides_the_draws() {
    let desk = lab(&spec("", &[TYPED]));
    desk.write("wrong.c", edited(SOLUTION, "n >= 10", "0"));
    let drawn = |seed: u8| {
        desk.check(&format!("lab wrong.c --no-cache --seed {seed}"))
            .check("drawn")["cases"]
            .clone()
    };
    assert_eq!(drawn(1), drawn(1));
    assert_ne!(drawn(1), drawn(2));
}

#[test]
fn a_listed_value_is_drawn_however_wide_the_range_beside_it() {
    let desk = lab(&spec(
        "",
        &[&edited(
            TYPED,
            "-500..5000",
            "[100..1000000, 10, 2000000..3000000]",
        )],
    ));
    desk.write("wrong.c", edited(SOLUTION, ">=", ">"));
    assert_eq!(
        desk.check("lab wrong.c").finding("wrong-output")["args"]["case"],
        "n=10"
    );
}

#[test]
fn a_changed_reference_is_not_answered_from_the_cache() {
    let desk = lab(&spec("", &[TYPED]));
    desk.write("right.c", SOLUTION)
        .check("lab right.c")
        .assert_status("passed");
    desk.write("lab/reference/size.c", edited(SOLUTION, "big", "large"));
    desk.check("lab right.c").assert_status("failed");
}

#[test]
fn a_reference_that_fails_is_the_fault_of_the_spec() {
    let desk = lab(&spec("", &[TYPED]));
    desk.write("right.c", SOLUTION).write(
        "lab/reference/size.c",
        edited(SOLUTION, "    puts", "    scanf(\"%d\", &n);\n    puts"),
    );
    let report = desk.check("lab right.c");
    assert!(report.assert_status("error").has("reference-fails-on"));
    assert_eq!(report.exit, 2);
}
