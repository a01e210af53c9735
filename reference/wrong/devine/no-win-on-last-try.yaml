# The tenth try cannot win.
fails: [victory, first-or-last]
replace:
  'if (x == n)': 'if (x == n && nbEssais > 1)'
