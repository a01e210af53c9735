# One cell is a wall from the west and not from the north. The walk stops there, short of the exit.
exercise: exo5
fails: [walls, frame, turns]
replace:
  '== PLEINE)': '== PLEINE && !(l == 2 && c == 4 && colonne == 4))'
