# A sum of 15 is not counted.
exercise: exo4
fails: [probability]
replace:
  '>= SEUIL': '> SEUIL'
