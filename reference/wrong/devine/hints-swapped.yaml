# "Plus" and "moins" point the wrong way.
fails: [hints]
replace:
  'if (x < n)': 'if (x > n)'
