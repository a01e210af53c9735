# A line of debugging is left in.
fails: [secrecy]
replace:
  'let mut coups = 0;': 'let mut coups = 0; println!("Le secret est {secret}");'
