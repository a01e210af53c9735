# The secret is always the middle.
fails: [range, secrecy]
replace:
  'rust_hepia_lib::gen(0, maximum + 1)': 'maximum / 2'
