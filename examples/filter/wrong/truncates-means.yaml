fails: [colours, blur]
replace: {"(sum + count / 2) / count": "sum / count"}
