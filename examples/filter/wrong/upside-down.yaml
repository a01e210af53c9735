fails: [colours]
score: 8
replace: {"image->width - 1 - x, y": "x, image->height - 1 - y"}
