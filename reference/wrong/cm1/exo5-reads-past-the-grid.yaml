# The cell is read before the frame is tested, so leaving is a crash.
exercise: exo5
fails: [memory, frame, turns]
replace:
  'if (l < 0 ||': 'if (!grille[l][c] || l < 0 ||'
