fails: [blur, memory]
replace: {"row < image->height": "row <= image->height"}
