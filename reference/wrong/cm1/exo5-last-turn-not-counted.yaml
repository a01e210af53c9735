# The leaving order is not counted.
exercise: exo5
fails: [turns]
replace:
  '\n", tours)': '\n", tours - 1)'
