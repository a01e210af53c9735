starter-holds-answers = le dossier du code de départ contient le sujet ou les solutions. Donnez-lui un dossier à part.
pack-holds-solution = le paquet des étudiants contiendrait la solution de référence, sous le nom { $name }.
