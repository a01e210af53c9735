wrong-errors = Ce que le programme a écrit sur la sortie d'erreur n'est pas ce qui est attendu.
folder-not-made = Le programme n'a pas créé le dossier { $name }.
file-not-asked-for = Le programme a laissé { $name }, qui ne devrait pas s'y trouver.
file-not-plain = { $name } devrait être un fichier ordinaire.
file-not-executable = Le fichier { $name } devrait être exécutable.
file-executable = Le fichier { $name } ne devrait pas être exécutable.
link-not-made = { $name } devrait être un lien symbolique vers `{ $expected }`.
wrong-link-target = Le lien { $name } pointe vers `{ $actual }`, et devrait pointer vers `{ $expected }`.
race-check = Deux threads n'utilisent jamais une variable en même temps sans verrou
data-race = Deux threads utilisent ici la même mémoire, l'un d'eux y écrit, et rien n'oblige l'un à attendre l'autre.
races-unchecked = Ce programme ne peut pas être compilé ou exécuté sous le ThreadSanitizer, alors qu'un programme juste le peut.
skipped-no-thread-sanitizer = Ignoré : le ThreadSanitizer du compilateur est absent ou ne démarre pas ici.
spec-bad-variable = `{ $name }` ne peut pas être définie : un nom n'est pas vide, ne contient pas de `=` et n'est pas `LD_PRELOAD`.
spec-build-limit-in-scenario = `build` va dans les `limits` de l'exercice, car une seule compilation sert à tous ses scénarios.
interrupt-ignored = Ctrl-C devrait arrêter le programme, qui continue comme si la touche n'avait pas été pressée.
interrupt-perhaps-ignored = Après Ctrl-C, le programme continue jusqu'à sa fin comme si la touche n'avait pas été pressée. L'exercice n'a pas de solution de référence pour dire s'il le doit.
child-crashed = Un processus fils a planté, et n'a donc pas fini son travail.
