fails: [product]
replace: {"column] = sum;": "column] += sum;"}
