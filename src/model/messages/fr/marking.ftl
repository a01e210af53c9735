## Rubrics, lateness and decisions

by-hand = Ce critère est noté par l'enseignant.
failed-by-teacher = L'enseignant a jugé que ce test échoue.
review-rubric = La grille est à remplir.
review-conflict = Deux correcteurs ne sont pas d'accord.
review-stale = Le travail a changé depuis qu'il a été noté.
review-total = total
review-stray = n'a pas de { $name }, et n'en a donc pas les points, mais a rendu { $found }.
class-to-review = { $students } à revoir, au bureau de correction ou dans { $path } :
class-rubric = La grille est à remplir pour { $students }.
class-desk = Pour corriger dans le navigateur : bareme review { $path }
class-no-time = L'heure de ces rendus est inconnue, et un retard ne leur coûte donc rien : { $names }
class-other-maximum = Le formulaire d'évaluation est sur { $maximum }, et reçoit des notes d'une échelle qui s'arrête à { $highest }. Réglez la note maximale de l'activité à { $highest }.
column-grade = Note finale
column-late = Jours de retard
index-review-how = Ces notes restent vides tant que vous n'avez pas tranché, avec `bareme review` ou dans le fichier des ajustements.
index-search = Chercher un nom ou un numéro

page-previous = Précédent
page-next = Suivant
page-line = ligne { $line }
page-passed = { $count ->
    [one] ✔ Un test réussi
   *[other] ✔ { $count } tests réussis
    }
page-grade = Note finale : { $grade }, sur une échelle de { $from } à { $to }
page-late = { $days ->
    [one] Un jour de retard
   *[other] { $days } jours de retard
    } (échéance : { $due }) : { $percent } % en moins, soit { $points } pt.
page-extension = Délai accordé jusqu'au { $due }.
page-changed = L'enseignant a modifié cette note de { $change }.
page-picked = L'enseignant a choisi de corriger { $path }.
page-candidate = { $path } obtiendrait { $mark }
page-not-graded = { $path } n'a pas été corrigé
page-last-attempt = C'est la dernière de plusieurs tentatives.
page-members-differ = Les membres de l'équipe n'ont pas tous cette note. La vôtre est dans le carnet de notes.
page-conflict = Désaccord. { $marker } a décidé : { $decision }
page-stale = Sur un travail antérieur, { $marker } a décidé : { $decision }
review-several = Plusieurs fichiers pourraient être celui à corriger : { $files }. Choisissez-en un.
review-line-gone = Un commentaire a perdu sa ligne.
review-orphaned = Une décision porte sur « { $name } », que le sujet n'a plus.
review-had-no-points = « { $name } » ne valait aucun point quand il a été noté, et en vaut maintenant.
not-regraded = Les tests de cet exercice ont changé depuis la dernière correction de ce travail.
class-kept = Ces étudiants n'ont pas été corrigés cette fois, et gardent leurs résultats précédents : { $names }
class-replaced-work = Ces étudiants ont ici un autre travail que celui que contenait le dossier, et sont désormais notés sur celui-ci : { $names }
class-superseded = Ces rendus sont ceux qu'un nouveau rendu a remplacés, et sont laissés de côté. Si le sujet a changé, corrigez aussi de nouveau le plus récent : { $names }
class-other-hand-in = Le formulaire date un autre rendu que celui qui est corrigé, lequel garde sa propre heure. Téléchargez de nouveau leur travail, et corrigez-le avec ce formulaire : { $names }
class-redated = Le formulaire leur donne une autre heure, qui compte désormais, mais leur travail n'a pas changé. Vérifiez que le téléchargement est aussi récent que le formulaire : { $names }
class-withdrawn = { $count ->
    [one] Une ligne ne figure plus telle quelle dans { $file }, et est retirée
   *[other] { $count } lignes ne figurent plus telles quelles dans { $file }, et sont retirées
    }. { $rows }
merge-older-copy = { $path } date d'avant une nouvelle correction : seules ses décisions sont reprises.
class-regrade = Depuis que ces décisions ont été prises :
effect-rescaled = { $place } était sur { $from }, et est maintenant sur { $to }. Ce qui a été décidé garde sa proportion.
effect-overtaken = { $place } a reçu { $mark } à la main, soit désormais moins que la note automatique, { $automatic } / { $max }.
effect-twice = { $place } a reçu { $mark } à la main, et sa note automatique est depuis montée à { $automatic } / { $max }.
effect-level = { $place } : le niveau attribué a changé dans la grille. La note garde sa proportion.
effect-pick = { $place } : { $path } avait été choisi, et n'est plus parmi les fichiers à départager.
page-lines = lignes { $first } à { $last }
page-private = note privée
page-comes-to = { $words } · revient ici à { $points }
page-line-gone = La ligne de ce commentaire n'est pas dans le fichier corrigé. { $marker } a décidé : { $decision }
page-comment-disputed = Deux correcteurs ont donné des points différents à ce commentaire. Tranchez sous Commentaires. { $marker } a décidé : { $decision }
page-orphaned = Sur un élément que le sujet n'a plus, { $marker } a décidé : { $decision }
page-had-no-points = Quand cela ne valait aucun point, { $marker } a décidé : { $decision }

## Errors

bad-date = « { $value } » n'est pas une date qui se lit d'une seule façon. Écrivez-la comme 2026-03-02T23:59.
spec-empty-rubric = une grille doit avoir un critère de poids non nul.
spec-bad-levels = donnez au moins un niveau, chacun avec son texte et une part distincte, comme dans {"{"}0%: Trompeurs, 100%: Tous clairs{"}"}.
spec-bad-scale = `from` et `to` doivent différer, et `step` doit être entre 0.01 et cet écart.
worksheet-below-scale = la note maximale est { $value }, mais l'échelle du sujet va jusqu'à { $highest }. Changez la note maximale de l'activité, et téléchargez de nouveau le formulaire.
overrides-unknown-column = la colonne « { $name } » est inconnue. Les colonnes sont étudiant, exercice, test, fichier, ligne, note, commentaire et échéance.
overrides-bad-mark = « { $value } » n'est ni une note de 0 à { $max }, ni un écart comme -2 ou -20%.
decision-unknown-check = cet exercice n'a pas de test « { $id } ». Il a : { $known }.
decision-needs-exercise = précisez l'exercice : { $known }.
decision-bad-line = « { $value } » n'est pas un numéro de ligne.
decision-long-comment = un commentaire fait au plus { $most } octets.
decision-nothing-due = un délai suppose une clé `late` dans le sujet.
decisions-damaged = cette ligne n'est pas une décision ({ $cause }). Corrigez-la, ou supprimez-la.
decision-needs-points = il n'y a pas encore de note à laquelle appliquer un écart. Donnez ses points, de 0 à { $max }.
decision-no-such-line = le fichier n'a pas cette ligne. Rechargez la page.
decision-early-extension = un délai doit finir après l'échéance, { $due }.
decisions-newer = cette ligne a été écrite par une version plus récente de bareme. Installez celle-ci.
regrade-other-assignment = { $path } contient les résultats d'un autre sujet, « { $id } ». Donnez un autre --out. Si c'est le même sujet, redonnez-lui cet `id`.
regrade-shard = { $path } contient les résultats de toute une classe, qu'une part remplacerait. Donnez un autre --out, puis réunissez-y les parts avec `bareme merge`.
regrade-other-class = { $path } contient une autre classe : le numéro { $id } y est { $before }, et ici { $now }. Donnez un autre --out. Si seul le nom a changé, copiez d'abord `decisions/` dans ce nouveau dossier.
merge-copies-differ = { $path } et { $first } ont été corrigés séparément, et diffèrent par les étudiants, les travaux, les notes automatiques ou les dates. Copiez les fichiers du dossier `decisions/` de l'un à côté de ceux de l'autre, et corrigez-y les rendus les plus récents. Si seuls leurs formulaires diffèrent, donnez le plus récent à --worksheet.
