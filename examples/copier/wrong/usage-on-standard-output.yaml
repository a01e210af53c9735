fails: [usage]
replace: {", stderr);": ", stdout);"}
