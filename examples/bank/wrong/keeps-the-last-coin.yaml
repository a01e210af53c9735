fails: [transfers]
replace: {"sum > balance": "sum >= balance"}
