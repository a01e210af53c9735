fails: [redirections]
replace: {" | O_TRUNC": ""}
