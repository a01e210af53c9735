fails: [merge]
replace: {"last.end.max(next.end)": "next.end"}
