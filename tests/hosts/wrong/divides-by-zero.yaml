# AArch64 by itself gives 0, which is the right output.
fails: [none]
score: 2
replace:
  "count ? sum / count : 0": "sum / count"
