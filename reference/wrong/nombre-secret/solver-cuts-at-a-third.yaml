# It finds every secret, in more guesses than needed.
exercise: solveur
fails: [solver]
replace:
  '(bas + haut) / 2': 'bas + (haut - bas) / 3'
