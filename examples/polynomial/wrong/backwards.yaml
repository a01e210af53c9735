fails: [value]
replace: {"terms.rbegin(); term != terms.rend()": "terms.begin(); term != terms.end()"}
