# A matrix library in C: floats within a tolerance, arrays, and values that come from the reference.
version: 1
title: Matrices
points: 10
reference: reference
wrong: wrong
exercises:
  - id: matrix
    points: 10
    language: c
    source: matrix.c
    tolerance: 1e-6
    memory_checks: 75%
    scenarios:
      - id: product
        title: multiply(a, b, out, rows, inner, columns)
        calls:
          - setup: double a[] = {1, 2, 3, 4, 5, 6}, b[] = {0.5, -1, 0.1}, out[] = {9, 9}; multiply(a, b, out, 2, 3, 1);
            call: out
            returns: "{-1.2, -2.4}"
          - setup: double a[] = {1, 2, 3, 4}, b[] = {0, 1, 1, 0.5}, out[4] = {0}; multiply(a, b, out, 2, 2, 2);
            call: out
            returns: "{2, 2, 4, 5}"
      - id: norm
        title: norm(a, rows, columns) is the Frobenius norm
        each: {x: [-2.5, 0, 1e3]}
        calls:
          - {setup: "double a[] = {{{x}}, 0.1, 3, 4, 5, 6};", call: "norm(a, 2, 3)"}
      - id: determinant
        title: determinant(a, size)
        weight: 2
        calls:
          - {setup: "double a[] = {0.5, 1, 3, 0.25};", call: "determinant(a, 2)", returns: "-2.875"}
          - {setup: "double a[] = {0, 1, 2, 3, 0, 4, 5, 6, 0};", call: "determinant(a, 3)", returns: "56"}
          - {setup: "double a[] = {1, 2, 2, 4};", call: "determinant(a, 2)", returns: "0"}
