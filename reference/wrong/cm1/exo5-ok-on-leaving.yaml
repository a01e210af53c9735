# The leaving order gets an OK.
exercise: exo5
fails: [presentation]
replace:
  'printf("Vous': 'puts("OK"); printf("Vous'
