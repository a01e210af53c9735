use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::model::outcome::Cases;

fn check(id: &str, weight: f64, cap: Option<f64>) -> Check {
    Check {
        id: id.to_owned(),
        weight,
        cap,
        ..Check::default()
    }
}

fn scheme(checks: &[Check]) -> Scheme<'_> {
    Scheme {
        id: "ex",
        title: None,
        points: 10.0,
        bonus: false,
        rescue_rate: 0.5,
        checks: checks.iter().collect(),
    }
}

fn verdicts(checks: &[Check], statuses: &[Status]) -> Verdicts {
    let mut verdicts = Verdicts::default();
    for (check, &status) in checks.iter().zip(statuses) {
        let mut verdict = Verdict {
            status,
            ..Verdict::default()
        };
        if status == Status::Failed {
            verdict.findings.push(Fact::WrongOutput { turn: 0 }.into());
        }
        verdicts.checks.insert(check.id.clone(), verdict);
    }
    verdicts
}

/// The score, the points pending and the maximum.
fn points(checks: &[Check], verdicts: Verdicts) -> [f64; 3] {
    let mark = mark(&scheme(checks), verdicts).mark;
    [mark.score, mark.pending, mark.max]
}

use Status::{Failed, Missing, Passed, Review, Skipped};

#[test]
fn points_are_shared_by_weight() {
    let checks = [
        check("a", 1.0, None),
        check("b", 1.0, None),
        check("c", 3.0, None),
    ];
    let points = |statuses| points(&checks, verdicts(&checks, statuses));
    assert_eq!(points(&[Failed, Passed, Passed]), [8.0, 0.0, 10.0]);
    assert_eq!(points(&[Passed, Passed, Review]), [4.0, 6.0, 10.0]);
    assert_eq!(points(&[Skipped, Passed, Passed]), [8.0, 0.0, 8.0]);
}

#[test]
fn cases_earn_their_share_unless_all_must_pass() {
    let mut checks = [check("a", 1.0, None)];
    let mut found = verdicts(&checks, &[Failed]);
    let verdict = found.checks.get_mut("a").unwrap();
    verdict.credit = 3.0;
    verdict.cases = Cases {
        total: 4,
        passed: 3,
        failed: Vec::new(),
    };
    assert_eq!(points(&checks, found.clone())[0], 7.5);
    checks[0].all_or_nothing = true;
    assert_eq!(points(&checks, found)[0], 0.0);
}

#[test]
fn a_cap_needs_a_fault_of_its_own_and_holds_back_points_under_review() {
    let checks = [check("a", 1.0, None), check("rule", 0.0, Some(0.25))];
    assert_eq!(
        points(&checks, verdicts(&checks, &[Passed, Failed])),
        [2.5, 0.0, 10.0]
    );
    assert_eq!(
        points(&checks, verdicts(&checks, &[Passed, Review])),
        [2.5, 7.5, 10.0]
    );
    let mut not_run = verdicts(&checks, &[Passed, Failed]);
    not_run.checks.get_mut("rule").unwrap().findings = vec![Fact::NotRunLimits.into()];
    assert_eq!(points(&checks, not_run), [10.0, 0.0, 10.0]);
}

#[test]
fn the_lower_of_a_cap_and_a_rescue_applies() {
    for (cap, score, applied) in [
        (0.25, 2.5, AdjustmentKind::Cap),
        (0.75, 5.0, AdjustmentKind::Rescue),
    ] {
        let checks = [check("a", 1.0, None), check("rule", 0.0, Some(cap))];
        let mut found = verdicts(&checks, &[Passed, Failed]);
        found.allowances.push("c99".to_owned());
        let outcome = mark(&scheme(&checks), found);
        let kinds: Vec<_> = outcome
            .adjustments
            .iter()
            .filter(|one| one.applied)
            .map(|one| one.kind)
            .collect();
        assert_eq!((outcome.mark.score, kinds), (score, vec![applied]));
    }
}

#[test]
fn an_exercise_that_was_not_run_is_zero_or_pending() {
    let checks = [check("a", 1.0, None), check("rule", 0.0, Some(0.5))];
    let refused = |status| points(&checks, Verdicts::refused(status, Vec::new()));
    assert_eq!(refused(Missing), [0.0, 0.0, 10.0]);
    assert_eq!(refused(Status::Error), [0.0, 10.0, 10.0]);
}

#[test]
fn a_bonus_adds_to_the_score_alone_and_its_absence_is_no_failure() {
    let checks = [check("a", 1.0, None)];
    let bonus = Scheme {
        bonus: true,
        ..scheme(&checks)
    };
    let main = mark(&scheme(&checks), verdicts(&checks, &[Passed]));
    let earned = total(&[main.clone(), mark(&bonus, verdicts(&checks, &[Passed]))]);
    assert_eq!((earned.score, earned.max), (20.0, 10.0));
    let absent = total(&[main, mark(&bonus, Verdicts::refused(Missing, Vec::new()))]);
    assert_eq!((absent.status, absent.score), (Passed, 10.0));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn settling_a_review_lands_within_the_points_pending(
        rows in prop::collection::vec((1..5u8, prop::option::of(0..=4u8), 0..3usize, any::<bool>()), 1..6),
    ) {
        let (mut checks, mut before, mut after) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (weight, cap, status, is_upheld)) in rows.into_iter().enumerate() {
            checks.push(check(&index.to_string(), weight.into(), cap.map(|cap| f64::from(cap) / 4.0)));
            let status = [Passed, Failed, Review][status];
            before.push(status);
            after.push(match status {
                Review if is_upheld => Passed,
                Review => Failed,
                settled => settled,
            });
        }
        let [score, pending, max] = points(&checks, verdicts(&checks, &before));
        let [settled, ..] = points(&checks, verdicts(&checks, &after));
        prop_assert!(score - 1e-6 <= settled && settled <= score + pending + 1e-6);
        prop_assert!(score >= 0.0 && score + pending <= max + 1e-6);
    }
}
