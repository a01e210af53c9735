use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// Statements that another seed hardly gives, on variables whose names start with `name`.
fn lines(seed: u64, count: usize, name: &str) -> Vec<String> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let line = |_| {
        let [a, b, c] = [0; 3].map(|_| format!("{name}{}", random.random_range(0..5)));
        let number = random.random_range(0..30);
        match random.random_range(0..3) {
            0 => format!("if ({a} < {b} % {number}) {c} += {b} * {number};"),
            1 => format!("{a} = {b} / {number} - {c};"),
            _ => format!("while ({a} > {number}) {{ {a} -= {b} ^ {number}; }}"),
        }
    };
    (0..count).map(line).collect()
}

fn source(lines: &[String]) -> Vec<Source> {
    let (name, text) = ("main.c".to_owned(), lines.join("\n"));
    vec![Source { name, text }]
}

fn fingerprints(given: &[String], class: &[Vec<String>]) -> Vec<Fingerprint> {
    let column = Column {
        given: source(given),
        ..Column::default()
    };
    let reader = CodeReader::new(&column);
    let fingerprint = |lines: &Vec<String>| {
        let code = reader.read(&source(lines));
        Fingerprint {
            features: code.features,
            is_trivial: code.is_trivial,
            wrong_answers: None,
        }
    };
    class.iter().map(fingerprint).collect()
}

fn listed(given: &[String], class: &[Vec<String>]) -> Vec<(usize, usize)> {
    let pairs = FeatureIndex::new(&fingerprints(given, class)).pairs(|_, _| true);
    pairs.into_keys().collect()
}

fn independent(count: u64) -> Vec<Vec<String>> {
    (0..count).map(|seed| lines(seed, 20, "v")).collect()
}

#[test]
fn a_copy_shows_though_renamed_reordered_and_padded() {
    for seed in 0..10 {
        let mut copy = lines(seed, 20, "other");
        copy.rotate_left(7);
        for (at, dead) in lines(100 + seed, 8, "dead").into_iter().enumerate() {
            copy.insert(at * 3, dead);
        }
        let class = [independent(12), vec![copy]].concat();
        assert_eq!(listed(&[], &class), [(seed as usize, 12)]);
    }
}

#[test]
fn what_is_given_or_what_most_have_counts_for_nothing() {
    let common = lines(99, 60, "v");
    let class = |count| {
        Vec::from_iter(
            independent(count)
                .into_iter()
                .map(|own| [common.clone(), own].concat()),
        )
    };
    assert_eq!(listed(&[], &class(2)), [(0, 1)]);
    assert_eq!(listed(&common, &class(2)), []);
    assert_eq!(listed(&[], &class(9)), []);
}

#[test]
fn short_or_straight_programs_accuse_nobody() {
    let straight = Vec::from_iter((0..40).map(|number| format!("put({number}, \"*\");")));
    for program in [lines(1, 2, "v"), straight] {
        assert_eq!(listed(&[], &[program.clone(), program]), []);
    }
}

#[test]
fn wrong_answers_count_only_when_they_are_rare() {
    let score = |erring: usize| {
        let mut class = fingerprints(&[], &independent(20));
        for one in &mut class[..erring] {
            one.wrong_answers = Some("same".into());
        }
        let score = FeatureIndex::new(&class).scores(0)[1];
        (score.value, score.wrong_answers)
    };
    assert!(score(2).0 > score(0).0 && score(2).1 == Some(2));
    assert_eq!(score(8), score(0));
}

#[test]
fn a_large_ring_is_not_listed_pair_by_pair() {
    let class = [independent(60), vec![lines(99, 40, "v"); 30]].concat();
    let pairs = listed(&[], &class);
    assert!(pairs.len() <= 30 * 8 && pairs.iter().all(|&(a, _)| a >= 60));
    assert!((61..90).all(|member| pairs.contains(&(60, member))));
}

#[test]
fn passages_follow_moved_code_and_leave_out_the_given() {
    let [given, first, second] = [7, 8, 9].map(|seed| lines(seed, 5, "v"));
    let column = Column {
        given: source(&given),
        ..Column::default()
    };
    let original = source(&[&given[..], &first, &second].concat());
    let copy = source(&[lines(9, 5, "w"), given, lines(8, 5, "w")].concat());
    assert_eq!(
        passages(&column, [&original, &copy]),
        [[(0, 6..=10), (0, 11..=15)], [(0, 11..=15), (0, 1..=5)]]
    );
}
