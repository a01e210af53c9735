function-missing = `{ $name }` est absent de votre code, ou porte un autre nom.
wrong-value = `{ $call }` renvoie { $actual } au lieu de { $expected }.
wrong-long-value = `{ $call }` ne renvoie pas la valeur attendue.
wrong-exception = `{ $call }` lève { $actual } au lieu de { $expected }.
no-exception = `{ $call }` renvoie { $actual }, alors que l'appel doit échouer avec `{ $expected }`.
panic-expected = Ce test doit paniquer, avec un message qui contient « { $message } ».
assertion-false = `{ $expression }` est faux.
comparison-false = `{ $expression }` est faux : le membre de gauche vaut { $left }, et celui de droite { $right }.
ended-in-call = Le programme s'est terminé au milieu du test. Une fonction doit rendre la main, et non quitter le programme.
memory-outside-container = Le programme utilise un élément que son conteneur n'a pas : un indice hors limites, ou un conteneur vide.
leak = { $blocks ->
    [one] Un bloc de mémoire a été alloué et jamais libéré.
   *[other] { $blocks } blocs de mémoire ont été alloués et jamais libérés.
    }
leak-here = { $blocks ->
    [one] un bloc alloué ici n'a jamais été libéré.
   *[other] { $blocks } blocs alloués ici n'ont jamais été libérés.
    }
leak-check = Toute la mémoire allouée est libérée
warning-check = Le compilateur ne donne aucun avertissement
spec-no-tests = { $name } ne contient aucun test que son outil trouverait, ou ne peut pas être lu.
spec-case-fails-reference = `{ $case }` ne peut pas non plus appeler la référence : { $cause }
spec-value-unknown = `{ $case }` donne une valeur qui ne peut pas être affichée, ni donc comparée. Appelez un de ses champs ou une de ses méthodes.
spec-call-needs-reference = un appel sans `returns` ni `raises` demande `reference:` en tête de la spécification.
doctor-cpp = Compilateur C++
doctor-cpp-remedy = Installez g++, ou nommez un compilateur dans la variable CXX. Seuls les exercices en C++ en ont besoin.
doctor-python = Python
doctor-python-remedy = Installez python3, 3.9 ou plus récent, avec les paquets du système. Seuls les exercices en Python en ont besoin.
