mark = Note : { $mark }
mark-review = Un enseignant doit examiner les points en attente.
mark-error = Les points en attente n'ont pas pu être jugés, sans que le travail y soit pour rien.
with-pending = { $mark } (+ { $pending } en attente)
with-cases = { $name } ({ $passed } cas sur { $total })
worth = { $points } pt
bonus-exercise = { $name } (bonus)
status-passed = réussi
status-failed = échoué
status-missing = absent
status-review = à revoir
status-error = erreur
status-skipped = ignoré
expected = attendu
actual = obtenu
nothing = (rien)
replay = Pour le rejouer : { $command }
same-cause = Même cause que pour « { $check } ».
in-case = Cas { $case } : { $cause }
alike-cases = { $count ->
    [one] De même dans un autre cas : { $cases }
   *[other] De même dans { $count } autres cas : { $cases }
    }
capped = L'exercice est plafonné à { $limit } pt car ceci a échoué : « { $check } ».
rescued = Le programme ne compile qu'après réparation ({ $repairs }) et garde { $percent } % de ses points.
repair-spaces = espaces insécables remplacées
repair-c99 = C99 autorisé
repair-windows = fonctions de Windows fournies
hidden-check = Test caché { $number }
hidden-details = Le détail de ce test est caché.
memory-check = Aucun accès hors d'un tableau ou d'une variable
construct-name-loop = boucle
construct-name-recursion = récursivité
construct-name-array = tableau
construct-name-function = fonction
construct-name-global = variable globale
