# A C++ class: methods, operators, an exception, and containers that are checked for bounds.
version: 1
title: Polynomials
points: 10
reference: reference
wrong: wrong
exercises:
  - id: polynomial
    points: 10
    language: cpp
    source: [polynomial.cpp, polynomial.hpp]
    scenarios:
      - id: degree
        title: Leading zeros do not count, and the zero polynomial has no degree
        calls:
          - {call: "Polynomial({1, 0, 2}).degree()", returns: "2"}
          - {call: "Polynomial({1, 3, 0, 0}).degree()", returns: "1"}
          - {call: "Polynomial({0, 0}).degree()", raises: "std::domain_error"}
      - id: value
        title: p(x) is the value at x
        each: {x: [-2, 0, 0.5]}
        calls:
          - {call: "Polynomial({1, -3, 2})({{x}})"}
      - id: sum
        title: Polynomials of any degrees can be added
        weight: 2
        calls:
          - {call: "(Polynomial({1, 2}) + Polynomial({1, 1, 5})).coefficients()", returns: "{2, 3, 5}"}
          - {call: "(Polynomial({1, 2, 5}) + Polynomial({1, 1})).coefficients()", returns: "{2, 3, 5}"}
          - {call: "(Polynomial({1, 2}) + Polynomial({1, -2})).coefficients()", returns: "{2}"}
