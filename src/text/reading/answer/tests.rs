use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn read(value: &str, given: &[f64], output: &str) -> Stated {
    let mut answer = Answer::parse(value).unwrap();
    answer.given = given.to_vec();
    answer.read(output)
}

#[track_caller]
fn assert_right(value: &str, given: &[f64], outputs: &[&str]) {
    for output in outputs {
        let statement = read(value, given, output);
        assert!(
            matches!(statement, Stated::Right { .. }),
            "{output}: {statement:?}"
        );
    }
}

#[track_caller]
fn assert_wrong(value: &str, given: &[f64], outputs: &[(&str, &str)]) {
    for (output, found) in outputs {
        assert_eq!(
            read(value, given, output),
            Stated::Wrong((*found).to_owned()),
            "{output}"
        );
    }
}

#[test]
fn a_share_is_read_in_any_honest_form() {
    assert_right(
        "6/36",
        &[],
        &[
            "0.166667",
            "0,16",
            "Avec 2 dés à 6 faces, P(7) = 1.67e-01",
            "16.7 % (1 chance sur 6)",
            "17%",
            "6 lancers gagnants sur un total de 36",
            "Sur 36 lancers, 6 font 7.",
            "Probabilité (en %) :\n16.67",
            "Perdre : 83.3 %\nGagner : 16.7 %",
            "6/36 * 100 = 16.67 %",
            "Total : 36/36\nChance : 1/6",
            "P(7) = 0.1667\nP(2) = 0.0278",
            "Moyenne : 7.0\nTemps : 0.001 s\nProbabilité : 0.17",
            "2 dice of 6 faces: 1 in 6",
            "1/7 = 0.14\n2/12 = 0.17\n5/30 = 0.17\n6/36 = 0.17",
        ],
    );
}

#[test]
fn a_wrong_share_beside_the_right_one_is_wrong() {
    assert_wrong(
        "6/36",
        &[7.0],
        &[
            ("6/36 = 0.000000", "0.000000"),
            ("6/36 = 0", "0"),
            ("6/36 = 6.000000", "6.000000"),
            ("0.1667 %", "0.1667 %"),
            ("Probabilité : 16.67", "16.67"),
            ("5 sur 36", "5 sur 36"),
            ("36/6", "36/6"),
            ("Probabilité : 0.8333", "0.8333"),
            ("P(6) = 0.1667\nP(7) = 0.1389", "0.1389"),
        ],
    );
}

#[test]
fn a_plain_number_is_read_among_others() {
    assert_right(
        "55",
        &[10.0],
        &[
            "55",
            "La somme de 1 à 10 est 55.",
            "1 + 2 + 3 + 49 = 55",
            "n = 10\nsomme = 55\nmoyenne = 5.5",
            "Note : 55/100",
            "55.000000",
            "somme = 36\nsomme = 45\nsomme = 55",
            "1 2 3 4 5 6 7 8 9 10\nTotal : 55",
        ],
    );
    assert_right(
        "3628800",
        &[],
        &["3 628 800", "10! = 3,628,800", "3.6288e+06"],
    );
    assert_right("19.63495", &[2.5], &["Rayon 2.5 : aire 19,63 cm2", "19.6"]);
    assert_right("-40", &[], &["Il fait -40 degrés"]);
    assert_right("0", &[], &["reste : 0"]);
}

#[test]
fn a_wrong_number_offered_as_the_answer_is_wrong() {
    assert_wrong(
        "55",
        &[10.0],
        &[
            ("La somme de 1 à 10 est 45", "45"),
            ("55 ou 56", "56"),
            ("54 55 56", "56"),
            ("somme = 54\nsomme = 55", "54"),
            ("55 termes\nRésultat : 7", "7"),
            ("55.4", "55.4"),
            ("-55", "-55"),
            ("155", "155"),
        ],
    );
    assert_wrong("2", &[2.0], &[("La factorielle de 2 vaut 1", "1")]);
}

#[test]
fn what_is_neither_right_nor_wrong_says_why() {
    assert_eq!(read("6/36", &[], "0.2"), Stated::TooCoarse("0.2".into()));
    assert_eq!(
        read("12.5", &[], "Moyenne : 12"),
        Stated::TooCoarse("12".into())
    );
    assert_eq!(read("6/36", &[], "Il y a 6 cas."), Stated::Absent);
    assert_eq!(read("55", &[10.0], "Somme jusqu'à 10 :"), Stated::Absent);
    assert_eq!(read("55", &[], "53\n54\n55"), Stated::AmongOthers);
    let table = "6 : 0.139\n7 : 0.167\n8 : 0.139";
    assert_eq!(read("6/36", &[], table), Stated::AmongOthers);
    assert_right("6/36", &[7.0], &[table]);
}

#[test]
fn forms_labels_and_exactness_are_told() {
    let mut share = Answer::parse("25%").unwrap();
    share.forms = vec![NumberForm::Percent];
    assert_eq!(share.read("0.25"), Stated::OtherForm("0.25".into()));

    let mut area = Answer::parse("12").unwrap();
    area.about = vec!["Aire".to_owned()];
    assert_eq!(
        area.read("Aire : 14, périmètre : 12"),
        Stated::Wrong("14".into())
    );
    assert!(matches!(
        area.read("Périmètre : 14\nAire : 12"),
        Stated::Right { .. }
    ));

    assert_eq!(read("6/36", &[], "0.17"), Stated::Right { is_exact: false });
    assert_eq!(
        read("6/36", &[], "0.166667"),
        Stated::Right { is_exact: true }
    );
    for value in ["", "1/0", "six", "inf"] {
        assert!(Answer::parse(value).is_err(), "{value}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
    #[test]
    fn text_without_the_digits_of_the_answer_never_states_it(
        output in "( sur |aire|[-=:%/.,e+é \n]|[0-3]|\\PL){0,40}",
        labelled: bool,
    ) {
        for value in ["987", "0.98765"] {
            let mut answer = Answer::parse(value).unwrap();
            answer.decimals = 5;
            answer.about.extend(labelled.then(|| "aire".to_owned()));
            let is_right = matches!(answer.read(&output), Stated::Right { .. });
            prop_assert!(!is_right || output.contains('9'));
        }
    }
}
