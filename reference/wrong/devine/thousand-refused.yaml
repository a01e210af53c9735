# The upper end of the range is left out.
fails: [bounds, extreme-secrets, returns]
replace:
  'x > 1000': 'x >= 1000'
