# The count is shown before it is lowered.
fails: [tries]
replace:
  '\n", nbEssais - 1)': '\n", nbEssais)'
