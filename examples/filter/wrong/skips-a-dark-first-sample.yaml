# A space in the format swallows every byte that looks like one.
fails: [colours, blur]
replace: {'255", &image->width, &image->height) == 2 && fgetc(file) != EOF': '255 ", &image->width, &image->height) == 2'}
