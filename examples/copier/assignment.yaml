# A copy of `cp -r`: whole folders in `files` and `writes`, and scenarios that look at no output.
version: 1
title: Copying a folder
points: 10
reference: reference
wrong: wrong
exercises:
  - id: copy
    points: 10
    language: c
    source: copy.c
    rules:
      - {id: by-hand, title: No command does the work, forbid: ["system()", "popen()", "fork()"], cap: 25%}
    scenarios:
      - id: tree
        title: Files, folders, links and the right to execute are copied
        weight: 3
        args: [from, to]
        files: {from: data/tree}
        writes: {to: data/tree, from: data/tree}
        exit: 0
      - id: usage
        title: Without two arguments, it says how it is used
        stderr: "usage{{...}}"
        exit: 2
      - id: missing
        title: A source that does not exist is named
        args: [nowhere, to]
        stderr: "{{...}}nowhere{{...}}"
        exit: 1
