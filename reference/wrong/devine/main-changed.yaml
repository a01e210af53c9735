# It behaves well, with a main that is not the given one.
fails: [given]
score: 10
replace:
  'int nbEssais = 10;': 'int nbEssais = 5 + 5;'
