fails: [pipes]
replace: {"        if (last < count) close(ends[1]);\n": ""}
