fails: [digits, memory]
replace:
  "digits[3]": "digits[2]"
