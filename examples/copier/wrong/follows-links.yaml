fails: [tree]
replace: {"lstat(": "stat("}
