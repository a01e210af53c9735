# The comment does not depend on the count.
fails: [comment]
replace:
  'On peut aller plus vite.': "Vous avez joué aussi bien qu'un ordinateur."
