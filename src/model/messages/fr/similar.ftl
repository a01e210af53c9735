index-look-alikes-how = Des programmes qui ont beaucoup en commun que le reste de la classe n'a pas, les plus proches d'abord. Le code fourni ne compte pas. Un score invite à regarder et ne prouve rien : aucune note n'est changée, et aucun étudiant ne le voit.
similar-percent = { $percent } %
similar-same-answers = mêmes réponses fausses
similar-other-pairs = Autres paires
similar-passages = { $count ->
    [0] Ce qu'ils ont en commun est dispersé : aucun passage n'est marqué.
    [one] Un passage se retrouve des deux côtés.
   *[other] { $count } passages se retrouvent des deux côtés, sous le même numéro.
    }
similar-wrong-answers = { $others ->
    [0] Tous deux donnent les mêmes réponses fausses, que personne d'autre ne donne.
    [one] Tous deux donnent les mêmes réponses fausses, comme un autre programme.
   *[other] Tous deux donnent les mêmes réponses fausses, comme { $others } autres programmes.
    }
similar-dismiss = Écarter : ce n'est pas une copie
similar-dismissed = Paires écartées
similar-is-dismissed = écartée
similar-was-dismissed = une ressemblance a été écartée
similar-restore = La remettre dans la liste
similar-next = Paire suivante
similar-comment = Commentaire, que l'étudiant lira
against-itself = { $path } est cette classe même : chacun se ressemblerait. `--against` attend les travaux d'une autre année.
against-nothing = { $path } ne contient de source pour aucun de ces exercices : { $exercises }. S'ils portaient d'autres identifiants, donnez à `--against` les rendus de cette année-là plutôt que ses résultats.
