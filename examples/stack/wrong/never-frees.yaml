fails: [leaks]
score: 8
replace: {"    free(popped);\n": ""}
