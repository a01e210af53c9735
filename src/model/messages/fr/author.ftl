starter-holds-answers = le dossier du code de départ contient le sujet ou les solutions. Donnez-lui un dossier à part.
pack-holds-solution = le paquet des étudiants contiendrait la solution de référence, sous le nom { $name }. Si ce fichier doit être donné en entier, ajoutez à `source` les fichiers que les étudiants écrivent.

verify-which = il n'y a pas d'assignment.yaml ici. Indiquez le sujet à vérifier.
needs-checkout = les solutions de { $name } ne sont pas dans ce programme. Lancez ceci dans le dépôt de bareme, ou écrivez ./{ $name } pour un dossier à vous.
verify-needs-reference = il faut une solution : ajoutez `reference:`, avec son dossier, en tête du sujet.
verify-rest-skipped = Les autres vérifications attendent une référence qui passe.
verify-sound = Le sujet est fiable.
verify-sound-but = Le sujet est fiable, avec { $count ->
    [one] un avertissement
   *[other] { $count } avertissements
    }.
verify-unsound = { $count ->
    [one] Un problème
   *[other] { $count } problèmes
    } à corriger.
reference-unbuilt = La référence est absente ou ne compile pas.
reference-loses = La référence perd des points avec la graine { $seed }.
reference-earns = La référence obtient tous les points avec { $count ->
    [one] une graine
   *[other] { $count } graines
    }.
reference-repeats = Elle se répète à graine égale.
reference-varies = La référence ne se répète pas à graine égale : { $checks }.
alternative-earns = La solution juste { $name } obtient tous les points.
alternative-loses = La solution juste { $name } perd des points avec la graine { $seed }.
sanitizers-clean = Elle passe sous les sanitizers d'adresses et de comportements indéfinis.
sanitizers-object = La référence échoue sous les sanitizers.
sanitizers-absent = Cette machine n'a pas de sanitizers.
limits-roomy = Elle utilise moins de la moitié de ses limites.
limits-close = La référence utilise plus de la moitié de son temps, de sa mémoire ou de sa sortie dans : { $exercises }. Augmentez `limits`.
wrong-none = Il n'y a aucune solution fausse connue.
wrong-caught = { $name } est détectée ({ $score } / { $max }), { $found }
wrong-passes = La solution fausse { $name } passe tous les tests.
wrong-differs = { $name } déclare `{ $declared }` et obtient `{ $found }`.
wrong-score = { $name } obtient { $score } et déclare { $declared }.
wrong-undeclared = Il manque à côté de la solution fausse { $name } un { $name }.yaml, avec `fails: [les identifiants des tests]`.
wrong-same-name = il porte le même nom que { $other }. Mettez les fichiers d'une même solution dans un dossier.
wrong-no-source = cette solution n'a pas de { $name }.
wrong-passage-count = le passage à remplacer doit figurer une fois dans la solution, et y figure { $count } fois : { $passage }
starter-earns-little = Le code de départ obtient { $score } pt.
starter-earns = Le code de départ obtient { $score } / { $max } dans { $exercise }, grâce à : { $checks }.
starter-error = Le code de départ ne peut pas être jugé.
empty-earns-little = Un programme vide obtient { $score } pt.
empty-earns = Un programme vide obtient { $score } / { $max } dans { $exercise }, grâce à : { $checks }. Donnez un `cap`, sans poids, à un test que l'on passe en ne faisant rien.
empty-error = Un programme vide ne peut pas être jugé.
lint-clean = Le total est juste, chaque test peut échouer, et aucune traduction ne manque.
lint-points = Les exercices totalisent { $sum } points, et le sujet en annonce { $announced }.
lint-cannot-fail = Aucun affichage ne peut faire échouer le test { $check }.
lint-folded = « dialogue: > » joint ses lignes en une seule ; « dialogue: | » les garde (ligne { $lines }).
lint-translation = Il manque une traduction : { $places }.
lint-stale-passage = { $exercise } déclare libre un passage absent de la référence : { $passage }
mutant-unjudged = Un mutant de { $file }, à la ligne { $line }, ne peut pas être jugé.
mutants-none = Il n'y a aucun mutant : seuls le C et le Rust sont mutés.
mutants-all-killed = Les { $total } mutants sont tués, sans en compter { $free } dans des passages libres.
mutants-some-survive = { $killed } mutants sur { $total } sont tués ({ $percent } %), sans en compter { $free } dans des passages libres. Les survivants suivent.
mutants-too-many-survive = Seuls { $killed } mutants sur { $total } sont tués ({ $percent } %, moins de { $least } %), sans en compter { $free } dans des passages libres. Pour chaque survivant ci-dessous, ajoutez un scénario ou, s'il reste une réponse juste, citez son passage sous `free`.

new-exists = { $path } existe déjà. Choisissez un autre nom.
new-no-program = la solution ne contient aucun programme : un fichier C ou Rust avec un main, ou un script .py, .sh, .js, .rb ou .pl.
new-unbuilt = La solution ne compile pas : rien n'a été créé.
new-made = { $path } est créé. Relisez son assignment.yaml, puis :
    {"  "}bareme record { $word }
    {"  "}bareme verify { $word } --mutate
new-unplayed = { $exercise } n'a pas encore de scénario, car les saisies d'essai ne l'ont pas mené à sa fin. Jouez-en un : bareme record { $word } --exercise { $exercise }
new-scenarios-comment = [[texte]] est tapé, {"{{*}}"} vaut tout texte dans une ligne. `bareme record` ajoute un scénario ici.
new-wrong-readme = Des solutions fausses connues, pour `bareme verify`. Chacune est un `NOM.yaml` comme celui-ci :

    {"    "}fails: [first]
    {"    "}replace:
    {"      "}"un passage de la référence": "l'erreur"

    Sans `replace`, mettez la solution à côté, sous le nom `NOM.c` ou dans un dossier `NOM/`.
record-start = Vous jouez la référence de { $exercise }. Ctrl-D termine la saisie ; Ctrl-C abandonne.
record-saved = Le scénario { $id } est ajouté à { $path }.
record-nothing = Rien n'est enregistré.
record-cannot-append = le scénario ne peut pas être ajouté à un YAML ainsi disposé : le fichier est inchangé. Recopiez-le ci-dessus.

watching = En attente d'une modification. Ctrl-C pour arrêter.
pack-needs-name = l'archive s'appelle { $archive } : donnez votre nom, sans barre oblique, avec --name.
pack-nothing = Aucun fichier source n'a été trouvé : aucune archive n'est écrite.
pack-written = { $path } est prête à rendre. Elle contient :
pack-written-anyway = { $path } est écrite, bien que tout ne passe pas. Elle contient :
