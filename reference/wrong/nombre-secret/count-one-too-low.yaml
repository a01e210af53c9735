# The winning guess is not counted.
fails: [count]
replace:
  '{coups}")': '{}", coups - 1)'
