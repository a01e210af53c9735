//! What only whole commands show of Java. `tests/cases/java.toml` has the rest.

use crate::programs::{printed, with_spec};
use crate::support::Desk;

const DRAWS: &str = r#"import java.util.*;
public class Main {
    public static void main(String[] args) {
        var list = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7, 8));
        Collections.shuffle(list);
        System.out.println(list + " " + Math.random() + " " + new Random().nextLong());
        System.out.println(new Random(System.currentTimeMillis()).nextLong());
        System.out.println(java.util.concurrent.ThreadLocalRandom.current().nextLong());
    }
}
"#;

#[test]
#[ignore = "needs a JDK"]
fn every_draw_follows_the_seed() {
    let desk = with_spec("language: java, scenarios: [{id: it, output: none}]");
    desk.write("work/Main.java", DRAWS);
    let draws = |seed: u32| {
        printed(
            &desk.check(&format!("spec work --no-cache --no-explain --seed {seed}")),
            "it",
        )
    };
    let (first, other) = (draws(1), draws(2));
    assert_eq!((first.lines().count(), &first), (3, &draws(1)));
    let numbers = |text: &str| {
        text.split_whitespace()
            .skip(8)
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    assert!(
        numbers(&first)
            .iter()
            .all(|number| !numbers(&other).contains(number))
    );
}

#[test]
#[ignore = "needs a JDK"]
fn new_drafts_a_spec_for_a_project() {
    let desk = Desk::new();
    desk.write(
        "solution/app/Main.java",
        "package app; class Main { public static void main(String[] a) { new Aid(); } }",
    )
    .write(
        "solution/app/Aid.java",
        "package app; class Aid { Aid() { System.out.println(1); } }",
    );
    desk.bareme("new lab --from solution").assert().success();
    let spec = desk.read("lab/assignment.yaml");
    assert_eq!(spec.matches("language: java").count(), 1, "{spec}");
}
