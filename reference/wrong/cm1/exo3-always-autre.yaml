# One reply for all earns a third at most.
exercise: exo3
fails: [vowels, y, consonants]
score: 2
replace:
  'c = getchar();': 'c = getchar() * 0;'
