# The hints point the wrong way.
fails: [hints]
replace:
  'if essai < secret': 'if essai > secret'
