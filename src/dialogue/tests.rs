use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn pattern(source: &str) -> Pattern {
    Template::pattern(source, &Variables::new()).unwrap()
}

fn fits(source: &str, output: &str) -> bool {
    pattern(source).matches(output, Mode::Tolerant)
}

#[test]
fn forgives_what_a_teacher_would_not_mark() {
    for output in [
        "c’est GAGNE!",
        "\u{feff}\n\nC'est  gagné\u{a0}! \r\n\n",
        "\x1b[2J\x1b[HC'est \x1b[32mgagne\u{301}\x1b[0m !\0",
        "C\u{fffd}est\u{fffd}gagn\u{fffd} !\u{fffd}",
        "Patience\r\x1b[KC'est gagné !",
    ] {
        assert!(fits("C'est gagné !\n", output), "{output:?}");
    }
    assert!(fits("1, 2, 3...", "1,2,3…"));
    assert!(fits("5 - 3 = 2", "5-3=2"));
}

#[test]
fn never_forgives_a_word_a_number_or_a_line() {
    for (expected, output) in [
        ("il reste 9 essais", "il reste 9essais"),
        ("12", "1 2"),
        ("12", "1\u{fffd}2"),
        ("12", "1\u{fffd}"),
        ("12", "12\u{fffd}\n"),
        ("fin.", "fin.\u{fffd}\u{fffd}\u{fffd}"),
        ("", "\u{fffd}"),
        ("3.14", "3. 14"),
        ("3,14", "3 ,14"),
        ("x = -5", "x = - 5"),
        ("a = b", "a ≠ b"),
        ("un\ndeux", "un deux"),
        ("un", "un\nun"),
        ("fin.", "fin"),
        ("mot", "mo\u{fffd}"),
        ("{{*}} 5", "total 15"),
        ("5 {{*}}", "5.3 kg"),
        ("a{{*}}c", "a\nc"),
        ("essai{{s|}}", "essai s"),
        ("{{= 3}}", "33"),
        ("{{...}}{{= 3}}", "-3"),
        ("{{/[0-9]+/}}", "1 2"),
    ] {
        assert!(!fits(expected, output), "{expected:?} took {output:?}");
    }
}

#[test]
fn holes_take_what_they_say() {
    for (expected, output) in [
        ("{{...}}\nfin", "fin"),
        ("{{...}}\nfin\n{{...}}", "a\nb\nFin\nc"),
        ("1 essai{{s|}} restant", "1 essai restant"),
        ("{{oui|bien sûr}} !", "Bien sur!"),
        ("pi = {{= 3.14 ± 0.01}} !", "pi = 3,1416!"),
        ("{{= 1/4}}", "2.500000e-01"),
        ("le {{/[0-9]{2} (mai|août)/}}.", "Le 15  AOUT ."),
        ("{{'[['}}x{{'{{'}}", "[[x{{"),
    ] {
        assert!(fits(expected, output), "{expected:?} refused {output:?}");
    }
}

#[test]
fn exact_mode_forgives_nothing() {
    assert!(pattern("a {{*}}\n").matches("a b\n", Mode::Exact));
    for output in ["a b", "A b\n", "a  b\n", "a b\r\n", "a b\n\n"] {
        assert!(!pattern("a b\n").matches(output, Mode::Exact), "{output:?}");
    }
}

#[test]
fn a_case_value_is_never_syntax() {
    let variables = Variables::from([("c".into(), "]]{{*}}".into())]);
    let dialogue = Template::parse("? [[{{c}}]]\n{{c}}\n[[^D]]")
        .unwrap()
        .fill(&variables)
        .unwrap();
    assert_eq!(dialogue.steps[0].0, Typed::Line("]]{{*}}".into()));
    assert!(!dialogue.steps[0].1.matches("]]x", Mode::Tolerant));
    assert_eq!(dialogue.steps[1].0, Typed::End);
}

#[test]
fn a_diff_marks_only_the_fault() {
    let comparison = pattern("C'est gagné ! {{*}} 9 essais")
        .compare("c'est gagn\u{fffd}! 10 essais", Mode::Tolerant);
    let changes: Vec<_> = comparison
        .changes
        .iter()
        .map(|c| (c.expected.concat(), c.actual.concat()))
        .collect();
    assert_eq!(changes, [("9".to_owned(), "10".to_owned())]);
}

#[test]
fn numbers_are_read_by_value() {
    let values = |text| {
        numbers(text)
            .iter()
            .map(|number| number.value)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        values("9,26 % de 4,5,6 ; 1-2, -3 et 1.5e2."),
        [9.26, 4.0, 5.0, 6.0, 1.0, 2.0, -3.0, 150.0]
    );
    let shows = |text| numbers(text)[0].shows(2.0 / 3.0);
    assert_eq!(
        ["0.67", "0.66", "0.6666666865", "0.68", "0.65", "0.660"].map(shows),
        [true, true, true, false, false, false]
    );
}

#[test]
fn a_figure_is_free_in_its_margins_only() {
    let verdict = |output| {
        let found = compare_figure(" /\\\n(\"\")\n \"-\n", output);
        (found.wrong_lines, found.is_slip)
    };
    assert_eq!(verdict("\n\t /\\  \r\n\t(\"\")\n\t \"-").0, 0);
    assert_eq!(verdict("    /\\\n (\"\")\n    \"-"), (1, true));
    assert_eq!(verdict(" /\\\n('')\n '-"), (2, true));
    assert_eq!(verdict(" /|\n[\"\"]\n \"-"), (2, false));
    assert_eq!(verdict(""), (3, false));
}

fn sentence() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec("[a-zéèà]{1,6}|[1-9][0-9]{0,2}|[!?:]", 1..8)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn layout_never_matters(words in sentence(), space in "[ \t\u{a0}]{1,3}", edge in "(\r?\n| ){0,3}") {
        let output = format!("{edge}{}{edge}", words.join(&space).to_uppercase());
        prop_assert!(fits(&words.join(" "), &output));
    }

    #[test]
    fn a_changed_missing_or_extra_word_always_matters(words in sentence(), at: prop::sample::Index) {
        let at = at.index(words.len());
        let (mut changed, mut missing, mut extra) = (words.clone(), words.clone(), words.clone());
        changed[at].push('7');
        missing.remove(at);
        extra.insert(at, "x".into());
        for output in [changed, missing, extra].map(|words| words.join(" ")) {
            prop_assert!(!fits(&words.join(" "), &output));
            prop_assert!(!pattern(&words.join(" ")).compare(&output, Mode::Tolerant).changes.is_empty());
        }
    }

    #[test]
    fn escaped_text_stands_for_itself(text in "[\\[\\]{}'*|^Da ]{0,10}") {
        let source = format!("{0}[[{0}]]\n{0}", escape(&text));
        let dialogue = Template::parse(&source).unwrap().fill(&Variables::new()).unwrap();
        prop_assert_eq!(dialogue.opening.literal(), Some(text.clone()));
        prop_assert_eq!(&dialogue.steps[0].0, &Typed::Line(text.clone()));
        prop_assert_eq!(dialogue.steps[0].1.literal(), Some(text));
    }

    #[test]
    fn any_text_matches_itself(text in "(\\PC|[\n0-9.,−…\u{fffd}\u{301} -]){0,30}") {
        for mode in [Mode::Tolerant, Mode::Exact] {
            prop_assert!(Pattern::of_text(&text).matches(&as_seen(&text), mode) || as_seen(&text) != text);
            prop_assert!(Pattern::of_text(&as_seen(&text)).compare(&as_seen(&text), mode).changes.is_empty());
        }
        prop_assert!(numbers(&text).iter().all(|number| text.get(number.range.clone()).is_some()));
    }
}
