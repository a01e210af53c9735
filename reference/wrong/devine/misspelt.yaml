# One word is misspelt, in every game.
fails: [wording]
replace:
  'Il te reste': 'Il te rest'
