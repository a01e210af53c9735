# Giving up prints nothing.
fails: [abandon, giving-up, random-games]
replace:
  'printf("Abandon !\n");': ''
