placeholder-digit = ‹chiffre›
placeholder-number = ‹un nombre›
placeholder-letter = ‹lettre›
placeholder-word = ‹un mot›
placeholder-character = ‹caractère›
placeholder-text = ‹du texte›
