fails: [norm]
replace: {"return sqrt(sum);": "return sum;"}
