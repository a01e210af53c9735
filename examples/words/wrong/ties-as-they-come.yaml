fails: [top]
replace: {"(-counts[word], word)": "-counts[word]"}
