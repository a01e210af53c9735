fails: [interrupt]
replace: {"    signal(SIGINT, SIG_IGN);\n": ""}
