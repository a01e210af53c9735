//! What a students' pack holds of a suite that has hidden tests. In each file, 7331… is a hidden value.

use predicates::str::contains;
use walkdir::WalkDir;

use crate::support::Desk;

const BOTH: &str = "[{id: a, tests: tests/, only: ['*asic*']}, {id: b, tests: tests/, only: ['*dge*'], hidden: true}]";

fn lab(exercise: &str, scenarios: &str, files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    let has_reference = files.iter().any(|(name, _)| name.starts_with("ref/"));
    let top = if has_reference { "reference: ref" } else { "" };
    let spec = format!(
        "version: 1\n{top}\nexercises: [{{id: e, points: 2, {exercise}, scenarios: {scenarios}}}]"
    );
    desk.write("lab/assignment.yaml", spec);
    for (name, text) in files {
        desk.write(&format!("lab/{name}"), text);
    }
    desk
}

/// The lines of its files of tests.
fn pack(desk: &Desk) -> String {
    desk.bareme("export student lab --out pack")
        .assert()
        .success();
    let (top, mut text) = (desk.path("pack/.bareme/tests"), String::new());
    for entry in WalkDir::new(&top).sort_by_file_name().into_iter().flatten() {
        if let Ok(content) = std::fs::read_to_string(entry.path()) {
            text += &format!(
                "-- {}\n",
                entry.path().strip_prefix(&top).unwrap().display()
            );
            let lines = content
                .lines()
                .map(str::trim_end)
                .filter(|line| !line.is_empty());
            text.extend(lines.flat_map(|line| [line, "\n"]));
        }
    }
    assert!(!text.contains("7331"), "{text}");
    text
}

fn assert_refused(desk: &Desk, cause: &str) {
    let mut export = desk.bareme("export student lab --out pack");
    export.assert().code(2).stderr(contains(cause));
    assert!(!desk.path("pack").exists());
}

#[test]
fn googletest_keeps_what_the_visible_tests_lead_to() {
    let source = "#include <gtest/gtest.h>
/* The largest
   is 73310. */
#define BIG 73311
namespace {
enum Size { HUGE = 73312, VAST };
const std::vector<int> table = {73313}, other = {73314};
static int unused() { return 73315; }
struct Edge : testing::TestWithParam<int> { int limit(); };
int Edge::limit() { return 73316; }
int small() { return 1; }
}
TEST(Basic, One) { EXPECT_EQ(twice(small()), 2); }
TEST(Spare, One) { EXPECT_EQ(twice(73317), 2); }
TEST_P(Edge, Big) { EXPECT_EQ(twice(GetParam()), BIG + HUGE + table[0] + limit()); }
INSTANTIATE_TEST_SUITE_P(Few, Edge, testing::Values(73318));
";
    insta::assert_snapshot!(pack(&lab("language: cpp", BOTH, &[("tests/t.cpp", source)])), @r"
    -- t.cpp
    #include <gtest/gtest.h>
    namespace {
    int small() { return 1; }
    }
    TEST(Basic, One) { EXPECT_EQ(twice(small()), 2); }
    ");
}

#[test]
fn junit_keeps_what_the_visible_tests_lead_to() {
    let source = "import org.junit.jupiter.api.*;
import static data.Tables.LARGE;
class SumTest {
    static final List<Integer> BIG = new ArrayList<>();
    static { for (int n = 0; n < 3; n++) { BIG.add(73310 + n); } }
    Sum sum;
    @BeforeEach void make() { sum = new Sum(); }
    @SuppressWarnings(\"all\") int huge() { return 73311; }
    /**
     * 73312 overflows.
     */
    @Test void edge() { assertEquals(huge() + LARGE, sum.of(BIG)); }
    @Test void basic() { assertEquals(0, sum.of(null)); }
}
";
    insta::assert_snapshot!(pack(&lab("language: java", BOTH, &[("tests/SumTest.java", source)])), @r"
    -- SumTest.java
    import org.junit.jupiter.api.*;
    class SumTest {
        Sum sum;
        @BeforeEach void make() { sum = new Sum(); }
        @Test void basic() { assertEquals(0, sum.of(null)); }
    }
    ");
}

#[test]
fn data_goes_with_the_tests_that_can_find_it() {
    let source = "import glob
def test_basic(): assert all(map(check, glob.glob('tests/data/shown/*')))
def test_edge(): assert all(map(check, glob.glob('tests/data/more/*')))
";
    let files = [
        ("tests/test_m.py", source),
        ("tests/data/shown/1.txt", "1"),
        ("tests/data/more/1.txt", "73310"),
        ("tests/old.py", "def test_edge(): assert check(73311)"),
    ];
    insta::assert_snapshot!(pack(&lab("language: python", BOTH, &files)), @r"
    -- data/shown/1.txt
    1
    -- test_m.py
    import glob
    def test_basic(): assert all(map(check, glob.glob('tests/data/shown/*')))
    ");
}

#[test]
fn code_that_may_make_hidden_tests_is_not_exported() {
    let python = "\ndef test_basic(): assert f(LOW)\ndef test_edge(): assert f(HIGH)\n";
    let rust = "\n#[test] fn basic() {}\n#[test] fn edge() {}\n";
    let cpp = "\nTEST(Basic, A) {}\nTEST(Edge, A) {}\n#include <gtest/gtest.h>\n";
    for (language, file, first, rest) in [
        (
            "python",
            "test_a.py",
            "for n in [7331]: globals()[f'test_edge_{n}'] = make(n)",
            python,
        ),
        ("python", "test_a.py", "LOW, HIGH = 1, 7331", python),
        (
            "python",
            "test_a.py",
            "class TestMore(Base): N = 7331",
            python,
        ),
        ("rust", "a.rs", "case!(edge_big, 7331);", rust),
        ("cpp", "a.cpp", "CASE(Edge, 7331);", cpp),
        ("cpp", "a.cpp", "CASE(Edge, 7331)", cpp),
    ] {
        let files = [(&*format!("tests/{file}"), &*format!("{first}{rest}"))];
        assert_refused(
            &lab(&format!("language: {language}"), BOTH, &files),
            &format!("tests/{file}:1"),
        );
    }
}

#[test]
fn data_that_both_kinds_could_find_is_not_exported() {
    let source = "def read(n): return open(f'tests/{n}.txt')
def test_basic(): assert f(read(1))
def test_edge(): assert f(read(2))
";
    let files = [("tests/test_a.py", source), ("tests/2.txt", "7331")];
    assert_refused(&lab("language: python", BOTH, &files), "tests/2.txt");
}

#[test]
fn a_hidden_parameter_of_a_visible_test_is_not_exported() {
    let source = "import m, pytest
@pytest.mark.parametrize('n', [1, 7331], ids=['one', 'edge'])
def test_basic(n): assert m.f(n)
def test_edge(): assert m.f(2)
";
    let files = [
        ("tests/test_a.py", source),
        ("ref/m.py", "def f(n): return n"),
    ];
    assert_refused(&lab("language: python", BOTH, &files), "test_basic[edge]");
}

#[test]
fn two_commands_on_one_file_are_not_exported() {
    let scenarios = "[{id: a, tests: t.sh, command: sh t.sh a}, {id: b, tests: t.sh, command: sh t.sh b, hidden: true}]";
    let files = [("t.sh", "echo ok - $1"), ("ref/f.sh", ":")];
    assert_refused(
        &lab("source: f.sh, run: sh f.sh", scenarios, &files),
        "no file of its own",
    );
}
