# A Java class: calls, an exception, JUnit 5 and a rule.
version: 1
title: A bank account
points: 10
reference: reference
wrong: wrong
exercises:
  - id: account
    points: 10
    language: java
    source: Account.java
    rules:
      - {id: no-static, title: Each account has its own balance, forbid: [global], cap: 50%}
    scenarios:
      - id: opens
        title: An account opens with a balance that is not negative
        calls:
          - {call: "new Account(5).balance()", returns: "5"}
          - {call: "new Account(0).balance()", returns: "0"}
          - {call: "new Account(-1)", raises: IllegalArgumentException}
      - {id: transfers, title: "transfer(sum, to) moves all of the sum or nothing", weight: 2, tests: AccountTest.java}
