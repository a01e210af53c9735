# What differs between x86-64 and AArch64 unless it is pinned. `bareme verify` proves it on either.
version: 1
reference: reference
wrong: wrong
exercises:
  - id: mean
    points: 4
    language: c
    memory_checks: true
    scenarios:
      - {id: digits, input: "246", output: "4"}
      - {id: none, input: "", output: "0"}
