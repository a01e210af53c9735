# The last letter is not a lower-case one.
exercise: exo3
fails: [consonants]
replace:
  "c <= 'z'": "c < 'z'"
