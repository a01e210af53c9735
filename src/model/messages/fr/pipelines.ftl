whole-exercise = L'exercice dans son ensemble
overview-columns = | Exercice | Résultat | Points |
report-cut = Le rapport est coupé ici, faute de place. Le journal de la tâche le contient en entier.
grade-withheld = Aucune note n'est enregistrée pour ce rendu. Prévenez votre enseignant.
not-judged = le travail n'a pas pu être jugé : { $cause }
formats-share-output = un seul rapport peut aller sur la sortie standard. Donnez un fichier aux autres, comme dans --format junit=rapport.xml.
format-over-source = { $path } est un fichier source, qu'un rapport remplacerait. Donnez un autre nom au rapport.
formats-share-file = deux rapports ne peuvent pas être écrits tous deux dans { $path }.
min-score-too-high = --min-score { $asked } est hors d'atteinte : on peut obtenir au plus { $most }.
binary-not-linux = { $path } n'est pas un programme Linux 64 bits. Donnez à --binary un exécutable de bareme.
binary-too-new = Attention : ce bareme demande la glibc { $needs }, et la plateforme n'a peut-être que la { $offered }. Donnez à --binary un exécutable statique (voir docs/install.md).
binary-other-processor = Attention : ce bareme n'est pas compilé pour x86-64, qu'utilise sans doute la plateforme. Donnez à --binary un exécutable qui l'est.
export-has-no-job = --min-score fait réussir une tâche d'intégration continue, et `export { $target }` n'en écrit pas.
export-over-spec = l'export remplacerait sa propre source, { $path }. Choisissez un autre dossier avec --out.
export-would-replace = rien n'a été écrit, car ces fichiers seraient remplacés ou supprimés : { $paths }. Ajoutez --force, ou choisissez un autre dossier avec --out.
exported-github = Ajoutez le contenu de { $folder }, avec .bareme et .github, à la racine du dépôt modèle des étudiants.
exported-gitlab = Ajoutez le contenu de { $folder }, avec .bareme et .gitlab-ci.yml, à la racine du projet modèle des étudiants.
exported-gradescope = Déposez autograder.zip, qui est dans { $folder }, sous « Configure Autograder ». Il contient les tests cachés : ne le donnez pas aux étudiants.
exported-vpl = Déposez les deux fichiers de { $folder } sous « Fichiers d'exécution », puis activez l'évaluation et la note automatique. Ils contiennent les tests cachés : ne les donnez pas aux étudiants.
exported-student = Distribuez { $folder }, avec son dossier .bareme. Les étudiants y lancent : bareme check .bareme
help-usage = Utilisation :
help-commands = Commandes
help-examples = Exemples :
help-default = { "[" }par défaut : { $value }]
help-values = { "[" }valeurs : { $values }]
help-exit-status =
    Code de sortie : 0 tout est réussi ; 1 un point a échoué, manque ou est à revoir ;
    2 appel ou sujet incorrect ; 3 le correcteur ou sa machine est en cause.
grade-provisional = La note enregistrée est provisoire : elle ne compte que les points acquis. Prévenez votre enseignant.
