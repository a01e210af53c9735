# One cell is a wall from the west and not from the north.
exercise: exo5
fails: [walls]
replace:
  '== PLEINE)': '== PLEINE && !(l == 2 && c == 4 && colonne == 4))'
