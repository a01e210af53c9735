repair = { $shown ->
    [swap] le programme réussit tout si `{ $before }` devient `{ $after }`.
    [diff] le programme réussit tout avec ce changement.
    [lines] regardez ces lignes : de petits changements y suffisent pour tout réussir.
    [gap] regardez autour de cette ligne : une instruction de plus y suffit pour tout réussir.
   *[line] regardez cette ligne : un petit changement y suffit pour tout réussir.
    }{ $has_input ->
    [true] { " " }L'entrée « { $input } » montre l'erreur.
   *[false] { "" }
    }{ $cause ->
    [none] { "" }
   *[some] { " " }Cause : { known-cause }
    }{ $tests_only ->
    [true] { " " }Cela n'a été essayé que sur les tests : d'autres entrées peuvent encore échouer.
   *[false] { "" }
    }
class-repair = Un petit changement suffit : `{ $before }` devient `{ $after }`.
class-repair-other = Un petit changement, sur une ou quelques lignes, suffit pour tout réussir.

fails-only = Sur { $tried } entrées essayées, seules échouent { fails-only-property }. La plus petite est « { $input } ».
class-fails-only = Seules échouent { fails-only-property }.
fails-only-property = { $property ->
    [one-item] les entrées d'un seul élément
    [zero] les entrées qui contiennent un zéro
    [all-negative] les entrées dont tous les nombres sont négatifs
    [negative] les entrées qui contiennent un nombre négatif
    [all-equal] les entrées dont toutes les valeurs sont égales
    [tie] les entrées où deux valeurs sont égales
    [decimals] les entrées qui ont des décimales
    [even] les valeurs paires
    [odd] les valeurs impaires
    [at-least] les valeurs à partir de { $bound }
    [at-most] les valeurs jusqu'à { $bound }
    [largest-first] les entrées qui commencent par leur plus grande valeur
    [largest-last] les entrées qui finissent par leur plus grande valeur
    [smallest-first] les entrées qui commencent par leur plus petite valeur
    [smallest-last] les entrées qui finissent par leur plus petite valeur
    [capitals] les entrées qui contiennent une majuscule
    [spaces] les entrées qui contiennent une espace
    [digits] les entrées qui contiennent un chiffre
   *[empty] les entrées vides
    }

known-cause = { $cause ->
    [assignment-in-condition] `=` donne une valeur, et `==` compare. Écrivez `==` dans cette condition.
    [comparison-as-statement] `==` ne fait que comparer, et ne change rien. Écrivez `=` pour donner une valeur.
    [empty-body] le `;` après la parenthèse termine cette instruction : le bloc qui suit n'en dépend pas. Retirez ce `;`.
    [missing-semicolon] il manque un `;` à la fin de cette instruction.
    [missing-brace] le fichier se termine dans un bloc : il manque une accolade fermante, ici ou plus haut.
    [missing-header] `{ $name }` vient d'un en-tête qui n'est pas inclus. Ajoutez `#include { $other }` en haut du fichier.
    [misspelt-name] rien ne s'appelle `{ $name }`. Vouliez-vous écrire `{ $other }` ?
    [undeclared-name] `{ $name }` n'existe pas à cet endroit. Vérifiez son orthographe, ou créez-le avant cette ligne, hors de tout bloc intérieur.
    [undeclared-function] la fonction `{ $name }` n'est pas connue à cet endroit. Vérifiez son orthographe, incluez son en-tête, ou déclarez-la plus haut.
    [missing-ampersand] scanf a besoin de l'adresse de la variable : mettez `&` devant son nom.
    [format-mismatch] le format `{ $name }` ne convient pas à une valeur de type `{ $other }`. Un int prend %d, un long %ld, une chaîne %s et un float %f ; pour lire un double, utilisez %lf.
    [format-lacks-value] le format a plus de `%` qu'il n'y a de valeurs après lui. Donnez une valeur pour chacun.
    [format-extra-value] une valeur donnée après le format n'a pas de `%` qui lui corresponde. Ajoutez-en un par valeur.
    [strings-compared] `==` compare les adresses de deux chaînes, pas leur contenu. Utilisez `strcmp(a, b) == 0`, de <string.h>.
    [string-for-character] les guillemets font une chaîne. Un caractère seul s'écrit entre apostrophes, comme 'a'.
    [local-address] ceci désigne une variable locale, qui n'existe plus à la fin de son bloc. Renvoyez la valeur elle-même, ou laissez l'appelant fournir la place.
    [missing-return] la fonction peut arriver ici sans renvoyer de valeur. Terminez chacun de ses chemins par `return`.
    [missing-break] ce `case` continue dans le suivant. Terminez-le par `break;`.
    [missing-else] ce `if` est testé même quand le précédent était vrai : les deux peuvent s'exécuter. Écrivez `else if`.
    [integer-division] les deux côtés de ce `/` sont des entiers : les décimales sont perdues. Convertissez l'un des deux avant de diviser : `(double)a / b`, et non `(double)(a / b)`.
    [index-tested-late] la case est lue avant que son indice soit testé. Mettez d'abord les tests de l'indice.
    [array-assigned] `=` ne peut pas copier un tableau. Utilisez strcpy pour une chaîne, ou copiez case par case.
    [signed-overflow] `{ $name }` dépasse ce que le type `{ $other }` peut contenir. Utilisez un type plus large, comme `long long`.
    [missing-argument] `{ $name }` est un pointeur nul quand cet argument n'est pas donné. Vérifiez d'abord `argc`.
    [file-not-open] le fichier n'a pas été ouvert : fopen a renvoyé NULL. Vérifiez son nom, et testez ce que renvoie fopen.
    [null-pointer] `{ $name }` est ici un pointeur nul. Faites-le pointer sur quelque chose, ou testez-le, avant de l'utiliser.
    [unterminated-string] une chaîne est lue ici au-delà de ce qui y a été mis. Terminez-la par '\0' après son dernier caractère.
    [unset-variable] une variable déclarée ici est lue avant d'avoir reçu une valeur. Donnez-lui-en une.
    [unset-array] un tableau déclaré ici est lu avant d'être rempli. Donnez une valeur à ses cases.
    [text-in-scanf] scanf s'attend à lire aussi le texte de son format. N'y gardez que les conversions en `%`.
    [word-for-line] `%s` lit un seul mot, et s'arrête au premier espace. Lisez la ligne entière.
    [digit-for-its-value] le caractère '7' n'est pas le nombre 7. Comparez un caractère à '7', et retirez '0' pour obtenir sa valeur.
    [ignores-end-of-input] cette boucle attend un caractère qui peut ne jamais venir. Arrêtez-la aussi à `EOF`.
    [array-sized-too-soon] ce tableau reçoit sa taille avant qu'elle soit lue. Déclarez-le après la lecture.
    [chained-comparison] `a < x < b` compare `b` au 0 ou au 1 que donne `a < x`. Écrivez `a < x && x < b`.
    [comparison-not-repeated] une valeur seule n'est pas un test, et compte pour vraie. Écrivez la comparaison entière pour chaque valeur.
    [extreme-starts-from-number] un maximum ou un minimum qui part d'un nombre fixe peut y rester. Partez du premier élément.
    [variable-hides-function] cette variable porte le nom d'une fonction de Python, qui ne peut alors plus être appelée. Renommez-la.
    [endless-loop] cette boucle ne se termine jamais. Vérifiez ce qui devrait en faire sortir.
    [endless-loop-with] cette boucle ne se termine pas : elle revient sans cesse au même état, avec { $name }. Vérifiez ce qui devrait rendre sa condition fausse.
    [scanf-trailing-space] un \n ou une espace à la fin d'un format de scanf lui fait attendre la saisie suivante. Retirez-le.
    [scanf-reads-newline] scanf("%c") lit aussi le retour à la ligne laissé par la saisie précédente. Écrivez scanf(" %c"), avec une espace.
    [getchar-reads-newline] getchar() lit aussi le retour à la ligne qui termine chaque saisie. Sautez-le, ou utilisez scanf(" %c").
    [rand-without-srand] rand() est appelé sans srand() : il donne les mêmes nombres à chaque exécution. Appelez srand(time(NULL)) une fois, au début.
    [reads-past-the-items] le résultat dépend d'une case de `{ $name }` qui n'a jamais été remplie. Vérifiez ses indices, et les bornes des boucles.
    [no-first-value] le résultat dépend d'une valeur qui n'a jamais été fixée. Vérifiez que ceci reçoit une première valeur avant d'être comparé : { $name }.
    [read-before-set] `{ $name }` peut être lue avant d'avoir reçu une valeur. Elle peut valoir 0 par chance chez vous, mais pas ici : initialisez-la.
    [unread-input] scanf ne peut pas lire « { $name } » comme un nombre, le laisse en attente, et échoue donc dessus sans fin. Testez son résultat et sautez le reste de la ligne.
    [missing-newline] une ligne de la sortie n'est pas terminée. Affichez \n à sa suite.
    [unwanted-text] ceci affiche des mots qui ne sont pas dans la sortie attendue. N'affichez que ce qui est demandé.
    [trailing-separator] ceci affiche aussi son séparateur après le dernier élément. Ne l'affichez qu'entre les éléments.
    [wrong-spacing] la sortie est juste aux espaces et fins de ligne près, qui commencent à différer là où cette ligne affiche.
    [number-format] le nombre n'est pas affiché avec les chiffres attendus. Réglez-les dans le format, comme dans %02d ou %.2f.
    [parse-without-trim] la ligne lue se termine encore par son retour à la ligne, et n'est donc pas un nombre. Écrivez `.trim().parse()`.
    [string-never-cleared] read_line ajoute à la String, qui contient encore la saisie précédente. Appelez `.clear()` dessus avant chaque lecture.
    [unsigned-underflow] cette soustraction descend sous ce que son type peut contenir ; un type non signé s'arrête à 0. Comparez d'abord, ou utilisez un type signé.
    [arithmetic-overflow] ce résultat est trop grand pour son type. Utilisez-en un plus large, comme `i64` ou `u64`.
    [index-past-the-end] l'indice vaut { $name }, mais il n'y a que { $other } éléments. Les indices vont de 0 à la longueur moins 1.
    [division-by-zero] ceci divise par zéro. Testez d'abord le diviseur.
    [unwrap-on-none] `unwrap` est appelé alors qu'il n'y a pas de valeur. Traitez `None` avec `match` ou `if let`.
    [not-mutable] `{ $name }` est modifié ici, et doit donc être déclaré `mut { $name }`.
    [used-after-move] `{ $name }` a été cédé plus haut, et ne peut plus servir. Prêtez-le à cet endroit avec `&{ $name }`, ou copiez-le avec `.clone()`.
    [borrowed-twice] `{ $name }` est modifié ou cédé alors qu'une référence vers lui sert encore. Finissez d'abord avec cette référence, ou copiez la valeur.
    [semicolon-drops-value] cette fonction doit renvoyer une valeur, mais le `;` après sa dernière expression la jette. Retirez ce `;`.
    [type-mismatch] il faut ici une valeur de type `{ $name }`, et celle-ci est de type `{ $other }`. Rust ne convertit rien tout seul : utilisez `as` entre nombres, `&` pour prêter, ou `.to_string()`.
    [mixed-arithmetic] `{ $name }` et `{ $other }` ne peuvent pas servir dans une même opération. Convertissez l'un des deux, comme dans `x as f64`.
    [index-not-usize] un indice doit être un `usize`, et celui-ci est de type `{ $name }`. Écrivez `as usize` après lui.
    [text-for-number] du texte et un nombre sont mélangés ici. Convertissez le texte avec int() ou float(), ou le nombre avec str(). Ce que donne input() est toujours du texte.
    [none-used] une valeur vaut ici None. C'est ce que donne une fonction sans `return`, tout comme sort() et append().
    [not-a-number] « { $name } » ne peut pas être converti ainsi. Utilisez split() pour plusieurs nombres sur une ligne, et float() pour les décimales.
    [local-before-assignment] `{ $name }` est lu avant que cette fonction lui ait donné une valeur. Donnez-lui-en une d'abord, ou passez-le en paramètre.
    [index-out-of-range] il n'y a pas d'élément à cet indice. Les indices vont de 0 à la longueur moins 1, et une liste vide n'en a aucun.
    [missing-key] le dictionnaire n'a pas de clé { $name }. Testez-la d'abord avec `in`, ou utilisez `.get`.
    [endless-recursion] la fonction s'appelle elle-même trop de fois de suite. Vérifiez que le cas qui devrait l'arrêter est atteint, et assez tôt.
    [missing-colon] il manque un `:` à la fin de cette ligne.
    [wrong-indentation] cette ligne n'est pas indentée comme son bloc le demande. Utilisez quatre espaces par niveau.
    [missing-import] `{ $name }` n'est pas importé. Ajoutez `{ $other }` en haut du fichier.
    [unknown-type] aucune classe ne s'appelle `{ $name }` ici. Vérifiez son orthographe et ses majuscules, ou importez-la.
    [unknown-method] il n'y a pas ici de méthode `{ $name }` qui prenne ces arguments. Vérifiez son orthographe, ses majuscules et ce sur quoi elle est appelée.
    [maybe-unset] par un des chemins, `{ $name }` arrive ici sans valeur. Donnez-lui-en une.
    [declared-twice] `{ $name }` est déjà déclaré. Pour changer sa valeur, ne répétez pas le type ; pour une autre variable, prenez un autre nom.
    [lossy-conversion] un `{ $other }` ne tient pas toujours dans un `{ $name }`. Prenez le type `{ $other }`, ou convertissez avec `({ $name })`.
    [wrong-type] il faut ici une valeur de type `{ $name }`, et celle-ci est de type `{ $other }`.
    [needs-an-object] `{ $name }` appartient à un objet, et il n'y en a pas ici. Créez-en un avec `new`, ou déclarez `static` ce qui est utilisé ici.
    [unhandled-exception] ceci peut lever `{ $name }`. Mettez-le dans un `try` avec un `catch`, ou ajoutez `throws { $name }` à la méthode.
    [private-member] `{ $name }` est privé dans la classe `{ $other }`. Passez par une de ses méthodes publiques.
    [null-reference] `{ $name }` vaut null ici. Donnez-lui d'abord un objet, ou testez-le.
    [input-of-another-type] ce qui a été saisi n'est pas le genre de nombre que cette ligne lit.
    [unreadable-number] « { $name } » ne peut pas être lu comme ce genre de nombre.
    [changed-in-its-loop] la collection est modifiée pendant que cette boucle la parcourt. Parcourez une copie, ou utilisez `removeIf`.
    [unclosed-quote] un guillemet est ouvert et jamais fermé, ici ou plus haut.
    [unclosed-block] le script se termine dans un bloc : il manque un `fi`, un `done`, un `esac` ou un signe fermant, ici ou plus haut.
    [space-in-assignment] avec des espaces autour de `=`, le nom est pris pour une commande. Écrivez `nom=valeur`.
    [bracket-without-space] `[` est une commande : il lui faut une espace après, et à `]` une espace avant.
    [only-in-bash] `{ $name }` appartient à bash, et la première ligne demande sh. Commencez par `#!/bin/bash`.
    [empty-in-test] une variable vide ne laisse rien dans ce test. Mettez-la entre guillemets doubles.
    [module-hidden] votre fichier { $name }.py porte le nom d'un module de la bibliothèque : `import` peut prendre l'un pour l'autre. Renommez-le.
    [undefined-name] rien ne s'appelle `{ $name }` à cet endroit. Vérifiez son orthographe, et qu'il est défini ou importé avant l'exécution de cette ligne.
    [empty-sequence] `{ $name }` est vide ici, et n'a donc aucun élément à donner.
    [makefile-needs-tab] dans un Makefile, la ligne d'une commande commence par une tabulation, et non par des espaces.
    [return-inside-loop] ce `return` est dans la boucle : la fonction se termine avant que la boucle ait fait tous ses tours. Sortez-le, après la boucle.
    [prints-instead-of-returning] la fonction affiche son résultat, alors qu'elle doit le renvoyer avec `return`.
    [in-place-result-used] cette méthode modifie la liste elle-même, et donne None. Appelez-la seule, puis utilisez la liste.
    [call-without-parentheses] sans `()`, cette méthode n'est pas appelée.
    [result-dropped] ceci produit une nouvelle valeur, qui est aussitôt perdue. Rangez-la dans une variable.
    [list-changed-in-loop] la liste change pendant que cette boucle la parcourt : des éléments sont sautés ou répétés. Parcourez une copie.
    [shadowed-variable] ce `let` crée une nouvelle variable, qui disparaît à la fin du bloc. Retirez `let` pour modifier celle qui existe.
   *[other] l'erreur est sur cette ligne.
    }

mutant-scenario = Ce scénario le tue, si l'exercice admet cette entrée :
