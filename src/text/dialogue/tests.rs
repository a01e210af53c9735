use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::matching::{Matching, Strict};
use super::*;
use crate::model::messages::Lang;
use crate::text::decode;

fn pattern(source: &str) -> Pattern {
    DialogueTemplate::pattern(source, &CaseValues::new()).unwrap()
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
        "C\u{fffd}est\u{fffd}gagn\u{fffd}\u{fffd}!",
        "Patience\r\x1b[KC'est gagné !",
    ] {
        assert!(fits("C'est gagné !\n", output), "{output:?}");
    }
    assert!(fits("Nombre : ", "Nombre\u{fffd}:\u{fffd}"));
    assert!(fits("1, 2, 3...", "1,2,3…"));
    assert!(fits("5 - 3 = 2", "5-3=2"));
}

#[test]
fn a_windows_byte_stands_for_any_character_that_it_can_spell() {
    for text in ["2.10 €", "20°C, 3 m²", "« cœur » 2×3", "Attendez… £5"] {
        let saved = encoding_rs::WINDOWS_1252.encode(text).0;
        let output = decode::output(&saved);
        assert!(fits(text, &output), "{text:?} refused {output:?}");
    }
    for text in [
        "5\u{a0}€",
        "Gagné…",
        "Température\u{a0}:\u{a0}-3\u{a0}°C, de\u{a0}-1,5\u{a0}à\u{a0}2.5\u{a0}(x\u{a0}-\u{a0}1)",
        "Reste\u{a0}à\u{a0}payer",
        "Il a été\u{a0}élu",
        "\u{a0}Bravo !\u{a0}\nFin.\u{a0}",
        "«\u{a0}gagné\u{a0}» GAGNÉ\u{a0}!",
    ] {
        let output = decode::output(&encoding_rs::WINDOWS_1252.encode(text).0);
        assert!(fits(&text.replace('\u{a0}', " "), &output), "{text:?}");
    }
    for (expected, output) in [
        ("2 $", "2 \u{fffd}"),
        ("a → b", "a \u{fffd} b"),
        ("2 €", "2"),
        ("2 €", "2\u{fffd}\u{fffd}\u{fffd}"),
        ("Gagné…", "Gagn\u{fffd}"),
    ] {
        assert!(!fits(expected, output), "{expected:?} took {output:?}");
    }
}

#[test]
fn a_byte_stands_only_for_what_it_spells() {
    let takes = |expected, bytes: &[u8]| fits(expected, &decode::output(bytes));
    assert!(takes("déjà l'été", b"d\x82j\x85 l\x92\xe9t\x82"));
    for (expected, bytes) in [
        ("ola adeus", &b"ola\xffadeus"[..]),
        ("ola adeus", b"ola \xfe adeus"),
        ("ola adeus", b"ol\xfe ad\xfeus"),
        ("Nombre :", b"Nombre :\xff"),
        ("5 €", b"5\xff\x80"),
        ("gagné", b"gagn\xe0"),
    ] {
        assert!(!takes(expected, bytes), "{bytes:?}");
        let diff = pattern(expected)
            .compare(&decode::output(bytes), Mode::Tolerant)
            .diff;
        assert!(diff.marked()[1].contains('\u{fffd}'), "{bytes:?}");
    }
}

#[test]
fn marks_follow_lines_and_spare_what_a_wildcard_takes() {
    for (expected, output, marks) in [
        ("{{*}}3.5", "Résultat : 3", ["3.5", "3"]),
        ("3.5 {{*}}", "3 est le résultat", ["3.5", "3"]),
        ("{{...}}erreur{{...}}", "Résultat : inf", ["erreur", ""]),
        ("et: 2\nrat: 1", "et: 1", ["2rat: 1", "1"]),
        (
            "a: 1\nb: 2\nc: 1\nd",
            "c: 1\na: 1\nb: 2\nd",
            ["c: 1", "c: 1"],
        ),
        ("un\ndeux", "un deux", ["\n", ""]),
    ] {
        assert_eq!(marked(expected, output, Mode::Tolerant.into()), marks);
    }
    let diff = pattern("  a\n  b")
        .compare("\n  a\n  c", Mode::Tolerant)
        .diff;
    assert_eq!(diff.actual[0].text, "  a\n  ");
}

#[test]
fn a_figure_that_is_mostly_wrong_is_shown_as_it_was_printed() {
    let found = compare_figure("  #\n ###\n#####", "#####\n ###\n  #");
    let shown: String = found
        .diff
        .actual
        .into_iter()
        .map(|span| span.text)
        .collect();
    assert_eq!(found.wrong_lines, 2);
    assert_eq!(shown, "#####\n ###\n  #\n");
    let found = compare_figure("#", "  #\n ###\n#####");
    assert!(
        found
            .diff
            .actual
            .iter()
            .all(|span| !span.text.contains('←'))
    );
}

#[test]
fn never_forgives_a_word_a_number_or_a_line() {
    for (expected, output) in [
        ("il reste 9 essais", "il reste 9essais"),
        ("12", "1 2"),
        ("12", "1\u{fffd}2"),
        ("12", "1\u{fffd}"),
        ("12", "12\u{fffd}\n"),
        ("fin !", "fin !\u{fffd}\n"),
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
fn a_wildcard_cuts_no_number_and_starts_no_word() {
    for (expected, output, verdict) in [
        ("{{...}}pair{{...}}", "4 est impair", false),
        ("4 est{{*}}pair", "4 est impair", false),
        ("{{*}}{{oui|non}}", "sinon", false),
        ("{{*}}{{/[0-9]/}}", "42", false),
        ("{{...}}5", "Suivant : -15", false),
        ("{{...}}15", "Suivant : -15", false),
        ("{{...}}5", "0,5", false),
        ("{{...}}5", "1e-5", false),
        ("{{...}}5", "A5", false),
        ("1{{*}}", "15", false),
        ("3{{*}}", "3.14", false),
        ("3.14{{*}}", "3.1416", false),
        ("-{{*}}", "-3", false),
        ("1{{*}}5", "15", false),
        ("{{...}}pair{{...}}", "impair, puis pair.", true),
        ("essai{{*}}", "essais", true),
        ("gagn{{*}}s !", "gagnants !", true),
        ("{{*}}km", "Distance : 12.5km", true),
        ("5{{*}}", "5km", true),
        ("{{...}}5{{...}}", "3,4,5,6", true),
        ("{{...}}5", "3-5", true),
        ("{{...}}-15{{...}}", "x=-15.", true),
    ] {
        for mode in [Mode::Tolerant, Mode::Exact] {
            let found = pattern(expected).matches(output, mode);
            assert_eq!(found, verdict, "{expected:?} on {output:?}, {mode:?}");
        }
    }
}

#[test]
fn a_hole_that_takes_a_space_takes_it_under_tolerant_matching() {
    for (expected, output, verdict) in [
        ("Mot{{/ ?/}}clef", "Mot clef", true),
        ("Mot{{/ ?/}}clef", "Motclef", true),
        ("Mot{{/[ -]/}}clef", "Mot   clef", true),
        ("Mot{{/ {2}/}}clef", "Mot  clef", true),
        ("Mot{{/\\t/}}clef", "Mot\tclef", true),
        ("a\n{{/ +b/}}", "a\n  b", true),
        ("Nom :{{/ +/}}", "Nom : ", true),
        ("{{/(.+\\n){2}/}}", "a \nb", true),
        ("{{le |la }}tour", "la tour", true),
        ("Mot{{| }}clef", "Mot clef", true),
        ("Mot{{/-?/}}clef", "Mot clef", false),
        ("Mot{{/ /}}clef", "Motclef", false),
        ("Nom : {{/.+/}}", "Nom : \n", false),
        ("a {{/.+/}} b", "a b", false),
        ("a{{/\\s/}}", "a", false),
    ] {
        assert_eq!(
            fits(expected, output),
            verdict,
            "{expected:?} on {output:?}"
        );
    }
}

#[test]
fn zero_has_no_sign() {
    for (expected, output) in [
        ("x = 0.00", "x = -0.00"),
        ("-0 °C", "0°C"),
        ("{{*}}0", "a -0"),
    ] {
        assert!(fits(expected, output), "{expected:?} refused {output:?}");
        assert!(!pattern(expected).matches(output, Mode::Exact));
    }
    for (expected, output) in [
        ("0.00", "-0.01"),
        ("0.00", "-0.0"),
        ("0", "00"),
        ("5 0", "5-0"),
    ] {
        assert!(!fits(expected, output), "{expected:?} took {output:?}");
    }
    assert_eq!(
        marked("0.0 et 1", "-0.0 et 2", Mode::Tolerant.into()),
        ["1", "2"]
    );
}

fn marked(expected: &str, output: &str, matching: Matching) -> [String; 2] {
    let diff = pattern(expected).compare(output, matching).diff;
    [diff.expected, diff.actual].map(|spans| {
        let changed = spans.into_iter().filter(|span| span.changed);
        changed.map(|span| span.text).collect()
    })
}

#[test]
fn a_diff_tells_an_expression_in_words() {
    let shown = |expected: &str, lang| -> String {
        let diff = pattern(expected).compare("?", Mode::Tolerant).diff;
        let spans = diff.worded(Lang::Fr).worded(lang).expected;
        spans.into_iter().map(|span| span.text).collect()
    };
    for (regex, words) in [
        ("[0-9]+ ms", "‹a number› ms"),
        (r"-?[1-9]\d*(\.\d+)?", "‹a number›"),
        (r"\d+[.,]\d{2}\s*€", "‹a number›,‹digit›‹digit›€"),
        (r"^[Oo]ui|non$", "Oui"),
        (r"[A-Z][a-z]+\s+\w+:.+", "‹a word› ‹a word›:‹some text›"),
        ("(ab){2}={3}", "abab==="),
    ] {
        assert_eq!(shown(&format!("{{{{/{regex}/}}}}"), Lang::En), words);
    }
    assert_eq!(shown(r"{{/\d+/}} ms", Lang::Fr), "‹un nombre› ms");

    let marks = |expected, output| marked(expected, output, Mode::Tolerant.into());
    assert_eq!(
        marks(r"En {{/\d+ ms/}} : oui", "En 12 ms : non"),
        ["oui", "non"]
    );
    assert_eq!(
        marks(r"3 en {{/\d+/}} ms", "3 en un ms"),
        ["‹a number›", "un"]
    );
    assert_eq!(marks("essai{{*}} : 1", "essais : 2"), ["1", "2"]);
}

#[test]
fn tolerance_is_absolute_below_one_and_relative_above() {
    let within = |tolerance| Matching {
        tolerance: Some(tolerance),
        ..Matching::default()
    };
    for (expected, output, verdict) in [
        ("x = 0.14", "X=0.15", true),
        ("x = 0.14", "x = 0.151", false),
        ("1000 m", "1009.9 m", true),
        ("1000 m", "1011 m", false),
        ("0.001 -2.5", "-1e-03 -2,50", true),
        ("2", "2.000000", true),
        ("2.5kg", "2.501kg", true),
        ("2.5kg", "2.501g", false),
        ("2", "-2", false),
        ("2", "nan", false),
        ("1 2", "1", false),
        ("A100", "A101", false),
        ("{{...}}3.14", "pi : 3.1416", true),
        ("{{...}}3.14", "pi : 13.14", false),
    ] {
        let found = pattern(expected).matches(output, within(0.01));
        assert_eq!(found, verdict, "{expected:?} on {output:?}");
    }
    assert_eq!(marked("0 1.5 7", "1e-09 1.501 8", within(0.01)), ["7", "8"]);
    let exact = Matching {
        mode: Mode::Exact,
        ..within(0.01)
    };
    assert!(pattern("x 1.5\n").matches("x 1.501\n", exact));
    assert!(!pattern("x 1.5\n").matches("X 1.501\n", exact));
}

#[test]
fn strict_names_what_counts_and_leaves_the_rest_free() {
    let expected = "  Gagné : {{/[a-z]é/}}\n* *\n";
    for (output, differs_in) in [
        ("\n  Gagne\u{301} : té  \r\n\n* *", None),
        ("  Gagn\u{fffd} : té\n* *", None),
        ("  GAGNÉ : té\n* *", Some("case")),
        ("  Gagné : Té\n* *", Some("case")),
        ("  Gagne : té\n* *", Some("accents")),
        ("  Gagné : te\n* *", Some("accents")),
        (" Gagné : té\n* *", Some("spaces")),
        ("  Gagné: té\n* *", Some("spaces")),
        ("  Gagné : té\n**", Some("spaces")),
        ("  Gagné : té\n*\t*", Some("spaces")),
    ] {
        for name in ["case", "accents", "spaces"] {
            let strict = Strict {
                case: name == "case",
                accents: name == "accents",
                spaces: name == "spaces",
            };
            let matching = Matching {
                strict,
                ..Matching::default()
            };
            let is_right = differs_in != Some(name);
            assert_eq!(
                pattern(expected).matches(output, matching),
                is_right,
                "{name}: {output:?}"
            );
            let changes = pattern(expected).compare(output, matching).changes;
            assert_eq!(changes.is_empty(), is_right, "{name}: {output:?}");
        }
    }
}

const ANY_ORDER: Matching = Matching {
    mode: Mode::Tolerant,
    strict: Strict {
        case: false,
        accents: false,
        spaces: false,
    },
    tolerance: None,
    any_order: true,
};

#[test]
fn lines_in_any_order_each_count_once() {
    for (expected, output, verdict) in [
        ("1\n2\n3\n", "3\n\n1\n2", true),
        ("1\n2\n3\n", "3\n1\n", false),
        ("1\n2\n3\n", "3\n1\n2\n2\n", false),
        ("1\n1\n2\n", "1\n2\n2\n", false),
        ("1 2\n3\n", "3\n2 1\n", false),
        ("", "", true),
        (
            "a {{*}}\na {{1|2}}\nété",
            "a 1\nE\u{301}T\u{fffd}\na 3",
            true,
        ),
        ("a {{*}}\na {{1|2}}", "a 3\na 4", false),
        ("b\n{{...}}\na", "x\na\ny\nb", true),
        ("b\n{{...}}\na", "x\na\ny", false),
    ] {
        let found = pattern(expected).matches(output, ANY_ORDER);
        assert_eq!(found, verdict, "{expected:?} on {output:?}");
    }
    assert_eq!(
        marked("a 1\nb 2\nc 3\n", "c 3\nb 5\na 1\n", ANY_ORDER),
        ["2", "5"]
    );
    let close = Matching {
        tolerance: Some(0.1),
        ..ANY_ORDER
    };
    assert!(pattern("0.1\n0.2\n-0.5\n").matches("0.3\n-0.52\n0.2\n", close));
    assert!(!pattern("0.1\n0.2\n").matches("0.3\n0.3\n", close));
}

#[test]
fn long_outputs_are_paired_within_the_bound() {
    let close = Matching {
        tolerance: Some(1e-3),
        ..ANY_ORDER
    };
    let expected: String = (0..1500).map(|n| format!("{n}.0001\n")).collect();
    let printed: String = (0..1500).rev().map(|n| format!("{n}\n")).collect();
    assert!(pattern(&expected).matches(&printed, close));
    let wrong = printed.replace("\n250\n", "\n7\n");
    assert_eq!(marked(&expected, &wrong, close), ["250.0001", "7"]);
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
    let variables = CaseValues::from([("c".into(), "]]{{*}}".into())]);
    let dialogue = DialogueTemplate::parse("? [[{{c}}]]\n{{c}}\n[[^D]]")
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
    fn any_shuffle_of_the_lines_fits_any_order((lines, shuffled) in sentence().prop_flat_map(|lines| (Just(lines.clone()), Just(lines).prop_shuffle()))) {
        let expected = pattern(&lines.join("\n"));
        prop_assert!(expected.matches(&shuffled.join("\n"), ANY_ORDER));
        prop_assert!(!expected.matches(&shuffled[1..].join("\n"), ANY_ORDER));
    }

    #[test]
    fn escaped_text_stands_for_itself(text in "[\\[\\]{}'*|^Da ]{0,10}") {
        let source = format!("{0}[[{0}]]\n{0}", escape(&text));
        let dialogue = DialogueTemplate::parse(&source).unwrap().fill(&CaseValues::new()).unwrap();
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
