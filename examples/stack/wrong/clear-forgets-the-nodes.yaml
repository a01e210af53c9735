fails: [leaks]
replace: {"    int ignored;\n    while (stack_pop(s, &ignored)) {\n    }\n": "    s->top = NULL;\n"}
