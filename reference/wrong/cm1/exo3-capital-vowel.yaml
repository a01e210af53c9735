# A capital is taken for a vowel.
exercise: exo3
fails: [capitals]
replace:
  "c == 'y'": "c == 'y' || c == 'A'"
