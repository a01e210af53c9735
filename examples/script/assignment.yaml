# A shell script: arguments, files, an exit status and a rule on commands.
version: 1
title: The longest line
points: 10
reference: reference
wrong: wrong
exercises:
  - id: longest
    points: 10
    language: shell
    source: longest.sh
    rules:
      - {id: by-hand, title: Neither awk nor sort is used, forbid: ["awk()", "sort()"], cap: 50%}
    scenarios:
      - {id: first, title: The first of the longest lines is printed, args: [poem.txt], files: {poem.txt: poem.txt}, output: "a rose is red"}
      - {id: spaces, title: A file's name may hold a space, args: [my poem.txt], files: {my poem.txt: poem.txt}, output: "a rose is red"}
      - {id: absent, title: A file that is not there is an error, args: [none.txt], output: "", exit: 2}
