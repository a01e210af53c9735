fails: [determinant]
replace: {"        sign = -sign;\n": ""}
