# A move to the east enters a wall, and then the step back fails.
exercise: exo5
fails: [moves]
replace:
  '== PLEINE)': "== PLEINE && ordre != 'E')"
