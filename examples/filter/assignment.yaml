# An image filter: binary files in and out, with each case's values in the files' names.
version: 1
title: Image filter
points: 10
reference: reference
wrong: wrong
exercises:
  - id: filter
    title: filter grey|mirror|blur IN.ppm OUT.ppm
    points: 10
    language: c
    source: filter.c
    memory_checks: 75%
    scenarios:
      - id: colours
        title: grey takes the rounded mean, and mirror swaps left and right
        weight: 4
        each: {filter: [grey, mirror], image: [flag, ramp]}
        args: ["{{filter}}", "{{image}}.ppm", out.ppm]
        files: {"{{image}}.ppm": "images/{{image}}.ppm"}
        writes: {out.ppm: "expected/{{image}}-{{filter}}.ppm"}
        output: ""
      - id: blur
        title: blur takes the rounded mean of a pixel and its neighbours
        weight: 4
        hint: A pixel on the edge has fewer neighbours, and each mean is of the original pixels.
        each: {image: [flag, ramp, dot]}
        args: [blur, "{{image}}.ppm", out.ppm]
        files: {"{{image}}.ppm": "images/{{image}}.ppm"}
        writes: {out.ppm: "expected/{{image}}-blur.ppm"}
        output: ""
      - id: absent
        title: An image that does not exist is reported, with exit status 1
        weight: 2
        args: [grey, absent.ppm, out.ppm]
        dialogue: "{{...}}absent.ppm{{...}}"
        exit: 1
