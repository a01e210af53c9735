# Only a generated input is long enough to show this.
fails: [drawn]
replace:
  "seconds // 3600": "seconds // 3600 % 24"
