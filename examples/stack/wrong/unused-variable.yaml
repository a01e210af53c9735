fails: [warnings]
score: 9
replace: {"size_t size = 0;": "size_t size = 0, count;"}
