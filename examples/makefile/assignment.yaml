# yaml-language-server: $schema=../../docs/assignment.schema.json
version: 1
title: Greatest common divisor
points: 10
reference: reference
wrong: wrong

exercises:
  - id: gcd
    points: 10
    language: c
    source: main.c
    build: make
    run: ./gcd
    memory_checks: 75%
    warnings: 90%
    scenarios:
      - id: files
        title: One divisor for each pair
        io: tests/*.in
      - id: drawn
        title: Other pairs
        generate:
          values: {a: 1..500, b: 1..500}
          pipe: "{{a}} {{b}}\n"
