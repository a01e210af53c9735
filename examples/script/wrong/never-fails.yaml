fails: [absent]
replace: {"exit 2": "exit 0"}
