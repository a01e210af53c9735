use super::*;

fn all(bounds: &[(i32, i32)]) -> Vec<Interval> {
    let new = |&(start, end)| Interval::new(start, end);
    bounds.iter().map(new).collect()
}

#[test]
fn nothing_gives_nothing() {
    assert!(merge(Vec::new()).is_empty());
}

#[test]
fn the_order_does_not_matter() {
    assert_eq!(
        merge(all(&[(7, 9), (1, 3), (3, 5)])),
        all(&[(1, 5), (7, 9)])
    );
}

#[test]
fn an_interval_inside_another_disappears() {
    assert_eq!(merge(all(&[(1, 9), (2, 3)])), all(&[(1, 9)]));
}
