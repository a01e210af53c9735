# It prints the right text with the wrong type.
exercise: exo2
fails: [b]
score: 1.5
replace:
  'unsigned int b': 'int b'
