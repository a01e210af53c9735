emptied-all-noticed = { $count ->
    [one] La fonction du corrigé ne peut pas être vidée sans que cela se voie.
   *[other] Aucune des { $count } fonctions du corrigé ne peut être vidée sans que cela se voie.
    }
emptied-unnoticed = Avec une fonction `{ $function }` vide, le corrigé passe encore tous les tests de { $exercise }. Ajoutez un cas qui a besoin de ce qu'elle fait.
emptied-passes = Avec toutes ses fonctions vidées, le corrigé passe encore dans { $exercise } : { $checks }. Donnez à chacun un cas que l'on rate en ne faisant rien.
all-answers-pass = Un programme qui affiche d'un coup toutes les réponses attendues passe dans { $exercise } : { $checks }. Écrivez ce qui suit la réponse, faites refuser une seconde réponse par l'arbitre, ou utilisez `answer` ou `reply`.
new-no-call = { $exercise } n'a pas encore de scénario, car aucune fonction n'a accepté les valeurs d'essai. Ajoutez des `calls` à son assignment.yaml.
new-uncalled = Ces fonctions n'ont pas accepté les valeurs d'essai ; ajoutez-leur des `calls` : { $names }.
import-no-tests = { $path } ne contient aucun test. Donnez un dossier de fichiers .in et .out, un vpl_evaluate.cases, un autograding.json, ou les fichiers d'un framework.
import-none-fits = aucun test de { $path } ne peut être repris, car chacun lance sa propre commande ou n'attend rien : { $names }.
import-too-large = { $path } contient plus de { $most } fichiers ou de { $mib } Mio. Donnez le seul dossier des tests.
import-no-output = { $name } n'a pas, à côté de lui, de fichier .out ou .ans du même nom.
import-no-input = { $name } est laissé de côté : il n'a pas, à côté de lui, de fichier .in du même nom.
import-left-out = « { $name } » est laissé de côté : il lance sa propre commande, appartient à une seule variante, ou n'attend rien.
import-bad-json = ce n'est pas l'autograding.json de GitHub Classroom : { $cause }
import-several-programs = la solution contient plusieurs programmes : { $names }. Avec --tests, donnez à --from celui qu'ils testent.
import-solution-fails = La solution ne passe pas : { $checks }. Pour savoir pourquoi : bareme verify { $word }
