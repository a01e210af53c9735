# A Rust library: the student's own types, a panic, and a file of #[test] functions.
version: 1
title: Intervals
points: 10
reference: reference
wrong: wrong
exercises:
  - id: intervals
    points: 10
    language: rust
    source: lib.rs
    warnings: 90%
    scenarios:
      - id: new
        title: An interval cannot end before it starts
        calls:
          - {call: "Interval::new(3, 3).length()", returns: "0"}
          - {call: "Interval::new(-2, 5).length()", returns: "7"}
          - {call: "Interval::new(4, 3).length()", raises: panic}
      - id: overlap
        title: overlap gives the common part, if there is one
        weight: 2
        calls:
          - {call: "Interval::new(1, 5).overlap(Interval::new(3, 9))", returns: "Some(Interval::new(3, 5))"}
          - {call: "Interval::new(1, 3).overlap(Interval::new(3, 9))", returns: "Some(Interval::new(3, 3))"}
          - {call: "Interval::new(4, 9).overlap(Interval::new(1, 3))", returns: "None"}
      - {id: merge, title: merge joins the intervals that touch, weight: 2, tests: tests.rs}
