rule-function-missing = La fonction `{ $name }` est absente.
construct-missing-in = `{ $function }`, ou une fonction qu'elle appelle, doit utiliser l'un de ces éléments : { $constructs }.
construct-forbidden-in = `{ $construct }` n'est pas autorisé dans `{ $function }`, ni dans les fonctions qu'elle appelle.
construct-perhaps-reached = `{ $construct }` n'est pas autorisé dans `{ $function }`, et le correcteur ne peut pas savoir si `{ $function }` appelle ce code.
linter-remark = Style : { $remark }
linter-more-remarks = L'analyseur de style a { $count ->
        [one] une autre remarque
       *[other] { $count } autres remarques
    }.
linter-failed = l'analyseur de style a échoué sans remarque de la forme FICHIER:LIGNE: MESSAGE. Il a dit : { $cause }
spec-bad-function = `{ $value }` n'est pas le nom d'une seule fonction, comme compte ou Pile.empile.
