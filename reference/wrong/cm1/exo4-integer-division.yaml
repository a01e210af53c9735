# The division is whole, and gives 0.
exercise: exo4
fails: [probability]
replace:
  '(double) favorables / total': '(double) (favorables / total)'
