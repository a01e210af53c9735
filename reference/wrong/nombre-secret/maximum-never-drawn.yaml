# The upper bound of gen is excluded.
fails: [range]
replace:
  'gen(0, maximum + 1)': 'gen(0, maximum)'
