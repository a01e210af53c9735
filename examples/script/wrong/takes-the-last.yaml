fails: [first, spaces]
replace: {"} > $": "} >= $"}
