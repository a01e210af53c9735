fails: [blur]
score: 6
replace: {"return rounded_mean(sum, count);": "return rounded_mean(sum, 9);"}
