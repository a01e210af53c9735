# One line is a column off: a slip.
exercise: exo1
fails: [figure]
score: 1.5
replace:
  '"( ( o o ) )"': '" ( ( o o ) )"'
