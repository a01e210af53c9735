# It prints the right text from another skeleton.
exercise: exo2
fails: [skeleton]
score: 1
replace:
  'c = 111': "c = 'o'"
