# The right answer, with nothing enumerated.
exercise: exo4
fails: [enumerates]
score: 1.25
