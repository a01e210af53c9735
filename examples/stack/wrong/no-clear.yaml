fails: [unit]
score: 8
replace: {"void stack_clear": "void stack_destroy"}
