referee-bad-import = `{ $name }` ne peut pas être importé : un script importe au plus { $most } fichiers, nommés depuis le dossier de la spécification et situés dedans.
referee-constant-twice = la constante `{ $name }` est aussi définie dans un autre fichier de cet arbitre.
referee-needs-function = le script doit définir la fonction `{ $name }`, { $count ->
    [0] sans paramètre
   *[other] avec { $count } paramètre
    }.
model-too-large = un modèle joue de 1 à { $games } parties, de 1 à { $turns } tours.
words-bad-phrase = `{ $phrase }` n'est pas une expression valable. Il lui faut un mot, deux `...` au plus, et chaque choix de `a|b` est un seul mot ou une `@liste` de mots seuls, définie plus haut.
reply-needs-words = `reply` demande au moins deux listes sous `words`, pour distinguer les réponses.
answer-bad-value = `{ $value }` n'est pas un nombre. Écrivez par exemple 42, 1.5, 25% ou 3/8.
draw-bad-bounds = `from` et `to` doivent être deux entiers dans l'ordre, et non `{ $from }` et `{ $to }`.
answer-wrong = Le programme annonce { $found }, alors qu'on attend { $expected }.
answer-too-coarse = { $found } est trop arrondi : la valeur est { $expected }. Affichez plus de décimales.
answer-other-form = { $found } est la bonne valeur, mais pas sous la forme demandée. Écrivez-la comme dans { $example }.
answer-absent = Le programme n'annonce pas la valeur attendue, { $expected }.
answer-may-be-estimated = La valeur a peu de chiffres, et le programme tire peut-être au hasard. Un enseignant vérifiera qu'elle est calculée exactement.
answer-estimated = La valeur est estimée par des tirages au hasard. Elle doit être calculée exactement.
answer-among-others = La bonne valeur, { $expected }, figure dans la sortie, mais rien ne la désigne comme la réponse.
reply-wrong = La réponse veut dire « { $found } », alors qu'on attend « { $expected } ».
reply-denies = La réponse nie « { $expected } », qui est la bonne réponse.
reply-absent = Le programme ne répond rien, alors qu'on attend « { $expected } ».
reply-ambiguous = La réponse dit plusieurs choses à la fois ({ $found }). Elle doit vouloir dire « { $expected } ».
reply-unknown = Le correcteur ne connaît pas ces mots. La réponse doit vouloir dire « { $expected } ».
draw-outside = Le programme tire { $found }, qui est hors de l'intervalle de { $low } à { $high }.
draw-constant = Le programme affiche le même nombre à chaque exécution : il doit être tiré au hasard.
draw-misses-low = En { $runs } exécutions, le plus petit nombre tiré est { $found }, alors que l'intervalle commence à { $low }.
draw-misses-high = En { $runs } exécutions, le plus grand nombre tiré est { $found }, alors que l'intervalle va jusqu'à { $high }, inclus.
draw-unclear = Le correcteur ne sait pas quel nombre de la sortie est celui qui a été tiré.
