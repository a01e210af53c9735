//! Copies, in `results.json` and in the report.

use predicates::str::contains;
use serde_json::Value;

use crate::support::Desk;

const SPEC: &str = "version: 1
starter: starter
exercises:
  - {id: walk, points: 4, language: python, source: walk.py, scenarios: [{id: one, input: '27', output: '111'}]}
";

const ORIGINAL: &str = "import sys
start = int(input())
seen = {}
steps = 0
peak = start
while start != 1:
    if start % 2 == 0:
        start = start // 2
    else:
        start = 3 * start + 1
    if start > peak:
        peak = start
    seen[start] = seen.get(start, 0) + 1
    if seen[start] > 1:
        sys.exit('a cycle')
    steps += 1
assert peak >= 1 and len(seen) == steps
print(steps)
";

const COPY: &str = "# </pre><b>mine</b>
import sys
k = 0
n = int(input())
top = n
met = {}
while n != 1:
    unused = 17
    k = k + 1
    if n % 2 == 0:
        n = n // 2
    else:
        n = 3 * n + 1
    if top < n:
        top = n
    met[n] = met.get(n, 0) + 1
    if met[n] > 1:
        sys.exit('oops')
assert top >= 1 and len(met) == k
print(k)
";

const OTHER: &str = "def orbit(value):
    yield value
    if value > 1:
        yield from orbit(value * 3 + 1 if value & 1 else value >> 1)

def main():
    values = list(orbit(int(input().strip())))
    total = sum(1 for value in values[1:] if value)
    print(f'{total}')

if __name__ == '__main__':
    main()
";

fn desk_with(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write("spec/assignment.yaml", SPEC);
    desk.write("spec/starter/walk.py", "# To do\n");
    for (folder, text) in files {
        desk.write(&format!("{folder}/walk.py"), text);
    }
    desk
}

/// Runs a command that writes `out`, and gives its pairs as `exercise a b against`.
fn similar(desk: &Desk, command: &str) -> Vec<String> {
    desk.bareme(&format!("{command} --out out"))
        .assert()
        .success();
    let results: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    let pair = |one: &Value| {
        assert!((0.37..=1.0).contains(&one["score"].as_f64().unwrap()));
        let words = ["exercise", "a", "b", "against"].map(|key| one[key].as_str());
        Vec::from_iter(words.into_iter().flatten()).join(" ")
    };
    results["similar"]
        .as_array()
        .unwrap()
        .iter()
        .map(pair)
        .collect()
}

#[test]
fn a_disguised_copy_is_listed_and_marked_side_by_side() {
    let desk = desk_with(&[("class/a", ORIGINAL), ("class/b", OTHER), ("class/c", COPY)]);
    assert_eq!(similar(&desk, "grade spec class"), ["walk a c"]);
    assert!(
        desk.read("out/index.html")
            .contains(r#"<a href="similar/1.html">a · c</a>"#)
    );
    let page = desk.read("out/similar/1.html");
    assert!(page.contains(r#"id="walk.0.0.L8" data-passage"#), "{page}");
    assert!(!page.contains(r#"id="walk.1.0.L8" data-passage"#) && !page.contains("<b>mine"));
    assert_eq!(super::fixtures::marks(&desk), ["a|a|4", "b|b|4", "c|c|4"]);

    desk.write("spec/starter/walk.py", ORIGINAL);
    assert_eq!(similar(&desk, "grade spec class"), [""; 0]);
    assert!(!desk.path("out/similar/1.html").exists());
}

#[test]
fn earlier_work_is_compared_and_kept_by_the_folder() {
    let desk = desk_with(&[
        ("class/1", OTHER),
        ("class/2", COPY),
        ("2025/1", ORIGINAL),
        ("2025/3", "print(111)"),
    ]);
    let expected = ["walk 2 2025/1 2025"];
    assert_eq!(similar(&desk, "grade spec class --against 2025"), expected);
    assert_eq!(similar(&desk, "grade spec class"), expected);
    desk.bareme("grade spec 2025 --out old").assert().success();
    assert_eq!(
        similar(&desk, "merge out --against old"),
        ["walk 2 old/1 old"]
    );

    for own in ["class", "out"] {
        let mut command = desk.bareme(&format!("grade spec class --out out --against {own}"));
        command.assert().code(2).stderr(contains("this very class"));
    }
    assert_eq!(similar(&desk, "grade spec class"), ["walk 2 old/1 old"]);
}
