fails: [count]
replace: {"text.lower().split()": "text.split()"}
