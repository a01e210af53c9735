## The term

term-title = Le semestre
term-headline = { $students } et { $count ->
    [one] un devoir
   *[other] { $count } devoirs
    } : moyenne { $mean }, { $scale }.
term-out-of = sur { $to }
term-from-to = sur une échelle de { $from } à { $to }
term-copy = { $first } et { $name } contiennent les mêmes rendus du même devoir, qui compte donc deux fois.
term-doubt = Il s'agit peut-être d'une même personne, sans note tant que ce n'est pas tranché : { $names }
term-once = Présents dans un seul devoir, avec 0 aux autres. Chacun est peut-être une équipe, ou un étudiant sous un autre nom : { $names }
term-other-account = Comptés séparément, car un même nom a deux comptes : { $names }
term-how-to-settle = Pour trancher, donnez à chaque personne une liste sous `same` dans le fichier du cours, avec ce qui est entre parenthèses ci-dessus : `same: [[anne@example.com, out/tp2#17]]`.
term-waiting = Ce qui reste à revoir dans { $path } peut changer la note de : { $names }
term-slipping-names = En baisse : { $names }
term-slipping = En baisse
term-slipping-how = Leurs deux dernières notes sont chacune inférieures de 20 % des points aux précédentes, sans que la classe ait baissé avec eux.
term-nobody = Personne.
term-recurring = Les erreurs qui reviennent
term-recurring-how = Commises par un même étudiant dans plusieurs devoirs.
term-no-mistake = Aucune.
term-mistake-build = Le programme ne compile pas.
term-mistake-crash = Le programme plante.
term-mistake-memory = Le programme utilise mal la mémoire.
term-mistake-endless = Le programme tourne ou affiche trop longtemps.
term-search = Chercher un nom
term-legend = Les groupes et les devoirs sont en pourcentage. Un tiret marque un travail non rendu, une note barrée est écartée, et le pointillé est la médiane de la classe.
term-course = Sur le semestre
term-status-doubt = à identifier
term-status-review = à revoir
column-email = Courriel

## Errors

term-version = ce fichier est en version { $version }, et seule la version 1 est connue.
term-bad-weight = le groupe « { $id } » a besoin d'un poids (`weight`), comme 40.
term-no-weight = aucun groupe n'a de poids.
term-nothing-left = le groupe « { $id } » doit avoir plus de `results` qu'il n'en écarte.
term-twice = « { $name } » figure deux fois.
term-same-activity = « { $first } » et « { $name } » viennent du même devoir Moodle. Gardez-en un seul.
term-same-unknown = sous `same`, « { $name } » ne désigne personne. Donnez un nom, une adresse de courriel, ou un dossier et un identifiant comme out/tp2#17.
term-same-twice = sous `same`, [{ $names }] a deux rendus dans { $path }. Donnez un dossier et un identifiant comme out/tp2#17.
term-shard = { $path } n'est qu'une part de la classe. Réunissez d'abord les parts avec `bareme merge`.
term-no-points = { $path } n'est noté sur aucun point.
term-out-is-results = { $path } contient les résultats d'une classe, qui seraient écrasés. Choisissez un autre --out.
