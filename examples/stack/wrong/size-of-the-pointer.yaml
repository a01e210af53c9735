fails: [memory]
score: 6
replace: {"sizeof *pushed": "sizeof pushed"}
