# It stops after the first pair.
fails: [files]
replace:
  while: if
