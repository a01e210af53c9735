fails: [opens]
replace: {"balance < 0": "balance < -1"}
