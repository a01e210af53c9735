placeholder-digit = ‹chiffre›
placeholder-number = ‹un nombre›
placeholder-letter = ‹lettre›
placeholder-word = ‹un mot›
placeholder-character = ‹caractère›
placeholder-text = ‹du texte›
source-not-utf8 = { $name } n'est pas en UTF-8, ce qu'exige le compilateur. Il a été compilé avec ses lettres accentuées illisibles : enregistrez-le en UTF-8.
