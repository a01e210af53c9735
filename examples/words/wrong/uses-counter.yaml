fails: [by-hand]
score: 5
replace: {"    counts = count(text)": "    from collections import Counter\n    counts = Counter(count(text))"}
