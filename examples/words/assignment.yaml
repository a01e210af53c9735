# Python functions: calls, an exception, a file of tests and a rule.
version: 1
title: Counting words
points: 10
reference: reference
wrong: wrong
exercises:
  - id: words
    points: 10
    language: python
    source: words.py
    rules:
      - {id: by-hand, title: Counter is not used, forbid: ["Counter()"], cap: 50%}
    scenarios:
      - id: count
        title: count(text) says how often each word comes, in any letter case
        weight: 2
        calls:
          - {call: "count('')", returns: "{}"}
          - {call: "count('to be or not to  be')", returns: "{'to': 2, 'be': 2, 'or': 1, 'not': 1}"}
          - {call: "count('Hop hop HOP')", returns: "{'hop': 3}"}
      - id: length
        title: mean_length(text), which an empty text does not have
        calls:
          - {call: "mean_length('a bc de')", returns: "5 / 3"}
          - {call: "mean_length(' ')", raises: ValueError}
      - {id: top, title: "top(text, n) gives the commonest words", weight: 2, tests: test_words.py}
